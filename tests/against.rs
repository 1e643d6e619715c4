//! `conformance --against`, with commands that are well and badly behaved.

#![cfg(unix)]

mod common;

use std::process::Stdio;

use common::{OPPROOF, Ran, Sandbox};
use serde_json::{Value, json};

const AED: &str = "zanzarah-aed";

/// Two valid files.
fn actors() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.assemble("mod/a.aed", AED, "HeadBoneID 7\nEffectBoneID 9\ntrailing 0102");
    sandbox.assemble("mod/b.aed", AED, "HeadBoneID 8");
    sandbox
}

fn against(sandbox: &Sandbox, command: &str, more: &str) -> Ran {
    let words = ["conformance", "--against", command].into_iter().chain(more.split_whitespace());
    sandbox.pipe(&words.collect::<Vec<_>>(), b"")
}

fn verdicts(ran: &Ran) -> Vec<Value> {
    ran.json()["cases"].as_array().unwrap().iter().map(|case| case["verdict"].clone()).collect()
}

/// Checks that the processes whose ids are in the file `pids` have ended.
#[track_caller]
fn assert_none_left(sandbox: &Sandbox) {
    let pids = sandbox.text("pids");
    assert!(!pids.is_empty());
    for pid in pids.lines() {
        let probe = Ran::of(sandbox.command("sh").args(["-c", &format!("kill -0 {pid}")]), b"");
        assert_ne!(probe.status, Some(0), "process {pid} is still there");
    }
}

#[test]
fn a_command_that_only_reads_is_judged_by_its_exit_status() {
    let sandbox = actors();
    let run = |command| verdicts(&against(&sandbox, command, "mod --read-only --json"));
    assert_eq!(run("grep -c HeadBoneID"), ["passed", "passed"]);
    assert_eq!(run("grep -q EffectBoneID {in}"), ["passed", "rejected"]);
    against(&sandbox, "false", "mod --read-only").exits(1).prints("--read-only");
}

#[test]
fn cat_passes_every_valid_case_and_true_and_false_pass_only_empty_ones() {
    let sandbox = Sandbox::new();
    let run =
        |command| against(&sandbox, command, "--json --filter 000[01].* --filter invalid").json();
    let (cat, nothing, refusal) = (run("cat"), run("true"), run("false"));
    let cases = |results: &Value| results["cases"].as_array().unwrap().clone();
    for codec in opproof::core::registry().codecs() {
        assert!(cases(&cat).iter().any(|case| case["format"] == codec.name()), "{codec:?}");
    }
    for case in cases(&cat) {
        let is_invalid = case["path"].as_str().unwrap().contains("/invalid/");
        assert_eq!(
            case["verdict"],
            if is_invalid { "accepted_invalid" } else { "passed" },
            "{case}"
        );
    }
    for case in [cases(&nothing), cases(&refusal)].concat() {
        assert!(case["status"] == "failed" || case["bytes"] == 0, "{case}");
    }
}

#[test]
fn the_suite_needs_no_path() {
    let ran = against(&Sandbox::new(), "cat", "--format zanzarah-aed --valid-only --filter corpus");
    ran.exits(0).prints("zanzarah-sections").prints("9 rows without a difference");
}

#[test]
fn only_status_1_rejects() {
    let sandbox = actors();
    sandbox.write("mod/cut.aed", b"\x18");
    let run = |command| verdicts(&against(&sandbox, command, "mod --json"));
    assert_eq!(run("sh -c 'exit 2'"), ["crashed"; 3]);
    assert_eq!(run("sh -c 'kill -SEGV $$'"), ["crashed"; 3]);
    assert_eq!(run("cat"), ["passed", "passed", "accepted_invalid"]);
    assert_eq!(run("sh -c 'grep -q HeadBone {in} && cat {in}'"), ["passed"; 3]);
}

#[test]
fn placeholders_and_variables_reach_the_tool_but_a_shell_does_not() {
    let sandbox = Sandbox::new();
    sandbox.write("a;touch hit;$(touch hit).bin", b"\x6B");
    let flags = ". --format terranigma-script --origin 908F28";
    let command = "sh -c 'echo $OPPROOF_FORMAT $OPPROOF_ORIGIN > seen; echo noise; cp {in} {out}'";
    against(&sandbox, command, flags).exits(0);
    assert_eq!(sandbox.text("seen"), "terranigma-script 0x908F28\n");
    against(&sandbox, "cat > hit", flags).exits(1);
    against(&sandbox, "true {in} {out}", flags).exits(1).prints("it left no file at {out}");
    assert!(!sandbox.path("hit").exists());
}

#[test]
fn no_command_comes_from_a_configuration_file() {
    let sandbox = actors();
    sandbox.write("mod/opproof.toml", "[[files]]\nglob = \"*\"\nagainst = \"touch hit\"");
    against(&sandbox, "cat", "mod").exits(2).complains("unknown field `against`");
    assert!(!sandbox.path("hit").exists());
}

#[test]
fn wrong_usage_is_no_verdict() {
    let sandbox = actors();
    against(&sandbox, "no-such-tool", "mod").exits(2).complains("cannot start `no-such-tool`");
    against(&sandbox, "cat 'open", "mod").exits(2).complains("cannot split");
    against(&sandbox, " ", "mod").exits(2).complains("empty");
    against(&sandbox, "cat", "mod --adapter cat").exits(2);
    against(&sandbox, "cat", "mod --bless").exits(2);
    sandbox.run("conformance mod --fuzz-count 5").exits(2);
}

#[test]
fn differences_are_grouped_by_cause_and_counted_by_row_and_opcode() {
    let sandbox = Sandbox::new();
    let row = |n| format!("row {n}1 {{\nreference 1 0x41\nreference 1 0x41\n}}\n");
    sandbox.assemble("t.fbs", "zanzarah-fbs", &(1..=3).map(row).collect::<String>());
    against(&sandbox, "tr A B", "t.fbs")
        .exits(1)
        .prints("it changes the second word of a reference cell, in 3 rows of 1 file");

    let results = against(&actors(), r"tr '\007' '\006'", "mod --json").json();
    assert_eq!(results["cases"][0]["failure"]["law"], "bytes");
    assert_eq!(results["against"]["causes"][0]["cause"], "it changes `value` of `HeadBoneID`");
    let ops = &results["against"]["ops"]["zanzarah-sections"];
    assert_eq!(ops["HeadBoneID"], json!({"passed": 1, "differs": 1, "refused": 0}));
    assert_eq!(ops["EffectBoneID"], json!({"passed": 1, "differs": 0, "refused": 0}));
}

#[test]
fn a_lost_or_moved_line_is_named_and_its_neighbours_are_not() {
    let sandbox = Sandbox::new();
    sandbox.assemble("a.zzs", "zanzarah-script", "label.1\ndelay.2\nlabel.3\nidle\nexit");
    let causes = |command| {
        let causes = against(&sandbox, command, "a.zzs --json").json()["against"]["causes"].take();
        causes.as_array().unwrap().iter().map(|cause| cause["cause"].clone()).collect::<Vec<_>>()
    };
    assert_eq!(causes("sed 1d"), ["it loses `label`"]);
    assert_eq!(causes("sed '1h;1d;$G'"), ["it moves a line"]);
    assert_eq!(causes("sed G"), ["it adds a blank line"]);
}

#[test]
fn a_flood_is_cut_off() {
    let sandbox = actors();
    for command in ["yes", "sh -c 'yes > {out}'"] {
        against(&sandbox, command, "mod").exits(1).prints("it floods its output, in 2 files");
    }
    against(&sandbox, "sh -c 'yes | head -c 1000000 >&2; cat'", "mod").exits(0);
}

#[test]
fn a_hang_times_out_and_its_grandchildren_die() {
    let sandbox = actors();
    let ran =
        against(&sandbox, "sh -c 'sleep 600 & echo $! >> pids; wait'", "mod --json --timeout 1");
    assert_eq!(verdicts(&ran.exits(1)), ["timed_out"; 2]);
    assert_none_left(&sandbox);
}

#[test]
fn a_grandchild_that_holds_the_pipes_delays_no_verdict() {
    let sandbox = actors();
    against(&sandbox, "sh -c 'cat; sleep 600 & echo $! >> pids'", "mod").exits(0);
    assert_none_left(&sandbox);
}

#[cfg(target_os = "linux")]
#[test]
fn a_grandchild_in_a_session_of_its_own_dies_too() {
    let sandbox = actors();
    sandbox.write(
        "tool",
        "cat; setsid sh -c 'echo $$ >> pids; exec sleep 600' &\nuntil [ -s pids ]; do :; done",
    );
    against(&sandbox, "sh tool", "mod/a.aed").exits(0);
    assert_none_left(&sandbox);
}

#[test]
fn ctrl_c_leaves_no_process_and_no_temporary_file() {
    common::let_children_hear_ctrl_c();
    let sandbox = actors();
    std::fs::create_dir(sandbox.path("tmp")).unwrap();
    let tool = "sh -c 'sleep 600 & echo $! >> pids; kill -INT $PPID; wait' {in}";
    let mut command = sandbox.command(OPPROOF);
    command
        .args(["conformance", "mod/a.aed", "--against", tool])
        .env("TMPDIR", sandbox.path("tmp"));
    assert_eq!(command.stdout(Stdio::null()).status().unwrap().code(), Some(130));
    assert_none_left(&sandbox);
    assert_eq!(std::fs::read_dir(sandbox.path("tmp")).unwrap().count(), 0);
}

#[test]
fn known_failures_pass_until_they_are_stale() {
    let sandbox = actors();
    let run = |entries: &str, more: &str| {
        sandbox.write("known.toml", format!("version = 1\n{entries}"));
        against(&sandbox, r"tr '\007' '\006'", &format!("mod --known-failures known.toml {more}"))
    };
    let known = "[[failure]]\ncause = 'it changes * of `HeadBoneID`'\n";
    run(known, "--junit j.xml").exits(0).prints("1 passed, 1 failed (1 known)");
    assert!(
        sandbox.text("j.xml").contains("<skipped") && !sandbox.text("j.xml").contains("<failure")
    );
    run("[[failure]]\npath = 'a.aed'", "").exits(0);
    run("[[failure]]\npath = 'a.aed'\nverdict = 'crashed'", "")
        .exits(1)
        .prints("FAILED zanzarah-aed");
    run("[[failure]]\npath = '*.aed'", "").exits(1).prints("known.toml:2: mod/b.aed passes");
    let unmatched = format!("{known}[[failure]]\ncause = 'other'");
    run(&unmatched, "").exits(1).prints("known.toml:4: it matches no failure");
    run(&unmatched, "--filter a.aed").exits(0);
    run("[[failure]]\nreason = 'all'", "").exits(2).complains("line 2");
    run("[[failure]]\ncuase = 'x'", "").exits(2).complains("cuase");

    run(&unmatched, "--shard 1/2 --json -o 1.json").exits(0);
    run(&unmatched, "--shard 2/2 --json -o 2.json").exits(0);
    let mut merged = sandbox.run("report 1.json 2.json --json").exits(1).json();
    let mut whole = run(&unmatched, "--json").json();
    (merged["timing"], whole["timing"]) = (json!(0), json!(0));
    assert_eq!(merged, whole);
}

#[test]
fn fuzzing_finds_what_no_case_shows_and_repeats_with_any_number_of_jobs() {
    let sandbox = actors();
    let run = |jobs| {
        let flags = format!("mod --fuzz-count 12 --seed 3 --findings found --json --jobs {jobs}");
        against(&sandbox, "sh -c '! grep -q _Wings {in} && cat {in}'", &flags).exits(1).json()
    };
    let results = run(1);
    assert_eq!(results["against"]["fuzz"], json!({"seed": 3, "runs": 12}));
    assert_eq!(results["cases"], run(3)["cases"]);
    let path = results["against"]["causes"][0]["smallest"].as_str().unwrap();
    let listing = sandbox.run(&format!("decode {path}")).exits(0).prints("_Wings").stdout;
    assert_eq!(listing.lines().count(), 2, "{listing}");
}

#[test]
fn exported_cases_carry_their_results() {
    let sandbox = Sandbox::new();
    sandbox
        .run("export -o out --filter zanzarah-script/0001.zzs --filter zanzarah-aed/invalid")
        .exits(0);
    let index: Value = serde_json::from_slice(&sandbox.read("out/index.json")).unwrap();
    let (script, invalid) = index["cases"].as_array().unwrap().split_last().unwrap();
    assert_eq!(script["expect"], "same");
    let out = |key: &str| format!("out/{}", script[key].as_str().unwrap());
    let results: Value = serde_json::from_slice(&sandbox.read(&out("results"))).unwrap();
    assert_eq!(
        results["ops"],
        sandbox.run(&format!("decode --json {}", out("path"))).json()["ops"]
    );
    assert!(results["traces"][0]["end"].is_string());
    assert!(!invalid.is_empty());
    for case in invalid {
        assert_eq!(case["expect"], "rejected");
        let refused = sandbox.run(&format!("decode out/{}", case["path"].as_str().unwrap()));
        refused.exits(1).complains(&format!("offset {}", case["error"]["offset"]));
    }
}
