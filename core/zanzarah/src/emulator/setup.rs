//! The keys of a scenario.

use std::collections::BTreeMap;

use opproof_base::Result;
use serde::Deserialize;

use super::facts::{Card, CardType, Fact};
use crate::model::LabelSearch;
use crate::tables::{Slot, Uid};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Setup {
    pub(crate) slot: Option<Slot>,
    pub(crate) label_search: LabelSearch,
    pub(super) npc: NpcSetup,
    pub(super) player: PlayerSetup,
    pub(super) target: Target,
    pub(super) triggers: Triggers,
    globals: Numbers,
    /// How many NPCs of each row are in the scene.
    npcs: BTreeMap<Uid, i32>,
    /// The elements of fairies by id, for want of their table.
    pub(super) elements: Numbers,
    /// The id of the first basic attack spell of each element.
    pub(super) basic_spells: Numbers,
    /// The most purchases or rounds in one visit to a shop or a lottery.
    pub(super) purchases: Option<u32>,
    pub(super) waypoints: Vec<i32>,
    // The machine asks for the items of these lists one by one. They are here to be checked.
    #[serde(rename = "choices")]
    _choices: Vec<u32>,
    #[serde(rename = "conditions")]
    _conditions: Vec<bool>,
    #[serde(rename = "duels")]
    _duels: Vec<Duel>,
    #[serde(rename = "sub_games")]
    _sub_games: Vec<SubGame>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct NpcSetup {
    pub(super) modifier: Option<i32>,
    waypoint: Option<i32>,
    pub(super) scene: Option<i32>,
    pub(super) trigger: Option<i32>,
    /// The row that holds the other scripts of a script on its own.
    pub(super) row: Option<Uid>,
    pub(super) model: Option<String>,
    /// The level of its first fairy, until a script fills its deck.
    pub(super) level: Option<i32>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct PlayerSetup {
    items: Numbers,
    spells: Numbers,
    pub(super) fairies: Numbers,
    /// The ids of fairies by deck slot.
    deck: Numbers,
    /// How many fairies the player has beside those named.
    other_fairies: Option<i32>,
    /// The elements of those.
    #[serde(rename = "elements")]
    _elements: Vec<i32>,
    pixies: Option<i32>,
    sphere: Option<i32>,
    /// The squared distance to the NPC.
    pub(super) distance: Option<i32>,
    pub(super) model: Option<String>,
}

/// The fairy that an item is used on.
#[derive(Clone, Hash, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Target {
    id: Option<i32>,
    pub(super) hp: i32,
    pub(super) max_hp: i32,
    pub(super) xp: i32,
    pub(super) next_level_xp: i32,
    pub(super) status: i32,
    pub(super) mana: i32,
    pub(super) max_mana: i32,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Triggers {
    pub(super) active: Option<Vec<i32>>,
    #[serde(rename = "enabled")]
    _enabled: Vec<i32>,
}

/// In the order of [`DUEL_RESULTS`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Duel {
    Won,
    Caught,
    Lost,
    Fled,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum SubGame {
    Solved,
    Cancelled,
}

/// A table from numbers to numbers.
pub(super) type Numbers = BTreeMap<Id, i32>;

/// A number as a key, which TOML holds as text.
#[derive(PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(try_from = "String")]
pub(super) struct Id(pub(super) i32);

impl Setup {
    /// The row and the scene of the NPC that runs a script on its own, as far as they are given.
    pub(crate) fn npc_place(&self) -> (Option<Uid>, Option<i32>) {
        (self.npc.row, self.npc.scene)
    }

    /// The starting value of a fact, if the scenario gives it.
    pub(super) fn given(&self, fact: Fact) -> Option<i32> {
        let Self { npc, player, .. } = self;
        let of = |numbers: &Numbers, id| numbers.get(&Id(id)).copied();
        match fact {
            Fact::Modifier => npc.modifier,
            Fact::Waypoint => npc.waypoint,
            Fact::Global(index) => of(&self.globals, index),
            Fact::Cards(Card(CardType::Item, id)) => of(&player.items, id),
            Fact::Cards(Card(CardType::Spell, id)) => of(&player.spells, id),
            Fact::Cards(Card(CardType::Fairy, id)) => of(&player.fairies, id),
            Fact::Deck(slot) => of(&player.deck, slot),
            Fact::OtherFairies => player.other_fairies,
            Fact::Pixies => player.pixies,
            Fact::Sphere => player.sphere,
            Fact::Npcs(row) => self.npcs.get(&row).copied(),
            Fact::Target => self.target.id,
        }
    }
}

impl Default for Target {
    /// A hurt and tired fairy, so that every change shows.
    fn default() -> Self {
        Self {
            id: None,
            hp: 10,
            max_hp: 30,
            xp: 0,
            next_level_xp: 100,
            status: 1,
            mana: 0,
            max_mana: 20,
        }
    }
}

impl TryFrom<String> for Id {
    type Error = String;

    fn try_from(key: String) -> Result<Self, String> {
        key.parse().map(Self).map_err(|_| format!("the key `{key}` must be a whole number"))
    }
}
