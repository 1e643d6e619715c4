//! Builds the tree of a listing while its lines are written.

use std::ops::Range;

use super::Atom;
use crate::text::CodePage;
use crate::tree::{Field, Mark, Node};

#[derive(Debug)]
pub(super) struct TreeBuilder {
    code_page: CodePage,
    /// The root, the open blocks and then the current line.
    open: Vec<Node>,
    /// The sorted places of the top-level blocks that get children, unless all do.
    pub(super) unfolded: Option<Vec<usize>>,
}

impl TreeBuilder {
    pub(super) fn new(code_page: CodePage) -> Self {
        Self { code_page, open: vec![Node::default()], unfolded: None }
    }

    /// Whether the top-level block that has just been opened is to get no children.
    pub(super) fn folds_current_block(&self) -> bool {
        let place = self.open.first().map_or(0, |root| root.children.len());
        self.unfolded.as_ref().is_some_and(|unfolded| unfolded.binary_search(&place).is_err())
    }

    /// The node of the current line, or between lines that of the innermost block.
    pub(super) fn innermost(&mut self) -> Option<&mut Node> {
        self.open.last_mut()
    }

    pub(super) fn start_node(&mut self, name: &str, line: usize, offset: usize) {
        self.open.push(node(name, line, offset..offset));
    }

    /// Adds bytes that have no line of their own.
    pub(super) fn add_derived(&mut self, about: &str, line: usize, span: Range<usize>) {
        if let Some(parent) = self.innermost() {
            parent.children.push(Node { mark: Mark::Derived, ..node(about, line, span) });
        }
    }

    pub(super) fn add_field(&mut self, name: &str, value: Atom<'_>) {
        let mut text = String::new();
        value.write_text(self.code_page, &mut text);
        if let Some(node) = self.innermost() {
            let (name, mark) = (name.to_owned(), Mark::Meaning);
            node.fields.push(Field { name, text, meaning: None, span: 0..0, mark });
        }
    }

    /// Ends the innermost node before this line and this offset.
    pub(super) fn end_node(&mut self, line: usize, offset: usize) {
        let [.., parent, node] = &mut self.open[..] else { return };
        node.lines.end = line;
        node.span.end = offset.max(node.span.start);
        // Spare capacity would be a third of a tree's memory.
        node.fields.shrink_to_fit();
        node.children.shrink_to_fit();
        parent.children.push(std::mem::take(node));
        self.open.pop();
    }

    /// The top-level nodes.
    pub(super) fn finish(self) -> Vec<Node> {
        self.open.into_iter().next().map(|root| root.children).unwrap_or_default()
    }
}

fn node(name: &str, line: usize, span: Range<usize>) -> Node {
    Node {
        name: name.to_owned(),
        about: name.to_owned(),
        lines: line..line,
        span,
        ..Node::default()
    }
}
