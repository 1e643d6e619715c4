//! One step of a script: a plain instruction, or the way into a command.

use std::sync::Arc;

use super::engine::{Engine, address, cut_off};
use super::memory::{Console, Destination, Write};
use super::scheduler::STACK_AFTER_TURN;
use super::state::Turn;
use crate::listing::Printer;
use crate::model::item::{Instruction, Item};
use crate::tables::address::{Long, advance};
use opproof_base::Op;
use opproof_base::trace::{Datum, End, Stop};
use opproof_w65816::{Cpu, Mnemonic, Opcode};

impl Engine<'_, '_> {
    pub(super) fn instruction(&mut self, turn: Turn) -> Result<(), Stop> {
        let before = self.state.cpu;
        let at = before.counter();
        let opcode = Opcode::of(self.code(at, 0).ok_or_else(|| left(turn, at))?);
        if opcode.mnemonic == Mnemonic::Cop {
            return self.command(turn, at);
        }
        let instruction = self.read_instruction(at).ok_or_else(|| cut_off(at))?;
        let next = advance(at, instruction.len());
        self.start_step(turn, opcode.op(), Some(&Item::Instruction(instruction)));

        match opcode.mnemonic {
            Mnemonic::Stp => return Err(Stop::fault("`stp` stops the processor")),
            Mnemonic::Brk | Mnemonic::Wai => {
                self.log.not_modelled().event("ignored");
                self.state.cpu.jump(next);
                return Ok(());
            }
            Mnemonic::Lda => self.ask_for_masked_flags(instruction, next),
            _ => {}
        }
        let mut console = Console::new(self.inputs.program, &mut self.state.ram);
        self.state.cpu.step(&mut console);
        let mut writes = { console }.writes;

        if opcode.mnemonic == Mnemonic::Rtl && self.state.cpu.s == STACK_AFTER_TURN {
            self.end_turn(turn);
            return Ok(());
        }
        self.report_registers(&before);
        writes.sort_by_key(|write| write.address);
        self.report_writes(&writes, writes.len().max(1));
        writes.iter().for_each(|&write| self.report_stored_flags(write));
        if let Some(way) = before.way(opcode) {
            self.log.way(way);
        }
        if self.state.cpu.emulation {
            return Err(Stop::fault("the game does not run in emulation mode"));
        }
        Ok(())
    }

    /// The instruction at `at`, with the registers as wide as they are now.
    pub(super) fn read_instruction(&self, at: u32) -> Option<Instruction> {
        let opcode = Opcode::of(self.code(at, 0)?);
        let operand_len = opcode.mode.operand_len(self.state.cpu.widths());
        let operand = (1..=operand_len).rev().try_fold(0, |operand, index| {
            self.code(at, index).map(|byte| operand << 8 | u32::from(byte))
        })?;
        Some(Instruction { opcode, operand, operand_len: operand_len as u8 })
    }

    /// Starts the step at the program counter in the log.
    pub(super) fn start_step(&mut self, turn: Turn, op: Op, item: Option<&Item<'_>>) {
        let name = &self.inputs.names[turn.entity.slot().unwrap_or_default()];
        let name = name.get_or_init(|| Arc::from(turn.entity.to_string()));
        let (at, commands) = (self.state.cpu.counter(), &self.inputs.program.commands);
        let operands = item.map(|item| Printer::operands(item, at, commands));
        self.log.step_at_address(name, at, op).operands(operands.unwrap_or_default());
        self.announce(turn);
    }

    fn report_registers(&mut self, before: &Cpu) {
        let pairs = self.state.cpu.registers().into_iter().zip(before.registers());
        for ((name, digits, value), _) in pairs.filter(|(new, old)| new.2 != old.2) {
            self.log.detail("registers", name, Datum::Hex(value.into(), digits));
        }
    }

    /// Shows sorted writes. Up to `width` bytes that lie side by side make one value.
    pub(super) fn report_writes(&mut self, writes: &[Write], width: usize) {
        let adjoin = |low: &Write, high: &Write| {
            low.address + 1 == high.address && low.destination == high.destination
        };
        for run in writes.chunk_by(adjoin).flat_map(|run| run.chunks(width)) {
            let value =
                run.iter().rev().fold(0, |value, write| value << 8 | u32::from(write.value));
            let kind = match run[0].destination {
                Destination::Ram => "write",
                Destination::MathPort => "port_write",
                Destination::Dropped => "dropped_write",
            };
            let value = Datum::Hex(value, 2 * run.len() as u8);
            self.log.event(kind).with("at", address(run[0].address)).with("value", value);
        }
    }
}

fn left(turn: Turn, at: u32) -> Stop {
    Stop::new(End::Outside, format!("{} goes to {}, which is not at hand", turn.entity, Long(at)))
}
