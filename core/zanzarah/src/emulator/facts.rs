//! The numbers that a script can read from the saved game, each asked for when it is first needed.

use std::fmt;

use crate::tables::{SILVER_SPHERE, TableId, Uid};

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
pub(super) const DECK_SLOTS: i32 = 5;
pub(super) const PIXIE_BATCH: i32 = 5;
pub(super) const LOTTERY_COIN: Card = Card(CardType::Item, 4);
pub(super) const LOTTERY_PRICE: i32 = 10;
/// The item whose holder meets fewer blanks in a lottery.
pub(super) const LUCKY_CHARM: Card = Card(CardType::Item, 10);

impl Fact {
    pub(super) fn default(self) -> i32 {
        match self {
            Self::Waypoint | Self::Deck(_) => NONE,
            Self::Sphere => SILVER_SPHERE,
            _ => 0,
        }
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
