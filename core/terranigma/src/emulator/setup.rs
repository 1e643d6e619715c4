//! The scenario's keys, and the work RAM that they make.

use std::collections::BTreeMap;
use std::num::NonZeroU16;

use serde::Deserialize;

use super::entity::{self, Entity};
use super::memory::{self, FLAG_NUMBER, Ram, ram_place};

/// The bits of a counter operand that say which counter it is.
pub(super) const COUNTER_BITS: u16 = 0x3F;

#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Setup {
    pub(super) engine: EngineChoice,
    pub(super) frames: u32,
    pub(super) animation_frames: NonZeroU16,
    pub(super) text_frames: NonZeroU16,
    flags: Vec<Flag>,
    map: Option<u16>,
    counters: BTreeMap<Counter, u16>,
    ram: Vec<Patch>,
    actor: Actor,
    pub(super) player: Player,
    pad: Vec<Press>,
    /// The entity that the next four keys are about.
    pub(super) entity: ScenarioEntity,
    talks: Vec<u32>,
    hits: Vec<u32>,
    bumps: Bumps,
    pub(super) off_screen: u32,
    // These are read through `Outside`, and are here only to have their types checked.
    #[serde(rename = "choices")]
    _choices: Vec<u32>,
    #[serde(rename = "conditions")]
    _conditions: Vec<bool>,
    #[serde(rename = "presses")]
    _presses: Vec<bool>,
    #[serde(rename = "ways")]
    _ways: Vec<String>,
}

/// What runs the commands.
#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum EngineChoice {
    Model,
    /// The ROM's own handlers, and the model where one cannot finish.
    Rom,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Actor {
    x: u16,
    y: u16,
    facing: u16,
    parameter: Option<u16>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Player {
    x: Option<u16>,
    y: Option<u16>,
    facing: Option<u16>,
}

/// The frames in which the entity runs into a wall on each side.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Bumps {
    left: Vec<u32>,
    right: Vec<u32>,
    up: Vec<u32>,
    down: Vec<u32>,
}

/// Buttons that are held from one frame to another, both included.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Press {
    buttons: Vec<Button>,
    #[serde(default)]
    from: u32,
    to: Option<u32>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
#[repr(u16)]
enum Button {
    R = 0x0010,
    L = 0x0020,
    X = 0x0040,
    A = 0x0080,
    Right = 0x0100,
    Left = 0x0200,
    Down = 0x0400,
    Up = 0x0800,
    Start = 0x1000,
    Select = 0x2000,
    Y = 0x4000,
    B = 0x8000,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Patch {
    at: Place,
    bytes: Vec<u8>,
}

#[derive(Deserialize)]
#[serde(try_from = "u32")]
struct Place(u32);

#[derive(Deserialize)]
#[serde(try_from = "u16")]
struct Flag(u16);

#[derive(PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(try_from = "String")]
struct Counter(u16);

#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "u16")]
pub(super) struct ScenarioEntity(pub(super) Entity);

impl Setup {
    /// Writes the starting state.
    pub(super) fn fill(&self, ram: &mut Ram, seed: u64) {
        ram.set_word(memory::PLAYER_ENTITY, Entity::PLAYER.0);
        // Without a seed, the first `random` is free to ask for one.
        for (place, byte) in (memory::RANDOM..).zip(seed.to_le_bytes()).filter(|_| seed != 0) {
            ram.set_byte(place, byte);
        }
        self.flags.iter().for_each(|&Flag(number)| ram.set_flag(number, true));
        for (&Counter(counter), &value) in &self.counters {
            ram.set_word(memory::COUNTERS + u32::from(counter), value);
        }
        let (actor, player) = (&self.actor, &self.player);
        if player.is_placed() {
            ram.place_player(player.x.unwrap_or(0), player.y.unwrap_or(0));
        }
        let words = [
            (memory::MAP, self.map),
            (memory::PLAYER_FACING, player.facing),
            (Entity::FIRST.place(entity::X), Some(actor.x)),
            (Entity::FIRST.place(entity::Y), Some(actor.y)),
            (Entity::FIRST.place(entity::FACING), Some(actor.facing)),
            (Entity::FIRST.place(entity::PARAMETER), actor.parameter),
        ];
        for (place, value) in words {
            value.into_iter().for_each(|value| ram.set_word(place, value));
        }
        for Patch { at: Place(start), bytes } in &self.ram {
            (*start..).zip(bytes).for_each(|(place, &byte)| ram.set_byte(place, byte));
        }
    }

    /// The buttons that are held in a frame.
    pub(super) fn buttons(&self, frame: u32) -> u16 {
        let is_held = |press: &&Press| (press.from..=press.to.unwrap_or(frame)).contains(&frame);
        let buttons = self.pad.iter().filter(is_held).flat_map(|press| &press.buttons);
        buttons.fold(0, |mask, &button| mask | button as u16)
    }

    /// Whether the scenario says which buttons are held.
    pub(super) fn has_pad(&self) -> bool {
        !self.pad.is_empty()
    }

    /// The last frame that has a button, a talk, a hit or a bump.
    pub(super) fn last_input_frame(&self) -> u32 {
        let presses = self.pad.iter().map(|press| press.to.unwrap_or(press.from));
        let Bumps { left, right, up, down } = &self.bumps;
        let cues = [left, right, up, down, &self.talks, &self.hits].into_iter().flatten();
        cues.copied().chain(presses).fold(self.off_screen, u32::max)
    }
}

impl Player {
    /// Whether the scenario says where the player stands.
    pub(super) fn is_placed(&self) -> bool {
        self.x.is_some() || self.y.is_some()
    }
}

impl Default for Setup {
    fn default() -> Self {
        Self {
            engine: EngineChoice::Model,
            frames: 60,
            animation_frames: NonZeroU16::MIN,
            text_frames: NonZeroU16::MIN,
            flags: Vec::new(),
            map: None,
            counters: BTreeMap::new(),
            ram: Vec::new(),
            actor: Actor::default(),
            player: Player::default(),
            pad: Vec::new(),
            entity: ScenarioEntity(Entity::FIRST),
            talks: Vec::new(),
            hits: Vec::new(),
            bumps: Bumps::default(),
            off_screen: 0,
            _choices: Vec::new(),
            _conditions: Vec::new(),
            _presses: Vec::new(),
            _ways: Vec::new(),
        }
    }
}

impl TryFrom<u32> for Place {
    type Error = String;

    fn try_from(address: u32) -> Result<Self, String> {
        ram_place(address).map(Self).ok_or_else(|| format!("{address:#x} is not in work RAM"))
    }
}

impl TryFrom<u16> for Flag {
    type Error = String;

    fn try_from(number: u16) -> Result<Self, String> {
        let flag = (number <= FLAG_NUMBER).then_some(Self(number));
        flag.ok_or_else(|| format!("{number:#x} is no flag: they end at {:#x}", FLAG_NUMBER))
    }
}

impl TryFrom<String> for Counter {
    type Error = String;

    fn try_from(key: String) -> Result<Self, String> {
        let number = key.parse().ok().filter(|&number| number <= COUNTER_BITS);
        number.map(Self).ok_or_else(|| format!("a counter is a number from 0 to {COUNTER_BITS}"))
    }
}

impl TryFrom<u16> for ScenarioEntity {
    type Error = String;

    fn try_from(address: u16) -> Result<Self, String> {
        let subject = Entity(address).slot().map(|_| Self(Entity(address)));
        subject.ok_or_else(|| "an entity lies at 0x1000, 0x1040 and so on to 0x1fc0".to_owned())
    }
}
