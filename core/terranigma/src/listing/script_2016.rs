//! The listing of `terranigma-2016`: an instruction to a line, with labels for the addresses that
//! lie in the file.

use std::collections::{BTreeSet, HashMap};

use crate::model::script_2016::{Instruction, Stream, little_endian};
use crate::tables::script_2016::{Effect, Field, OPCODES, Opcode};
use opproof_base::listing::{Atom, Line, Lister, Parser, Token};
use opproof_base::tree::Mark;
use opproof_base::{Error, ErrorKind, Result};

/// The sorted addresses that have a label. A label is named for its place among them.
#[derive(Default)]
pub(crate) struct Labels(Vec<u32>);

/// A label that stands for a value: the index of the instruction, that of the field, and its name.
type PendingLabel<'t> = (usize, usize, Token<'t>);

pub(crate) fn show(stream: &Stream<'_>, out: &mut Lister<'_>) {
    let labels = Labels::of(stream);
    let label = |address, out: &mut Lister<'_>| {
        if let Some(name) = labels.name(address) {
            out.indent(0);
            out.line(&format!("{name}:")).about("label");
        }
        out.indent(1);
    };
    for (address, instruction) in stream.placed() {
        label(address, out);
        let (opcode, mut start) = (instruction.opcode, 1);
        out.line(opcode.op().name()).op(opcode.op()).size(opcode.len()).comment(opcode.summary);
        for (name, field, value) in instruction.fields() {
            let text = labels.spell(field, value, address);
            out.named(name, Atom::Word(&text)).span(start..start + field.len());
            start += field.len();
        }
    }
    let (mut rest, mut address) =
        (&stream.rest[..], stream.origin.wrapping_add(out.cursor() as u32));
    let mut stop = Instruction::read(rest).err();
    while !rest.is_empty() {
        label(address, out);
        let next = labels.0[labels.0.partition_point(|&label| label <= address)..].first();
        let len = next.map_or(rest.len(), |next| (next - address) as usize).min(rest.len());
        // The warning goes with the line of the opcode alone.
        let len = if stop.is_some() { 1 } else { len };
        out.blob("bytes", &rest[..len], Mark::Opaque);
        if let Some(reason) = stop.take() {
            out.warn(format_args!("decoding stops here: {reason}"));
        }
        (rest, address) = (&rest[len..], address.wrapping_add(len as u32));
    }
}

pub(crate) fn parse<'a>(listing: &mut Parser<'_>, origin: u32) -> Result<Stream<'a>> {
    let mut stream = Stream { origin, ..Stream::default() };
    let (mut labels, mut mentions, mut address) = (HashMap::new(), Vec::new(), origin);
    listing.lines(|_, line| {
        if let Some(name) = line.name().strip_suffix(':') {
            let here = address.wrapping_add(stream.rest.len() as u32);
            let twice = || line.error(ErrorKind::Name, "this label is there twice");
            return labels.insert(name, here).map_or(Ok(()), |_| Err(twice()));
        }
        if line.name() == "bytes" {
            return line.blob(stream.rest.to_mut());
        }
        let names = OPCODES.iter().map(|opcode| opcode.op().name());
        let opcode = &OPCODES[line.name_token().choose("opcode", names)?];
        if !stream.rest.is_empty() {
            let message = "nothing is decoded after `bytes` or an opcode of unknown length";
            return Err(line.error(ErrorKind::Syntax, message));
        } else if opcode.effect == Effect::Stops {
            stream.rest.to_mut().push(opcode.code);
            return Ok(());
        }
        let instruction = parse_fields(opcode, line, stream.instructions.len(), &mut mentions)?;
        address = instruction.after(address);
        stream.instructions.push(instruction);
        Ok(())
    })?;
    let addresses: Vec<_> = stream.placed().map(|(address, _)| address).collect();
    for (index, field, token) in mentions {
        let instruction = &mut stream.instructions[index];
        let kind = instruction.opcode.fields[field].1;
        instruction.values[field] = resolve(token, &labels, kind, addresses[index])?;
    }
    Ok(stream)
}

impl Labels {
    /// The addresses that are named, and at which an instruction or an opaque byte lies.
    pub(crate) fn of(stream: &Stream<'_>) -> Self {
        let starts: BTreeSet<_> = stream.placed().map(|(address, _)| address).collect();
        let end =
            stream.placed().last().map_or(stream.origin, |(address, last)| last.after(address));
        let is_opaque = |address: u32| (address.wrapping_sub(end) as usize) < stream.rest.len();
        let named = stream.placed().flat_map(|(address, instruction)| {
            instruction.fields().filter_map(move |(_, field, value)| field.address(value, address))
        });
        let labels: BTreeSet<_> =
            named.filter(|&to| starts.contains(&to) || is_opaque(to)).collect();
        Self(labels.into_iter().collect())
    }

    /// The fields of an instruction at `address`, as its line has them.
    pub(crate) fn operands(&self, instruction: &Instruction, address: u32) -> String {
        let spell = |(name, field, value)| format!("{name}={}", self.spell(field, value, address));
        instruction.fields().map(spell).collect::<Vec<_>>().join(" ")
    }

    fn name(&self, address: u32) -> Option<String> {
        self.0.binary_search(&address).ok().map(|index| format!("label_{}", index + 1))
    }

    pub(crate) fn spell(&self, field: Field, value: u32, beside: u32) -> String {
        let digits = 2 * field.len();
        match field {
            Field::Number(_) => value.to_string(),
            Field::Flag => format!("${value:03X}"),
            Field::Raw(len) => format!("{:0digits$X}", value.swap_bytes() >> (32 - 8 * len)),
            Field::Target(_) | Field::Address(_) => {
                let label = field.address(value, beside).and_then(|address| self.name(address));
                label.unwrap_or_else(|| format!("${value:0digits$X}"))
            }
        }
    }
}

/// Reads the fields of the instruction number `index`. Its labels are left to `mentions`.
fn parse_fields<'t>(
    opcode: &'static Opcode,
    line: &mut Line<'t>,
    index: usize,
    mentions: &mut Vec<PendingLabel<'t>>,
) -> Result<Instruction> {
    let value = |(place, &(name, field)): (usize, &(&str, Field))| {
        let token = line.required(name)?;
        let is_label = token.word().starts_with(|c: char| c.is_alphabetic() || c == '_');
        let value = match field {
            Field::Target(_) | Field::Address(_) if is_label => {
                mentions.push((index, place, token));
                Some(0)
            }
            Field::Raw(len) => {
                Some(token.bytes()?).filter(|it| it.len() == len).map(|it| little_endian(&it))
            }
            _ => Some(token.int::<u32>()?).filter(|value| value >> (8 * field.len()) == 0),
        };
        let cause = || format!("`{name}` is a {}-byte field", field.len());
        value.ok_or_else(|| token.error(ErrorKind::Range, cause()))
    };
    let values = opcode.fields.iter().enumerate().map(value).collect::<Result<_>>()?;
    Ok(Instruction { opcode, values })
}

/// The value by which a `field` of an instruction at `beside` names a label.
fn resolve(
    label: Token<'_>,
    labels: &HashMap<&str, u32>,
    field: Field,
    beside: u32,
) -> Result<u32> {
    let Some(&address) = labels.get(label.word()) else {
        let known: BTreeSet<_> = labels.keys().collect();
        return Err(Error::unknown_name(label.offset(), "label", label.word(), known));
    };
    let value = little_endian(&address.to_le_bytes()[..field.len()]);
    if field.address(value, beside) != Some(address) {
        let message =
            format!("this label is at ${address:X}, which {} bytes cannot name here", field.len());
        return Err(label.error(ErrorKind::Range, message));
    }
    Ok(value)
}
