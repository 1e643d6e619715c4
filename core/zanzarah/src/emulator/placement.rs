//! Finds the trigger that places the NPC of a run, which gives it its starting modifier.

use std::ops::Range;

use opproof_base::Site;

use super::setup::NpcSetup;
use crate::install::{Scenes, Spawn};
use crate::model::Opening;
use crate::tables::Slot;

/// The modifiers with which an NPC is spawned.
const SPAWNING_MODIFIERS: Range<i32> = 0..1000;

pub(super) struct Placement {
    pub(super) scene: Option<i32>,
    pub(super) trigger: i32,
    pub(super) modifier: i32,
    /// Says at the head of the trace where these come from.
    pub(super) note: String,
}

impl Placement {
    /// The first trigger that fits what the scenario says of the NPC. If it gives both the scene
    /// and the trigger, that may place another row, from which the NPC has changed to this one.
    pub(super) fn find(npc: &NpcSetup, opening: &Opening, site: Site<'_>) -> Option<Self> {
        let (row, named) = (opening.scripts.row, npc.scene.filter(|_| npc.trigger.is_some()));
        if opening.slot == Slot::Use || (row.is_none() && named.is_none()) {
            return None;
        }
        let scenes = Scenes::around(site, &Scenes::default());
        let candidates: Vec<_> = match named {
            Some(number) => scenes.numbered(number).into_iter().collect(),
            None => scenes
                .placing(row?)
                .filter(|scene| npc.scene.is_none_or(|n| scene.number == Some(n)))
                .collect(),
        };
        let fits = |spawn: &&Spawn| {
            (named.is_some() || row == Some(spawn.npc))
                && npc.trigger.is_none_or(|id| id == spawn.trigger)
        };
        let mut fitting = candidates.into_iter().flat_map(|scene| {
            scene
                .spawns
                .iter()
                .filter(fits)
                .filter_map(move |spawn| Some((scene, spawn.trigger, spawn.modifier?)))
        });
        let (scene, trigger, modifier) = fitting.next()?;
        let mut note = format!("the NPC stands at trigger {trigger} of {}", scene.name);
        if npc.modifier.is_none() {
            note += &format!(", which gives it the modifier {modifier}");
            if !SPAWNING_MODIFIERS.contains(&modifier) {
                note += ", so the game would not spawn it";
            }
        }
        if let others @ 1.. = fitting.count() {
            note +=
                &format!("; it stands at {others} more, which npc.scene and npc.trigger can pick");
        }
        Some(Self { scene: scene.number, trigger, modifier, note })
    }
}
