//! Turns the input that stopped a fuzzer into the smallest and plainest one with the same cause.

use std::time::{Duration, Instant};

use anyhow::Result;
use opproof_core::laws::Cause;
use opproof_core::{Options, shrink};

use super::input::{Input, Kind};
use super::judge::PATIENCE;
use super::{Judge, Target, scenarios};
use crate::conformance::Failure;
use crate::panics;

/// After so long, the best input so far is the result.
const SHRINK_TIME: Duration = Duration::from_secs(20);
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

/// Minimises the options, the scenario and the body.
pub(super) fn minimise(judge: &Judge, target: &Target, start: Failing) -> Result<Failing> {
    let failure = start.failure.clone();
    let is_file = target.codec().is_some() && start.input.kind.is_file();
    let can_decode = is_file && (failure.is_survived() || judge.can_list(target, &start.input)?);
    let patience = if failure.cause == Cause::Hang { CANDIDATE_PATIENCE } else { PATIENCE };
    let deadline = Instant::now() + SHRINK_TIME;
    let mut search =
        Search { judge, target, failure, patience, deadline, best: start.input.clone() };

    search.simplify_setting();
    let (Input { options, .. }, body) = (search.best.clone(), start.input.bytes());
    if start.input.kind == Kind::Text || target.codec().is_none() {
        search.delete_lines();
    }
    let body = if is_file { body.into_owned() } else { search.best.bytes().into_owned() };
    let mut offer = |body: &[u8]| search.offer(search.best.with_body(body));
    // This keeps the panics of a broken decoder off the terminal.
    _ = panics::catch(|| match target.codec().filter(|_| can_decode) {
        Some(codec) => shrink::shrink(codec, &body, &options, &mut offer),
        None => shrink::shrink_bytes(&body, &mut offer),
    });
    search.deadline += SHRINK_TIME / 4;
    search.simplify_setting();

    let failure = judge.check(target, &search.best, PATIENCE)?;
    Ok(failure.map_or(start, |failure| Failing { input: search.best, failure }))
}

struct Search<'a> {
    judge: &'a Judge,
    target: &'a Target,
    failure: Failure,
    patience: Duration,
    deadline: Instant,
    best: Input,
}

impl Search<'_> {
    /// Keeps the candidate if it fails for the same cause.
    fn offer(&mut self, candidate: Input) -> bool {
        let verdict = || self.judge.check(self.target, &candidate, self.patience).ok().flatten();
        let is_kept = Instant::now() < self.deadline
            && verdict().is_some_and(|failure| failure.is_same_fault(&self.failure));
        if is_kept {
            self.best = candidate;
        }
        is_kept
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

/// Each input that has one option or one piece of its scenario less.
fn simpler_settings(input: &Input) -> Vec<Input> {
    let with = |edit: &dyn Fn(&mut Options)| {
        let mut simpler = input.clone();
        edit(&mut simpler.options);
        simpler
    };
    let mut all = vec![
        Input { scenario: Vec::new(), ..input.clone() },
        with(&|options| options.origin = None),
        with(&|options| options.table = None),
        with(&|options| options.code_page = None),
        with(&|options| options.command_rows.clear()),
    ];
    let entries = 0..input.options.entries.len();
    all.extend(entries.map(|index| with(&|options| _ = options.entries.remove(index))));
    for scenario in scenarios::simpler(&input.scenario()) {
        all.push(input.clone());
        all.last_mut().into_iter().for_each(|simpler| simpler.set_scenario(&scenario));
    }
    all.retain(|simpler| simpler != input);
    all
}
