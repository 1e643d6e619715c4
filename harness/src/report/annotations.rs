//! Workflow commands, which GitHub Actions shows beside the files of a pull request.

use opproof_base::text::printable;

use super::problem::Problem;
use crate::conformance::Results;

/// GitHub shows only ten errors of a step, and the last must say what is left out.
const SHOWN: usize = 9;

/// A line for each of the first problems.
pub(crate) fn annotations(results: &Results) -> Vec<String> {
    let problems = Problem::all(results);
    let mut lines: Vec<_> = problems.iter().take(SHOWN).map(annotation).collect();
    if let more @ 1.. = problems.len() - lines.len() {
        lines.push(format!("::error title=opproof::{more} more problems are in the log"));
    }
    lines
}

fn annotation(problem: &Problem<'_>) -> String {
    let file = problem.file.map(|file| format!("file={},", property(file))).unwrap_or_default();
    let first = format!("{}: {}", problem.name, problem.message);
    let lines: Vec<_> = std::iter::once(&first).chain(&problem.details).map(|l| data(l)).collect();
    format!("::error {file}title=opproof {}::{}", property(problem.kind), lines.join("%0A"))
}

fn data(line: &str) -> String {
    printable(line).replace('%', "%25")
}

fn property(line: &str) -> String {
    data(line).replace(':', "%3A").replace(',', "%2C")
}
