//! The 26 opcodes of the January 2016 table, with the lengths, fields and effects that it claims.

use Field::{Address, Flag, Number, Raw, Target};
use opproof_base::{Behaviour, Op, Row, Table};

pub(crate) static TABLE: Table = Table::new("terranigma-2016", || {
    let row = |opcode: &Opcode| {
        let (behaviour, ways): (_, &[_]) = match opcode.effect {
            Effect::Stops => (Behaviour::Stops, &[]),
            Effect::Event => (Behaviour::Event, &[]),
            Effect::IfSet | Effect::IfClear | Effect::IfTold => {
                (Behaviour::Modelled, &["jump", "next"])
            }
            Effect::LoopNext => (Behaviour::Modelled, &["again", "next"]),
            Effect::Choice => (Behaviour::Modelled, &ANSWERS),
            Effect::SkipIfClear => (Behaviour::Modelled, &["skip", "next"]),
            _ => (Behaviour::Modelled, &[]),
        };
        let mut row = Row::new(format!("op_{:02x}", opcode.code), opcode.code.into(), behaviour);
        let fields = opcode.fields.iter().map(|(name, field)| format!("{name}:{}", field.len()));
        row.layout = fields.collect::<Vec<_>>().join(", ");
        (row.summary, row.ways) = (opcode.summary.to_owned(), ways);
        row
    };
    OPCODES.iter().map(row).collect()
});

/// The fields of a choice that hold its targets, in the order of the answers.
pub(crate) const ANSWERS: [&str; 4] = ["cancel", "first", "second", "third"];

#[derive(Debug, PartialEq)]
pub(crate) struct Opcode {
    pub(crate) code: u8,
    pub(crate) effect: Effect,
    pub(crate) fields: &'static [(&'static str, Field)],
    pub(crate) summary: &'static str,
}

/// What the emulator does with an opcode.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Effect {
    Jump,
    LoopBegin,
    LoopNext,
    ClearFlag,
    IfSet,
    IfClear,
    /// It jumps when the scenario says so.
    IfTold,
    Choice,
    SkipIfClear,
    Finish,
    /// It is only recorded.
    Event,
    /// Its length is not known.
    Stops,
}

/// A little-endian field, and its length in bytes.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Field {
    Number(usize),
    /// Bytes that the table does not explain.
    Raw(usize),
    /// A word whose low 12 bits are the number of a flag.
    Flag,
    /// Where the script may go on. Two bytes name a place in the bank of the opcode.
    Target(usize),
    /// An address to which the emulator does not go.
    Address(usize),
}

#[rustfmt::skip]
pub(crate) static OPCODES: [Opcode; 26] = [
    row(0x00, Effect::Jump, "jump", &[("target", Target(3))]),
    row(0x01, Effect::Event, "not known", &[("args", Raw(1))]),
    row(0x02, Effect::LoopBegin, "set up a loop", &[("count", Number(2))]),
    row(0x03, Effect::LoopNext, "execute the loop", &[("args", Raw(1))]),
    row(0x04, Effect::Event, "not known", &[("args", Raw(4))]),
    row(0x07, Effect::ClearFlag, "unset a flag", &[("flag", Flag)]),
    row(0x08, Effect::IfSet, "jump if a flag is set", &[("flag", Flag), ("target", Target(2))]),
    row(0x09, Effect::IfClear, "jump if a flag is not set", &[("flag", Flag), ("target", Target(2))]),
    row(0x0C, Effect::IfTold, "trigger area", &[
        ("mask", Number(1)), ("start_x", Number(1)), ("start_y", Number(1)), ("end_x", Number(1)),
        ("end_y", Number(1)), ("target", Target(2)), ("unknown", Raw(1)),
    ]),
    row(0x14, Effect::Event, "port the player", &[
        ("map", Number(2)), ("x", Number(2)), ("y", Number(2)), ("unknown", Raw(2)),
    ]),
    row(0x1A, Effect::Choice, "choice", &[
        ("options", Address(2)), ("unnamed", Raw(1)), ("cancel", Target(2)), ("first", Target(2)),
        ("second", Target(2)), ("third", Target(2)),
    ]),
    row(0x1B, Effect::Event, "text", &[("text", Address(2))]),
    row(0x1C, Effect::Event, "text from any bank", &[("text", Address(3))]),
    row(0x1F, Effect::Finish, "end the script", &[]),
    row(0x21, Effect::Event, "not described", &[("offset", Address(2))]),
    row(0x23, Effect::Event, "not described", &[("offset", Address(2))]),
    row(0x2D, Effect::IfTold, "call code on a movement mask", &[
        ("mask", Number(2)), ("target", Target(2)), ("code", Address(3)),
    ]),
    row(0x48, Effect::SkipIfClear, "skip the next opcode if a flag is unset", &[("flag", Flag)]),
    row(0x6E, Effect::Event, "update the scene", &[("args", Raw(1))]),
    row(0x78, Effect::Stops, "update the background fade", &[]),
    row(0x80, Effect::Event, "set the model mode", &[("args", Raw(1))]),
    row(0x87, Effect::Event, "move an object", &[("args", Raw(3))]),
    row(0x8F, Effect::Event, "not known", &[]),
    row(0xAA, Effect::Event, "call a script", &[("args", Raw(3))]),
    row(0xB7, Effect::Event, "not known", &[]),
    row(0xC1, Effect::Event, "set the scene time", &[("args", Raw(2))]),
];

const fn row(
    code: u8,
    effect: Effect,
    summary: &'static str,
    fields: &'static [(&'static str, Field)],
) -> Opcode {
    Opcode { code, effect, fields, summary }
}

impl Opcode {
    pub(crate) fn of(code: u8) -> Option<&'static Self> {
        OPCODES.iter().find(|opcode| opcode.code == code)
    }

    /// The row, as coverage counts it.
    pub(crate) fn op(&self) -> Op {
        TABLE.op(OPCODES.partition_point(|other| other.code < self.code))
    }

    /// Its bytes, with the opcode's own.
    pub(crate) fn len(&self) -> usize {
        1 + self.fields.iter().map(|(_, field)| field.len()).sum::<usize>()
    }
}

impl Field {
    pub(crate) fn len(self) -> usize {
        match self {
            Number(len) | Raw(len) | Target(len) | Address(len) => len,
            Flag => 2,
        }
    }

    /// The address that `value` names in an instruction at `beside`, if it is an address.
    pub(crate) fn address(self, value: u32, beside: u32) -> Option<u32> {
        match self {
            Target(2) | Address(2) => Some(beside & !0xFFFF | value),
            Target(_) | Address(_) => Some(value),
            _ => None,
        }
    }
}
