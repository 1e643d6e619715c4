//! Says in a format's own terms what a tool changed, and groups the changes by cause.

use std::collections::{BTreeMap, HashMap, VecDeque};

use opproof_base::bytes::first_difference;
use opproof_base::text::excerpt;
use opproof_base::tree::{Mark, Node, Tree};
use opproof_base::{Op, Site, limits};

use super::trial::{Problem, Sample};
use super::wording::{self, Change};
use crate::diff::changed_runs;
use crate::symptom::outline;

/// The largest file whose differences are explained. Its tree takes many times its size in memory.
const TREE_BYTES: usize = 8 * limits::WHOLE_LISTING_BYTES;

/// The causes for which `written` is not the valid file that the tool was given.
pub(super) fn explain(sample: &Sample, written: &[u8]) -> Vec<Problem> {
    let offset = first_difference(&sample.bytes, written).unwrap_or(0);
    let sizes = format!("{} bytes come back for {}", written.len(), sample.bytes.len());
    let whole =
        |cause: &str, example| Problem { offset, example, ..Problem::differs(cause.into()) };
    let tree = |bytes: &[u8]| {
        sample.codec.decode(bytes, &sample.options).map(|document| document.tree(Site::alone()))
    };
    let is_listed = !sample.codec.is_suite() && sample.bytes.len().max(written.len()) <= TREE_BYTES;
    let Some(old) = is_listed.then(|| tree(&sample.bytes).ok()).flatten() else {
        return vec![whole("other bytes come back", sizes)];
    };
    let mut unexplained = match tree(written) {
        _ if written.is_empty() => whole("nothing comes back", sizes),
        Err(_) if offset == written.len() => whole("the file is cut short", sizes),
        Err(error) => {
            let cause =
                format!("what comes back is invalid: {}", outline(innermost(error.message())));
            Problem { refusal: Some(error.id()), ..whole(&cause, error.to_string()) }
        }
        Ok(new) => match Comparison::of(&old, &new) {
            problems if problems.is_empty() => whole(&unlisted_change(&old, offset), sizes),
            problems => return problems,
        },
    };
    // With no part of the file known to be safe, none of its rows counts as kept.
    unexplained.ops = old.survey.ops.iter().map(|&(op, _)| op).collect();
    vec![unexplained]
}

/// The last clause of an error. It only words the cause, which lists of known failures hold as text.
fn innermost(message: &str) -> &str {
    message.rsplit(": ").next().unwrap_or(message)
}

/// The cause where the listings are the same, as when a count or padding has changed.
fn unlisted_change(tree: &Tree, offset: usize) -> String {
    match tree.locate(offset) {
        Some(place) => wording::cause(Change::Altered, place.node, place.field),
        None => "it adds bytes at the end".to_owned(),
    }
}

/// The block and the instruction around a change.
#[derive(Clone, Copy, Default)]
struct Enclosing<'t> {
    /// The outermost block with a key around it, by which changes are counted.
    top: Option<&'t Node>,
    op: Option<Op>,
}

/// The problems by cause, each with the last block that it was counted in.
#[derive(Default)]
struct Comparison<'t>(BTreeMap<String, (Problem, Option<&'t Node>)>);

impl<'t> Comparison<'t> {
    fn of(old: &'t Tree, new: &'t Tree) -> Vec<Problem> {
        let mut comparison = Self::default();
        comparison.blocks(&old.nodes, &new.nodes, Enclosing::default());
        let mut problems: Vec<_> = comparison.0.into_values().map(|(problem, _)| problem).collect();
        problems.sort_by_key(|problem| problem.offset);
        problems
    }

    /// Lines that are only spelling come and go freely, and must not put the others out of step.
    fn blocks(&mut self, old: &'t [Node], new: &'t [Node], within: Enclosing<'t>) {
        let split = |nodes: &'t [Node]| -> (Vec<_>, Vec<_>) {
            let listed = nodes.iter().filter(|node| node.mark != Mark::Derived);
            listed.partition(|node| node.mark != Mark::Spelling)
        };
        let (old, new) = (split(old), split(new));
        self.lines(&old.0, &new.0, within);
        self.lines(&old.1, &new.1, within);
    }

    fn lines(&mut self, old: &[&'t Node], new: &[&'t Node], within: Enclosing<'t>) {
        let in_order = |a: &&Node, b: &&Node| identity(a) == identity(b);
        if old.len() == new.len() && old.iter().zip(new).all(|(a, b)| in_order(a, b)) {
            return old.iter().zip(new).for_each(|(old, new)| self.nodes(old, new, within));
        }
        let lines = |nodes: &[&'t Node]| -> Vec<_> {
            nodes.iter().map(|node| (&node.name, node.key.as_ref().unwrap_or(&node.text))).collect()
        };
        let (mut lost, mut added) = (Vec::<&Node>::new(), Vec::<&Node>::new());
        let mut done = (0, 0);
        let end = (old.len()..old.len(), new.len()..new.len());
        for (from, to) in changed_runs(&lines(old), &lines(new)).into_iter().chain([end]) {
            let aligned = old[done.0..from.start].iter().zip(&new[done.1..to.start]);
            aligned.for_each(|(old, new)| self.nodes(old, new, within));
            done = (from.end, to.end);
            lost.extend(&old[from]);
            added.extend(&new[to]);
        }
        self.unaligned(&lost, &added, within);
    }

    /// Pairs nodes by their names and keys, wherever they stand.
    fn unaligned(&mut self, old: &[&'t Node], new: &[&'t Node], within: Enclosing<'t>) {
        let mut waiting: HashMap<_, VecDeque<usize>> = HashMap::new();
        for (index, node) in new.iter().enumerate() {
            waiting.entry(identity(node)).or_default().push_back(index);
        }
        let (mut added, mut lost): (Vec<_>, _) =
            (new.iter().copied().map(Some).collect(), Vec::new());
        let mut first_kept = None;
        let changes_before = self.changes();
        for &node in old {
            let twin = waiting.get_mut(&identity(node)).and_then(VecDeque::pop_front);
            match twin.and_then(|index| added[index].take()) {
                Some(twin) => self.nodes(first_kept.insert(node), twin, within),
                None => lost.push(node),
            }
        }
        let added: Vec<_> = added.into_iter().flatten().collect();
        if lost.len() == added.len() {
            lost.iter().zip(&added).for_each(|(old, new)| self.nodes(old, new, within));
        } else {
            lost.iter().for_each(|node| self.whole(node, Change::Lost, within));
            added.iter().for_each(|node| self.whole(node, Change::Added, within));
        }
        if let Some(node) = first_kept.filter(|_| self.changes() == changes_before) {
            self.whole(node, Change::Moved, within);
        }
    }

    fn nodes(&mut self, old: &'t Node, new: &'t Node, within: Enclosing<'t>) {
        let within = within.enter(old);
        let example = || format!("`{}` comes back as `{}`", excerpt(&old.text), excerpt(&new.text));
        if old.name != new.name {
            let cause = wording::cause(Change::Replaced, old, None);
            return self.record(cause, old.span.start, within, example);
        }
        let mut others: Vec<_> = new.fields.iter().filter(|f| f.mark != Mark::Derived).collect();
        let mut changes = Vec::new();
        for field in old.fields.iter().filter(|field| field.mark != Mark::Derived) {
            match others.iter().position(|other| other.name == field.name) {
                Some(index) if others.remove(index).text == field.text => {}
                Some(_) => changes.push((field, Change::Altered)),
                None => changes.push((field, Change::Lost)),
            }
        }
        changes.extend(others.into_iter().map(|field| (field, Change::Added)));
        for (field, change) in changes {
            let offset = if field.span.is_empty() { old.span.start } else { field.span.start };
            self.record(wording::cause(change, old, Some(field)), offset, within, example);
        }
        self.blocks(&old.children, &new.children, within);
    }

    fn whole(&mut self, node: &'t Node, change: Change, within: Enclosing<'t>) {
        let cause = wording::cause(change, node, None);
        let example = || format!("it {change} `{}`", excerpt(&node.text));
        self.record(cause, node.span.start, within.enter(node), example);
    }

    fn record(
        &mut self,
        cause: String,
        offset: usize,
        within: Enclosing<'t>,
        example: impl Fn() -> String,
    ) {
        let unit = within.top.map(|top| top.about.as_str());
        let (problem, counted_in) = self.0.entry(cause).or_insert_with_key(|cause| {
            let (example, unit) = (example(), unit.map(str::to_owned));
            (Problem { offset, example, unit, count: 0, ..Problem::differs(cause.clone()) }, None)
        });
        let is_counted = counted_in.zip(within.top).is_some_and(|(a, b)| std::ptr::eq(a, b));
        problem.count += usize::from(!is_counted);
        problem.unit.take_if(|first| Some(first.as_str()) != unit);
        problem.ops.extend(within.op);
        *counted_in = within.top;
    }

    fn changes(&self) -> usize {
        self.0.values().map(|(problem, _)| problem.count).sum()
    }
}

impl<'t> Enclosing<'t> {
    fn enter(self, node: &'t Node) -> Self {
        let block = Some(node).filter(|node| node.key.is_some() && !node.children.is_empty());
        Self { top: self.top.or(block), op: node.op.or(self.op) }
    }
}

fn identity(node: &Node) -> (&str, Option<&str>) {
    (&node.name, node.key.as_deref())
}
