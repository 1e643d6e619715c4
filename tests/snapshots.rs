//! Snapshots through the command line: changed, missing and orphaned ones, and how each is settled.

mod common;

use std::fs;

use common::Sandbox;

const CHECK: &str = "conformance cases --snapshots snaps";
const HEAD: &str = "snaps/amy/head.aed.listing.snap";

fn blessed() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.assemble("cases/amy/head.aed", "zanzarah-aed", "HeadBoneID 7\nEffectBoneID 2");
    sandbox.assemble("cases/owl/wings.aed", "zanzarah-aed", "AttachWingsToBone 3");
    sandbox.run(CHECK).exits(1).prints("snaps/amy/head.aed.listing.snap is missing");
    sandbox.run(&format!("{CHECK} --bless")).exits(0);
    sandbox
}

/// What `cargo insta accept` does.
fn accept(sandbox: &Sandbox, snapshot: &str) {
    let pending = sandbox.path(format!("{snapshot}.new"));
    assert!(insta::Snapshot::from_file(&pending).unwrap().as_text().is_some());
    fs::rename(pending, sandbox.path(snapshot)).unwrap();
}

#[test]
fn blessing_leaves_only_snapshots_that_match() {
    let sandbox = blessed();
    sandbox.run(CHECK).exits(0);
    assert!(sandbox.text(HEAD).starts_with("---\nsource: cases/amy/head.aed\n---\n//! opproof 1"));
    assert!(!sandbox.path(format!("{HEAD}.new")).exists());
}

#[test]
fn a_change_gives_a_small_diff_and_a_file_to_review() {
    let sandbox = blessed();
    sandbox.assemble("cases/amy/head.aed", "zanzarah-aed", "HeadBoneID 8\nEffectBoneID 2");
    let ran = sandbox.run(CHECK).exits(1).prints("-HeadBoneID 7\n    +HeadBoneID 8");
    let rerun = ran.stdout.lines().find_map(|line| line.strip_prefix("  rerun: opproof ")).unwrap();
    sandbox.run(rerun).exits(1).prints("0 passed, 1 failed");
    assert!(sandbox.text(HEAD).contains("HeadBoneID 7"));
    accept(&sandbox, HEAD);
    sandbox.run(CHECK).exits(0);
}

#[test]
fn an_orphan_fails_a_whole_run_until_it_is_blessed_or_reviewed() {
    for review in [false, true] {
        let sandbox = blessed();
        fs::remove_file(sandbox.path("cases/amy/head.aed")).unwrap();
        sandbox.run(&format!("{CHECK} --filter wings.aed")).exits(0);
        sandbox.run(&format!("{CHECK} --shard 1/2")).exits(0);
        sandbox.run(CHECK).exits(1).prints(&format!("{HEAD} has no case"));
        if review {
            accept(&sandbox, HEAD);
        }
        sandbox.run(&format!("{CHECK} {}", if review { "" } else { "--bless" })).exits(0);
        assert_eq!(fs::read_dir(sandbox.path("snaps/amy")).unwrap().count(), 0);
    }
}

#[test]
fn blessing_some_cases_keeps_the_snapshots_of_the_others() {
    let sandbox = blessed();
    for some in ["cases/owl", "cases/owl/wings.aed", "cases --filter owl", "cases --shard 2/2"] {
        sandbox.run(&format!("conformance {some} --snapshots snaps")).exits(0);
        sandbox.run(&format!("conformance {some} --snapshots snaps --bless")).exits(0);
        sandbox.run(CHECK).exits(0);
    }
    sandbox.assemble("other/a.aed", "zanzarah-aed", "");
    sandbox.run("conformance other --snapshots snaps --bless").exits(0);
    sandbox.run(CHECK).exits(0);
}

#[test]
fn line_ends_of_a_checkout_do_not_matter_but_damage_does() {
    let sandbox = blessed();
    sandbox.write(HEAD, sandbox.text(HEAD).replace('\n', "\r\n")).run(CHECK).exits(0);
    for damaged in [&b""[..], b"---\nsource: [\n", b"\xFF\xFE"] {
        sandbox.write(HEAD, damaged).run(CHECK).exits(1).prints("has changed");
    }
}

#[test]
fn blessing_needs_a_folder() {
    blessed().run("conformance cases --bless").exits(2).complains("--snapshots");
}

#[test]
fn blessing_removes_only_our_own_snapshots_and_names_them() {
    let sandbox = blessed();
    let foreign = [
        ("snaps/tool__parse.snap", "---\nsource: src/parser.rs\nexpression: x\n---\nhello\n"),
        ("snaps/tool__parse.trace.snap", "---\nsource: src/parser.rs\n---\nhello\n"),
        ("snaps/tool__new.snap.new", "---\nsource: src/parser.rs\n---\nhello\n"),
        ("snaps/app.test.js.snap", "// Jest Snapshot v1\n"),
    ];
    foreign.iter().for_each(|(path, text)| _ = sandbox.write(path, text));
    sandbox.run(CHECK).exits(0);
    fs::remove_file(sandbox.path("cases/amy/head.aed")).unwrap();
    sandbox.run(&format!("{CHECK} --bless")).exits(0).prints(&format!("removed {HEAD}\n"));
    foreign.iter().for_each(|(path, text)| assert_eq!(sandbox.text(path), *text));
}

#[test]
fn cargo_insta_is_suggested_only_in_a_cargo_project() {
    let sandbox = blessed();
    sandbox.assemble("cases/amy/head.aed", "zanzarah-aed", "HeadBoneID 8");
    assert!(!sandbox.run(CHECK).exits(1).prints("--bless").stdout.contains("cargo insta"));
    sandbox.write("Cargo.toml", "").run(CHECK).exits(1).prints("cargo insta review");
}

#[test]
fn a_file_too_large_to_list_is_held_to_its_digest() {
    const SNAPSHOT: &str = "snaps/a.pak.listing.snap";
    let sandbox = Sandbox::new();
    let archive = |model: &str| {
        let filler = "bytes 41 times=65536\n".repeat(130);
        let actor = format!("actor \"g.aed\" {{\nModelFilename_Body \"{model}\"\n}}");
        sandbox.assemble("cases/a.pak", "zanzarah-pak", &format!("entry a {{\n{filler}}}\n{actor}"))
    };
    archive("guard").run(&format!("{CHECK} --bless")).exits(0);
    archive("troll").run(CHECK).exits(1).prints("has changed");

    let with_digest = sandbox.text(SNAPSHOT);
    sandbox.write(SNAPSHOT, with_digest.split("// SHA-256").next().unwrap());
    archive("guard").run(CHECK).exits(0).complains("has no digest");
    sandbox.run(&format!("{CHECK} --bless")).exits(0);
    assert_eq!(sandbox.text(SNAPSHOT), with_digest);
}

#[test]
fn a_copy_of_a_projects_corpus_passes_with_its_lint_snapshots() {
    let sandbox = Sandbox::new();
    let case = "zanzarah-script/lint/disputed-count.zzs";
    let snapshot = format!("snapshots/{case}.lint.snap");
    for file in [&format!("corpus/{case}"), "corpus/zanzarah-script/opproof.toml", &snapshot] {
        sandbox.write(file, fs::read(common::repository(file)).unwrap());
    }
    let check = "conformance corpus --snapshots snapshots";
    sandbox.run(check).exits(0).prints("1 passed");
    sandbox.write(format!("corpus/{case}"), "%\n");
    sandbox.run(check).exits(1).prints(&format!("{snapshot} has changed"));
}

#[test]
fn snapshots_of_the_first_release_pass_beside_files_that_it_skipped() {
    let sandbox = blessed();
    sandbox.write("cases/first.ips", "PATCHEOF");
    sandbox.run(CHECK).exits(0).complains("has no snapshot yet of some terranigma-ips files");
    sandbox.run(&format!("{CHECK} --deny-warnings")).exits(1);
    sandbox.run(&format!("{CHECK} --bless")).exits(0);
    sandbox.write("cases/second.ips", "PATCHEOF");
    sandbox.run(CHECK).exits(1).prints("snaps/second.ips.listing.snap is missing");
}
