//! `fuzz --changed` must report each kind of difference from the base once, and nothing else.
//!
//! The base is another version of a toy format, in this same program. The program also stands in
//! for libFuzzer, so it needs no instrumented build. `cargo xtask planted` tries the real formats.

mod common;

use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, fs};

use clap::Parser as _;
use common::Sandbox;
use libtest_mimic::Arguments;
use opproof::conformance::{Project, Results, store_release};
use opproof::core::game::{Game, Mod, Place, Reference, Report, Rule, Severity};
use opproof::core::listing::{Lister, Parser};
use opproof::core::{
    Behaviour, Dice, Error, ErrorKind, Format, Info, Options, Registry, Result, Row, Setting, Table,
};
use opproof::fuzz::{self, Base, Budget, Campaign, Change, Harness, Host, Judge, Target, Worker};
use opproof::report::{self, RowChanges};

// The versions of the format. Each but the first differs from it in one way.
const TODAY: u8 = 0;
const SHOWS_HEX: u8 = 1;
const OTHER_NAME: u8 = 2;
const OTHER_WORDS: u8 = 3;
const TAKES_LONG_FILES: u8 = 4;
const LINT_IGNORES_LIMITS: u8 = 5;
const LINEAR: u8 = 6;
const ABORTS: u8 = 7;

/// Each byte is a `low` or a `high` number. Zero is refused, and so is a long file that starts with 9.
struct Numbers<const VERSION: u8>;

static TABLE: Table = Table::new("numbers", || rows(["low", "high"]));
static OTHER_TABLE: Table = Table::new("numbers", || rows(["low", "big"]));

fn rows(names: [&str; 2]) -> Vec<Row> {
    (0..).zip(names).map(|(code, name)| Row::new(name, code, Behaviour::Data)).collect()
}

impl<const VERSION: u8> Format for Numbers<VERSION> {
    type Value<'a> = Vec<u8>;

    fn info() -> Info {
        let mut info = Info::new("numbers", "", "num");
        info.patterns = &["*.num"];
        info.tables = vec![if VERSION == OTHER_NAME { &OTHER_TABLE } else { &TABLE }];
        info
    }

    fn decode(bytes: &[u8], _: &Options) -> Result<Vec<u8>> {
        if VERSION == ABORTS && bytes == b"abort" {
            std::process::abort();
        }
        if VERSION != LINEAR && bytes.first() == Some(&7) {
            let count = |byte: &u8| bytes.iter().step_by(8).filter(|other| *other == byte).count();
            std::hint::black_box(bytes.iter().map(count).sum::<usize>());
        }
        let words = if VERSION == OTHER_WORDS { "a null" } else { "a zero" };
        match bytes.iter().position(|&byte| byte == 0) {
            Some(offset) => Err(Error::new(ErrorKind::Value, offset, words)),
            None if bytes.len() > 255 && bytes[0] == 9 && VERSION != TAKES_LONG_FILES => {
                Err(Error::new(ErrorKind::Limit, 255, "too long"))
            }
            None => Ok(bytes.to_vec()),
        }
    }

    fn encode(value: &Vec<u8>, out: &mut Vec<u8>) {
        out.extend(value);
    }

    fn show(value: &Vec<u8>, out: &mut Lister<'_>) {
        for &byte in value {
            let op = Self::info().tables[0].op(usize::from(byte >= 200));
            out.line(op.name()).op(op).size(1);
            match VERSION == SHOWS_HEX && byte == 222 {
                true => out.arg("value", "0xDE"),
                false => out.arg("value", byte),
            };
        }
    }

    fn parse<'a>(listing: &mut Parser<'_>, _: &Options) -> Result<Self::Value<'a>> {
        let (table, mut value) = (Self::info().tables[0], Vec::new());
        listing.lines(|_, line| {
            line.name_token().choose("row", [0, 1].map(|index| table.op(index).name()))?;
            line.arg("a value")?.int().map(|byte| value.push(byte))
        })?;
        // Both versions of the limit on length parse alike, so that no stored listing breaks.
        Numbers::<TAKES_LONG_FILES>::decode(&value, &Options::default())
            .map_err(|error| error.at(0))
    }

    fn generate<'a>(dice: &mut Dice<'_>, _: &mut Setting) -> Self::Value<'a> {
        dice.list(1..=4, |_| 1)
    }
}

static TOO_HIGH: Rule = Rule::new("too-high", Severity::Error, "", "", "");

/// Its one rule needs a second file, `limit`.
impl<const VERSION: u8> Game for Numbers<VERSION> {
    fn name(&self) -> &'static str {
        "numbers"
    }

    fn rules(&self) -> &'static [&'static Rule] {
        static RULES: [&Rule; 1] = [&TOO_HIGH];
        &RULES
    }

    fn lint(&self, files: &Mod<'_>, report: &mut Report) {
        for file in files.files.iter().filter(|_| VERSION != LINT_IGNORES_LIMITS) {
            let [own, limit] =
                [&file.path, &file.path.with_file_name("limit")].map(|path| files.world.read(path));
            if limit.is_some_and(|limit| own.unwrap_or_default().len() > limit.len()) {
                report.add(&TOO_HIGH, Place::new(&file.path, 0, "start"), "past the limit".into());
            }
        }
    }

    fn references(&self, _: &Mod<'_>) -> Vec<Reference> {
        Vec::new()
    }
}

fn registry<const VERSION: u8>() -> Registry {
    let mut registry = Registry::default();
    registry.add::<Numbers<VERSION>>();
    registry.add_game(Numbers::<VERSION>);
    registry
}

/// Takes the name of the base's library for the number of its version.
struct ToyHost;

impl Host for ToyHost {
    fn load_base(&self, library: &Path) -> anyhow::Result<Base> {
        let all = [
            registry::<0>,
            registry::<1>,
            registry::<2>,
            registry::<3>,
            registry::<4>,
            registry::<5>,
            registry::<6>,
            registry::<7>,
        ];
        let base = all[library.to_string_lossy().parse::<usize>()?]();
        Ok(Box::new(move |request| fuzz::answer_as_base(&base, request)))
    }
}

/// Runs each seed, as libFuzzer does before it mutates.
fn stand_in(arguments: &[String]) {
    let registry = registry::<TODAY>();
    let mut harness =
        Harness::from_environment(&registry, "").unwrap().hosted_by(&ToyHost).unwrap();
    let folders = arguments.iter().filter(|argument| !argument.starts_with('-'));
    let seeds = folders.flat_map(|folder| fs::read_dir(folder).unwrap());
    let seeds: Vec<_> = seeds.map(|seed| fs::read(seed.unwrap().path()).unwrap()).collect();
    seeds.iter().for_each(|seed| harness.run(seed));
    // Slow work is sought in a share of the time, and in a random place each time.
    let slow: Vec<_> = seeds.iter().filter(|seed| seed.ends_with(&[7])).collect();
    let started = std::time::Instant::now();
    let inbox =
        env::var_os("OPPROOF_FUZZ_BRIEF").map(|brief| PathBuf::from(brief).with_file_name(""));
    let has_found = || fs::read_dir(inbox.as_ref().unwrap()).unwrap().count() > 1;
    while !slow.is_empty() && !has_found() && started.elapsed() < Duration::from_secs(120) {
        slow.iter().for_each(|seed| harness.run(seed));
    }
    eprintln!("stat::number_of_executed_units: {}", seeds.len());
}

/// A project whose cases have both rows and fire the rule, and which has blessed them.
fn project() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("corpus/numbers/valid/both.num", [1, 200]);
    sandbox
        .write("corpus/numbers/lint/over/a.num", [1, 2, 3])
        .write("corpus/numbers/lint/over/limit", "12");
    let results = conformance(&sandbox, &registry::<TODAY>(), true);
    let failures: Vec<_> = results.cases.iter().filter(|case| case.failure.is_some()).collect();
    assert!(results.passed(), "{failures:?} {:?}", results.gate);
    sandbox
}

fn conformance(sandbox: &Sandbox, registry: &Registry, blesses: bool) -> Results {
    #[derive(clap::Parser)]
    struct Command {
        #[command(flatten)]
        conformance: opproof::cli::Conformance,
    }
    // A file that this process has read cannot be written again, so each run gets a new one.
    let output = Sandbox::new();
    let (mut project, json) = (Project::new(sandbox.path(""), ""), output.path("results.json"));
    project.real = None;
    let words = ["", "--json", "-o", json.to_str().unwrap()]
        .into_iter()
        .chain(blesses.then_some("--bless"));
    Command::parse_from(words).conformance.run(registry, Some(&project)).unwrap();
    report::read_run(&[json], registry).unwrap()
}

/// Whether a comparison with a version passes, and its report. `found` is what the fuzzer hits on.
fn compare(
    sandbox: &Sandbox,
    base: u8,
    found: &[u8],
    adjust: impl FnOnce(&mut Change),
) -> (bool, String) {
    let (registry, this) = (registry::<TODAY>(), env::current_exe().unwrap());
    let (judge, budget) = (Judge::new(&this, &["--judge"]), Budget::Each(Duration::from_secs(60)));
    let mut campaign = Campaign::new(&registry, &judge, &sandbox.path(""), budget);
    campaign.targets = vec![(Target::find(&registry, "numbers").unwrap(), this)];
    campaign.inputs = vec![sandbox.write("found", found).path("found")];
    let change = campaign.change.insert(Change::since("base"));
    change.base_library = Some(base.to_string().into());
    adjust(change);
    let report = campaign.run().unwrap();
    (report.passed(), anstream::adapter::strip_str(&report.to_string()).to_string())
}

/// The path of the one witness.
fn witness(sandbox: &Sandbox) -> PathBuf {
    let paths =
        fs::read_dir(sandbox.path("corpus/numbers/changes")).unwrap().map(|e| e.unwrap().path());
    let paths: Vec<_> = paths.filter(|path| !path.ends_with("opproof.toml")).collect();
    assert_eq!(paths.len(), 1, "{paths:?}");
    paths[0].clone()
}

/// Tells a change that the witness has a new snapshot.
fn with_snapshot_of(witness: &Path) -> impl FnOnce(&mut Change) {
    let name = witness.file_name().unwrap().to_string_lossy();
    let snapshot = format!("snapshots/numbers/changes/{name}.witness.snap");
    move |change| change.snapshots.push(snapshot.into())
}

#[track_caller]
fn expect((passed, report): (bool, String), passes: bool, wanted: &[&str]) {
    assert!(passed == passes && wanted.iter().all(|text| report.contains(text)), "{report}");
}

fn the_same_code_passes() {
    expect(compare(&project(), TODAY, &[5, 222, 0], |_| {}), true, &["compared with base", "ok: "]);
}

fn a_difference_fails_until_its_witness_is_blessed() {
    let (sandbox, found) = (project(), [5, 222, 6]);
    let wanted = [
        "FOUND corpus/numbers/changes/listing-high-",
        "(1 bytes, from 3)",
        "-high 0xDE\n    +high 222",
    ];
    expect(compare(&sandbox, SHOWS_HEX, &found, |_| {}), false, &wanted);
    let path = witness(&sandbox);
    assert_eq!(fs::read(&path).unwrap(), [222]);
    // Naming a snapshot is not enough: it has to say what the code does.
    expect(
        compare(&sandbox, SHOWS_HEX, &found, with_snapshot_of(&path)),
        false,
        &["saved before", "findings: 1"],
    );
    assert!(!conformance(&sandbox, &registry::<TODAY>(), false).passed());

    assert!(conformance(&sandbox, &registry::<TODAY>(), true).passed());
    let intended = "intended, as the snapshots show: listing of `high` in numbers";
    expect(compare(&sandbox, SHOWS_HEX, &found, with_snapshot_of(&path)), true, &[intended]);

    let worker = Worker::new(env::current_exe().unwrap(), Some(SHOWS_HEX.to_string().into()));
    let before = project();
    let roots = [before.path(""), sandbox.path("")];
    let review = report::snapshot_changes_with_base(
        [&roots[0], &roots[1]],
        &registry::<TODAY>(),
        60_000,
        &worker,
        &RowChanges::default(),
    )
    .unwrap();
    assert!(
        review.contains("The base gives another result") && review.contains("-high 0xDE"),
        "{review}"
    );
}

fn a_stored_listing_that_breaks_cannot_be_blessed() {
    let sandbox = project();
    let shows_the_rename = |change: &mut Change| {
        change.snapshots.push("snapshots/numbers/valid/both.num.listing.snap".into())
    };
    let wanted = [
        "stored of `big`",
        "unknown row `big`",
        "intended, as the snapshots show: listing of `high`",
        "findings: 1",
    ];
    expect(compare(&sandbox, OTHER_NAME, &[1], shows_the_rename), false, &wanted);
    conformance(&sandbox, &registry::<TODAY>(), true);
    let blessed = |change: &mut Change| {
        shows_the_rename(change);
        with_snapshot_of(&witness(&sandbox))(change);
    };
    expect(compare(&sandbox, OTHER_NAME, &[1], blessed), false, &["stored of `big`"]);
}

fn conformance_holds_the_listings_of_a_release() {
    let sandbox = project();
    store_release(&Project::new(sandbox.path(""), ""), &registry::<OTHER_NAME>(), "1.0").unwrap();
    assert!(conformance(&sandbox, &registry::<OTHER_NAME>(), true).passed());
    let results = conformance(&sandbox, &registry::<TODAY>(), true);
    let failure =
        results.cases.iter().find_map(|case| Some((&case.path, case.failure.as_ref()?))).unwrap();
    assert_eq!(failure.0, "released/1.0/numbers");
    assert!(failure.1.message.contains("both.num is refused at `big 200`"), "{failure:?}");
}

fn a_renamed_row_keeps_its_marks_and_shows_both_names() {
    let (sandbox, today) = (project(), registry::<TODAY>());
    let worker = Worker::new(env::current_exe().unwrap(), Some(OTHER_NAME.to_string().into()));
    let rows = RowChanges::between(&worker, &today).unwrap();
    assert!(
        rows.to_string()
            .contains("| `numbers` | `big` at 0x1: `(Data)` | `high` at 0x1: `(Data)` |\n\n"),
        "{rows}"
    );
    let mut base = conformance(&sandbox, &registry::<OTHER_NAME>(), true);
    rows.rename_in(&mut base);
    let text = report::comparison(&conformance(&sandbox, &today, true), Some(&base));
    assert!(!text.contains("`big`") && !text.contains("`high`"), "{text}");
}

fn a_message_may_be_reworded_but_not_swapped() {
    let rewords =
        |change: &mut Change| change.add_source("a.rs", r#"error("a null")"#, r#"error("a zero")"#);
    expect(
        compare(&project(), OTHER_WORDS, &[1, 0], rewords),
        true,
        &["reworded: `a null` is now `a zero`"],
    );
    expect(
        compare(&project(), OTHER_WORDS, &[1, 0], |_| {}),
        false,
        &["decode in numbers differs"],
    );
}

fn a_stricter_decoder_is_shown_at_its_boundary() {
    let wanted = ["(256 bytes, from 300)", "-accepted", "+refused as limit at offset 255"];
    expect(compare(&project(), TAKES_LONG_FILES, &[9; 300], |_| {}), false, &wanted);
}

fn lint_across_files_gets_a_mod_as_its_witness() {
    let sandbox = project();
    expect(
        compare(&sandbox, LINT_IGNORES_LIMITS, &[1], |_| {}),
        false,
        &["lint of `too-high`", "beside limit"],
    );
    let folder = witness(&sandbox);
    assert_eq!(["a.num", "limit"].map(|name| fs::read(folder.join(name)).unwrap().len()), [1, 0]);
    conformance(&sandbox, &registry::<TODAY>(), true);
    expect(
        compare(&sandbox, LINT_IGNORES_LIMITS, &[1], with_snapshot_of(&folder)),
        true,
        &["intended"],
    );
}

fn the_gate_asks_for_a_case_that_fires_each_rule() {
    let results = conformance(&project(), &registry::<LINT_IGNORES_LIMITS>(), true);
    let gaps: Vec<_> = results.gate.unwrap().into_iter().map(|gap| (gap.table, gap.row)).collect();
    assert_eq!(gaps, [("numbers-lint".to_owned(), "too-high".to_owned())]);
}

fn work_that_has_become_quadratic_is_found() {
    expect(
        compare(&project(), LINEAR, &[7], |_| {}),
        false,
        &["cost of `decode`", "the work grows"],
    );
}

fn an_input_that_kills_the_base_is_skipped() {
    expect(
        compare(&project(), ABORTS, b"abort", |_| {}),
        true,
        &["hang or kill the base, and were skipped: 1"],
    );
}

fn main() {
    let (arguments, registry) = (Vec::from_iter(env::args().skip(1)), registry::<TODAY>());
    match &arguments[..] {
        _ if fuzz::serve_job(&registry, &ToyHost).unwrap() => {}
        [flag, target] if flag == "--judge" => fuzz::serve(&registry, target).unwrap(),
        _ if arguments.iter().any(|flag| flag.starts_with("-stop_file=")) => stand_in(&arguments),
        _ => {
            let trials = common::trials![
                the_same_code_passes,
                a_difference_fails_until_its_witness_is_blessed,
                a_stored_listing_that_breaks_cannot_be_blessed,
                conformance_holds_the_listings_of_a_release,
                a_renamed_row_keeps_its_marks_and_shows_both_names,
                a_message_may_be_reworded_but_not_swapped,
                a_stricter_decoder_is_shown_at_its_boundary,
                lint_across_files_gets_a_mod_as_its_witness,
                the_gate_asks_for_a_case_that_fires_each_rule,
                work_that_has_become_quadratic_is_found,
                an_input_that_kills_the_base_is_skipped,
            ];
            libtest_mimic::run(&Arguments::from_args(), trials).exit();
        }
    }
}
