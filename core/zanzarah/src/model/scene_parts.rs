//! Taking triggers out of a scene and putting them back.

use std::collections::{HashMap, HashSet};

use opproof_base::Result;
use opproof_base::text::excerpt;

use super::part::{part_error, taken_error};
use super::record::Record;
use super::scene::{SCENE_HEADER, Scene, SceneEnd, SceneSection, blank_label, labelled_trigger};
use crate::tables::{LABELS, TRIGGER_CLASS, TRIGGERS};

impl<'a> Scene<'a> {
    pub(crate) fn select(&self, part: &str) -> Result<Self> {
        let sections = vec![SceneSection::of_items(TRIGGERS, vec![self.trigger(part)?.1.clone()])];
        Ok(Self { sections, ..Self::default() })
    }

    /// How much further into the file the section of a trigger lies than into a scene of its own.
    pub(crate) fn part_shift(&self, part: &str) -> Result<usize> {
        let (offset, _) = self.trigger(part)?;
        let starts = self.sections_named(TRIGGERS).map(|(start, _)| start);
        let start = starts.take_while(|&start| start < offset).last();
        Ok(start.map_or(0, |start| start - (4 + SCENE_HEADER.len())))
    }

    /// Removes what `edited` asks for, replaces the trigger that `part` names, and adds the others.
    pub(crate) fn insert(&mut self, edited: Self, part: &str) -> Result<()> {
        let has_only_triggers = edited.end == SceneEnd::default()
            && edited.sections.iter().all(|section| section.layout().name == TRIGGERS);
        if !has_only_triggers {
            return Err(part_error(
                "a part of a scene must hold triggers, and nothing else".into(),
            ));
        }
        let triggers: Vec<_> =
            edited.sections.into_iter().flat_map(|section| section.lists).flatten().collect();
        if triggers.is_empty() && edited.removals.is_empty() {
            return Err(part_error(
                "this part holds no trigger; to remove one, write `remove ID`".into(),
            ));
        }
        self.remove(&edited.removals)?;
        let mut old_triggers = HashMap::new();
        for old in self.lists_mut(TRIGGERS).flatten() {
            old_triggers.entry(id_of(old)).or_insert(old);
        }
        let (mut seen, mut added) = (HashSet::new(), Vec::new());
        for trigger in triggers {
            let id = id_of(&trigger);
            if !seen.insert(id) {
                return Err(part_error(format!("the part holds trigger {id} twice")));
            }
            match old_triggers.remove(&id) {
                Some(old) if trigger_id(part) == Some(id) || *old == trigger => *old = trigger,
                Some(_) => return Err(taken_error("trigger", id, part)),
                None => added.push(trigger),
            }
        }
        if added.is_empty() { Ok(()) } else { self.add(added) }
    }

    /// The first trigger with the id that `part` gives, and its file offset.
    fn trigger(&self, part: &str) -> Result<(usize, &Record<'a>)> {
        let id = trigger_id(part);
        let found = self.items_of(TRIGGERS).find(|(_, trigger)| trigger.number("id") == id);
        found.ok_or_else(|| part_error(format!("no trigger has the id `{}`", excerpt(part))))
    }

    /// The game's scenes label every trigger, so each new one gets an empty label.
    fn add(&mut self, added: Vec<Record<'a>>) -> Result<()> {
        let is_understood = matches!(self.end, SceneEnd::Marker { .. });
        let ids: Vec<_> = added.iter().map(id_of).collect();
        match self.lists_mut(TRIGGERS).last() {
            Some(triggers) => triggers.extend(added),
            None if is_understood => self.sections.push(SceneSection::of_items(TRIGGERS, added)),
            None => {
                let cause = "the scene's triggers may lie after a section that is not understood";
                return Err(part_error(format!("no trigger can be added: {cause}")));
            }
        }
        if let Some(labels) = self.lists_mut(LABELS).last() {
            let labelled: HashSet<_> = labels.iter().filter_map(labelled_trigger).collect();
            let unlabelled = ids.into_iter().filter(|id| !labelled.contains(id));
            labels.extend(unlabelled.map(|id| blank_label(id, TRIGGER_CLASS)));
        }
        Ok(())
    }

    /// Takes out every trigger that has one of these ids, and its label.
    fn remove(&mut self, ids: &[u32]) -> Result<()> {
        let present: HashSet<_> = self.items_of(TRIGGERS).map(|(_, old)| id_of(old)).collect();
        if let Some(id) = ids.iter().find(|id| !present.contains(id)) {
            return Err(part_error(format!("no trigger has the id `{id}`")));
        }
        let ids: HashSet<_> = ids.iter().collect();
        for triggers in self.lists_mut(TRIGGERS) {
            triggers.retain(|trigger| !ids.contains(&id_of(trigger)));
        }
        for labels in self.lists_mut(LABELS) {
            labels.retain(|label| labelled_trigger(label).is_none_or(|id| !ids.contains(&id)));
        }
        Ok(())
    }

    fn lists_mut(&mut self, name: &str) -> impl Iterator<Item = &mut Vec<Record<'a>>> {
        let sections =
            self.sections.iter_mut().filter(move |section| section.layout().name == name);
        sections.flat_map(|section| &mut section.lists)
    }
}

fn id_of(trigger: &Record<'_>) -> u32 {
    trigger.number("id").unwrap_or_default()
}

/// Reads `17`, `trigger 17` or `trigger/17`.
pub(crate) fn trigger_id(part: &str) -> Option<u32> {
    part.trim_start_matches("trigger").trim_start_matches([' ', '/']).parse().ok()
}
