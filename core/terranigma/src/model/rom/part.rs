//! The parts of a ROM: a map or an address, with all that it leads to.

use super::cartridge::{Cartridge, walker};
use super::map::Map;
use crate::model::program::Program;
use crate::model::walk::{BLANK_BYTES, is_blank};
use crate::model::widths::check_widths;
use crate::tables::address::{LAST, Long, rom_offset};
use opproof_base::text::excerpt;
use opproof_base::{Error, ErrorKind, Result};

/// What `--select` names.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Part {
    Map(Map),
    /// An address in ROM.
    Address(u32),
}

impl Part {
    /// Reads hex digits, after `$` or `0x` or not. A small number, or one after `map:`, is a map.
    pub(crate) fn parse(text: &str) -> Result<Self> {
        let lower = text.trim().to_ascii_lowercase();
        let named = lower.strip_prefix("map").map(|n| n.trim_start_matches([':', ' ', '_', '-']));
        let digits = named.unwrap_or(&lower).trim_start_matches('$').trim_start_matches("0x");
        let number = u32::from_str_radix(&digits.replacen(':', "", 1), 16).ok();
        match number.filter(|&number| number <= LAST) {
            None => Err(refusal(format!(
                "`{}` is no part of a ROM; select a map such as map:0B, or an address such as 88:8E50",
                excerpt(text)
            ))),
            Some(map) if map < Map::COUNT.into() => Ok(Self::Map(Map(map as u16))),
            Some(map) if named.is_some() => Err(refusal(format!(
                "there is no map ${map:X}; the last is {}",
                Map(Map::COUNT - 1)
            ))),
            Some(address) if rom_offset(address).is_some() => Ok(Self::Address(address)),
            Some(address) => Err(outside(address)),
        }
    }

    /// Where it starts in a `whole` ROM. For a map that is the header of its spawn list.
    pub(crate) fn address(self, whole: &Program<'_>) -> Result<u32> {
        self.root(whole).map(|(_, start)| start)
    }

    pub(crate) fn select<'a>(self, whole: &Cartridge<'_>, own: &[u32]) -> Result<Cartridge<'a>> {
        let (root, _) = self.root(&whole.program)?;
        // An address that no map leads to is taken to be code.
        let walked = whole.program.starting_at(root).is_none().then(|| {
            let (rom, entries) = (whole.program.image(), [own, &[root]].concat());
            walker(rom, whole.program.commands.clone(), &entries).finish()
        });
        let program = walked.as_ref().unwrap_or(&whole.program);
        let first = program.starting_at(root).ok_or_else(|| no_code(program, root))?;
        let indices = program.reached_from([first]);
        let items = indices.iter().map(|&index| program.items[index].clone().into_owned());
        let mut part = Program::new(program.space, program.commands.clone(), items.collect());

        let is_in_part = |offset: usize| part.holding(offset).is_some();
        let others = program.items.iter().filter(|placed| !is_in_part(placed.offset));
        let targets = others.flat_map(|placed| placed.links(&program.commands)).map(|link| link.to);
        let targets = targets.chain(whole.entries(own)).chain([root]);
        let targets = targets.filter_map(|target| program.space.offset(target));
        let mut pinned: Vec<_> =
            targets.filter_map(|offset| Some(part.items[part.holding(offset)?].offset)).collect();
        pinned.sort_unstable();

        // A path that stopped is reported on the item before it, as the stop is not listed.
        for mut fault in program.faults.iter().copied() {
            let is_stop =
                program.holding(fault.offset).is_some_and(|i| program.items[i].item.is_opaque());
            let at = if is_stop { fault.offset.checked_sub(1) } else { Some(fault.offset) };
            if let Some(index) = at.and_then(|offset| part.holding(offset)) {
                (fault.offset, fault.address) =
                    (part.items[index].offset, part.items[index].address);
                part.faults.push(fault);
            }
        }
        Ok(Cartridge::part(part, pinned))
    }

    /// Writes the blocks of an `edited` part over the ROM. They may change only the part's own
    /// bytes, and blank space.
    pub(crate) fn insert(
        self,
        whole: &mut Cartridge<'_>,
        edited: &Program<'_>,
        own: &[u32],
    ) -> Result<()> {
        let (part, before) = (self.select(whole, own)?.program, whole.program.image());
        let (mut rom, mut bytes) = (before.to_vec(), Vec::new());
        for placed in &edited.items {
            // A part that was made before the ROM grew still goes where its addresses lead.
            let start = whole.program.space.offset(placed.address);
            let start = start.filter(|_| placed.end() <= rom.len());
            let start = start.ok_or_else(|| outside(placed.address))?;
            bytes.clear();
            placed.item.encode(&edited.commands, &mut bytes);
            for ((offset, address), &byte) in (start..).zip(placed.address..).zip(&bytes) {
                let is_own = || part.holding(offset).is_some();
                if before[offset] != byte && !is_own() && !is_free(&whole.program, offset) {
                    return Err(refusal(format!(
                        "the edit does not fit its place: it would change the byte at {}, which \
                         is neither in this part nor blank",
                        Long(address)
                    )));
                }
                rom[offset] = byte;
            }
        }
        let entries = match self {
            Self::Address(root)
                if part.starting_at(root).is_some_and(|i| part.items[i].item.is_code()) =>
            {
                [own, &[root]].concat()
            }
            _ => own.to_vec(),
        };
        let read = walker(&rom, part.commands.clone(), &entries);
        check_widths(edited, &read, |commands| walker(&rom, commands, &entries))
            .map_err(|error| refusal(error.message().to_owned()))?;
        let copier_header = std::mem::take(&mut whole.copier_header);
        *whole = Cartridge::whole(copier_header, read.finish().into_owned());
        Ok(())
    }

    /// The address of its first item, and the address at which it starts.
    fn root(self, whole: &Program<'_>) -> Result<(u32, u32)> {
        match self {
            Self::Address(address) => Ok((address, address)),
            Self::Map(map) => {
                let pointer = map.pointer(whole.image());
                pointer.ok_or_else(|| refusal(format!("map {map} has no spawn list")))
            }
        }
    }
}

/// Whether the byte at `offset` was not decoded, and lies in a stretch of blank space.
fn is_free(whole: &Program<'_>, offset: usize) -> bool {
    let mut starts = offset.saturating_sub(BLANK_BYTES - 1)..=offset;
    whole.holding(offset).is_some_and(|index| whole.items[index].item.is_opaque())
        && starts.any(|start| is_blank(&whole.image()[start..]))
}

/// Says why the decoder found nothing at `address`.
fn no_code(program: &Program<'_>, address: u32) -> Error {
    let Some(offset) = program.space.offset(address) else { return outside(address) };
    let fault = program.faults.iter().find(|fault| fault.offset == offset);
    let cause = fault.map(|fault| format!(": {}", fault.problem)).unwrap_or_default();
    refusal(format!("nothing can be decoded at {}{cause}", Long(address)))
}

fn outside(address: u32) -> Error {
    refusal(format!("{} is outside the ROM", Long(address)))
}

fn refusal(message: String) -> Error {
    Error::new(ErrorKind::Part, 0, message)
}
