//! The explorer of all paths: it gives a machine every answer in turn, and merges equal states.

use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::Arc;

use super::frontier::Frontier;
use super::trail::{Trail, TurnAnswerer};
use super::{End, Log, Run, Scenario, Step};
use crate::flow::FlowNode;
use crate::{Document, Error, ErrorKind, Result, Site, limits};

/// Every way in which a program can go.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Exploration {
    /// The distinct outcomes, those with the fewest answers first.
    pub outcomes: Vec<PathOutcome>,
    /// The instructions that no path ran.
    pub unreached: Vec<FlowNode>,
    /// How many distinct states there were.
    pub states: usize,
    /// The limit at which the search stopped short, if it did.
    pub exhausted: Option<String>,
}

/// One way for a program to end. All but the scenario is taken from a replay of that scenario.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct PathOutcome {
    /// A scenario that leads there.
    pub scenario: Scenario,
    /// How its trace ends.
    pub end: End,
    /// Why it ends so. It may be empty.
    pub reason: String,
    /// The last step of its trace.
    pub last: Option<Step>,
    /// How many steps its trace has.
    pub steps: usize,
    /// The lasting changes on the way.
    pub changes: Vec<String>,
    /// Whether it has come into a loop that no answer leads out of.
    pub is_endless: bool,
}

/// A row of steps with no choice between them.
#[derive(Default)]
struct Stretch {
    trail: Trail,
    /// The stretches that lead into it.
    before: Vec<usize>,
    /// Whether it is known to go on only into other stretches.
    is_open: bool,
    /// Whether it leads back into one that was there before it.
    loops_back: bool,
}

/// A machine that waits for its turn.
struct Walker<'v> {
    run: Run<'v>,
    stretch: usize,
    steps: usize,
    last: Option<(Arc<str>, u32)>,
    /// The answers that are still to be tried, if it has had a part of its turn already.
    rest_of_turn: Option<Box<TurnAnswerer<'v>>>,
}

/// After so many steps a search may not finish, so it turns to the states that are least alike.
const BREADTH_FIRST_STEPS: usize = 20_000;

/// The steps that the answers of one turn may take before other paths get theirs.
const STEPS_IN_A_ROW: usize = 2_000;

/// What tells one outcome from another: its end, the last place, and the lasting changes.
type Ending = (End, String, Option<(Arc<str>, u32)>, Vec<String>);

struct Explorer<'v> {
    given: &'v Scenario,
    queue: Frontier<Walker<'v>>,
    stretches: Vec<Stretch>,
    /// The stretch that each state was first seen in.
    seen: HashMap<(u64, usize), usize>,
    reached: HashSet<(Arc<str>, u32)>,
    /// The answers up to each turn that reached an instruction first.
    routes: Vec<Trail>,
    /// For each ending, its number in the order of finding, and the answers that lead there.
    endings: BTreeMap<Ending, (usize, Trail)>,
    turns: usize,
    paths_over_budget: bool,
    has_dropped_paths: bool,
}

/// Runs a document with every choice, condition and random draw that `scenario` leaves open.
pub fn explore(
    document: &Document<'_>,
    scenario: &Scenario,
    site: Site<'_>,
) -> Result<Exploration> {
    let run = document.start(scenario, site)?;
    if let Some(reason) = run.refuses_search() {
        return Err(Error::new(ErrorKind::Part, 0, reason));
    }
    let mut explorer = Explorer::new(run, scenario);
    let exhausted = explorer.search();

    let mut ended: Vec<_> = explorer.endings.values().collect();
    ended.sort_by_key(|(order, _)| *order);
    let ended = ended.into_iter().map(|(_, trail)| (trail, false));
    let mut outcomes: Vec<PathOutcome> = Vec::new();
    for (trail, is_endless) in ended.chain(explorer.endless().map(|trail| (trail, true))) {
        let outcome = replay(document, trail.scenario(scenario), site, is_endless)?;
        let is_same_loop =
            |known: &PathOutcome| known.is_endless && known.changes == outcome.changes;
        if !(is_endless && outcomes.iter().any(is_same_loop)) {
            outcomes.push(outcome);
        }
    }

    let anywhere: HashSet<_> = explorer.reached.iter().map(|(_, at)| *at).collect();
    let mut unreached = document.flow(scenario, site).map(|flow| flow.nodes).unwrap_or_default();
    unreached.retain(|node| match &node.within {
        _ if node.is_end || node.is_data => false,
        Some(within) => !explorer.reached.contains(&(within.as_str().into(), node.at)),
        None => !anywhere.contains(&node.at),
    });
    Ok(Exploration { outcomes, unreached, states: explorer.seen.len(), exhausted })
}

/// Scenarios that between them run every instruction that can be reached, the shortest first.
pub fn routes(
    document: &Document<'_>,
    scenario: &Scenario,
    site: Site<'_>,
) -> Result<Vec<Scenario>> {
    let mut explorer = Explorer::new(document.start(scenario, site)?, scenario);
    explorer.search();
    let mut known = HashSet::new();
    let routes = explorer.routes.iter().map(|trail| trail.scenario(scenario));
    Ok(routes.filter(|route| known.insert(route.to_string())).collect())
}

fn replay(
    document: &Document<'_>,
    scenario: Scenario,
    site: Site<'_>,
    is_endless: bool,
) -> Result<PathOutcome> {
    let (mut trace, changes) = {
        let mut run = document.start(&scenario, site)?;
        (run.run_out(&mut scenario.answers(), scenario.max_steps()), run.outcome())
    };
    let (steps, last) = (trace.steps.len(), trace.steps.pop());
    Ok(PathOutcome {
        scenario,
        end: trace.end,
        reason: trace.reason,
        last,
        steps,
        changes,
        is_endless,
    })
}

impl<'v> Explorer<'v> {
    fn new(run: Run<'v>, given: &'v Scenario) -> Self {
        let (seen, reached, routes, endings) = Default::default();
        let mut queue = Frontier::new();
        queue.push(Walker { run, stretch: 0, steps: 0, last: None, rest_of_turn: None }, None);
        let stretches = vec![Stretch::default()];
        Self {
            given,
            queue,
            stretches,
            seen,
            reached,
            routes,
            endings,
            turns: 0,
            paths_over_budget: false,
            has_dropped_paths: false,
        }
    }

    /// Explores breadth first, so that scenarios come out short. Names the limit that stopped it.
    fn search(&mut self) -> Option<String> {
        while let Some(mut walker) = self.queue.pop() {
            match walker.rest_of_turn.take() {
                Some(answerer) => self.try_other_answers(walker, *answerer),
                None => self.walk(walker),
            }
            let (name, limit) = match () {
                () if self.turns >= limits::EXPLORED_STEPS => ("steps", limits::EXPLORED_STEPS),
                () if self.endings.len() >= limits::OUTCOMES => ("outcomes", limits::OUTCOMES),
                () => continue,
            };
            return Some(format!("the limit on {name} in a search is {limit}"));
        }
        if self.has_dropped_paths {
            return Some(format!("the limit on open paths in a search is {}", limits::OPEN_PATHS));
        }
        self.paths_over_budget.then(|| format!("max_steps is {}", self.given.max_steps()))
    }

    /// Runs a machine until it ends, meets a known state, or has a choice.
    fn walk(&mut self, mut walker: Walker<'v>) {
        while self.turns < limits::EXPLORED_STEPS {
            let trail = self.stretches[walker.stretch].trail.clone();
            match self.seen.entry((walker.run.fingerprint(), trail.given_used())) {
                Entry::Vacant(state) => _ = state.insert(walker.stretch),
                Entry::Occupied(state) => {
                    let known = *state.get();
                    self.stretches[known].before.push(walker.stretch);
                    let stretch = &mut self.stretches[walker.stretch];
                    (stretch.is_open, stretch.loops_back) = (true, known <= walker.stretch);
                    return;
                }
            }
            let mut answerer = TurnAnswerer::new(self.given, trail);
            let (next, goes_on) = self.turn(&walker, &mut answerer);
            if !answerer.had_choice() {
                self.stretches[walker.stretch].trail = answerer.trail();
                if !goes_on {
                    return;
                }
                walker = next;
                continue;
            }
            self.branch(&walker, next, goes_on, &answerer);
            return self.try_other_answers(walker, answerer);
        }
    }

    /// Takes a turn again with each further combination of answers, or puts some off till later.
    fn try_other_answers(&mut self, mut walker: Walker<'v>, mut answerer: TurnAnswerer<'v>) {
        let pause = (self.turns + STEPS_IN_A_ROW).min(limits::EXPLORED_STEPS);
        while self.turns < pause {
            if !answerer.advance() {
                self.stretches[walker.stretch].is_open = true;
                return;
            }
            let (next, goes_on) = self.turn(&walker, &mut answerer);
            self.branch(&walker, next, goes_on, &answerer);
        }
        walker.rest_of_turn = Some(Box::new(answerer));
        self.enqueue(walker);
    }

    /// Starts a stretch for where one combination of answers has led.
    fn branch(
        &mut self,
        from: &Walker<'v>,
        mut next: Walker<'v>,
        goes_on: bool,
        answerer: &TurnAnswerer<'_>,
    ) {
        next.stretch = self.stretches.len();
        let (trail, before) = (answerer.trail(), vec![from.stretch]);
        self.stretches.push(Stretch { trail, before, ..Stretch::default() });
        if goes_on {
            self.enqueue(next);
        }
    }

    /// States are alike if they have the same place and the same changes, whatever they were told.
    fn enqueue(&mut self, walker: Walker<'v>) {
        let likeness = (self.turns >= BREADTH_FIRST_STEPS).then(|| {
            BuildHasherDefault::<DefaultHasher>::new()
                .hash_one((&walker.last, walker.run.outcome()))
        });
        self.queue.push(walker, likeness);
        self.has_dropped_paths |= self.queue.truncate(limits::OPEN_PATHS);
    }

    /// Lets a copy of the machine take one turn. Gives that copy, and whether it can go on.
    fn turn(&mut self, walker: &Walker<'v>, answerer: &mut TurnAnswerer<'_>) -> (Walker<'v>, bool) {
        let (mut run, mut log) = (walker.run.clone(), Log::new());
        let result = run.step(answerer, &mut log);
        // One turn may be a whole function of a script.
        self.turns += (log.steps().len() + log.hidden_steps).max(1);
        let mut places = log.steps().iter().map(|step| (Arc::clone(&step.within), step.at));
        let known = self.reached.len();
        self.reached.extend(places.clone());
        self.routes.extend((self.reached.len() > known).then(|| answerer.trail()));
        let last = places.next_back().or_else(|| walker.last.clone());
        let steps = walker.steps + log.steps().len();
        let next = Walker { run, stretch: walker.stretch, steps, last, rest_of_turn: None };

        let ending = match result {
            _ if next.steps > self.given.max_steps() => {
                self.paths_over_budget = true;
                (End::Budget, String::new(), None, Vec::new())
            }
            Err(stop) => (stop.end, stop.reason, next.last.clone(), next.run.outcome()),
            Ok(()) => return (next, true),
        };
        let order = self.endings.len();
        self.endings.entry(ending).or_insert_with(|| (order, answerer.trail()));
        (next, false)
    }

    /// The trails into loops from which no end can be reached.
    fn endless(&self) -> impl Iterator<Item = &Trail> {
        const SHOWN: usize = 20;
        let mut can_end: Vec<_> = self.stretches.iter().map(|stretch| !stretch.is_open).collect();
        let mut work: Vec<_> = (0..can_end.len()).filter(|&index| can_end[index]).collect();
        while let Some(index) = work.pop() {
            let before = self.stretches[index].before.iter().copied();
            work.extend(before.filter(|&before| !std::mem::replace(&mut can_end[before], true)));
        }
        let stuck = self.stretches.iter().zip(can_end).filter(|(s, ends)| s.loops_back && !ends);
        stuck.map(|(stretch, _)| &stretch.trail).take(SHOWN)
    }
}
