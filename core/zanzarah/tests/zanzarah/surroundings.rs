//! The tables and actors that a script finds around it.

use opproof_base::trace::{End, Trace};

use super::*;

const SCRIPT: &str = "/game/Data/a.zzs";

/// A world of tables, each given as its path and its rows.
fn tables(tables: &[(&str, &str)]) -> World {
    let add = |files: MemoryFiles, (path, rows): &(&str, &str)| {
        let options = codec("fbs").options_from_name(path);
        files.with(path, codec("fbs").parse(&rows.replace(';', "\n"), &options).unwrap().encode())
    };
    World::new(tables.iter().fold(MemoryFiles::default(), add), "/")
}

/// The comment on the line of a script.
fn comment(world: &World, line: &str) -> String {
    let listed = decode("script", &assemble("script", line)).listing(world.site(Path::new(SCRIPT)));
    listed.trim_end().split("  // ").nth(1).unwrap_or_default().to_owned()
}

fn trace(world: &World, path: &str, script: &str, keys: &str) -> Result<Trace> {
    decode("script", &assemble("script", script))
        .trace(&scenario(keys), world.site(Path::new(path)))
}

fn places(trace: &Trace) -> Vec<String> {
    trace.steps.iter().map(|step| step.place()).collect()
}

#[test]
fn a_uid_is_shown_as_its_text_or_its_name() {
    let nameless = format!("row 24 {{; reference 91; {} string inner;}}", "string \"\";".repeat(5));
    let dialog = "row 15 {; string first;}; row 15 {; string second;}; row 25 {; string \"\";};
                  row 11 {; string hidden;}; row 21 {; string astray;}";
    let world = tables(&[
        ("/game/Data/_fb0x01.fbs", "row 10 {; string f001; reference 11;}"),
        ("/game/Data/_fb0x02.fbs", "row 11 {; string Name;}"),
        (
            "/game/Data/_fb0x05.fbs",
            &format!("row 14 {{; reference 11;}}; {nameless}; row 2F {{; reference 11;}}"),
        ),
        ("/game/Data/_fb0x06.fbs", dialog),
    ]);
    for (line, expected) in [
        ("talk.15", "first"),
        ("talk.25", ""),
        ("talk.35", ""),
        ("tradingWizform.1.10", "Name"),
        ("changeDatabase.14", "Name"),
        ("changeDatabase.24", "inner"),
        // The last digit says where to look first, and the command where to look next.
        ("talk.11", "Name"),
        ("talk.21", "astray"),
        ("deployNpcAtTrigger.1.2F", "Name"),
    ] {
        assert_eq!(comment(&world, line), expected, "{line}");
    }
    let item = assemble("fbs", "row 13 {; reference 11;}");
    assert!(
        decode("fbs", &item).listing(world.site(Path::new(SCRIPT))).contains("// name; Name\n")
    );
}

#[test]
fn a_long_text_is_cut_after_1000_bytes() {
    for (len, expected) in [(999, "a".repeat(999)), (1001, "a".repeat(1000) + "...")] {
        let rows = format!("row 15 {{; string {};}}", "a".repeat(len));
        assert_eq!(comment(&tables(&[("/game/Data/_fb0x06.fbs", &rows)]), "talk.15"), expected);
    }
}

#[test]
fn a_text_is_read_in_the_code_page_of_the_script() {
    let world = tables(&[("/game/Data/_fb0x06.fbs", "row 15 {; string \"\\xC4\\xE0\";}")]);
    let mut options = Options::default();
    options.code_page = Some("1251".parse().unwrap());
    let script = codec("script").decode(b"J.15\n", &options).unwrap();
    assert!(script.listing(world.site(Path::new(SCRIPT))).ends_with("// Да\n"));
}

#[test]
fn a_named_database_comes_before_the_tables_beside_the_file() {
    let found = |database| {
        let world = tables(&[
            ("/base/data/_fb0x06.fbs", "row 15 {; string named;}"),
            ("/game/Data/_fb0x06.fbs", "row 15 {; string beside;}"),
        ]);
        comment(&world.with("database", database), "talk.15")
    };
    assert_eq!(["/base", "/base/data", "/empty"].map(found), ["named", "named", "beside"]);
}

#[test]
fn a_script_on_its_own_takes_its_place_in_the_row_that_the_scenario_names() {
    // The file's name makes 2F an NPC, whatever its last digit.
    let rows = scripted("14", &["exit"]) + &scripted("2F", &["Q.1; Q.2", "", "", "exit"]);
    let world = tables(&[("/game/Data/_fb0x05.fbs", &rows)]);
    let run = |script, keys| trace(&world, SCRIPT, script, keys);
    assert_eq!(
        places(&run("fight.1.0", "npc.row = '2F'").unwrap()),
        ["trigger 1", "0000002F/win 1"]
    );
    assert_eq!(places(&run("blank", "npc.row = '2F'").unwrap()), [""; 0]);
    assert_eq!(
        run("exit", "npc.row = '34'").unwrap_err().message(),
        "scenario: `npc.row` is 00000034, which no NPC table at hand holds"
    );
    let changed = run("changeDatabase.2F; fight.1.0", "").unwrap();
    assert_eq!(places(&changed), ["trigger 1", "trigger 2", "0000002F/win 1"]);
    assert_eq!(run("changeDatabase.34", "").unwrap().end, End::Fault);
}

#[test]
fn a_script_takes_its_slot_from_the_scenario_or_its_name_or_its_commands() {
    for (name, script, keys, slot, is_guess) in [
        ("a.init.zzs", "exit", "slot = 'lose'", "lose", false),
        ("a.b.INIT.zzs", "exit", "", "init", false),
        ("init.zzs", "exit", "", "trigger", true),
        ("a.zzs", "exit; idle; idle; waitForUser", "", "update", true),
        ("a.zzs", "ifIsWizform.1", "", "use", true),
        ("a.zzs", "dance.1", "", "dance", true),
    ] {
        let trace = trace(&tables(&[]), name, script, keys).unwrap();
        let note = format!("no slot is given, so it runs as {slot}, which its commands fit");
        assert_eq!(
            (&*trace.steps[0].within, trace.notes.first()),
            (slot, is_guess.then_some(&note))
        );
    }
}

/// The file that the actor `Guard` plays for Run, where each of `paths` has one that is named as it.
fn played(paths: &[&str], named: Option<&str>) -> Option<String> {
    let add = |files: MemoryFiles, path: &&str| {
        let actor = format!("AnimationFilename_Body \"{path}\" Run");
        match path.to_lowercase().ends_with(".pak") {
            // Of two entries with one name, the first counts.
            true => files.with(
                path,
                assemble(
                    "pak",
                    &format!("actor X\\GUARD.AED {{;{actor};}}; actor guard.aed {{;}}"),
                ),
            ),
            false => files.with(path, assemble("aed", &actor)),
        }
    };
    let world = World::new(paths.iter().fold(MemoryFiles::default(), add), "/");
    let world = named.into_iter().fold(world, |world, path| world.with("actors", path));
    let trace =
        trace(&world, "/game/mod/Data/a.zzs", "setModel.Guard; playAnimation.Run.0", "").unwrap();
    trace.steps[1].events[0].get("file").map(ToString::to_string)
}

#[test]
fn actors_are_looked_for_in_the_named_place_then_beside_the_file_then_in_the_game() {
    let paths = [
        "/base/guard.aed",
        "/base/Resources/Models/ActorsEx/guard.aed",
        "/base/Resources/DATA_0.PAK",
        "/game/mod/Data/GUARD.AED",
        "/game/mod/Data/data_0.pak",
        "/game/mod/Data/Resources/DATA_0.PAK",
        "/game/mod/resources/models/actorsex/guard.aed",
        "/game/mod/resources/DATA_0.PAK",
    ];
    for first in 0..paths.len() {
        assert_eq!(played(&paths[first..], Some("/base")).as_deref(), Some(paths[first]));
    }
    let elsewhere = ["/game/Resources/DATA_0.PAK", "/game/mod/Data/other.pak", "/base/guard.aed"];
    assert_eq!(played(&elsewhere, None), None);
    for file in ["/base/other.PAK", "/base/guard.aed"] {
        assert_eq!(played(&[file], Some(file)).as_deref(), Some(file));
    }
}
