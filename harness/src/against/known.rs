//! A tool's list of known failures.

use std::path::Path;

use anyhow::{Result, anyhow};
use globset::GlobMatcher;
use opproof_base::{Error, ErrorKind, Registry, text};
use serde::Deserialize;
use toml::Spanned;

use super::{Cause, KnownEntry, Verdict};
use crate::conformance::{CaseResult, CaseStatus};
use crate::{config, disk};

const VERSION: u32 = 1;

/// The failures that do not fail a run.
#[derive(Debug, Default)]
pub(crate) struct KnownFailures(Vec<Entry>);

#[derive(Debug)]
struct Entry {
    place: String,
    path: Option<GlobMatcher>,
    keys: EntryKeys,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct FileKeys {
    #[serde(rename = "version")]
    _version: Option<u32>,
    #[serde(default)]
    failure: Vec<Spanned<EntryKeys>>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct EntryKeys {
    format: Option<String>,
    path: Option<String>,
    verdict: Option<Verdict>,
    cause: Option<String>,
    /// A remark for people, which opproof does not read.
    #[serde(rename = "reason")]
    _reason: Option<String>,
}

impl KnownFailures {
    pub(crate) fn read(path: &Path, registry: &Registry) -> Result<Self> {
        let (shown, bytes) = (disk::show(path), disk::read_named(path)?);
        let parse =
            |text: &str| Self::parse(text, &shown, registry).map_err(|e| e.located_in(text));
        text::decode(&bytes).and_then(|text| parse(&text)).map_err(|e| anyhow!("{shown}: {e}"))
    }

    fn parse(text: &str, file: &str, registry: &Registry) -> Result<Self, Error> {
        let FileKeys { failure, .. } = config::versioned(text, VERSION)?;
        let entry = |keys: Spanned<EntryKeys>| {
            let (at, keys) = (keys.span().start, keys.into_inner());
            let wrong = |cause: String| Error::new(ErrorKind::Syntax, at, text::printable(&cause));
            if keys.path.is_none() && keys.cause.is_none() {
                return Err(wrong("a known failure needs a `cause` or a `path`".to_owned()));
            }
            keys.format
                .iter()
                .try_for_each(|name| registry.find(name).map(drop))
                .map_err(|e| e.at(at))?;
            let glob =
                |path: &String| crate::globs::glob(&format!("**/{}", path.trim_start_matches('/')));
            let path = keys.path.as_ref().map(glob).transpose().map_err(wrong)?;
            Ok(Entry { place: format!("{file}:{}", text::position(text, at).line), path, keys })
        };
        failure.into_iter().map(entry).collect::<Result<_, _>>().map(Self)
    }

    /// Marks the causes that are known, and says how each entry fared. `is_due` tells whether the
    /// run has all that an entry of some format could match.
    pub(super) fn apply(
        &self,
        cases: &mut [CaseResult],
        is_due: impl Fn(Option<&str>) -> bool,
    ) -> Vec<KnownEntry> {
        let apply = |entry: &Entry| {
            let (mut matched, mut passing) = (0, Vec::new());
            for case in cases.iter_mut().filter(|case| entry.covers(case)) {
                if entry.path.is_some() && case.status == CaseStatus::Passed {
                    passing.push(case.path.clone());
                }
                let causes = case.judgement.iter_mut().flat_map(|judgement| &mut judgement.causes);
                for cause in causes.filter(|cause| entry.explains(cause)) {
                    cause.known = true;
                    matched += 1;
                }
            }
            let is_due = is_due(entry.keys.format.as_deref());
            KnownEntry { place: entry.place.clone(), matched, passing, is_due }
        };
        self.0.iter().map(apply).collect()
    }
}

impl Entry {
    fn covers(&self, case: &CaseResult) -> bool {
        self.keys.format.as_ref().is_none_or(|format| *format == case.format)
            && self.path.as_ref().is_none_or(|path| path.is_match(&case.path))
    }

    fn explains(&self, cause: &Cause) -> bool {
        self.keys.verdict.is_none_or(|verdict| verdict == cause.verdict)
            && self.keys.cause.as_ref().is_none_or(|pattern| fits(&cause.cause, pattern))
    }
}

/// Whether `text` is `pattern`, in which `*` stands for anything. Causes are full of the other
/// characters that a glob would act on.
fn fits(text: &str, pattern: &str) -> bool {
    let Some((start, rest)) = pattern.split_once('*') else { return text == pattern };
    let (middle, end) = rest.rsplit_once('*').unwrap_or(("", rest));
    let between = text.strip_prefix(start).and_then(|text| text.strip_suffix(end));
    let after = |text: &'_ str, part: &str| text.find(part).map(|at| at + part.len());
    let consumed =
        |text| middle.split('*').try_fold(text, |t: &str, part| Some(&t[after(t, part)?..]));
    between.and_then(consumed).is_some()
}

#[cfg(test)]
mod tests {
    use super::fits;

    #[test]
    fn a_star_stands_for_anything() {
        for pattern in ["*", "a [b] c", "a*", "* c", "a*[b]*c", "a [b] c*"] {
            assert!(fits("a [b] c", pattern), "{pattern}");
        }
        for pattern in ["", "a", "b*", "*c*b*", "a [b] c*c"] {
            assert!(!fits("a [b] c", pattern), "{pattern}");
        }
    }
}
