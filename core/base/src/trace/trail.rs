//! The answers that the explorer gives along one path, and the scenario that they make.

use std::collections::{BTreeMap, VecDeque};
use std::rc::Rc;

use toml::Value;

use super::{Answer, Answers, Question, Scenario};

/// The answers along one path. Copies are cheap, however long the path is.
#[derive(Debug, Clone, Default)]
pub(super) struct Trail {
    /// The last answer that it added to a list.
    last: Option<Rc<ListAnswer>>,
    learnt: Rc<LearntFacts>,
}

/// An answer that goes into one of the scenario's lists, linked to the one before it.
#[derive(Debug)]
struct ListAnswer {
    key: String,
    answer: Answer,
    before: Option<Rc<ListAnswer>>,
}

/// The answers that hold for the whole path, in whatever order they were asked for.
#[derive(Debug, Clone, Default)]
struct LearntFacts {
    /// Each fact, and whether it is its default.
    facts: BTreeMap<String, (Answer, bool)>,
    /// For a list such as `global_flags` and a number: whether the list holds that number.
    held: BTreeMap<(String, i64), bool>,
    /// How many answers came from each list of the user's scenario.
    given_used: BTreeMap<String, usize>,
}

/// Answers the questions of one turn in each combination. Those with the fewest departures from
/// the defaults come first, so a search that is cut short has still tried each question.
pub(super) struct TurnAnswerer<'s> {
    given: &'s Scenario,
    start: Trail,
    trail: Trail,
    /// For each question of the turn that has several answers: the one to give, and their number.
    picks: Vec<(usize, usize)>,
    asked: usize,
    /// How many of the picks were set before the turn was run.
    preset: usize,
    /// The earlier runs of the turn in which a pick is still to be varied.
    earlier: VecDeque<TriedPicks>,
}

/// The picks of one run of a turn. The first `preset` of them are not its own to vary.
struct TriedPicks {
    picks: Vec<(usize, usize)>,
    preset: usize,
}

impl TriedPicks {
    /// The picks up to the last question that has an answer left, with that answer.
    fn next_variant(&mut self) -> Option<Vec<(usize, usize)>> {
        while let Some((pick, count)) = self.picks[self.preset..].last_mut() {
            if *pick + 1 < *count {
                *pick += 1;
                return Some(self.picks.clone());
            }
            self.picks.pop();
        }
        None
    }
}

impl Trail {
    /// Two equal states go on alike only if as many of the user's own answers are left for both.
    pub(super) fn given_used(&self) -> usize {
        self.learnt.given_used.values().sum()
    }

    /// The user's scenario with these answers.
    pub(super) fn scenario(&self, given: &Scenario) -> Scenario {
        let mut scenario = given.clone();
        let mut lists: BTreeMap<&str, Vec<Answer>> = BTreeMap::new();
        for item in std::iter::successors(self.last.as_deref(), |item| item.before.as_deref()) {
            lists.entry(&item.key).or_default().push(item.answer.clone());
        }
        for (key, mut answers) in lists {
            answers.reverse();
            scenario.set(key, answers);
        }
        for (key, (answer, _)) in
            self.learnt.facts.iter().filter(|(_, (_, is_default))| !is_default)
        {
            scenario.set(key, answer.clone());
        }
        for ((key, item), _) in self.learnt.held.iter().filter(|(_, held)| **held) {
            let mut items =
                scenario.get(key).and_then(Value::as_array).cloned().unwrap_or_default();
            items.push((*item).into());
            scenario.set(key, items);
        }
        scenario
    }
}

impl<'s> TurnAnswerer<'s> {
    pub(super) fn new(given: &'s Scenario, trail: Trail) -> Self {
        let (picks, earlier) = Default::default();
        Self { given, start: trail.clone(), trail, picks, asked: 0, preset: 0, earlier }
    }

    /// The answers up to the end of the turn.
    pub(super) fn trail(&self) -> Trail {
        self.trail.clone()
    }

    /// Whether the turn could have been answered in another way.
    pub(super) fn had_choice(&self) -> bool {
        !self.picks.is_empty()
    }

    /// Sets up the next combination for the same turn. Returns false after the last.
    pub(super) fn advance(&mut self) -> bool {
        (self.trail, self.asked) = (self.start.clone(), 0);
        if self.picks.len() > self.preset {
            let (picks, preset) = (std::mem::take(&mut self.picks), self.preset);
            self.earlier.push_back(TriedPicks { picks, preset });
        }
        while let Some(tried) = self.earlier.front_mut() {
            if let Some(picks) = tried.next_variant() {
                (self.preset, self.picks) = (picks.len(), picks);
                return true;
            }
            self.earlier.pop_front();
        }
        false
    }

    fn pick(&mut self, count: usize) -> usize {
        if count <= 1 {
            return 0;
        }
        if self.asked == self.picks.len() {
            self.picks.push((0, count));
        }
        self.asked += 1;
        self.picks[self.asked - 1].0
    }

    fn learn(&mut self) -> &mut LearntFacts {
        Rc::make_mut(&mut self.trail.learnt)
    }

    fn next(&mut self, key: &str, options: &[Answer]) -> Option<Answer> {
        let used = self.trail.learnt.given_used.get(key).copied().unwrap_or(0);
        let given = self.given.get(key).and_then(|list| list.get(used)).map(Answer::from);
        if given.is_some() {
            self.learn().given_used.insert(key.to_owned(), used + 1);
        }
        let answer = given.or_else(|| options.get(self.pick(options.len())).cloned())?;
        let (key, before) = (key.to_owned(), self.trail.last.take());
        self.trail.last = Some(Rc::new(ListAnswer { key, answer: answer.clone(), before }));
        Some(answer)
    }

    fn fact(&mut self, key: &str, candidates: &[Answer]) -> Option<Answer> {
        let known = self.trail.learnt.facts.get(key).map(|(answer, _)| answer.clone());
        if let Some(answer) = self.given.get(key).map(Answer::from).or(known) {
            return Some(answer);
        }
        let pick = self.pick(candidates.len());
        let answer = candidates.get(pick)?;
        self.learn().facts.insert(key.to_owned(), (answer.clone(), pick == 0));
        Some(answer.clone())
    }

    fn refine(&mut self, key: &str, candidates: &[Answer]) -> Option<Answer> {
        if let Some(given) = self.given.get(key) {
            return Some(given.into());
        }
        let pick = self.pick(candidates.len());
        let answer = candidates.get(pick)?;
        if pick > 0 {
            self.learn().facts.insert(key.to_owned(), (answer.clone(), false));
        }
        Some(answer.clone())
    }

    fn holds(&mut self, key: &str, item: i64) -> bool {
        let given = self.given.get(key).and_then(Value::as_array);
        let key = (key.to_owned(), item);
        if given.is_some_and(|items| items.contains(&item.into())) {
            return true;
        }
        let held = self.trail.learnt.held.get(&key).copied().unwrap_or_else(|| self.pick(2) == 1);
        self.learn().held.insert(key, held);
        held
    }
}

impl Answers for TurnAnswerer<'_> {
    fn ask(&mut self, question: &Question<'_>) -> Option<Answer> {
        match *question {
            Question::Next { key, options } => self.next(key, options),
            Question::Fact { key, candidates } => self.fact(key, candidates),
            Question::Refine { key, candidates } => self.refine(key, candidates),
            Question::Holds { key, item } => Some(Answer::Bool(self.holds(key, item))),
            Question::Draw { bound: 0, .. } => None,
            Question::Draw { distinct, .. } => {
                let distinct = if distinct.is_empty() { &[0] } else { distinct };
                let draws: Vec<_> = distinct.iter().map(|&draw| Answer::Int(draw.into())).collect();
                self.next("draws", &draws)
            }
        }
    }
}

impl Drop for ListAnswer {
    /// Dropping a long chain link by link, as would happen, overflows the stack.
    fn drop(&mut self) {
        while let Some(mut before) = self.before.take().and_then(Rc::into_inner) {
            self.before = before.before.take();
        }
    }
}
