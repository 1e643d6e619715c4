//! The numbers that a script can read from the saved game, each asked for when it is first needed.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use super::Step;
use super::stage::Stage;
use crate::command::Command;
use crate::defaults::SILVER_SPHERE;
use crate::limits;
use crate::opening::Scripts;
use crate::program::Instruction;
use crate::uid::{TableId, Uid};

/// A starting value. It prints as its scenario key.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Fact {
    Modifier,
    Waypoint,
    Global(i32),
    Cards(Card),
    /// The fairy in a slot of the player's deck.
    Deck(i32),
    OtherFairies,
    Pixies,
    Sphere,
    Npcs(Uid),
    /// The id of the fairy that an item is used on.
    Target,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Card(pub(super) CardType, pub(super) i32);

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum CardType {
    Item,
    Spell,
    Fairy,
}

/// No waypoint, and no fairy in a deck slot.
pub(super) const NONE: i32 = -1;
pub(super) const PIXIE_BATCH: i32 = 5;
pub(super) const LOTTERY_COIN: Card = Card(CardType::Item, 4);
pub(super) const LOTTERY_PRICE: i32 = 10;
/// The item whose holder meets fewer blanks in a lottery.
pub(super) const LUCKY_CHARM: Card = Card(CardType::Item, 10);

/// What the scripts of a run say about the starting values that matter.
#[derive(Default)]
pub(super) struct Hints {
    /// For each fact, the values that it is compared with, once for each line.
    tested: BTreeMap<Fact, Vec<i32>>,
    /// How much of a fact all lines take between them.
    taken: BTreeMap<Fact, i32>,
}

impl Step<'_, '_> {
    /// The value of a fact at the start of the run.
    pub(super) fn starting(&mut self, fact: Fact) -> i32 {
        if let Some(value) = self.stage.setup.given(fact).or(self.state.asked.get(&fact).copied()) {
            return value;
        }
        let candidates = self.stage.hints().candidates(fact);
        let value = self.outside.number(&fact.to_string(), &candidates) as i32;
        self.state.asked.insert(fact, value);
        value
    }

    pub(super) fn read(&mut self, fact: Fact) -> i32 {
        self.state.written.get(&fact).copied().unwrap_or_else(|| self.starting(fact))
    }

    pub(super) fn write(&mut self, fact: Fact, value: i32) {
        self.state.written.insert(fact, value);
    }
}

impl Fact {
    pub(super) fn default(self) -> i32 {
        match self {
            Self::Waypoint | Self::Deck(_) => NONE,
            Self::Sphere => SILVER_SPHERE,
            _ => 0,
        }
    }
}

impl Hints {
    /// Reads the first scripts of a run, and those of the rows that it can change to.
    pub(super) fn gather(stage: &Stage<'_>) -> Self {
        let (mut hints, mut seen) = (Self::default(), BTreeSet::new());
        let mut open: Vec<Scripts> = vec![stage.opening.scripts.clone()];
        while let Some(scripts) = open.pop() {
            for program in scripts.programs.values() {
                let mut currency = None;
                for instruction in &program.instructions {
                    hints.learn(instruction, &mut currency, stage);
                }
                for row in program.all(Command::ChangeDatabase).map(|change| change.uid(0)) {
                    if seen.len() < limits::HINTED_ROWS && seen.insert(row) {
                        open.extend(stage.scripts_of(row));
                    }
                }
            }
        }
        hints
    }

    fn learn(&mut self, instruction: &Instruction, currency: &mut Option<i32>, stage: &Stage<'_>) {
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
                *currency = stage.library.card_id(TableId::Items, instruction.uid(0));
            }
            (Some(TradingItem | TradingSpell | TradingWizform), _) => {
                currency.iter().for_each(|&id| add(Fact::Cards(Card(CardType::Item, id)), first));
            }
            _ => {}
        }
    }

    /// The default, the values that scripts test for, and one that none of them tests for.
    pub(super) fn candidates(&self, fact: Fact) -> Vec<i64> {
        let default = fact.default();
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
                values.extend((default..).find(|value| !tested.contains(value)));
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

impl CardType {
    pub(super) fn from_number(number: i32) -> Option<Self> {
        [Self::Item, Self::Spell, Self::Fairy].get(usize::try_from(number).ok()?).copied()
    }

    pub(super) fn table(self) -> TableId {
        match self {
            Self::Item => TableId::Items,
            Self::Spell => TableId::Spells,
            Self::Fairy => TableId::Fairies,
        }
    }

    pub(super) fn name(self) -> &'static str {
        self.table().noun()
    }
}

impl fmt::Display for Fact {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Modifier => f.write_str("npc.modifier"),
            Self::Waypoint => f.write_str("npc.waypoint"),
            Self::Global(index) => write!(f, "globals.{index}"),
            Self::Cards(Card(CardType::Item, id)) => write!(f, "player.items.{id}"),
            Self::Cards(Card(CardType::Spell, id)) => write!(f, "player.spells.{id}"),
            Self::Cards(Card(CardType::Fairy, id)) => write!(f, "player.fairies.{id}"),
            Self::Deck(slot) => write!(f, "player.deck.{slot}"),
            Self::OtherFairies => f.write_str("player.other_fairies"),
            Self::Pixies => f.write_str("player.pixies"),
            Self::Sphere => f.write_str("player.sphere"),
            Self::Npcs(row) => write!(f, "npcs.{row}"),
            Self::Target => f.write_str("target.id"),
        }
    }
}
