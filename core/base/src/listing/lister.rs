//! A format describes its value to the lister once, for every kind of output.

use std::fmt::Display;
use std::ops::Range;

use super::json_writer::JsonWriter;
use super::text_writer::TextWriter;
use super::tree_builder::TreeBuilder;
use super::{Atom, Head, Survey, Warning};
use crate::tree::{Field, Mark, Node};
use crate::{Op, Options, Site};

/// Receives a value line by line.
///
/// [`Lister::line`] starts a line at the cursor, which is an offset in the file. The calls after
/// it add to that line, and [`Lister::size`] moves the cursor past its bytes. Spans of fields
/// count from the start of their line.
///
/// ```
/// # use opproof_base::listing::{Atom, Lister};
/// # fn show(out: &mut Lister<'_>) {
/// out.derived("row count", 4);
/// out.line("row").arg("id", 7).span(0..4).key(7).size(4).open();
/// out.line("name").arg("text", Atom::Text(b"Amy")).span(4..7).size(7);
/// out.close();
/// # }
/// ```
#[derive(Debug)]
pub struct Lister<'s> {
    options: &'s Options,
    site: Site<'s>,
    output: Output,
    tree: Option<TreeBuilder>,
    /// Where the tree waits while a block goes by that it leaves folded.
    paused_tree: Option<TreeBuilder>,
    /// The addresses of the file's own bytes, if the listing is abridged.
    pub(super) abridged: Option<Range<usize>>,
    survey: Survey,
    cursor: usize,
    /// How many blocks are open.
    depth: usize,
    indent: usize,
    line: Option<CurrentLine>,
}

/// What a lister makes, beside the survey.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mode {
    Silent,
    Text,
    Tree,
    Json { with_ops: bool },
}

pub(crate) struct ListerOutput {
    pub(crate) text: String,
    pub(crate) nodes: Vec<Node>,
    pub(crate) survey: Survey,
}

#[derive(Debug)]
enum Output {
    Nothing,
    Text(TextWriter),
    Json { writer: JsonWriter, with_ops: bool },
}

#[derive(Debug, Clone, Copy)]
struct CurrentLine {
    /// Its offset in the file.
    start: usize,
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
        if let (Some(tree), Output::Text(text)) = (&mut self.tree, &self.output) {
            tree.add_derived(about, text.line_number(), span);
        }
    }

    /// Starts a line. Its `name` must be a word that needs no quotes.
    pub fn line(&mut self, name: &str) -> &mut Self {
        self.end_line(false);
        match &mut self.output {
            Output::Nothing => {}
            Output::Text(text) => {
                text.start_line(name, self.depth + self.indent);
                if let Some(tree) = &mut self.tree {
                    tree.start_node(name, text.line_number(), self.cursor);
                }
            }
            Output::Json { writer, .. } => writer.start_line(name, self.depth),
        }
        self.line = Some(CurrentLine { start: self.cursor, is_opaque: false });
        self
    }

    /// Joins the line's plain values with `separator` and not with a space. The JSON form reaches
    /// the parser with spaces, so the format must read both.
    pub fn joined_by(&mut self, separator: char) -> &mut Self {
        if let Output::Text(text) = &mut self.output {
            text.separator = separator;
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
        match shown || self.tree.is_some() {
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
        if self.depth == 0 {
            self.survey.sampled_keys.offer(&key);
        }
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
        if let (Output::Text(text), Some(_)) = (&mut self.output, self.line) {
            text.comment(&comment.to_string());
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
        if self.depth == 0 {
            self.paused_tree = self.tree.take_if(|tree| tree.folds_current_block());
        }
        self.depth += 1;
        self.indent = 0;
    }

    /// Closes the innermost block.
    pub fn close(&mut self) {
        self.end_line(false);
        self.depth = self.depth.saturating_sub(1);
        self.indent = 0;
        if self.depth == 0 && self.paused_tree.is_some() {
            self.tree = self.paused_tree.take();
        }
        match &mut self.output {
            Output::Nothing => {}
            Output::Text(text) => {
                text.close_block(self.depth);
                if let Some(tree) = &mut self.tree {
                    tree.end_node(text.line_number(), self.cursor);
                }
            }
            Output::Json { writer, .. } => writer.close_block(),
        }
    }

    pub(crate) fn new(mode: Mode, head: &Head, options: &'s Options, site: Site<'s>) -> Self {
        let code_page = options.code_page.unwrap_or_default();
        let output = match mode {
            Mode::Silent => Output::Nothing,
            Mode::Text | Mode::Tree => Output::Text(TextWriter::new(head, code_page)),
            Mode::Json { with_ops } => {
                Output::Json { writer: JsonWriter::new(head, code_page), with_ops }
            }
        };
        let tree = (mode == Mode::Tree).then(|| TreeBuilder::new(code_page));
        Self {
            options,
            site,
            output,
            tree,
            paused_tree: None,
            abridged: None,
            survey: Survey::default(),
            cursor: 0,
            depth: 0,
            indent: 0,
            line: None,
        }
    }

    /// Leaves the top-level blocks of the tree without children, but for those at these places.
    pub(crate) fn fold_blocks_but(&mut self, unfolded: &[usize]) {
        self.tree.iter_mut().for_each(|tree| tree.unfolded = Some(unfolded.to_vec()));
    }

    /// In JSON, `part_shift` is added to the offset of each op.
    pub(crate) fn finish(mut self, part_shift: usize) -> ListerOutput {
        self.end_line(false);
        self.survey.ops.sort_by_key(|&(_, offset)| offset);
        let text = match self.output {
            Output::Nothing => String::new(),
            Output::Text(text) => text.finish(),
            Output::Json { writer, with_ops } => {
                writer.finish(if with_ops { &self.survey.ops } else { &[] }, part_shift)
            }
        };
        let nodes = self.tree.or(self.paused_tree).map(TreeBuilder::finish).unwrap_or_default();
        ListerOutput { text, nodes, survey: self.survey }
    }

    /// Whether lines are only counted, so that long runs of plain bytes need no lines.
    pub(super) fn is_silent(&self) -> bool {
        matches!(self.output, Output::Nothing)
    }

    fn push_arg(&mut self, name: &str, value: Atom<'_>) -> &mut Self {
        if let Atom::Bytes(bytes) = value
            && let Some(pointer) = self.pointer_to(bytes)
        {
            return self.push_arg(name, Atom::Word(&pointer));
        }
        match &mut self.output {
            Output::Text(text) if self.line.is_some() => text.arg(value),
            Output::Json { writer, .. } if self.line.is_some() => writer.arg(value),
            _ => {}
        }
        self.record_field(name, value)
    }

    fn push_named(&mut self, shown: bool, name: &str, value: Atom<'_>) -> &mut Self {
        match &mut self.output {
            Output::Text(text) if shown => text.named(name, value),
            Output::Json { writer, .. } if shown => writer.named(name, value),
            _ => {}
        }
        self.record_field(name, value)
    }

    #[inline]
    fn record_field(&mut self, name: &str, value: Atom<'_>) -> &mut Self {
        if let (Some(tree), Some(_)) = (&mut self.tree, self.line) {
            tree.add_field(name, value);
        }
        self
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
        self.tree.as_mut()?.innermost()?.fields.last_mut()
    }

    #[inline(always)]
    fn edit_node(&mut self, edit: impl FnOnce(&mut Node)) -> &mut Self {
        let tree = self.tree.as_mut().filter(|_| self.line.is_some());
        if let Some(node) = tree.and_then(TreeBuilder::innermost) {
            edit(node);
        }
        self
    }

    fn end_line(&mut self, opens_block: bool) {
        let Some(line) = self.line.take() else { return };
        if line.is_opaque {
            self.survey.opaque_bytes += self.cursor - line.start;
        }
        match &mut self.output {
            Output::Nothing => {}
            Output::Text(text) => {
                if let Some(node) = self.tree.as_mut().and_then(TreeBuilder::innermost) {
                    text.current_line().clone_into(&mut node.text);
                }
                text.end_line(opens_block);
                if let Some(tree) = self.tree.as_mut().filter(|_| !opens_block) {
                    tree.end_node(text.line_number(), self.cursor);
                }
            }
            Output::Json { writer, .. } => writer.end_line(opens_block),
        }
    }
}
