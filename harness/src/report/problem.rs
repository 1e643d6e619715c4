//! Everything that fails a run, in one shape: cases, rows that the gate misses, and orphans.

use crate::conformance::{CaseResult, CaseStatus, Failure, Results};

/// One reason why a run failed.
#[derive(Debug)]
pub(super) struct Problem<'r> {
    /// The law, or `gate`, or `orphan`, or `known` for a stale known failure.
    pub(super) kind: &'r str,
    /// The path or the row.
    pub(super) name: String,
    /// The file to look at.
    pub(super) file: Option<&'r str>,
    pub(super) message: String,
    /// The place, the diff and the command that runs it again, line by line.
    pub(super) details: Vec<String>,
}

impl<'r> Problem<'r> {
    /// The problem of a case, if it failed in a way that is not known.
    pub(super) fn of_case(case: &'r CaseResult) -> Option<Self> {
        if case.status == CaseStatus::Passed || case.is_known_failure() {
            return None;
        }
        let mut problem = Self::in_file("failed", &case.path, "it failed");
        if let Some(Failure { law, offset, message, place, diff, rerun, .. }) =
            case.failure.as_deref()
        {
            problem.kind = law;
            problem.message = match law.as_str() {
                "snapshot" | "stored" | "read" => format!("{law}: {message}"),
                _ => format!("law {law}, offset {offset} ({offset:#x}): {message}"),
            };
            problem.details = (place.iter().map(|place| format!("at {place}")))
                .chain(diff.iter().flat_map(|diff| diff.lines()).map(str::to_owned))
                .chain((!rerun.is_empty()).then(|| format!("rerun: {rerun}")))
                .collect();
        }
        Some(problem)
    }

    /// The problems that belong to no case. A shard has none: they are judged after merging.
    pub(super) fn of_run(results: &'r Results) -> Vec<Self> {
        let gaps = results.gate.iter().flatten().map(|gap| Self {
            kind: "gate",
            name: format!("{}/{}", gap.table, gap.row),
            file: None,
            message: format!("it lacks {}", gap.lacks),
            details: Vec::new(),
        });
        let orphan = |path: &'r String| Self::in_file("orphan", path, "this snapshot has no case");
        let stale = results.against.iter().flat_map(|against| against.stale());
        let stale =
            stale.map(|(place, why)| Self { file: None, ..Self::in_file("known", place, &why) });
        let problems = gaps.chain(results.orphans.iter().map(orphan)).chain(stale);
        problems.filter(|_| results.shard.is_none()).collect()
    }

    /// All problems of a run.
    pub(super) fn all(results: &'r Results) -> Vec<Self> {
        results.cases.iter().filter_map(Self::of_case).chain(Self::of_run(results)).collect()
    }

    fn in_file(kind: &'r str, path: &'r str, message: &str) -> Self {
        let (name, message) = (path.to_owned(), message.to_owned());
        Self { kind, name, file: Some(path), message, details: Vec::new() }
    }
}
