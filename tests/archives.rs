//! Archives through the commands: members as files, as parts, and as layers of a game.

mod common;

use common::Sandbox;
use opproof::core::toee::Archive;
use serde_json::Value;

const GUARD: &str = "maps/gate/G_00000000_0000_0000_0000_000000000001.mob";
const SCRIPT: &str = "def san_use(attachee, triggerer):\n\treturn 1\n";

fn archive(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = Archive::default();
    members.iter().for_each(|(path, bytes)| archive.set_member(path, bytes.to_vec()).unwrap());
    archive.to_bytes()
}

fn guard(sandbox: &Sandbox, attachments: &str) -> Vec<u8> {
    let id = "G_00000000_0000_0000_0000_000000000001";
    let listing = format!("object npc {{\nproto 14001\nid {id}\n{attachments}\n}}");
    sandbox.assemble("scratch/guard.mob", "toee-mob", &listing).read("scratch/guard.mob")
}

/// A game whose guard runs script 10, which the game has, and script 11, which nothing has.
fn game() -> Sandbox {
    let sandbox = Sandbox::new();
    let module = archive(&[(GUARD, &guard(&sandbox, "san_use 10\nsan_get 11"))]);
    let base = archive(&[("scr/py00010guard.py", SCRIPT.as_bytes()), ("townmap/map.dat", b"x")]);
    sandbox.write("game/modules/ToEE.dat", module).write("game/ToEE1.dat", base);
    sandbox.write("game/data/Anim.dat", "no archive");
    sandbox
}

fn each<'j>(list: &'j Value, key: &str) -> Vec<&'j str> {
    list.as_array().unwrap().iter().map(|item| item[key].as_str().unwrap_or("none")).collect()
}

#[test]
fn a_games_folder_is_checked_without_unpacking() {
    let (sandbox, member) = (game(), format!("game/modules/ToEE.dat/{GUARD}"));
    let results = sandbox.run("conformance game --json").exits(0).json();
    assert!(each(&results["cases"], "path").contains(&&*member));
    assert_eq!(results["totals"]["skipped"], 1, "Anim.dat has no known format");
    let picked = sandbox.run("conformance game --format toee-mob --json").exits(0).json();
    assert_eq!(each(&picked["cases"], "path"), [&member]);

    let report = sandbox.run("lint game --json").exits(1).json();
    assert_eq!(each(&report["findings"], "rule"), ["missing-script"]);
    sandbox.run("lint game").prints("san_get 11").prints(&member);
    sandbox.run("xref game --id 10").prints("game/ToEE1.dat/scr/py00010guard.py");
    sandbox.run(&format!("conformance {member}")).exits(0).prints("1 passed");
    sandbox.run(&format!("decode {member}")).prints("san_use 10  // py00010guard.py");
    sandbox.run("decode game/ToEE1.dat/scr/gone.py").exits(2).complains("no such member");
}

#[test]
fn one_flag_puts_a_game_beneath_a_mod() {
    let sandbox = game();
    sandbox.write(format!("mine/{GUARD}"), guard(&sandbox, "san_use 10\nsan_get 10"));
    sandbox.run("lint mine").exits(0).prints("were not checked");
    for flag in ["--game game", "--scripts game/ToEE1.dat"] {
        sandbox.run(&format!("lint mine {flag}")).exits(1).prints("has no function san_get");
    }
    sandbox.run("lint mine --scripts game/data/Anim.dat").exits(2).complains("signature");
}

#[test]
fn a_damaged_member_fails_its_archive_and_leaves_the_others_to_take_out() {
    let mut bytes = archive(&[("a.txt", &[b'a'; 100]), ("b.txt", b"whole"), ("c.mob", b"cut")]);
    let sandbox = Sandbox::new();
    sandbox.write("sound.dat", &bytes).run("lint sound.dat").exits(1).prints("sound.dat/c.mob");
    bytes[0] = 0;
    sandbox.write("x.dat", bytes);
    for command in ["conformance", "lint"] {
        sandbox.run(&format!("{command} x.dat")).exits(1).prints("zlib stream is damaged");
    }
    sandbox.run("decode x.dat --select a.txt --raw").exits(1).complains("zlib stream is damaged");
    assert_eq!(sandbox.run("decode x.dat --select B.TXT --raw").exits(0).stdout, "whole");
    sandbox.run("decode x.dat --select b.txt --raw -o x.dat").exits(2);
}

#[test]
fn a_zanzarah_member_comes_without_its_marker_and_tail() {
    let sandbox = Sandbox::new();
    let entries = "entry \"..\\\\A\\\\b.txt\" {\nbytes 01010000 6869 02020000\n}\n\
                   entry \"bad.aed\" {\nbytes 01010000 00\n}";
    sandbox.assemble("a.pak", "zanzarah-pak", entries);
    assert_eq!(sandbox.run("decode a.pak --select a/b.txt --raw").exits(0).stdout, "hi");
    sandbox.run("lint a.pak").exits(1).prints("this member does not decode").prints("bad.aed");
    sandbox.assemble("a.aed", "zanzarah-aed", "HeadBoneID 1");
    sandbox.run("decode a.aed --select x --raw").exits(2).complains("archive");
}

#[test]
fn archives_are_compared_member_by_member() {
    let sandbox = Sandbox::new();
    for (side, script, text) in [("old", 10, "{1}{Shut}"), ("new", 11, "{1}{Open}")] {
        let guard = guard(&sandbox, &format!("san_use {script}"));
        let members = [(GUARD, &guard[..]), ("mes/a.mes", text.as_bytes()), (side, b"")];
        sandbox.write(format!("{side}/a.dat"), archive(&members));
    }
    for paths in ["old new", "old/a.dat new/a.dat"] {
        let ran = sandbox.run(&format!("diff {paths}")).exits(1).prints("-san_use 10\n+san_use 11");
        ran.prints("-{1}{Shut}\n+{1}{Open}").prints("added: new/a.dat/new");
    }
    let part = sandbox.run("diff old/a.dat new/a.dat --select a.mes --json").exits(1).json();
    assert_eq!(each(&part["files"], "new"), ["new/a.dat/mes/a.mes"]);

    let repacked = sandbox.run("decode old/a.dat").stdout.replace("guid 00", "guid 11");
    sandbox.assemble("repacked.dat", "toee-dat", &repacked);
    assert_eq!(
        sandbox.run("diff old/a.dat repacked.dat --json").exits(1).json()["kind"],
        "spelling"
    );
}

#[test]
fn an_archive_that_is_cut_short_is_called_so() {
    let (sandbox, whole) = (Sandbox::new(), archive(&[("a.txt", b"text")]));
    sandbox.write("cut.dat", &whole[..whole.len() - 1]);
    for command in ["decode", "conformance", "lint"] {
        sandbox.run(&format!("{command} cut.dat")).exits(2).complains("cut short or damaged");
    }
}
