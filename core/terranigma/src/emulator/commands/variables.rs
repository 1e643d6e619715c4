//! Flags, the map's number, counters and the random generator.

use std::cmp::Ordering;

use super::{Arg, Call, Then};
use crate::emulator::engine::word;
use crate::emulator::flags::SENSE;
use crate::emulator::memory::{AWAITED_VALUE, COUNTERS, MAP, RANDOM};
use crate::emulator::setup::COUNTER_BITS;
use crate::tables::address::advance;
use opproof_w65816::{Size, decimal_add, decimal_subtract};

// The bits of a counter operand: above or add, and below or subtract.
const UP: u16 = 0x80;
const DOWN: u16 = 0x40;

const HIGHEST_COUNT: u16 = 0x9999;

/// Where the value of `set_counter` lies, counting from its `02`.
const COUNTER_VALUE: usize = 3;

const RANDOM_BYTES: usize = 16;

/// Seeds worth trying. The first draw has a seed's high byte in both of its own, so with 0 these
/// give every value of the lowest three bits, and of the highest three.
const SEEDS: [u16; 8] = [0x2100, 0x4200, 0x6300, 0x8400, 0xA500, 0xC600, 0xE700, 0xFF00];

impl Call<'_, '_, '_> {
    pub(super) fn write_flag(&mut self) -> Then {
        let flag = self.arg(Arg::Flag);
        self.engine.write_flag(flag, flag & SENSE != 0);
        Then::Next
    }

    /// Whether the flag's state equals bit 15 of its word.
    pub(super) fn flag_matches(&mut self) -> bool {
        let flag = self.arg(Arg::Flag);
        self.engine.flag(flag) == (flag & SENSE != 0)
    }

    pub(super) fn chain_holds(&mut self) -> bool {
        self.engine.chain(Arg::Flags.values(&self.invocation))
    }

    pub(super) fn map_matches(&mut self) -> bool {
        let (map, inverts) = (self.arg(Arg::Map) & !SENSE, self.arg(Arg::Map) & SENSE != 0);
        (self.engine.variable(MAP, "map", [map.max(1)]) == map) != inverts
    }

    pub(super) fn counter_matches(&mut self) -> bool {
        let (mode, value) = (self.arg(Arg::Counter), self.arg(Arg::Value));
        match self.counter(&[value, value.wrapping_add(1)]).cmp(&value) {
            Ordering::Greater => mode & UP != 0,
            Ordering::Less => mode & DOWN != 0,
            Ordering::Equal => mode & (UP | DOWN) == 0,
        }
    }

    pub(super) fn set_counter(&mut self) -> Then {
        let (mode, value) = (self.arg(Arg::Counter), self.arg(Arg::Value));
        let (count, then) = if mode & UP != 0 {
            let sum = decimal_add(self.counter(&[]), value, false, Size::Word);
            (if sum.carry { HIGHEST_COUNT } else { sum.value }, Then::Next)
        } else if mode & DOWN != 0 {
            let rest = decimal_subtract(self.counter(&[]), value, true, Size::Word);
            self.engine.log.note("after it subtracts, `set_counter` runs its own value as code");
            (if rest.carry { rest.value } else { 0 }, Then::Goto(advance(self.at, COUNTER_VALUE)))
        } else {
            (value, Then::Next)
        };
        let number = mode & COUNTER_BITS;
        self.engine.state.ram.set_word(COUNTERS + u32::from(number), count);
        self.engine.log.event("counter").with("number", number).with("value", word(count));
        then
    }

    /// Nobody has seen this wait, so it is taken as a plain test.
    pub(super) fn wait_0648(&mut self) -> Then {
        let (value, key) = (self.arg(Arg::Value), counter_key(AWAITED_VALUE - COUNTERS));
        let found = self.engine.variable(AWAITED_VALUE, &key, [value.max(1)]);
        self.jump_if(found & 0xFF == value)
    }

    pub(super) fn random(&mut self) -> Then {
        self.engine.variable(RANDOM, "seed", SEEDS);
        let ram = &mut self.engine.state.ram;
        let mut state: [u8; RANDOM_BYTES] = std::array::from_fn(|i| ram.byte(RANDOM + i as u32));
        let mut carry = 0;
        for i in (1..RANDOM_BYTES).rev() {
            let sum = u16::from(state[i - 1]) + u16::from(state[i]) + carry;
            (state[i - 1], carry) = (sum as u8, sum >> 8);
        }
        let state = u128::from_be_bytes(state).wrapping_add(1).to_be_bytes();
        (RANDOM..).zip(state).for_each(|(place, byte)| ram.set_byte(place, byte));
        self.engine.log.event("random").with("value", word(ram.word(RANDOM)));
        Then::Next
    }

    /// The counter that the operand names. `others` are starting values worth trying.
    fn counter(&mut self, others: &[u16]) -> u16 {
        let number = u32::from(self.arg(Arg::Counter) & COUNTER_BITS);
        self.engine.variable(COUNTERS + number, &counter_key(number), others.iter().copied())
    }
}

fn counter_key(number: u32) -> String {
    format!("counters.{number}")
}
