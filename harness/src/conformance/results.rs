//! The results of a run, in the shape of their JSON.

use std::collections::{BTreeMap, BTreeSet};
use std::str::FromStr;
use std::time::Duration;

use opproof_base::Evidence;
use opproof_base::laws::{Cause, Violation};
use serde::{Deserialize, Serialize};

use super::{Excerpt, Source};
use crate::against::{Against, Judgement};

/// Something for each row of each table, by their names.
pub(crate) type ByRow<T> = BTreeMap<String, BTreeMap<String, BTreeSet<T>>>;

/// The results of a run or of a shard. Apart from `timing` they do not depend on `--jobs`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Results {
    /// The version of this JSON.
    pub version: u32,
    /// How many cases passed and failed, and how many files had no known format.
    pub totals: Totals,
    /// The cases, sorted by path.
    pub cases: Vec<CaseResult>,
    /// For each table, how many rows have each mark.
    pub coverage: BTreeMap<String, TableCoverage>,
    /// The marks of each row.
    pub rows: ByRow<Mark>,
    /// The ways in which rows were seen to branch, with `stopped` for a clean stop.
    #[serde(default)]
    pub ways: ByRow<String>,
    /// For each game, the lint rules that fired in the cases of a project.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub fired: BTreeMap<String, BTreeSet<String>>,
    /// What each row rests on, in the tables that say so.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub evidence: BTreeMap<String, BTreeMap<String, Evidence>>,
    /// The rows of each table whose codes the game leaves unused. `coverage` does not count them.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub unused: BTreeMap<String, BTreeSet<String>>,
    /// The files of vectors of which none ran. They count as skipped.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub not_run: BTreeSet<String>,
    /// What the coverage gate misses, if the run has a gate. A shard leaves it empty.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub gate: Option<Vec<Gap>>,
    /// The snapshots that have no case. They fail a whole run, and a shard only hands them on.
    #[serde(default)]
    pub orphans: Vec<String>,
    /// Which shard this is.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shard: Option<Shard>,
    /// A digest of the cases and flags of a shard's whole run, which all its shards share.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub run: Option<String>,
    /// What another tool did, if the run was against one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub against: Option<Against>,
    /// How long things took: the run as `seconds`, and each case that took a millisecond or more
    /// as `case:PATH`.
    #[serde(default)]
    pub timing: BTreeMap<String, f64>,
}

/// Counts of cases, or of the vectors in one.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Totals {
    /// How many passed.
    pub passed: usize,
    /// How many failed.
    pub failed: usize,
    /// How many were not run.
    pub skipped: usize,
}

/// The result of one case.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct CaseResult {
    /// Its path, with `/` on every system.
    pub path: String,
    /// Its format's name.
    pub format: String,
    /// Whether it passed.
    pub status: CaseStatus,
    /// Where it comes from.
    #[serde(default)]
    pub source: Source,
    /// The size of its file.
    pub bytes: usize,
    /// How many of its bytes are carried without being understood.
    pub opaque_bytes: usize,
    /// Why it failed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub failure: Option<Box<Failure>>,
    /// The counts of its vectors, if it is a file of them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub vectors: Option<Totals>,
    /// What is odd in it, but was kept.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
    /// The verdict on another tool, and its causes.
    #[serde(flatten)]
    pub judgement: Option<Judgement>,
}

/// Whether a case passed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum CaseStatus {
    /// It obeys every law, and its snapshots match.
    Passed,
    /// It has a [`Failure`].
    Failed,
}

/// Why a case failed.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Failure {
    /// The law that it broke, or `snapshot`, or `stored` for a released listing, or `read` if it could not be read.
    pub law: String,
    /// The first offset at which something is wrong.
    pub offset: usize,
    /// What is wrong.
    pub message: String,
    /// The field or instruction at that offset.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub place: Option<String>,
    /// A unified diff of what was expected and what came out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub diff: Option<String>,
    /// The lines and bytes around the offset.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub excerpt: Option<Excerpt>,
    /// The command that runs this case alone.
    #[serde(default)]
    pub rerun: String,
    /// What stays the same while its file is shrunk. It holds within one build, so JSON omits it.
    #[serde(skip)]
    pub cause: Cause,
}

/// How many rows of a table have each mark.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TableCoverage {
    /// All rows that the game uses.
    pub total: usize,
    /// The rows with [`Mark::RoundTripped`].
    pub round_tripped: usize,
    /// The rows with [`Mark::Traced`].
    pub traced: usize,
    /// The rows with [`Mark::Modelled`].
    pub modelled: usize,
    /// The rows that cannot be decoded, at which a trace stopped cleanly.
    #[serde(default)]
    pub stopped: usize,
    /// The rows with [`Mark::SeenInReal`].
    pub seen_in_real: usize,
}

/// What was shown of a row.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Mark {
    /// It is in a case that obeys the laws.
    RoundTripped,
    /// It ran.
    Traced,
    /// It ran, and its effect was applied.
    Modelled,
    /// It is in a real file.
    SeenInReal,
}

/// Something that the coverage gate asks for and no committed case shows.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Gap {
    /// The table's name, or `GAME-lint` for a lint rule.
    pub table: String,
    /// The name of the row or of the rule.
    pub row: String,
    /// What the row lacks.
    pub lacks: String,
}

/// One of several equal shares of a run.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Shard {
    /// Which share, from 1.
    pub index: usize,
    /// How many there are.
    pub count: usize,
}

impl Results {
    /// The version of the JSON that this release writes.
    pub const VERSION: u32 = 1;

    /// Whether the run passed.
    pub fn passed(&self) -> bool {
        if let Some(against) = &self.against {
            return against.holds(&self.cases, self.shard.is_some());
        }
        let is_complete = self.orphans.is_empty() && self.gate.iter().all(Vec::is_empty);
        self.totals.failed == 0 && (is_complete || self.shard.is_some())
    }

    /// Notes how long a case took.
    pub(crate) fn time_case(&mut self, path: &str, time: Duration) {
        if let milliseconds @ 1.. = time.as_millis() {
            self.timing.insert(format!("case:{path}"), milliseconds as f64 / 1e3);
        }
    }

    /// How long a case took.
    pub(crate) fn seconds_of(&self, case: &CaseResult) -> f64 {
        self.timing.get(&format!("case:{}", case.path)).copied().unwrap_or_default()
    }

    /// The cases whose warnings are shown. Written and generated cases are odd on purpose.
    pub(crate) fn warned_cases(&self) -> impl Iterator<Item = &CaseResult> {
        self.cases.iter().filter(|case| case.source == Source::Real && !case.warnings.is_empty())
    }

    /// Sorts the cases, and works out the totals and the counts of rows.
    pub(crate) fn count(&mut self) {
        self.version = Self::VERSION;
        self.cases.sort_by(|a, b| a.path.cmp(&b.path));
        self.totals.failed = self.cases.iter().filter(|c| c.status == CaseStatus::Failed).count();
        self.totals.passed = self.cases.len() - self.totals.failed;
        self.against.iter_mut().for_each(|against| against.count(&self.cases));
        for (table, rows) in &self.rows {
            let with = |mark| rows.values().filter(|marks| marks.contains(&mark)).count();
            let is_used = |row: &String| self.unused.get(table).is_none_or(|it| !it.contains(row));
            let ways = self.ways.get(table).into_iter().flatten();
            let ways = ways.filter(|(row, _)| is_used(row)).map(|(_, ways)| ways);
            let counts = TableCoverage {
                total: rows.keys().filter(|row| is_used(row)).count(),
                round_tripped: with(Mark::RoundTripped),
                traced: with(Mark::Traced),
                modelled: with(Mark::Modelled),
                stopped: ways.filter(|ways| ways.contains(super::coverage::STOPPED)).count(),
                seen_in_real: with(Mark::SeenInReal),
            };
            self.coverage.insert(table.clone(), counts);
        }
    }
}

impl CaseResult {
    /// The result of a written case that is no single file, as long as nothing has failed.
    pub(super) fn passed(path: String, format: &str) -> Self {
        Self {
            path,
            format: format.to_owned(),
            status: CaseStatus::Passed,
            source: Source::Written,
            bytes: 0,
            opaque_bytes: 0,
            failure: None,
            vectors: None,
            warnings: Vec::new(),
            judgement: None,
        }
    }

    pub(crate) fn fail(&mut self, failure: Failure) {
        (self.status, self.failure) = (CaseStatus::Failed, Some(Box::new(failure)));
    }
}

impl Failure {
    pub(crate) fn new(law: impl ToString, offset: usize, message: impl Into<String>) -> Self {
        Self { law: law.to_string(), offset, message: message.into(), ..Self::default() }
    }
}

impl From<&Violation> for Failure {
    fn from(Violation { law, offset, message, cause, .. }: &Violation) -> Self {
        Self { cause: cause.clone(), ..Self::new(law, *offset, message) }
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers = text.split_once('/').and_then(|(i, n)| i.parse().ok().zip(n.parse().ok()));
        let shard = numbers.map(|(index, count)| Self { index, count });
        let shard = shard.filter(|shard| (1..=shard.count).contains(&shard.index));
        shard.ok_or("expected I/N with I from 1 to N, such as 1/4")
    }
}
