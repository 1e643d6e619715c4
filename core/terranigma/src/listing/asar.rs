//! Source for the assembler asar, which it turns into the same bytes.
//!
//! asar does not follow `rep` and `sep`, so each operand gets a suffix for its size. It takes the
//! banks of `mvn` and `mvp` in the order of their bytes, which is the other way round.

use std::fmt::Write;

use super::{Labels, Printer};
use crate::model::item::{Instruction, Item, Placed};
use crate::model::patch::code::PatchCode;
use crate::model::patch::ips::{Content, Ips};
use crate::model::program::Program;
use crate::tables::address::{Space, in_bank, rom_offset};
use crate::tables::layout::{Kind, Layout};
use opproof_base::bytes::run_length;
use opproof_base::{Error, ErrorKind, Result};
use opproof_w65816::Mode;

/// What `decode --as` calls it.
pub(crate) const NAME: &str = "asar";

const LINE_BYTES: usize = 16;
const HALF_BANK: usize = 0x8000;

struct AsarWriter<'p> {
    program: &'p Program<'p>,
    labels: &'p Labels<'p>,
    /// The ROM that the bytes go into. With none, asar writes the file itself.
    rom: Option<Space>,
    /// The address at which asar goes on without another `org`.
    next: Option<u32>,
    out: String,
}

/// A whole ROM, or the blocks of a part of one.
pub(crate) fn of_rom(program: &Program<'_>, labels: &Labels<'_>) -> String {
    let mut source = AsarWriter::new(program, labels, Some(program.space));
    program.items.iter().for_each(|placed| source.item(placed));
    source.out
}

/// A script or a spawn list. It goes to its place in a ROM, if all of it has one.
pub(crate) fn of_file(program: &Program<'_>, labels: &Labels<'_>) -> String {
    let Space { origin, len, .. } = program.space;
    let last = len.saturating_sub(1);
    let ends = [0, last].map(|offset| rom_offset(program.space.address(offset)));
    let has_whole_banks = origin.is_some_and(|origin| origin & 0x40_0000 != 0);
    let is_in_rom = origin.is_some()
        && ends[0].is_some_and(|first| ends[1] == Some(first + last))
        && (has_whole_banks || ends[0].is_some_and(|first| (first & 0xFFFF) + last <= 0xFFFF));
    let mut source = AsarWriter::new(program, labels, is_in_rom.then_some(Space::ROM));
    program.items.iter().for_each(|placed| source.item(placed));
    source.out
}

/// The records of a patch in their order, so that the later of two still wins.
pub(crate) fn of_ips(patch: &Ips<'_>, code: &PatchCode<'_>, labels: &Labels<'_>) -> Result<String> {
    let refusal = |what: &str| Error::new(ErrorKind::Unsupported, 0, format!("asar cannot {what}"));
    if patch.truncation.is_some() {
        return Err(refusal("cut a file short, as this patch does"));
    }
    let mut source = AsarWriter::new(&code.program, labels, Some(code.placement.space));
    for (record, block) in patch.records.iter().zip(&code.blocks) {
        let offset = code.placement.in_rom(record.offset);
        let offset =
            offset.ok_or_else(|| refusal("write into a copier header, as this patch does"))?;
        match &record.content {
            Content::Run { count, byte } => source.bytes_in_rom(&vec![*byte; *count], offset),
            Content::Bytes(bytes) if block.is_empty() => source.bytes_in_rom(bytes, offset),
            _ => code.program.items[block.clone()].iter().for_each(|placed| source.item(placed)),
        }
    }
    Ok(source.out)
}

impl<'p> AsarWriter<'p> {
    fn new(program: &'p Program<'p>, labels: &'p Labels<'p>, rom: Option<Space>) -> Self {
        let mut out = "; Source for asar, from opproof.\n".to_owned();
        match rom {
            Some(rom) => {
                out += "; `norom` keeps asar from changing the ROM's checksum.\n";
                _ = writeln!(out, "warnings disable Wmapper_already_set\nnorom\n{}", mapper(rom));
            }
            None => out += "norom\ncheck bankcross off\n",
        }
        Self { program, labels, rom, next: None, out }
    }

    fn item(&mut self, placed: &Placed<'_>) {
        let commands = &self.program.commands;
        let code = match &placed.item {
            Item::Opaque(bytes) => {
                self.opaque(bytes, placed);
                return;
            }
            Item::Instruction(instruction) => self.instruction(*instruction, placed.address),
            Item::Command(command, _) => format!("cop #${:02X}", command.code()),
            Item::Data(shape, _) => {
                shape.tag().map(|tag| format!("db ${tag:02X}")).unwrap_or_default()
            }
        };
        let operands = placed.item.operands(commands);
        let fields = operands.map(|(layout, values)| self.fields(layout, values, placed.address));
        let parts: Vec<_> = [code].into_iter().chain(fields.into_iter().flatten()).collect();
        let mut line = parts.join(" : ").trim_start_matches(" : ").to_owned();
        if operands.is_some() || line.starts_with("db") {
            let listed = Printer::new(self.program, self.labels).line(placed);
            line = format!("{line:<40} ; {listed}");
        }
        self.go_to(placed.offset, placed.address, placed.len());
        self.label(placed.offset);
        _ = writeln!(self.out, "    {line}");
    }

    /// Writes bytes, breaking them at each label and at each half of a bank.
    fn opaque(&mut self, bytes: &[u8], placed: &Placed<'_>) {
        let mut offset = placed.offset;
        while offset < placed.end() {
            let address = placed.address.wrapping_add((offset - placed.offset) as u32);
            let half_end = offset + HALF_BANK - address as usize % HALF_BANK;
            let end = self.labels.next_from(offset + 1).unwrap_or(usize::MAX).min(half_end);
            let piece = &bytes[offset - placed.offset..end.min(placed.end()) - placed.offset];
            if self.rom == Some(self.program.space)
                && self.program.space.offset(address) != Some(offset)
            {
                self.bytes_in_rom(piece, offset);
            } else {
                self.go_to(offset, address, piece.len());
                self.label(offset);
                self.data(piece);
            }
            offset += piece.len();
        }
    }

    /// Writes bytes at an offset of the ROM, also where the console has no address for them.
    fn bytes_in_rom(&mut self, mut bytes: &[u8], mut offset: usize) {
        let rom = self.rom.unwrap_or(Space::ROM);
        while let Some(piece) = bytes.split_off(..bytes.len().min(HALF_BANK - offset % HALF_BANK))
            && !piece.is_empty()
        {
            if let Some(address) = rom.usual_address(&(offset..offset + piece.len())) {
                self.go_to(offset, address, piece.len());
                self.data(piece);
            } else {
                _ = writeln!(self.out, "\nnorom\norg ${offset:06X}");
                self.data(piece);
                _ = writeln!(self.out, "{}", mapper(rom));
                self.next = None;
            }
            offset += piece.len();
        }
    }

    fn data(&mut self, mut bytes: &[u8]) {
        while let Some(&first) = bytes.first() {
            let run = run_length(bytes);
            if run >= 2 * LINE_BYTES {
                _ = writeln!(self.out, "    fillbyte ${first:02X} : fill {run}");
                bytes = &bytes[run..];
                continue;
            }
            let line;
            (line, bytes) = bytes.split_at(bytes.len().min(LINE_BYTES));
            let numbers: Vec<_> = line.iter().map(|byte| format!("${byte:02X}")).collect();
            _ = writeln!(self.out, "    db {}", numbers.join(","));
        }
    }

    /// Lets the next `len` bytes go to their place. asar does not go on from one bank to the next.
    fn go_to(&mut self, offset: usize, address: u32, len: usize) {
        let address = address & 0xFF_FFFF;
        if self.next != Some(address) || address & 0xFFFF == 0 {
            _ = match self.rom {
                Some(_) => writeln!(self.out, "\norg ${address:06X}"),
                None => writeln!(self.out, "\norg ${offset:06X}\nbase ${address:06X}"),
            };
        }
        self.next = Some(address + len as u32);
    }

    fn label(&mut self, offset: usize) {
        if let Some(name) = self.labels.at(offset) {
            _ = writeln!(self.out, "{name}:");
        }
    }

    fn instruction(&self, instruction: Instruction, address: u32) -> String {
        let Instruction { opcode, operand, operand_len } = instruction;
        let (name, len, [low, high, ..]) =
            (opcode.mnemonic.name(), usize::from(operand_len), operand.to_le_bytes());
        if let Some(reach) = instruction.reach() {
            // asar reads a number as the distance, and lets no branch wrap around in its bank.
            let target = address.wrapping_add_signed(reach);
            return match self.exact_label(target).filter(|_| target == in_bank(address, target)) {
                Some(label) => format!("{name} {label}"),
                None if len == 1 => format!("db ${:02X},${low:02X}", opcode.code),
                None => format!("db ${:02X},${low:02X},${high:02X}", opcode.code),
            };
        }
        let (before, after) = opcode.mode.affixes();
        let value = self.value(instruction.pointer(), operand, len, address);
        match opcode.mode {
            Mode::Implied => name.to_owned(),
            Mode::Accumulator => format!("{name} a"),
            Mode::BlockMove => format!("{name} ${low:02X},${high:02X}"),
            Mode::Immediate8 => format!("{name} #{value}"),
            _ => format!("{name}.{} {before}{value}{after}", size_letter(len)),
        }
    }

    /// A `db`, `dw` or `dl` for each operand.
    fn fields(&self, layout: &Layout, values: &[u32], address: u32) -> Vec<String> {
        let fields = layout.fields(values).filter(|(_, values)| !values.is_empty());
        let field = |(kind, values): (Kind, &[u32])| {
            let spell = |&value: &u32| self.value(Some(kind), value, kind.unit(), address);
            let list = values.iter().map(spell).collect::<Vec<_>>().join(",");
            match kind {
                Kind::BankFirst(_) => format!("db bank({list}) : dw {list}"),
                _ => format!("d{} {list}", size_letter(kind.unit())),
            }
        };
        fields.map(|(operand, values)| field((operand.kind, values))).collect()
    }

    /// A value of `len` bytes, as a label if it is an address that has one.
    fn value(&self, kind: Option<Kind>, value: u32, len: usize, address: u32) -> String {
        let target = kind.and_then(|kind| kind.target(value, address));
        let label = target.filter(|_| self.program.space.origin.is_some());
        let label = label.and_then(|target| self.exact_label(target));
        label.unwrap_or_else(|| format!("${value:00$X}", 2 * len))
    }

    /// The label of an address, unless that stands in another mirror.
    fn exact_label(&self, target: u32) -> Option<String> {
        let spelt = self.labels.spell(target, true)?;
        spelt.bank.is_none().then(|| spelt.to_string())
    }
}

fn mapper(rom: Space) -> &'static str {
    if rom.is_exhirom { "exhirom" } else { "hirom" }
}

fn size_letter(len: usize) -> char {
    ['b', 'w', 'l'][len.clamp(1, 3) - 1]
}
