//! Makes archives of actors and other files, some with gaps, overlaps or an unsorted directory.

use opproof_base::Dice;

use super::actor;
use crate::model::{Archive, ENTRY_MARKER, Entry, EntryData, Stretch};

const TAIL: [u8; 4] = [2, 2, 0, 0];

pub(crate) fn any<'a>(dice: &mut Dice<'_>) -> Archive<'a> {
    let mut entries = Vec::new();
    let has_oddities = dice.one_in(3);
    for index in 0..dice.range(0..=4) {
        let (path, content) = file(dice, index);
        entries.push((path, content));
        if has_oddities && dice.one_in(3) {
            // Every file is longer than this, so the overlap starts inside it.
            let back = dice.range(1..=7);
            let content = EntryData::Overlap { back, size: dice.range(0..=back) };
            entries.push((format!("..\\SHARED{index}.BIN"), content));
        }
    }
    let mut orders: Vec<_> = (0..entries.len() as u32).collect();
    if has_oddities {
        orders.rotate_left(dice.below(entries.len()));
    }
    let mut stretches = Vec::new();
    for ((path, content), order) in entries.into_iter().zip(orders) {
        if has_oddities && !matches!(content, EntryData::Overlap { .. }) && dice.one_in(3) {
            stretches.push(Stretch::Gap(dice.bytes(1..=8).into()));
        }
        stretches.push(Stretch::Entry(Entry { path: path.into_bytes().into(), order, content }));
    }
    if has_oddities && dice.one_in(3) {
        stretches.push(Stretch::Gap(dice.bytes(1..=8).into()));
    }
    Archive { stretches }
}

fn file<'a>(dice: &mut Dice<'_>, index: u8) -> (String, EntryData<'a>) {
    if dice.one_in(2) {
        let bytes = [&ENTRY_MARKER.to_le_bytes()[..], &dice.bytes(0..=40), &TAIL].concat();
        return (format!("../Resources/file{index}.bin"), EntryData::Bytes(bytes.into()));
    }
    let mut actor = actor::any(dice);
    actor.trailing.to_mut().extend(TAIL);
    let marker = if dice.one_in(16) { dice.u32() } else { ENTRY_MARKER };
    (
        format!("..\\RESOURCES\\MODELS\\ACTORSEX\\A{index:03}.AED"),
        EntryData::Actor { marker, actor },
    )
}
