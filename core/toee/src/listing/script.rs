//! The listing of a script: its lines of text, in a block for each top-level function.
//!
//! The parser of Python tells code from comments. In a file that it refuses, every line is opaque.

use std::ops::Range;

use crate::limits::TRACED_FUNCTIONS;
use crate::model::line_end::LineEnd;
use crate::python::{SourceFile, TextLine, line_at, walk};
use crate::tables::event::San;
use opproof_base::listing::{Atom, Line, Lister, Parser, Token};
use opproof_base::tree::Mark;
use opproof_base::{ErrorKind, Op, Result};

const LINE_NAMES: [&str; 6] = ["code", "comment", "blank", "unparsed", "function", "line_end"];

impl SourceFile {
    pub(crate) fn show(&self, out: &mut Lister<'_>) {
        let usual_end = self.usual_end();
        if usual_end != LineEnd::default() {
            out.line("line_end").mark(Mark::Spelling).arg("end", usual_end.name()).spelling();
        }
        let outline = self.outline();
        let refusal = outline.module.as_ref().err();
        let refusal =
            refusal.map(|error| (line_at(&outline.bytes, error.offset()) as usize, error));
        let (strings, mut rows) = (self.strings(), self.rows().into_iter().peekable());
        let mut definitions = self.definitions().iter().enumerate().peekable();
        for (index, line) in self.lines().iter().enumerate() {
            if let Some(&(place, own)) =
                definitions.peek().filter(|(_, own)| own.lines.start == index)
            {
                let name = &*own.function.name;
                out.line("function").arg("name", name).key(name);
                if place < TRACED_FUNCTIONS || San::named(name).is_some() {
                    out.program(name);
                }
                if place == TRACED_FUNCTIONS {
                    out.warn(format_args!(
                        "after {TRACED_FUNCTIONS} functions, the laws trace only handlers"
                    ));
                }
                out.open();
            }
            let start = out.cursor();
            match refusal {
                None => show_line(line, start, &strings, out),
                Some((number, error)) => {
                    out.line("unparsed")
                        .arg("text", Atom::Text(&line.text))
                        .opaque(0..line.text.len());
                    if number.min(self.lines().len()) == index + 1 {
                        out.warn(format_args!(
                            "Python cannot read the script: {}",
                            error.message()
                        ));
                    }
                }
            }
            while let Some((_, row)) = rows.next_if(|(offset, _)| *offset < start + line.size()) {
                out.op(row);
            }
            out.named_if(line.end != usual_end, "end", line.end.name()).spelling();
            out.size(line.size());
            if definitions.next_if(|(_, own)| own.lines.end == index + 1).is_some() {
                out.close();
            }
        }
    }

    /// The rows of the table of Python that it uses, with their offsets, in order.
    fn rows(&self) -> Vec<(usize, Op)> {
        let mut rows = Vec::new();
        walk(self.outline().body(), &mut |node| {
            rows.extend(node.rows().map(|row| (node.span().start, row)));
        });
        rows.sort_by_key(|(offset, _)| *offset);
        rows
    }

    pub(crate) fn parse(listing: &mut Parser<'_>) -> Result<Self> {
        let (mut lines, mut usual_end) = (Vec::new(), LineEnd::default());
        listing.lines(|listing, line| match line.name() {
            "line_end" => parse_end(&line.arg("a line end")?, 3).map(|end| usual_end = end),
            "function" => {
                // The name is for the eye. What counts is the `def` in the block.
                line.arg("a name")?;
                listing
                    .block(line, |_, line| parse_line(line, usual_end).map(|own| lines.push(own)))
            }
            _ => parse_line(line, usual_end).map(|own| lines.push(own)),
        })?;
        // A user may have added lines after the one that had no end.
        for line in lines.iter_mut().rev().skip(1).filter(|line| line.end == LineEnd::None) {
            line.end = usual_end;
        }
        let mut bytes = Vec::new();
        lines.iter().for_each(|line| line.write(&mut bytes));
        Ok(Self::read(&bytes))
    }
}

/// Starts the listing's line for a `line` at the offset `start`.
fn show_line(line: &TextLine, start: usize, strings: &[Range<usize>], out: &mut Lister<'_>) {
    let is_in_string = |place: usize| {
        let before = strings.partition_point(|string| string.start <= start + place);
        strings[..before].last().is_some_and(|string| string.contains(&(start + place)))
    };
    let text = &*line.text;
    let hash = memchr::memchr_iter(b'#', text).find(|&place| !is_in_string(place));
    let code = &text[..hash.unwrap_or(text.len())];
    let code = if is_in_string(code.len()) { code } else { code.trim_ascii_end() };
    if !code.is_empty() || is_in_string(0) {
        out.line("code").arg("text", Atom::Text(code)).span(0..code.len());
        let rest = &text[code.len()..];
        out.named_if(!rest.is_empty(), "after", Atom::Text(rest)).junk(code.len()..text.len());
    } else if hash.is_some() {
        out.line("comment").mark(Mark::Junk).arg("text", Atom::Text(text)).junk(0..text.len());
    } else {
        out.line("blank").about("blank line").mark(Mark::Spelling);
        out.named_if(!text.is_empty(), "after", Atom::Text(text)).spelling();
    }
}

fn parse_line(line: &mut Line<'_>, usual_end: LineEnd) -> Result<TextLine> {
    let mut text = match line.name() {
        "code" | "comment" | "unparsed" => parse_text(&line.arg("a text")?)?,
        "blank" => Vec::new(),
        _ => return Err(line.unknown("line", LINE_NAMES)),
    };
    text.extend(line.named_or("after", Vec::new(), parse_text)?);
    let end = line.named_or("end", usual_end, |token| parse_end(token, LineEnd::ALL.len()))?;
    Ok(TextLine { text: text.into(), end })
}

fn parse_text(token: &Token<'_>) -> Result<Vec<u8>> {
    let text = token.text()?;
    if memchr::memchr2(b'\n', b'\r', &text).is_some() {
        return Err(
            token.error(ErrorKind::Value, "a text cannot hold a line end; add another line")
        );
    }
    Ok(text)
}

/// Reads one of the first `allowed` line ends.
fn parse_end(token: &Token<'_>, allowed: usize) -> Result<LineEnd> {
    let names = LineEnd::ALL[..allowed].iter().map(|end| end.name());
    Ok(LineEnd::ALL[token.choose("line end", names)?])
}
