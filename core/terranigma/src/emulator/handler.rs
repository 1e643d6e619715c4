//! Runs one command through the ROM's own dispatcher and handler, on our processor.

use std::fmt;

use super::engine::RunInputs;
use super::memory::{Destination, Ram, Write, ram_place};
use super::ports::port;
use super::scheduler::STACK_AFTER_TURN;
use crate::limits;
use crate::tables::address::advance;
use opproof_w65816::{Bus, Control, Cpu, Mnemonic, Opcode};

/// Where the processor finds the address of the code that takes a `cop`.
pub(super) const COP_VECTOR: u32 = 0x00_FFE4;

/// The ports through which the hardware can change work RAM: its own port, and DMA.
const TRANSFER_PORTS: [u32; 2] = [0x2180, 0x420B];

/// The direct page and the stack lie below this place. Handlers use both as they please.
const SCRATCH_END: u32 = 0x0200;

/// All that a handler did.
pub(super) struct HandlerRun {
    pub(super) end: Result<Exit, Stuck>,
    pub(super) cpu: Cpu,
    pub(super) ram: Ram,
    /// The instructions after the `cop`.
    pub(super) steps: Vec<Executed>,
    /// The address and the value of each byte that was read, code included.
    pub(super) reads: Vec<(u32, u8)>,
    pub(super) writes: Vec<Write>,
}

/// How a command gives the processor back.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Exit {
    Goto(u32),
    EndTurn,
}

/// Why a handler could not be run to its end.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Stuck {
    Blank,
    LeavesRom,
    Halts,
    Loops,
    OutOfSteps,
    NeedsHardware,
}

/// One instruction of a handler.
#[derive(Clone, Copy)]
pub(super) struct Executed {
    pub(super) opcode: Opcode,
    pub(super) before: Cpu,
    /// How many reads there had been when it was over.
    pub(super) reads: usize,
}

/// What a handler sees of the console.
struct Sandbox<'a> {
    inputs: &'a RunInputs<'a>,
    ram: Ram,
    reads: Vec<(u32, u8)>,
    writes: Vec<Write>,
    needs_hardware: bool,
}

/// Runs the `cop` at the program counter, until the handler gives the processor back.
pub(super) fn run(inputs: &RunInputs<'_>, mut cpu: Cpu, ram: Ram) -> HandlerRun {
    let mut sandbox =
        Sandbox { inputs, ram, reads: Vec::new(), writes: Vec::new(), needs_hardware: false };
    let mut steps = Vec::new();
    let end = sandbox.run(&mut cpu, &mut steps);
    let Sandbox { ram, reads, writes, .. } = sandbox;
    HandlerRun { end, cpu, ram, steps, reads, writes }
}

/// Whether a place in work RAM holds nothing that outlasts a command.
pub(super) fn is_scratch(place: u32) -> bool {
    place < SCRATCH_END
}

impl Sandbox<'_> {
    fn run(&mut self, cpu: &mut Cpu, steps: &mut Vec<Executed>) -> Result<Exit, Stuck> {
        let script_stack = cpu.s;
        cpu.step(self);
        // A state that comes again with no write in between will come again for ever.
        let mut remembered = (*cpu, self.writes.len());
        while steps.len() < limits::HANDLER_STEPS {
            let (opcode, before) = (self.next_opcode(cpu.counter())?, *cpu);
            cpu.step(self);
            steps.push(Executed { opcode, before, reads: self.reads.len() });
            if self.needs_hardware {
                return Err(Stuck::NeedsHardware);
            }
            if cpu.emulation {
                return Err(Stuck::Halts);
            }
            let may_leave = matches!(opcode.control(), Control::Return | Control::JumpIndirect);
            if may_leave && cpu.s >= script_stack {
                let ends_turn = opcode.mnemonic == Mnemonic::Rtl && cpu.s == STACK_AFTER_TURN;
                return Ok(if ends_turn { Exit::EndTurn } else { Exit::Goto(cpu.counter()) });
            }
            if remembered == (*cpu, self.writes.len()) {
                return Err(Stuck::Loops);
            }
            if steps.len().is_power_of_two() {
                remembered = (*cpu, self.writes.len());
            }
        }
        Err(Stuck::OutOfSteps)
    }

    fn next_opcode(&self, at: u32) -> Result<Opcode, Stuck> {
        let byte = |index| self.inputs.program.byte(advance(at, index));
        let opcode = Opcode::of(byte(0).ok_or(Stuck::LeavesRom)?);
        match opcode.mnemonic {
            Mnemonic::Brk => Err(Stuck::Blank),
            // Space that is filled with `$FF` would run as `sbc`, on into the next handler.
            Mnemonic::Sbc if (0..4).all(|index| byte(index) == Some(0xFF)) => Err(Stuck::Blank),
            Mnemonic::Stp => Err(Stuck::Halts),
            Mnemonic::Wai => Err(Stuck::NeedsHardware),
            _ => Ok(opcode),
        }
    }
}

impl Bus for Sandbox<'_> {
    fn read(&mut self, address: u32) -> u8 {
        let value = match ram_place(address) {
            Some(place) => {
                self.ram.settle(place, 0xFF);
                Some(self.ram.byte(place))
            }
            None => self.inputs.byte(address).or_else(|| self.ram.port(address)),
        };
        self.needs_hardware |= value.is_none();
        self.reads.push((address, value.unwrap_or(0)));
        value.unwrap_or(0)
    }

    fn write(&mut self, address: u32, value: u8) {
        let write = self.ram.store(address, value);
        self.needs_hardware |= write.destination == Destination::Dropped
            && port(address).is_some_and(|port| TRANSFER_PORTS.contains(&port));
        self.writes.push(write);
    }
}

impl fmt::Display for Stuck {
    /// Completes a sentence that starts "the handler".
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Blank => f.write_str("reaches blank space"),
            Self::LeavesRom => f.write_str("goes to an address that is not ROM"),
            Self::Halts => f.write_str("stops the processor or leaves native mode"),
            Self::Loops => f.write_str("loops for ever"),
            Self::OutOfSteps => {
                write!(f, "is not done after {} instructions", limits::HANDLER_STEPS)
            }
            Self::NeedsHardware => f.write_str("needs hardware that is not emulated"),
        }
    }
}
