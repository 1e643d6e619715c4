//! The decoded files, with how each is read from bytes and written back.

mod actor;
mod archive;
mod archive_members;
mod archive_parts;
mod argument;
mod code_page;
mod cow_slice;
mod index;
mod opening;
mod part;
mod program;
mod record;
mod row;
mod scene;
mod scene_parts;
mod script;
mod table;

pub(crate) use actor::{ACTOR_HEADER, Actor, END_MARKER, Payload, Section};
pub(crate) use archive::{
    ARCHIVE_HEAD, Archive, ENTRY_MARKER, ENTRY_TAIL, Entry, EntryData, Stretch, actor_name,
    read_actor, read_directory, stem_before,
};
pub(crate) use archive_members::archive_members;
pub(crate) use argument::{Argument, Value};
pub(crate) use code_page::code_page_hint;
pub(crate) use index::{Column, Index};
pub(crate) use opening::{Opening, Scripts};
pub(crate) use part::part_error;
pub(crate) use program::{Instruction, LabelSearch, Program, likely_slot};
pub(crate) use record::{FieldValue, FloatList, Record};
pub(crate) use row::{CELL_HEAD, Cell, Content, ROW_HEAD, Row};
pub(crate) use scene::{SCENE_HEADER, Scene, SceneEnd, SceneSection, blank_label, why_unknown};
pub(crate) use scene_parts::trigger_id;
pub(crate) use script::{Body, LineEnd, Script, ScriptLine, raw_complaint};
pub(crate) use table::{Table, read_rows};
