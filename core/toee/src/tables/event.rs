//! The 43 script events, by script attachment number (SAN), and what their results decide.

use std::fmt;

use serde::de::{self, Deserialize, Deserializer};

use super::former::present_name;
use opproof_base::{Behaviour, Dice, Error, Op, Row, Table};

/// A script event.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct San(u8);

/// What the caller of an event makes of its result.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Caller {
    /// Nothing is known to raise the event.
    Nobody,
    /// It does not look at the result.
    Ignores,
    /// It goes on unless the result is 0. The texts say what going on and not going on mean.
    SkipsOnZero(&'static str, &'static str),
    /// It goes on only if the result is 1.
    RunsOnOne(&'static str, &'static str),
}

use Caller::{Ignores, Nobody, RunsOnOne, SkipsOnZero};

/// The ways on from an event whose result matters, named as the scripts' constants are.
pub(crate) const RUN_DEFAULT: &str = "run_default";
pub(crate) const SKIP_DEFAULT: &str = "skip_default";

/// Each event's name, when it is raised, its attachee and triggerer, and its caller.
#[rustfmt::skip]
static ROWS: [(&str, &str, &str, Caller); 43] = [
    ("san_examine", "", "", Nobody),
    ("san_use", "a door, container, scenery or item is used", "object, user",
        SkipsOnZero("the object is used", "the use is cancelled")),
    ("san_destroy", "the object is about to be destroyed", "object, itself",
        SkipsOnZero("the object is destroyed", "the destruction is cancelled")),
    ("san_unlock", "a door is tried, or a lock is picked", "object, critter",
        SkipsOnZero("opening is allowed", "opening is denied")),
    ("san_get", "the item is picked up", "item, taker",
        SkipsOnZero("the item is picked up", "picking up is cancelled")),
    ("san_drop", "", "", Nobody),
    ("san_throw", "", "", Nobody),
    ("san_hit", "", "", Nobody),
    ("san_miss", "", "", Nobody),
    ("san_dialog", "the NPC is spoken to", "NPC, speaker",
        RunsOnOne("the stock reply is given", "no stock reply is given")),
    ("san_first_heartbeat", "the NPC has its first AI tick", "NPC, itself",
        RunsOnOne("this tick's heartbeat runs", "this tick's heartbeat is skipped")),
    ("san_catching_thief_pc", "", "", Nobody),
    ("san_dying", "the critter dies", "critter, killer or none",
        SkipsOnZero("the death is handled", "death handling is skipped")),
    ("san_enter_combat", "the NPC starts fighting", "NPC, its target", Ignores),
    ("san_exit_combat", "the NPC stops fighting, or combat ends", "critter, its target or itself",
        Ignores),
    ("san_start_combat", "each turn of a critter under AI control starts", "critter, itself",
        SkipsOnZero("its AI takes the turn", "its AI turn is skipped")),
    ("san_end_combat", "each turn of a critter outside the party ends", "critter, itself", Ignores),
    ("san_buy_object", "", "", Nobody),
    ("san_resurrect", "the critter is raised", "critter, itself", Ignores),
    ("san_heartbeat", "the NPC has an AI tick, or an AI turn in combat", "NPC, itself",
        RunsOnOne("the AI acts", "the AI does not act")),
    ("san_leader_killing", "its leader's side kills an NPC", "follower, victim", Ignores),
    ("san_insert_item", "the item enters an inventory", "item, receiver", Ignores),
    ("san_will_kos", "the NPC decides whether to attack on sight", "NPC, candidate",
        SkipsOnZero("it may attack", "it does not attack")),
    ("san_taking_damage", "", "", Nobody),
    ("san_wield_on", "the item is equipped", "item, wearer", Ignores),
    ("san_wield_off", "the item is unequipped", "item, wearer", Ignores),
    ("san_critter_hits", "", "", Nobody),
    ("san_new_sector", "its leader enters another sector", "follower, leader", Ignores),
    ("san_remove_item", "the item leaves an inventory", "item, former holder", Ignores),
    ("san_leader_sleeping", "", "", Nobody),
    ("san_bust", "", "", Nobody),
    ("san_dialog_override", "", "", Nobody),
    ("san_transfer", "an item passes between holders", "receiver, giver",
        SkipsOnZero("the item is passed on", "the transfer is cancelled")),
    ("san_caught_thief", "a pickpocket is noticed", "thief, victim", Ignores),
    ("san_critical_hit", "", "", Nobody),
    ("san_critical_miss", "", "", Nobody),
    ("san_join", "the NPC becomes a follower", "follower, leader", Ignores),
    ("san_disband", "the NPC stops following", "follower, leader", Ignores),
    ("san_new_map", "the party reaches another map", "party member, the one teleported", Ignores),
    ("san_trap", "the trap springs, or disarming fails badly", "trapped object, victim",
        SkipsOnZero("the springing event goes on", "the springing event is cancelled")),
    ("san_true_seeing", "the script of True Seeing raises it", "critter nearby, spell's target",
        SkipsOnZero("no fizzle is shown", "a fizzle is shown")),
    ("san_spell_cast", "a spell is about to take effect", "target, caster",
        SkipsOnZero("the spell takes effect", "the spell's effect is cancelled")),
    ("san_unlock_attempt", "a locked door or container is opened", "object, opener",
        SkipsOnZero("the attempt goes on", "the attempt is cancelled")),
];

pub(crate) static EVENTS: Table = Table::new("toee-events", || {
    let row = |(san, &(name, when, parties, caller)): (u32, &(&str, &str, &str, Caller))| {
        let mut row = Row::new(name, san, Behaviour::Modelled);
        row.layout = parties.to_owned();
        row.summary = match caller {
            Nobody => "nothing is known to raise it".to_owned(),
            Ignores => format!("{when}; the result is ignored"),
            SkipsOnZero(_, skipped) => format!("{when}; on 0, {skipped}"),
            RunsOnOne(ran, _) => format!("{when}; only on 1, {ran}"),
        };
        if caller.tests_result() {
            row.ways = &[RUN_DEFAULT, SKIP_DEFAULT];
        }
        row
    };
    (0..).zip(&ROWS).map(row).collect()
});

impl San {
    pub(crate) const USE: Self = Self(1);
    pub(crate) const DESTROY: Self = Self(2);
    pub(crate) const DIALOG: Self = Self(9);
    pub(crate) const ENTER_COMBAT: Self = Self(13);
    pub(crate) const EXIT_COMBAT: Self = Self(14);
    pub(crate) const START_COMBAT: Self = Self(15);
    pub(crate) const END_COMBAT: Self = Self(16);
    pub(crate) const HEARTBEAT: Self = Self(19);
    pub(crate) const TRAP: Self = Self(39);
    pub(crate) const SPELL_CAST: Self = Self(41);
    pub(crate) const UNLOCK_ATTEMPT: Self = Self(42);
    pub(crate) const COUNT: usize = 43;

    pub(crate) fn all() -> impl Iterator<Item = Self> + Clone {
        (0..Self::COUNT as u8).map(Self)
    }

    pub(crate) fn from_number(number: u32) -> Option<Self> {
        (number < Self::COUNT as u32).then_some(Self(number as u8))
    }

    /// The event called `name` in any letter case.
    pub(crate) fn named(name: &str) -> Option<Self> {
        let name = present_name(name);
        Self::all().find(|san| san.name().eq_ignore_ascii_case(name))
    }

    pub(crate) fn generate(dice: &mut Dice<'_>) -> Self {
        Self(dice.below(Self::COUNT) as u8)
    }

    pub(crate) fn number(self) -> u32 {
        self.0.into()
    }

    pub(crate) fn index(self) -> usize {
        self.0.into()
    }

    /// What its handler is called with, unless that is the attachee and the triggerer.
    pub(crate) fn unusual_arguments(self) -> Option<&'static str> {
        match self {
            Self::TRAP => Some("trap,triggerer"),
            Self::SPELL_CAST => Some("attachee,triggerer,spell"),
            _ => None,
        }
    }

    /// Its name, which is also that of its handler.
    pub(crate) fn name(self) -> &'static str {
        ROWS[self.index()].0
    }

    pub(crate) fn caller(self) -> Caller {
        ROWS[self.index()].3
    }

    pub(crate) fn op(self) -> Op {
        EVENTS.op(self.index())
    }
}

impl Caller {
    pub(crate) fn tests_result(self) -> bool {
        matches!(self, SkipsOnZero(..) | RunsOnOne(..))
    }

    /// The way that it takes on a result, if it has several, and what that means.
    pub(crate) fn reaction(self, result: i64) -> (Option<&'static str>, &'static str) {
        match (self, result) {
            (Nobody, _) => (None, "none, as the engine never raises this event"),
            (Ignores, _) => (None, "the result is ignored"),
            (SkipsOnZero(_, skipped), 0) | (RunsOnOne(_, skipped), ..=0 | 2..) => {
                (Some(SKIP_DEFAULT), skipped)
            }
            (SkipsOnZero(ran, _) | RunsOnOne(ran, _), _) => (Some(RUN_DEFAULT), ran),
        }
    }
}

impl fmt::Display for San {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl<'de> Deserialize<'de> for San {
    /// A scenario gives an event by name or by number.
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match toml::Value::deserialize(deserializer)? {
            toml::Value::String(name) => {
                Self::named(&name).filter(|san| san.name() == name).ok_or_else(|| {
                    let known = Self::all().map(Self::name);
                    de::Error::custom(Error::unknown_name(0, "event", &name, known).message())
                })
            }
            other => other
                .as_integer()
                .and_then(|number| Self::from_number(number.try_into().ok()?))
                .ok_or_else(|| de::Error::custom("an event is a name, or a number from 0 to 42")),
        }
    }
}
