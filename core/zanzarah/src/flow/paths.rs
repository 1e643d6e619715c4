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
    /// The talk commands whose page some waitForUser opens.
    pub(crate) shown_pages: BTreeSet<usize>,
    /// The offers that some path reaches with no shop started.
    pub(crate) stray_offers: BTreeSet<usize>,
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
    /// The talk command that queued the page.
    page: Option<usize>,
    /// The labels of Yes and No, if pages have those buttons.
    yes_no: Option<(i32, i32)>,
    shop: bool,
    lottery: bool,
    /// One of the choices. The walk forks to follow each, so it need not carry sets of them.
    choice: Option<usize>,
}

/// The ways on from one instruction.
struct Successors<'p> {
    program: &'p Program,
    search: LabelSearch,
    next: usize,
    pending: Pending,
    ways: &'p mut Vec<(usize, Way, Pending)>,
}

impl Paths {
    pub(crate) fn of(program: &Program, search: LabelSearch) -> Self {
        let len = program.instructions.len();
        let (edges, reached) = (vec![BTreeSet::new(); len], vec![false; len]);
        let (shown_pages, stray_offers) = Default::default();
        let mut paths = Self {
            edges,
            reached,
            shown_pages,
            stray_offers,
            is_complete: true,
            has_all_edges: false,
        };
        let mut work = limits::FLOW_WORK_PER_LINE.saturating_mul(len);
        paths.walk(program, search, &mut work);
        // Lines that nothing reaches still get their edges, for the graph.
        let mut ways = Vec::new();
        for at in (0..len).filter(|&at| !paths.reached[at]) {
            Successors::find(program, search, at, Pending::default(), &mut ways);
            paths.edges[at].extend(ways.iter().map(|&(to, way, _)| (to, way)));
            let Some(left) = work.checked_sub(ways.len()) else { return paths };
            work = left;
        }
        paths.has_all_edges = paths.is_complete;
        paths
    }

    fn walk(&mut self, program: &Program, search: LabelSearch, work: &mut usize) {
        let (mut open, mut seen) = (vec![(0, Pending::default())], HashSet::new());
        // Most lines are reached in one state only, so the first of each is kept outside the set.
        let (mut first_seen, mut ways) = (vec![None; self.reached.len()], Vec::new());
        while let Some((at, pending)) = open.pop() {
            let Some(first) = first_seen.get_mut(at) else { continue };
            if first.is_some_and(|first| first == pending || !seen.insert((at, pending))) {
                continue;
            }
            first.get_or_insert(pending);
            self.reached[at] = true;
            match program.instructions[at].command {
                Some(Command::WaitForUser) => self.shown_pages.extend(pending.page),
                Some(Command::TradingItem | Command::TradingSpell | Command::TradingWizform)
                    if !pending.shop =>
                {
                    self.stray_offers.insert(at);
                }
                _ => {}
            }
            Successors::find(program, search, at, pending, &mut ways);
            let Some(left) = work.checked_sub(ways.len()) else {
                self.is_complete = false;
                return;
            };
            *work = left;
            for &(to, way, pending) in &ways {
                self.edges[at].insert((to, way));
                open.push((to, pending));
            }
        }
    }
}

impl<'p> Successors<'p> {
    /// Fills `ways` with where the instruction `at` leads, and what is pending there.
    fn find(
        program: &'p Program,
        search: LabelSearch,
        at: usize,
        pending: Pending,
        ways: &'p mut Vec<(usize, Way, Pending)>,
    ) {
        ways.clear();
        let instruction = &program.instructions[at];
        let mut successors = Self { program, search, next: at + 1, pending, ways };
        match (instruction.control(program.slot.context()), instruction.command) {
            (Control::End | Control::Halt, _) => {}
            // Update replaces Init at its first pause.
            (Control::Pause, _) if program.slot == Slot::Init => {}
            (Control::Condition, _) => {
                successors.go(at + 1, Way::Named("true"));
                successors.go(instruction.skip_to, Way::Named("false"));
            }
            (Control::Skip, _) => successors.go(instruction.skip_to, Way::On),
            (_, Some(command)) => successors.follow(command, instruction.ints()),
            (_, None) => successors.go(at + 1, Way::On),
        }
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
                self.pending.choice = None;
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
            Command::Talk => self.pending.page = Some(self.next - 1),
            Command::SetTalkLabels => self.pending.yes_no = (third == 1).then_some((first, second)),
            Command::TradingCurrency => self.pending.shop = true,
            Command::SetupGambling => self.pending.lottery |= first > 0,
            _ => {}
        }
        self.go(self.next, Way::On);
    }

    /// Follows waitForUser, which serves the first thing that is pending. The choices are
    /// gone afterwards, whether they were shown or not.
    fn serve(&mut self) {
        let pending = &mut self.pending;
        let choice = pending.choice.take();
        if pending.page.take().is_some() {
            if let Some((yes, no)) = pending.yes_no {
                self.jump(yes, Way::Named("Yes"));
                return self.jump(no, Way::Named("No"));
            }
        } else if !std::mem::take(&mut pending.shop)
            && !std::mem::take(&mut pending.lottery)
            && let Some(choice) = choice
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
