//! An object of a `.mob` file or of a sector.

use super::attachment::{Attachment, Event};
use crate::model::object::id::{ObjectId, Target};
use crate::model::object::{self, Value};
use crate::tables::event::San;
use crate::tables::field::{Field, ObjectType};
use crate::tables::storage::Storage;
use opproof_base::{Error, ErrorKind, Result};

/// A door, a chest, an NPC or any other thing on a map. What it does not set itself, it inherits
/// from its prototype.
///
/// ```
/// use opproof_toee::{Attachment, Event, Object};
///
/// # let bytes = Object::new("npc", 14001)?.to_bytes();
/// let mut guard = Object::read(&bytes)?;
/// let dying = Event::named("san_dying")?;
/// guard.attach(dying, Attachment::new(10))?;
/// guard.set_integer("obj_f_hp_pts", 12)?;
///
/// let written = Object::read(&guard.to_bytes())?;
/// assert_eq!(written.attachment(dying).map(Attachment::script), Some(10));
/// assert!(guard.set_integer("obj_f_portal_lock_dc", 20).is_err(), "an NPC has no lock");
/// # Ok::<(), opproof_base::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct Object(pub(super) object::Object);

impl Object {
    /// An object of a type such as `portal` or `npc`, which has no GUID and sets no field.
    pub fn new(object_type: &str, prototype: u32) -> Result<Self> {
        let found = ObjectType::all().find(|known| known.name().eq_ignore_ascii_case(object_type));
        let names = ObjectType::all().map(ObjectType::name);
        let found =
            found.ok_or_else(|| Error::unknown_name(0, "object type", object_type, names))?;
        Ok(Self(object::Object::new(found, prototype)))
    }

    /// Reads the bytes of a `.mob` file.
    pub fn read(bytes: &[u8]) -> Result<Self> {
        object::Object::read_file(bytes).map(Self)
    }

    /// The bytes of its `.mob` file. What was not edited comes back as it was read.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(self.0.size());
        self.0.write(&mut bytes);
        bytes
    }

    /// The name of its type, such as `npc`.
    pub fn object_type(&self) -> &'static str {
        self.0.object_type.name()
    }

    /// The number of its prototype.
    pub fn prototype(&self) -> u32 {
        self.0.prototype()
    }

    /// Makes it inherit from another prototype.
    pub fn set_prototype(&mut self, number: u32) {
        if let Target::Prototype { tail, .. } = self.0.prototype.target() {
            let junk = self.0.prototype.junk();
            self.0.prototype = ObjectId::new(Target::Prototype { number, tail }, junk);
        }
    }

    /// Its GUID, spelt as the name of its file is. The objects in a sector usually have none.
    pub fn guid(&self) -> Option<String> {
        self.0.guid().map(|guid| guid.to_string())
    }

    /// The x and y of its tile, if it is placed.
    pub fn location(&self) -> Option<(u32, u32)> {
        let &Value::I64(both) = self.0.value(Field::LOCATION)? else { return None };
        Some((both as u32, (both >> 32) as u32))
    }

    /// Puts it on a tile.
    pub fn set_location(&mut self, x: u32, y: u32) {
        self.0.set(Field::LOCATION, Value::I64((u64::from(y) << 32 | u64::from(x)) as i64));
    }

    /// The value of an integer field such as `obj_f_hp_pts`, or `None` if it sets none itself.
    pub fn integer(&self, field: &str) -> Result<Option<i64>> {
        let field = self.integer_field(field)?;
        Ok(match self.0.value(field) {
            Some(&Value::I32(bits)) if field.holds_flags() => Some((bits as u32).into()),
            Some(&Value::I32(value)) => Some(value.into()),
            Some(&Value::I64(value)) => Some(value),
            _ => None,
        })
    }

    /// Sets an integer field. It refuses one that its type lacks, and a value that does not fit.
    pub fn set_integer(&mut self, field: &str, value: i64) -> Result<()> {
        let field = self.integer_field(field)?;
        let bits = u32::try_from(value).ok().filter(|_| field.holds_flags()).map(|b| b as i32);
        let stored = match (field.storage(), bits.or(value.try_into().ok())) {
            (Storage::I64, _) => Value::I64(value),
            (_, Some(value)) => Value::I32(value),
            (_, None) => {
                let message = format!("{value} does not fit `{}` (i32)", field.name());
                return Err(Error::new(ErrorKind::Range, 0, message));
            }
        };
        self.0.set(field, stored);
        Ok(())
    }

    /// Whether it has no script array, and so runs all the scripts of its prototype.
    pub fn inherits_scripts(&self) -> bool {
        self.0.value(Field::SCRIPTS).is_none()
    }

    /// The attachments in its own script array, in the order of their events.
    pub fn attachments(&self) -> impl Iterator<Item = (Event, Attachment)> + use<> {
        let elements = self.0.own_scripts().into_iter().flat_map(|array| array.elements);
        elements.filter_map(|(index, attachment, _)| {
            Some((Event(San::from_number(index)?), Attachment(attachment)))
        })
    }

    /// What its own script array has for an event.
    pub fn attachment(&self, event: Event) -> Option<Attachment> {
        self.attachments().find(|&(other, _)| other == event).map(|(_, attachment)| attachment)
    }

    /// Attaches a script, in place of any that the event has.
    ///
    /// An object with an array of its own inherits none of its prototype's attachments. So if
    /// [`Object::inherits_scripts`] holds, also attach those that should stay.
    pub fn attach(&mut self, event: Event, attachment: Attachment) -> Result<()> {
        self.0.attach(event.0, Some(attachment.0))
    }

    /// Takes an event out of its script array, and returns what was attached. The array stays.
    pub fn detach(&mut self, event: Event) -> Option<Attachment> {
        let old = self.attachment(event)?;
        self.0.attach(event.0, None).ok().map(|()| old)
    }

    fn integer_field(&self, name: &str) -> Result<Field> {
        let unknown = || Error::unknown_name(0, "field", name, Field::all().map(Field::name));
        let field = Field::named(name).ok_or_else(unknown)?;
        self.0.object_type.check_owns(field, 0)?;
        if !matches!(field.storage(), Storage::I32 | Storage::I64) {
            return Err(Error::new(
                ErrorKind::Value,
                0,
                format!("`{}` is no integer", field.name()),
            ));
        }
        Ok(field)
    }
}
