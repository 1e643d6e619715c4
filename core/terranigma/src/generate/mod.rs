//! Generators of scripts, spawn lists and the ROMs made of them.
//!
//! They place items one after another, and aim the pointers once every place is known. Whatever
//! no path would reach is made an entry, so that the decoder finds exactly these items.

mod code;
mod list;
pub(crate) mod patch;
pub(crate) mod rom;
pub(crate) mod script_2016;

use crate::model::fault::Fault;
use crate::model::item::{Item, Placed};
use crate::model::program::Program;
use crate::tables::address::{DEFAULT_ORIGIN, Space};
use crate::tables::command_set::CommandSet;
use crate::tables::layout::{Kind, Layout, Pointee, Values};
use opproof_base::{Dice, Setting};

/// Items being placed.
pub(crate) struct Draft<'d, 'e> {
    pub(crate) dice: &'d mut Dice<'e>,
    commands: CommandSet,
    /// Whether absolute addresses will be followed.
    has_origin: bool,
    /// Whether pointers may name another mirror, which in a ROM would change an item's address.
    mixes_mirrors: bool,
    offset: usize,
    address: u32,
    items: Vec<Placed<'static>>,
    faults: Vec<Fault>,
    entries: Vec<u32>,
}

impl<'d, 'e> Draft<'d, 'e> {
    /// A draft whose first byte lies at `origin`.
    pub(crate) fn new(dice: &'d mut Dice<'e>, origin: Option<u32>) -> Self {
        let (commands, items, faults, entries) = Default::default();
        let (has_origin, address) = (origin.is_some(), origin.unwrap_or(DEFAULT_ORIGIN));
        let (mixes_mirrors, offset) = (false, 0);
        Self { dice, commands, has_origin, mixes_mirrors, offset, address, items, faults, entries }
    }

    pub(crate) fn script(dice: &'d mut Dice<'e>, setting: &mut Setting) -> Program<'static> {
        let origin = (!dice.one_in(8)).then(|| some_origin(dice));
        let mut draft = Self { mixes_mirrors: true, ..Self::new(dice, origin) };
        draft.code(40, &[]);
        draft.finish_file(origin, setting)
    }

    /// A spawn list, followed by the actors that it names.
    pub(crate) fn spawns(dice: &'d mut Dice<'e>, setting: &mut Setting) -> Program<'static> {
        let origin = Some(some_origin(dice));
        let mut draft = Self::new(dice, origin);
        let records = draft.list();
        draft.actors(records);
        draft.finish_file(origin, setting)
    }

    /// Fills the space up to `offset` with zeros, and goes on there at `address`.
    pub(crate) fn skip_to(&mut self, offset: usize, address: u32) {
        static ZEROS: [u8; 0x1_0000] = [0; _];
        let mut bytes = self.take_last_opaque();
        let len = offset - self.offset;
        bytes.reserve(len - bytes.len());
        while bytes.len() < len {
            bytes.extend_from_slice(&ZEROS[..ZEROS.len().min(len - bytes.len())]);
        }
        self.push_opaque(bytes);
        self.address = address;
    }

    /// Adds bytes that nothing reaches.
    pub(crate) fn opaque(&mut self, more: &[u8]) {
        let mut bytes = self.take_last_opaque();
        bytes.extend_from_slice(more);
        self.push_opaque(bytes);
    }

    /// Takes back the opaque bytes at the end, if there are any, since the decoder joins them.
    fn take_last_opaque(&mut self) -> Vec<u8> {
        let last = self.items.pop_if(|last| last.item.is_opaque());
        let Some(Item::Opaque(bytes)) = last.map(|last| last.item) else { return Vec::new() };
        self.offset -= bytes.len();
        self.address = self.address.wrapping_sub(bytes.len() as u32);
        bytes.into_owned()
    }

    fn push_opaque(&mut self, bytes: Vec<u8>) {
        if !bytes.is_empty() {
            self.push(Item::opaque(bytes));
        }
    }

    /// Places an item, and gives its index.
    pub(crate) fn push(&mut self, item: Item<'static>) -> usize {
        let placed = Placed::new(self.offset, self.address, item, &self.commands);
        self.offset += placed.len();
        self.address = self.address.wrapping_add(placed.len() as u32);
        self.items.push(placed);
        self.items.len() - 1
    }

    /// As [`Draft::finish`], for a file that lies at `origin`.
    fn finish_file(self, origin: Option<u32>, setting: &mut Setting) -> Program<'static> {
        let space = Space::file(origin, self.offset);
        setting.options.origin = origin;
        self.finish(space, setting)
    }

    /// The program, with its entries and a scenario to go with it in `setting`.
    fn finish(mut self, space: Space, setting: &mut Setting) -> Program<'static> {
        for placed in self.items.iter_mut().filter(|placed| placed.item.is_opaque()) {
            placed.address = space.address(placed.offset);
        }
        setting.options.entries = self.entries;
        setting.scenario.set("flags", self.dice.list(0..=8, |dice| dice.range(0..=0x2F)));
        setting.scenario.set("seed", self.dice.u16() as i64).set("frames", self.dice.range(8..=60));
        setting.scenario.set("choices", self.dice.list(4..=12, |dice| dice.range(0..=2)));
        setting.scenario.set("conditions", self.dice.list(0..=8, |dice| dice.one_in(2)));
        setting.scenario.set("talks", self.dice.list(0..=2, |dice| dice.range(1..=8)));
        setting.scenario.set("max_steps", 400);
        let mut program = Program::new(space, self.commands, self.items);
        program.faults = self.faults;
        program
    }

    /// Values for a layout. Pointers that will be followed are left for the caller to aim.
    fn values(&mut self, layout: &Layout) -> Values {
        let mut values = Values::new();
        for operand in &layout.0 {
            let kind = operand.kind;
            if kind == Kind::Cases {
                let last = values.len() - 1;
                values[last - 1] &= 3;
                values[last] = values[last - 1] + self.dice.range(0..=3);
            } else if kind == Kind::BaseTable && self.dice.one_in(2) {
                values.iter_mut().for_each(|base| *base = 0xFF);
            }
            if matches!(kind, Kind::Chain | Kind::ListChain) {
                for _ in 0..self.dice.range(0..=2) {
                    values.push(self.dice.range(0..=0x2F) | self.dice.range(1..=7) << 12);
                }
            }
            for _ in 0..kind.count(&values) {
                values.push(self.value(kind));
            }
        }
        values
    }

    fn value(&mut self, kind: Kind) -> u32 {
        let any = self.dice.u32() >> (32 - 8 * kind.unit());
        match kind.pointee() {
            Some(Pointee::Text) => any | text_bits(kind),
            Some(Pointee::Data) => any,
            Some(_) => 1,
            None if kind.is_flags() => (any & 0x8000) | (any % 0x30),
            // Small numbers keep sleeps and loops short.
            None if self.dice.one_in(4) => any,
            None => any % 4 + 1,
        }
    }
}

/// The bits that make any address of a text one in ROM.
fn text_bits(kind: Kind) -> u32 {
    if kind.unit() == 3 { 0x80_8000 } else { 0x8000 }
}

/// An address in ROM, in any mirror, with room after it.
fn some_origin(dice: &mut Dice<'_>) -> u32 {
    let mirror = *dice.pick(&[0x80, 0x80, 0x80, 0xC0, 0x00, 0x40]);
    (mirror + dice.range(0x08..=0x3D)) << 16 | dice.range(0x8000..=0xC000)
}
