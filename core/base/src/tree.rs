//! A decoded file as keyed nodes with byte spans, one for each line of its listing.
//!
//! Naming the field at an offset, diff, shrink and the grouping of differences use only this.

use std::ops::Range;

use crate::Op;
use crate::listing::Survey;

/// A listing and its structure.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Tree {
    /// The listing, head and comments included.
    pub listing: String,
    /// The top-level nodes.
    pub nodes: Vec<Node>,
    /// What was counted on the way.
    pub survey: Survey,
}

/// A line of a listing with the block that it opens, or bytes that have no line.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Node {
    /// The line's first word.
    pub name: String,
    /// What kind of thing it is, in a few words, such as `reference cell`. By default its name.
    pub about: String,
    /// What tells it from its siblings whatever their order, such as a UID. Keys can repeat.
    pub key: Option<String>,
    /// The line, without indentation, brace or comment. It is empty if there is no line.
    pub text: String,
    /// Its lines in the listing, counted from 0, with those of its block.
    pub lines: Range<usize>,
    /// Its bytes in the file, with those of its block.
    pub span: Range<usize>,
    /// What its bytes count for.
    pub mark: Mark,
    /// The values on its line, and those that the line leaves out.
    pub fields: Vec<Field>,
    /// The row that it is.
    pub op: Option<Op>,
    /// The name by which it can be traced, if it is a program.
    pub program: Option<String>,
    /// The nodes of its block.
    pub children: Vec<Node>,
}

/// One value of a node.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Field {
    /// What the format calls it, even where the listing shows only the value.
    pub name: String,
    /// Its value as the listing spells it.
    pub text: String,
    /// Its value in the usual spelling, where a file can spell it in several ways.
    pub meaning: Option<String>,
    /// Its bytes in the file. The range is empty if they are not known.
    pub span: Range<usize>,
    /// What its bytes count for.
    pub mark: Mark,
}

/// What bytes count for.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Mark {
    /// The game acts on them.
    #[default]
    Meaning,
    /// They follow from the rest, as counts, sizes and bitmaps do.
    Derived,
    /// They are one of several ways to say the same, as line ends are.
    Spelling,
    /// They mean nothing, and are kept as they are.
    Junk,
    /// They are carried without being understood.
    Opaque,
}

/// What lies at an offset.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Located<'t> {
    /// The blocks around the node, outermost first.
    pub parents: Vec<&'t Node>,
    /// The innermost node that holds the offset.
    pub node: &'t Node,
    /// The field, if one is known to hold the offset.
    pub field: Option<&'t Field>,
}

impl Tree {
    /// The smallest node or field that holds the byte at `offset`.
    pub fn locate(&self, offset: usize) -> Option<Located<'_>> {
        locate(&self.nodes, offset)
    }

    /// As [`Tree::locate`], for asking often. If a binary search finds a top-level node that holds
    /// the byte, it looks no further than in that node.
    pub fn locate_by_span(&self, offset: usize) -> Option<Located<'_>> {
        let index = self.nodes.partition_point(|node| node.span.end <= offset);
        let likely = self.nodes.get(index..=index).and_then(|node| locate(node, offset));
        likely.or_else(|| self.locate(offset))
    }

    /// Visits every node in listing order, with the blocks around it.
    pub fn walk<'t>(&'t self, visit: &mut dyn FnMut(&[&'t Node], &'t Node)) {
        walk(&self.nodes, &mut Vec::new(), visit);
    }
}

fn locate(nodes: &[Node], offset: usize) -> Option<Located<'_>> {
    let mut best: Option<(usize, Located<'_>)> = None;
    walk(nodes, &mut Vec::new(), &mut |parents, node| {
        let fields = node.fields.iter().map(|field| (&field.span, Some(field)));
        for (span, field) in std::iter::once((&node.span, None)).chain(fields) {
            if span.contains(&offset) && best.as_ref().is_none_or(|(len, _)| span.len() <= *len) {
                best = Some((span.len(), Located { parents: parents.to_vec(), node, field }));
            }
        }
    });
    best.map(|(_, located)| located)
}

fn walk<'t>(
    nodes: &'t [Node],
    parents: &mut Vec<&'t Node>,
    visit: &mut dyn FnMut(&[&'t Node], &'t Node),
) {
    for node in nodes {
        visit(parents, node);
        parents.push(node);
        walk(&node.children, parents, visit);
        parents.pop();
    }
}

impl Node {
    /// How a heading or a path names it: its kind and its key.
    pub fn title(&self) -> String {
        match &self.key {
            Some(key) => format!("{} {key}", self.about),
            None => self.about.clone(),
        }
    }
}

impl std::fmt::Display for Located<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        for parent in &self.parents {
            write!(f, "{} > ", parent.title())?;
        }
        match self.node.text.as_str() {
            "" => f.write_str(&self.node.about)?,
            text => write!(f, "`{}`", crate::text::excerpt(text))?,
        }
        self.field.map_or(Ok(()), |field| write!(f, ", field {}", field.name))
    }
}
