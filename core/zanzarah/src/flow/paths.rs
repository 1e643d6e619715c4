//! Where each instruction of a program can lead, whatever the state of the game.
//!
//! Where waitForUser resumes depends on what earlier lines left pending, so the walk carries that.

use std::collections::{BTreeSet, HashSet};

use crate::limits;
use crate::model::{LabelSearch, Program};
use crate::tables::{Command, Control, Slot};

pub(crate) struct Paths {
    /// For each instruction, where it can go on. The end is the place after the last one.
    pub(crate) edges: Vec<BTreeSet<(usize, Way)>>,
    pub(crate) reached: Vec<bool>,
    /// Whether the walk stayed within its limit. If not, more may be reachable.
    pub(crate) is_complete: bool,
    /// Whether the lines that nothing reaches got their edges within that limit too.
    pub(crate) has_all_edges: bool,
}

/// Why an edge is taken.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Way {
    On,
    Named(&'static str),
    Label(i32),
    /// The player picks the choice that this instruction added.
    Choice(usize),
}

/// What is pending for the next waitForUser.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Pending {
    page: bool,
    /// The labels of Yes and No, if pages have those buttons.
    yes_no: Option<(i32, i32)>,
    shop: bool,
    lottery: bool,
    /// One of the choices. The walk forks to follow each, so it need not carry sets of them.
    choice: Option<usize>,
}

/// The ways on from one instruction.
struct Onward<'p> {
    program: &'p Program,
    search: LabelSearch,
    next: usize,
    pending: Pending,
    ways: Vec<(usize, Way, Pending)>,
}

impl Paths {
    pub(crate) fn of(program: &Program, search: LabelSearch) -> Self {
        let len = program.instructions.len();
        let (edges, reached) = (vec![BTreeSet::new(); len], vec![false; len]);
        let mut paths = Self { edges, reached, is_complete: true, has_all_edges: false };
        let mut work = limits::FLOW_WORK_PER_LINE.saturating_mul(len);
        paths.walk(program, search, &mut work);
        // Lines that nothing reaches still get their edges, for the graph.
        for at in (0..len).filter(|&at| !paths.reached[at]) {
            let ways = Onward::from(program, search, at, Pending::default());
            paths.edges[at].extend(ways.iter().map(|&(to, way, _)| (to, way)));
            let Some(left) = work.checked_sub(ways.len()) else { return paths };
            work = left;
        }
        paths.has_all_edges = paths.is_complete;
        paths
    }

    fn walk(&mut self, program: &Program, search: LabelSearch, work: &mut usize) {
        let (mut open, mut seen) = (vec![(0, Pending::default())], HashSet::new());
        while let Some((at, pending)) = open.pop() {
            if at == self.reached.len() || !seen.insert((at, pending)) {
                continue;
            }
            self.reached[at] = true;
            let ways = Onward::from(program, search, at, pending);
            let Some(left) = work.checked_sub(ways.len()) else {
                self.is_complete = false;
                return;
            };
            *work = left;
            for (to, way, pending) in ways {
                self.edges[at].insert((to, way));
                open.push((to, pending));
            }
        }
    }
}

impl<'p> Onward<'p> {
    fn from(
        program: &'p Program,
        search: LabelSearch,
        at: usize,
        pending: Pending,
    ) -> Vec<(usize, Way, Pending)> {
        let instruction = &program.instructions[at];
        let mut onward = Self { program, search, next: at + 1, pending, ways: Vec::new() };
        match (instruction.control(program.slot.context()), instruction.command) {
            (Control::End | Control::Halt, _) => {}
            // Update replaces Init at its first pause.
            (Control::Pause, _) if program.slot == Slot::Init => {}
            (Control::Condition, _) => {
                onward.go(at + 1, Way::Named("true"));
                onward.go(instruction.skip_to, Way::Named("false"));
            }
            (Control::Skip, _) => onward.go(instruction.skip_to, Way::On),
            (_, Some(command)) => onward.follow(command, instruction.ints()),
            (_, None) => onward.go(at + 1, Way::On),
        }
        onward.ways
    }

    fn follow(&mut self, command: Command, [first, second, third]: [i32; 3]) {
        match command {
            Command::Goto => return self.jump(first, Way::On),
            Command::GotoRandomLabel => {
                let is_drawn = |label: &&i32| i64::from(**label) - i64::from(second) < first.into();
                let labels = self.program.labels.range(second..).map(|(label, _)| label);
                return labels.take_while(is_drawn).for_each(|&l| self.jump(l, Way::Label(l)));
            }
            Command::GotoLabelByRandom => {
                if first < 100 {
                    self.jump(second, Way::Named("jump"));
                }
                if first > 0 {
                    self.go(self.next, Way::Named("stay"));
                }
                return;
            }
            Command::SubGame => {
                self.jump(third, Way::Named("solved"));
                return self.go(self.next, Way::Named("cancelled"));
            }
            Command::WaitForUser => return self.serve(),
            Command::Choice => {
                if self.pending.choice.is_some() {
                    self.go(self.next, Way::On);
                }
                self.pending.choice = Some(self.next - 1);
            }
            Command::Talk => self.pending.page = true,
            Command::SetTalkLabels => self.pending.yes_no = (third == 1).then_some((first, second)),
            Command::TradingCurrency => self.pending.shop = true,
            Command::SetupGambling => self.pending.lottery |= first > 0,
            _ => {}
        }
        self.go(self.next, Way::On);
    }

    /// Follows waitForUser, which serves the first thing that is pending.
    fn serve(&mut self) {
        let pending = &mut self.pending;
        if std::mem::take(&mut pending.page) {
            pending.choice = None;
            if let Some((yes, no)) = pending.yes_no {
                self.jump(yes, Way::Named("Yes"));
                return self.jump(no, Way::Named("No"));
            }
        } else if !std::mem::take(&mut pending.shop)
            && !std::mem::take(&mut pending.lottery)
            && let Some(choice) = pending.choice.take()
        {
            return self.jump(self.program.instructions[choice].int(0), Way::Choice(choice));
        }
        self.go(self.next, Way::On);
    }

    fn jump(&mut self, label: i32, way: Way) {
        if let Some(to) = self.program.target(label, self.next, self.search) {
            self.go(to, way);
        }
    }

    fn go(&mut self, to: usize, way: Way) {
        self.ways.push((to, way, self.pending));
    }
}
