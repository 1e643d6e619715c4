//! Walks two trees side by side, and gathers what differs into hunks.

use opproof_base::Behaviour;

use super::item::Item;
use super::labels::is_label;
use super::matching::{Fate, fates};
use super::moves::LoneBlock;
use super::{Hunk, Kind};

/// The hunks between two trees.
#[derive(Debug, Default)]
pub(super) struct Changes {
    pub(super) hunks: Vec<Hunk>,
    /// The old and the new name of each program whose meaning has changed.
    pub(super) programs: Vec<[String; 2]>,
    /// Whether a changed line is a row that can run.
    pub(super) touches_code: bool,
    /// The titles of the blocks that the walk is in, each with the last label in it.
    within: Vec<String>,
    /// Whether the last hunk is of lines that reach up to where the walk is.
    is_open: bool,
}

impl Changes {
    pub(super) fn between(old: &[Item<'_>], new: &[Item<'_>]) -> Self {
        let mut changes = Self::default();
        changes.block(old, new);
        changes
    }

    fn block(&mut self, old: &[Item<'_>], new: &[Item<'_>]) {
        self.follow(fates(old, new), old, new);
    }

    /// Adds the hunks for what became of some items of a block.
    pub(super) fn follow(&mut self, fates: Vec<Fate>, old: &[Item<'_>], new: &[Item<'_>]) {
        let (mut unchanged, depth) = (None, self.within.len());
        self.is_open = false;
        for fate in fates {
            if let Fate::Kept(_, b) = fate
                && is_label(new[b].node)
            {
                self.within.truncate(depth);
                self.within.push(new[b].title());
            }
            let first_hunk = self.hunks.len();
            match fate {
                Fate::Kept(a, b) if old[a].exact == new[b].exact => {
                    // Lines with keys need no context to be found.
                    unchanged = Some(&new[b]).filter(|i| !i.is_block() && i.node.key.is_none());
                    if let Some(hunk) = self.hunks.last_mut().filter(|_| self.is_open) {
                        hunk.after = unchanged.map(Item::line);
                    }
                    self.is_open = false;
                    continue;
                }
                Fate::Kept(a, b) => self.edit(&old[a], &new[b]),
                Fate::Moved(a, b) => self.relocate((a, &old[a]), (b, &new[b])),
                Fate::Removed(a) => self.replace(Some(&old[a]), None),
                Fate::Added(b) => self.replace(None, Some(&new[b])),
            }
            if let Some(hunk) = self.hunks.get_mut(first_hunk).filter(|_| self.is_open) {
                hunk.before = unchanged.map(Item::line);
            }
            unchanged = None;
        }
        self.within.truncate(depth);
        self.is_open = false;
    }

    fn edit(&mut self, old: &Item<'_>, new: &Item<'_>) {
        let first_hunk = self.hunks.len();
        if old.node.text != new.node.text {
            let hunk = self.hunk(old.kind_of_edit(new), Some(old), Some(new));
            hunk.removed.push(old.line());
            hunk.added.push(new.line());
            hunk.fields.extend(old.edited_fields(new));
        }
        if old.is_block() || new.is_block() {
            self.within.push(new.title());
            self.block(&old.children, &new.children);
            self.within.pop();
        }
        if let (Some(old), Some(new)) = (&old.node.program, &new.node.program)
            && self.hunks[first_hunk..].iter().any(|hunk| hunk.kind.matters())
        {
            self.programs.push([old.clone(), new.clone()]);
        }
    }

    fn relocate(&mut self, (from, old): (usize, &Item<'_>), (to, new): (usize, &Item<'_>)) {
        let kind = if is_label(new.node) { Kind::Meaning } else { Kind::Order };
        let hunk = self.hunk(kind, Some(old), Some(new));
        hunk.removed.push(format!("{}  // in place {}", old.node.text, from + 1));
        hunk.added.push(format!("{}  // in place {}", new.node.text, to + 1));
        if old.exact != new.exact {
            self.edit(old, new);
        }
    }

    /// Records an item that is on one side only.
    fn replace(&mut self, old: Option<&Item<'_>>, new: Option<&Item<'_>>) {
        let kind = old.or(new).map(Item::kind).unwrap_or_default();
        let hunk = self.hunk(kind, old, new);
        let block = old.or(new).filter(|item| item.is_block() && item.node.key.is_some());
        hunk.lone_block = block.map(|b| LoneBlock { title: b.node.title(), meaning: b.meaning() });
        hunk.removed.extend(old.into_iter().flat_map(Item::all_lines));
        hunk.added.extend(new.into_iter().flat_map(Item::all_lines));
    }

    /// The hunk for a change. A block, and a part that can be traced, gets one under its own title.
    fn hunk(&mut self, kind: Kind, old: Option<&Item<'_>>, new: Option<&Item<'_>>) -> &mut Hunk {
        let titled = new.or(old).filter(|item| item.is_block() || item.node.program.is_some());
        let mut ops = old.iter().chain(&new).filter_map(|item| item.node.op);
        self.touches_code |= ops.any(|op| op.row().behaviour != Behaviour::Data);
        let goes_on = self.is_open && self.hunks.last().is_some_and(|hunk| hunk.kind == kind);
        if titled.is_some() || !goes_on {
            let within = self.within.iter().cloned().chain(titled.map(Item::title)).collect();
            self.hunks.push(Hunk { within, kind, ..Hunk::default() });
        }
        self.is_open = titled.is_none();
        let last = self.hunks.len() - 1;
        let hunk = &mut self.hunks[last];
        hunk.old_offset = hunk.old_offset.or(old.map(|item| item.node.span.start));
        hunk.new_offset = hunk.new_offset.or(new.map(|item| item.node.span.start));
        hunk
    }
}
