//! No command overwrites or deletes a file by surprise.

mod common;

use std::fs;

use common::Sandbox;

const TEXTS: &str = "//! opproof 1 zanzarah-fbs table=6\nrow 15 {\nstring \"one\"\n}\n";

/// Runs a command that must be refused, and checks that `file` is as it was.
#[track_caller]
fn keeps(sandbox: &Sandbox, file: &str, line: &str, cause: &str) {
    let before = sandbox.read(file);
    sandbox.run(line).exits(2).complains(cause);
    assert_eq!(sandbox.read(file), before, "{line}");
}

#[test]
fn no_command_writes_text_over_a_game_file() {
    let sandbox = Sandbox::new();
    sandbox.write("a.zzs", "Q.1\n").write("b.zzs", "Q.2\n");
    sandbox.run("conformance a.zzs --json -o run.json").exits(0);
    for line in [
        "decode a.zzs -o",
        "trace a.zzs -o",
        "graph a.zzs -o",
        "lint a.zzs -o",
        "xref a.zzs -o",
        "diff a.zzs a.zzs -o",
        "conformance a.zzs -o",
        "conformance a.zzs --html",
        "conformance a.zzs --junit",
        "report run.json -o",
        "report run.json --html",
    ] {
        keeps(&sandbox, "b.zzs", &format!("{line} b.zzs"), "name of a zanzarah-script file");
    }
    sandbox.run("decode a.zzs -o new.MOB").exits(2).complains("name of a toee-mob file");
    assert!(!sandbox.path("new.MOB").exists());
}

#[test]
fn text_replaces_no_input_binary_file_or_configuration() {
    let sandbox = Sandbox::new();
    sandbox.write("mod/a", "Q.1\n").write("s.toml", "seed = 1").write("model.dff", b"\x10\0\0\0");
    let script = "--format zanzarah-script";
    keeps(&sandbox, "mod/a", &format!("decode mod/a {script} -o ./mod/../mod/a"), "an input");
    keeps(&sandbox, "mod/a", &format!("conformance mod {script} --html mod/a"), "an input");
    let line = format!("trace mod/a {script} --scenario s.toml -o s.toml");
    keeps(&sandbox, "s.toml", &line, "an input");
    keeps(&sandbox, "model.dff", &format!("decode mod/a {script} -o model.dff"), "a binary file");

    sandbox.write("mod/b", "Q.2\n");
    sandbox.write("opproof.toml", "[[files]]\nglob = 'mod/*'\nformat = 'zanzarah-script'");
    keeps(&sandbox, "mod/b", "decode mod/a -o mod/b", "name of a zanzarah-script file");
    keeps(&sandbox, "opproof.toml", "decode mod/a -o opproof.toml", "its settings");
    for _ in 0..2 {
        sandbox.run("decode mod/a -o mod/a.txt").exits(0);
    }
    sandbox.run("conformance mod/a -o r --junit ./r").exits(2).complains("two reports");
}

#[test]
fn a_game_file_gets_no_name_that_tells_another_format_or_table() {
    let sandbox = Sandbox::new();
    sandbox.write("texts.txt", TEXTS).write("_fb0x05.fbs", "npcs").write("a.aed", "actor");
    keeps(&sandbox, "_fb0x05.fbs", "encode texts.txt -o _fb0x05.fbs", "name of table 5");
    keeps(&sandbox, "a.aed", "encode texts.txt -o a.aed", "name of a zanzarah-aed file");
    keeps(&sandbox, "texts.txt", "encode texts.txt -o texts.txt", "an input");
    sandbox.write("cut.mob", "w");
    keeps(&sandbox, "a.aed", "shrink cut.mob -o a.aed", "name of a zanzarah-aed file");
    sandbox.run("encode texts.txt -o _fb0x00.fbs").exits(2).complains("zanzarah-fbs-index");
    for name in ["_fb0x06.fbs", "copy.fbs", "copy.bak"] {
        assert_eq!(sandbox.run(&format!("encode texts.txt -o {name}")).exits(0).stderr, "");
    }
    sandbox.write("index.txt", "//! opproof 1 zanzarah-fbs-index\n");
    sandbox.run("encode index.txt -o index.fbs").exits(0).complains("warning: index.fbs");
}

#[test]
fn a_read_only_file_stays() {
    let sandbox = Sandbox::new();
    sandbox.write("texts.txt", TEXTS).write("a.zzs", "Q.1\n");
    for (file, line) in [("t.fbs", "encode texts.txt -o t.fbs"), ("out", "decode a.zzs -o out")] {
        let path = sandbox.write(file, "old").path(file);
        let mut permissions = path.metadata().unwrap().permissions();
        permissions.set_readonly(true);
        fs::set_permissions(path, permissions).unwrap();
        keeps(&sandbox, file, line, "it is read-only");
    }
}

#[test]
fn an_empty_input_wipes_nothing() {
    let sandbox = Sandbox::new();
    sandbox.write("a.zzs", "Q.1\n");
    for input in ["", "\r\n", "\u{FEFF}", "// nothing\n"] {
        for flags in [&[][..], &["--format", "zanzarah-script"]] {
            let words = [&["encode", "-", "-o", "a.zzs"], flags].concat();
            sandbox.pipe(&words, input.as_bytes()).exits(1).complains("the input is empty");
            assert_eq!(sandbox.text("a.zzs"), "Q.1\n");
        }
    }
    let head_alone = b"//! opproof 1 zanzarah-script\n";
    sandbox.pipe(&["encode", "-", "-o", "a.zzs"], head_alone).exits(0).complains("is empty");
    assert_eq!(sandbox.text("a.zzs"), "");
}

#[test]
fn encode_warns_as_decode_would_and_denied_warnings_fail_and_write_nothing() {
    let sandbox = Sandbox::new();
    sandbox.write("a.txt", "delay.1.5\n").write("a.zzs", "Q.1\n");
    sandbox.run("encode a.txt -o a.zzs --deny-warnings").exits(1).complains("1 warning fails");
    assert_eq!(sandbox.text("a.zzs"), "Q.1\n");
    sandbox.run("--deny-warnings decode a.zzs").exits(0);

    let warned = sandbox.run("encode a.txt -o a.zzs").exits(0).complains("warning: a.zzs").stderr;
    assert_eq!(sandbox.run("decode a.zzs").exits(0).stderr, warned);
    for command in ["decode", "conformance"] {
        sandbox.run(&format!("{command} a.zzs")).exits(0);
        sandbox.run(&format!("{command} a.zzs --deny-warnings")).exits(1);
    }
}

#[test]
fn generate_and_export_replace_only_their_own_files() {
    let sandbox = Sandbox::new();
    let name = "mine/zanzarah-script-0-0000.zzs";
    keeps(sandbox.write(name, "%\n"), name, "generate zanzarah-script -o mine", "not generated");
    let export = "export --format zanzarah-fbs-index -o";
    sandbox.write("site/index.json", "{}");
    keeps(&sandbox, "site/index.json", &format!("{export} site"), "no earlier export");
    for _ in 0..2 {
        sandbox.run(&format!("{export} cases")).exits(0);
    }
}
