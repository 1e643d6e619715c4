//! The listing of a script: the long form that modders know, with each oddity spelt out.

use opproof_base::listing::{Atom, Lister};
use opproof_base::tree::Mark;

use crate::install::Library;
use crate::limits;
use crate::model::{Argument, Body, LineEnd, Script, Value, raw_complaint};
use crate::tables::{Command, Control, Parameter};

pub(crate) fn show(script: &Script<'_>, library: &Library<'_>, out: &mut Lister<'_>) {
    let mut in_block = false;
    // In a script in UTF-16 every line is raw, and one warning says it all.
    let has_one_cause = script.encoding_complaint().is_some();
    for (index, line) in script.lines.iter().enumerate() {
        out.indent(in_block.into());
        match &line.body {
            Body::Blank => _ = out.line("blank").about("blank line").mark(Mark::Spelling),
            Body::Raw(text) => {
                out.line("raw").about("raw line").arg("text", Atom::Text(text));
                out.opaque(0..text.len());
                if index == 0 || !has_one_cause {
                    out.warn(raw_complaint(text));
                }
            }
            Body::Command(command, arguments) => {
                // Blocks do not nest, so there is one level of indentation at most.
                let opens = matches!(command.spec().control, Control::Condition | Control::Skip);
                if matches!(command, Command::Else | Command::EndIf) {
                    in_block = false;
                    out.indent(0);
                }
                in_block |= opens;
                show_command(*command, script.arguments(arguments), library, out);
            }
        }
        let size = script.size_of(line);
        out.named_if(line.end != LineEnd::Lf, "end", line.end.name()).spelling();
        out.span(size - line.end.bytes().len()..size).size(size);
    }
    out.indent(0);
    for done in (0..script.nuls).step_by(limits::RUN_BYTES) {
        let count = (script.nuls - done).min(limits::RUN_BYTES);
        out.line("nuls").arg("count", count).mark(Mark::Spelling).size(count);
    }
}

fn show_command(
    command: Command,
    arguments: &[Argument<'_>],
    library: &Library<'_>,
    out: &mut Lister<'_>,
) {
    out.line(command.name()).joined_by('.').op(command.op());
    let (mut start, mut all_parse, mut numbers) = (2, true, [0; 3]);
    for (position, argument) in arguments.iter().enumerate() {
        let parameter = command.parameter(position);
        show_argument(parameter, argument, out);
        let size = argument.size();
        out.span(start..start + size);
        start += size + 1;
        match argument.value(parameter.kind) {
            Some(Value::Int(value)) => {
                out.means(value);
                if let Some(number) = numbers.get_mut(position) {
                    *number = value;
                }
                if let Some(name) = parameter.kind.name_of(value) {
                    out.comment(name);
                }
            }
            Some(Value::Uid(uid)) => {
                out.means(uid);
                if let Some(text) = library.text(uid, parameter.kind.tables()) {
                    out.comment(text);
                }
            }
            Some(Value::Word(_)) => {}
            None => {
                all_parse = false;
                out.warn(argument.complaint(parameter));
            }
        }
    }
    if !all_parse {
        out.named("as_is", true).spelling();
    } else if arguments.len() >= command.needed_arguments()
        && let Some(name) =
            command.card(numbers).and_then(|(table, id)| library.card_name(table, id))
    {
        out.comment(name);
    }
    if let Some(message) = command.miscount(arguments.len()) {
        out.warn(message);
    }
}

fn show_argument(parameter: &Parameter, argument: &Argument<'_>, out: &mut Lister<'_>) {
    let is_plain =
        |word: &&str| word.bytes().all(|b| b.is_ascii_alphanumeric() || b"_-".contains(&b));
    match argument {
        Argument::Int(value) => out.arg(parameter.name, *value),
        Argument::Uid(uid) => {
            out.arg(parameter.name, str::from_utf8(&uid.digits()).unwrap_or_default())
        }
        Argument::Spelt(text) => {
            let word = str::from_utf8(text).ok().filter(is_plain);
            out.arg(parameter.name, word.map_or(Atom::Text(text), Atom::Word))
        }
    };
}
