//! Work RAM, the engine's variables in it, and the console's memory map.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::rc::Rc;

use smallvec::SmallVec;

use super::ports::MathPorts;
use crate::model::program::Program;
use opproof_w65816::Bus;

// Places in work RAM count from `$7E:0000`.
pub(super) const RANDOM: u32 = 0x0408;
pub(super) const HELD_BUTTONS: u32 = 0x0454;
pub(super) const LOCKED_BUTTONS: u32 = 0x045E;
pub(super) const WINDOW_RADIUS: u32 = 0x0474;
/// Any word but 0 here changes the map when the frame is over.
pub(super) const NEXT_MAP: u32 = 0x047C;
pub(super) const MAP: u32 = 0x047E;
pub(super) const MAP_KIND: u32 = 0x048A;
pub(super) const SOUND_PORT_2: u32 = 0x04B6;
pub(super) const SOUND_PORT_3: u32 = 0x04B7;
pub(super) const COUNTERS: u32 = 0x0640;
pub(super) const AWAITED_VALUE: u32 = 0x0648;
pub(super) const FLAGS: Range<u32> = 0x06C0..0x08C0;
pub(super) const PLAYER_FACING: u32 = 0x0956;
pub(super) const PLAYER_X: u32 = 0x0966;
/// The player's y, less [`PLAYER_Y_OFFSET`].
pub(super) const PLAYER_Y: u32 = 0x0968;
pub(super) const PLAYER_STATE: [u32; 2] = [0x097C, 0x097E];
pub(super) const PLAYER_ENTITY: u32 = 0x0DEA;
pub(super) const LIST_HEAD: u32 = 0x0DFA;
pub(super) const LIST_TAIL: u32 = 0x0DFC;

pub(super) const PLAYER_Y_OFFSET: u16 = 8;

/// The bits of a flag word that name the flag.
pub(super) const FLAG_NUMBER: u16 = 0x0FFF;

/// The address of the first byte of work RAM.
pub(super) const RAM_BASE: u32 = 0x7E_0000;
pub(super) const RAM_BYTES: u32 = 0x2_0000;
const MIRRORED_BYTES: u32 = 0x2000;

/// The work RAM whose starting values are asked of the scenario when they are first needed.
const ASKED_FOR: Range<u32> = RANDOM..0x1080;

/// An entity's block of fields fills one page.
const PAGE_BYTES: u32 = 0x40;

/// The 128 KiB of work RAM, and the few ports that keep a value.
#[derive(Clone, Default, Hash)]
pub(super) struct Ram {
    bytes: Pages,
    /// The bits whose starting value can no longer be chosen, since they were used or replaced.
    settled: Pages,
    ports: MathPorts,
}

/// Bytes of which only the written pages are stored. A run touches few, so these are quick to clone.
#[derive(Clone, Default, Hash)]
struct Pages {
    written: BTreeMap<u32, [u8; PAGE_BYTES as usize]>,
    /// What all other pages hold, unless that is zeros.
    background: Option<Rc<Vec<u8>>>,
}

/// What the processor sees during one instruction.
pub(super) struct Console<'a> {
    program: &'a Program<'a>,
    ram: &'a mut Ram,
    pub(super) writes: SmallVec<[Write; 4]>,
}

#[derive(Clone, Copy)]
pub(super) struct Write {
    pub(super) address: u32,
    pub(super) value: u8,
    pub(super) destination: Destination,
    /// What was there in work RAM. Elsewhere it is the value itself.
    pub(super) replaced: u8,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Destination {
    Ram,
    MathPort,
    /// ROM, or hardware that is not modelled.
    Dropped,
}

/// The place in work RAM that `address`, or its mirror, names.
pub(super) fn ram_place(address: u32) -> Option<u32> {
    match (address >> 16, address & 0xFFFF) {
        (0x7E | 0x7F, _) => Some(address - RAM_BASE),
        (0x00..=0x3F | 0x80..=0xBF, low @ ..MIRRORED_BYTES) => Some(low),
        _ => None,
    }
}

/// The place and the mask of the flag that a word names.
pub(super) fn locate_flag(word: u16) -> (u32, u8) {
    (FLAGS.start + u32::from((word & FLAG_NUMBER) >> 3), 1 << (word & 7))
}

impl Ram {
    /// Zeros, but for a file that lies in work RAM itself.
    pub(super) fn holding(program: &Program<'_>) -> Self {
        let mut ram = Self::default();
        let places = (0..).map_while(|offset| ram_place(program.space.address(offset)));
        places.zip(program.image()).for_each(|(place, &byte)| ram.set_byte(place, byte));
        ram
    }

    /// Work RAM that starts as the [`RAM_BYTES`] of `background`, with nothing left to choose.
    pub(super) fn over(background: Rc<Vec<u8>>) -> Self {
        Self {
            bytes: Pages { background: Some(background), ..Pages::default() },
            ..Self::default()
        }
    }

    /// The places, in order, at which it differs from `other`, which has the same background.
    pub(super) fn differences(&self, other: &Self) -> Vec<u32> {
        let (own, others) = (&self.bytes.written, &other.bytes.written);
        let pages: BTreeSet<_> = own.keys().chain(others.keys()).collect();
        let changed = pages.into_iter().filter(|page| own.get(page) != others.get(page));
        let places = changed.flat_map(|page| page * PAGE_BYTES..(page + 1) * PAGE_BYTES);
        places.filter(|&place| self.byte(place) != other.byte(place)).collect()
    }

    /// The byte at `address`, if that is a port with the result of a multiplication or division.
    pub(super) fn port(&self, address: u32) -> Option<u8> {
        self.ports.read(address)
    }

    pub(super) fn byte(&self, place: u32) -> u8 {
        self.bytes.get(place)
    }

    pub(super) fn word(&self, place: u32) -> u16 {
        u16::from_le_bytes([self.byte(place), self.byte(place + 1)])
    }

    pub(super) fn set_byte(&mut self, place: u32, value: u8) {
        self.set_bits(place, 0xFF, value);
    }

    /// Replaces the bits of `mask` with those of `value`.
    pub(super) fn set_bits(&mut self, place: u32, mask: u8, value: u8) {
        self.settle(place, mask);
        let byte = self.bytes.get_mut(place);
        *byte = *byte & !mask | value & mask;
    }

    pub(super) fn set_word(&mut self, place: u32, value: u16) {
        let [low, high] = value.to_le_bytes();
        self.set_byte(place, low);
        self.set_byte(place + 1, high);
    }

    pub(super) fn set_flag(&mut self, word: u16, on: bool) {
        let (place, mask) = locate_flag(word);
        self.set_bits(place, mask, if on { mask } else { 0 });
    }

    /// Does what a store of the processor's to `address` does.
    pub(super) fn store(&mut self, address: u32, value: u8) -> Write {
        let Some(place) = ram_place(address) else {
            let is_taken = self.ports.write(address, value);
            let destination = if is_taken { Destination::MathPort } else { Destination::Dropped };
            return Write { address, value, destination, replaced: value };
        };
        let replaced = self.byte(place);
        self.set_byte(place, value);
        Write { address: RAM_BASE + place, value, destination: Destination::Ram, replaced }
    }

    /// Zeroes the page in which `place` lies.
    pub(super) fn clear_page(&mut self, place: u32) {
        match self.bytes.background {
            Some(_) => self.bytes.written.insert(place / PAGE_BYTES, [0; _]),
            None => self.bytes.written.remove(&(place / PAGE_BYTES)),
        };
        if ASKED_FOR.contains(&place) {
            self.settled.written.insert(place / PAGE_BYTES, [0xFF; _]);
        }
    }

    /// Whether the starting value of all bits of `mask` is still to be chosen.
    pub(super) fn is_open(&self, place: u32, mask: u8) -> bool {
        let is_given = self.bytes.background.is_some();
        !is_given && ASKED_FOR.contains(&place) && self.settled.get(place) & mask == 0
    }

    pub(super) fn settle(&mut self, place: u32, mask: u8) {
        if ASKED_FOR.contains(&place) {
            *self.settled.get_mut(place) |= mask;
        }
    }
}

impl Pages {
    fn get(&self, place: u32) -> u8 {
        let place = place % RAM_BYTES;
        match self.written.get(&(place / PAGE_BYTES)) {
            Some(page) => page[(place % PAGE_BYTES) as usize],
            None => self.background.as_ref().map_or(0, |bytes| bytes[place as usize]),
        }
    }

    fn get_mut(&mut self, place: u32) -> &mut u8 {
        let number = place % RAM_BYTES / PAGE_BYTES;
        let page = self.written.entry(number).or_insert_with(|| {
            let start = (number * PAGE_BYTES) as usize;
            let page = self.background.as_ref().and_then(|bytes| bytes[start..].first_chunk());
            page.copied().unwrap_or([0; _])
        });
        &mut page[(place % PAGE_BYTES) as usize]
    }
}

impl<'a> Console<'a> {
    pub(super) fn new(program: &'a Program<'a>, ram: &'a mut Ram) -> Self {
        Self { program, ram, writes: SmallVec::new() }
    }
}

impl Bus for Console<'_> {
    fn read(&mut self, address: u32) -> u8 {
        let Some(place) = ram_place(address) else {
            return self.ram.port(address).or(self.program.byte(address)).unwrap_or(0);
        };
        self.ram.settle(place, 0xFF);
        self.ram.byte(place)
    }

    fn write(&mut self, address: u32, value: u8) {
        self.writes.push(self.ram.store(address, value));
    }
}
