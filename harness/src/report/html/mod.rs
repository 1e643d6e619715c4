//! One self-contained page. Rust writes the data, and the page's script draws it as text.

mod examples;

use std::collections::BTreeSet;

use anyhow::Result;
use opproof_base::text::printable;
use opproof_base::{Behaviour, Op, Registry, Table};
use serde::Serialize;
use serde_json::{Value, json};

use self::examples::{Example, Examples};
use super::problem::Problem;
use crate::conformance::{Case, CaseResult, Mark, Results};

/// The details of a row.
#[derive(Serialize)]
struct Row<'r> {
    name: &'static str,
    code: u32,
    layout: &'static str,
    summary: &'static str,
    behaviour: &'static str,
    marks: Vec<Mark>,
    /// Each way in which it can branch, and whether a trace went so.
    ways: Vec<(&'static str, bool)>,
    stopped: bool,
    evidence: Option<String>,
    example: Option<&'r Example>,
}

/// The page. Its examples come first from those of `cases` that are not real.
pub(crate) fn html(results: &Results, cases: &[Case], registry: &Registry) -> Result<String> {
    let examples = examples::find(cases, registry);
    let table = |table: &'static Table| {
        let rows: Vec<_> = table.ops().map(|op| row(op, results, &examples)).collect();
        json!({ "name": table.name(), "rows": rows })
    };
    let problem =
        |problem: &Problem<'_>| json!({ "name": problem.name, "message": problem.message });
    let mut data = json!({
        "passed": results.passed(),
        "totals": results.totals,
        "shard": results.shard,
        "tables": registry.tables().into_iter().map(table).collect::<Vec<_>>(),
        "cases": results.cases.iter().map(case).collect::<Vec<_>>(),
        "problems": Problem::of_run(results).iter().map(problem).collect::<Vec<_>>(),
    });
    make_printable(&mut data);
    // Without `<`, nothing in the data can end the element that holds it.
    let data = serde_json::to_string(&data)?.replace('<', "\\u003c");
    let (style, script) = (include_str!("page.css"), include_str!("page.js"));
    Ok(format!(include_str!("page.html"), style = style, script = script, data = data))
}

fn row<'r>(op: Op, results: &Results, examples: &'r Examples) -> Row<'r> {
    let (table, row) = (op.table().name(), op.row());
    let marks = results.rows.get(table).and_then(|rows| rows.get(&row.name));
    let ways = results.ways.get(table).and_then(|rows| rows.get(&row.name));
    let went = |way: &str| ways.is_some_and(|ways: &BTreeSet<String>| ways.contains(way));
    Row {
        name: &row.name,
        code: row.code,
        layout: &row.layout,
        summary: &row.summary,
        behaviour: match row.behaviour {
            _ if row.is_unused => "The game leaves this code unused, so it is not counted.",
            Behaviour::Data => "It is data, and never runs.",
            Behaviour::Event => "Its effect is not known, so a trace only records it.",
            Behaviour::Faults => "It can only fault.",
            Behaviour::Stops => "Its length is not known, so decoding and traces stop at it.",
            _ => "",
        },
        marks: marks.into_iter().flatten().copied().collect(),
        ways: row.ways.iter().map(|way| (*way, went(way))).collect(),
        stopped: went(crate::conformance::STOPPED),
        evidence: row.evidence.map(|evidence| evidence.to_string()),
        example: examples.get(&op),
    }
}

/// Warnings are left out, since they can quote a real file that passed.
fn case(case: &CaseResult) -> Value {
    let failure = Problem::of_case(case).map(|Problem { message, details, .. }| {
        let excerpt = case.failure.as_ref().map(|failure| &failure.excerpt);
        json!({ "message": message, "details": details, "excerpt": excerpt })
    });
    json!([
        case.path,
        case.format,
        case.source,
        case.status,
        case.bytes,
        case.opaque_bytes,
        failure
    ])
}

fn make_printable(value: &mut Value) {
    match value {
        Value::String(text) => *text = printable(text).into_owned(),
        Value::Array(items) => items.iter_mut().for_each(make_printable),
        Value::Object(entries) => entries.values_mut().for_each(make_printable),
        _ => {}
    }
}
