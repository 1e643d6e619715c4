//! `terranigma-2016`: the January 2016 table of commands, taken at its word.
//!
//! It is a bare stream of opcodes and their arguments, with no `$02` and no machine code. The game
//! does not use it, but tools and notes were built on it.

mod emulator;
mod listing;
mod table;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::fmt;

use smallvec::SmallVec;

use opproof_base::flow::Flow;
use opproof_base::listing::{Lister, Parser};
use opproof_base::trace::{Run, Start};
use opproof_base::{Dice, Format, Info, Options, Result, Runs, Setting};
use table::{Effect, Field, OPCODES, Opcode, TABLE};

pub(crate) struct Early;

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Stream<'a> {
    /// The address of the first byte.
    origin: u32,
    instructions: Vec<Instruction>,
    /// The bytes from the first that cannot be read as an instruction.
    rest: Cow<'a, [u8]>,
}

#[derive(Debug, Clone, PartialEq)]
struct Instruction {
    opcode: &'static Opcode,
    /// One for each field.
    values: SmallVec<[u32; 8]>,
}

/// Why no instruction can be read.
enum Unreadable {
    End,
    Unlisted(u8),
    UnknownLength(&'static Opcode),
    CutOff(&'static Opcode),
}

impl Format for Early {
    type Value<'a> = Stream<'a>;

    fn info() -> Info {
        let summary = "Terranigma script as the table of January 2016 describes it";
        let mut info = Info::new("terranigma-2016", summary, "bin");
        info.tables = vec![&TABLE];
        info.runs = Runs::Whole;
        info
    }

    fn decode<'a>(mut bytes: &'a [u8], options: &Options) -> Result<Stream<'a>> {
        let mut instructions = Vec::new();
        while let Ok(instruction) = Instruction::read(bytes) {
            bytes = &bytes[instruction.opcode.len()..];
            instructions.push(instruction);
        }
        Ok(Stream { origin: options.origin.unwrap_or(0), instructions, rest: bytes.into() })
    }

    fn encode(stream: &Stream<'_>, out: &mut Vec<u8>) {
        for instruction in &stream.instructions {
            out.push(instruction.opcode.code);
            for (_, field, value) in instruction.fields() {
                out.extend_from_slice(&value.to_le_bytes()[..field.len()]);
            }
        }
        out.extend_from_slice(&stream.rest);
    }

    fn show(stream: &Stream<'_>, out: &mut Lister<'_>) {
        listing::show(stream, out);
    }

    fn parse<'a>(listing: &mut Parser<'_>, options: &Options) -> Result<Stream<'a>> {
        listing::parse(listing, options.origin.unwrap_or(0))
    }

    fn generate<'a>(dice: &mut Dice<'_>, setting: &mut Setting) -> Stream<'a> {
        setting.options.origin = dice.one_in(2).then(|| dice.range(0x80..=0xFF) << 16 | 0x8000);
        setting.scenario.set("flags", dice.list(0..=8, |dice| dice.range(0..=15)));
        setting.scenario.set("choices", dice.list(2..=8, |dice| dice.range(0..=3)));
        setting.scenario.set("conditions", dice.list(0..=4, |dice| dice.one_in(2)));
        setting.scenario.set("max_steps", 200);
        generate(dice, setting.options.origin.unwrap_or(0))
    }

    fn start<'v>(stream: &'v Stream<'_>, start: &Start<'v>) -> Result<Run<'v>> {
        emulator::start(stream, start.scenario)
    }

    fn flow(stream: &Stream<'_>, _: &Start<'_>) -> Result<Flow> {
        Ok(listing::flow(stream))
    }
}

impl Stream<'_> {
    /// Each instruction with its address.
    fn placed(&self) -> impl Iterator<Item = (u32, &Instruction)> {
        self.instructions.iter().scan(self.origin, |next, instruction| {
            let address = std::mem::replace(next, instruction.after(*next));
            Some((address, instruction))
        })
    }
}

impl Instruction {
    /// Reads the instruction at the start of `bytes`.
    fn read(bytes: &[u8]) -> Result<Self, Unreadable> {
        let code = *bytes.first().ok_or(Unreadable::End)?;
        let opcode = Opcode::of(code).ok_or(Unreadable::Unlisted(code))?;
        if opcode.effect == Effect::Stops {
            return Err(Unreadable::UnknownLength(opcode));
        }
        let mut rest = bytes.get(1..opcode.len()).ok_or(Unreadable::CutOff(opcode))?;
        let value = |(_, field): &(&str, Field)| {
            little_endian(rest.split_off(..field.len()).unwrap_or_default())
        };
        Ok(Self { opcode, values: opcode.fields.iter().map(value).collect() })
    }

    fn fields(&self) -> impl Iterator<Item = (&'static str, Field, u32)> {
        let fields = self.opcode.fields.iter().zip(&self.values);
        fields.map(|(&(name, field), &value)| (name, field, value))
    }

    /// The address after it, when it lies at `address`.
    fn after(&self, address: u32) -> u32 {
        address.wrapping_add(self.opcode.len() as u32)
    }
}

fn little_endian(bytes: &[u8]) -> u32 {
    bytes.iter().rev().fold(0, |value, &byte| value << 8 | u32::from(byte))
}

/// A stream that opens a loop, ends with the opcode that finishes, and mostly jumps forward.
fn generate<'a>(dice: &mut Dice<'_>, origin: u32) -> Stream<'a> {
    let having = |effect| OPCODES.iter().filter(move |opcode| opcode.effect == effect);
    let body = dice.list(0..=30, |dice| dice.pick(&OPCODES));
    let body = body.into_iter().filter(|opcode| opcode.effect != Effect::Stops);
    let opcodes: Vec<_> =
        having(Effect::LoopBegin).chain(body).chain(having(Effect::Finish)).collect();
    let ends = opcodes.iter().scan(origin, |address, opcode| {
        *address += opcode.len() as u32;
        Some(*address)
    });
    let ends: Vec<_> = ends.collect();
    let mut instructions = Vec::new();
    for (index, opcode) in opcodes.into_iter().enumerate() {
        let value = |&(_, field): &(&str, Field)| {
            let value = match field {
                Field::Target(_) if dice.one_in(8) => origin,
                Field::Target(_) => ends[(index + dice.below(3)).min(ends.len() - 2)],
                Field::Flag => dice.u32() & 0xF00F,
                Field::Number(_) => dice.range(1..=4),
                Field::Raw(_) | Field::Address(_) => dice.u32(),
            };
            little_endian(&value.to_le_bytes()[..field.len()])
        };
        instructions
            .push(Instruction { opcode, values: opcode.fields.iter().map(value).collect() });
    }
    let mut rest = Vec::new();
    if dice.one_in(4) {
        rest.extend(having(Effect::Stops).map(|opcode| opcode.code).chain(dice.bytes(0..=6)));
    }
    Stream { origin, instructions, rest: rest.into() }
}

impl fmt::Display for Unreadable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::End => f.write_str("the script ends"),
            Self::Unlisted(code) => write!(f, "the table has no opcode {code:02X}"),
            Self::UnknownLength(opcode) => {
                write!(f, "the length of opcode {:02X} is not known", opcode.code)
            }
            Self::CutOff(opcode) => write!(f, "opcode {:02X} is cut off", opcode.code),
        }
    }
}
