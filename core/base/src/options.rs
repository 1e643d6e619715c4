//! What a decoder needs to know beside the bytes.

use crate::text::CodePage;

/// Decode options. A listing's head records them, so that encoding needs none.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Options {
    /// The address of the first byte.
    pub origin: Option<u32>,
    /// More addresses at which code starts.
    pub entries: Vec<u32>,
    /// Which table of a database the file is.
    pub table: Option<u8>,
    /// The code page of strings, if the user chose one.
    pub code_page: Option<CodePage>,
    /// The lines of a user's own command table, which add to or correct the built-in rows.
    pub command_rows: Vec<String>,
}

/// Names a field of [`Options`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum DecodeOption {
    /// [`Options::origin`].
    Origin,
    /// [`Options::entries`].
    Entries,
    /// [`Options::table`].
    Table,
    /// [`Options::code_page`].
    CodePage,
    /// [`Options::command_rows`].
    CommandRows,
}

impl DecodeOption {
    /// Every option, in the order in which listings give them.
    pub const ALL: &[Self] =
        &[Self::Origin, Self::Entries, Self::Table, Self::CodePage, Self::CommandRows];
}

/// The default, for those that need to borrow it.
pub(crate) static NONE: Options = Options {
    origin: None,
    entries: Vec::new(),
    table: None,
    code_page: None,
    command_rows: Vec::new(),
};

impl Options {
    /// Whether they differ from the default.
    #[inline]
    pub(crate) fn sets_any(&self) -> bool {
        let Self { origin, entries, table, code_page, command_rows } = self;
        let has_lists = !entries.is_empty() || !command_rows.is_empty();
        origin.is_some() || table.is_some() || code_page.is_some() || has_lists
    }

    /// Takes over every option that `other` sets.
    pub fn override_with(&mut self, other: &Options) {
        self.origin = other.origin.or(self.origin);
        self.table = other.table.or(self.table);
        self.code_page = other.code_page.or(self.code_page);
        if !other.entries.is_empty() {
            self.entries.clone_from(&other.entries);
        }
        if !other.command_rows.is_empty() {
            self.command_rows.clone_from(&other.command_rows);
        }
    }
}
