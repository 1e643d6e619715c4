//! Terranigma's own commands and warnings, through the built program.

mod common;

use common::{Sandbox, repository};
use serde_json::json;

fn with_engine() -> Sandbox {
    let rom = std::fs::read(repository("corpus/terranigma-rom/valid/small_engine.sfc")).unwrap();
    let sandbox = Sandbox::new();
    sandbox.write("game.sfc", rom);
    sandbox
}

#[test]
fn probe_fails_if_a_row_differs_and_its_json_holds_no_address_of_the_rom() {
    let ran = with_engine().run("probe game.sfc --json").exits(1);
    let rows = &ran.json()["rows"];
    let seen = |op: usize| json!([rows[op]["verdict"], rows[op]["length"], rows[op]["targets"]]);
    let expected = json!([
        ["agrees", 4, [2]],
        ["undecided", null, []],
        ["differs", 2, []],
        ["learnt", 3, [1]]
    ]);
    assert_eq!(json!([0x08, 0x1F, 0x2A, 0x4D].map(seen)), expected);
    assert!(!ran.stdout.contains("$80:"));
}

#[test]
fn the_table_that_probe_writes_is_one_that_the_configuration_takes() {
    let sandbox = with_engine();
    sandbox.run("probe game.sfc --commands-out learnt.tsv").exits(1);
    sandbox.run("decode game.sfc --select 88:8000").prints("its length is not known");
    let rule = "version = 1\n[[files]]\nglob = '*.sfc'\ncommands = 'learnt.tsv'\n";
    sandbox.write("opproof.toml", rule);
    sandbox.run("decode game.sfc --select 88:8000").exits(0).prints("cmd_4d args=00 target=");
}

#[test]
fn probe_refuses_what_holds_no_engine_and_overwrites_no_rom() {
    let sandbox = with_engine();
    sandbox.write("blank.sfc", vec![0; 4 << 20]).write("script.bin", [0x6B]);
    sandbox.run("probe blank.sfc").exits(1).complains("no dispatcher was found");
    sandbox
        .run("probe script.bin --format terranigma-script")
        .exits(2)
        .complains("no command handlers");
    sandbox.run("probe game.sfc --commands-out game.sfc").exits(2).complains("will not write");
    sandbox.run("probe game.sfc --commands-out a.txt -o a.txt").exits(2).complains("a file each");
}

#[test]
fn a_line_with_a_former_length_is_stored_as_written_with_a_warning() {
    let sandbox = Sandbox::new();
    sandbox.write("old.txt", "//! opproof 1 terranigma-script\neffect_64 args=0102EAEA6B\n");
    sandbox.run("encode old.txt -o old.bin").exits(0).complains("now known to take 2 bytes");
    assert_eq!(sandbox.read("old.bin"), [0x02, 0x64, 0x01, 0x02, 0xEA, 0xEA, 0x6B]);
}

#[test]
fn a_file_of_which_no_vector_ran_is_skipped() {
    let state = json!({
        "pc": 0, "s": 511, "p": 52, "a": 0, "x": 0, "y": 0, "dbr": 0, "d": 0, "pbr": 0, "e": 1, "ram": []
    });
    let sandbox = Sandbox::new();
    sandbox.write("a.jsonl", json!({"name": "00", "initial": state, "final": state}).to_string());
    let results = sandbox.run("conformance a.jsonl --format 65816-vectors --json").json();
    assert_eq!(results["totals"], json!({"passed": 0, "failed": 0, "skipped": 1}));
    assert_eq!(results["not_run"], json!(["a.jsonl"]));
}
