//! Generated code. It is made of phrases, each of which starts and ends with wide registers, so
//! that any phrase can be the target of any jump.

use super::Draft;
use crate::model::fault::{Fault, Problem};
use crate::model::item::{Instruction, Item, Route, skipped_bytes};
use crate::model::reading::KNOWN_CATALOGS;
use crate::tables::address::MIRROR_BITS;
use crate::tables::commands::{COP, Command, Passage};
use crate::tables::layout::{Pointee, Values};
use crate::tables::shape::Shape;
use crate::tables::spec::Spec;
use opproof_w65816::{Mnemonic, Mode, Opcode, Widths};

const NOP: u8 = 0xEA;
const PHX: u8 = 0xDA;
const PLX: u8 = 0xFA;
const REP: u8 = 0xC2;
const RTL: u8 = 0x6B;
const SEP: u8 = 0xE2;

impl Draft<'_, '_> {
    /// Adds a script of up to `most` phrases, whose 24-bit pointers may also name `others`.
    pub(super) fn code(&mut self, most: usize, others: &[u32]) {
        let (first, mut starts) = (self.items.len(), vec![self.address]);
        // The commands that go back to a loop's start need one.
        self.push(Item::Command(Command::LoopBegin, Values::from_slice(&[2]).into()));
        for _ in 0..self.dice.range(0..=most) {
            self.start_phrase(&mut starts);
            match self.dice.range(0..=4) {
                0..=2 => self.command_phrase(),
                _ => self.instruction_phrase(),
            }
        }
        self.start_phrase(&mut starts);
        self.instruction(RTL, 0, Widths::WIDE);
        (first..self.items.len()).for_each(|index| self.aim(index, &starts, others));
        self.junk();
    }

    fn start_phrase(&mut self, starts: &mut Vec<u32>) {
        let (last, commands) = (&self.items[self.items.len() - 1].item, &self.commands);
        if last.passage(commands) == Some(Passage::Return) {
            self.entries.push(self.address);
        } else if last.follower(commands).is_none() && !last.is_short_switch(commands) {
            self.junk();
            self.entries.push(self.address);
        }
        starts.push(self.address);
    }

    fn junk(&mut self) {
        if self.dice.one_in(3) {
            let bytes = self.dice.bytes(1..=6);
            self.opaque(&bytes);
        }
    }

    fn command_phrase(&mut self) {
        let mut command = Command::of(self.dice.u8());
        // A command that stops ends the run, so most of them make way for the common ones.
        if Spec::built_in(command).layout.is_err() && !self.dice.one_in(16) {
            use Command::*;
            command = *self.dice.pick(&[WriteFlag, IfFlag, IfFlags, Switch, Choice, Yield, Text]);
        }
        let spec = Spec::built_in(command);
        let layout = match &spec.layout {
            Ok(_) if command == Command::Choice && !self.has_origin => {
                self.instruction(NOP, 0, Widths::WIDE);
                return;
            }
            Ok(layout) => layout,
            &Err(reason) => {
                self.instruction(NOP, 0, Widths::WIDE);
                let problem = Problem::Command(command, reason);
                self.faults.push(Fault { offset: self.offset, address: self.address, problem });
                self.opaque(&[COP, command.code()]);
                return;
            }
        };
        let mut values = self.values(layout);
        let (mut nops, mut targets) = (0, 0);
        match command {
            Command::Choice => {
                values[0] %= 3;
                values[1] = (self.address + 5) & 0xFFFF;
                targets = if values[0] < KNOWN_CATALOGS { 3 } else { 4 };
            }
            // This leaves the table one target short.
            Command::Switch if self.has_origin && self.dice.one_in(4) => values[1] += 1,
            _ if spec.passage == Passage::Skip => nops = skipped_bytes(&values),
            _ => {}
        }
        self.push(Item::Command(command, values.into()));
        (0..nops).for_each(|_| self.instruction(NOP, 0, Widths::WIDE));
        if targets > 0 {
            self.push(Item::Data(Shape::Choices, Values::from_elem(0, targets).into()));
        }
    }

    fn instruction_phrase(&mut self) {
        use Mnemonic::*;
        let Opcode { code, mnemonic, mode } = Opcode::of(self.dice.u8());
        let code = if code == COP { NOP } else { code };
        // An operand like the opcode could pass for a ROM's blank space.
        let operand = self.dice.u32() & !1 | u32::from(!code & 1);
        let narrows = matches!(mode, Mode::ImmediateM | Mode::ImmediateX) && self.dice.one_in(2);
        // Commands need the entity in X.
        let spoils_x = matches!(mnemonic, Ldx | Tax | Tsx | Tyx | Inx | Dex | Sep) || narrows;
        if spoils_x {
            self.instruction(PHX, 0, Widths::WIDE);
        }
        let mask = if narrows { self.dice.range(1..=3) << 4 } else { 0 };
        if narrows {
            self.instruction(SEP, mask.into(), Widths::WIDE);
        }
        self.instruction(code, operand, Widths::WIDE.after_sep(mask));
        if narrows || matches!(mnemonic, Sep | Plp | Xce) {
            self.instruction(REP, 0x30, Widths::WIDE);
        }
        if spoils_x {
            self.instruction(PLX, 0, Widths::WIDE);
        }
    }

    fn instruction(&mut self, code: u8, operand: u32, widths: Widths) {
        let opcode = Opcode::of(code);
        let operand_len = opcode.mode.operand_len(widths);
        let operand = operand & ((1 << (8 * operand_len)) - 1);
        self.push(Item::Instruction(Instruction {
            opcode,
            operand,
            operand_len: operand_len as u8,
        }));
    }

    /// Points each code address of an item at one of `starts`, most often a little way ahead.
    fn aim(&mut self, index: usize, starts: &[u32], others: &[u32]) {
        let (placed, commands) = (self.items[index].clone(), self.commands.clone());
        let ahead = starts.partition_point(|&start| start <= placed.address);
        let mut needs_next = placed.item.is_short_switch(&commands);
        for link in placed.links(&commands) {
            let Some(slot) = link.slot else { continue };
            if !matches!(link.pointee, Pointee::Code | Pointee::Entry) {
                continue;
            }
            let step = *self.dice.pick(&[0, 0, 0, 1, 1, 2, 3, -3]);
            let step = if std::mem::take(&mut needs_next) { 0 } else { step };
            let mut target = starts[ahead.saturating_add_signed(step).min(starts.len() - 1)];
            if slot.len == 3 && link.route != Route::Jump && !others.is_empty() {
                target = *self.dice.pick(others);
            } else if slot.len == 3 && self.mixes_mirrors && self.dice.one_in(4) {
                target ^= MIRROR_BITS;
            } else if link.is_relative {
                target = target.wrapping_sub(placed.address + placed.len() as u32);
            }
            self.items[index].item.set(slot.index, target & ((1 << (8 * slot.len)) - 1));
        }
    }
}
