//! Our processor against the crate `wdc65816`, which shares no table with it.

use std::collections::BTreeSet;

use wdc65816::{HasAddressBus, Processor, StatusRegister};

use super::{Bus, Cpu, long};
use crate::Mnemonic;
use crate::vectors::State;
use opproof_base::Dice;

const STATES_PER_OPCODE: usize = 150;

struct TheirBus(State);

impl HasAddressBus for TheirBus {
    fn read(&mut self, address: usize) -> u8 {
        self.0.ram.read(address as u32)
    }

    fn write(&mut self, address: usize, value: u8) {
        self.0.ram.write(address as u32, value);
    }

    fn io(&mut self) {}
}

fn theirs(before: &State) -> State {
    let Cpu { a, x, y, s, d, pc, pbr, dbr, p, emulation } = before.cpu;
    let [[a, b], [xl, xh], [yl, yh], [dl, dh]] = [a, x, y, d].map(u16::to_le_bytes);
    let p = StatusRegister::from_byte(p.into(), emulation);
    let mut cpu = Processor { pc, pbr, a, b, xl, xh, yl, yh, p, dl, dh, dbr, s };
    let mut bus = TheirBus(before.clone());
    cpu.step(&mut bus);

    let Processor { pc, pbr, a, b, xl, xh, yl, yh, p, dl, dh, dbr, s } = cpu;
    let [a, x, y, d] = [[a, b], [xl, xh], [yl, yh], [dl, dh]].map(u16::from_le_bytes);
    let cpu = Cpu { a, x, y, s, d, pc, pbr, dbr, p: p.to_byte(false).into(), emulation: p.e };
    State { cpu, ram: bus.0.ram }
}

/// Where the crate departs from the chip. A difference is tolerated only for one of these.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Tolerated {
    /// The crate runs on into the next bank in code, the stack, the direct page and pointers,
    /// all of which the chip wraps.
    BankWrap,
    /// The two adjust a decimal `sbc` differently where a digit is above 9.
    DigitAboveNine,
    /// The crate's block moves carry into the high byte of an 8-bit index register.
    IndexCarry,
    /// The crate's `xce` does not narrow the accumulator on entering emulation mode.
    EnteringEmulation,
}

fn tolerated(before: &State, ours: &State, theirs: &State) -> Option<Tolerated> {
    let (opcode, p) = (before.opcode(), before.cpu.p);
    let touched = |address| ours.ram.0.contains_key(&address);
    let wraps = |bank| touched(long(bank, 0xFFFF)) && touched(long(bank, 0));
    let is_decimal = |byte: &u8| byte & 0xF <= 9 && byte >> 4 <= 9;
    match opcode.mnemonic {
        _ if wraps(0) || wraps(before.cpu.pbr) => Some(Tolerated::BankWrap),
        Mnemonic::Sbc if p.decimal => {
            let (mut cpu, mut ram) = (before.cpu, before.ram.clone());
            cpu.fetch(&mut ram);
            let inputs = [cpu.accumulator(), cpu.operand(&mut ram, opcode.mode)];
            let valid = inputs.map(u16::to_le_bytes).as_flattened().iter().all(is_decimal);
            (!valid).then_some(Tolerated::DigitAboveNine)
        }
        Mnemonic::Mvn | Mnemonic::Mvp if p.narrow_index => {
            let cpu = Cpu { x: theirs.cpu.x & 0xFF, y: theirs.cpu.y & 0xFF, ..theirs.cpu };
            (cpu == ours.cpu && theirs.ram == ours.ram).then_some(Tolerated::IndexCarry)
        }
        Mnemonic::Xce if p.carry => Some(Tolerated::EnteringEmulation),
        _ => None,
    }
}

#[test]
fn random_states_agree_but_for_the_tolerated_differences() {
    let (mut reasons, mut agreed) = (BTreeSet::new(), 0);
    for code in 0..=u8::MAX {
        let entropy = [0, 1].map(|seed| Dice::entropy(seed, code.into())).concat();
        let mut dice = Dice::new(&entropy);
        for _ in 0..STATES_PER_OPCODE {
            let before = State::random(&mut dice, code);
            let (ours, theirs) = (before.stepped(), theirs(&before));
            if ours == theirs {
                agreed += 1;
                continue;
            }
            let reason = tolerated(&before, &ours, &theirs);
            reasons.insert(reason.unwrap_or_else(|| panic!("{before:X?}\n{ours:X?}\n{theirs:X?}")));
        }
    }
    assert_eq!(reasons.len(), 4, "a tolerance is no longer needed: {reasons:?}");
    assert!(agreed * 100 > STATES_PER_OPCODE * 256 * 98, "only {agreed} states agree");
}
