//! Finds the starting values that scripts test for, so that the explorer of all paths tries them.

use std::collections::{BTreeMap, BTreeSet};

use super::facts::{
    Card, CardType, Fact, LOTTERY_COIN, LOTTERY_PRICE, LUCKY_CHARM, NONE, PIXIE_BATCH,
};
use crate::install::Library;
use crate::limits;
use crate::model::{Instruction, Scripts};
use crate::tables::{Command, TableId, Uid};

/// What the scripts of a run say about the starting values that matter.
#[derive(Default)]
pub(super) struct Hints {
    /// For each fact, the values that it is compared with, once for each line.
    tested: BTreeMap<Fact, Vec<i32>>,
    /// How much of a fact all lines take between them.
    taken: BTreeMap<Fact, i32>,
}

impl Hints {
    /// Reads the first scripts of a run, and those of the rows that it can change to.
    pub(super) fn gather(
        first: &Scripts,
        library: &Library<'_>,
        scripts_of: impl Fn(Uid) -> Option<Scripts>,
    ) -> Self {
        let (mut hints, mut seen) = (Self::default(), BTreeSet::new());
        let mut open: Vec<Scripts> = vec![first.clone()];
        while let Some(scripts) = open.pop() {
            for program in scripts.programs.values() {
                let mut currency = None;
                for instruction in &program.instructions {
                    hints.note_line(instruction, &mut currency, library);
                }
                for row in program.all(Command::ChangeDatabase).map(|change| change.uid(0)) {
                    if seen.len() < limits::HINTED_ROWS && seen.insert(row) {
                        open.extend(scripts_of(row));
                    }
                }
            }
        }
        hints
    }

    fn note_line(
        &mut self,
        instruction: &Instruction,
        currency: &mut Option<i32>,
        library: &Library<'_>,
    ) {
        use Command::*;
        let [first, second, third] = instruction.ints();
        let mut add = |fact, value| self.tested.entry(fact).or_default().push(value);
        let mut take = |fact, count: i32| {
            let taken = self.taken.entry(fact).or_default();
            *taken = taken.saturating_add(count.max(0));
        };
        match (instruction.command, CardType::from_number(second)) {
            (Some(IfNpcModifierHasValue), _) => add(Fact::Modifier, first),
            (Some(IfCloseToWaypoint), _) => add(Fact::Waypoint, first),
            // It can be refused only at some other waypoint.
            (Some(ChangeWaypoint), _) => {
                [first, NONE].into_iter().for_each(|w| add(Fact::Waypoint, w))
            }
            (Some(BeginIfGlobal), _) => add(Fact::Global(first), second),
            (Some(IfNumberOfNpcsIs), _) => add(Fact::Npcs(instruction.uid(1)), first),
            (Some(IfIsWizform), _) => add(Fact::Target, first),
            (Some(IfPlayerHasCards), Some(CardType::Fairy)) if first != -1 => {
                add(Fact::Deck(0), third)
            }
            (Some(IfPlayerHasCards), Some(kind)) => {
                add(Fact::Cards(Card(kind, third)), first.max(1))
            }
            (Some(IfPlayerHasSpecials), _) if first == 0 => {
                add(Fact::Pixies, PIXIE_BATCH);
                take(Fact::Pixies, PIXIE_BATCH);
            }
            (Some(RemovePlayerCards), Some(CardType::Item)) => {
                take(Fact::Cards(Card(CardType::Item, third)), first)
            }
            (Some(IfPlayerHasSpecials), _) if first == 1 => add(Fact::Deck(0), 0),
            (Some(IfPlayerHasSpecials), _) if first == 2 => add(Fact::OtherFairies, second.max(0)),
            (Some(GivePlayerCards), Some(CardType::Fairy)) | (Some(GivePlayerPresent), _) => {
                add(Fact::Deck(0), 0);
            }
            (Some(SetupGambling), _) => add(Fact::Cards(LOTTERY_COIN), LOTTERY_PRICE),
            (Some(TradingCurrency), _) => {
                *currency = library.card_id(TableId::Items, instruction.uid(0));
            }
            (Some(TradingItem | TradingSpell | TradingWizform), _) => {
                currency.iter().for_each(|&id| add(Fact::Cards(Card(CardType::Item, id)), first));
            }
            _ => {}
        }
    }

    /// The default, the values that scripts test for, and one that none of them tests for.
    pub(super) fn candidates(&self, fact: Fact, default: i32) -> Vec<i64> {
        let mut values = vec![default];
        if let Some(lines) = self.tested.get(&fact) {
            let mut tested: BTreeSet<_> = lines.iter().copied().collect();
            // A second test can hold after some were taken only if there were plenty.
            if let (2.., Some(most), Some(taken)) =
                (lines.len(), tested.last(), self.taken.get(&fact))
            {
                tested.insert(most.saturating_add(*taken));
            }
            values.extend(tested.iter().filter(|&&value| value != default));
            if tested.contains(&default) {
                values
                    .extend((default..=i32::MAX).chain(0..).find(|value| !tested.contains(value)));
            }
        }
        values.into_iter().map(i64::from).collect()
    }

    /// Whether the number of a card can decide what happens. Fairies are also counted as a whole.
    pub(super) fn reads(&self, card: Card) -> bool {
        card.0 == CardType::Fairy
            || card == LUCKY_CHARM
            || self.tested.contains_key(&Fact::Cards(card))
    }

    /// The fairies that scripts ask about by id.
    pub(super) fn fairies(&self) -> impl Iterator<Item = i32> {
        self.tested.keys().filter_map(|fact| match fact {
            Fact::Cards(Card(CardType::Fairy, id)) => Some(*id),
            _ => None,
        })
    }
}
