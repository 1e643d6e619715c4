//! Changing one field of an object, and nothing else.

use std::collections::BTreeMap;

use super::array::Array;
use super::elements::Element;
use super::id::{ObjectId, Target};
use super::{Entry, Object, Value};
use crate::model::attachment::Attachment;
use crate::tables::event::San;
use crate::tables::field::{Field, ObjectType};
use crate::tables::storage::ElementKind;
use opproof_base::{Error, ErrorKind, Result};

impl Object {
    /// An object with a null id, which sets no field.
    pub(crate) fn new(object_type: ObjectType, prototype: u32) -> Self {
        let target = Target::Prototype { number: prototype, tail: [0; 12] };
        let (prototype, id) = (ObjectId::new(target, [0; 6]), ObjectId::default());
        let (stray_bits, entries) = Default::default();
        Self { object_type, prototype, id, wrong_count: None, stray_bits, entries }
    }

    /// The value of a field, unless it is inherited.
    pub(crate) fn value(&self, field: Field) -> Option<&Value> {
        self.place_of(field).ok().map(|place| &self.entries[place].value)
    }

    /// Sets a field that its type owns to a value of that field's storage.
    pub(crate) fn set(&mut self, field: Field, value: Value) {
        match self.place_of(field) {
            Ok(place) => {
                let presence = self.entries[place].presence.max(1);
                self.entries[place] = Entry { field, presence, value };
            }
            Err(place) => self.entries.insert(place, Entry { field, presence: 1, value }),
        }
    }

    /// Sets or removes an element of the script array, which is made if there is none.
    pub(crate) fn attach(&mut self, san: San, attachment: Option<Attachment>) -> Result<()> {
        let empty = Array::new(ElementKind::Script, [0; 4], &BTreeMap::new());
        let old = match self.value(Field::SCRIPTS) {
            None => &empty,
            Some(Value::Array(array)) => array,
            Some(_) => {
                let name = Field::SCRIPTS.name();
                let message = format!("`{name}` has presence=0, so it holds nothing");
                return Err(Error::new(ErrorKind::Mismatch, 0, message));
            }
        };
        let mut elements: BTreeMap<_, _> = old.iter().collect();
        elements.remove(&san.number());
        elements.extend(attachment.map(|attachment| (san.number(), Element::Script(attachment))));
        let mut array = Array::new(ElementKind::Script, old.junk, &elements);
        array.words = old.words.max(array.needed_words());
        self.set(Field::SCRIPTS, Value::Array(array));
        Ok(())
    }

    fn place_of(&self, field: Field) -> Result<usize, usize> {
        self.entries.binary_search_by_key(&field, |entry| entry.field)
    }
}
