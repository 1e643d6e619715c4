//! Plain memory with nothing mapped into it, for measuring the processor alone.

use super::{Bus, Cpu};

const BYTES: usize = 1 << 24;
const START: u16 = 0x8000;

/// Loads `program` at `$00:8000` of 16 MiB of zeros, runs so many instructions, and returns A, X
/// and Y. It starts in native mode, with S at `$01FF` and every other register 0.
#[doc(hidden)]
pub fn run_65816(program: &[u8], instructions: u64) -> [u16; 3] {
    let mut bytes = vec![0; BYTES];
    bytes.iter_mut().skip(START.into()).zip(program).for_each(|(byte, code)| *byte = *code);
    let mut memory = FlatMemory(bytes.first_chunk_mut().expect("it was made this long"));
    let mut cpu = Cpu { pc: START, s: 0x01FF, ..Cpu::default() };
    for _ in 0..instructions {
        cpu.step(&mut memory);
    }
    [cpu.a, cpu.x, cpu.y]
}

struct FlatMemory<'m>(&'m mut [u8; BYTES]);

impl Bus for FlatMemory<'_> {
    fn read(&mut self, address: u32) -> u8 {
        self.0[address as usize % BYTES]
    }

    fn write(&mut self, address: u32, value: u8) {
        self.0[address as usize % BYTES] = value;
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn runs_as_many_instructions_as_it_is_told() {
        let inx_dey_bra = [0xE8, 0x88, 0x80, 0xFC];
        assert_eq!(super::run_65816(&inx_dey_bra, 10), [0, 4, 0xFFFD]);
    }

    #[test]
    fn starts_at_8000_with_the_stack_at_01ff() {
        let tsx_per_pla = [0xBA, 0x62, 0x00, 0x00, 0x68];
        assert_eq!(super::run_65816(&tsx_per_pla, 3), [0x8004, 0x01FF, 0]);
    }

    #[test]
    fn the_last_bank_is_memory_of_its_own() {
        // lda #$1234, sta $FF:FFFE, ldx $FFFE, tdc, lda $FF:FFFE
        let program = [
            0xA9, 0x34, 0x12, 0x8F, 0xFE, 0xFF, 0xFF, 0xAE, 0xFE, 0xFF, 0x7B, 0xAF, 0xFE, 0xFF,
            0xFF,
        ];
        assert_eq!(super::run_65816(&program, 5), [0x1234, 0, 0]);
    }
}
