//! Whatever holds attachments, seen alike by the emulator, lint and cross-references.

use super::attachment::Attachment;
use super::event::San;
use super::field::ObjectType;
use super::object::{Guid, Object};
use super::protos::{Row, Table};
use super::sector::{Part, Sector};

#[derive(Debug, Clone)]
pub(super) struct Holder {
    pub(super) kind: Kind,
    /// What traces and findings call it, such as `portal#2`.
    pub(super) label: String,
    pub(super) offset: usize,
    /// The attachments that it stores itself, in the order of their events.
    pub(super) slots: Vec<Slot>,
}

#[derive(Debug, Clone, Copy)]
pub(super) enum Kind {
    Object(Placed),
    Prototype(u32),
    /// A tile or a whole sector. Its one script is run as `san_use`, with no attachee.
    Ground,
}

/// An object on a map.
#[derive(Debug, Clone, Copy)]
pub(super) struct Placed {
    pub(super) object_type: ObjectType,
    pub(super) prototype: u32,
    pub(super) guid: Option<Guid>,
    /// Where its own script array lies. Without one it inherits its prototype's.
    pub(super) array_offset: Option<usize>,
}

/// An attachment and its place in a file.
#[derive(Debug, Clone, Copy)]
pub(super) struct Slot {
    pub(super) san: San,
    pub(super) attachment: Attachment,
    pub(super) offset: usize,
}

impl Holder {
    /// The object at `index` and `offset` of its file.
    pub(super) fn of_object(object: &Object, index: usize, offset: usize) -> Self {
        let array = object.own_scripts();
        let placed = Placed {
            object_type: object.object_type,
            prototype: object.prototype(),
            guid: object.guid(),
            array_offset: array.as_ref().map(|array| offset + array.offset),
        };
        let elements = array.into_iter().flat_map(|array| array.elements);
        let slots = elements.filter_map(|(index, attachment, at)| {
            Some(Slot { san: San::from_number(index)?, attachment, offset: offset + at })
        });
        let label = format!("{}#{index}", object.object_type.name());
        Self { kind: Kind::Object(placed), label, offset, slots: slots.collect() }
    }

    /// A part that the sector has, and that lies at `offset`.
    pub(super) fn of_part(sector: &Sector, part: Part, offset: usize) -> Self {
        let attachment = match part {
            Part::Object(index) => return Self::of_object(&sector.objects[index], index, offset),
            Part::TileScript(index) => sector.tile_scripts[index].attachment,
            Part::Script => sector.script,
        };
        let slots = vec![Slot { san: San::USE, attachment, offset }];
        Self { kind: Kind::Ground, label: part.to_string(), offset, slots }
    }

    /// The objects of a sector, and its tile and sector scripts.
    pub(super) fn of_sector(sector: &Sector) -> impl Iterator<Item = Self> {
        sector.parts().map(|(part, offset)| Self::of_part(sector, part, offset))
    }

    /// The row at `offset` of its table, unless it has no number.
    pub(super) fn of_row(row: &Row, offset: usize) -> Option<Self> {
        let number = row.number?;
        let slots = row.attachments().map(|(san, attachment, at)| Slot {
            san,
            attachment,
            offset: offset + at,
        });
        let (kind, label) = (Kind::Prototype(number), prototype_label(number));
        Some(Self { kind, label, offset, slots: slots.collect() })
    }

    /// The prototypes of a table, with their numbers.
    pub(super) fn of_table(table: &Table) -> impl Iterator<Item = (u32, Self)> {
        let mut end = 0;
        table.rows.iter().filter_map(move |row| {
            let offset = end;
            end += row.size();
            row.number.zip(Self::of_row(row, offset))
        })
    }

    pub(super) fn object_type(&self) -> Option<ObjectType> {
        match self.kind {
            Kind::Object(placed) => Some(placed.object_type),
            Kind::Prototype(number) => ObjectType::of_prototype(number),
            Kind::Ground => None,
        }
    }

    /// The scripts among its prototype's `inherited` slots that its own array has no element for.
    /// An element with the id 0 detaches a script on purpose.
    pub(super) fn hidden<'s>(&self, inherited: &'s [Slot]) -> impl Iterator<Item = &'s Slot> {
        attached(inherited).filter(|slot| self.slots.iter().all(|own| own.san != slot.san))
    }
}

pub(super) fn prototype_label(number: u32) -> String {
    format!("proto#{number}")
}

/// The slots that have a script.
pub(super) fn attached(slots: &[Slot]) -> impl Iterator<Item = &Slot> {
    slots.iter().filter(|slot| slot.attachment.script != 0)
}
