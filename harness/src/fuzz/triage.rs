//! Turns the input that stopped a fuzzer into the smallest and plainest one with the same cause.

use std::time::{Duration, Instant};

use anyhow::Result;
use opproof_base::laws::Cause;
use opproof_base::{Codec, Options, Registry, shrink};

use super::input::{Input, Kind};
use super::judge::PATIENCE;
use super::{Judge, Target, scenarios};
use crate::conformance::Failure;
use crate::panics;

/// Time limit for minimising. The smallest input so far is then the result.
const SHRINK_TIME: Duration = Duration::from_secs(25);
/// Each candidate that still hangs costs the whole wait, so the wait is short.
const CANDIDATE_PATIENCE: Duration = Duration::from_millis(100);

/// An input and how it fails.
#[derive(Debug, Clone)]
pub(super) struct Failing {
    pub(super) input: Input,
    pub(super) failure: Failure,
}

/// Runs the input alone. Where the file that it generates or parses to fails too, gives that file.
pub(super) fn confirm(judge: &Judge, target: &Target, input: Input) -> Result<Option<Failing>> {
    let Some(failure) = judge.check(target, &input, PATIENCE)? else { return Ok(None) };
    let as_file = match judge.case(target, &input)? {
        Some(case) => judge.check_file(target, &case)?,
        None => None,
    };
    let (input, failure) = as_file.unwrap_or((input, failure));
    Ok(Some(Failing { input, failure }))
}

/// Minimises an input for as long as it fails for the same cause.
pub(super) fn minimise(
    registry: &Registry,
    judge: &Judge,
    target: &Target,
    start: Failing,
) -> Result<Failing> {
    let is_file = target.codec().is_some() && start.input.kind.is_file();
    let can_decode =
        is_file && (start.failure.is_survived() || judge.can_list(target, &start.input)?);
    let patience = if start.failure.cause == Cause::Hang { CANDIDATE_PATIENCE } else { PATIENCE };
    let deadline = Instant::now() + SHRINK_TIME;
    let mut still_fails = |candidate: &Input| {
        let verdict = || judge.check(target, candidate, patience).ok().flatten();
        Instant::now() < deadline
            && verdict().is_some_and(|failure| failure.is_same_fault(&start.failure))
    };
    let codec = target.codec().filter(|_| can_decode);
    let input = shrink_input(registry, codec, start.input.clone(), &mut still_fails);
    let failure = judge.check(target, &input, PATIENCE)?;
    Ok(failure.map_or(start, |failure| Failing { input, failure }))
}

/// Minimises the neighbours, the options, the scenario and the body of an input that `keeps` takes.
/// With no `codec`, no code of a format is run here.
pub(super) fn shrink_input(
    registry: &Registry,
    codec: Option<&Codec>,
    start: Input,
    keeps: &mut dyn FnMut(&Input) -> bool,
) -> Input {
    let mut search = Search { keeps, best: start };
    search.simplify_setting();
    if search.best.kind == Kind::Text {
        search.delete_lines();
    }
    let codec = codec.filter(|_| search.best.kind.is_file());
    search.shrink_body(codec);
    search.simplify_setting();
    for (index, neighbour) in search.best.neighbours.clone().iter().enumerate() {
        shrink_file(
            codec.and(registry.find(&neighbour.format).ok()),
            &neighbour.file,
            &mut |body| {
                let mut candidate = search.best.clone();
                candidate.neighbours[index].file = neighbour.file.with_body(body);
                search.offer(candidate)
            },
        );
    }
    // Smaller neighbours can make room for a smaller file.
    if !search.best.neighbours.is_empty() {
        search.shrink_body(codec);
    }
    search.best
}

fn shrink_file(codec: Option<&Codec>, file: &Input, offer: shrink::Judge<'_>) {
    // This keeps the panics of a broken decoder off the terminal.
    _ = panics::catch(|| match codec {
        Some(codec) => shrink::shrink(codec, &file.bytes(), &file.options, offer),
        None => shrink::shrink_bytes(&file.bytes(), offer),
    });
}

struct Search<'a> {
    keeps: &'a mut dyn FnMut(&Input) -> bool,
    best: Input,
}

impl Search<'_> {
    fn offer(&mut self, candidate: Input) -> bool {
        let is_kept = (self.keeps)(&candidate);
        if is_kept {
            self.best = candidate;
        }
        is_kept
    }

    fn shrink_body(&mut self, codec: Option<&Codec>) {
        shrink_file(codec, &self.best.clone(), &mut |body| self.offer(self.best.with_body(body)));
    }

    fn simplify_setting(&mut self) {
        while simpler_settings(&self.best).into_iter().any(|simpler| self.offer(simpler)) {}
    }

    /// Deletes ever shorter stretches of lines.
    fn delete_lines(&mut self) {
        let text = self.best.bytes().into_owned();
        let mut lines: Vec<_> = text.split_inclusive(|&byte| byte == b'\n').collect();
        let halves = |&size: &usize| (size > 1).then_some(size.div_ceil(2));
        for size in std::iter::successors(Some(lines.len()), halves).skip(1) {
            let mut end = lines.len();
            while end > 0 {
                let start = end.saturating_sub(size);
                let fewer = [&lines[..start], &lines[end..]].concat();
                if self.offer(self.best.with_body(&fewer.concat())) {
                    lines = fewer;
                }
                end = start;
            }
        }
    }
}

/// Each input that has one neighbour, one option or one piece of its scenario less.
fn simpler_settings(input: &Input) -> Vec<Input> {
    let with = |edit: &dyn Fn(&mut Options)| {
        let mut simpler = input.clone();
        edit(&mut simpler.options);
        simpler
    };
    let mut all = vec![
        Input { path: String::new(), neighbours: Vec::new(), ..input.clone() },
        Input { scenario: Vec::new(), ..input.clone() },
        with(&|options| options.origin = None),
        with(&|options| options.table = None),
        with(&|options| options.code_page = None),
        with(&|options| options.command_rows.clear()),
    ];
    for index in 0..input.neighbours.len() {
        let neighbours = [&input.neighbours[..index], &input.neighbours[index + 1..]].concat();
        all.push(Input { neighbours, ..input.clone() });
    }
    let entries = 0..input.options.entries.len();
    all.extend(entries.map(|index| with(&|options| _ = options.entries.remove(index))));
    for scenario in scenarios::simpler(&input.scenario()) {
        all.push(input.clone());
        all.last_mut().into_iter().for_each(|simpler| simpler.set_scenario(&scenario));
    }
    all.retain(|simpler| simpler != input);
    all
}
