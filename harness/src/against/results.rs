//! What a run against another tool adds to its results, in the shape of their JSON.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::conformance::{CaseResult, CaseStatus};

/// What a tool did with a case. If several apply, the one that is listed last counts.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Verdict {
    /// It did what opproof does.
    Passed,
    /// It was not tried, or said that it cannot do this. Such a case is skipped.
    Unsupported,
    /// It gave other bytes, ops, steps or states.
    Differs,
    /// It refused a valid file.
    Rejected,
    /// It took an invalid file.
    AcceptedInvalid,
    /// It died, flooded its output or broke the protocol.
    Crashed,
    /// It gave no answer in time.
    TimedOut,
}

/// The keys that the result of a case gains.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Judgement {
    /// The worst verdict among its causes.
    pub verdict: Verdict,
    /// Each kind of failure in it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub causes: Vec<Cause>,
    /// Its content, if the fuzzer made it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub minimal: Option<Minimal>,
}

/// One kind of failure in one case.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Cause {
    /// The verdict that it brings.
    pub verdict: Verdict,
    /// What goes wrong, in words that are the same for every file that has it.
    pub cause: String,
    /// The first instance, with its values.
    pub example: String,
    /// In how many parts of the file it is.
    pub count: usize,
    /// What those parts are, such as `row`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unit: Option<String>,
    /// Whether the list of known failures has it.
    #[serde(default)]
    pub known: bool,
}

/// A file that has been shrunk.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Minimal {
    /// Its bytes, with two hex digits for each.
    pub hex: String,
    /// Its listing, if it decodes.
    pub listing: Option<String>,
    /// False if the time for shrinking ran out first.
    pub finished: bool,
}

/// The results that belong to the run as a whole.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Against {
    /// The name that the adapter gave, or else the command.
    pub tool: String,
    /// How many cases got each verdict.
    pub verdicts: BTreeMap<Verdict, usize>,
    /// The causes of all cases, grouped.
    pub causes: Vec<CauseTotal>,
    /// For each row of each table, how the cases with it fared.
    pub ops: BTreeMap<String, BTreeMap<String, OpCounts>>,
    /// How many cases of each format were skipped as unsupported.
    pub unsupported: BTreeMap<String, usize>,
    /// The entries of the list of known failures.
    pub known: Vec<KnownEntry>,
    /// What the fuzzer did, if it ran.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fuzz: Option<Fuzzed>,
}

/// One kind of failure over all cases of a format.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct CauseTotal {
    /// The name of the format.
    pub format: String,
    /// The cause, with the counts of all files and the example of `smallest`.
    #[serde(flatten)]
    pub cause: Cause,
    /// How many of the replayed files have it.
    pub files: usize,
    /// The path of the smallest case that has it.
    pub smallest: String,
}

/// How the cases with one row fared.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct OpCounts {
    /// The cases in which the tool got it right.
    pub passed: usize,
    /// The cases with a difference in it.
    pub differs: usize,
    /// The cases that were rejected, crashed or timed out, for this row or for another.
    pub refused: usize,
}

/// How an entry of the list of known failures fared.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct KnownEntry {
    /// Its file and line.
    pub place: String,
    /// How many failures it matched.
    pub matched: usize,
    /// The cases that its `path` names, and that pass.
    pub passing: Vec<String>,
    /// Whether the run held every case that it could match.
    pub is_due: bool,
}

/// What the fuzzer did.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Fuzzed {
    /// The value of `--seed`, which repeats the run.
    pub seed: u64,
    /// How many files it tried, apart from shrinking.
    pub runs: usize,
}

impl CaseResult {
    /// Whether it failed, and only in ways that the list of known failures has.
    pub fn is_known_failure(&self) -> bool {
        let causes = self.judgement.as_ref().map_or(&[][..], |judgement| &judgement.causes);
        !causes.is_empty() && causes.iter().all(|cause| cause.known)
    }
}

impl Against {
    /// Whether the tool passed. What is missing from a shard may be in another.
    pub(crate) fn holds(&self, cases: &[CaseResult], is_shard: bool) -> bool {
        let holds =
            |case: &CaseResult| case.status == CaseStatus::Passed || case.is_known_failure();
        cases.iter().all(holds) && (is_shard || !cases.is_empty() && self.stale().next().is_none())
    }

    /// The place of each known failure that no longer holds, and why.
    pub(crate) fn stale(&self) -> impl Iterator<Item = (&str, String)> {
        self.known.iter().filter_map(|entry| {
            let why = match &entry.passing[..] {
                [] if entry.matched == 0 && entry.is_due => "it matches no failure".to_owned(),
                [] => return None,
                [only] => format!("{only} passes"),
                [first, rest @ ..] => format!("{first} and {} more pass", rest.len()),
            };
            Some((entry.place.as_str(), why))
        })
    }

    /// Works out the verdicts and the causes from the cases.
    pub(crate) fn count(&mut self, cases: &[CaseResult]) {
        let skipped = self.unsupported.values().fold(0, |sum, &count| count.saturating_add(sum));
        self.verdicts = Verdict::ALL.into_iter().map(|verdict| (verdict, 0)).collect();
        self.verdicts.insert(Verdict::Unsupported, skipped);
        let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (case, judgement) in cases.iter().filter_map(|c| Some((c, c.judgement.as_ref()?))) {
            add(self.verdicts.entry(judgement.verdict).or_default(), 1);
            for cause in &judgement.causes {
                let group = groups.entry((&case.format, cause.verdict, &cause.cause)).or_default();
                group.push((case, cause, judgement.minimal.is_none()));
            }
        }
        self.causes = groups.values().filter_map(|group| CauseTotal::of(group)).collect();
    }

    /// Adds the results of another shard.
    pub(crate) fn merge(&mut self, shard: Self) {
        for (table, rows) in shard.ops {
            let table = self.ops.entry(table).or_default();
            rows.into_iter().for_each(|(row, counts)| table.entry(row).or_default().add(counts));
        }
        for (format, count) in shard.unsupported {
            add(self.unsupported.entry(format).or_default(), count);
        }
        for (ours, theirs) in self.known.iter_mut().zip(shard.known) {
            add(&mut ours.matched, theirs.matched);
            ours.passing.extend(theirs.passing);
            ours.passing.sort();
        }
        if let Some((ours, theirs)) = self.fuzz.as_mut().zip(shard.fuzz) {
            add(&mut ours.runs, theirs.runs);
        }
    }
}

impl CauseTotal {
    /// Sums up the cases of one cause, each with whether it was replayed and not made by fuzzing.
    fn of(group: &[(&CaseResult, &Cause, bool)]) -> Option<Self> {
        let (smallest, cause, _) =
            group.iter().min_by_key(|(case, _, replayed)| (*replayed, case.bytes))?;
        let replayed: Vec<_> =
            group.iter().filter(|member| member.2).map(|member| member.1).collect();
        let unit = replayed.first().and_then(|first| first.unit.clone());
        let cause = Cause {
            count: replayed.iter().fold(0, |sum, cause| cause.count.saturating_add(sum)),
            unit: unit
                .filter(|unit| replayed.iter().all(|cause| cause.unit.as_ref() == Some(unit))),
            known: group.iter().all(|(_, cause, _)| cause.known),
            ..(*cause).clone()
        };
        let (format, smallest) = (smallest.format.clone(), smallest.path.clone());
        Some(Self { format, cause, files: replayed.len(), smallest })
    }
}

impl Cause {
    /// Where it is, as in `952 rows`.
    pub(super) fn extent(&self) -> String {
        counted(self.count, self.unit.as_deref().unwrap_or("place"))
    }
}

impl OpCounts {
    pub(super) fn add(&mut self, other: Self) {
        add(&mut self.passed, other.passed);
        add(&mut self.differs, other.differs);
        add(&mut self.refused, other.refused);
    }
}

impl Verdict {
    const ALL: [Self; 7] = [
        Self::Passed,
        Self::Unsupported,
        Self::Differs,
        Self::Rejected,
        Self::AcceptedInvalid,
        Self::Crashed,
        Self::TimedOut,
    ];
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Passed => "passed",
            Self::Unsupported => "unsupported",
            Self::Differs => "differs",
            Self::Rejected => "rejected",
            Self::AcceptedInvalid => "accepted an invalid file",
            Self::Crashed => "crashed",
            Self::TimedOut => "timed out",
        })
    }
}

/// A number with its noun, as in `1 row` and `2 entries`.
pub(super) fn counted(count: usize, noun: &str) -> String {
    match noun.strip_suffix('y') {
        _ if count == 1 => format!("1 {noun}"),
        Some(stem) => format!("{count} {stem}ies"),
        None => format!("{count} {noun}s"),
    }
}

/// Counts can come from a file, so their sum must not overflow.
fn add(sum: &mut usize, more: usize) {
    *sum = sum.saturating_add(more);
}
