//! The harness must catch, place and explain each kind of fault. A format with faults proves it.

mod common;

use clap::Parser as _;
use common::Sandbox;
use opproof::Status;
use opproof::conformance::{Project, Results};
use opproof::core::listing::{Lister, Parser};
use opproof::core::trace::{Log, Machine, Outside, Run, Start, Stop};
use opproof::core::{
    Behaviour, Dice, Error, ErrorKind, Format, Info, Options, Registry, Result, Row, Runs, Setting,
    Table,
};

/// Each byte is an instruction. Some letters set off a fault.
struct Faulty;

static TABLE: Table = Table::new("letters", || {
    let mut fork = Row::new("fork", 1, Behaviour::Modelled);
    fork.ways = &["left", "right"];
    vec![Row::new("plain", 0, Behaviour::Modelled), fork]
});

impl Format for Faulty {
    type Value<'a> = Vec<u8>;

    fn info() -> Info {
        let mut info = Info::new("faulty", "A format with faults", "faulty");
        (info.patterns, info.tables, info.runs) = (&["*.faulty"], vec![&TABLE], Runs::Whole);
        info
    }

    fn decode(bytes: &[u8], _: &Options) -> Result<Vec<u8>> {
        assert!(!bytes.contains(&b'P'), "planted panic");
        match bytes.iter().position(|&byte| byte == b'R') {
            Some(offset) => Err(Error::new(ErrorKind::Value, offset, "R is refused")),
            None => Ok(bytes.to_vec()),
        }
    }

    fn encode(value: &Vec<u8>, out: &mut Vec<u8>) {
        out.extend(value.iter().map(|&byte| if byte == b'B' { b'b' } else { byte }));
    }

    fn show(value: &Vec<u8>, out: &mut Lister<'_>) {
        for &byte in value {
            let shown = if byte == b'L' { b'l' } else { byte };
            out.line("letter").op(op(byte)).arg("code", shown).span(0..1).size(1);
        }
    }

    fn parse<'a>(listing: &mut Parser<'_>, _: &Options) -> Result<Self::Value<'a>> {
        let mut value = Vec::new();
        listing.lines(|_, line| line.arg("a code")?.int().map(|byte| value.push(byte)))?;
        Ok(value)
    }

    fn generate<'a>(dice: &mut Dice<'_>, _: &mut Setting) -> Self::Value<'a> {
        dice.list(1..=4, |dice| *dice.pick(b"af"))
    }

    fn start<'v>(value: &'v Vec<u8>, _: &Start<'v>) -> Result<Run<'v>> {
        Ok(Run::new(Letters(value)))
    }
}

fn op(byte: u8) -> opproof::core::Op {
    TABLE.op(usize::from(byte == b'f'))
}

#[derive(Clone, Hash)]
struct Letters<'v>(&'v [u8]);

impl Machine for Letters<'_> {
    fn step(&mut self, outside: &mut Outside<'_>, log: &mut Log) -> Result<(), Stop> {
        let letter = self.0.split_off_first().ok_or_else(Stop::finished)?;
        log.step(&"letters".into(), 0, op(*letter));
        match letter {
            b'f' => _ = log.way(if outside.condition("turns")? { "right" } else { "left" }),
            b'T' => _ = log.event("address").with("value", std::ptr::from_ref(letter).addr()),
            b'X' => return Err(Stop::fault("planted fault")),
            _ => {}
        }
        Ok(())
    }
}

#[derive(clap::Parser)]
struct Line {
    #[command(flatten)]
    command: opproof::cli::Conformance,
}

/// Runs the sandbox as a project, and gives what it printed.
fn run(sandbox: &Sandbox, flags: &str) -> (Status, String) {
    let mut registry = Registry::default();
    registry.add::<Faulty>();
    let mut project = Project::new(sandbox.path(""), "check");
    project.real = Some(sandbox.path("game"));
    let out = sandbox.path("out");
    let words = ["check", "-o", out.to_str().unwrap()].into_iter().chain(flags.split_whitespace());
    let status = Line::parse_from(words).command.run(&registry, Some(&project)).unwrap();
    (status, sandbox.text("out"))
}

fn results(sandbox: &Sandbox, flags: &str) -> Results {
    serde_json::from_str(&run(sandbox, &format!("{flags} --json")).1).unwrap()
}

/// A project whose gate holds.
fn project() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("corpus/plain.faulty", "a").write("corpus/fork.faulty", "f");
    sandbox.write("corpus/fork.right.scenario.toml", "turns = [true]");
    assert_eq!(run(&sandbox, "--bless").0, Status::Success);
    sandbox
}

#[test]
fn each_fault_breaks_its_law_and_fails_its_case_alone() {
    let sandbox = project();
    for letter in ["B", "L", "P", "R", "T"] {
        sandbox.write(format!("corpus/{letter}.faulty"), format!("aa{letter}"));
    }
    let results = results(&sandbox, "--bless");
    let failures = results.cases.iter().filter_map(|case| case.failure.as_ref());
    let laws: Vec<_> = failures.map(|failure| (&*failure.law, failure.offset)).collect();
    assert_eq!(laws, [("bytes", 2), ("listing", 2), ("total", 0), ("expect", 2), ("trace", 0)]);
    assert!(results.totals.passed > 100);
}

#[test]
fn a_failure_shows_the_field_the_diff_and_a_command_that_runs_it_alone() {
    let sandbox = project();
    let (status, out) =
        run(sandbox.write("corpus/lossy.faulty", "aaB").write("corpus/P.faulty", "P"), "");
    assert_eq!(status, Status::Failure);
    for part in [
        "law `bytes`, offset 2",
        "at `letter 66`, field code",
        "-letter 66\n    +letter 98",
        "rerun: check --filter corpus/lossy.faulty",
        "planted panic",
    ] {
        assert!(out.contains(part), "no `{part}` in:\n{out}");
    }
    assert_eq!(results(&sandbox, "--filter corpus/lossy.faulty").cases.len(), 1);
}

#[test]
fn the_gate_names_a_row_that_has_lost_its_only_case() {
    let sandbox = project();
    std::fs::remove_file(sandbox.path("corpus/plain.faulty")).unwrap();
    // Generated cases and real files hold the row too, and must not satisfy the gate.
    let (status, out) = run(sandbox.write("game/plain.faulty", "a"), "--bless");
    assert_eq!(status, Status::Failure);
    assert!(out.contains("letters `plain` lacks a round trip, a trace"), "{out}");
    assert_eq!(run(&sandbox, "--filter fork*").0, Status::Success);
    assert_eq!(run(&sandbox, "--shard 1/2").0, Status::Success);
}

#[test]
fn the_gate_asks_for_every_way_and_counts_no_step_that_faults() {
    let sandbox = project();
    std::fs::remove_file(sandbox.path("corpus/fork.right.scenario.toml")).unwrap();
    let gaps = results(sandbox.write("corpus/plain.faulty", "X"), "--bless").gate.unwrap();
    let gaps: Vec<_> = gaps.iter().map(|gap| (&*gap.row, &*gap.lacks)).collect();
    assert_eq!(gaps, [("plain", "a trace"), ("fork", "a trace that goes `right`")]);
}

#[test]
fn an_invalid_case_must_get_its_very_error() {
    let sandbox = project();
    let passes = |bytes: &str, rule: &str| {
        sandbox.write("corpus/bad.faulty", bytes);
        sandbox.write("corpus/opproof.toml", format!("[[files]]\nglob = 'bad.*'\n{rule}"));
        run(&sandbox, "--bless --filter bad.*").0 == Status::Success
    };
    assert!(passes("aR", "reject = { kind = 'value', offset = 1 }"));
    assert!(sandbox.text("snapshots/bad.faulty.error.snap").contains("R is refused"));
    assert!(!passes("aR", "reject = { kind = 'value', offset = 0 }"));
    assert!(!passes("aR", "reject = { kind = 'truncated', offset = 1 }"));
    assert!(!passes("aa", "reject = { kind = 'value', offset = 1 }"));
    assert!(passes("aR", "may_reject = true") && passes("aa", "may_reject = true"));
    assert!(!passes("aB", "may_reject = true"));
}

#[test]
fn real_files_are_held_against_digests_that_show_nothing_of_them() {
    let sandbox = project();
    assert!(run(&sandbox, "").1.contains("real data was not checked"));
    let (status, out) = run(sandbox.write("game/secret.faulty", "afaf"), "");
    assert!(status == Status::Success && out.contains("1 with no digest"), "{out}");

    run(&sandbox, "--bless");
    let digests = sandbox.text("snapshots/real/faulty.snap");
    assert!(
        digests.contains("bytes=4") && !digests.contains("secret") && !digests.contains("letter")
    );
    std::fs::rename(sandbox.path("game/secret.faulty"), sandbox.path("game/moved.faulty")).unwrap();
    assert!(run(&sandbox, "").1.contains("1 files held against their digests"));

    sandbox.write("snapshots/real/faulty.snap", digests.replace("ops=4", "ops=5"));
    let (status, out) = run(&sandbox, "");
    assert!(status == Status::Failure && out.contains("FAILED game/moved.faulty"), "{out}");

    let (status, out) = run(sandbox.write("game/moved.faulty", "a"), "--bless");
    assert!(status == Status::Success && out.contains("1 digests with no file"), "{out}");
    assert!(sandbox.text("snapshots/real/faulty.snap").contains("ops=5"));
}
