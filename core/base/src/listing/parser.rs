//! The parser: it hands a format the lines of a listing, block by block.

use std::path::PathBuf;

use super::json_lines::JsonLines;
use super::line::RawLines;
use super::{Line, RawLine};
use crate::text::CodePage;
use crate::{Assembled, ChangedFile, Error, ErrorKind, Result, Site, limits};

/// How many warnings of one listing are kept. Each costs a pass over the text to find its line.
const WARNINGS: usize = 20;

/// Reads the lines of a listing.
///
/// ```
/// # use opproof_base::{Result, listing::Parser};
/// # fn parse(listing: &mut Parser<'_>) -> Result<()> {
/// listing.lines(|listing, line| match line.name() {
///     "row" => {
///         let id: u32 = line.arg("an id")?.int()?;
///         listing.block(line, |_, line| line.arg("a text")?.text().map(drop))
///     }
///     _ => Err(line.unknown("line", ["row"])),
/// })
/// # }
/// ```
#[derive(Debug)]
pub struct Parser<'t> {
    lines: RawLines<'t>,
    /// Where the lines come from instead, if they are read straight from JSON.
    pub(super) json: Option<JsonLines<'t>>,
    len: usize,
    depth: usize,
    pub(super) part: Option<&'t str>,
    pub(super) site: Site<'t>,
    /// The file that an abridged listing points into.
    pub(super) file: Option<&'t [u8]>,
    /// What the listing has yielded beside its value. Its `bytes` stay empty.
    pub(super) assembled: Assembled,
}

impl<'t> Parser<'t> {
    pub(super) fn new(text: &'t str, code_page: CodePage) -> Self {
        let (part, site, file, assembled) = Default::default();
        let lines = RawLine::split(text, code_page);
        Self { lines, json: None, len: text.len(), depth: 0, part, site, file, assembled }
    }

    /// The part of a container that the listing holds, if it is no whole file.
    pub fn part(&self) -> Option<&'t str> {
        self.part
    }

    /// Where the result is to be written, if that is known.
    pub fn site(&self) -> Site<'t> {
        self.site
    }

    /// Asks for another file to be written together with the result.
    pub fn change_file(&mut self, path: PathBuf, bytes: Vec<u8>, summary: String) {
        self.assembled.changed_files.push(ChangedFile { path, bytes, summary });
    }

    /// Says that what stands at `offset` is accepted, but may not be stored as the user meant it.
    /// `encode` prints this. What shows in the bytes is for [`Lister::warn`](super::Lister::warn).
    pub fn warn(&mut self, offset: usize, message: impl Into<String>) {
        if self.assembled.warnings.len() < WARNINGS {
            self.assembled.warnings.push(Error::new(ErrorKind::Value, offset, message));
        }
    }

    /// The offset of the listing's end, for an error about something that it lacks.
    pub fn end_offset(&self) -> usize {
        self.len
    }

    /// Hands every line up to the end of the listing to `each`.
    pub fn lines(
        &mut self,
        mut each: impl FnMut(&mut Self, &mut Line<'t>) -> Result<()>,
    ) -> Result<()> {
        let line = &mut Line::blank();
        if self.json.is_some() {
            return self.json_lines(line, |json| json.is_at_end(), &mut each);
        }
        self.raw_lines(|parser, raw| parser.take_tokens(raw, line, &mut each))
    }

    /// Hands every line of the block that `opening` opens to `each`.
    pub fn block(
        &mut self,
        opening: &mut Line<'t>,
        mut each: impl FnMut(&mut Self, &mut Line<'t>) -> Result<()>,
    ) -> Result<()> {
        let line = &mut Line::blank();
        if self.json.is_some() {
            self.enter(opening)?;
            self.json_lines(line, JsonLines::close_block, &mut each)?;
            self.depth -= 1;
            return Ok(());
        }
        self.raw_block(opening, |parser, raw| parser.take_tokens(raw, line, &mut each))
    }

    /// As [`Parser::lines`], but as text. Blank lines and lines that start with `//` are left out.
    pub fn raw_lines(
        &mut self,
        mut each: impl FnMut(&mut Self, RawLine<'t>) -> Result<()>,
    ) -> Result<()> {
        while let Some(raw) = self.next_line()? {
            each(self, raw)?;
        }
        Ok(())
    }

    /// As [`Parser::block`], but as text. Blank lines and lines that start with `//` are left out.
    pub fn raw_block(
        &mut self,
        opening: &mut Line<'t>,
        mut each: impl FnMut(&mut Self, RawLine<'t>) -> Result<()>,
    ) -> Result<()> {
        let brace = self.enter(opening)?;
        while let Some(raw) = self.next_line()? {
            if raw.closes_block() {
                self.depth -= 1;
                return Ok(());
            }
            each(self, raw)?;
        }
        Err(Error::new(ErrorKind::Syntax, brace, "this block is never closed"))
    }

    /// JSON is only checked as it is read, so a format must have read all of it.
    pub(super) fn finish(&self) -> Result<()> {
        if self.json.is_none_or(|json| json.is_at_end()) { Ok(()) } else { Err(needs_text()) }
    }

    /// Goes into the block that a line opens. Returns the offset of its brace.
    fn enter(&mut self, opening: &mut Line<'t>) -> Result<usize> {
        let brace = opening.brace.take().ok_or_else(|| opening.lacks("a block: `{`"))?;
        if self.depth == limits::NESTING {
            return Err(limits::exceeded(brace, "nesting", limits::NESTING));
        }
        self.depth += 1;
        Ok(brace)
    }

    #[inline]
    fn next_line(&mut self) -> Result<Option<RawLine<'t>>> {
        match self.json {
            None => Ok(self.lines.find(|raw| !raw.text().starts_with("//"))),
            Some(_) => Err(needs_text()),
        }
    }

    /// Hands the lines of JSON to `each`, until `is_done` holds.
    fn json_lines(
        &mut self,
        line: &mut Line<'t>,
        is_done: fn(&mut JsonLines<'t>) -> bool,
        each: &mut impl FnMut(&mut Self, &mut Line<'t>) -> Result<()>,
    ) -> Result<()> {
        while let Some(json) = &mut self.json
            && !is_done(json)
        {
            json.read(line).ok_or_else(needs_text)?;
            self.hand_over(line, each)?;
        }
        Ok(())
    }

    fn take_tokens(
        &mut self,
        raw: RawLine<'t>,
        line: &mut Line<'t>,
        each: &mut impl FnMut(&mut Self, &mut Line<'t>) -> Result<()>,
    ) -> Result<()> {
        if raw.is_comment_or_empty() {
            return Ok(());
        }
        if raw.closes_block() {
            return Err(Error::new(ErrorKind::Syntax, raw.offset(), "this `}` closes no block"));
        }
        raw.tokens_into(line)?;
        self.hand_over(line, each)
    }

    #[inline]
    fn hand_over(
        &mut self,
        line: &mut Line<'t>,
        each: &mut impl FnMut(&mut Self, &mut Line<'t>) -> Result<()>,
    ) -> Result<()> {
        line.file = self.file;
        each(self, line)?;
        if !line.warnings.is_empty() {
            line.warnings.drain(..).for_each(|(offset, message)| self.warn(offset, message));
        }
        line.end()
    }
}

/// Ends the attempt to read straight from JSON. No user sees it, as the lines are then read as text.
#[cold]
fn needs_text() -> Error {
    Error::new(ErrorKind::Unsupported, 0, "these lines must be read as text")
}
