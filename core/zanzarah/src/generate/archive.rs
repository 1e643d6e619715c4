//! Makes archives of actors and other files, some with gaps, overlaps or an unsorted directory.

use opproof_base::Dice;

use super::{actor, scene};
use crate::model::{Actor, Archive, ENTRY_MARKER, ENTRY_TAIL, Entry, EntryData, Stretch};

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

/// An archive of game-like actors and scenes, with its data in the order of its directory.
pub(crate) fn game_like<'a>(dice: &mut Dice<'_>) -> Archive<'a> {
    let count = dice.range(1..=4);
    let entry = |order: u32| {
        let (path, content) = if dice.one_in(3) {
            let mut bytes = ENTRY_MARKER.to_le_bytes().to_vec();
            scene::game_like(dice).encode(&mut bytes);
            bytes.extend(ENTRY_TAIL);
            (format!("..\\RESOURCES\\WORLDS\\SC_{order:04}.SCN"), EntryData::Bytes(bytes.into()))
        } else {
            let actor = Actor { trailing: ENTRY_TAIL[..].into(), ..actor::game_like(dice) };
            let path = format!("..\\RESOURCES\\MODELS\\ACTORSEX\\A{order:03}.AED");
            (path, EntryData::Actor { marker: ENTRY_MARKER, actor })
        };
        Stretch::Entry(Entry { path: path.into_bytes().into(), order, content })
    };
    Archive { stretches: (0..count).map(entry).collect() }
}

fn file<'a>(dice: &mut Dice<'_>, index: u8) -> (String, EntryData<'a>) {
    if dice.one_in(2) {
        let bytes = [&ENTRY_MARKER.to_le_bytes()[..], &dice.bytes(0..=40), &ENTRY_TAIL].concat();
        return (format!("../Resources/file{index}.bin"), EntryData::Bytes(bytes.into()));
    }
    let mut actor = actor::any(dice);
    actor.trailing.to_mut().extend(ENTRY_TAIL);
    let marker = if dice.one_in(16) { dice.u32() } else { ENTRY_MARKER };
    (
        format!("..\\RESOURCES\\MODELS\\ACTORSEX\\A{index:03}.AED"),
        EntryData::Actor { marker, actor },
    )
}
