//! `conformance --adapter`: opproof itself, adapters that misbehave, and feezfuzz.

mod common;

use std::process::Command;

use common::{OPPROOF, Ran, Sandbox, has_tool, real, repository};
use serde_json::{Value, json};

fn adapter(sandbox: &Sandbox, command: &str, more: &str) -> Ran {
    let words = ["conformance", "--adapter", command].into_iter().chain(more.split_whitespace());
    sandbox.pipe(&words.collect::<Vec<_>>(), b"")
}

fn python(script: &str) -> String {
    format!("python3 '{}'", repository(script).display())
}

/// The values of one key in a list of objects.
fn column(list: &Value, key: &str) -> Vec<Value> {
    list.as_array().unwrap().iter().map(|item| item[key].clone()).collect()
}

/// An adapter that asks opproof, and runs the Python `change` on each `request` and `answer`.
fn meddler(sandbox: &Sandbox, change: &str) -> &'static str {
    let script = format!(
        "import json, os, subprocess, sys, time
ours = subprocess.Popen([{OPPROOF:?}, 'adapter'], stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0)
for line in sys.stdin.buffer:
    ours.stdin.write(line)
    request, answer = json.loads(line), json.loads(ours.stdout.readline())
    {}
    print(json.dumps(answer), flush=True)
",
        change.replace('\n', "\n    ")
    );
    sandbox.write("meddler.py", script);
    "python3 meddler.py"
}

#[test]
fn opproof_agrees_with_itself_in_every_ability() {
    let filters = "--json --timeout 120 --filter 0000.* --filter zanzarah-*/invalid";
    let results =
        adapter(&Sandbox::new(), &format!("'{OPPROOF}' adapter"), filters).exits(0).json();
    assert!(results["against"]["tool"].as_str().unwrap().starts_with("opproof "));
    for table in ["zanzarah-commands", "65816"] {
        let coverage = &results["coverage"][table];
        assert!(coverage["round_tripped"] != 0 && coverage["traced"] != 0, "{table}: {coverage}");
    }
    assert!(column(&results["cases"], "vectors").iter().any(|vectors| vectors["passed"].is_u64()));
}

#[cfg(unix)]
#[test]
fn time_in_which_opproof_is_suspended_is_no_time_out() {
    if !has_tool("python3") {
        return;
    }
    let sandbox = Sandbox::new();
    let command = meddler(
        sandbox.write("a.zzs", "%\n"),
        "if request['ask'] == 'round_trip':
    import signal
    os.kill(os.getppid(), signal.SIGSTOP)
    time.sleep(6)
    os.kill(os.getppid(), signal.SIGCONT)
    time.sleep(0.2)",
    );
    adapter(&sandbox, command, "a.zzs --timeout 5").exits(0);
}

#[test]
fn a_word_in_the_hello_that_is_not_known_is_named() {
    if !has_tool("python3") {
        return;
    }
    let sandbox = Sandbox::new();
    let command = meddler(
        sandbox.write("a.zzs", "%\n"),
        "if request['ask'] == 'hello':
    answer['formats'] = {'zanzarah-script': ['round_trip', 'traces'], 'toee-mobs': ['ops']}",
    );
    let ran = adapter(&sandbox, command, "a.zzs --timeout 120").exits(0);
    ran.complains("`traces`; did you mean `trace`?").complains("unknown format `toee-mobs`");
}

#[test]
fn each_fault_fails_its_own_case_and_the_run_goes_on() {
    if !has_tool("python3") {
        return;
    }
    let sandbox = Sandbox::new();
    for number in 0..10 {
        sandbox.write(format!("mod/{number}.zzs"), format!("Q.{number}\n"));
    }
    let command = meddler(
        &sandbox,
        "case = int(request['hex'][5]) if request['ask'] == 'round_trip' else None
if case == 0: time.sleep(600)
if case == 1: sys.exit('out of luck')
if case == 2: print('Traceback')
while case == 3: sys.stdout.write('x' * 65536)
if case == 4: answer['id'] = 0
if case == 5: answer['hex'] = 'xyz'
if case == 6: answer['status'] = 'rejected'
if case == 7: answer['hex'] += '0a'
if request.get('hex') == b'Q.8\\n'.hex(): answer['status'] = 'unsupported'",
    );
    let results = adapter(&sandbox, command, "mod --json --jobs 2 --timeout 4").exits(1).json();
    let verdicts = column(&results["cases"], "verdict");
    assert_eq!(verdicts[..6], ["timed_out", "crashed", "crashed", "crashed", "crashed", "crashed"]);
    assert_eq!(verdicts[6..], ["rejected", "differs", "passed"]);
    assert_eq!(results["totals"], json!({"passed": 1, "failed": 8, "skipped": 1}));
    for (case, words) in
        [(1, "out of luck"), (2, "Traceback"), (3, "floods"), (4, "id"), (5, "hex")]
    {
        let message = results["cases"][case]["failure"]["message"].as_str().unwrap();
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn wrong_ops_traces_and_states_name_their_opcode() {
    if !has_tool("python3") {
        return;
    }
    let sandbox = Sandbox::new();
    sandbox.assemble("a.zzs", "zanzarah-script", "goto.1\nexit\nlabel.1\nsetCamera.1000\nexit");
    let causes = |change| {
        let results = adapter(&sandbox, meddler(&sandbox, change), "a.zzs --json").json();
        column(&results["against"]["causes"], "cause")
    };
    let pared =
        "answer['steps'] = [{'at': s['at'], 'op': s['op']} for s in answer.get('steps', [])]";
    assert!(causes(pared).is_empty());
    assert_eq!(
        causes("if 'ops' in answer: answer['ops'][2]['offset'] += 1"),
        ["`label` is listed otherwise"]
    );
    assert_eq!(
        causes("if 'steps' in answer: answer['steps'][1]['at'] = 2"),
        ["the trace goes another way after `goto`"]
    );
    assert_eq!(
        causes("if 'steps' in answer: answer['steps'][1]['events'] = []"),
        ["the trace has other `events` for `setCamera`"]
    );
    assert_eq!(causes("answer['end'] = 'fault'"), ["the trace has another `end` after `exit`"]);

    let state = |pc| json!({"pc": pc, "s": 0, "p": 0, "a": 0, "x": 0, "y": 0, "dbr": 0, "d": 0, "pbr": 0, "e": 0, "ram": [[0, 0xEA]]});
    sandbox.write(
        "v.jsonl",
        json!({"name": "nop", "initial": state(0), "final": state(1)}).to_string(),
    );
    let step =
        |change| adapter(&sandbox, meddler(&sandbox, change), "v.jsonl --format 65816-vectors");
    step("pass").exits(0);
    step("if 'final' in answer: answer['final']['a'] = 1")
        .exits(1)
        .prints("gives another state")
        .prints("register a");
    step("answer['status'] = 'unsupported'").exits(1).prints("supports none").prints("0 passed");
}

#[test]
fn the_whole_step_at_which_two_traces_part_is_shown() {
    if !has_tool("python3") {
        return;
    }
    let sandbox = Sandbox::new();
    sandbox.assemble("a.zzs", "zanzarah-script", "delay.1\nsetCamera.1000\nexit");
    let command = meddler(&sandbox, "if 'steps' in answer: answer['steps'][1]['operands'] = '7'");
    let results = adapter(&sandbox, command, "a.zzs --json").exits(1).json();
    let example = results["against"]["causes"][0]["example"].as_str().unwrap();
    let steps = example.strip_prefix("step 2 is ").unwrap().split(" in place of ");
    let steps: Value = steps.map(|step| step.parse::<Value>().unwrap()).collect();
    assert_eq!(column(&steps, "operands"), ["7", "1000"]);
    assert_eq!(column(&steps, "op"), ["setCamera"; 2]);
}

#[test]
fn a_tool_with_another_generator_follows_the_draws_that_it_is_given() {
    if !has_tool("python3") {
        return;
    }
    let sandbox = Sandbox::new();
    let script = "label.0\nlabel.1\nlabel.2\nidle\ngotoRandomLabel.3.0";
    sandbox.assemble("a.zzs", "zanzarah-script", script);
    let run = |change: &str| {
        let ask_again = format!(
            "if 'scenario' in request:
    request['scenario']['seed'] = 12345
    {change}
    ours.stdin.write(json.dumps(request).encode() + b'\\n')
    answer = json.loads(ours.stdout.readline())"
        );
        adapter(&sandbox, meddler(&sandbox, &ask_again), "a.zzs --timeout 120")
    };
    run("pass").exits(0);
    run("del request['scenario']['draws']").exits(1).prints("gotoRandomLabel");
}

#[test]
fn an_adapter_that_only_reads_is_tested_for_what_it_takes() {
    if !has_tool("python3") {
        return;
    }
    let sandbox = Sandbox::new();
    sandbox.write("a.zzs", "%\n").write("b.fbs", [0; 4]).write("cut.fbs", [0; 3]);
    let verdicts = |change: &str| {
        let hello = "if request['ask'] == 'hello': answer['formats'] = {'*': ['read']}";
        let command =
            meddler(&sandbox, &format!("{hello}\nelse: assert request['ask'] == 'read'\n{change}"));
        column(&adapter(&sandbox, command, "a.zzs b.fbs cut.fbs --json").json()["cases"], "verdict")
    };
    assert_eq!(verdicts("pass"), ["passed"; 3]);
    assert_eq!(verdicts("answer['status'] = 'ok'"), ["passed", "passed", "accepted_invalid"]);
    assert_eq!(
        verdicts("if request.get('hex') == '250a': answer['status'] = 'rejected'")[0],
        "rejected"
    );
}

#[test]
fn a_bad_hello_fails_every_case_and_another_version_is_refused() {
    if !has_tool("python3") {
        return;
    }
    let sandbox = Sandbox::new();
    sandbox.write("a.zzs", "%\n").write("b.zzs", "#\n");
    let run = |change| adapter(&sandbox, meddler(&sandbox, change), "a.zzs b.zzs");
    run("print('Welcome!')")
        .exits(1)
        .prints("before its hello: its answer is not JSON")
        .prints("2 failed");
    run("answer['version'] = 2").exits(2).complains("version 2");
    adapter(&sandbox, &python("adapters/echo.py"), "a.zzs b.zzs").exits(0).prints("2 passed");
}

/// The command of the feezfuzz adapter, if feezfuzz is installed.
fn feezfuzz() -> Option<String> {
    let probe = Command::new("python3").args(["-c", "import feezfuzz"]).output();
    let is_there = probe.is_ok_and(|ran| ran.status.success());
    assert!(is_there || std::env::var_os("OPPROOF_REQUIRE_TOOLS").is_none(), "feezfuzz is missing");
    if !is_there {
        eprintln!("skipped: feezfuzz is missing");
    }
    is_there.then(|| python("adapters/feezfuzz/adapter.py"))
}

#[test]
fn feezfuzz_fails_as_its_list_says() {
    let Some(command) = feezfuzz() else { return };
    let sandbox = Sandbox::new();
    let known = std::fs::read(repository("adapters/feezfuzz/known-failures.toml")).unwrap();
    sandbox.write("known.toml", known);
    adapter(&sandbox, &command, "--known-failures known.toml").exits(0);
    if let Some(table) = real("zanzarah/fbs/_fb0x01.fbs") {
        sandbox.write("_fb0x01.fbs", std::fs::read(table).unwrap());
        adapter(&sandbox, &command, "_fb0x01.fbs").exits(1).prints("an integer cell, in 952 rows");
    }
}

/// The two empty files only name the formats, so all that is found is the fuzzer's own.
#[test]
fn fuzzing_finds_and_shrinks_the_losses_of_feezfuzz() {
    let Some(command) = feezfuzz() else { return };
    let sandbox = Sandbox::new();
    sandbox.write("empty.fbs", [0; 4]).write("empty.zzs", "");
    let results = adapter(&sandbox, &command, ". --fuzz-count 600 --json").exits(1).json();
    let minimal = |format: &str, cause: &str| {
        let is_it = |case: &&Value| case["format"] == format && case["causes"][0]["cause"] == cause;
        let case = results["cases"].as_array().unwrap().iter().find(is_it).expect(cause);
        let lines = case["minimal"]["listing"].as_str().unwrap().lines().skip(1);
        let name = |line: &str| line.trim().split([' ', '.']).next().unwrap().to_owned();
        lines.map(name).collect::<Vec<_>>()
    };
    let (table, script) = ("zanzarah-fbs", "zanzarah-script");
    let second_word = "it changes the second word of a reference cell";
    assert_eq!(minimal(table, second_word), ["row", "reference", "}"]);
    assert_eq!(minimal(table, "it loses bytes after the last row"), ["trailing", "bytes", "}"]);
    assert_eq!(minimal(script, "it loses `fairyId` of `ifIsWizform`"), ["ifIsWizform"]);
    assert_eq!(minimal(script, "IndexError: string index out of range"), ["catchWizform"]);
}
