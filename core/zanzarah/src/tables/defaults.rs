//! The scripts that the game runs for an NPC whose own are empty.

use super::slot::Slot;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Stock {
    /// A wild fairy attacks.
    Attack,
    Won,
    /// The player won and caught the fairy with the sphere of this item id.
    Caught(i32),
    Lost,
    Fled,
    /// A deck of five, probably for debugging.
    DebugDeck,
}

/// The item id of the silver sphere. Gold and crystal follow it.
pub(crate) const SILVER_SPHERE: i32 = 17;

/// The fairies of the debug deck, with their last spells.
const DEBUG_DECK: [(i32, i32); 5] = [(1, 70), (15, 70), (10, 72), (57, 73), (4, 74)];

impl Stock {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Attack => "attack",
            Self::Won => "won",
            Self::Caught(_) => "caught",
            Self::Lost => "lost",
            Self::Fled => "fled",
            Self::DebugDeck => "debug-deck",
        }
    }

    pub(crate) fn slot(self) -> Slot {
        match self {
            Self::Attack => Slot::Trigger,
            Self::Won | Self::Caught(_) | Self::Fled => Slot::Win,
            Self::Lost => Slot::Lose,
            Self::DebugDeck => Slot::Init,
        }
    }

    /// Its stored form.
    pub(crate) fn stored(self) -> Vec<u8> {
        let lines = match self {
            Self::Attack => "f.0.0 %".to_owned(),
            Self::Won => "Q.10 F".to_owned(),
            Self::Caught(sphere) => format!(
                r#"!.2627D615.1 ".0.B2153621 ".1.2F5B3621 # $.0 9.1.0.{sphere} . # % $.1 F # %"#
            ),
            Self::Lost => "0 %".to_owned(),
            Self::Fled => "F".to_owned(),
            Self::DebugDeck => {
                let fairy = |(slot, (id, last)): (i32, (i32, i32))| {
                    let (second, third) = (60 + slot, 10 + slot);
                    let spells =
                        format!("(.{slot}.1.{second} (.{slot}.2.{third} (.{slot}.3.{last}");
                    format!("'.{slot}.{id}.1 (.{slot}.0.0 {spells} O.3 ")
                };
                (0..).zip(DEBUG_DECK).map(fairy).collect::<String>() + "%"
            }
        };
        (lines.replace(' ', "\n") + "\n").into_bytes()
    }
}
