//! What scripts have changed in the game as a whole.

use std::collections::BTreeMap;

use crate::python::engine::QUEST_STATES;

/// Only what was set. The rest is as the scenario says.
#[derive(Debug, Clone, Default, Hash)]
pub(crate) struct Progress {
    pub(super) flags: BTreeMap<i64, bool>,
    pub(super) vars: BTreeMap<i64, i32>,
    pub(super) quests: BTreeMap<i64, i32>,
    pub(super) story_state: Option<i32>,
}

impl Progress {
    /// Each change in a few words.
    pub(crate) fn changes(&self) -> impl Iterator<Item = String> {
        let flag =
            |(number, &is_set): (_, &bool)| format!("global flag {number} is {}", u8::from(is_set));
        let var = |(number, value)| format!("global variable {number} is {value}");
        let quest = |(number, &state): (_, &i32)| match quest_state_name(state) {
            Some(name) => format!("quest {number} is {name}"),
            None => format!("quest {number} is in state {state}"),
        };
        (self.flags.iter().map(flag))
            .chain(self.vars.iter().map(var))
            .chain(self.quests.iter().map(quest))
            .chain(self.story_state.map(|state| format!("the story state is {state}")))
    }
}

pub(super) fn quest_state_name(state: i32) -> Option<&'static str> {
    QUEST_STATES.get(usize::try_from(state).ok()?).copied()
}
