//! Which of the changed lines a run has reached.
//!
//! The fuzzer's program has a counter for each basic block, and its debug information tells which
//! lines went into which blocks. Data, declarations and code that was optimised away have none.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::ops::Range;

use super::change::ChangedSource;

/// For one source file, the blocks of each line that has some. Lines count from 1.
pub(super) type BlocksByLine = BTreeMap<u32, Vec<u32>>;

/// How many stretches of lines are named in a report.
const NAMED: usize = 20;

/// The changed lines that can run, and which of them did.
#[derive(Debug, Clone, Default)]
pub(crate) struct Reach {
    lines: Vec<Line>,
    /// How many changed lines have no code whose running could be seen.
    unmeasured: usize,
    /// The blocks of the functions around the changed lines, and of the lines that use a changed
    /// constant. They lead the fuzzer until it has reached a changed line.
    pub(super) nearby: BTreeSet<u32>,
    /// The blocks that have run.
    pub(crate) reached: BTreeSet<u32>,
}

#[derive(Debug, Clone)]
struct Line {
    path: String,
    number: usize,
    /// It has none if its function is not in the fuzzer at all.
    blocks: Vec<u32>,
}

impl Reach {
    pub(super) fn new(sources: &[ChangedSource], located: &[BlocksByLine]) -> Self {
        let (mut reach, mut stand_ins) = (Self::default(), Vec::new());
        for (source, blocks) in sources.iter().zip(located) {
            let text: Vec<_> = source.text.lines().collect();
            let (functions, tests) = (items(&text, is_function), test_items(&text));
            let blocks_in = |lines: &Range<usize>| {
                let of_lines = blocks.range(lines.start as u32 + 1..=lines.end as u32);
                of_lines.flat_map(|(_, blocks)| blocks).copied().collect::<Vec<_>>()
            };
            let counts =
                |index: &&usize| is_code(text[**index]) && !tests.iter().any(|t| t.contains(index));
            for &index in source.lines.iter().filter(counts) {
                let line = |blocks| Line { path: source.path.clone(), number: index + 1, blocks };
                let function = functions.iter().rfind(|function| function.contains(&index));
                let is_const =
                    function.is_some_and(|lines| text[lines.start].contains("const fn "));
                reach.nearby.extend(function.iter().copied().flat_map(blocks_in));
                if let Some(name) = constant_defined_by(text[index]) {
                    let uses = (0..text.len()).filter(|&other| text[other].contains(name));
                    reach.nearby.extend(uses.flat_map(|line| blocks_in(&(line..line + 1))));
                }
                match (blocks_in(&(index..index + 1)), function.map(blocks_in)) {
                    (own, _) if !own.is_empty() => reach.lines.push(line(own)),
                    (_, Some(around)) if !around.is_empty() => stand_ins.push(line(around)),
                    (none, Some(_)) if !is_const => reach.lines.push(line(none)),
                    _ => reach.unmeasured += 1,
                }
            }
        }
        // Where no changed line has code of its own, the functions around them stand in.
        match reach.lines.is_empty() {
            true => reach.lines = stand_ins,
            false => reach.unmeasured += stand_ins.len(),
        }
        reach
    }

    /// The blocks of the changed lines.
    pub(super) fn blocks(&self) -> Vec<u32> {
        let all: BTreeSet<_> = self.lines.iter().flat_map(|line| &line.blocks).copied().collect();
        all.into_iter().collect()
    }

    /// Whether code has changed, and none of it ran.
    pub(crate) fn missed_all(&self) -> bool {
        !self.lines.is_empty() && self.missed().count() == self.lines.len()
    }

    fn missed(&self) -> impl Iterator<Item = &Line> {
        self.lines
            .iter()
            .filter(|line| !line.blocks.iter().any(|block| self.reached.contains(block)))
    }
}

impl fmt::Display for Reach {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (all, missed) = (self.lines.len(), Vec::from_iter(self.missed()));
        write!(f, "changed lines of code reached: {} of {all}", all - missed.len())?;
        match self.unmeasured {
            0 => writeln!(f)?,
            more => writeln!(f, " ({more} more are data or have no code of their own)")?,
        }
        let runs: Vec<_> =
            missed.chunk_by(|a, b| a.path == b.path && a.number + 1 == b.number).collect();
        for run in runs.iter().take(NAMED) {
            let (first, last) = (run[0], run[run.len() - 1]);
            let end = if run.len() > 1 { format!("-{}", last.number) } else { String::new() };
            let path = opproof_base::text::printable(&first.path);
            writeln!(f, "  never reached: {path}:{}{end}", first.number)?;
        }
        match runs.len().saturating_sub(NAMED) {
            0 => Ok(()),
            more => writeln!(f, "  ... and {more} more stretches of lines"),
        }
    }
}

/// Whether a line of Rust holds more than a comment, an attribute or brackets.
pub(super) fn is_code(line: &str) -> bool {
    let line = line.trim_start();
    !line.starts_with("//") && !line.starts_with("#[") && line.contains(char::is_alphanumeric)
}

/// The name of the constant whose definition starts on a line of Rust.
pub(super) fn constant_defined_by(line: &str) -> Option<&str> {
    Some(line.split_once("const ")?.1.split_once(':')?.0)
}

fn is_function(line: &str) -> bool {
    let is_qualifier = |word: &&str| word.starts_with("pub") || ["const", "unsafe"].contains(word);
    line.split_whitespace().find(|word| !is_qualifier(word)) == Some("fn")
}

/// The lines of everything that is compiled only for tests.
fn test_items(text: &[&str]) -> Vec<Range<usize>> {
    items(text, |line| line.trim() == "#[cfg(test)]")
}

/// The lines of each item that starts with such a line. It goes by rustfmt's indentation.
fn items(text: &[&str], starts_one: fn(&str) -> bool) -> Vec<Range<usize>> {
    let indent = |line: &str| line.len() - line.trim_start().len();
    let item = |start: usize| {
        let ends_it =
            |line: &&str| indent(line) == indent(text[start]) && line.ends_with(['}', ';']);
        let len = text[start..].iter().position(ends_it)? + 1;
        text[start + len - 1].ends_with('}').then_some(start..start + len)
    };
    (0..text.len()).filter(|&index| starts_one(text[index])).filter_map(item).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    const SOURCE: &str = "\
const TABLE: [u8; 1] = [7];
pub(crate) fn linked(a: u8) -> u8 {
    // A comment.
    let b = a;
    if b > 3 {
        return 9;
    }
    b
}
fn unused() {
    work();
}
#[cfg(test)]
mod tests {
    fn test() {}
}";

    /// The report on a change to these lines, when the block of line 5 has run and that of 6 not.
    fn report(changed: &[usize]) -> (bool, String) {
        let lines = changed.iter().map(|number| number - 1).collect();
        let source = ChangedSource { path: "a.rs".into(), text: SOURCE.into(), lines };
        let mut reach =
            Reach::new(&[source], &[BlocksByLine::from([(5, vec![50]), (6, vec![60])])]);
        reach.reached.insert(50);
        (reach.missed_all(), reach.to_string())
    }

    #[test]
    fn lines_that_did_not_run_are_named() {
        let expected = "changed lines of code reached: 1 of 4 (2 more are data or have no code of their own)\n  \
                        never reached: a.rs:6\n  never reached: a.rs:10-11\n";
        assert_eq!(report(&[1, 3, 4, 5, 6, 7, 10, 11, 15]), (false, expected.to_owned()));
    }

    #[test]
    fn only_code_that_never_ran_is_a_miss() {
        let missed = [6, 11, 1, 3, 4, 15].map(|line| report(&[line]).0);
        assert_eq!(missed, [true, true, false, false, false, false]);
    }
}
