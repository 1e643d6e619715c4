//! Mistakes that show only along a path. Each search takes time linear in the program.

use std::collections::{BTreeMap, HashSet};
use std::mem::discriminant;

use crate::model::item::{Item, Route};
use crate::model::program::Program;
use crate::model::tracked::jumps_next_turn;
use crate::tables::commands::{Command, Passage};
use opproof_w65816::{Control, Mnemonic};

/// The steps that one entity can take between a program's items, which are named by index.
pub(super) struct Paths<'p> {
    pub(super) program: &'p Program<'p>,
    /// For each item, where it leads. A call leads both into the routine and to the next item.
    onward: Vec<Vec<(Route, usize)>>,
    /// The same steps, listed by their ends.
    back: Vec<Vec<(Route, usize)>>,
    /// For each item, whether it can lead to bytes that were not decoded.
    leaves: Vec<bool>,
}

/// What has become of the loop that a search started in.
#[derive(Clone, Copy)]
enum Loop {
    Running,
    /// The item has begun another loop.
    Replaced(usize),
    /// The item has begun another loop, which has ended.
    Spent(usize),
}

impl<'p> Paths<'p> {
    pub(super) fn new(program: &'p Program<'p>) -> Self {
        let len = program.items.len();
        let (onward, back) = (vec![Vec::new(); len], vec![Vec::new(); len]);
        let mut paths = Self { program, onward, back, leaves: vec![false; len] };
        for index in 0..len {
            // A `return` carries on only after a mistake, and what follows is another routine.
            if paths.passage(index) == Some(Passage::Return) {
                continue;
            }
            for (link, next) in program.successors(index).filter(|it| it.0.route != Route::Start) {
                paths.leaves[index] |= next.is_none();
                paths.onward[index].extend(next.map(|next| (link.route, next)));
                next.into_iter().for_each(|next| paths.back[next].push((link.route, index)));
            }
        }
        paths
    }

    /// Each item that takes the place of a running loop, with the `loop_begin` of that loop.
    /// Leaving a loop early and beginning another is no mistake: its end must be reached after all.
    pub(super) fn nested_loops(&self) -> BTreeMap<usize, usize> {
        let begins = |index| self.command(index) == Some(Command::LoopBegin);
        let ends = |index| self.ends_loop(index);
        let leads_to_loop = self.leading_to(begins, |_| true);
        let calls_loop = |index| self.callees(index).any(|callee| leads_to_loop[callee]);
        let (mut found, mut seen) = (BTreeMap::new(), HashSet::new());
        for outer in self.indices().filter(|&index| begins(index)) {
            let mut pending: Vec<_> = self.local(outer).map(|next| (next, Loop::Running)).collect();
            while let Some((index, state)) = pending.pop() {
                if !seen.insert((index, discriminant(&state))) {
                    continue;
                }
                let state = match state {
                    Loop::Running if ends(index) => continue,
                    Loop::Running if calls_loop(index) => Loop::Spent(index),
                    Loop::Running | Loop::Replaced(_) if begins(index) => Loop::Replaced(index),
                    Loop::Replaced(inner) if ends(index) => Loop::Spent(inner),
                    Loop::Spent(_) if begins(index) => continue,
                    Loop::Spent(inner) if ends(index) => {
                        found.entry(inner).or_insert(outer);
                        continue;
                    }
                    state => state,
                };
                pending.extend(self.local(index).map(|next| (next, state)));
            }
        }
        found
    }

    /// Each `loop_begin` that follows another whose own end no path reaches, with that other one.
    pub(super) fn abandoned_loops(&self) -> BTreeMap<usize, usize> {
        let begins = |index| self.command(index) == Some(Command::LoopBegin);
        let may_end = |index| self.ends_loop(index) || self.leaves[index];
        let leads_to_end = self.leading_to(may_end, |(_, from)| !begins(from));
        let (mut found, mut is_seen) = (BTreeMap::new(), vec![false; self.onward.len()]);
        for outer in self.indices().filter(|&index| begins(index)) {
            let mut pending: Vec<_> =
                self.local(outer).filter(|&next| !leads_to_end[next]).collect();
            while let Some(index) = pending.pop() {
                if begins(index) {
                    found.extend((index != outer).then_some((index, outer)));
                } else if !std::mem::replace(&mut is_seen[index], true) {
                    pending.extend(self.local(index));
                }
            }
        }
        found
    }

    /// Each `call` that overwrites a return point, with the call that set it, and whether a
    /// `return` still needs it.
    pub(super) fn nested_calls(&self) -> BTreeMap<usize, (usize, bool)> {
        let calls = |index| self.passage(index) == Some(Passage::Call);
        let returns = |index| self.passage(index) == Some(Passage::Return);
        let leads_to_return = self.leading_to(returns, |(route, _)| route != Route::Call);
        let (mut found, mut is_seen) = (BTreeMap::new(), vec![false; self.onward.len()]);
        for outer in self.indices().filter(|&index| calls(index)) {
            let mut pending: Vec<_> = self.callees(outer).collect();
            while let Some(index) = pending.pop() {
                if std::mem::replace(&mut is_seen[index], true) {
                    continue;
                }
                if !calls(index) {
                    pending.extend(self.onward[index].iter().map(|&(_, next)| next));
                } else {
                    found.insert(index, (outer, leads_to_return[index]));
                }
            }
        }
        found
    }

    /// The last item of each loop from which no path leads to a pause or to an end.
    pub(super) fn endless_loops(&self) -> Vec<usize> {
        let may_pause = self.leading_to(|index| self.may_pause(index), |_| true);
        // That a routine returns does not get its caller out of a loop.
        let ends = |index: usize| self.onward[index].is_empty();
        let may_end = self.leading_to(ends, |(route, _)| route != Route::Call);
        let is_record = |index: usize| self.program.items[index].item.is_record();
        self.program.loop_ends(|index| !may_pause[index] && !may_end[index] && !is_record(index))
    }

    /// Whether an item can end the turn, or does something of which too little is known.
    fn may_pause(&self, index: usize) -> bool {
        use Passage::*;
        let pauses = match self.program.items[index].item {
            Item::Command(command, _) if command == Command::Choice || jumps_next_turn(command) => {
                true
            }
            Item::Instruction(instruction) => {
                let is_unknown = matches!(
                    instruction.opcode.control(),
                    Control::CallIndirect | Control::JumpIndirect
                );
                is_unknown || instruction.opcode.mnemonic == Mnemonic::Wai
            }
            _ => matches!(
                self.passage(index),
                Some(LoopYield | Yield | Wait | Block | MayEnd | End | Unknown)
            ),
        };
        pauses || self.leaves[index]
    }

    fn ends_loop(&self, index: usize) -> bool {
        matches!(self.passage(index), Some(Passage::Loop | Passage::LoopYield))
    }

    /// For each item, whether it leads to a `goal` by steps whose route and start `by` allows.
    pub(super) fn leading_to(
        &self,
        goal: impl Fn(usize) -> bool,
        by: impl Fn((Route, usize)) -> bool,
    ) -> Vec<bool> {
        let mut leads = vec![false; self.back.len()];
        let mut pending: Vec<_> = self.indices().filter(|&index| goal(index)).collect();
        while let Some(index) = pending.pop() {
            if !std::mem::replace(&mut leads[index], true) {
                pending.extend(self.back[index].iter().filter(|&&step| by(step)).map(|it| it.1));
            }
        }
        leads
    }

    /// The items at which a turn can start: the first, those that something starts, and those to
    /// which nothing before them leads.
    pub(super) fn starts(&self) -> Vec<usize> {
        let links = self.indices().flat_map(|index| self.program.successors(index));
        let started = links.filter(|(link, _)| link.route == Route::Start).filter_map(|it| it.1);
        let is_entry = |&index: &usize| {
            self.back[index].iter().all(|&(route, from)| from >= index && route != Route::Call)
        };
        self.indices().filter(is_entry).chain(started).collect()
    }

    pub(super) fn onward(&self, index: usize) -> &[(Route, usize)] {
        &self.onward[index]
    }

    /// Whether an item can lead to bytes that were not decoded.
    pub(super) fn leaves(&self, index: usize) -> bool {
        self.leaves[index]
    }

    /// Where an item leads within its routine.
    fn local(&self, index: usize) -> impl Iterator<Item = usize> {
        self.onward[index].iter().filter(|step| step.0 != Route::Call).map(|step| step.1)
    }

    pub(super) fn callees(&self, index: usize) -> impl Iterator<Item = usize> {
        self.onward[index].iter().filter(|step| step.0 == Route::Call).map(|step| step.1)
    }

    fn indices(&self) -> std::ops::Range<usize> {
        0..self.onward.len()
    }

    fn passage(&self, index: usize) -> Option<Passage> {
        self.program.items[index].item.passage(&self.program.commands)
    }

    fn command(&self, index: usize) -> Option<Command> {
        match self.program.items[index].item {
            Item::Command(command, _) => Some(command),
            _ => None,
        }
    }
}
