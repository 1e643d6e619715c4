//! Follows which slots of an NPC's deck can hold a fairy, to find spells that are given to none.

use opproof_base::game::Report;

use super::rules::*;
use super::walk::PlacedScript;
use crate::flow::Paths;
use crate::model::{Instruction, Program};
use crate::tables::Command;

/// A set of deck slots, with bit 0 for the first.
pub(super) type DeckSlots = u8;

const ALL_SLOTS: DeckSlots = 0b1_1111;

/// Reports each spell whose slot no path to it has filled. Returns the slots that can be filled
/// anywhere in the script.
pub(super) fn check(
    script: &PlacedScript,
    paths: &Paths,
    at_start: DeckSlots,
    report: &mut Report,
) -> DeckSlots {
    let instructions = &script.program.instructions;
    let anywhere = instructions.iter().fold(at_start, |slots, line| slots | filled_by(line));
    if script.program.all(Command::Spell).next().is_none() {
        return anywhere;
    }
    // The slots that can be filled before each line. A set only grows, so a line is visited
    // at most once for each slot.
    let mut before: Vec<Option<DeckSlots>> = vec![None; instructions.len()];
    let mut open = vec![(0, at_start)];
    while let Some((at, slots)) = open.pop() {
        let Some(known) = before.get_mut(at) else { continue };
        let slots = slots | known.unwrap_or(0);
        if known.replace(slots) != Some(slots) {
            let after = slots | filled_by(&instructions[at]);
            open.extend(paths.edges[at].iter().map(|&(to, _)| (to, after)));
        }
    }
    for (line, slots) in instructions.iter().zip(before) {
        let wanted =
            if line.is(Command::Spell) && line.flaw.is_none() { only(line.int(0)) } else { 0 };
        if slots.is_some_and(|slots| wanted & !slots != 0) {
            let message = format!("no fairy is in deck slot {} at this line", line.int(0));
            report.add(&SPELL_IN_EMPTY_SLOT, script.place_of(line), message);
        }
    }
    anywhere
}

/// The deck at the start of an Update script whose Init is not at hand. One that fills no slot
/// itself relies on that Init, so nothing is known.
pub(super) fn of_loose_script(update: &Program) -> Option<DeckSlots> {
    update.instructions.iter().any(|line| filled_by(line) != 0).then_some(0)
}

fn filled_by(line: &Instruction) -> DeckSlots {
    let [first, second, _] = line.ints();
    match line.command {
        Some(Command::Wizform) => only(first),
        Some(Command::DefaultWizForm) => only(if first < 0 { 0 } else { second }),
        // Its groups 0 to 2 have three to five fairies.
        Some(Command::DefaultDeck) if (0..=2).contains(&first) => ALL_SLOTS >> (2 - first),
        _ => 0,
    }
}

/// The set of one slot. It is empty if there is no such slot.
fn only(slot: i32) -> DeckSlots {
    if (0..5).contains(&slot) { 1 << slot } else { 0 }
}
