//! Writes the text of a listing.

use super::atom::push_word;
use super::{Atom, Head};
use crate::text::{CodePage, printable};

const INDENT: &str = "    ";

#[derive(Debug)]
pub(super) struct TextWriter {
    out: String,
    code_page: CodePage,
    /// How many lines have been written.
    lines: usize,
    /// Where in `out` the current line starts, after its indentation.
    line_start: usize,
    /// What stands before each plain value of the current line.
    pub(super) separator: char,
    /// The comment of the current line, which follows all its values.
    comment: String,
}

impl TextWriter {
    pub(super) fn new(head: &Head, code_page: CodePage) -> Self {
        let out = head.to_string();
        let lines = out.lines().count();
        Self { out, code_page, lines, line_start: 0, separator: ' ', comment: String::new() }
    }

    /// The number of the current or next line, counted from 0.
    pub(super) fn line_number(&self) -> usize {
        self.lines
    }

    /// The current line so far, without indentation or comment.
    pub(super) fn current_line(&self) -> &str {
        &self.out[self.line_start..]
    }

    pub(super) fn start_line(&mut self, name: &str, levels: usize) {
        (0..levels).for_each(|_| self.out.push_str(INDENT));
        self.line_start = self.out.len();
        self.separator = ' ';
        self.out.push_str(name);
    }

    pub(super) fn arg(&mut self, value: Atom<'_>) {
        self.out.push(self.separator);
        value.write_text(self.code_page, &mut self.out);
    }

    pub(super) fn named(&mut self, name: &str, value: Atom<'_>) {
        self.out.push(' ');
        push_word(name, &mut self.out);
        self.out.push('=');
        value.write_text(self.code_page, &mut self.out);
    }

    pub(super) fn comment(&mut self, comment: &str) {
        self.comment.push_str(if self.comment.is_empty() { "  // " } else { "; " });
        self.comment.push_str(printable(comment).trim_end());
    }

    pub(super) fn end_line(&mut self, opens_block: bool) {
        if opens_block {
            self.out.push_str(" {");
        }
        self.out.push_str(&self.comment);
        self.comment.clear();
        self.out.push('\n');
        self.lines += 1;
    }

    pub(super) fn close_block(&mut self, levels: usize) {
        self.start_line("}", levels);
        self.end_line(false);
    }

    pub(super) fn finish(self) -> String {
        self.out
    }
}
