//! Writing each value as a listing, and reading it back.

mod attachment;
mod dialog;
mod id;
mod light;
mod object;
mod parse_object;
mod protos;
mod sector;
mod spelling;
mod tiles;
