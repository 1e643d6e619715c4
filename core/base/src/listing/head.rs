//! The head of a listing: its version, format, options and part.

use std::fmt;

use super::atom::push_word;
use super::{Line, RawLine, VERSION};
use crate::text::CodePage;
use crate::{DecodeOption, Error, ErrorKind, Info, Options, Result};

/// Other tools take a line that starts so for a comment, and can read our scripts as they are.
const PREFIX: &str = "//!";

/// What a listing says of itself.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Head {
    /// The format's name. Text from another tool has no head, and so names none.
    pub format: Option<String>,
    /// The decode options.
    pub options: Options,
    /// The part of a container that it holds, if it is no whole file.
    pub part: Option<String>,
}

impl Head {
    pub(crate) fn new(info: &Info, options: &Options, part: Option<String>) -> Self {
        let mut options = options.clone();
        options.code_page = info.has_text.then(|| options.code_page.unwrap_or_default());
        Self { format: Some(info.name.to_owned()), options, part }
    }

    /// Reads the head from among the comments and blank lines at the top of `text`.
    pub(super) fn parse(text: &str) -> Result<Self> {
        let mut head = Self::default();
        let top = RawLine::split(text, CodePage::default());
        for raw in top.take_while(|raw| raw.text().starts_with("//")) {
            let Some(rest) = raw.text().strip_prefix(PREFIX) else { continue };
            match rest.split_whitespace().next() {
                Some("opproof") => head.read_first_line(&mut raw.skip(PREFIX.len()).tokens()?)?,
                Some("command_row") => {
                    let mut line = raw.skip(PREFIX.len()).tokens()?;
                    head.options.command_rows.push(line.arg("a row")?.string()?.into_owned());
                    line.end()?;
                }
                _ => {}
            }
        }
        Ok(head)
    }

    fn read_first_line(&mut self, line: &mut Line<'_>) -> Result<()> {
        let version = line.arg("the listing's version")?;
        check_version(version.int()?, version.offset())?;
        self.format = Some(line.arg("the format's name")?.word().to_owned());
        self.options.origin = line.named("origin").map(|token| token.int()).transpose()?;
        if let Some(entries) = line.named("entries") {
            self.options.entries =
                entries.list().map(|token| token.int()).collect::<Result<_>>()?;
        }
        self.options.table = line.named("table").map(|token| token.int()).transpose()?;
        if let Some(token) = line.named("code_page") {
            let code_page =
                token.word().parse().map_err(|e: String| token.error(ErrorKind::Name, e));
            self.options.code_page = Some(code_page?);
        }
        self.part = line.named("part").map(|token| token.string()).transpose()?.map(Into::into);
        line.end()
    }
}

pub(super) fn check_version(version: u32, offset: usize) -> Result<()> {
    if (1..=VERSION).contains(&version) {
        return Ok(());
    }
    let message =
        format!("this is version {version}, and this opproof reads up to version {VERSION}");
    Err(Error::new(ErrorKind::Version, offset, message))
}

impl fmt::Display for Head {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let word = |text: &str| {
            let mut word = String::new();
            push_word(text, &mut word);
            word
        };
        write!(f, "{PREFIX} opproof {VERSION} {}", self.format.as_deref().unwrap_or_default())?;
        // The rows of a command table get a line each.
        for (option, values) in self.options.iter().filter(|(o, _)| *o != DecodeOption::CommandRows)
        {
            write!(f, " {}={}", option.key(), values.join(","))?;
        }
        self.part.iter().try_for_each(|part| write!(f, " part={}", word(part)))?;
        writeln!(f)?;
        self.options
            .command_rows
            .iter()
            .try_for_each(|row| writeln!(f, "{PREFIX} command_row {}", word(row)))
    }
}
