//! Markdown for a pull request on what changed between two runs.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::fmt::Write;

use super::escape::{cell, code};
use super::problem::Problem;
use crate::conformance::{CaseResult, Mark, Results, STOPPED, Source, TableCoverage};

/// No list or table has more lines, or more characters, so that the whole fits into a comment.
const LIST_LINES: usize = 30;
const LIST_CHARACTERS: usize = 4_000;
/// So many rows of a table are named as having gained or lost one mark.
const NAMED_ROWS: usize = 12;

type Count = fn(&TableCoverage) -> usize;

/// The heading of each column, the mark that it counts unless that is [`STOPPED`], and its count.
const COLUMNS: [(&str, Option<Mark>, Count); 5] = [
    ("Round-tripped", Some(Mark::RoundTripped), |table| table.round_tripped),
    ("Traced", Some(Mark::Traced), |table| table.traced),
    ("Modelled", Some(Mark::Modelled), |table| table.modelled),
    ("Stopped", None, |table| table.stopped),
    ("Seen in real data", Some(Mark::SeenInReal), |table| table.seen_in_real),
];

/// The totals, what newly fails, what is fixed, coverage by table, and opaque bytes.
///
/// With no `base` it has the totals, what fails, and coverage.
pub fn comparison(results: &Results, base: Option<&Results>) -> String {
    let verdict = if results.passed() { "passed" } else { "FAILED" };
    let mut out = format!("## Conformance: {verdict}\n\n");
    totals(results, base.unwrap_or(results), &mut out);
    match base {
        Some(base) => problems(results, base, &mut out),
        None => section("Failing", Problem::all(results).iter().map(item), &mut out),
    }
    coverage(results, base.unwrap_or(results), &mut out);
    base.inspect(|base| opaque_bytes(results, base, &mut out));
    out
}

fn totals(results: &Results, base: &Results, out: &mut String) {
    let (new, old) = (results.totals, base.totals);
    let cells = [(new.passed, old.passed), (new.failed, old.failed), (new.skipped, old.skipped)];
    let cells = cells.map(|(new, old)| with_change(new, old));
    _ = writeln!(out, "| Passed | Failed | Skipped |\n|--:|--:|--:|\n| {} |\n", cells.join(" | "));
}

fn problems(results: &Results, base: &Results, out: &mut String) {
    let (mut now, before) = (Problem::all(results), Problem::all(base));
    // A broken format fails hundreds of generated cases, and those that have a file say more.
    now.sort_by_key(|problem| problem.name.starts_with("generated/"));
    let failed: HashSet<_> = before.iter().map(|problem| identity(&problem.name)).collect();
    let failing: HashSet<_> = now.iter().map(|problem| identity(&problem.name)).collect();
    let (still, newly): (Vec<_>, Vec<_>) =
        now.iter().partition(|problem| failed.contains(identity(&problem.name)));

    let paths = |run| cases(run).into_keys().collect::<HashSet<_>>();
    let removed = &paths(base) - &paths(results);
    let ended = before.iter().filter(|problem| !failing.contains(identity(&problem.name)));
    let (gone, fixed): (Vec<_>, Vec<_>) =
        ended.partition(|problem| removed.contains(identity(&problem.name)));

    let name = |problem: &Problem<'_>| format!("- {}", code(&problem.name));
    section("Newly failing", newly.into_iter().map(item), out);
    section("Fixed", fixed.into_iter().map(name), out);
    section("Still failing", still.into_iter().map(name), out);
    section("Failing before, and no longer run", gone.into_iter().map(name), out);
}

fn coverage(results: &Results, base: &Results, out: &mut String) {
    let tables: BTreeSet<_> = results.coverage.keys().chain(base.coverage.keys()).collect();
    let has_real = |run: &Results| run.cases.iter().any(|case| case.source == Source::Real);
    let (now_real, both_real) = (has_real(results), has_real(results) && has_real(base));
    let line = |table: &&String| {
        let [new, old] =
            [results, base].map(|run| run.coverage.get(*table).copied().unwrap_or_default());
        let counts = COLUMNS.map(|(.., count)| (count(&new), count(&old)));
        let mut cells = counts.map(|(new, old)| with_change(new, old));
        if !both_real {
            let [.., real] = &mut cells;
            *real = if now_real { new.seen_in_real.to_string() } else { "not checked".to_owned() };
        }
        let cells = cells.join(" | ");
        let line = format!("| {} | {} | {cells} |", cell(table), with_change(new.total, old.total));
        (counts != [(0, 0); 5] || results.gate.is_some()).then_some(line)
    };
    let lines: Vec<_> = tables.iter().filter_map(line).collect();
    if lines.is_empty() {
        return;
    }
    let heads = COLUMNS.map(|(head, ..)| head).join(" | ");
    _ = writeln!(out, "### Coverage\n\n| Table | Rows | {heads} |\n|---|--:|--:|--:|--:|--:|--:|");
    list(lines, out);
    for (verb, from, to) in [("lost", base, results), ("gained", results, base)] {
        let columns = tables.iter().flat_map(|table| COLUMNS.map(|column| (table, column)));
        let columns =
            columns.filter(|(_, (_, mark, _))| both_real || *mark != Some(Mark::SeenInReal));
        let lines = columns.filter_map(|(table, (head, mark, _))| {
            let rows = rows_only_in(from, to, table, mark)?;
            Some(format!("- {} {verb} *{}*: {rows}", code(table), head.to_lowercase()))
        });
        list(lines.collect(), out);
    }
}

/// The rows of a table that have `mark` in `run` and not in `other`.
fn rows_only_in(run: &Results, other: &Results, table: &str, mark: Option<Mark>) -> Option<String> {
    let has = |run: &Results, row: &str| match mark {
        Some(mark) => {
            run.rows.get(table).and_then(|rows| rows.get(row)).is_some_and(|m| m.contains(&mark))
        }
        None => {
            run.ways.get(table).and_then(|rows| rows.get(row)).is_some_and(|w| w.contains(STOPPED))
        }
    };
    let rows = run.rows.get(table)?.keys().filter(|row| has(run, row) && !has(other, row));
    let mut rows: Vec<_> = rows.map(|row| code(row)).collect();
    if let more @ 1.. = rows.len().saturating_sub(NAMED_ROWS) {
        rows.truncate(NAMED_ROWS);
        rows.push(format!("and {more} more"));
    }
    (!rows.is_empty()).then(|| rows.join(", "))
}

/// Generated cases are left out: any change to a generator changes all their bytes.
fn opaque_bytes(results: &Results, base: &Results, out: &mut String) {
    let (new, old) = (cases(results), cases(base));
    let mut by_format: BTreeMap<&str, [usize; 2]> = BTreeMap::new();
    let is_stored = |case: &&CaseResult| {
        case.source != Source::Generated || !case.path.starts_with("generated/")
    };
    for (side, cases) in [&new, &old].into_iter().enumerate() {
        for case in cases.values().copied().filter(is_stored) {
            let sum = &mut by_format.entry(&case.format).or_default()[side];
            *sum = sum.saturating_add(case.opaque_bytes);
        }
    }
    let formats = by_format.into_iter().filter(|(_, [new, old])| new != old);
    let formats = formats.map(|(format, [new, old])| (format, new, old));
    let files = new.iter().filter(|(_, case)| is_stored(case)).filter_map(|(path, case)| {
        Some((case.path.as_str(), case.opaque_bytes, old.get(path)?.opaque_bytes))
    });
    let mut files: Vec<_> = files.filter(|(_, new, old)| new != old).collect();
    files.sort_by_key(|&(_, new, old)| std::cmp::Reverse(new.abs_diff(old)));

    let line = |(name, new, old)| format!("| {} | {} |", cell(name), with_change(new, old));
    let lines: Vec<_> = formats.chain(files).map(line).collect();
    *out += "### Opaque bytes\n\n";
    if lines.is_empty() {
        return out.push_str("None were gained or lost.\n\n");
    }
    *out += "| Format or file | Bytes not understood |\n|---|--:|\n";
    list(lines, out);
}

fn cases(results: &Results) -> BTreeMap<&str, &CaseResult> {
    results.cases.iter().map(|case| (identity(&case.path), case)).collect()
}

/// Two checkouts reach the same real file by different numbers of `..`.
fn identity(path: &str) -> &str {
    path.trim_start_matches("../")
}

fn item(problem: &Problem<'_>) -> String {
    format!("- {}: {}", code(&problem.name), code(&problem.message))
}

fn with_change(new: usize, old: usize) -> String {
    match new as i128 - old as i128 {
        0 => new.to_string(),
        change => format!("**{new} ({change:+})**"),
    }
}

fn section(title: &str, lines: impl Iterator<Item = String>, out: &mut String) {
    let lines: Vec<_> = lines.collect();
    if !lines.is_empty() {
        _ = writeln!(out, "### {title} ({})\n", lines.len());
        list(lines, out);
    }
}

pub(super) fn list(lines: Vec<String>, out: &mut String) {
    let end = out.len() + LIST_CHARACTERS;
    for (index, line) in lines.iter().enumerate() {
        if index == LIST_LINES || out.len() + line.len() > end {
            _ = writeln!(out, "\n{} more are left out.", lines.len() - index);
            break;
        }
        _ = writeln!(out, "{line}");
    }
    out.extend((!lines.is_empty()).then_some('\n'));
}
