//! The closing report: the findings, then a line for each target.

use std::collections::BTreeSet;
use std::fmt::{self, Write};
use std::path::Path;

use opproof_base::Behaviour;
use opproof_base::laws::Cause;
use opproof_base::text::printable;

use super::Target;
use super::compare::wire::Aspect;
use super::compare::{Change, Group, Reach, Witness};
use super::libfuzzer::Progress;
use super::triage::Failing;
use crate::conformance::{self, Failure};
use crate::exit::{BAD, GOOD, ODD};
use crate::{disk, text_diff};

/// How many bytes of a finding with no diff are shown.
const SHOWN_BYTES: usize = 128;
/// How many intended groups, and how many reworded messages, are listed.
const LISTED: usize = 12;

/// What came of a campaign, or of replaying the regression files. It displays with colours.
#[derive(Debug, Default)]
pub struct Report {
    pub(super) rows: Vec<Row>,
    pub(super) findings: Vec<Finding>,
    pub(super) replayed: usize,
    /// The change that was fuzzed. All that follows is about that.
    pub(super) change: Option<Change>,
    pub(super) witnesses: Vec<Witness>,
    /// The groups that the branch's snapshots show.
    pub(super) intended: Vec<Group>,
    /// Is absent if the fuzzer cannot tell which lines ran.
    pub(super) reach: Option<Reach>,
    pub(super) notes: BTreeSet<String>,
}

/// What one target did.
#[derive(Debug, Clone)]
pub(super) struct Row {
    target: Target,
    pub(super) progress: Progress,
    pub(super) found: bool,
    /// What went wrong with the fuzzer itself.
    pub(super) trouble: Option<String>,
    /// How many inputs hung or killed the base, and so could not be compared.
    pub(super) base_deaths: usize,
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
        self.findings.is_empty()
            && self.witnesses.is_empty()
            && self.rows.iter().all(|row| row.trouble().is_none())
    }

    /// Whether each finding leaves the process alive, as a hang or an abort would not.
    pub fn is_harmless(&self) -> bool {
        self.findings.iter().all(|finding| finding.failing.failure.is_survived())
    }

    /// How many regression files were replayed.
    pub fn replayed(&self) -> usize {
        self.replayed
    }

    /// Why a run that found nothing says nothing of the change, if that is so.
    fn doubt(&self) -> Option<&'static str> {
        if self.change.as_ref()?.base_failure.is_some() {
            return Some("there is no base that works, so nothing was compared");
        }
        self.reach.as_ref()?.missed_all().then_some("no changed line of code was reached")
    }

    /// What was compared, what is intended, and which changed lines ran.
    fn write_change(&self, change: &Change, out: &mut String) -> fmt::Result {
        let commit = change.commit.get(..10).unwrap_or(&change.commit);
        match (&change.base_library, &change.base_failure) {
            (_, Some(failure)) => {
                writeln!(out, "{ODD}not compared{ODD:#} with {commit}: {}", printable(failure))?
            }
            (None, None) => {
                writeln!(out, "no code differs from {commit}, so there is nothing to compare")?
            }
            (Some(_), None) if change.base_is_old => writeln!(
                out,
                "compared with {commit}, whose API is too old for the aspects from `{}` to `{}`",
                Aspect::Export,
                Aspect::Generate
            )?,
            (Some(_), None) => writeln!(out, "compared with {commit}")?,
        }
        for Row { target, progress, base_deaths, .. } in &self.rows {
            let (name, has_base) = (target.name(), change.base_library.is_some());
            if has_base && target.codec().is_some() && progress.runs > 0 && !progress.compares {
                writeln!(out, "{name} is new, so only its laws were checked")?;
            }
            if *base_deaths > 0 {
                writeln!(
                    out,
                    "{name}: inputs that hang or kill the base, and were skipped: {base_deaths}"
                )?;
            }
        }
        let reworded: BTreeSet<_> =
            self.rows.iter().flat_map(|row| &row.progress.reworded).collect();
        let reworded = reworded.into_iter().map(|line| text_diff::cut(line, 300));
        list(
            "intended, as the snapshots show",
            self.intended.iter().map(Group::to_string).collect(),
            out,
        )?;
        list("reworded", reworded.collect(), out)?;
        self.notes.iter().try_for_each(|note| writeln!(out, "{note}"))?;
        match &self.reach {
            _ if change.base_library.is_none() && change.base_failure.is_none() => Ok(()),
            Some(reach) => write!(out, "{reach}"),
            None => writeln!(
                out,
                "on this system the fuzzer cannot tell which changed lines it reached"
            ),
        }
    }

    fn write_advice(&self, out: &mut String) {
        if self.findings.iter().any(|finding| finding.shrunk_from.is_some()) {
            *out +=
                "once the bug is mended, `cargo xtask conformance --bless` adds its snapshots\n";
        }
        let has = |is_stored| {
            self.witnesses.iter().any(|w| (w.group.aspect == Aspect::Stored) == is_stored)
        };
        if has(false) {
            *out += "mend each difference, or if it is meant, `cargo xtask conformance --bless` shows it to the reviewer\n";
        }
        if has(true) {
            *out += "a stored listing must keep its bytes, and no blessing changes that: let the parser read the old spelling too\n";
        }
    }
}

impl Row {
    pub(super) fn new(target: &Target) -> Self {
        let (target, progress) = (target.clone(), Progress::default());
        Self { target, progress, found: false, trouble: None, base_deaths: 0 }
    }

    /// Adds what another fuzzer of the same target did.
    pub(super) fn merge(&mut self, other: Self) {
        self.progress.merge(other.progress);
        self.found |= other.found;
        self.trouble = self.trouble.take().or(other.trouble);
        self.base_deaths += other.base_deaths;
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
        let Progress { runs, used, edges, decoded, traced, .. } = &self.progress;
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
        write_heading(f, &self.path, self.failing.input.bytes().len(), self.shrunk_from)?;
        writeln!(f, "  law `{law}`, offset {offset} ({offset:#x}): {}", printable(message))?;
        place.iter().try_for_each(|place| writeln!(f, "  at {}", printable(place)))?;
        f.write_str(&text_diff::coloured(&diff.clone().unwrap_or_else(|| self.excerpt()), "    "))?;
        if !self.also.is_empty() {
            writeln!(f, "  likely the same bug stopped: {}", self.also.join(", "))?;
        }
        writeln!(
            f,
            "  replay: cargo xtask fuzz --replay {}\n",
            crate::cli::quoted(&printable(&self.path))
        )
    }
}

impl fmt::Display for Witness {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_heading(f, &self.path, self.size, self.shrunk_from)?;
        writeln!(f, "  {} differs from the base (-) in this checkout (+)", self.group)?;
        writeln!(f, "{}", text_diff::coloured(&self.description, "    "))
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut out: String = self.findings.iter().map(Finding::to_string).collect();
        out.extend(self.witnesses.iter().map(Witness::to_string));
        let count = self.findings.len() + self.witnesses.len();
        // Where the first finding ends the run, it is no fault that a target never had its turn.
        let has_run =
            |row: &&Row| count == 0 || row.progress.runs > 0 || row.found || row.trouble.is_some();
        for (row, trouble) in
            self.rows.iter().filter(has_run).filter_map(|row| Some((row, row.trouble()?)))
        {
            let lines: Vec<_> = trouble.lines().map(printable).collect();
            writeln!(out, "{BAD}FAILED{BAD:#} {}: {}\n", row.target.name(), lines.join("\n    "))?;
        }
        let heads = ["seconds", "runs", "runs/s", "edges", "rows decoded", "rows traced"];
        let rows: Vec<_> = self.rows.iter().filter(has_run).map(Row::cells).collect();
        conformance::table("target", heads, &rows, &mut out);
        self.change.iter().try_for_each(|change| self.write_change(change, &mut out))?;
        self.write_advice(&mut out);
        match (self.passed(), self.doubt()) {
            (false, _) => write!(f, "{out}{BAD}FAILED{BAD:#}: ")?,
            (true, Some(doubt)) => write!(f, "{out}{ODD}inconclusive{ODD:#}: {doubt}; ")?,
            (true, None) => write!(f, "{out}{GOOD}ok{GOOD:#}: ")?,
        }
        match self.rows.len() {
            0 => writeln!(f, "regression files: {}, failing: {count}", self.replayed),
            targets => writeln!(f, "targets: {targets}, findings: {count}"),
        }
    }
}

fn write_heading(
    f: &mut fmt::Formatter<'_>,
    path: &str,
    size: usize,
    shrunk_from: Option<usize>,
) -> fmt::Result {
    match shrunk_from {
        Some(from) => {
            writeln!(f, "{BAD}FOUND{BAD:#} {} ({size} bytes, from {from})", printable(path))
        }
        None => writeln!(f, "{BAD}FAILED{BAD:#} {} ({size} bytes, saved before)", printable(path)),
    }
}

fn list(title: &str, lines: Vec<String>, out: &mut String) -> fmt::Result {
    lines.iter().take(LISTED).try_for_each(|line| writeln!(out, "{title}: {line}"))?;
    match lines.len().saturating_sub(LISTED) {
        0 => Ok(()),
        more => writeln!(out, "{title}: ... and {more} more"),
    }
}
