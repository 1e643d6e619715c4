//! The decoded files, each with its `read` and `write`.

pub(crate) mod archive;
pub(crate) mod attachment;
pub(crate) mod dialog;
pub(crate) mod float;
pub(crate) mod line_end;
pub(crate) mod object;
pub(crate) mod owner;
pub(crate) mod protos;
pub(crate) mod sector;
