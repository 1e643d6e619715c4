//! The typed API: thin wrappers that keep the model's fields private.

mod archive;
mod attachment;
mod object;
mod prototypes;
mod sector;

pub use archive::Archive;
pub use attachment::{Attachment, Event};
pub use object::Object;
pub use prototypes::PrototypeTable;
pub use sector::Sector;
