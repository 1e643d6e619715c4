//! What the numbers of enumerated arguments stand for.

/// The listed values of an argument, with their names.
pub(crate) type Values = &'static [(i32, &'static str)];

pub(crate) const VOICES: Values = &[(0, "with voice"), (1, "silent")];
pub(crate) const OPPONENTS: Values = &[(0, "alone"), (1, "group")];
pub(crate) const TURNS: Values = &[(-1, "no turn"), (1, "snap"), (2, "smooth"), (3, "billboard")];
pub(crate) const CARD_TYPES: Values = &[(0, "item"), (1, "spell"), (2, "fairy")];
pub(crate) const PRIZES: Values = &[(0, "blank"), (1, "spell"), (2, "blank"), (3, "blank")];
pub(crate) const SPECIALS: Values =
    &[(0, "five pixies"), (1, "deck has a leader"), (2, "number of fairies"), (3, "element")];
pub(crate) const MOVES: Values = &[(0, "farthest from the player"), (1, "nearest"), (2, "random")];
pub(crate) const LOCKS: Values = &[(0, "unlock"), (1, "lock"), (2, "lock variant")];
pub(crate) const NPC_TYPES: Values =
    &[(0, "biped"), (1, "pixie"), (2, "plant blocker"), (3, "flying"), (4, "item"), (5, "dead")];
pub(crate) const BUTTONS: Values = &[(0, "Exit"), (1, "Yes/No"), (2, "Continue")];
pub(crate) const SOLIDITY: Values = &[(0, "not solid"), (1, "solid")];
pub(crate) const ACTOR_EFFECTS: Values = &[(0, "rain cloud"), (1, "orange sphere")];
pub(crate) const SCENE_OBJECTS: Values = &[(0, "platforms"), (1, "items")];
pub(crate) const DOORS: Values = &[(0, "not metal"), (1, "metal")];
pub(crate) const DECK_GROUPS: Values = &[(0, "3 fairies"), (1, "4 fairies"), (2, "5 fairies")];
pub(crate) const SUB_GAMES: Values = &[(0, "chest puzzle"), (1, "elf game")];
pub(crate) const FAIRY_CHANGES: Values = &[
    (0, "heal"),
    (1, "add XP"),
    (2, "clear status"),
    (7, "transform"),
    (8, "XP to just below the next level"),
    (9, "damage modifier"),
    (10, "shield modifier"),
    (11, "reload modifier"),
    (12, "jump modifier"),
    (13, "critical modifier"),
    (14, "happiness"),
    (15, "deck operations"),
    (16, "revive"),
    (17, "refill mana"),
    (18, "rename"),
];

/// Where a camera mode puts the camera. The last two digits of some modes are a trigger.
pub(crate) fn camera(mode: i32) -> Option<&'static str> {
    Some(match mode {
        0..=99 => "at a trigger, facing the player",
        1000..=1006 => "behind the player",
        1007 => "in front of the player",
        2000..=2005 => "behind the NPC",
        2100 => "following the NPC",
        3000..=3099 => "at a trigger, in its direction",
        4000 => "facing the NPC",
        5000..=5099 => "at a trigger, facing the NPC",
        _ => return None,
    })
}

/// The name of a fairy's or a spell's element.
pub(crate) fn element_name(element: i32) -> Option<&'static str> {
    const NAMES: [&str; 12] = [
        "nature", "air", "water", "light", "energy", "psi", "stone", "ice", "fire", "dark",
        "chaos", "metal",
    ];
    NAMES.get(usize::try_from(element).ok()?.checked_sub(1)?).copied()
}

/// The number of the camera trigger that a camera mode uses, if it uses one.
pub(crate) fn camera_number(mode: i32) -> Option<i32> {
    matches!(mode, 0..=99 | 3000..=3099 | 5000..=5099).then_some(mode % 100)
}
