//! What a decoder needs to know beside the bytes.

use serde::{Deserialize, Serialize};

use crate::text::CodePage;

/// Decode options. A listing's head records them, so that encoding needs none.
///
/// JSON has them as an object, which leaves out those that are not set.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Options {
    /// The address of the first byte.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub origin: Option<u32>,
    /// More addresses at which code starts.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub entries: Vec<u32>,
    /// Which table of a database the file is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub table: Option<u8>,
    /// The code page of strings, if the user chose one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub code_page: Option<CodePage>,
    /// The lines of a user's own command table, which add to or correct the built-in rows.
    #[serde(skip_serializing_if = "Vec::is_empty")]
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

    /// Its name in JSON and in the head of a listing.
    pub fn key(self) -> &'static str {
        match self {
            Self::Origin => "origin",
            Self::Entries => "entries",
            Self::Table => "table",
            Self::CodePage => "code_page",
            Self::CommandRows => "command_rows",
        }
    }
}

/// The default options, for a document that has none of its own to lend.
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

    /// The values of an option as text. There are none if it is not set, and only a list has several.
    pub fn values(&self, option: DecodeOption) -> Vec<String> {
        let address = |address: &u32| format!("0x{address:06X}");
        match option {
            DecodeOption::Origin => self.origin.iter().map(address).collect(),
            DecodeOption::Entries => self.entries.iter().map(address).collect(),
            DecodeOption::Table => self.table.iter().map(u8::to_string).collect(),
            DecodeOption::CodePage => self.code_page.iter().map(CodePage::to_string).collect(),
            DecodeOption::CommandRows => self.command_rows.clone(),
        }
    }

    /// The options that are set, each with its [values](Options::values).
    pub fn iter(&self) -> impl Iterator<Item = (DecodeOption, Vec<String>)> {
        let all = DecodeOption::ALL.iter().map(|&option| (option, self.values(option)));
        all.filter(|(_, values)| !values.is_empty())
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
