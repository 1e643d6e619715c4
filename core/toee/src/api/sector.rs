//! The objects of a `.sec` file.

use super::object::Object;
use crate::model::sector;
use opproof_base::{Error, ErrorKind, Result};

/// 64 by 64 tiles of a map, with the doors and scenery that are fixed on them.
///
/// ```
/// use opproof_toee::{Object, Sector};
///
/// # let mut sector = Sector::default();
/// # sector.push_object(Object::new("portal", 1)?);
/// # let bytes = sector.to_bytes();
/// let mut sector = Sector::read(&bytes)?;
/// let mut door = sector.objects().next().expect("the sector has a door");
/// door.set_integer("obj_f_portal_lock_dc", 25)?;
/// sector.set_object(0, door)?;
/// assert_eq!(sector.to_bytes().len(), bytes.len() + 4);
/// # Ok::<(), opproof_base::Error>(())
/// ```
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Sector(sector::Sector);

impl Sector {
    /// Reads the bytes of a `.sec` file.
    pub fn read(bytes: &[u8]) -> Result<Self> {
        sector::Sector::read(bytes).map(Self)
    }

    /// The bytes of its file. What was not edited comes back as it was read.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        self.0.write(&mut bytes);
        bytes
    }

    /// A copy of each object, in the order of the file.
    pub fn objects(&self) -> impl ExactSizeIterator<Item = Object> {
        self.0.objects.iter().cloned().map(Object)
    }

    /// Replaces the object at `index` of [`Sector::objects`].
    pub fn set_object(&mut self, index: usize, object: Object) -> Result<()> {
        let missing = || Error::new(ErrorKind::Part, 0, format!("there is no object {index}"));
        *self.0.objects.get_mut(index).ok_or_else(missing)? = object.0;
        Ok(())
    }

    /// Adds an object after the others.
    pub fn push_object(&mut self, object: Object) {
        self.0.objects.push(object.0);
    }
}
