//! The results of a run against another tool as people read them: by cause, not by file.

use std::fmt::Write;

use opproof_base::text::printable;

use super::results::counted;
use super::{Against, CauseTotal, Minimal, OpCounts, Verdict};
use crate::conformance::{self, CaseResult, Results};
use crate::exit::{BAD, GOOD, ODD};
use crate::hex;

/// The most causes that the terminal shows.
const CAUSES: usize = 200;
/// The most lines that are shown of a minimal file.
const LISTING_LINES: usize = 12;

/// The causes, the table by opcode, the stale entries and the verdict, with colours.
pub(crate) fn summary(results: &Results, against: &Against) -> String {
    let mut out = String::new();
    for case in results.cases.iter().filter(|case| case.judgement.is_none()) {
        let message = case.failure.as_ref().map_or("", |failure| &failure.message);
        _ = writeln!(out, "{BAD}FAILED{BAD:#} {}: {}\n", printable(&case.path), printable(message));
    }
    let mut causes: Vec<_> = against.causes.iter().collect();
    causes.sort_by_key(|total| total.cause.known);
    for total in causes.iter().take(CAUSES) {
        let example = results.cases.binary_search_by(|case| case.path.cmp(&total.smallest));
        cause(total, example.ok().map(|index| &results.cases[index]), &mut out);
    }
    if causes.len() > CAUSES {
        _ = writeln!(out, "... and {} more causes, which --json lists", causes.len() - CAUSES);
    }
    if causes.last().is_some_and(|total| total.cause.known) {
        out.push('\n');
    }
    ops(against, &mut out);
    if results.shard.is_none() {
        for (place, why) in against.stale() {
            _ = writeln!(
                out,
                "{BAD}stale known failure{BAD:#}: {}",
                printable(&format!("{place}: {why}"))
            );
        }
    }
    verdict(results, against, &mut out);
    out
}

fn cause(total: &CauseTotal, example: Option<&CaseResult>, out: &mut String) {
    let CauseTotal { format, cause, files, smallest } = total;
    let extent = match *files {
        0 => "found by fuzzing".to_owned(),
        _ if cause.verdict != Verdict::Differs => format!("in {}", counted(*files, "file")),
        _ => format!("in {} of {}", cause.extent(), counted(*files, "file")),
    };
    let line = format!("{format}: {}: {}, {extent}", cause.verdict, cause.cause);
    let minimal = example.and_then(|case| case.judgement.as_ref()?.minimal.as_ref());
    if cause.known {
        _ = writeln!(out, "{ODD}known{ODD:#} {}", printable(&line));
        return;
    }
    _ = writeln!(out, "{BAD}FAILED{BAD:#} {}", printable(&line));
    if !cause.example.is_empty() && cause.example != cause.cause {
        _ = writeln!(out, "  such as: {}", printable(&cause.example));
    }
    let size = counted(example.map_or(0, |case| case.bytes), "byte");
    _ = writeln!(out, "  smallest: {} ({size})", printable(smallest));
    out.extend(minimal.map(Minimal::to_lines));
    let rerun = example.and_then(|case| case.failure.as_ref()).map_or("", |failure| &failure.rerun);
    if !rerun.is_empty() {
        _ = writeln!(out, "  rerun: {}", printable(rerun));
    }
    out.push('\n');
}

impl Minimal {
    /// The start of its listing or of its bytes, indented.
    pub(crate) fn to_lines(&self) -> String {
        let text = self.listing.clone().unwrap_or_else(|| {
            let bytes = hex::decode(&self.hex).unwrap_or_default();
            crate::text_diff::hex_rows(&bytes, 0..16 * (LISTING_LINES + 1))
        });
        let lines: Vec<_> = text.lines().collect();
        let more = (lines.len() > LISTING_LINES).then_some("...");
        let unfinished = (!self.finished).then_some("(the time for shrinking ran out)");
        let shown = lines.iter().copied().take(LISTING_LINES).chain(more).chain(unfinished);
        shown.map(|line| format!("    {}\n", printable(line))).collect()
    }
}

/// A line for each row that the tool gets wrong or was never seen to get right.
fn ops(against: &Against, out: &mut String) {
    let is_right = |counts: &OpCounts| counts.differs == 0 && counts.passed > 0;
    for (table, rows) in &against.ops {
        let line = |name: String, counts: &OpCounts| {
            (name, [counts.passed, counts.differs, counts.refused].map(|count| count.to_string()))
        };
        let wrong = rows.iter().filter(|(_, counts)| !is_right(counts));
        let mut lines: Vec<_> =
            wrong.map(|(row, counts)| line(format!("  {row}"), counts)).collect();
        let (right, mut sum) = (rows.len() - lines.len(), OpCounts::default());
        rows.values().filter(|counts| is_right(counts)).for_each(|counts| sum.add(*counts));
        if right > 0 {
            lines.push(line(format!("  {} without a difference", counted(right, "row")), &sum));
        }
        conformance::table(table, ["passed", "differs", "refused"], &lines, out);
    }
}

fn verdict(results: &Results, against: &Against, out: &mut String) {
    if let Some(fuzz) = against.fuzz {
        _ = writeln!(out, "fuzzed {} from seed {}", counted(fuzz.runs, "file"), fuzz.seed);
    }
    if against.fuzz.is_none() && against.causes.iter().any(|total| !total.cause.known) {
        _ = writeln!(out, "--findings DIR writes a minimal file for each cause");
    }
    if results.cases.is_empty() {
        _ = writeln!(out, "the tool supports none of these cases");
    }
    let given = against.verdicts.iter().filter(|&(_, &count)| count > 0);
    let given: Vec<_> = given.map(|(verdict, count)| format!("{verdict} {count}")).collect();
    _ = writeln!(out, "{}: {}", printable(&against.tool), given.join(", "));

    let (style, word) = if results.passed() { (GOOD, "ok") } else { (BAD, "FAILED") };
    let totals = results.totals;
    _ = write!(out, "{style}{word}{style:#}: {} passed, {} failed", totals.passed, totals.failed);
    if let known @ 1.. = results.cases.iter().filter(|case| case.is_known_failure()).count() {
        _ = write!(out, " ({known} known)");
    }
    _ = write!(out, ", {} skipped", totals.skipped);
    results
        .shard
        .iter()
        .for_each(|shard| _ = write!(out, "; shard {}/{}", shard.index, shard.count));
    out.push('\n');
}
