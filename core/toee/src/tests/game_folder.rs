//! The layers of an installed game, in TemplePlus's order, and a base that is incomplete.

use std::path::Path;

use super::{MOB, RULES, SCR, lint, object, table};
use crate::Archive;
use crate::install::Install;
use crate::testing::assemble;
use opproof_base::{MemoryFiles, World};

/// Files in which each of the `layers`, be it a folder or an archive, has a script.
fn with_scripts(layers: &[&str]) -> MemoryFiles {
    let mut archive = Archive::default();
    archive.set_member("scr/py00001a.py", b"pass".to_vec()).unwrap();
    layers.iter().fold(MemoryFiles::default(), |files, layer| match layer.ends_with(".dat") {
        true => files.with(layer, archive.to_bytes()),
        false => files.with(format!("{layer}/scr/py00001a.py"), "pass"),
    })
}

/// The layers whose scripts a file sees, highest first.
fn layers_of(world: &World, file: &str) -> Vec<String> {
    let summary = Install::at(world.site(Path::new(file))).summary().replace("/scr", "");
    summary.split_once("scripts ").unwrap().1.split(", ").map(str::to_owned).collect()
}

#[test]
fn archives_and_folders_are_layered_as_temple_plus_mounts_them() {
    let order = [
        "g/modules/Keep",
        "g/modules/Keep.dat",
        "g/overrides/Z",
        "g/overrides/a",
        "g/modules/keep_core",
        "g/modules/keep_core.dat",
        "g/tpdata/co8fixes.dat",
        "g/tpdata/co8infra.dat",
        "g/tpdata/clearances.dat",
        "g/tpdata",
        "g/tpdata/tpgamefiles.dat",
        "g/data",
        "g/ToEE2.dat",
        "g/ToEE1.dat",
        "g",
        "g/tig.dat",
    ];
    let unused = ["g/tpdata/kotbfixes.dat", "g/overrides/old", "g/modules/other_core.dat"];
    let files = with_scripts(&[&order[..], &unused].concat());
    let files =
        files.with("g/overrides/a/mod_specs.json", "").with("g/overrides/Z/MOD_SPECS.json", "");
    let world = World::new(files, "");
    for file in ["Keep/maps/a/1.sec", "Keep.dat/maps/a/1.sec", "keep_core.dat/scr/py00001a.py"] {
        assert_eq!(layers_of(&world, &format!("g/modules/{file}")), order);
    }
    let of_no_module: Vec<_> =
        order.into_iter().filter(|layer| !layer.contains("modules")).collect();
    assert_eq!(layers_of(&world, "g/ToEE1.dat/rules/protos.tab"), of_no_module);

    let install = Install::around(&world, Path::new("g/modules/Keep"));
    assert_eq!(
        install.remarks(),
        ["g/overrides/old has no mod_specs.json, so TemplePlus ignores it"]
    );
    assert!(install.has_base_scripts() && install.hides(Path::new("g/tig.dat/scr/py00001a.py")));
    assert!(!install.hides(Path::new("g/tig.dat/scr/other.py")));
}

#[test]
fn the_launchers_settings_pick_the_fixes() {
    let archives = ["co8fixes", "co8infra", "kotbfixes", "palcov", "tpgamefiles"];
    let archives = archives.map(|name| format!("tp/tpdata/{name}.dat"));
    for (file, text, expected) in [
        ("temple.dll", "", "tpgamefiles"),
        ("TFE-X.ini", "", "co8fixes co8infra tpgamefiles"),
        ("TFE-X.ini", "Module=Keep on the Borderlands", "kotbfixes tpgamefiles"),
        ("TFE-X.ini", "Icewind Dale", "co8infra tpgamefiles"),
        ("TFE-X.ini", "Icewind Dale\r\nPaladin's Cove", "palcov tpgamefiles"),
    ] {
        let files = with_scripts(&archives.each_ref().map(String::as_str));
        let world = World::new(files.with(format!("g/{file}"), text), "");
        let layers = layers_of(&world.with("game", "g").with("game", "tp"), "mine/maps/a/1.sec");
        assert_eq!(layers.join(" ").replace("tp/tpdata/", "").replace(".dat", ""), expected);
    }
}

#[test]
fn only_a_folder_with_the_games_own_scripts_is_a_base() {
    let is_base = |layer, named: &[&str]| {
        let world = World::new(with_scripts(&["g/modules/keep", layer]), "");
        let world = named.iter().fold(world, |world, game| world.with("game", game));
        Install::around(&world, Path::new("g/modules/keep")).has_base_scripts()
    };
    assert!(is_base("g/ToEE1.dat", &[]) && is_base("g/data", &["g"]));
    assert!(!is_base("g/data", &[]) && !is_base("tp/tpdata/tpgamefiles.dat", &["tp"]));
}

#[test]
fn the_old_flat_overrides_and_a_damaged_archive_are_remarked_on() {
    let files = with_scripts(&["g/modules/keep", "g/overrides"]).with("g/ToEE1.dat", "cut short");
    let world = World::new(files, "");
    assert_eq!(layers_of(&world, "g/modules/keep/maps/a/1.sec"), ["g/modules/keep", "g/overrides"]);
    let install = Install::around(&world, Path::new("g/modules/keep"));
    let [flat, damaged] = install.remarks() else { panic!("{:?}", install.remarks()) };
    assert!(flat.contains("old layout") && damaged.starts_with("g/ToEE1.dat is no layer"));
}

#[test]
fn a_base_that_lacks_very_many_scripts_gives_one_note() {
    let report = |missing: u32| {
        let lines: Vec<_> = (1..=missing).map(|id| format!("san_use {}", 100 + id)).collect();
        let rows: Vec<_> = (1..).zip(lines.iter().map(String::as_str)).collect();
        let files = with_scripts(&["base"]).with(format!("{RULES}/protos.tab"), table(&rows));
        lint(files.with(format!("{SCR}/a.py"), ""), "game", &["base"])
    };
    assert_eq!(report(20).findings.len(), 20);
    let incomplete = report(21);
    let about_scripts = incomplete.notes.iter().filter(|note| note.contains("script ids"));
    assert_eq!((incomplete.findings.len(), about_scripts.count()), (0, 1));
}

#[test]
fn a_table_that_an_editor_resaved_is_named_with_the_cause() {
    let clean = table(&[(14001, "cell 1 \"obj_t_npc\"")]);
    let split_by =
        |separator| clean.iter().map(|&b| if b == b'\t' { separator } else { b }).collect();
    let guard = assemble("toee-mob", &object("npc", 14001, "")).0;
    for name in ["protos.tab", "traps.tab"] {
        for (bytes, cause) in [
            (clean.iter().flat_map(|&byte| [byte, 0]).collect::<Vec<_>>(), "UTF-16"),
            (split_by(b';'), "semicolons"),
            (split_by(b','), "commas"),
            ([b"\xEF\xBB\xBF\r\n", &clean[..]].concat(), "byte order mark"),
        ] {
            let files = MemoryFiles::default().with(MOB, guard.clone());
            let report = lint(files.with(format!("{RULES}/{name}"), bytes), "game", &[]);
            let [finding] = &report.findings[..] else { panic!("{:?}", report.findings) };
            assert!(finding.message.contains(cause), "{name}: {}", finding.message);
        }
    }
}
