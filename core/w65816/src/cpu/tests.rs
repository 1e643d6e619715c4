//! The cases in which the differential test cannot judge, with expectations that no processor gave.

use super::{Cpu, Size, Status, decimal_add, decimal_subtract};
use crate::opcodes::OPCODES;
use crate::vectors::{SparseRam, State};
use crate::{Control, Opcode, Widths};

fn step(cpu: Cpu, code: &[u8], data: &[(u32, u8)]) -> State {
    let code =
        (0..).zip(code).map(|(i, &byte)| (super::long(cpu.pbr, cpu.pc.wrapping_add(i)), byte));
    State { cpu, ram: SparseRam(code.chain(data.iter().copied()).collect()) }.stepped()
}

fn start() -> Cpu {
    Cpu { pbr: 1, pc: 0x8000, s: 0x01FF, ..Cpu::default() }
}

#[test]
fn code_the_stack_the_direct_page_and_pointers_wrap_within_their_bank() {
    let word = [(0xFFFF, 0x34), (0, 0x12)];
    assert_eq!(step(Cpu { d: 0xFF00, ..start() }, &[0xA5, 0xFF], &word).cpu.a, 0x1234);
    assert_eq!(step(Cpu { s: 0xFFFE, ..start() }, &[0xA3, 0x01], &word).cpu.a, 0x1234);
    assert_eq!(step(start(), &[0x6C, 0xFF, 0xFF], &word).cpu.counter(), 0x01_1234);
    let cpu = step(Cpu { pc: 0xFFFE, ..start() }, &[0xA9, 0x34, 0x12], &[]).cpu;
    assert_eq!((cpu.a, cpu.counter()), (0x1234, 0x01_0001));
}

#[test]
fn data_runs_on_into_the_next_bank() {
    let word = [(0x7E_FFFF, 0x34), (0x7F_0000, 0x12)];
    assert_eq!(step(Cpu { dbr: 0x7E, ..start() }, &[0xAD, 0xFF, 0xFF], &word).cpu.a, 0x1234);
    assert_eq!(step(Cpu { x: 2, ..start() }, &[0xBF, 0xFF, 0xFF, 0xFF], &[(1, 7)]).cpu.a, 7);
}

#[test]
fn a_block_move_wraps_narrow_index_registers() {
    let cpu = Cpu { x: 0xFF, y: 0, p: Status::from(0x10), ..start() };
    let [up, down] = [0x54, 0x44].map(|code| step(cpu, &[code, 0, 0], &[]).cpu);
    assert_eq!([up.x, up.y, down.x, down.y], [0, 1, 0xFE, 0xFF]);
}

#[test]
fn entering_emulation_mode_narrows_everything() {
    let cpu = Cpu { x: 0x1234, y: 0x5678, s: 0x9ABC, p: Status::from(0x01), ..start() };
    let Cpu { x, y, s, p, emulation, .. } = step(cpu, &[0xFB], &[]).cpu;
    assert_eq!((x, y, s, p.into(), emulation), (0x34, 0x78, 0x01BC, 0x30_u8, true));
    for status in [0x11, 0x21, 0x31] {
        let cpu = step(Cpu { p: Status::from(status), ..start() }, &[0xFB], &[]).cpu;
        assert_eq!(u8::from(cpu.p), 0x30);
    }
}

#[test]
fn decimal_sums_are_those_of_whole_numbers() {
    let bcd = |number: u32| u16::from_str_radix(&(number % 10_000).to_string(), 16).unwrap();
    let numbers = || (0..10_000).step_by(101);
    for (left, right) in numbers().flat_map(|left| numbers().map(move |right| (left, right))) {
        let sum = decimal_add(bcd(left), bcd(right), true, Size::Word);
        assert_eq!((sum.value, sum.carry), (bcd(left + right + 1), left + right >= 9_999));
        let rest = decimal_subtract(bcd(left), bcd(right), true, Size::Word);
        assert_eq!((rest.value, rest.carry), (bcd(10_000 + left - right), left >= right));
    }
}

#[test]
fn a_decimal_digit_that_borrows_loses_6_whatever_it_holds() {
    // 0 - A - 1 is 5 with a borrow, and 5 - 6 is F. Then 0 - 0 - 1 is F with a borrow, less 6.
    let rest = decimal_subtract(0x00, 0x0A, false, Size::Byte);
    assert_eq!((rest.value, rest.carry), (0x9F, false));
    // F - 1 does not borrow, and so stays above 9.
    let rest = decimal_subtract(0x1F, 0x01, true, Size::Byte);
    assert_eq!((rest.value, rest.carry), (0x1E, true));
}

#[test]
fn the_table_gives_the_lengths_that_the_processor_fetches() {
    let goes_on = |opcode: &&Opcode| matches!(opcode.control(), Control::Next | Control::Branch);
    for (index, opcode) in OPCODES.iter().enumerate() {
        assert_eq!(usize::from(opcode.code), index);
    }
    for opcode in OPCODES.iter().filter(goes_on) {
        for status in [0x00, 0x10, 0x20, 0x30] {
            let after = step(Cpu { p: Status::from(status), ..start() }, &[opcode.code], &[]);
            let operand = opcode.mode.operand_len(Widths::of_status(status));
            assert_eq!(usize::from(after.cpu.pc), 0x8001 + operand, "{opcode:?}");
        }
    }
}
