//! ZanZarah's real files, held against what an independent reader found in them.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use crate::registry;
use opproof_base::trace::{End, Scenario, explore};
use opproof_base::tree::{Mark, Node};
use opproof_base::{Codec, Options, Site};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

fn samples() -> Option<PathBuf> {
    opproof_testing::real("zanzarah/expected.json")?.parent().map(Path::to_owned)
}

fn codec(name: &str) -> Codec {
    registry().find(name).unwrap().clone()
}

/// The stored form of a sample script, whatever its dialect.
fn stored(path: &Path) -> Vec<u8> {
    let text = fs::read_to_string(path).unwrap();
    codec("zanzarah-script").parse(&text, &Options::default()).unwrap().encode()
}

fn sha256(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}

fn tally<K: ToString>(keys: impl IntoIterator<Item = K>) -> BTreeMap<String, usize> {
    let mut counts = BTreeMap::new();
    keys.into_iter().for_each(|key| *counts.entry(key.to_string()).or_default() += 1);
    counts
}

fn field<'n>(node: &'n Node, name: &str) -> &'n str {
    &node.fields.iter().find(|field| field.name == name).unwrap().text
}

/// A listed number, or a listed string that has no escapes but those of JSON.
fn value(node: &Node, name: &str) -> Value {
    serde_json::from_str(field(node, name)).unwrap()
}

fn named<'n>(nodes: &'n [Node], name: &'n str) -> impl Iterator<Item = &'n Node> + Clone {
    nodes.iter().filter(move |node| node.name == name)
}

fn trailing(nodes: &[Node]) -> usize {
    named(nodes, "trailing").map(|node| node.span.len()).sum()
}

fn actor_facts(nodes: &[Node]) -> Value {
    let sections = || nodes.iter().filter(|node| node.op.is_some());
    let types = |name| -> Vec<_> {
        let table = registry().tables().into_iter().find(|t| t.name() == "zanzarah-animations");
        let code = |node| table.unwrap().rows().iter().find(|r| r.name == field(node, "type"));
        named(nodes, name).map(|node| code(node).unwrap().code).collect()
    };
    let plain = sections().filter(|node| !node.name.starts_with("AnimationFilename"));
    let last = |node: &Node| value(node, &node.fields.last().unwrap().name);
    json!({
        "sections": sections().count(),
        "sections_by_name": tally(sections().map(|node| format!("[{}]", node.name))),
        "values": plain.map(|n| (format!("[{}]", n.name), last(n))).collect::<BTreeMap<_, _>>(),
        "body_animation_types": types("AnimationFilename_Body"),
        "wings_animation_types": types("AnimationFilename_Wings"),
        "trailing_bytes": trailing(nodes),
    })
}

fn table_facts(nodes: &[Node]) -> Value {
    let rows = named(nodes, "row");
    let cells = || rows.clone().flat_map(|row| &row.children);
    let uid = |row| u32::from_str_radix(field(row, "UID"), 16).unwrap();
    let columns = |row: &Node| {
        row.children.iter().map(|c| format!("{},", field(c, "column"))).collect::<String>()
    };
    let types = ["string", "integer", "", "reference", "byte", "buffer"];
    let strings = || cells().filter(|cell| cell.name == "string");
    let missing: u64 =
        named(nodes, "missing_rows").filter_map(|n| value(n, "count").as_u64()).sum();
    json!({
        "declared_rows": rows.clone().count() as u64 + missing,
        "rows": rows.clone().count(),
        "distinct_uids": tally(rows.clone().map(uid)).len(),
        "rows_by_uid_low_bits": tally(rows.clone().map(|row| uid(row) & 15)),
        "rows_by_cell_count": tally(rows.clone().map(|row| row.children.len())),
        "column_id_sequences": tally(rows.clone().map(columns)).len(),
        "cells_by_type": tally(cells().filter_map(|cell| types.iter().position(|t| *t == cell.name))),
        "cells_of_wrong_size": cells().filter(|cell| cell.name == "cell").count(),
        "strings_without_final_nul": strings().filter(|cell| field(cell, "nul") == "no").count(),
        "strings_not_ascii": strings().filter(|cell| !cell.text.is_ascii()).count(),
        "trailing_bytes": trailing(nodes),
    })
}

fn archive_facts(nodes: &[Node], bytes: &[u8]) -> Value {
    let data = named(nodes, "directory").next().unwrap().span.end;
    let hex = |bytes: &[u8]| bytes.iter().map(|byte| format!("{byte:02x}")).collect::<String>();
    let entry = |node: &Node| {
        let (start, end) = (node.span.start, node.span.end);
        json!({
            "path": value(node, "path"),
            "offset": start - data,
            "size": end - start,
            "first_4": hex(&bytes[start..start + 4]),
            "last_4": hex(&bytes[end - 4..end]),
        })
    };
    json!({"directory_bytes": data, "entries": named(nodes, "entry").map(entry).collect::<Vec<_>>()})
}

fn facts(kind: &str, path: &Path) -> Value {
    let is_script = kind.starts_with("script");
    let bytes = if is_script { stored(path) } else { fs::read(path).unwrap() };
    let format = match kind {
        _ if is_script => "zanzarah-script".to_owned(),
        "fbs-table" => "zanzarah-fbs".to_owned(),
        _ => format!("zanzarah-{kind}"),
    };
    let codec = codec(&format);
    let options = codec.options_from_name(&path.to_string_lossy());
    let document = codec.decode(&bytes, &options).unwrap();
    assert_eq!(document.encode(), bytes);
    let tree = document.tree(Site::alone());
    let nodes = &tree.nodes;
    match kind {
        "aed" => actor_facts(nodes),
        "fbs-table" => table_facts(nodes),
        "pak" => archive_facts(nodes, &bytes),
        "fbs-index" => json!({
            "columns": named(nodes, "column").map(|node| value(node, "name")).collect::<Vec<_>>(),
            "trailing_bytes": trailing(nodes),
        }),
        _ => json!({
            "lines": nodes.iter().filter(|node| node.mark == Mark::Meaning).count(),
            "commands": tally(tree.survey.ops.iter().map(|(op, _)| op.name())),
            "problems": tally(tree.survey.warnings.iter().map(|warning| &warning.message)),
            "stored_sha256": sha256(&bytes),
        }),
    }
}

#[test]
fn decoded_values_match_the_independent_reader() {
    let Some(folder) = samples() else { return };
    let expected = fs::read(folder.join("expected.json")).unwrap();
    let expected: BTreeMap<String, Value> = serde_json::from_slice(&expected).unwrap();
    assert!(!expected.is_empty());
    for (name, expected) in &expected {
        let found = facts(expected["kind"].as_str().unwrap(), &folder.join(name));
        for (key, value) in found.as_object().unwrap() {
            assert_eq!(value, &expected[key], "{name}: {key}");
        }
    }
}

#[test]
fn the_five_worked_traces() {
    let Some(folder) = samples() else { return };
    let worked: [(&str, &str, &[u32]); 5] = [
        ("chest.init.stored", "slot = 'init'", &[1, 2, 3]),
        ("chest.init.stored", "slot = 'init'\nnpc.modifier = 1", &[1, 2, 3, 4, 5]),
        ("chest.trigger.stored", "npc.modifier = 1", &[1, 2, 3, 4]),
        ("chest.trigger.stored", "choices = [2]", &[1, 6, 7, 8, 9, 163]),
        ("magic-merchant.trigger.editor", "choices = [3]", &[1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 30]),
    ];
    for (name, scenario, expected) in worked {
        let bytes = stored(&folder.join("scripts").join(format!("{name}.txt")));
        let script = codec("zanzarah-script").decode(&bytes, &Options::default()).unwrap();
        let trace = script.trace(&Scenario::parse(scenario).unwrap(), Site::alone()).unwrap();
        let lines: Vec<_> = trace.steps.iter().map(|step| step.at).collect();
        assert_eq!((&lines[..], trace.end), (expected, End::Finished), "{name}");
    }
}

#[test]
fn every_item_of_the_chest_is_found_by_a_scenario_that_gives_it() {
    let Some(folder) = samples() else { return };
    let bytes = stored(&folder.join("scripts").join("chest.trigger.stored.txt"));
    let script = codec("zanzarah-script").decode(&bytes, &Options::default()).unwrap();
    let found = explore(&script, &Scenario::default(), Site::alone()).unwrap();
    assert_eq!(found.exhausted, None);
    let mut gifts = Vec::new();
    for outcome in &found.outcomes {
        let scenario = Scenario::parse(&outcome.scenario.to_string()).unwrap();
        let trace = script.trace(&scenario, Site::alone()).unwrap();
        assert_eq!((trace.end, trace.steps.last()), (outcome.end, outcome.last.as_ref()));
        gifts.extend(trace.steps.iter().filter(|s| s.op.name() == "givePlayerCards").map(|s| s.at));
    }
    let written =
        script.survey().ops.iter().filter(|(op, _)| op.name() == "givePlayerCards").count();
    assert_eq!(tally(gifts).len(), written);
}

#[test]
fn a_longer_name_in_an_actor_changes_only_itself_and_its_length() {
    let Some(folder) = samples() else { return };
    let (codec, bytes) =
        (codec("zanzarah-aed"), fs::read(folder.join("aed").join("actor-amy.aed")).unwrap());
    let tree = codec.decode(&bytes, &Options::default()).unwrap().tree(Site::alone());
    let model = named(&tree.nodes, "ModelFilename_Body").next().unwrap();
    let edited = tree.listing.replacen(&model.text, &model.text.replacen('"', "\"new_", 1), 1);

    let name = model.fields.last().unwrap().span.start;
    let mut expected = [&bytes[..name], b"new_", &bytes[name..]].concat();
    expected[name - 4] += 4;
    assert_eq!(codec.parse(&edited, &Options::default()).unwrap().encode(), expected);
}
