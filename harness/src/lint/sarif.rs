//! Findings as SARIF 2.1.0, which code scanning services read.

use std::collections::HashMap;
use std::path::PathBuf;

use opproof_base::game::{Finding, Place, Report, Rule};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::Files;
use super::excerpt::Excerpts;
use crate::hex;

const NOT_IN_URI: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_').remove(b'~');

pub(crate) fn sarif(report: &Report, files: &Files<'_>) -> Value {
    // Two games may each have a rule of one name, and SARIF wants every id once.
    let mut rules: Vec<_> = report.findings.iter().map(|finding| finding.rule).collect();
    rules.sort_by_key(|rule| rule.name);
    rules.dedup_by_key(|rule| rule.name);
    let (mut excerpts, mut regions) = (Excerpts::new(files), Regions::default());
    let mut occurrences = HashMap::<String, usize>::new();
    let result = |finding: &Finding| {
        let place = &finding.place;
        let region = regions.at(place, files);
        // A fingerprint must survive edits elsewhere in the file, so it holds no line number.
        let line = excerpts.at(place).map(|excerpt| excerpt.text).unwrap_or_default();
        let identity = format!("{} {} {line}", finding.rule.name, files.show(&place.path));
        let hash = hex::encode(&Sha256::digest(identity)[..8]);
        let occurrence = occurrences.entry(hash.clone()).and_modify(|n| *n += 1).or_insert(1);
        json!({
            "ruleId": finding.rule.name,
            "level": finding.severity,
            "message": {"text": format!("{}: {}", place.location, finding.message)},
            "partialFingerprints": {"primaryLocationLineHash": format!("{hash}:{occurrence}")},
            "locations": [{
                "physicalLocation": {
                    "artifactLocation": {"uri": utf8_percent_encode(&files.show(&place.path), NOT_IN_URI).to_string()},
                    "region": region,
                },
                "logicalLocations": [{"fullyQualifiedName": place.location}],
            }],
        })
    };
    let notes = report.notes.iter().map(|note| json!({"level": "note", "message": {"text": note}}));
    json!({
        "version": "2.1.0",
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "runs": [{
            "tool": {"driver": {
                "name": "opproof",
                "version": env!("CARGO_PKG_VERSION"),
                "rules": rules.into_iter().map(describe).collect::<Vec<_>>(),
            }},
            "invocations": [{
                "executionSuccessful": true,
                "toolExecutionNotifications": notes.collect::<Vec<_>>(),
            }],
            "results": report.findings.iter().map(result).collect::<Vec<_>>(),
        }],
    })
}

fn describe(rule: &Rule) -> Value {
    json!({
        "id": rule.name,
        "shortDescription": {"text": rule.summary},
        "fullDescription": {"text": rule.why},
        "help": {"text": rule.mend},
        "defaultConfiguration": {"level": rule.severity},
    })
}

/// The lines of the last file, since findings come sorted by file.
#[derive(Default)]
struct Regions {
    path: PathBuf,
    bytes: Vec<u8>,
    /// The offset of each line. A binary file counts as one empty line.
    line_starts: Vec<usize>,
}

impl Regions {
    /// The line that holds a place. GitHub requires one, so in a binary file it is the first.
    fn at(&mut self, place: &Place, files: &Files<'_>) -> Value {
        if self.path != place.path {
            let bytes = files.world.read(&place.path).filter(|bytes| !bytes.contains(&0));
            let bytes = bytes.unwrap_or_default();
            let ends = memchr::memchr2_iter(b'\n', b'\r', &bytes);
            let ends = ends.filter(|&end| !bytes[end..].starts_with(b"\r\n"));
            let line_starts = std::iter::once(0).chain(ends.map(|end| end + 1)).collect();
            *self = Self { path: place.path.clone(), bytes, line_starts };
        }
        let line = self.line_starts.partition_point(|&start| start <= place.offset).max(1);
        let start = self.line_starts.get(line - 1).copied().unwrap_or_default();
        let rest = &self.bytes[start..];
        let length = memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len());
        json!({
            "startLine": line, "startColumn": 1, "endLine": line, "endColumn": length + 1,
            "byteOffset": place.offset,
        })
    }
}
