//! Taking triggers out of a scene and putting them back.

use std::collections::HashSet;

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
        edited.removals.iter().try_for_each(|&id| self.remove(id))?;
        let mut seen = HashSet::new();
        for trigger in triggers {
            let id = trigger.number("id").unwrap_or_default();
            if !seen.insert(id) {
                return Err(part_error(format!("the part holds trigger {id} twice")));
            }
            let old = self.lists_mut(TRIGGERS).flatten().find(|old| old.number("id") == Some(id));
            match old {
                Some(old) if trigger_id(part) == Some(id) || *old == trigger => *old = trigger,
                Some(_) => return Err(taken_error("trigger", id, part)),
                None => self.add(id, trigger)?,
            }
        }
        Ok(())
    }

    /// The first trigger with the id that `part` gives, and its file offset.
    fn trigger(&self, part: &str) -> Result<(usize, &Record<'a>)> {
        let id = trigger_id(part);
        let found = self.items_of(TRIGGERS).find(|(_, trigger)| trigger.number("id") == id);
        found.ok_or_else(|| part_error(format!("no trigger has the id `{}`", excerpt(part))))
    }

    /// The game's scenes label every trigger, so a new one gets an empty label.
    fn add(&mut self, id: u32, trigger: Record<'a>) -> Result<()> {
        let is_understood = matches!(self.end, SceneEnd::Marker { .. });
        match self.lists_mut(TRIGGERS).last() {
            Some(triggers) => triggers.push(trigger),
            None if is_understood => {
                self.sections.push(SceneSection::of_items(TRIGGERS, vec![trigger]))
            }
            None => {
                let cause = "the scene's triggers may lie after a section that is not understood";
                return Err(part_error(format!("no trigger can be added: {cause}")));
            }
        }
        if let Some(labels) = self.lists_mut(LABELS).last()
            && !labels.iter().any(|label| labelled_trigger(label) == Some(id))
        {
            labels.push(blank_label(id, TRIGGER_CLASS));
        }
        Ok(())
    }

    fn remove(&mut self, id: u32) -> Result<()> {
        self.trigger(&id.to_string())?;
        for triggers in self.lists_mut(TRIGGERS) {
            triggers.retain(|trigger| trigger.number("id") != Some(id));
        }
        for labels in self.lists_mut(LABELS) {
            labels.retain(|label| labelled_trigger(label) != Some(id));
        }
        Ok(())
    }

    fn lists_mut(&mut self, name: &str) -> impl Iterator<Item = &mut Vec<Record<'a>>> {
        let sections =
            self.sections.iter_mut().filter(move |section| section.layout().name == name);
        sections.flat_map(|section| &mut section.lists)
    }
}

/// Reads `17`, `trigger 17` or `trigger/17`.
pub(crate) fn trigger_id(part: &str) -> Option<u32> {
    part.trim_start_matches("trigger").trim_start_matches([' ', '/']).parse().ok()
}
