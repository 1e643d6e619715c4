//! `opproof diff`, on files that are made from listings.

mod common;

use std::fs;

use common::{OPPROOF, Ran, Sandbox, real, repository};
use serde_json::{Value, json};

const TABLE: &str = "zanzarah-fbs";
const SCRIPT: &str = "zanzarah-script";
const ASSEMBLY: &str = "terranigma-script";

/// A sandbox with `old` and `new`, and the configuration that gives them their format.
fn pair(format: &str, old: &str, new: &str) -> Sandbox {
    let (head, origin) = match format {
        ASSEMBLY => ("//! opproof 1 terranigma-script origin=0x908000\n", "origin = 0x908000"),
        _ => ("", ""),
    };
    let sandbox = Sandbox::new();
    sandbox.write("opproof.toml", format!("[[files]]\nglob = '*'\nformat = '{format}'\n{origin}"));
    sandbox.assemble("old", format, &format!("{head}{old}"));
    sandbox.assemble("new", format, &format!("{head}{new}"));
    sandbox
}

/// The JSON of the one file that differs.
#[track_caller]
fn diff(format: &str, old: &str, new: &str) -> Value {
    pair(format, old, new).run("diff old new --json").exits(1).json()["files"][0].take()
}

/// Checks each hunk's heading, kind, removed lines and added lines.
#[track_caller]
fn assert_hunks(file: &Value, expected: &[(&str, &str, &[&str], &[&str])]) {
    let texts = |list: &Value| -> Vec<String> {
        let lines = list.as_array().unwrap().iter().map(|line| line.as_str().unwrap());
        lines.map(|line| line.split("  //").next().unwrap().trim().to_owned()).collect()
    };
    let brief = |hunk: &Value| {
        let within = texts(&hunk["within"]).join(" > ");
        json!([within, hunk["kind"], texts(&hunk["removed"]), texts(&hunk["added"])])
    };
    let hunks: Value = file["hunks"].as_array().unwrap().iter().map(brief).collect();
    assert_eq!(hunks, json!(expected));
}

fn row(uid: u32, value: u32) -> String {
    format!("row {uid:08X} {{\ninteger {value} column=1\n}}\n")
}

fn object(x: u32, scale: u32) -> String {
    let fields = format!("obj_f_location x={x} y=1\nobj_f_model_scale {scale}");
    format!("object scenery {{\nproto 2000\nid null\n{fields}\n}}\n")
}

#[test]
fn equal_files_print_nothing() {
    let ran = pair(SCRIPT, "exit", "exit").run("diff old new").exits(0);
    assert_eq!(ran.stdout, "");
}

#[test]
fn rows_match_by_uid_so_an_insertion_is_one_hunk() {
    let old: String = (1..=50).map(|uid| row(uid * 16, 7)).collect();
    let new = old.replace(&row(160, 7), &(row(0xABC0, 7) + &row(160, 7)));
    let added = ["row 0000ABC0 {", "integer 7 column=1", "}"];
    assert_hunks(&diff(TABLE, &old, &new), &[("row 0000ABC0", "meaning", &[], &added)]);
}

#[test]
fn a_row_that_moves_is_found_again() {
    let (old, rest) = (row(16, 1), row(32, 2) + &row(48, 3));
    let moved = ("row 00000010", "order", &["row 00000010"][..], &["row 00000010"][..]);
    assert_hunks(&diff(TABLE, &(old.clone() + &rest), &(rest.clone() + &old)), &[moved]);
    let edited =
        ("row 00000010", "meaning", &["integer 1 column=1"][..], &["integer 9 column=1"][..]);
    assert_hunks(&diff(TABLE, &(old + &rest), &(rest + &row(16, 9))), &[moved, edited]);
}

#[test]
fn of_two_rows_with_one_uid_the_first_wins_so_their_order_has_meaning() {
    let (first, second) = (row(16, 1), row(16, 2));
    assert_eq!(diff(TABLE, &(first.clone() + &second), &(second + &first))["kind"], "meaning");
}

#[test]
fn select_compares_one_part() {
    let sandbox =
        pair(TABLE, &(row(16, 1) + &row(32, 1)), &(row(16, 1) + &row(32, 2) + &row(48, 3)));
    sandbox.run("diff old new --select 00000010").exits(0);
    sandbox.run("diff old new --select 00000020").exits(1).prints("changes: 1 meaning");
    sandbox.run("diff old new --select 00000030").exits(1).prints("+row 00000030");
    sandbox.run("diff old new --select 00000040").exits(1).prints("00000040");
}

#[test]
fn a_change_in_a_roms_code_is_traced_from_the_map_that_runs_it() {
    let sandbox = Sandbox::new();
    let rom = fs::read(repository("corpus/terranigma-rom/valid/village.sfc")).unwrap();
    let listing = sandbox.write("old.sfc", rom).run("decode old.sfc").exits(0).stdout;
    sandbox.assemble("new.sfc", "terranigma-rom", &listing.replacen(":set\n", ":clear\n", 1));
    sandbox.run("diff old.sfc new.sfc").exits(1).prints("@@ block $").prints("the traces of map");
}

#[test]
fn one_cell_of_the_real_fairy_table_gives_a_short_diff_that_names_the_row() {
    let Some(table) = real("zanzarah/fbs/_fb0x01.fbs") else { return };
    let mut bytes = fs::read(&table).unwrap();
    let sandbox = Sandbox::new();
    sandbox.write("old/_fb0x01.fbs", &bytes);
    // The count of rows, the first UID, its count of cells and the head of its first cell.
    let uid = u32::from_le_bytes(bytes[4..8].try_into().unwrap());
    bytes[24] ^= 1;
    sandbox.write("new/_fb0x01.fbs", &bytes);
    let ran = sandbox.run("diff old/_fb0x01.fbs new/_fb0x01.fbs").exits(1);
    let ran = ran.prints(&format!("@@ row {uid:08X} @@ meaning"));
    assert!(ran.stdout.lines().count() < 20, "{}", ran.stdout);
}

#[test]
fn objects_without_ids_match_by_content_and_position() {
    let old = [object(1, 100), object(2, 100), object(3, 100), object(3, 100)].concat();
    let new = [object(9, 70), object(1, 101), object(2, 100), object(3, 100), object(3, 100)];
    let inserted = object(9, 70);
    let inserted: Vec<_> = inserted.lines().collect();
    assert_hunks(
        &diff("toee-sec", &old, &new.concat()),
        &[
            ("object scenery (#0)", "meaning", &[], &inserted),
            (
                "object scenery (#1)",
                "meaning",
                &["obj_f_model_scale 100"],
                &["obj_f_model_scale 101"],
            ),
        ],
    );
}

#[test]
fn archive_entries_match_by_path() {
    let entry = |path: &str, bytes: &str| format!("entry \"{path}\" {{\nbytes {bytes}\n}}\n");
    let old = entry("a.txt", "01") + &entry("c.txt", "03");
    let new = entry("b.txt", "02") + &entry("a.txt", "01") + &entry("c.txt", "04");
    assert_hunks(
        &diff("zanzarah-pak", &old, &new),
        &[
            ("entry b.txt", "meaning", &[], &["entry \"b.txt\" {", "bytes 02", "}"]),
            ("entry c.txt", "opaque", &["bytes 03"], &["bytes 04"]),
        ],
    );
}

#[test]
fn a_large_archive_is_compared_entry_by_entry() {
    let filler = "bytes 00 times=65536\n".repeat(140);
    let archive =
        |last| format!("entry \"big\" {{\n{filler}}}\nentry \"small\" {{\nbytes {last}\n}}");
    let file = diff("zanzarah-pak", &archive("01"), &archive("02"));
    assert_hunks(&file, &[("entry small", "opaque", &["bytes 01"], &["bytes 02"])]);
}

#[test]
fn junk_and_spelling_are_told_from_meaning() {
    let cell = |junk| format!("row 00000010 {{\nreference 00000021 {junk} column=1\n}}");
    let junk = pair(TABLE, &cell("0x1"), &cell("0x2"));
    junk.run("diff old new").exits(1).prints("no change of meaning: the files differ only in junk");

    let spelling = diff(SCRIPT, "delay.5\nexit", "delay.05\nblank\nexit end=crlf");
    assert_eq!((&spelling["kind"], &spelling["traces"]), (&json!("spelling"), &json!([])));
    assert_eq!(diff(SCRIPT, "delay.5", "delay.06")["kind"], "meaning");
}

#[test]
fn a_line_that_moves_in_a_script_changes_its_meaning() {
    assert_eq!(diff(SCRIPT, "delay.1\ndelay.2", "delay.2\ndelay.1")["kind"], "meaning");
}

#[test]
fn a_changed_script_of_an_npc_shows_where_its_traces_part() {
    let npc = |last| {
        format!(
            "row 00000014 {{\nbyte 0 column=0\nscript trigger column=1 {{\ndelay.1\n{last}\n}}\n}}"
        )
    };
    let sandbox = pair(TABLE, &npc("setGlobal.1.2"), &npc("setGlobal.1.3"));
    let ran = sandbox.run("diff old new").exits(1).prints("@@ row 00000014 > script trigger @@");
    ran.prints("the traces of 00000014/trigger part at step 2\n").prints("setGlobal 1 3");
}

#[test]
fn a_copy_is_traced_among_the_same_files_as_the_original() {
    let sandbox = Sandbox::new();
    sandbox.assemble("mod/rules/protos.tab", "toee-protos", "proto 2000 {\nsan_use 7\n}");
    sandbox.assemble("mod/maps/town/tree.mob", "toee-mob", &object(1, 100));
    sandbox.assemble("copy.mob", "toee-mob", &object(1, 101));
    sandbox.run("diff mod/maps/town/tree.mob copy.mob").exits(1).prints("the traces agree");
}

#[test]
fn a_change_behind_an_answer_is_traced_with_that_answer() {
    let dialog = |delay| {
        let menu = "choice.1.0000A005\nchoice.2.0000A015\nwaitForUser";
        format!("{menu}\nlabel.1\ngoto.3\nlabel.2\ndelay.{delay}\nlabel.3\nexit")
    };
    let sandbox = pair(SCRIPT, &dialog(1), &dialog(2));
    sandbox.run("diff old new").prints("the traces part at step 4, given choices=[2]");
    sandbox.run("diff old new --set choices=[1]").prints("the traces agree");
    sandbox.run("diff old new --set choises=[1]").prints("not traced: ").prints("choises");
}

#[test]
fn an_insertion_into_code_is_one_hunk_although_labels_and_addresses_move() {
    let old = "bra one\nfirst:\nrtl\none:\nclc\nsec\nbcc two\nnop\ntwo:\nbra first";
    let file = diff(ASSEMBLY, old, &old.replace("clc", "clc\nbcs new\ninx\nnew:"));
    let added = ["bcs branch_2", "inx", "branch_2:"];
    assert_hunks(&file, &[("label branch_1 > $90:8004", "meaning", &[], &added)]);

    // The first step jumps over the insertion, to another address but to the same line.
    let old = "bra on\nback:\nclc\nrtl\non:\nbra back";
    let file = diff(ASSEMBLY, old, &old.replace("clc", "clc\ninx"));
    assert_eq!(file["traces"][0]["equal_steps"], 3);
}

#[test]
fn a_jump_that_gets_another_target_changes_the_meaning() {
    let file = diff(ASSEMBLY, "beq on\ninx\non:\niny\nrtl", "beq on\ninx\niny\non:\nrtl");
    assert_eq!(file["kind"], "meaning");
}

#[test]
fn a_file_that_does_not_decode_gets_a_hex_diff_and_the_reason() {
    let sandbox = pair("zanzarah-aed", "HeadBoneID 1", "HeadBoneID 1");
    let mut bytes = sandbox.read("old");
    bytes[4] = b'(';
    let ran = sandbox.write("new", bytes).run("diff old new").exits(1);
    let ran = ran.prints("because new does not decode as zanzarah-aed: offset 0");
    ran.prints("-00000004  5b\n+00000004  28\n");
}

#[test]
fn a_copy_takes_its_format_from_the_other_side() {
    let sandbox = Sandbox::new();
    sandbox.assemble("a.aed", "zanzarah-aed", "HeadBoneID 1");
    sandbox.assemble("a.bak", "zanzarah-aed", "HeadBoneID 2");
    sandbox.run("diff a.bak a.aed").exits(1).prints("-HeadBoneID 2\n+HeadBoneID 1\n");
    sandbox.pipe(&["diff", "a.aed", "-"], &sandbox.read("a.bak")).exits(1).prints("+HeadBoneID 2");
    sandbox.run("diff a.bak a.bak").exits(2).complains("--format");
    sandbox.run("diff a.aed missing.aed").exits(2).complains("cannot read missing.aed");
    sandbox.run("diff a.aed").exits(2).complains("name two files");
}

#[test]
fn folders_pair_their_files_in_any_letter_case() {
    let sandbox = Sandbox::new();
    let files = [
        ("old/same.zzs", "exit"),
        ("new/same.zzs", "exit"),
        ("old/sub/edited.zzs", "delay.1"),
        ("new/SUB/Edited.zzs", "delay.2"),
        ("old/gone.zzs", "exit"),
        ("new/fresh.zzs", "exit"),
    ];
    files.iter().for_each(|(path, listing)| _ = sandbox.assemble(path, SCRIPT, listing));
    let ran = sandbox.write("new/notes.txt", "").run("diff old new").exits(1);
    let ran = ran.prints("added: new/fresh.zzs").prints("removed: old/gone.zzs");
    ran.prints("-delay.1\n+delay.2\n")
        .prints("added: new/notes.txt")
        .prints("files: 4 differ, 1 equal");
    sandbox.run("diff old old").exits(0);
    sandbox.run("diff old new/same.zzs").exits(0);
    sandbox.write("empty/notes.txt", "").run("diff empty empty").exits(2);
}

#[test]
fn colours_obey_the_environment_and_files_cannot_add_their_own() {
    let sandbox = pair(SCRIPT, "exit", "exit");
    sandbox.write("new", "\x1b[2J\x07\n");
    let with = |variables: &[(&str, &str)]| {
        let mut command = sandbox.command(OPPROOF);
        command.env_remove("NO_COLOR").envs(variables.iter().copied());
        Ran::of(command.args(["diff", "old", "new"]), b"").exits(1).stdout
    };
    let coloured = with(&[("CLICOLOR_FORCE", "1")]);
    assert!(coloured.contains("\x1b[31m-exit"), "{coloured}");
    assert!(!coloured.contains("\x1b[2J") && !coloured.contains('\x07'), "{coloured}");
    assert!(!with(&[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1")]).contains('\x1b'));
}

#[test]
fn any_two_generated_files_of_a_format_are_compared_by_their_listings() {
    let sandbox = Sandbox::new();
    let registry = opproof::core::registry();
    // Such an archive is compared member by member, each in its own format.
    let is_folder = |codec: &opproof::core::Codec| {
        codec.info().archive.is_some_and(|archive| archive.is_folder)
    };
    for codec in registry.codecs().iter().filter(|codec| !codec.is_suite() && !is_folder(codec)) {
        let (name, extension) = (codec.name(), codec.info().extension);
        // Small files can come out equal, so the first seed that gives different ones is taken.
        let mut pairs = (0..10).map(|seed| {
            sandbox
                .run(&format!("generate {name} --seed {seed} --count 2 -o {name}{seed}"))
                .exits(0);
            [0, 1].map(|index| format!("{name}{seed}/{name}-{seed}-000{index}.{extension}"))
        });
        let [old, new] = pairs.find(|[old, new]| sandbox.read(old) != sandbox.read(new)).unwrap();
        let ran = sandbox.run(&format!("diff {old} {new} --json --set max_steps=20")).exits(1);
        let file = &ran.json()["files"][0];
        assert_eq!(file["format"], name, "{}", file["notes"]);
    }
}

#[test]
fn a_large_table_differs_as_a_small_one_with_the_same_changes_does() {
    let row = |key: u32, text: &str| format!("row {key:X}5 {{\nstring \"{text}\"\ninteger 1\n}}\n");
    let old =
        [row(1, "kept"), row(2, "edited"), row(3, "rekeyed"), row(4, "gone"), row(5, "moved")];
    let new = [row(5, "moved"), row(1, "kept"), row(2, "Edited"), row(9, "rekeyed"), row(6, "new")];
    let hunks = |filler: &str| {
        let sandbox = Sandbox::new();
        sandbox.assemble("old.fbs", "zanzarah-fbs", &(old.concat() + &row(7, filler)));
        sandbox.assemble("new.fbs", "zanzarah-fbs", &(new.concat() + &row(7, filler)));
        sandbox.run("diff old.fbs new.fbs --json").exits(1).json()["files"][0]["hunks"].take()
    };
    let small = hunks("");
    assert_eq!(small.as_array().unwrap().len(), 5, "{small:#}");
    assert_eq!(hunks(&"x".repeat(300_000)), small);
}
