//! `opproof conformance` on folders as people have them, and `opproof.toml`.

mod common;

use common::Sandbox;
use serde_json::json;

fn actors(count: usize) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.run(&format!("generate zanzarah-aed --count {count} -o mod")).exits(0);
    sandbox
}

#[test]
fn the_json_follows_the_contract_and_a_damaged_file_fails_alone() {
    let sandbox = Sandbox::new();
    sandbox.assemble("mod/GOOD.AED", "zanzarah-aed", "HeadBoneID 7\ntrailing 0102");
    sandbox.write("mod/cut.aed", &sandbox.read("mod/GOOD.AED")[..40]).write("mod/notes.txt", "");
    let json = sandbox.run("conformance mod --json").exits(1).json();
    assert_eq!(json["version"], 1);
    assert_eq!(json["totals"], json!({"passed": 1, "failed": 1, "skipped": 1}));
    let (good, cut) = (&json["cases"][0], &json["cases"][1]);
    assert_eq!((&good["path"], &good["opaque_bytes"]), (&json!("mod/GOOD.AED"), &json!(2)));
    assert_eq!((&cut["status"], &cut["failure"]["law"]), (&json!("failed"), &json!("expect")));
    assert_eq!(json["coverage"]["zanzarah-sections"]["round_tripped"], 1);
    assert_eq!(
        json["rows"]["zanzarah-sections"]["HeadBoneID"],
        json!(["round_tripped", "seen_in_real"])
    );
}

#[test]
fn the_result_does_not_depend_on_the_jobs() {
    let sandbox = actors(100);
    let result = |jobs: usize| {
        let mut json =
            sandbox.run(&format!("conformance mod --json --jobs {jobs}")).exits(0).json();
        json["timing"].take();
        json
    };
    assert_eq!(result(1), result(8));
    assert_eq!(result(1)["coverage"]["zanzarah-sections"]["seen_in_real"], 0);
}

#[test]
fn wrong_usage_and_nothing_to_do_exit_with_2() {
    let sandbox = actors(1);
    sandbox.write("empty/readme.txt", "");
    sandbox.run("conformance empty").exits(2).complains("no file of a known format");
    sandbox.run("conformance absent").exits(2).complains("cannot read absent");
    sandbox.run("conformance mod --filter nothing").exits(2).complains("no case matches");
    sandbox.run("conformance mod --format zanzarah-ead").exits(2).complains("`zanzarah-aed`?");
    for flags in ["--shard 0/4", "--shard 5/4", "--jobs 0", "--filter ["] {
        sandbox.run(&format!("conformance mod {flags}")).exits(2);
    }
    sandbox.run("conformance mod --shard 4/4").exits(0).prints("0 passed");
}

#[test]
fn generated_files_of_every_format_pass_and_repeat_with_their_seed() {
    let sandbox = Sandbox::new();
    for format in sandbox.run("formats --json").json()["formats"].as_array().unwrap() {
        let format = format["name"].as_str().unwrap();
        let made = |seed: u8, folder: &str| {
            let line = format!("generate {format} --seed {seed} --count 2 -o {folder}");
            let listed = sandbox.run(&line).exits(0).stdout;
            listed.lines().map(|path| sandbox.read(path)).collect::<Vec<_>>()
        };
        assert!(made(1, "a") == made(1, "b") && made(1, "a") != made(2, "b"), "{format}");
    }
    sandbox.run("conformance a").exits(0).prints(" 0 skipped");
}

#[test]
fn the_nearest_configuration_wins_and_later_rules_override_earlier_ones() {
    let sandbox = Sandbox::new();
    for path in ["a.bin", "deep/b.bin", "deep/er/c.bin", "own/d.bin"] {
        sandbox.assemble(path, "zanzarah-aed", "");
    }
    sandbox.write("own/opproof.toml", "version = 1").write(
        "opproof.toml",
        "version = 1\n\
         [[files]]\nglob = '*/*.BIN'\nformat = 'zanzarah-aed'\ncode_page = 'gbk'\nsource = 'written'\n\
         [[files]]\nglob = 'deep/*'\ncode_page = 'windows-1251'\n",
    );
    let json = sandbox.run("conformance . --json").exits(0).json();
    assert_eq!(json["totals"], json!({"passed": 1, "failed": 0, "skipped": 3}));
    assert_eq!(sandbox.run("conformance deep --json").json()["cases"], json["cases"]);
    assert_eq!(json["cases"][0]["source"], "written");
    sandbox.run("decode deep/b.bin").exits(0).prints("code_page=windows-1251");
    sandbox.run("decode deep/b.bin --code-page 1250").exits(0).prints("code_page=windows-1250");
}

#[test]
fn a_wrong_configuration_is_refused_at_its_line() {
    let sandbox = actors(1);
    for (text, complaint) in [
        ("version = 1\nfile = []", "line 2, column 1: unknown field `file`"),
        ("version = 2\nnew = 1", "this is version 2"),
        ("[[files]]\nglob = '*'\nrun = 'rm'", "line 3, column 1: unknown field `run`"),
        ("[[files]]\nglob = '*'\nformat = 'zanzarah-ade'", "did you mean `zanzarah-aed`?"),
        ("[[files]]\nglob = '['", "line 2, column 8"),
        ("[[files]]\nglob = '*'\nallow = ['unreadible']", "did you mean `unreadable`?"),
        ("[[files]]\nglob = '*'\ncommands = 'absent.tsv'", "cannot read absent.tsv"),
        ("[[files]]\nglob = '*'\nset = { max_steps = -1 }", "`max_steps` must be"),
    ] {
        let ran = sandbox.write("mod/opproof.toml", text).run("conformance mod");
        ran.exits(2).complains("opproof.toml").complains(complaint);
    }
}

#[test]
fn a_format_picks_its_files_in_a_folder_or_else_is_forced_on_all() {
    let sandbox = Sandbox::new();
    sandbox.assemble("mod/a.dat", "zanzarah-aed", "").assemble("mod/b.dat", "zanzarah-aed", "");
    sandbox.run("conformance mod --format zanzarah-aed").exits(0).prints("2 passed");
    sandbox.assemble("mod/c.aed", "zanzarah-aed", "");
    sandbox
        .run("conformance mod --format zanzarah-aed")
        .exits(0)
        .prints("1 passed, 0 failed, 2 sk");
    let piped = sandbox.pipe(&["conformance", "-", "--format", "zanzarah-aed"], b"?");
    piped.exits(1).prints("1 failed");
}

#[cfg(unix)]
#[test]
fn links_pipes_and_odd_names_give_a_result() {
    use std::os::unix::{ffi::OsStrExt, fs::symlink};

    let sandbox = actors(1);
    symlink("..", sandbox.path("mod/up")).unwrap();
    symlink("self.aed", sandbox.path("mod/self.aed")).unwrap();
    symlink("absent", sandbox.path("mod/dangling.aed")).unwrap();
    symlink("/dev/zero", sandbox.path("mod/endless.aed")).unwrap();
    assert!(
        sandbox.command("mkfifo").args(["mod/pipe.aed", "mod/pipe"]).status().unwrap().success()
    );
    sandbox.assemble("good", "zanzarah-aed", "");
    let odd_name = std::ffi::OsStr::from_bytes(b"mod/\xFF\x1B[31m\n.aed");
    std::fs::rename(sandbox.path("good"), sandbox.path(odd_name)).unwrap();

    let json = sandbox.run("conformance mod --json").exits(1).json();
    assert_eq!(json["totals"], json!({"passed": 2, "failed": 4, "skipped": 1}));
    let text = sandbox.run("conformance mod --snapshots snaps").exits(1).stdout;
    assert!(text.contains(r"mod/\xff\u{1b}[31m\n.aed") && !text.contains('\x1B'), "{text}");
    sandbox.run("conformance mod --snapshots snaps --bless").exits(1).prints("2 passed");
    sandbox.run("conformance mod --snapshots snaps").exits(1).prints("2 passed");
    sandbox.run("lint mod").exits(1).prints("not a regular file");
}
