//! One view of all that can have scripts attached: objects, prototypes, tiles and sectors.

use super::attachment::Attachment;
use super::object::Object;
use super::object::id::Guid;
use super::protos::Table;
use super::protos::row::Row;
use super::sector::Sector;
use super::sector::part::Part;
use crate::tables::event::San;
use crate::tables::field::ObjectType;

#[derive(Debug, Clone)]
pub(crate) struct ScriptOwner {
    pub(crate) kind: OwnerKind,
    /// What traces and findings call it, such as `portal#2`.
    pub(crate) label: String,
    pub(crate) offset: usize,
    /// The attachments that it stores itself, in the order of their events.
    pub(crate) slots: Vec<Slot>,
}

#[derive(Debug, Clone, Copy)]
pub(crate) enum OwnerKind {
    Object(Placed),
    Prototype(u32),
    /// A tile or a whole sector. Its one script is run as `san_use`, with no attachee.
    Ground,
}

/// An object on a map.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Placed {
    pub(crate) object_type: ObjectType,
    pub(crate) prototype: u32,
    pub(crate) guid: Option<Guid>,
    /// Where its own script array lies. Without one it inherits its prototype's.
    pub(crate) array_offset: Option<usize>,
}

/// An attachment and its place in a file.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Slot {
    pub(crate) san: San,
    pub(crate) attachment: Attachment,
    pub(crate) offset: usize,
}

impl ScriptOwner {
    /// The object at `index` and `offset` of its file.
    pub(crate) fn of_object(object: &Object, index: usize, offset: usize) -> Self {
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
        Self { kind: OwnerKind::Object(placed), label, offset, slots: slots.collect() }
    }

    /// A part that the sector has, and that lies at `offset`.
    pub(crate) fn of_part(sector: &Sector, part: Part, offset: usize) -> Self {
        let attachment = match part {
            Part::Object(index) => return Self::of_object(&sector.objects[index], index, offset),
            Part::TileScript(index) => sector.tile_scripts[index].attachment,
            Part::Script => sector.script,
        };
        let slots = vec![Slot { san: San::USE, attachment, offset }];
        Self { kind: OwnerKind::Ground, label: part.to_string(), offset, slots }
    }

    /// The objects of a sector, and its tile and sector scripts.
    pub(crate) fn of_sector(sector: &Sector) -> impl Iterator<Item = Self> {
        sector.parts().map(|(part, offset)| Self::of_part(sector, part, offset))
    }

    /// The row at `offset` of its table, unless it has no number.
    pub(crate) fn of_row(row: &Row, offset: usize) -> Option<Self> {
        let number = row.number?;
        let slots = row.attachments().map(|(san, attachment, at)| Slot {
            san,
            attachment,
            offset: offset + at,
        });
        let (kind, label) = (OwnerKind::Prototype(number), prototype_label(number));
        Some(Self { kind, label, offset, slots: slots.collect() })
    }

    /// The prototypes of a table, with their numbers.
    pub(crate) fn of_table(table: &Table) -> impl Iterator<Item = (u32, Self)> {
        let mut end = 0;
        table.rows.iter().filter_map(move |row| {
            let offset = end;
            end += row.size();
            row.number.zip(Self::of_row(row, offset))
        })
    }

    pub(crate) fn object_type(&self) -> Option<ObjectType> {
        match self.kind {
            OwnerKind::Object(placed) => Some(placed.object_type),
            OwnerKind::Prototype(number) => ObjectType::of_prototype(number),
            OwnerKind::Ground => None,
        }
    }

    /// The scripts among its prototype's `inherited` slots that its own array has no element for.
    /// An element with the id 0 detaches a script on purpose.
    pub(crate) fn hidden<'s>(&self, inherited: &'s [Slot]) -> impl Iterator<Item = &'s Slot> {
        attached(inherited).filter(|slot| self.slots.iter().all(|own| own.san != slot.san))
    }
}

pub(crate) fn prototype_label(number: u32) -> String {
    format!("proto#{number}")
}

/// The slots that have a script.
pub(crate) fn attached(slots: &[Slot]) -> impl Iterator<Item = &Slot> {
    slots.iter().filter(|slot| slot.attachment.script != 0)
}
