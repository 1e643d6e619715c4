//! CPython 2.7 as the judge of the evaluator. Both run the same generated scripts, CPython against
//! a mock of the game, and must print, call, set and return the same things in the same order.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::Path;
use std::process::Stdio;

use serde_json::json;

use crate::generate::{generate_game_state, generate_script};
use crate::testing::registry;
use opproof_base::trace::{Datum, End, Event, Scenario, Trace};
use opproof_base::{Dice, MemoryFiles, Options, World};
use opproof_testing::python2;

const MOCK: &str = include_str!("cpython/mock.py");
/// The module that generated scripts import.
const SHARED: &str = include_str!("cpython/shared.py");

/// How many scripts go to one process of CPython.
const BATCH: usize = 500;

/// A script, and what the evaluator says that it does.
struct Claim {
    name: String,
    source: String,
    scenario: Scenario,
    /// The random numbers that it drew, which the mock gives too.
    drawn: Vec<i64>,
    transcript: String,
}

/// `cargo xtask cpython` runs this with other numbers.
#[test]
fn generated_scripts_do_what_cpython_does() {
    if python2().is_none() {
        return;
    }
    let number = |name| std::env::var(name).ok().map(|text| text.parse::<u64>().expect(name));
    let count = number("OPPROOF_CPYTHON_SCRIPTS").unwrap_or(300) as usize;
    let seed = number("OPPROOF_CPYTHON_SEED").unwrap_or(0);
    let mut left_out = BTreeMap::<String, usize>::new();
    let mut claims = (0..).take(2 * count).filter_map(|index| {
        let entropy = Dice::entropy(seed, index);
        let dice = &mut Dice::new(&entropy);
        let mut scenario = generate_game_state(dice);
        scenario.set("events", vec!["san_dialog"; dice.range(1..=2)]);
        let claim = claim(format!("{index} of seed {seed}"), generate_script(dice), scenario);
        claim.map_err(|why| *left_out.entry(why).or_default() += 1).ok()
    });
    let (mut compared, mut differences) = (0, Vec::new());
    while compared < count {
        let batch = Vec::from_iter(claims.by_ref().take(BATCH.min(count - compared)));
        assert!(!batch.is_empty(), "too few scripts run to their end");
        compared += batch.len();
        differences.extend(judge(&batch));
    }
    let total: usize = left_out.values().sum();
    println!(
        "{compared} scripts compared, {} differ; {total} left out: {left_out:#?}",
        differences.len()
    );
    assert!(differences.is_empty(), "{}", differences[..differences.len().min(5)].join("\n"));
    assert!(total * 20 <= count.max(300), "more than one script in twenty is not modelled");
}

#[test]
fn the_scripts_of_the_corpus_do_what_cpython_does() {
    if python2().is_none() {
        return;
    }
    let folder =
        Path::new(env!("CARGO_MANIFEST_DIR")).join("../../corpus/toee-py/valid/subset/scr");
    let claims = std::fs::read_dir(folder).unwrap().map(|entry| {
        let (path, scenario) = (entry.unwrap().path(), Scenario::parse("events = ['san_dialog']"));
        let source = std::fs::read_to_string(&path).unwrap();
        claim(path.display().to_string(), source, scenario.unwrap()).unwrap()
    });
    let claims = Vec::from_iter(claims);
    assert!(claims.iter().any(|claim| claim.transcript.lines().count() > 10));
    assert_eq!(judge(&claims), [""; 0]);
}

#[test]
fn the_judge_notices_a_wrong_claim() {
    if python2().is_none() {
        return;
    }
    let source = "def san_dialog(npc, pc):\n\treturn -7 / 2\n".to_owned();
    let mut claim =
        claim("wrong".into(), source, Scenario::parse("events = [9]").unwrap()).unwrap();
    assert_eq!(claim.transcript, "result -4\n");
    claim.transcript = "result -3\n".to_owned();
    assert!(judge(&[claim])[0].contains("CPython has `result -4`"));
}

/// Traces a script, or says why the evaluator makes no claim about it.
fn claim(name: String, source: String, scenario: Scenario) -> Result<Claim, String> {
    let world = World::new(MemoryFiles::default().with("mod/scr/shared.py", SHARED), "");
    let (registry, site) = (registry(), world.site(Path::new("mod/scr/py00010test.py")));
    let document = registry.find("toee-py").unwrap().decode(source.as_bytes(), &Options::default());
    let trace = document.unwrap().trace(&scenario, site).unwrap();
    assert!(!events(&trace).any(|event| event.kind == "import_failed"), "{source}\n{trace}");
    if let Some(event) = events(&trace).find(|event| event.kind == "not_modelled") {
        let what = detail(event, "what");
        return Err(Vec::from_iter(what.split(' ').take(3)).join(" "));
    }
    if trace.end != End::Finished {
        return Err(trace.end.to_string());
    }
    let draws = events(&trace).filter(|event| event.kind == "random");
    let drawn = draws.map(|event| detail(event, "value").parse().unwrap()).collect();
    let transcript = events(&trace).filter_map(transcribed).map(|line| line + "\n").collect();
    Ok(Claim { name, source, scenario, drawn, transcript })
}

fn events(trace: &Trace) -> impl Iterator<Item = &Event> {
    trace.steps.iter().flat_map(|step| &step.events)
}

fn detail(event: &Event, name: &str) -> String {
    match event.get(name).unwrap() {
        Datum::Text(text) => text.to_string(),
        other => other.to_string(),
    }
}

/// An event as the mock prints it, if it is one that the mock can see.
fn transcribed(event: &Event) -> Option<String> {
    let names: &[&str] = match event.kind {
        "print" => return Some(detail(event, "text")),
        "global_flag" | "global_var" => &["number", "value"],
        "quest" => &["number", "state"],
        "story_state" | "result" => &["value"],
        "counter" => &["of", "index", "value"],
        "set_script" => &["of", "script"],
        "new_sid" => &["script"],
        "begin_dialog" => &["line"],
        "random" => &["from", "to"],
        "game_call" => &["call"],
        "game_read" => &["of"],
        "exception" => &["type"],
        _ => return None,
    };
    Some(names.iter().fold(event.kind.to_owned(), |line, name| line + " " + &detail(event, name)))
}

/// Runs the scripts in CPython, and describes each claim that does not hold.
fn judge(claims: &[Claim]) -> Vec<String> {
    let case =
        |own: &Claim| json!({"source": own.source, "scenario": own.scenario, "drawn": own.drawn});
    let request = json!({"shared": SHARED, "cases": Vec::from_iter(claims.iter().map(case))});
    // The game runs Python optimised, as `-O` does.
    let mut command = python2().unwrap();
    command.args(["-E", "-O", "-c", MOCK]).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut child = command.spawn().unwrap();
    child.stdin.take().unwrap().write_all(request.to_string().as_bytes()).unwrap();
    let verdicts: Vec<String> =
        serde_json::from_slice(&child.wait_with_output().unwrap().stdout).unwrap();
    assert_eq!(verdicts.len(), claims.len());
    let wrong = claims.iter().zip(verdicts).filter(|(claim, verdict)| claim.transcript != *verdict);
    wrong.map(|(claim, verdict)| difference(claim, &verdict)).collect()
}

fn difference(claim: &Claim, verdict: &str) -> String {
    let equal = claim.transcript.lines().zip(verdict.lines()).take_while(|(a, b)| a == b).count();
    let [ours, theirs] =
        [&*claim.transcript, verdict].map(|all| all.lines().nth(equal).unwrap_or(""));
    format!(
        "script {}: at line {} of the output CPython has `{theirs}`, and we have `{ours}`\n{}\n{}",
        claim.name,
        equal + 1,
        claim.scenario,
        claim.source
    )
}
