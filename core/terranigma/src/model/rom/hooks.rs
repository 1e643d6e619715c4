//! Finds the code that a change hooks into a ROM, where no map leads the decoder.
//!
//! A hook is a `jsl`, `jml`, `jsr` or `jmp` among changed bytes that leads to other changed bytes.
//! Changed data can look like one, so the bytes at both ends must also read as plausible code.

use std::ops::Range;

use crate::model::item::{Item, Placed, Route};
use crate::model::reading::read_instruction;
use crate::model::stretches::touches;
use crate::model::tracked::Tracked;
use crate::model::walk::{Walker, is_blank};
use crate::tables::address::Space;
use crate::tables::command_set::CommandSet;
use crate::tables::commands::COP;
use opproof_w65816::Mnemonic;

const JSR: u8 = 0x20;
const JSL: u8 = 0x22;
const JMP: u8 = 0x4C;
const JML: u8 = 0x5C;
const RTS: u8 = 0x60;
const RTL: u8 = 0x6B;

/// The most bytes of a jump before its last.
const JUMP_REACH: usize = 3;

/// After this many instructions in a row, bytes count as plausible code, whatever follows.
const ENOUGH_ITEMS: usize = 64;

/// A guess that code starts at a place.
#[derive(Debug, Clone)]
pub(crate) struct EntryGuess {
    pub(crate) address: u32,
    pub(crate) state: Tracked,
    /// The offsets of the code that the guess was tried on.
    pub(crate) span: Range<usize>,
}

/// The code that ends in a hook's jump, and the code that the jump leads to.
#[derive(Debug, Clone)]
pub(crate) struct Hook {
    pub(crate) site: EntryGuess,
    pub(crate) target: EntryGuess,
}

/// One version of a ROM, and the stretches in which it differs from the other.
pub(crate) struct ChangedRom<'r> {
    pub(crate) rom: &'r [u8],
    pub(crate) commands: &'r CommandSet,
    pub(crate) changed: &'r [Range<usize>],
}

impl ChangedRom<'_> {
    /// The hooks that `walker` has not decoded. Those in short stretches come first, since the
    /// long ones are the new code, which may hold more jumps.
    pub(crate) fn hooks(&self, walker: &Walker<'_>) -> Vec<Hook> {
        let mut stretches: Vec<_> =
            self.changed.iter().filter(|s| s.end <= self.rom.len()).collect();
        stretches.sort_by_key(|stretch| stretch.len());
        let in_stretch = |stretch: &Range<usize>| {
            let places = stretch.start.saturating_sub(JUMP_REACH)..stretch.end;
            let jumps = places.filter(|&at| matches!(self.rom[at], JSR | JSL | JMP | JML));
            let unread = jumps.filter(|&at| !walker.has_decoded(at));
            unread.filter_map(|at| self.hook_at(at, stretch)).collect::<Vec<_>>()
        };
        stretches.into_iter().flat_map(in_stretch).collect()
    }

    /// Whether the code of a guess that was made for the other version is plausible in this one.
    pub(crate) fn bears_out(&self, guess: &EntryGuess) -> bool {
        self.read_on(guess.address, guess.state, guess.span.end).is_some()
    }

    /// The hook whose jump lies at `offset`, in or just before a changed `stretch`.
    fn hook_at(&self, offset: usize, stretch: &Range<usize>) -> Option<Hook> {
        let (space, is_long) = (self.space(), matches!(self.rom[offset], JSL | JML));
        let usual = space.usual_address(&(offset..offset + 1))?;
        // The lower half of a bank is ROM only in the mirror that has whole banks.
        let (jump, to, start) = [usual, space.address(offset)].into_iter().find_map(|address| {
            let jump = self.read(address, Tracked::WIDE)?;
            let links = jump.links(self.commands);
            let to = links.iter().find(|link| link.route != Route::Next)?.to;
            Some((jump.clone(), to, space.offset(to)?))
        })?;
        let is_exact = self.changed.binary_search_by_key(&start, |it| it.start).is_ok();
        // Two bytes of text often name some changed place in their own bank.
        let follows_return = start > 0 && matches!(self.rom[start - 1], RTS | RTL);
        if jump.end() <= stretch.start || !(is_exact || is_long || follows_return) {
            return None;
        }

        let first = stretch.start.min(offset);
        let from_start = |state| {
            let address = jump.address.checked_sub((offset - first) as u32)?;
            let (end, at_jump) = self.read_on(address, state, offset)?;
            (end == offset)
                .then_some((EntryGuess { address, state, span: first..jump.end() }, at_jump))
        };
        let alone = |state| {
            let site = EntryGuess { address: jump.address, state, span: offset..jump.end() };
            is_exact.then_some((site, state))
        };
        let plausible = |(site, state): (EntryGuess, Tracked)| {
            let span = start..self.read_on(to, state, usize::MAX)?.0;
            let is_changed = touches(self.changed, &span);
            is_changed.then_some(Hook { site, target: EntryGuess { address: to, state, span } })
        };
        let sites = Tracked::KNOWN_WIDTHS.into_iter().filter_map(from_start);
        let mut sites = sites.chain(Tracked::KNOWN_WIDTHS.into_iter().filter_map(alone));
        sites.find_map(plausible).or_else(|| {
            // A change that starts with a jump to where another starts is proof enough.
            let (site, state) = alone(Tracked::WIDE).filter(|_| first == offset)?;
            Some(Hook { site, target: EntryGuess { address: to, state, span: start..start + 1 } })
        })
    }

    /// Reads straight on, up to the offset `until` or an item that does not carry on. Gives the
    /// offset and the state there, unless it meets something that real code does not hold.
    fn read_on(&self, address: u32, mut state: Tracked, until: usize) -> Option<(usize, Tracked)> {
        let start = self.space().offset(address)?;
        let mut end = start;
        for _ in 0..ENOUGH_ITEMS {
            if end >= until {
                break;
            }
            let placed = self.read(address + (end - start) as u32, state)?;
            (end, state) = (end + placed.len(), state.after(&placed.item));
            if placed.item.follower(self.commands).is_none() {
                break;
            }
        }
        Some((end, state))
    }

    fn read(&self, address: u32, state: Tracked) -> Option<Placed<'static>> {
        use Mnemonic::{Brk, Stp, Wdm};
        let offset = self.space().offset(address)?;
        let bytes = Some(&self.rom[offset..=offset | 0xFFFF]).filter(|bytes| !is_blank(bytes))?;
        let byte = |index: usize| bytes.get(index).copied();
        let item = if bytes[0] == COP {
            let read = self.commands.read(Some(address), byte).ok()?;
            Item::Command(read.command, read.values.into())
        } else {
            let read = read_instruction(bytes[0], state, byte).ok();
            Item::Instruction(read.filter(|it| !matches!(it.opcode.mnemonic, Brk | Stp | Wdm))?)
        };
        Some(Placed::new(offset, address, item, self.commands))
    }

    fn space(&self) -> Space {
        Space::rom(self.rom.len())
    }
}
