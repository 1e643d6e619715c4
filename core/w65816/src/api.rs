//! The processor as other programs see it: its registers can hold only what the chip's can.

pub use crate::cpu::Bus;

use crate::cpu;
use crate::opcodes::Opcode;
use opproof_base::{Error, ErrorKind, Result};

/// A 65816 in native mode, which runs one instruction at a time and counts no cycles.
///
/// ```
/// # use opproof_w65816::api::{Bus, Cpu, Register};
/// struct Memory(Vec<u8>);
///
/// impl Bus for Memory {
///     fn read(&mut self, address: u32) -> u8 {
///         self.0[address as usize % self.0.len()]
///     }
///
///     fn write(&mut self, address: u32, value: u8) {
///         let len = self.0.len();
///         self.0[address as usize % len] = value;
///     }
/// }
///
/// // inc a, sta $04
/// let mut memory = Memory(vec![0x1A, 0x85, 0x04, 0x00, 0x00, 0x00]);
/// let mut cpu = Cpu::default();
/// cpu.set_register(Register::A, 0x1233)?;
/// assert_eq!([cpu.step(&mut memory)?, cpu.step(&mut memory)?], ["inc", "sta"]);
/// assert_eq!((cpu.counter(), &memory.0[4..]), (3, &[0x34, 0x12][..]));
/// # Ok::<(), opproof_base::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Cpu(cpu::Cpu);

/// A register other than the program counter.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Register {
    /// The accumulator. It keeps its high byte while it is 8 bits wide.
    A,
    /// The index register X.
    X,
    /// The index register Y.
    Y,
    /// The stack pointer.
    Stack,
    /// The start of the direct page.
    DirectPage,
    /// The bank of 16-bit data addresses. It has 8 bits.
    DataBank,
    /// The flags N, V, M, X, D, I, Z and C, from bit 7 down.
    Status,
}

impl Default for Cpu {
    /// The stack pointer is `$01FF` and every other register is 0, so A, X and Y are 16 bits wide.
    fn default() -> Self {
        Self(cpu::Cpu { s: 0x01FF, ..cpu::Cpu::default() })
    }
}

impl Cpu {
    /// Runs one instruction, and gives its mnemonic. A block move copies one byte, and stays in
    /// place until it is done. `wai` and `stp` only move on: what waiting means is up to you.
    ///
    /// Once an `xce` has entered emulation mode, which is not modelled, this is an error.
    pub fn step(&mut self, bus: &mut impl Bus) -> Result<&'static str> {
        if self.0.emulation {
            return Err(Error::new(ErrorKind::Unsupported, 0, "emulation mode is not modelled"));
        }
        let mut bus = FirstRead { bus, value: None };
        self.0.step(&mut bus);
        Ok(Opcode::of(bus.value.unwrap_or_default()).mnemonic.name())
    }

    /// The 24-bit address of the next instruction.
    pub fn counter(&self) -> u32 {
        self.0.counter()
    }

    /// Makes `address` the next instruction. It must have at most 24 bits.
    pub fn jump(&mut self, address: u32) -> Result<()> {
        if address >> 24 != 0 {
            return Err(too_wide(address, "the program counter", 24));
        }
        self.0.jump(address);
        Ok(())
    }

    /// The value of a register.
    pub fn register(&self, register: Register) -> u16 {
        match register {
            Register::A => self.0.a,
            Register::X => self.0.x,
            Register::Y => self.0.y,
            Register::Stack => self.0.s,
            Register::DirectPage => self.0.d,
            Register::DataBank => self.0.dbr.into(),
            Register::Status => u8::from(self.0.p).into(),
        }
    }

    /// Changes a register, and refuses a value that it is too narrow for. As on the chip, a status
    /// that narrows X and Y clears their high bytes.
    pub fn set_register(&mut self, register: Register, value: u16) -> Result<()> {
        let cpu = &mut self.0;
        let byte =
            || u8::try_from(value).map_err(|_| too_wide(value.into(), &format!("{register:?}"), 8));
        let index = if cpu.p.narrow_index { byte().map(u16::from) } else { Ok(value) };
        match register {
            Register::A => cpu.a = value,
            Register::X => cpu.x = index?,
            Register::Y => cpu.y = index?,
            Register::Stack => cpu.s = value,
            Register::DirectPage => cpu.d = value,
            Register::DataBank => cpu.dbr = byte()?,
            Register::Status => cpu.set_status(byte()?),
        }
        Ok(())
    }
}

fn too_wide(value: u32, register: &str, bits: u32) -> Error {
    Error::new(
        ErrorKind::Range,
        0,
        format!("${value:X} does not fit the {bits} bits of {register}"),
    )
}

/// Notes the opcode as it goes by. A second read could change what a port of the caller's gives.
struct FirstRead<'b, B> {
    bus: &'b mut B,
    value: Option<u8>,
}

impl<B: Bus> Bus for FirstRead<'_, B> {
    fn read(&mut self, address: u32) -> u8 {
        let value = self.bus.read(address);
        self.value.get_or_insert(value);
        value
    }

    fn write(&mut self, address: u32, value: u8) {
        self.bus.write(address, value);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::vectors::SparseRam;

    #[test]
    fn a_register_refuses_what_it_cannot_hold_and_keeps_its_value() {
        let mut cpu = Cpu::default();
        cpu.set_register(Register::X, 0x1234).unwrap();
        cpu.set_register(Register::Status, 0x10).unwrap();
        for register in [Register::X, Register::Y, Register::DataBank, Register::Status] {
            assert_eq!(cpu.set_register(register, 0x100).unwrap_err().kind(), ErrorKind::Range);
        }
        assert!(cpu.jump(1 << 24).is_err());
        assert_eq!([Register::X, Register::Status].map(|it| cpu.register(it)), [0x34, 0x10]);
    }

    #[test]
    fn it_does_not_step_in_emulation_mode() {
        let (mut cpu, mut sec_xce) = (Cpu::default(), SparseRam([(0, 0x38), (1, 0xFB)].into()));
        let steps = [(); 3].map(|()| cpu.step(&mut sec_xce).map_err(|error| error.kind()));
        assert_eq!(steps, [Ok("sec"), Ok("xce"), Err(ErrorKind::Unsupported)]);
    }
}
