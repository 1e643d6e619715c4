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
