//! A script as the table of January 2016 describes it: a bare stream of opcodes and arguments.

use std::borrow::Cow;
use std::fmt;

use smallvec::SmallVec;

use crate::tables::script_2016::{Effect, Field, Opcode};

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Stream<'a> {
    /// The address of the first byte.
    pub(crate) origin: u32,
    pub(crate) instructions: Vec<Instruction>,
    /// The bytes from the first that cannot be read as an instruction.
    pub(crate) rest: Cow<'a, [u8]>,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Instruction {
    pub(crate) opcode: &'static Opcode,
    /// One for each field.
    pub(crate) values: SmallVec<[u32; 8]>,
}

/// Why no instruction can be read.
pub(crate) enum Unreadable {
    End,
    Unlisted(u8),
    UnknownLength(&'static Opcode),
    CutOff(&'static Opcode),
}

impl<'a> Stream<'a> {
    pub(crate) fn read(mut bytes: &'a [u8], origin: u32) -> Self {
        let mut instructions = Vec::new();
        while let Ok(instruction) = Instruction::read(bytes) {
            bytes = &bytes[instruction.opcode.len()..];
            instructions.push(instruction);
        }
        Self { origin, instructions, rest: bytes.into() }
    }

    pub(crate) fn encode(&self, out: &mut Vec<u8>) {
        for instruction in &self.instructions {
            out.push(instruction.opcode.code);
            for (_, field, value) in instruction.fields() {
                out.extend_from_slice(&value.to_le_bytes()[..field.len()]);
            }
        }
        out.extend_from_slice(&self.rest);
    }

    /// Each instruction with its address.
    pub(crate) fn placed(&self) -> impl Iterator<Item = (u32, &Instruction)> {
        self.instructions.iter().scan(self.origin, |next, instruction| {
            let address = std::mem::replace(next, instruction.after(*next));
            Some((address, instruction))
        })
    }
}

impl Instruction {
    /// Reads the instruction at the start of `bytes`.
    pub(crate) fn read(bytes: &[u8]) -> Result<Self, Unreadable> {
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

    pub(crate) fn fields(&self) -> impl Iterator<Item = (&'static str, Field, u32)> {
        let fields = self.opcode.fields.iter().zip(&self.values);
        fields.map(|(&(name, field), &value)| (name, field, value))
    }

    /// The address after it, when it lies at `address`.
    pub(crate) fn after(&self, address: u32) -> u32 {
        address.wrapping_add(self.opcode.len() as u32)
    }
}

pub(crate) fn little_endian(bytes: &[u8]) -> u32 {
    bytes.iter().rev().fold(0, |value, &byte| value << 8 | u32::from(byte))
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
