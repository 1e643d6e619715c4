//! What `opproof trace --all-paths` prints.

use std::fmt::Write;

use opproof_base::flow::FlowNode;
use opproof_base::text::printable;
use opproof_base::trace::{Exploration, PathOutcome};
use serde_json::{Value, json};

pub(super) fn text(found: &Exploration) -> String {
    let mut out = String::new();
    for (index, outcome) in found.outcomes.iter().enumerate() {
        _ = writeln!(out, "outcome {}: {}", index + 1, printable(&heading(outcome)));
        outcome.changes.iter().for_each(|change| _ = writeln!(out, "  {}", printable(change)));
        out += "  scenario:\n    version = 1\n";
        let mut keys = toml::Table::from(outcome.scenario.clone());
        keys.remove("version");
        dotted_keys("", &keys, &mut out);
        out.push('\n');
    }
    if !found.unreached.is_empty() {
        out += if found.exhausted.is_some() { "not reached so far:\n" } else { "never reached:\n" };
        for node in &found.unreached {
            _ = writeln!(out, "  {:<14} {}", printable(&node.place()), printable(&node.text));
        }
        out.push('\n');
    }
    _ = write!(out, "outcomes: {}, states: {}; ", found.outcomes.len(), found.states);
    match &found.exhausted {
        Some(limit) => _ = writeln!(out, "the search hit its budget and is incomplete: {limit}"),
        None => out += "every path was explored\n",
    }
    out
}

pub(super) fn json(found: &Exploration) -> Value {
    let outcome = |outcome: &PathOutcome| {
        json!({
            "end": outcome.end,
            "reason": outcome.reason,
            "endless": outcome.is_endless,
            "last": outcome.last,
            "steps": outcome.steps,
            "changes": outcome.changes,
            "scenario": outcome.scenario,
            "scenario_toml": outcome.scenario.to_string(),
        })
    };
    let unreached = |node: &FlowNode| json!({"in": node.within, "at": node.at, "text": node.text});
    json!({
        "version": 1,
        "outcomes": found.outcomes.iter().map(outcome).collect::<Vec<_>>(),
        "unreached": found.unreached.iter().map(unreached).collect::<Vec<_>>(),
        "states": found.states,
        "complete": found.exhausted.is_none(),
        "budget": found.exhausted,
    })
}

fn heading(outcome: &PathOutcome) -> String {
    let mut heading = outcome.end.to_string();
    if let Some(last) = &outcome.last {
        _ = write!(heading, " at {} ({})", last.place(), last.op.name());
    }
    if !outcome.reason.is_empty() {
        _ = write!(heading, ": {}", outcome.reason);
    }
    heading.extend(outcome.is_endless.then_some("; it is in a loop with no way out"));
    heading
}

/// One line for each key, which serves in a scenario file and after `--set` alike.
fn dotted_keys(prefix: &str, keys: &toml::Table, out: &mut String) {
    for (key, value) in keys {
        let is_bare = key.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c));
        let key = if is_bare && !key.is_empty() { key.clone() } else { format!("{key:?}") };
        match value {
            toml::Value::Table(inner) => dotted_keys(&format!("{prefix}{key}."), inner, out),
            value => _ = writeln!(out, "    {prefix}{key} = {}", printable(&value.to_string())),
        }
    }
}
