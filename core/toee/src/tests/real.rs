//! A real mod against the results of an independent reader, in `expected.json`.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use super::{lint, script};
use crate::install::Install;
use crate::model::owner::{OwnerKind, ScriptOwner, Slot};
use crate::testing::registry;
use crate::testing::{assemble, real};
use crate::{Mob, Sec};
use opproof_base::game::Severity;
use opproof_base::{Format, MemoryFiles, Options, Site, World};

const CORE: &str = "modules/zmod_sgos_core";

/// The sample's `modules/` in memory, and what is expected of it.
fn sample() -> Option<(MemoryFiles, Value)> {
    let root = real("toee/expected.json")?.with_file_name("");
    let (mut files, mut pending) = (MemoryFiles::default(), vec![root.join("modules")]);
    while let Some(path) = pending.pop() {
        match fs::read_dir(&path) {
            Ok(entries) => pending.extend(entries.map(|entry| entry.unwrap().path())),
            Err(_) => {
                files = files.with(path.strip_prefix(&root).unwrap(), fs::read(&path).unwrap())
            }
        }
    }
    Some((files, serde_json::from_slice(&fs::read(root.join("expected.json")).unwrap()).unwrap()))
}

fn attachments(slots: &[Slot]) -> Value {
    let attachment = |Slot { san, attachment: a, .. }: &Slot| json!({"san": san.number(), "script": a.script, "flags": a.flags, "counters": a.counters.0});
    slots.iter().map(attachment).collect()
}

#[test]
fn objects_and_their_attachments_are_as_expected() {
    let Some((files, expected)) = sample() else { return };
    let (world, mut objects, mut slots) = (World::new(files, ""), 0, 0);
    for (path, file) in expected["files"].as_object().unwrap() {
        let (bytes, options) = (world.read(Path::new(path)).unwrap(), Options::default());
        let owners = match path.ends_with(".mob") {
            true => vec![ScriptOwner::of_object(&Mob::decode(&bytes, &options).unwrap(), 0, 0)],
            false => ScriptOwner::of_sector(&Sec::decode(&bytes, &options).unwrap()).collect(),
        };
        let described = owners.iter().filter_map(|owner| {
            let OwnerKind::Object(placed) = owner.kind else { return None };
            (objects, slots) = (objects + 1, slots + owner.slots.len());
            let own = placed.array_offset.map(|_| attachments(&owner.slots));
            Some(json!({"type": placed.object_type.name(), "proto": placed.prototype, "attachments": own}))
        });
        assert_eq!(described.collect::<Value>(), file["objects"], "{path}");
    }
    assert_eq!((objects, slots), (768, 106));
}

#[test]
fn the_winning_prototypes_are_as_expected() {
    let Some((files, expected)) = sample() else { return };
    let world = World::new(files, "");
    let install = Install::around(&world, Path::new("modules/zmod_sgos/maps/any"));
    let rows = || install.prototypes().iter();
    let attached = rows().filter(|(_, row)| !row.slots.is_empty());
    let attached: Value =
        attached.map(|(number, row)| (number.to_string(), attachments(&row.slots))).collect();
    assert_eq!(attached, expected["protos"]);
    assert_eq!(rows().count(), expected["totals"]["protos"]);
    assert_eq!(rows().flat_map(|(_, row)| crate::model::owner::attached(&row.slots)).count(), 3152);
}

#[test]
fn adding_san_dying_to_an_npc_changes_only_its_script_array() {
    let Some((files, expected)) = sample() else { return };
    let (world, mut edited_npcs) = (World::new(files, ""), 0);
    for (path, file) in expected["files"].as_object().unwrap() {
        let object = &file["objects"][0];
        let Some(own) = object["attachments"].as_array().filter(|_| object["type"] == "npc") else {
            continue;
        };
        if own.iter().any(|slot| slot["san"] == 12) {
            continue;
        }
        let before = world.read(Path::new(path)).unwrap();
        let document =
            registry().find("toee-mob").unwrap().decode(&before, &Options::default()).unwrap();
        let listing = document.listing(Site::alone());
        let line = listing.lines().find(|line| line.contains("obj_f_scripts_idx")).unwrap();
        let after =
            assemble("toee-mob", &listing.replace(line, &format!("{line}\nsan_dying 77"))).0;

        // The count goes up, one element comes in, and one bit is set.
        let array =
            Mob::decode(&before, &Options::default()).unwrap().own_scripts().unwrap().offset;
        let earlier = own.iter().filter(|slot| slot["san"].as_u64() < Some(12)).count();
        let (mut wanted, elements) = (before.clone(), array + 13);
        wanted[array + 5] += 1;
        wanted[elements + 12 * own.len() + 4 + 1] |= 1 << (12 - 8);
        let place = elements + 12 * earlier;
        wanted.splice(place..place, [0, 0, 0, 0, 0, 0, 0, 0, 77, 0, 0, 0]);
        assert_eq!(after, wanted, "{path}");
        edited_npcs += 1;
    }
    assert!(edited_npcs > 0);
}

/// Adds a stand-in for each file in `handlers.tsv`, and names the layers beneath the mod.
fn with_scripts(mut files: MemoryFiles, handlers: &str) -> (MemoryFiles, Vec<&str>) {
    let mut layers = Vec::new();
    for (index, row) in handlers.lines().enumerate().skip(1) {
        let [layer, name, defines, imports] = Vec::from_iter(row.split('\t'))[..] else {
            panic!("{row}")
        };
        let folder = if layer == "mod" { Path::new(CORE).join("scr") } else { layer.into() };
        layers.extend((layer != "mod" && !layers.contains(&layer)).then_some(layer));
        let mut source = script(defines.split_whitespace());
        if !imports.is_empty() {
            source += &format!("from helper{index} import *\n");
            files =
                files.with(folder.join(format!("helper{index}.py")), script(imports.split(' ')));
        }
        files = files.with(folder.join(name), source);
    }
    (files, layers)
}

#[test]
fn lint_gives_the_expected_verdicts() {
    let Some((files, expected)) = sample() else { return };
    let handlers = fs::read_to_string(real("toee/handlers.tsv").unwrap()).unwrap();
    let (files, layers) = with_scripts(files, &handlers);
    let report = lint(files, "modules", &layers);

    let (mut found, mut errors_in_tables) = (Vec::new(), BTreeSet::new());
    for finding in &report.findings {
        let verdict = match finding.rule.name {
            "missing-script" => "missing_file",
            "missing-handler" => "missing_function",
            "duplicate-script-id" => "duplicate_id",
            _ => continue,
        };
        let (owner, event) = finding.place.location.split_once(", ").unwrap();
        let (kind, number) = owner.split_once('#').unwrap();
        let san = crate::tables::event::San::named(event).unwrap().number();
        let path =
            Vec::from_iter(finding.place.path.iter().map(|step| step.to_string_lossy())).join("/");
        let place =
            if kind == "proto" { format!("proto {number}") } else { format!("{path}#{number}") };
        if kind == "proto" && finding.severity == Severity::Error {
            errors_in_tables.insert(format!("{number} {san}"));
        }
        found.push(json!([place, san, verdict]).to_string());
    }
    let problems = |group: &str| expected["links"][group]["problems"].as_array().unwrap();
    let wanted = problems("own").iter().chain(problems("protos"));
    let mut wanted =
        Vec::from_iter(wanted.map(|p| json!([p["where"], p["san"], p["verdict"]]).to_string()));
    found.sort();
    wanted.sort();
    assert_eq!((found.len(), found), (13 + 73 + 1 + 3, wanted));

    let inherited = problems("inherited").iter().map(|problem| {
        let (path, index) = problem["where"].as_str().unwrap().split_once('#').unwrap();
        let object = &expected["files"][path]["objects"][index.parse::<usize>().unwrap()];
        format!("{} {}", object["proto"], problem["san"])
    });
    assert_eq!(errors_in_tables, inherited.collect());
}

#[test]
fn without_the_base_games_scripts_lint_does_not_guess() {
    let Some((files, _)) = sample() else { return };
    let report = lint(files, "modules", &[]);
    assert!(report.findings.iter().all(|finding| finding.severity == Severity::Warning));
    assert_eq!(report.notes.iter().filter(|note| note.contains("--scripts")).count(), 1);
}
