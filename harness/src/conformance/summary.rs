//! The results of a run as people read them.

use std::collections::BTreeMap;
use std::fmt::Write;

use opproof_base::text::printable;

use super::{CaseResult, CaseStatus, Failure, Results, TableCoverage};
use crate::exit::{BAD, GOOD, ODD};
use crate::text_diff;

/// How many failures are shown with their diffs.
const EXPLAINED: usize = 20;
/// How many failures are named at all.
const LISTED: usize = 200;
/// How many files with warnings are named.
const WARNED: usize = 5;

/// The failures, the counts by format, the coverage table and the verdict, with colours.
pub(crate) fn summary(results: &Results, notes: &[String]) -> String {
    if let Some(against) = &results.against {
        return crate::against::summary(results, against);
    }
    let mut out = String::new();
    failures(results, &mut out);
    formats(results, &mut out);
    coverage(results, &mut out);
    warnings(results, &mut out);
    if results.shard.is_none() {
        incompleteness(results, &mut out);
    }
    notes.iter().for_each(|note| _ = writeln!(out, "{}", printable(note)));
    verdict(results, &mut out);
    out
}

fn failures(results: &Results, out: &mut String) {
    let failed = results.cases.iter().filter_map(|case| Some((case, case.failure.as_deref()?)));
    for (index, (case, failure)) in failed.enumerate().take(LISTED) {
        let Failure { law, offset, message, place, diff, rerun, .. } = failure;
        let (path, law, message) = (printable(&case.path), printable(law), printable(message));
        let cause = match &*law {
            "snapshot" | "stored" => format!("{law}: {message}"),
            "read" => format!("cannot be read: {message}"),
            _ => format!("law `{law}`, offset {offset} ({offset:#x}): {message}"),
        };
        if index >= EXPLAINED {
            _ = writeln!(out, "{BAD}FAILED{BAD:#} {path}: {cause}");
            continue;
        }
        _ = writeln!(out, "{BAD}FAILED{BAD:#} {path} ({})\n  {cause}", printable(&case.format));
        place.iter().for_each(|place| _ = writeln!(out, "  at {}", printable(place)));
        out.extend(diff.iter().map(|diff| text_diff::coloured(diff, "    ")));
        if !rerun.is_empty() {
            _ = writeln!(out, "  rerun: {}", printable(rerun));
        }
        out.push('\n');
    }
    if results.totals.failed > LISTED {
        _ = write!(out, "... and {} more, which --json lists", results.totals.failed - LISTED);
    }
    out.extend((results.totals.failed > EXPLAINED).then_some('\n'));
}

fn formats(results: &Results, out: &mut String) {
    let mut by_format: BTreeMap<&str, Vec<&CaseResult>> = BTreeMap::new();
    results.cases.iter().for_each(|case| by_format.entry(&case.format).or_default().push(case));
    let row = |(format, cases): (&str, Vec<&CaseResult>)| {
        let sum = |count: fn(&CaseResult) -> usize| cases.iter().map(|c| count(c)).sum::<usize>();
        let counts = [
            sum(|case| usize::from(case.status == CaseStatus::Passed)),
            sum(|case| usize::from(case.status == CaseStatus::Failed)),
            sum(|case| case.bytes),
            sum(|case| case.opaque_bytes),
        ];
        (format.to_owned(), counts.map(|count| count.to_string()))
    };
    let rows: Vec<_> = by_format.into_iter().map(row).collect();
    table("format", ["passed", "failed", "bytes", "opaque"], &rows, out);
}

fn coverage(results: &Results, out: &mut String) {
    let row = |(name, counts): (&String, &TableCoverage)| {
        let TableCoverage { total, round_tripped, traced, modelled, stopped, seen_in_real } =
            *counts;
        let counts = [round_tripped, traced, modelled, stopped, seen_in_real];
        let cell = |count| if count == 0 { "-".to_owned() } else { format!("{count}/{total}") };
        (counts != [0; 5] || results.gate.is_some()).then(|| (name.clone(), counts.map(cell)))
    };
    let rows: Vec<_> = results.coverage.iter().filter_map(row).collect();
    table("table", ["round-tripped", "traced", "modelled", "stopped", "in real data"], &rows, out);
    for (name, evidence) in rows.iter().filter_map(|(name, _)| results.evidence.get_key_value(name))
    {
        let mut counts = BTreeMap::<_, usize>::new();
        evidence.values().for_each(|witness| *counts.entry(witness).or_default() += 1);
        let counts: Vec<_> = counts.iter().map(|(on, count)| format!("{count} on {on}")).collect();
        _ = writeln!(out, "the rows of {} rest: {}\n", printable(name), counts.join(", "));
    }
}

/// Appends a table whose first column is to the left and whose others are to the right.
pub(crate) fn table<const N: usize>(
    corner: &str,
    heads: [&str; N],
    rows: &[(String, [String; N])],
    out: &mut String,
) {
    if rows.is_empty() {
        return;
    }
    let head = (corner.to_owned(), heads.map(str::to_owned));
    let lines = || std::iter::once(&head).chain(rows);
    let name_width = lines().map(|(name, _)| name.len()).max().unwrap_or(0).min(60);
    for (name, cells) in lines() {
        _ = write!(out, "{:name_width$}", printable(name));
        for (column, cell) in cells.iter().enumerate() {
            let width = lines().map(|(_, cells)| cells[column].len()).max().unwrap_or(0);
            _ = write!(out, "  {cell:>width$}");
        }
        out.push('\n');
    }
    out.push('\n');
}

fn warnings(results: &Results, out: &mut String) {
    let odd: Vec<_> = results.warned_cases().map(|case| (&case.path, &case.warnings[0])).collect();
    for (path, warning) in odd.iter().take(WARNED) {
        _ = writeln!(out, "{ODD}warning{ODD:#}: {}: {}", printable(path), printable(warning));
    }
    if odd.len() > WARNED {
        _ = writeln!(out, "... and {} more files with warnings, in --json", odd.len() - WARNED);
    }
}

fn incompleteness(results: &Results, out: &mut String) {
    for gap in results.gate.iter().flatten() {
        let gap = format!("{} `{}` lacks {}", gap.table, gap.row, gap.lacks);
        _ = writeln!(out, "{BAD}gate{BAD:#}: {}", printable(&gap));
    }
    for orphan in &results.orphans {
        _ = writeln!(out, "{BAD}orphaned snapshot{BAD:#}: {} has no case", printable(orphan));
    }
}

fn verdict(results: &Results, out: &mut String) {
    let failures = results.cases.iter().filter_map(|case| case.failure.as_ref());
    let has_orphans = results.shard.is_none() && !results.orphans.is_empty();
    if has_orphans || failures.into_iter().any(|failure| failure.law == "snapshot") {
        *out += "if the change is meant, run again with --bless\n";
    }
    let vectors: Vec<_> = results.cases.iter().filter_map(|case| case.vectors).collect();
    for path in results.not_run.iter().take(WARNED) {
        _ = writeln!(out, "skipped {}: the emulator covers none of its vectors", printable(path));
    }
    if !vectors.is_empty() {
        let (passed, failed, skipped) = vectors
            .iter()
            .fold((0, 0, 0), |sum, v| (sum.0 + v.passed, sum.1 + v.failed, sum.2 + v.skipped));
        _ = writeln!(out, "vectors: {passed} passed, {failed} failed, {skipped} skipped");
    }
    let (style, word) = if results.passed() { (GOOD, "ok") } else { (BAD, "FAILED") };
    let totals = results.totals;
    _ = write!(out, "{style}{word}{style:#}: {} passed, {} failed", totals.passed, totals.failed);
    let not_run = results.not_run.len();
    if not_run > 0 {
        _ = write!(out, ", {not_run} skipped (none of its vectors ran)");
    }
    _ = write!(out, ", {} skipped (no known format)", totals.skipped.saturating_sub(not_run));
    match (results.shard, &results.gate) {
        (Some(shard), _) => _ = write!(out, "; shard {}/{}", shard.index, shard.count),
        (None, Some(gaps)) if gaps.is_empty() => *out += "; the gate holds",
        (None, Some(gaps)) => _ = write!(out, "; rows that the gate misses: {}", gaps.len()),
        (None, None) => {}
    }
    out.push('\n');
}
