//! Findings as SARIF 2.1.0, which code scanning services read.

use opproof_core::game::{Finding, Report, Rule};
use serde_json::{Value, json};

use super::Files;
use super::excerpt::Excerpts;

pub(crate) fn sarif(report: &Report, files: &Files<'_>) -> Value {
    // Two games may each have a rule of one name, and SARIF wants every id once.
    let mut rules: Vec<_> = report.findings.iter().map(|finding| finding.rule).collect();
    rules.sort_by_key(|rule| rule.name);
    rules.dedup_by_key(|rule| rule.name);
    let mut excerpts = Excerpts::new(files);
    let result = |finding: &Finding| {
        let place = &finding.place;
        let is_text = files.get(&place.path).is_none();
        let region = match is_text.then(|| excerpts.at(place)).flatten() {
            Some(excerpt) if !excerpt.is_listing => json!({"startLine": excerpt.line}),
            _ => json!({"byteOffset": place.offset}),
        };
        json!({
            "ruleId": finding.rule.name,
            "level": finding.severity,
            "message": {"text": format!("{}: {}", place.location, finding.message)},
            "locations": [{
                "physicalLocation": {
                    "artifactLocation": {"uri": uri(&files.show(&place.path))},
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

fn uri(path: &str) -> String {
    let escape = |byte: u8| match byte.is_ascii_alphanumeric() || b"/-._~".contains(&byte) {
        true => char::from(byte).to_string(),
        false => format!("%{byte:02X}"),
    };
    path.bytes().map(escape).collect()
}
