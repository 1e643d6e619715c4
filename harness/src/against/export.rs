//! Writes the suite out with its expected results, for use without the runner.

use std::path::Path;

use anyhow::{Result, anyhow};
use rayon::prelude::*;
use serde_json::{Value, json};

use super::behaviour::{ops_json, references, steps_json};
use super::trial::Sample;
use crate::conformance::{Case, Plan};
use crate::disk;

const VERSION: u32 = 1;
const INDEX: &str = "index.json";

/// Writes each case, `CASE.json` beside it, and an index. Returns the index.
pub(crate) fn export(plan: &Plan, folder: &Path) -> Result<Value> {
    let cases = plan.cases.par_iter().map(|case| write_case(case, folder));
    let index = json!({"version": VERSION, "cases": cases.collect::<Result<Vec<_>>>()?});
    disk::write_with_folders(&folder.join(INDEX), format!("{index:#}\n").as_bytes())?;
    Ok(index)
}

fn write_case(case: &Case, folder: &Path) -> Result<Value> {
    let loaded = case.load().map_err(|failure| anyhow!("{}: {}", case.name, failure.message))?;
    let sample = Sample::of(case, loaded);
    disk::write_with_folders(&folder.join(&case.name), &sample.bytes)?;
    let mut entry =
        json!({"path": case.name, "format": case.codec.name(), "options": sample.options});
    match sample.read() {
        Err(error) => {
            entry["expect"] = if sample.may_be_kept { "either" } else { "rejected" }.into();
            entry["error"] =
                json!({"kind": error.kind(), "offset": error.offset(), "message": error.message()});
        }
        Ok(None) => entry["expect"] = "vectors".into(),
        Ok(Some(document)) => {
            let survey = document.survey();
            let traces = references(&document, &survey, &sample).into_iter().map(|run| {
                json!({"scenario": run.scenario, "steps": steps_json(&run.trace), "end": run.trace.end})
            });
            let traces: Vec<_> = traces.collect();
            let results = json!({"version": VERSION, "ops": ops_json(&survey), "traces": traces});
            let path = format!("{}.json", case.name);
            disk::write(&folder.join(&path), format!("{results}\n").as_bytes())?;
            (entry["expect"], entry["results"]) = ("same".into(), path.into());
        }
    }
    Ok(entry)
}
