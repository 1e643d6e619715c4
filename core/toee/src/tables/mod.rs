//! The game's fixed tables, which every other layer reads: events, object types and fields.

pub(crate) mod columns;
pub(crate) mod dialog;
pub(crate) mod event;
pub(crate) mod field;
mod field_rows;
mod former;
pub(crate) mod python;
pub(crate) mod storage;

/// The names of the formats, as `--format` takes them.
pub(crate) mod format_names {
    pub(crate) const ARCHIVE: &str = "toee-dat";
    pub(crate) const MOB: &str = "toee-mob";
    pub(crate) const SECTOR: &str = "toee-sec";
    pub(crate) const PROTOS: &str = "toee-protos";
    pub(crate) const SCRIPT: &str = "toee-py";
    pub(crate) const DIALOG: &str = "toee-dlg";
}
