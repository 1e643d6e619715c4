//! Objects with the oddities of real files, and those that only the documents allow.

use std::collections::{BTreeMap, BTreeSet};

use super::values::generate_junk;
use crate::model::attachment::Attachment;
use crate::model::float::Float;
use crate::model::object::array::Array;
use crate::model::object::elements::Element;
use crate::model::object::id::{Guid, ObjectId, Target};
use crate::model::object::{Entry, Object, Value};
use crate::tables::event::San;
use crate::tables::field::{Field, ObjectType};
use crate::tables::storage::{ElementKind, Storage};
use opproof_base::Dice;

impl Object {
    /// An object with a GUID, as a `.mob` file holds.
    pub(crate) fn generate_mobile(dice: &mut Dice<'_>) -> Self {
        Self { id: ObjectId::generate(2, dice), ..Self::generate(dice) }
    }

    /// An object with a null id, as a sector holds.
    pub(crate) fn generate(dice: &mut Dice<'_>) -> Self {
        let object_type = *dice.pick(&ObjectType::all().collect::<Vec<_>>());
        let number = object_type.number() * 1000 + dice.range(0..=999);
        let target = Target::Prototype { number, tail: generate_junk(dice) };
        let prototype = ObjectId::new(target, generate_junk(dice));

        // Half of the draws go to the type's last fields, which few other types or none reach.
        let owned: Vec<_> = Field::all().filter(|&field| object_type.owns(field)).collect();
        let mut fields = BTreeSet::from_iter(dice.list(0..=24, |dice| {
            let from = if dice.one_in(2) { owned.len() - 45 } else { 0 };
            *dice.pick(&owned[from..])
        }));
        if !dice.one_in(5) {
            fields.extend([Field::LOCATION, Field::SCRIPTS]);
        }
        let entries = fields.into_iter().map(|field| Entry::generate(field, dice)).collect();
        let stray_bit = dice.one_in(8).then(|| dice.below(32 * object_type.words()) as u32);
        let stray_bits =
            Vec::from_iter(stray_bit.filter(|&bit| object_type.field_at(bit).is_none()));

        let id = ObjectId::generate(0, dice);
        let mut object =
            Self { object_type, prototype, id, wrong_count: None, stray_bits, entries };
        if dice.one_in(16) {
            object.keep_count(dice.u8().into());
        }
        object
    }
}

impl Entry {
    fn generate(field: Field, dice: &mut Dice<'_>) -> Self {
        let is_odd = field.storage().has_presence() && dice.one_in(10);
        let presence = if is_odd { *dice.pick(&[0, 0, 0, 2, 255]) } else { 1 };
        let value = match field.storage() {
            _ if presence == 0 => Value::Absent,
            Storage::I32 => Value::I32(number(dice)),
            Storage::F32 => Value::F32(Float::generate(dice)),
            Storage::I64 => Value::I64(wide_number(dice)),
            Storage::Id => Value::Id(any_id(dice)),
            Storage::Text => {
                Value::Text(dice.bytes(0..=12), if dice.one_in(8) { dice.u8() } else { 0 })
            }
            Storage::Array(of) => Value::Array(Array::generate(of, dice)),
        };
        Self { field, presence, value }
    }
}

impl Array {
    fn generate(of: ElementKind, dice: &mut Dice<'_>) -> Self {
        let is_sparse = of == ElementKind::Script || dice.one_in(3);
        let mut elements = BTreeMap::new();
        for place in 0..dice.range(0..=if of == ElementKind::Script { 8 } else { 4 }) {
            let bound = if dice.one_in(16) { 100 } else { San::COUNT };
            let index = if is_sparse { dice.below(bound) as u32 } else { place };
            elements.insert(index, Element::generate(of, dice));
        }
        let mut array = Self::new(of, generate_junk(dice), &elements);
        if dice.one_in(4) {
            array.words = array.needed_words() + dice.below(4);
        }
        array
    }
}

impl Element {
    fn generate(of: ElementKind, dice: &mut Dice<'_>) -> Self {
        match of {
            ElementKind::I32 => Self::I32(number(dice)),
            ElementKind::I64 => Self::I64(wide_number(dice)),
            ElementKind::Id => Self::Id(any_id(dice)),
            ElementKind::Script => Self::Script(Attachment::generate(dice)),
            ElementKind::Spell => Self::Spell([(); 8].map(|()| dice.range(0..=3))),
        }
    }
}

fn number(dice: &mut Dice<'_>) -> i32 {
    if dice.one_in(4) { dice.u32() as i32 } else { dice.range(0..=999) }
}

fn wide_number(dice: &mut Dice<'_>) -> i64 {
    i64::from(number(dice)) << 32 | i64::from(number(dice) as u32)
}

fn any_id(dice: &mut Dice<'_>) -> ObjectId {
    let kind = *dice.pick(&[2, 2, 2, 2, 0, 0, 1, 3, 9]);
    ObjectId::generate(kind, dice)
}

impl ObjectId {
    /// An id of a `kind`.
    pub(crate) fn generate(kind: u16, dice: &mut Dice<'_>) -> Self {
        let target = match kind {
            0 => Target::Null { tail: generate_junk(dice) },
            1 => Target::Prototype { number: dice.range(0..=16_999), tail: generate_junk(dice) },
            2 => Target::Permanent(Guid(dice.array())),
            3 => Target::Positional([(); 4].map(|()| dice.range(-1..=5000))),
            _ => Target::Unknown { kind, body: dice.array() },
        };
        Self::new(target, generate_junk(dice))
    }
}
