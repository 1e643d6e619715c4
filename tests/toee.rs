//! A ToEE mod on disk, reached by the paths that its author would type.

mod common;

use common::{OPPROOF, Ran, Sandbox};
use serde_json::Value;

const MAP: &str = "Modules/Keep/MAPS/gate";
const GUID: &str = "G_00000000_0000_0000_0000_000000000001";

/// A guard who inherits `san_dialog` and `san_dying`, of which his script has only the first.
fn keep() -> Sandbox {
    let sandbox = Sandbox::new();
    let guard = format!("object npc {{\nproto 14001\nid {GUID}\n}}");
    let row = "proto 14001 {\nsan_dialog 10\nsan_dying 10\n}";
    let script =
        "import consts\r\ndef san_dialog(npc, pc):\r\n\tpc.scripts[consts.sn_get] = 10\r\n";
    sandbox
        .assemble(&format!("{MAP}/{GUID}.MOB"), "toee-mob", &guard)
        .assemble("Modules/keep_CORE/Rules/Protos/guard.TAB", "toee-protos", row)
        .write("Modules/keep_CORE/Rules/jumppoint.tab", "1\tGate\t5001\t480\t480\n")
        .write("Modules/keep_CORE/SCR/PY00010Guard.PY", script);
    sandbox
}

/// Checks that a trace found the guard's prototype and his script.
#[track_caller]
fn check_trace(ran: Ran) {
    let trace = ran.exits(0).json();
    let steps = trace["steps"].as_array().unwrap().iter();
    let steps = steps.filter(|step| step["events"][0]["kind"] == "attachment");
    let step =
        |step: &Value| format!("{} {} {}", step["at"], step["op"], step["events"][1]["kind"]);
    let expected = [r#"9 "san_dialog" "call""#, r#"12 "san_dying" "missing_function""#];
    assert_eq!(Vec::from_iter(steps.map(step)), expected);
}

#[test]
fn the_layers_are_found_from_any_folder() {
    let sandbox = keep();
    for (folder, way) in [(".", MAP), (MAP, "."), ("Modules/keep_CORE/SCR", "../../Keep/MAPS/gate")]
    {
        let mut command = sandbox.command(OPPROOF);
        command.current_dir(sandbox.path(folder));
        check_trace(Ran::of(command.args(["trace", "--json", &format!("{way}/{GUID}.MOB")]), b""));
    }
}

#[test]
fn named_layers_count_for_standard_input() {
    let sandbox = keep();
    let line =
        "trace - --json --format toee-mob --scripts Modules/keep_CORE --protos Modules/keep_CORE";
    // The named layers count as all that there are, so each import must be among them.
    sandbox.write("Modules/keep_CORE/SCR/consts.py", "sn_get = 4\n");
    let guard = sandbox.read(&format!("{MAP}/{GUID}.MOB"));
    check_trace(sandbox.pipe(&Vec::from_iter(line.split(' ')), &guard));
}

#[test]
fn lint_finds_the_mistakes_with_no_base_game() {
    let report = keep().run("lint . --json").exits(1).json();
    let findings = report["findings"].as_array().unwrap().iter();
    let found = findings.map(|f| ["severity", "rule", "path"].map(|key| f[key].as_str().unwrap()));
    let expected = [
        ["error", "missing-handler", "Modules/keep_CORE/Rules/Protos/guard.TAB"],
        ["warning", "missing-handler", "Modules/keep_CORE/SCR/PY00010Guard.PY"],
    ];
    assert_eq!(Vec::from_iter(found), expected);
}

#[test]
fn the_ops_of_a_selected_part_have_their_offsets_in_the_whole_file() {
    let sandbox = Sandbox::new();
    let door = "object portal {\nproto 1\nid null\nobj_f_hp_pts 5\n}\n";
    sandbox.assemble("0.sec", "toee-sec", &door.repeat(2));
    sandbox.assemble("protos.tab", "toee-protos", "proto 1 {\n}\nproto 2 {\nsan_use 7\n}");
    for (file, last_part) in [("0.sec", "1"), ("protos.tab", "2")] {
        let last_op = |flags: &str| {
            let json = sandbox.run(&format!("decode {file} --json {flags}")).exits(0).json();
            json["ops"].as_array().unwrap().last().unwrap().clone()
        };
        assert_eq!(last_op(&format!("--select {last_part}")), last_op(""));
    }
}

#[test]
fn encode_warns_of_a_number_that_wraps_around_in_a_signed_field() {
    let encode = |number: &str| {
        let listing = format!("object npc {{\nproto 1\nid null\nobj_f_hp_pts {number}\n}}");
        let words = ["encode", "-", "--format", "toee-mob", "--deny-warnings"];
        Sandbox::new().pipe(&words, listing.as_bytes())
    };
    encode("3000000000").exits(1).complains("line 4, column 14").complains("-1294967296");
    for exact in ["-1294967296", "0xB2D05E00", "2147483647"] {
        encode(exact).exits(0);
    }
}

#[test]
fn reordered_lights_are_a_change_of_order_and_a_changed_one_is_an_edit() {
    let sandbox = Sandbox::new();
    let lights = |xs: [u32; 3]| xs.map(|x| format!("light x={x} y=1\n")).concat();
    for (name, xs) in [("a.sec", [1, 2, 3]), ("b.sec", [3, 2, 1]), ("c.sec", [1, 9, 3])] {
        sandbox.assemble(name, "toee-sec", &lights(xs));
    }
    assert_eq!(sandbox.run("diff a.sec b.sec --json").exits(1).json()["kind"], "order");
    let edit = sandbox.run("diff a.sec c.sec --json").json();
    assert_eq!(edit["files"][0]["hunks"][0]["fields"][0]["name"], "x");
}

#[test]
fn a_prototype_that_moved_to_another_table_is_unchanged() {
    let sandbox = Sandbox::new();
    let row = |number, points| format!("proto {number} {{\ncell 25 \"{points}\"\n}}\n");
    sandbox.assemble("old/rules/protos.tab", "toee-protos", &(row(1, 5) + &row(2, 5)));
    for (side, points) in [("moved", 5), ("edited", 6)] {
        sandbox.assemble(&format!("{side}/rules/protos.tab"), "toee-protos", &row(1, 5));
        sandbox.assemble(&format!("{side}/rules/protos/b.tab"), "toee-protos", &row(2, points));
    }
    sandbox.run("diff old moved").exits(1).prints("prototype 2 is unchanged");
    assert_eq!(sandbox.run("diff old moved --json").json()["kind"], "order");
    assert_eq!(sandbox.run("diff old edited --json").json()["kind"], "meaning");
    sandbox.run("diff moved edited").prints("+cell 25 \"6\"  // obj_f_hp_pts").prints("1 meaning");
}

#[test]
fn cells_that_are_not_interpreted_count_as_opaque() {
    let sandbox = Sandbox::new();
    sandbox.assemble("protos.tab", "toee-protos", "proto 1 {\ncell 25 \"123\"\nsan_use 7\n}");
    assert_eq!(sandbox.run("conformance protos.tab --json").json()["cases"][0]["opaque_bytes"], 3);
}

#[test]
fn a_search_of_all_paths_through_a_large_table_asks_for_a_part() {
    let sandbox = Sandbox::new();
    let rows: String =
        (1..=65).map(|number| format!("proto {number} {{\nsan_use 7\n}}\n")).collect();
    sandbox.assemble("protos.tab", "toee-protos", &rows);
    assert!(sandbox.run("trace protos.tab --all-paths").complains("--select").stdout.is_empty());
    sandbox.run("trace protos.tab --all-paths --select 9").exits(0).prints("outcomes: 2");
}

#[test]
fn encode_warns_of_a_number_that_turns_negative() {
    let sandbox = Sandbox::new();
    let encode = |line: &str| {
        sandbox.write("a.txt", format!("object npc {{\nproto 1\n{line}\n}}"));
        sandbox.run("encode a.txt -o a.mob --deny-warnings")
    };
    encode("obj_f_hp_pts 3000000000").exits(1).complains("becomes -1294967296");
    encode("obj_f_conditions 1 3000000000").exits(1);
    encode("obj_f_flags 3000000000\nobj_f_blit_color 0xFF000000\nobj_f_hp_pts -1").exits(0);
}

#[test]
fn a_mod_of_helper_scripts_alone_is_checked() {
    let sandbox = Sandbox::new();
    sandbox.write("src/mod/scr/Spell001 - Aid.py", "def OnBeginSpellCast(spell)\n\tpass\n");
    for path in ["src", "src/mod", "src/mod/scr"] {
        sandbox.run(&format!("lint {path}")).exits(1).prints("python-syntax");
    }
}
