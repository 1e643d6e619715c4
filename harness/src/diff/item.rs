//! A node of a tree, with the digests by which it is compared.

use std::hash::{DefaultHasher, Hash, Hasher};

use opproof_base::tree::{Field, Mark, Node};

use super::{FieldDiff, Kind};
use crate::text_diff::cut;

const TITLE_CHARACTERS: usize = 80;

/// A node that has a line, with those in its block.
#[derive(Debug)]
pub(super) struct Item<'t> {
    pub(super) node: &'t Node,
    /// Its lines in the listing.
    lines: &'t [&'t str],
    pub(super) children: Vec<Item<'t>>,
    /// The digest of all that it and its block say.
    pub(super) exact: u64,
    /// Whether it means the same at any place among its siblings, although it has no key.
    pub(super) is_unordered: bool,
}

impl<'t> Item<'t> {
    /// The items of a tree's top-level `nodes`. Those whose names are `unordered` may stand anywhere.
    pub(super) fn top(nodes: &'t [Node], listing: &'t [&'t str], unordered: &[&str]) -> Vec<Self> {
        let mut items = Self::list(nodes, listing);
        items.iter_mut().for_each(|item| item.is_unordered = unordered.contains(&&*item.node.name));
        items
    }

    /// The items of `nodes`, given the lines of their listing.
    fn list(nodes: &'t [Node], listing: &'t [&'t str]) -> Vec<Self> {
        let listed = nodes.iter().filter(|node| !node.text.is_empty());
        listed.map(|node| Self::new(node, listing)).collect()
    }

    fn new(node: &'t Node, listing: &'t [&'t str]) -> Self {
        let children = Self::list(&node.children, listing);
        let exact = digest(&node.text, children.iter().map(|child| child.exact));
        let lines = listing.get(node.lines.clone()).unwrap_or_default();
        Self { node, lines, children, exact, is_unordered: false }
    }

    /// The digest of what it and its block mean, without junk and spelling.
    pub(super) fn meaning(&self) -> u64 {
        let own: Vec<_> =
            values(self.node, Kind::Meaning).chain(values(self.node, Kind::Opaque)).collect();
        let meant = self.children.iter().filter(|child| child.kind().matters());
        digest((&self.node.about, self.node.op, own), meant.map(Self::meaning))
    }

    pub(super) fn is_block(&self) -> bool {
        self.lines.len() > 1
    }

    /// Whether it and its block have the very lines of `other`, comments included.
    pub(super) fn has_lines_of(&self, other: &Self) -> bool {
        self.lines == other.lines
    }

    pub(super) fn holds_the_same_as(&self, other: &Self) -> bool {
        let (own, others) = (self.children.iter(), other.children.iter());
        !self.children.is_empty() && own.map(|c| c.exact).eq(others.map(|c| c.exact))
    }

    /// What tells it from its siblings, if anything does.
    pub(super) fn identity(&self) -> Option<(&'t str, &'t str)> {
        Some((&self.node.about, self.node.key.as_deref()?))
    }

    /// The digests of its parts, sorted. The more of them two items share, the more alike they are.
    pub(super) fn features(&self) -> Vec<u64> {
        let fields = self.node.fields.iter().map(|field| digest((&field.name, &field.text), []));
        let mut features: Vec<_> = self.children.iter().map(Self::meaning).chain(fields).collect();
        features.sort_unstable();
        features
    }

    /// What it amounts to if it is added or removed.
    pub(super) fn kind(&self) -> Kind {
        kind_of(self.node.mark)
    }

    /// What it amounts to that its own line has become that of `new`.
    pub(super) fn kind_of_edit(&self, new: &Self) -> Kind {
        let differs = |kind| !values(self.node, kind).eq(values(new.node, kind));
        let mut kinds = [Kind::Meaning, Kind::Opaque, Kind::Junk].into_iter();
        let is_renamed = self.node.about != new.node.about || self.node.op != new.node.op;
        let kind = kinds.find(|&kind| is_renamed || differs(kind)).unwrap_or(Kind::Spelling);
        kind.min(self.kind().max(new.kind()))
    }

    /// The values of its own line that `new` has otherwise.
    pub(super) fn edited_fields(&self, new: &Self) -> Vec<FieldDiff> {
        let (old, new) = (&self.node.fields, &new.node.fields);
        let keys = |fields: &'_ [Field]| -> Vec<u64> {
            fields.iter().map(|field| digest((&field.name, &field.text), [])).collect()
        };
        let mut edited = Vec::new();
        for (removed, added) in super::changed_runs(&keys(old), &keys(new)) {
            let mut added = new[added].iter().peekable();
            for field in &old[removed] {
                let new = added.next_if(|new| new.name == field.name).map(|new| new.text.clone());
                let (name, old) = (field.name.clone(), Some(field.text.clone()));
                edited.push(FieldDiff { name, old, new });
            }
            edited.extend(added.map(|field| FieldDiff {
                name: field.name.clone(),
                old: None,
                new: Some(field.text.clone()),
            }));
        }
        edited
    }

    /// Its own line, with its comment.
    pub(super) fn line(&self) -> String {
        self.lines.first().map_or("", |line| line.trim_start()).to_owned()
    }

    /// Its line and those of its block, without the indentation that they share.
    pub(super) fn all_lines(&self) -> impl Iterator<Item = String> {
        let indent = self.lines.first().map_or(0, |line| line.len() - line.trim_start().len());
        let unindented = move |line: &&'t str| {
            line[indent.min(line.len() - line.trim_start_matches(' ').len())..].to_owned()
        };
        self.lines.iter().map(unindented)
    }

    /// How a heading names it. A comment can say more than a key, such as the name of an NPC.
    pub(super) fn title(&self) -> String {
        let node = self.node;
        let title = if node.key.is_some() { node.title() } else { node.text.clone() };
        let line = self.line();
        let comment = line.get(node.text.len()..).and_then(|rest| rest.split_once("// "));
        match comment.filter(|(_, comment)| !comment.starts_with("warning")) {
            Some((_, comment)) => cut(&format!("{title} ({comment})"), TITLE_CHARACTERS),
            None => cut(&title, TITLE_CHARACTERS),
        }
    }
}

fn kind_of(mark: Mark) -> Kind {
    match mark {
        Mark::Derived | Mark::Spelling => Kind::Spelling,
        Mark::Junk => Kind::Junk,
        Mark::Opaque => Kind::Opaque,
        _ => Kind::Meaning,
    }
}

/// The names and values of a line's fields of one kind, each in its usual spelling.
fn values(node: &Node, kind: Kind) -> impl Iterator<Item = (&str, &str)> {
    let fields = node.fields.iter().filter(move |field| kind_of(field.mark) == kind);
    fields.map(|field| (field.name.as_str(), field.meaning.as_deref().unwrap_or(&field.text)))
}

pub(super) fn digest(own: impl Hash, parts: impl IntoIterator<Item = u64>) -> u64 {
    let mut hasher = DefaultHasher::new();
    own.hash(&mut hasher);
    parts.into_iter().for_each(|part| hasher.write_u64(part));
    hasher.finish()
}
