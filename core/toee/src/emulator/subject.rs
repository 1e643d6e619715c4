//! What events are raised on, with the attachments that it stores or inherits.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use crate::install::{IDS, Install};
use crate::model::attachment::Attachment;
use crate::model::owner::{OwnerKind, Placed, ScriptOwner, Slot, attached, prototype_label};
use crate::tables::event::San;
use crate::tables::field::ObjectType;

pub(super) struct Subject {
    pub(super) label: Arc<str>,
    pub(super) object_type: Option<ObjectType>,
    /// Whether it is a tile or a sector, and so no attachee.
    pub(super) is_ground: bool,
    /// The prototype whose attachments it starts with, unless it has its own.
    prototype: Option<u32>,
    slots: Vec<Slot>,
    /// The events that it gets unless the scenario lists some.
    usual_events: Vec<San>,
}

/// The id of a script or a dialog that is traced alone, and whose name has none. No file has it.
pub(super) const NO_ID: i32 = *IDS.end() + 1;

/// A subject's attachments as handlers change them.
#[derive(Clone, Hash)]
pub(super) struct Slots {
    pub(super) attachments: [Attachment; San::COUNT],
    /// The prototype that they belong to, until the first write copies them into the object.
    pub(super) prototype: Option<u32>,
    pub(super) is_destroyed: bool,
}

impl Subject {
    pub(super) fn new(owner: ScriptOwner, install: &Install<'_>) -> Self {
        let (object_type, is_ground) =
            (owner.object_type(), matches!(owner.kind, OwnerKind::Ground));
        // Inheritance is by whole field, and not event by event.
        let (prototype, slots) = match owner.kind {
            OwnerKind::Object(Placed { prototype, array_offset: None, .. }) => {
                let row = install.prototypes().get(prototype);
                (Some(prototype), row.map(|row| row.slots.clone()).unwrap_or_default())
            }
            OwnerKind::Prototype(number) => (Some(number), owner.slots),
            OwnerKind::Object(_) | OwnerKind::Ground => (None, owner.slots),
        };
        let usual_events = attached(&slots).map(|slot| slot.san).collect();
        Self { label: owner.label.into(), object_type, is_ground, prototype, slots, usual_events }
    }

    /// An object that stands in for whatever has the script `id`. It has that for `san_dialog`, which
    /// picks the dialog, and for the `handled` events.
    pub(super) fn with_script(id: i32, handled: &[San], usual_events: Vec<San>) -> Self {
        let attachment = Attachment { script: id, ..Attachment::default() };
        let slot = |&san| Slot { san, attachment, offset: 0 };
        let slots = handled.iter().chain([&San::DIALOG]).map(slot).collect();
        let (object_type, prototype) = (None, None);
        Self { label: "npc".into(), object_type, is_ground: false, prototype, slots, usual_events }
    }

    /// The event of a turn: one of those `listed`, or else of those that have a script.
    pub(super) fn event(&self, listed: Option<&[San]>, turn: usize) -> Option<San> {
        match listed {
            Some(listed) if self.is_ground => {
                attached(&self.slots).next()?;
                listed.iter().copied().filter(|&san| san == San::USE).nth(turn)
            }
            Some(listed) => listed.get(turn).copied(),
            None => self.usual_events.get(turn).copied(),
        }
    }

    pub(super) fn starting_slots(&self) -> Slots {
        let mut slots = Slots { prototype: self.prototype, ..Slots::default() };
        self.slots.iter().for_each(|slot| slots.attachments[slot.san.index()] = slot.attachment);
        slots
    }
}

impl Slots {
    pub(super) fn get(&self, san: San) -> Attachment {
        self.attachments[san.index()]
    }
}

impl Default for Slots {
    fn default() -> Self {
        let attachments = [Attachment::default(); San::COUNT];
        Self { attachments, prototype: None, is_destroyed: false }
    }
}

/// What a trace should say first of the prototypes of the `owners`, which lie in `file`.
pub(super) fn remarks(
    owners: &[ScriptOwner],
    install: &Install<'_>,
    file: Option<&Path>,
) -> BTreeSet<String> {
    let (mut remarks, mut unknown) = (BTreeSet::new(), BTreeSet::new());
    for owner in owners {
        let (number, inherits) = match owner.kind {
            OwnerKind::Object(placed) => (placed.prototype, placed.array_offset.is_none()),
            OwnerKind::Prototype(number) if !owner.slots.is_empty() => (number, false),
            _ => continue,
        };
        let Some(row) = install.prototypes().get(number) else {
            unknown.extend(inherits.then_some(number));
            continue;
        };
        let (name, table) = (|| prototype_label(number), || install.world.show(&row.table));
        if row.is_contested {
            remarks.insert(format!("{} has several rows in one tier; the first is taken", name()));
        }
        remarks.extend(match owner.kind {
            OwnerKind::Prototype(_) => (Some(&*row.table) != file)
                .then(|| format!("the game takes {} from {} instead", name(), table())),
            _ if inherits => (attached(&row.slots).next().is_some())
                .then(|| format!("{} is read from {}", name(), table())),
            _ => {
                let hidden: Vec<_> = owner.hidden(&row.slots).map(|slot| slot.san.name()).collect();
                (!hidden.is_empty()).then(|| {
                    format!(
                        "the array of {} hides {} of {}",
                        owner.label,
                        hidden.join(", "),
                        name()
                    )
                })
            }
        });
    }
    if !unknown.is_empty() {
        let names: Vec<_> = unknown.into_iter().map(prototype_label).collect();
        remarks.insert(format!(
            "no table at hand has {}, so nothing is inherited; --protos adds the base game's",
            names.join(", ")
        ));
    }
    remarks
}
