//! A listing or its JSON, ready to be parsed, with errors placed in the text that the user wrote.

use super::blob::{check_repeats, has_many_repeats};
use super::json_lines::JsonLines;
use super::lowering::{Lowered, lower};
use super::{Head, Parser};
use crate::{Assembled, Error, Options, Result, Site, text};

/// A listing or the JSON of one, with its head read.
#[derive(Debug)]
pub struct Source<'t> {
    text: &'t str,
    head: Head,
    form: Form<'t>,
    /// The file that an abridged listing points into.
    file: Option<&'t [u8]>,
}

#[derive(Debug)]
enum Form<'t> {
    Listing,
    /// JSON that looks as we write it. Its lines have not been checked yet.
    Written(JsonLines<'t>),
    /// The same, with no second try if its lines are refused.
    WrittenOnly(JsonLines<'t>),
    /// Any other JSON, as a listing.
    Lowered(Lowered),
}

impl<'t> Source<'t> {
    /// Reads the head. Text that starts with `{` is JSON.
    pub fn read(text: &'t str) -> Result<Self> {
        let text = text.strip_prefix('\u{FEFF}').unwrap_or(text);
        let read = if !text.trim_start().starts_with('{') {
            Head::parse(text).map(|head| (head, Form::Listing))
        } else if let Some((head, lines)) = as_written(text) {
            Ok((head, Form::Written(lines)))
        } else {
            lower(text).map(|(head, lowered)| (head, Form::Lowered(lowered)))
        };
        let (head, form) = read.map_err(|error| error.located_in(text))?;
        Ok(Self { text, head, form, file: None })
    }

    /// Parses `json` in the usual two tries, but frees it before the second, which reads a far
    /// shorter listing. An error then has no place in the JSON, so none is given.
    pub(crate) fn parse_and_free<T>(
        json: String,
        parse: impl Fn(&Source<'_>) -> Result<T>,
    ) -> Option<T> {
        let first_try = as_written(&json).and_then(|(head, lines)| {
            parse(&Source { text: &json, head, form: Form::WrittenOnly(lines), file: None }).ok()
        });
        first_try.or_else(|| {
            let (head, listing) = lower(&json).map(|(head, it)| (head, it.listing)).ok()?;
            drop(json);
            parse(&Source { text: &listing, head, form: Form::Listing, file: None }).ok()
        })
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
        parse: impl Fn(&mut Parser<'_>) -> Result<T>,
    ) -> Result<(T, Assembled)> {
        match &self.form {
            Form::Listing => self.parse_lines(None, None, options, site, &parse),
            Form::Lowered(lowered) => self.parse_lines(Some(lowered), None, options, site, &parse),
            Form::WrittenOnly(lines) => self.parse_lines(None, Some(*lines), options, site, &parse),
            Form::Written(lines) => {
                self.parse_lines(None, Some(*lines), options, site, &parse).or_else(|_| {
                    let (_, lowered) = lower(self.text).map_err(|e| e.located_in(self.text))?;
                    self.parse_lines(Some(&lowered), None, options, site, &parse)
                })
            }
        }
    }

    /// Parses the `lowered` listing, or the lines of `json`, or with neither the text itself.
    fn parse_lines<T>(
        &self,
        lowered: Option<&Lowered>,
        json: Option<JsonLines<'_>>,
        options: &Options,
        site: Site<'_>,
        parse: &impl Fn(&mut Parser<'_>) -> Result<T>,
    ) -> Result<(T, Assembled)> {
        let listing = lowered.map_or(self.text, |lowered| &lowered.listing);
        let code_page = options.code_page.unwrap_or_default();
        let mut parser = Parser::new(listing, code_page);
        parser.json = json.map(|json| json.in_code_page(code_page));
        (parser.part, parser.site, parser.file) = (self.head.part.as_deref(), site, self.file);
        let placed = |error: Error| {
            let offset = error.offset();
            let offset = lowered.map_or(offset, |lowered| lowered.origin(offset));
            error.at(offset).located_in(self.text)
        };
        let value = check_repeats(listing)
            .and_then(|()| parse(&mut parser))
            .and_then(|value| parser.finish().map(|()| value))
            .map_err(|error| placed(unreadable_at(listing, error.offset()).unwrap_or(error)))?;
        let mut assembled = parser.assembled;
        assembled.warnings = assembled.warnings.into_iter().map(placed).collect();
        Ok((value, assembled))
    }
}

/// The head and the lines of JSON that the quick reader takes.
fn as_written(json: &str) -> Option<(Head, JsonLines<'_>)> {
    JsonLines::of(json).filter(|_| !has_many_repeats(json))
}

/// The error for the word at `offset`, if it was refused because a part of it is no text.
fn unreadable_at(listing: &str, offset: usize) -> Option<Error> {
    let word = listing.get(offset..)?.split(char::is_whitespace).next()?;
    text::check_readable(word, offset).err()
}
