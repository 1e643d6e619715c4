//! A listing or its JSON, ready to be parsed, with errors placed in the text that the user wrote.

use super::blob::check_repeats;
use super::lowering::{Lowered, lower};
use super::{Head, Parser};
use crate::{Assembled, Error, Options, Result, Site, text};

/// A listing or the JSON of one, with its head read.
#[derive(Debug)]
pub struct Source<'t> {
    text: &'t str,
    head: Head,
    lowered: Option<Lowered>,
    /// The file that an abridged listing points into.
    file: Option<&'t [u8]>,
}

impl<'t> Source<'t> {
    /// Reads the head. Text that starts with `{` is JSON.
    pub fn read(text: &'t str) -> Result<Self> {
        let text = text.strip_prefix('\u{FEFF}').unwrap_or(text);
        let read = if text.trim_start().starts_with('{') {
            lower(text).map(|(head, lowered)| (head, Some(lowered)))
        } else {
            Head::parse(text).map(|head| (head, None))
        };
        let (head, lowered) = read.map_err(|error| error.located_in(text))?;
        Ok(Self { text, head, lowered, file: None })
    }

    /// Lets it point into `file`, as an abridged listing does.
    pub(crate) fn pointing_into(self, file: &'t [u8]) -> Self {
        Self { file: Some(file), ..self }
    }

    /// What it says of itself.
    pub fn head(&self) -> &Head {
        &self.head
    }

    /// Lets `options` override those of the head, as flags that the user typed do.
    pub fn override_options(&mut self, options: &Options) {
        self.head.options.override_with(options);
    }

    /// Gives the parsed value, and what the listing yields beside it for a file at `site`.
    pub(crate) fn parse<T>(
        &self,
        options: &Options,
        site: Site<'_>,
        parse: impl FnOnce(&mut Parser<'_>) -> Result<T>,
    ) -> Result<(T, Assembled)> {
        let listing = self.lowered.as_ref().map_or(self.text, |lowered| &lowered.listing);
        let mut parser = Parser::new(listing, options.code_page.unwrap_or_default());
        (parser.part, parser.site, parser.file) = (self.head.part.as_deref(), site, self.file);
        let placed = |error: Error| {
            let offset = error.offset();
            let offset = self.lowered.as_ref().map_or(offset, |lowered| lowered.origin(offset));
            error.at(offset).located_in(self.text)
        };
        let value = check_repeats(listing)
            .and_then(|()| parse(&mut parser))
            .map_err(|error| placed(unreadable_at(listing, error.offset()).unwrap_or(error)))?;
        let mut assembled = parser.assembled;
        assembled.warnings = assembled.warnings.into_iter().map(placed).collect();
        Ok((value, assembled))
    }
}

/// The error for the word at `offset`, if it was refused because a part of it is no text.
fn unreadable_at(listing: &str, offset: usize) -> Option<Error> {
    let word = listing.get(offset..)?.split(char::is_whitespace).next()?;
    text::check_readable(word, offset).err()
}
