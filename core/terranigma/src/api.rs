//! The typed API: a decoded program, and its instructions.

use std::fmt;

use crate::formats::{Rom, Script, Spawns};
use crate::listing::Printer;
use crate::model::item::{Item, Placed, Route};
use crate::model::program;
use crate::tables::address::{Long, in_bank};
use opproof_base::{Format, Options, Result};

/// The code in a script, a spawn list or a ROM, as far as following its control flow finds it.
///
/// ```
/// # use opproof_base::{Error, Options};
/// # use opproof_terranigma::Program;
/// let mut options = Options::default();
/// options.origin = Some(0x88_8000);
/// let bytes = [0x02, 0x08, 0x26, 0x80, 0x07, 0x80, 0xEA, 0x6B];
/// let program = Program::read_script(&bytes, &options)?;
///
/// let lines: Vec<_> = program.instructions().map(|it| it.to_string()).collect();
/// assert_eq!(lines, ["if_flag flag=$026:set target=$8007", "nop", "rtl"]);
///
/// let test = program.instruction_at(0x88_8000).unwrap();
/// assert_eq!((test.command(), test.operand("flag")), (Some(0x08), Some(0x8026)));
/// assert_eq!(test.successors(), [0x88_8006, 0x88_8007]);
/// # Ok::<(), Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Program<'a> {
    decoded: program::Program<'a>,
    /// The bytes of a copier's header, which lie before the first address.
    header_len: usize,
}

/// One instruction of the processor, or one command of the engine.
///
/// It is displayed as its line in a listing, with numbers in place of labels.
#[derive(Clone, Copy)]
pub struct Instruction<'p> {
    program: &'p Program<'p>,
    placed: &'p Placed<'p>,
}

impl<'a> Program<'a> {
    /// Reads code that starts at the first byte. Any bytes are a script. Without an origin in
    /// `options`, only relative branches are followed, and addresses count from `$C0:0000`.
    pub fn read_script(bytes: &'a [u8], options: &Options) -> Result<Self> {
        Ok(Self { decoded: Script::decode(bytes, options)?, header_len: 0 })
    }

    /// Reads a map's spawn list, and the scripts of those of its actors that lie in `bytes`.
    pub fn read_spawn_list(bytes: &'a [u8], options: &Options) -> Result<Self> {
        Ok(Self { decoded: Spawns::decode(bytes, options)?, header_len: 0 })
    }

    /// Reads a ROM, and the scripts that its maps and the entries in `options` lead to.
    pub fn read_rom(bytes: &'a [u8], options: &Options) -> Result<Self> {
        let decoded = Rom::decode(bytes, options)?.program;
        Ok(Self { header_len: bytes.len() - decoded.space.len, decoded })
    }

    /// Its instructions in file order, without the records, tables and opaque bytes between them.
    pub fn instructions(&self) -> impl Iterator<Item = Instruction<'_>> {
        let code = self.decoded.items.iter().filter(|placed| placed.item.is_code());
        code.map(|placed| Instruction { program: self, placed })
    }

    /// The instruction that starts at `address`, or at a mirror of it.
    pub fn instruction_at(&self, address: u32) -> Option<Instruction<'_>> {
        let placed = &self.decoded.items[self.decoded.starting_at(address)?];
        placed.item.is_code().then_some(Instruction { program: self, placed })
    }
}

impl<'p> Instruction<'p> {
    /// Its 24-bit address, in the mirror through which it was reached.
    pub fn address(&self) -> u32 {
        self.placed.address
    }

    /// Where its bytes lie in the file that was read.
    pub fn span(&self) -> std::ops::Range<usize> {
        let header_len = self.program.header_len;
        header_len + self.placed.offset..header_len + self.placed.end()
    }

    /// Its mnemonic, such as `lda`, or the name of its command, such as `write_flag`.
    pub fn name(&self) -> &'p str {
        self.placed.item.name(&self.program.decoded.commands)
    }

    /// The byte after `cop`, if it is a command.
    pub fn command(&self) -> Option<u8> {
        match self.placed.item {
            Item::Command(command, _) => Some(command.code()),
            _ => None,
        }
    }

    /// Each operand's name with its unsigned values. A flag chain, a switch table and raw bytes
    /// have several values. The operand of a processor instruction is called `operand`.
    pub fn operands(&self) -> Vec<(&'p str, &'p [u32])> {
        match &self.placed.item {
            Item::Instruction(instruction) if instruction.operand_len > 0 => {
                vec![("operand", std::slice::from_ref(&instruction.operand))]
            }
            item => {
                let operands = item.operands(&self.program.decoded.commands).into_iter();
                let fields = operands.flat_map(|(layout, values)| layout.fields(values));
                fields.map(|(operand, values)| (operand.name.as_str(), values)).collect()
            }
        }
    }

    /// The first value of the operand called `name`, if it has one.
    pub fn operand(&self, name: &str) -> Option<u32> {
        self.operands().into_iter().find(|operand| operand.0 == name)?.1.first().copied()
    }

    /// The addresses of the code that its bytes lead to: the next instruction if it can carry on,
    /// and then its targets, callbacks, spawned scripts and the options of a choice.
    pub fn successors(&self) -> Vec<u32> {
        let decoded = &self.program.decoded;
        let mut addresses = Vec::new();
        for link in self.placed.links(&decoded.commands) {
            match decoded.choices(link.to) {
                _ if link.route == Route::Mention => {}
                Some(options) => addresses.extend(options.iter().map(|&to| in_bank(link.to, to))),
                None => addresses.push(link.to),
            }
        }
        addresses
    }
}

impl fmt::Display for Instruction<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let commands = &self.program.decoded.commands;
        match Printer::operands(&self.placed.item, self.address(), commands) {
            operands if operands.is_empty() => f.write_str(self.name()),
            operands => write!(f, "{} {operands}", self.name()),
        }
    }
}

impl fmt::Debug for Instruction<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {self}", Long(self.address()))
    }
}
