//! The closing report: the findings, then a line for each target.

use std::fmt::{self, Write};
use std::path::Path;

use opproof_core::Behaviour;
use opproof_core::text::printable;

use opproof_core::laws::Cause;

use super::Target;
use super::libfuzzer::Progress;
use super::triage::Failing;
use crate::conformance::{self, Failure};
use crate::exit::{BAD, GOOD};
use crate::{disk, text_diff};

/// So many bytes of a finding with no diff are shown.
const SHOWN_BYTES: usize = 128;

/// What came of a campaign, or of replaying the regression files. It displays with colours.
#[derive(Debug, Default)]
pub struct Report {
    pub(super) rows: Vec<Row>,
    pub(super) findings: Vec<Finding>,
    pub(super) replayed: usize,
}

/// What one target did.
#[derive(Debug, Clone)]
pub(super) struct Row {
    target: Target,
    pub(super) progress: Progress,
    pub(super) found: bool,
    /// What went wrong with the fuzzer itself.
    pub(super) trouble: Option<String>,
}

/// A saved input that fails.
#[derive(Debug)]
pub(super) struct Finding {
    pub(super) target: Target,
    pub(super) failing: Failing,
    /// Its file, from the root of the project.
    pub(super) path: String,
    /// Its size as the fuzzer found it, unless it was saved before.
    pub(super) shrunk_from: Option<usize>,
    /// The other targets that it is taken to have stopped.
    pub(super) also: Vec<&'static str>,
}

impl Report {
    /// Whether nothing was found, and every target ran.
    pub fn passed(&self) -> bool {
        self.findings.is_empty() && self.rows.iter().all(|row| row.trouble().is_none())
    }

    /// Whether each finding leaves the process alive, as a hang or an abort would not.
    pub fn is_harmless(&self) -> bool {
        self.findings.iter().all(|finding| finding.failing.failure.is_survived())
    }

    /// How many regression files were replayed.
    pub fn replayed(&self) -> usize {
        self.replayed
    }
}

impl Row {
    pub(super) fn new(target: &Target) -> Self {
        Self { target: target.clone(), progress: Progress::default(), found: false, trouble: None }
    }

    /// A line of progress.
    pub(super) fn brief(&self) -> String {
        let (name, Progress { runs, used, .. }) = (self.target.name(), &self.progress);
        let verb = if self.found { "found something after" } else { "made" };
        format!("{name}: {verb} {runs} runs in {:.1} s", used.as_secs_f64())
    }

    fn trouble(&self) -> Option<&str> {
        let never_ran = self.progress.runs == 0 && !self.found;
        self.trouble.as_deref().or(never_ran.then_some("it never ran"))
    }

    fn cells(&self) -> (String, [String; 6]) {
        let Progress { runs, used, edges, decoded, traced } = &self.progress;
        let rows = || self.target.tables().iter().flat_map(|table| table.rows());
        let decodable = rows().filter(|row| row.behaviour != Behaviour::Stops).count();
        let runnable = rows().filter(|row| row.behaviour != Behaviour::Data).count();
        // A format may reach the rows of tables that it does not call its own.
        let share = |count: usize, all| match count {
            0 => "-".to_owned(),
            _ if count > all => count.to_string(),
            _ => format!("{count}/{all}"),
        };
        let cells = [
            format!("{:.1}", used.as_secs_f64()),
            runs.to_string(),
            format!("{:.0}", *runs as f64 / used.as_secs_f64().max(0.001)),
            edges.to_string(),
            share(decoded.len(), decodable),
            share(traced.len(), runnable),
        ];
        (self.target.name().to_owned(), cells)
    }
}

impl Finding {
    pub(super) fn new(target: &Target, failing: Failing, path: &Path, root: &Path) -> Self {
        let path = disk::show(&disk::relative(path, &disk::absolute(root)));
        Self { target: target.clone(), failing, path, shrunk_from: None, also: Vec::new() }
    }

    /// Whether it is likely the bug that stopped another target too: a panic at the same place,
    /// or a like failure in a container of its format.
    pub(super) fn explains(&self, other: &Target, failure: &Failure) -> bool {
        let own = &self.failing.failure;
        let is_related = other.holds(&self.target) || self.target.holds(other);
        own.resembles(failure) && (is_related || matches!(own.cause, Cause::Panic(_)))
    }

    /// What to show of the input where there is no diff.
    fn excerpt(&self) -> String {
        let bytes = self.failing.input.bytes();
        match std::str::from_utf8(&bytes) {
            Ok(text) if !text.contains('\0') && text.len() <= 8 * SHOWN_BYTES => text.to_owned(),
            _ => text_diff::hex_rows(&bytes, 0..SHOWN_BYTES),
        }
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Failure { law, offset, message, place, diff, .. } = &self.failing.failure;
        let (path, size) = (printable(&self.path), self.failing.input.bytes().len());
        match self.shrunk_from {
            Some(from) => writeln!(f, "{BAD}FOUND{BAD:#} {path} ({size} bytes, from {from})")?,
            None => writeln!(f, "{BAD}FAILED{BAD:#} {path} ({size} bytes, saved before)")?,
        }
        writeln!(f, "  law `{law}`, offset {offset} ({offset:#x}): {}", printable(message))?;
        place.iter().try_for_each(|place| writeln!(f, "  at {}", printable(place)))?;
        f.write_str(&text_diff::coloured(&diff.clone().unwrap_or_else(|| self.excerpt()), "    "))?;
        if !self.also.is_empty() {
            writeln!(f, "  likely the same bug stopped: {}", self.also.join(", "))?;
        }
        writeln!(f, "  replay: cargo xtask fuzz --replay {}\n", crate::cli::quoted(&path))
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut out: String = self.findings.iter().map(Finding::to_string).collect();
        for (row, trouble) in self.rows.iter().filter_map(|row| Some((row, row.trouble()?))) {
            let lines: Vec<_> = trouble.lines().map(printable).collect();
            writeln!(out, "{BAD}FAILED{BAD:#} {}: {}\n", row.target.name(), lines.join("\n    "))?;
        }
        let heads = ["seconds", "runs", "runs/s", "edges", "rows decoded", "rows traced"];
        let rows: Vec<_> = self.rows.iter().map(Row::cells).collect();
        conformance::table("target", heads, &rows, &mut out);
        if self.findings.iter().any(|finding| finding.shrunk_from.is_some()) {
            out += "once the bug is mended, `cargo xtask conformance --bless` adds its snapshots\n";
        }
        let (style, word) = if self.passed() { (GOOD, "ok") } else { (BAD, "FAILED") };
        let (failed, targets) = (self.findings.len(), self.rows.len());
        write!(f, "{out}{style}{word}{style:#}: ")?;
        match targets {
            0 => writeln!(f, "regression files: {}, failing: {failed}", self.replayed),
            _ => writeln!(f, "targets: {targets}, findings: {failed}"),
        }
    }
}
