//! The printer. A format describes its value to it once, for every kind of output.

use std::fmt::Display;
use std::ops::Range;

use super::atom::{push_json_string, push_word};
use super::{Atom, Head, json};
use crate::text::{CodePage, printable};
use crate::tree::{Field, Mark, Node};
use crate::{Op, Options, Site};

/// Receives a value line by line.
///
/// [`Lister::line`] starts a line at the cursor, which is an offset in the file. The calls after
/// it add to that line, and [`Lister::size`] moves the cursor past its bytes. Spans of fields
/// count from the start of their line.
///
/// ```
/// # use opproof_core::listing::{Atom, Lister};
/// # fn show(out: &mut Lister<'_>) {
/// out.derived("row count", 4);
/// out.line("row").arg("id", 7).span(0..4).key(7).size(4).open();
/// out.line("name").arg("text", Atom::Text(b"Amy")).span(4..7).size(7);
/// out.close();
/// # }
/// ```
#[derive(Debug)]
pub struct Lister<'s> {
    mode: Mode,
    options: &'s Options,
    code_page: CodePage,
    site: Site<'s>,
    out: String,
    cursor: usize,
    indent: usize,
    line_number: usize,
    line: Option<Pending>,
    /// The comment of the pending line, or in JSON its named values.
    tail: String,
    /// How many blocks are open.
    depth: usize,
    /// Whether the JSON list at hand has an item, so that the next needs a comma.
    has_items: bool,
    /// In a tree: the root, the open blocks and then the pending line.
    nodes: Vec<Node>,
    survey: Survey,
}

/// What is counted while a value is shown.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Survey {
    /// The rows that it uses, with their offsets, in file order.
    pub ops: Vec<(Op, usize)>,
    /// How many bytes are carried without being understood.
    pub opaque_bytes: usize,
    /// What is odd, but was kept.
    pub warnings: Vec<Warning>,
    /// The names of the parts that can be traced.
    pub programs: Vec<String>,
}

/// Something odd in a file that decodes.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Warning {
    /// Where it is.
    pub offset: usize,
    /// What it is.
    pub message: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mode {
    Silent,
    Text,
    Tree,
    Json { with_ops: bool },
}

pub(crate) struct Shown {
    pub(crate) text: String,
    pub(crate) nodes: Vec<Node>,
    pub(crate) survey: Survey,
}

#[derive(Debug, Clone, Copy)]
struct Pending {
    start: usize,
    text_start: usize,
    separator: char,
    has_args: bool,
    is_opaque: bool,
}

impl<'s> Lister<'s> {
    /// The options that the value was decoded with.
    pub fn options(&self) -> &'s Options {
        self.options
    }

    /// Where the file lies. What is found there may only go into comments.
    pub fn site(&self) -> Site<'s> {
        self.site
    }

    /// The file offset at which the next line starts.
    pub fn cursor(&self) -> usize {
        self.cursor
    }

    /// Moves the cursor, for a file that is not listed in the order of its bytes.
    pub fn seek(&mut self, offset: usize) {
        self.end_line(false);
        self.cursor = offset;
    }

    /// Indents the lines to come by more `levels` than their blocks do. It is only for the eye.
    pub fn indent(&mut self, levels: usize) {
        self.indent = levels;
    }

    /// Passes over `size` bytes that the encoder works out, such as a count. They get no line.
    pub fn derived(&mut self, about: &str, size: usize) {
        self.end_line(false);
        let span = self.cursor..self.cursor + size;
        self.cursor = span.end;
        if let Some(parent) = self.nodes.last_mut() {
            let (name, about) = (about.to_owned(), about.to_owned());
            let lines = self.line_number..self.line_number;
            let mark = Mark::Derived;
            parent.children.push(Node { name, about, lines, span, mark, ..Node::default() });
        }
    }

    /// Starts a line. Its `name` must be a word that needs no quotes.
    pub fn line(&mut self, name: &str) -> &mut Self {
        self.end_line(false);
        let mut text_start = 0;
        match self.mode {
            Mode::Silent => {}
            Mode::Text | Mode::Tree => {
                self.push_indent(self.depth + self.indent);
                text_start = self.out.len();
                self.out.push_str(name);
            }
            Mode::Json { .. } => {
                self.out.push_str(if self.has_items { ",\n" } else { "\n" });
                self.push_indent(self.depth + 1);
                self.out.push_str("{\"name\":");
                push_json_string(name, &mut self.out);
            }
        }
        if self.mode == Mode::Tree {
            let (name, about) = (name.to_owned(), name.to_owned());
            let (lines, span) = (self.line_number..self.line_number, self.cursor..self.cursor);
            self.nodes.push(Node { name, about, lines, span, ..Node::default() });
        }
        let (start, separator) = (self.cursor, ' ');
        self.line =
            Some(Pending { start, text_start, separator, has_args: false, is_opaque: false });
        self
    }

    /// Joins the line's plain values with `separator` and not with a space. The JSON form reaches
    /// the parser with spaces, so the format must read both.
    pub fn joined_by(&mut self, separator: char) -> &mut Self {
        if let Some(line) = &mut self.line {
            line.separator = separator;
        }
        self
    }

    /// Adds a plain value. Only the tree shows its `name`.
    #[inline]
    pub fn arg<'a>(&mut self, name: &str, value: impl Into<Atom<'a>>) -> &mut Self {
        self.push_arg(name, value.into())
    }

    /// Adds `name=value`.
    #[inline]
    pub fn named<'a>(&mut self, name: &str, value: impl Into<Atom<'a>>) -> &mut Self {
        self.push_named(true, name, value.into())
    }

    /// Adds `name=value` if `shown`. Otherwise the value is the usual one, and only the tree has it.
    #[inline]
    pub fn named_if<'a>(
        &mut self,
        shown: bool,
        name: &str,
        value: impl Into<Atom<'a>>,
    ) -> &mut Self {
        match shown || self.mode == Mode::Tree {
            true => self.push_named(shown, name, value.into()),
            false => self,
        }
    }

    /// Names bytes of the line that the encoder works out, such as a length.
    pub fn derived_field(&mut self, name: &str, span: Range<usize>) -> &mut Self {
        self.record_field(name, Atom::Word("")).span(span).mark_field(Mark::Derived)
    }

    /// Says which bytes of the line the last value is.
    #[inline]
    pub fn span(&mut self, span: Range<usize>) -> &mut Self {
        let start = self.line.map_or(0, |line| line.start);
        self.file_span(start + span.start..start + span.end)
    }

    /// Says which bytes of the file the last value is, where they lie outside the line.
    #[inline]
    pub fn file_span(&mut self, span: Range<usize>) -> &mut Self {
        if let Some(field) = self.last_field() {
            field.span = span;
        }
        self
    }

    /// Says which bytes of the line the last value is, and that they mean nothing.
    pub fn junk(&mut self, span: Range<usize>) -> &mut Self {
        self.span(span).mark_field(Mark::Junk)
    }

    /// Says which bytes of the line the last value is, and that they are not understood.
    pub fn opaque(&mut self, span: Range<usize>) -> &mut Self {
        self.survey.opaque_bytes += span.len();
        self.span(span).mark_field(Mark::Opaque)
    }

    /// Says that the last value is only one of several ways to write the same.
    #[inline]
    pub fn spelling(&mut self) -> &mut Self {
        self.mark_field(Mark::Spelling)
    }

    /// Gives the usual spelling of the last value, by which a diff tells meaning from spelling.
    pub fn means(&mut self, meaning: impl Display) -> &mut Self {
        if let Some(field) = self.last_field() {
            field.meaning = Some(meaning.to_string());
        }
        self
    }

    /// Moves the cursor past `size` bytes of the line. Those of a block's lines come on top.
    #[inline]
    pub fn size(&mut self, size: usize) -> &mut Self {
        self.cursor += size;
        self
    }

    /// Says what all the line's bytes count for.
    #[inline]
    pub fn mark(&mut self, mark: Mark) -> &mut Self {
        if let Some(line) = &mut self.line {
            line.is_opaque = mark == Mark::Opaque;
        }
        self.edit_node(|node| node.mark = mark)
    }

    /// Says what kind of thing the line is, where its name does not.
    pub fn about(&mut self, about: impl Display) -> &mut Self {
        self.edit_node(|node| node.about = about.to_string())
    }

    /// Gives the line an identity, by which a diff finds it again after it has moved.
    pub fn key(&mut self, key: impl Display) -> &mut Self {
        self.edit_node(|node| node.key = Some(key.to_string()))
    }

    /// Reports that the line is a row of a table. The first one names the line's node.
    pub fn op(&mut self, op: Op) -> &mut Self {
        self.survey.ops.push((op, self.line.map_or(self.cursor, |line| line.start)));
        self.edit_node(|node| _ = node.op.get_or_insert(op))
    }

    /// Marks the line as a program, which is traced by selecting `name`.
    pub fn program(&mut self, name: impl Display) -> &mut Self {
        self.survey.programs.push(name.to_string());
        self.edit_node(|node| node.program = Some(name.to_string()))
    }

    /// Adds a comment to the line.
    pub fn comment(&mut self, comment: impl Display) -> &mut Self {
        if self.prints_text() && self.line.is_some() {
            self.tail.push_str(if self.tail.is_empty() { "  // " } else { "; " });
            self.tail.push_str(printable(&comment.to_string()).trim_end());
        }
        self
    }

    /// Reports something odd on the line, or else at the cursor, and says so in a comment.
    pub fn warn(&mut self, message: impl Display) -> &mut Self {
        let offset = self.line.map_or(self.cursor, |line| line.start);
        self.survey.warnings.push(Warning { offset, message: message.to_string() });
        self.comment(format_args!("warning: {message}"))
    }

    /// Makes the line open a block, which holds all lines up to [`Lister::close`].
    pub fn open(&mut self) {
        self.end_line(true);
        self.depth += 1;
        self.indent = 0;
    }

    /// Closes the innermost block.
    pub fn close(&mut self) {
        self.end_line(false);
        self.depth = self.depth.saturating_sub(1);
        self.indent = 0;
        match self.mode {
            Mode::Silent => {}
            Mode::Text | Mode::Tree => {
                self.push_indent(self.depth);
                self.out.push_str("}\n");
                self.line_number += 1;
                self.end_node();
            }
            Mode::Json { .. } => {
                self.out.push_str("]}");
                self.has_items = true;
            }
        }
    }

    pub(crate) fn new(mode: Mode, head: &Head, options: &'s Options, site: Site<'s>) -> Self {
        let out = match mode {
            Mode::Silent => String::new(),
            Mode::Text | Mode::Tree => head.to_string(),
            Mode::Json { .. } => json::opening(head),
        };
        Self {
            mode,
            options,
            code_page: options.code_page.unwrap_or_default(),
            site,
            line_number: out.lines().count(),
            out,
            cursor: 0,
            indent: 0,
            line: None,
            tail: String::new(),
            depth: 0,
            has_items: false,
            nodes: if mode == Mode::Tree { vec![Node::default()] } else { Vec::new() },
            survey: Survey::default(),
        }
    }

    /// In JSON, `part_shift` is added to the offset of each op.
    pub(crate) fn finish(mut self, part_shift: usize) -> Shown {
        self.end_line(false);
        self.survey.ops.sort_by_key(|&(_, offset)| offset);
        if let Mode::Json { with_ops } = self.mode {
            let ops = if with_ops { &self.survey.ops[..] } else { &[] };
            json::push_closing(ops, part_shift, &mut self.out);
        }
        let nodes = self.nodes.into_iter().next().map(|root| root.children).unwrap_or_default();
        Shown { text: self.out, nodes, survey: self.survey }
    }

    /// Whether lines are only counted, so that long runs of plain bytes need no lines.
    pub(super) fn is_silent(&self) -> bool {
        self.mode == Mode::Silent
    }

    fn prints_text(&self) -> bool {
        matches!(self.mode, Mode::Text | Mode::Tree)
    }

    fn push_arg(&mut self, name: &str, value: Atom<'_>) -> &mut Self {
        let Some(line) = &mut self.line else { return self };
        match self.mode {
            Mode::Silent => {}
            Mode::Text | Mode::Tree => {
                self.out.push(line.separator);
                value.write_text(self.code_page, &mut self.out);
            }
            Mode::Json { .. } => {
                self.out.push_str(if line.has_args { "," } else { ",\"args\":[" });
                value.write_json(self.code_page, &mut self.out);
            }
        }
        line.has_args = true;
        self.record_field(name, value)
    }

    fn push_named(&mut self, shown: bool, name: &str, value: Atom<'_>) -> &mut Self {
        match self.mode {
            Mode::Text | Mode::Tree if shown => {
                self.out.push(' ');
                push_word(name, &mut self.out);
                self.out.push('=');
                value.write_text(self.code_page, &mut self.out);
            }
            Mode::Json { .. } if shown => {
                self.tail.push_str(if self.tail.is_empty() { ",\"named\":{" } else { "," });
                push_json_string(name, &mut self.tail);
                self.tail.push(':');
                value.write_json(self.code_page, &mut self.tail);
            }
            _ => {}
        }
        self.record_field(name, value)
    }

    #[inline]
    fn record_field(&mut self, name: &str, value: Atom<'_>) -> &mut Self {
        if self.mode == Mode::Tree { self.push_field(name, value) } else { self }
    }

    fn push_field(&mut self, name: &str, value: Atom<'_>) -> &mut Self {
        let code_page = self.code_page;
        self.edit_node(|node| {
            let mut text = String::new();
            value.write_text(code_page, &mut text);
            let (name, mark) = (name.to_owned(), Mark::Meaning);
            node.fields.push(Field { name, text, meaning: None, span: 0..0, mark });
        })
    }

    #[inline]
    fn mark_field(&mut self, mark: Mark) -> &mut Self {
        if let Some(field) = self.last_field() {
            field.mark = mark;
        }
        self
    }

    #[inline]
    fn last_field(&mut self) -> Option<&mut Field> {
        self.nodes.last_mut()?.fields.last_mut()
    }

    #[inline(always)]
    fn edit_node(&mut self, edit: impl FnOnce(&mut Node)) -> &mut Self {
        if let Some(node) = self.nodes.last_mut().filter(|_| self.line.is_some()) {
            edit(node);
        }
        self
    }

    fn end_line(&mut self, opens: bool) {
        let Some(line) = self.line.take() else { return };
        if line.is_opaque {
            self.survey.opaque_bytes += self.cursor - line.start;
        }
        match self.mode {
            Mode::Silent => {}
            Mode::Text | Mode::Tree => self.end_text_line(line, opens),
            Mode::Json { .. } => self.end_json_line(line, opens),
        }
        self.tail.clear();
    }

    fn end_text_line(&mut self, line: Pending, opens: bool) {
        if let Some(node) = self.nodes.last_mut() {
            self.out[line.text_start..].clone_into(&mut node.text);
        }
        if opens {
            self.out.push_str(" {");
        }
        self.out.push_str(&self.tail);
        self.out.push('\n');
        self.line_number += 1;
        if !opens {
            self.end_node();
        }
    }

    fn end_json_line(&mut self, line: Pending, opens: bool) {
        if line.has_args {
            self.out.push(']');
        }
        if !self.tail.is_empty() {
            self.out.push_str(&self.tail);
            self.out.push('}');
        }
        self.out.push_str(if opens { ",\"items\":[" } else { "}" });
        self.has_items = !opens;
    }

    #[inline]
    fn end_node(&mut self) {
        let [.., parent, node] = &mut self.nodes[..] else { return };
        node.lines.end = self.line_number;
        node.span.end = self.cursor.max(node.span.start);
        parent.children.push(std::mem::take(node));
        self.nodes.pop();
    }

    fn push_indent(&mut self, levels: usize) {
        match self.prints_text() {
            true => (0..levels).for_each(|_| self.out.push_str("    ")),
            false => (0..levels).for_each(|_| self.out.push(' ')),
        }
    }
}
