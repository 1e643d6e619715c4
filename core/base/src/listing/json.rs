//! The frame of a listing's JSON form: what stands before and after its lines.

use std::fmt::Write;

use serde::{Deserialize, Serialize};

use super::atom::push_json_string;
use super::{Head, VERSION};
use crate::{Op, Options};

#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct JsonOptions {
    #[serde(skip_serializing_if = "Option::is_none")]
    origin: Option<u32>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    entries: Vec<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    table: Option<u8>,
    #[serde(skip_serializing_if = "Option::is_none")]
    code_page: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    command_rows: Vec<String>,
}

impl JsonOptions {
    pub(super) fn into_options(self) -> Result<Options, String> {
        let Self { origin, entries, table, code_page, command_rows } = self;
        let code_page = code_page.map(|label| label.parse()).transpose()?;
        Ok(Options { origin, entries, table, code_page, command_rows })
    }
}

/// The JSON up to the first line.
pub(super) fn opening(head: &Head) -> String {
    let Options { origin, entries, table, code_page, command_rows } = head.options.clone();
    let code_page = code_page.map(|code_page| code_page.to_string());
    let options = JsonOptions { origin, entries, table, code_page, command_rows };
    let mut out = format!("{{\"version\":{VERSION},\"format\":");
    push_json_string(head.format.as_deref().unwrap_or_default(), &mut out);
    _ = write!(out, ",\"options\":{}", serde_json::to_string(&options).unwrap_or_default());
    if let Some(part) = &head.part {
        out.push_str(",\"part\":");
        push_json_string(part, &mut out);
    }
    out + ",\"value\":["
}

/// Appends the JSON after the last line.
pub(super) fn push_closing(ops: &[(Op, usize)], shift: usize, out: &mut String) {
    out.push_str("\n],\"ops\":[");
    for (index, (op, offset)) in ops.iter().enumerate() {
        out.push_str(if index == 0 { "\n {\"table\":" } else { ",\n {\"table\":" });
        push_json_string(op.table().name(), out);
        out.push_str(",\"name\":");
        push_json_string(op.name(), out);
        _ = write!(out, ",\"offset\":{}}}", offset.wrapping_add(shift));
    }
    out.push_str("\n]}\n");
}
