//! Writing each value as a listing, and reading it back.

mod archive;
mod attachment;
mod dialog;
mod id;
mod light;
mod object;
mod parse_object;
mod protos;
mod script;
mod sector;
mod spelling;
mod tiles;

pub(crate) use archive::{ArchiveDraft, parse_file_line, parse_path, show_file};
