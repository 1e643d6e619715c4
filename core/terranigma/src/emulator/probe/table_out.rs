//! Writes what was learnt as a user's command table.

use super::compare::DifferenceKind;
use super::findings::{Findings, fixed_targets};
use super::observe::Leaving;
use crate::tables::commands::Passage;
use crate::tables::spec::Spec;

const HEAD: &str = "\
# What `opproof probe` learnt from a ROM's handlers, where the built-in table says less or otherwise.
# Name this file with `commands` in opproof.toml.
op\tname\targ_len\toperands\tflow
";

pub(super) fn text(findings: &[Findings<'_>]) -> String {
    let rows: String = findings.iter().filter_map(row).collect();
    format!("{HEAD}{rows}")
}

/// The line for a handler, unless it adds nothing to the built-in row.
fn row(findings: &Findings<'_>) -> Option<String> {
    let built_in = &Spec::built_in(findings.command).layout;
    let (length, remark) = match findings.length() {
        Some(length) => (length, ""),
        // Nothing is decoded after such a command, so a length that is too short does no harm.
        None if built_in.is_err() && findings.never_carries_on() => {
            (findings.least_length(), "\t# It never carries on, and may be longer.")
        }
        None => return None,
    };
    let is_new = built_in.as_ref().map_or(true, |layout| match layout.fixed_len() {
        Some(known) => {
            known != length || findings.targets.iter().any(|it| !fixed_targets(layout).contains(it))
        }
        None => findings.differences.contains_key(&DifferenceKind::Length),
    });
    let length = u8::try_from(length).ok().filter(|_| is_new)?;
    let (operands, has_target) = operands(findings, length.into());
    let (code, name) = (findings.command.code(), &findings.spec.name);
    let flow = passage(findings, has_target).name();
    Some(format!("{code:02X}\t{name}\t{length}\t{operands}\t{flow}{remark}\n"))
}

/// The targets that fit into `length` bytes, with raw bytes between them, and whether there is one.
fn operands(findings: &Findings<'_>, length: usize) -> (String, bool) {
    let (mut fields, mut end) = (Vec::new(), 0);
    for target in &findings.targets {
        if end <= target.offset && target.offset + target.bytes <= length {
            fields.extend(
                (end < target.offset).then(|| ("args", format!("raw{}", target.offset - end))),
            );
            fields.push(("target", format!("code{}", 8 * target.bytes)));
            end = target.offset + target.bytes;
        }
    }
    let has_target = end > 0;
    fields.extend((end < length).then(|| ("args", format!("raw{}", length - end))));

    let named = fields.iter().enumerate().map(|(index, (name, kind))| {
        match fields[..index].iter().filter(|field| field.0 == *name).count() {
            0 => format!("{name}:{kind}"),
            earlier => format!("{name}_{}:{kind}", earlier + 1),
        }
    });
    let text = named.collect::<Vec<_>>().join(",");
    (if text.is_empty() { "-".to_owned() } else { text }, has_target)
}

fn passage(findings: &Findings<'_>, has_target: bool) -> Passage {
    use Leaving::*;
    let exits: Vec<_> = findings.exits.iter().copied().collect();
    match exits[..] {
        [End] => Passage::End,
        _ if findings.length().is_none() => Passage::Jump,
        [Call] if has_target => Passage::Call,
        _ if has_target => Passage::Branch,
        [CarryOn] => Passage::Next,
        [Yield] => Passage::Yield,
        _ if exits.contains(&Branch) || exits.contains(&Call) => Passage::Unknown,
        _ => Passage::Wait,
    }
}
