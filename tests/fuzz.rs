//! A campaign must turn each kind of fault into a small regression file. A flawed format proves it.
//!
//! This program is also its own judge, and stands in for libFuzzer by running only the seeds, so
//! it needs no instrumented build. `cargo xtask planted` tries the real fuzzer on the real formats.

mod common;

use std::path::Path;
use std::time::Duration;
use std::{env, fs};

use common::{Sandbox, repository};
use libtest_mimic::Arguments;
use opproof::core::listing::{Lister, Parser};
use opproof::core::trace::{Log, Machine, Outside, Run, Start, Stop};
use opproof::core::{
    Behaviour, Dice, Format, Info, Options, Registry, Result, Row, Runs, Setting, Table,
};
use opproof::fuzz::{self, Budget, Campaign, Harness, Judge, Target};

/// Each byte is an instruction, and some capitals set off a fault. `N` tells two such formats apart.
struct Flawed<const N: usize>;

static TABLE: Table = Table::new("letters", || vec![Row::new("letter", 0, Behaviour::Modelled)]);

impl<const N: usize> Format for Flawed<N> {
    type Value<'a> = Vec<u8>;

    fn info() -> Info {
        let mut info = Info::new(["flawed", "twin"][N], "A format with faults", "bin");
        (info.tables, info.runs) = (vec![&TABLE], Runs::Whole);
        info
    }

    fn decode(bytes: &[u8], options: &Options) -> Result<Vec<u8>> {
        assert!(!bytes.contains(&b'O') || options.origin.is_none(), "planted panic");
        while std::hint::black_box(matches!(bytes, b"H" | b"aHa" | b"aZa")) {}
        if bytes.contains(&b'A') {
            std::process::abort();
        }
        Ok(bytes.to_vec())
    }

    fn encode(value: &Vec<u8>, out: &mut Vec<u8>) {
        out.extend(value.iter().filter(|&&byte| byte != b'L'));
    }

    fn show(value: &Vec<u8>, out: &mut Lister<'_>) {
        value.iter().for_each(|&b| _ = out.line("letter").op(TABLE.op(0)).arg("code", b).size(1));
    }

    fn parse<'a>(listing: &mut Parser<'_>, _: &Options) -> Result<Self::Value<'a>> {
        let mut value = Vec::new();
        listing.lines(|_, line| line.arg("a code")?.int().map(|byte| value.push(byte)))?;
        assert!(!value.contains(&b'P'), "planted panic of the parser");
        Ok(value)
    }

    fn generate<'a>(dice: &mut Dice<'_>, _: &mut Setting) -> Self::Value<'a> {
        dice.list(1..=4, |_| b'a')
    }

    fn start<'v>(value: &'v Vec<u8>, _: &Start<'v>) -> Result<Run<'v>> {
        Ok(Run::new(Letters(value)))
    }
}

#[derive(Clone, Hash)]
struct Letters<'v>(&'v [u8]);

impl Machine for Letters<'_> {
    fn step(&mut self, outside: &mut Outside<'_>, log: &mut Log) -> Result<(), Stop> {
        let letter = self.0.split_off_first().ok_or_else(Stop::finished)?;
        log.step(&"letters".into(), 0, TABLE.op(0));
        assert!(*letter != b'S' || !outside.holds("flags", 7), "planted panic of a handler");
        Ok(())
    }
}

fn registry() -> Registry {
    let mut registry = Registry::default();
    registry.add::<Flawed<0>>();
    registry.add::<Flawed<1>>();
    registry
}

fn judge(which: &str) -> Judge {
    Judge::new(env::current_exe().unwrap(), &["--judge", which])
}

/// Runs the seeds in the folders that it is given, as libFuzzer does before it mutates.
/// It saves the input only of a hang, so the campaign must recover those of all other findings.
fn stand_in(arguments: &[String]) {
    let registry = registry();
    let mut harness = Harness::from_environment(&registry, "").unwrap();
    let folders = arguments.iter().filter(|argument| !argument.starts_with('-'));
    for seed in folders.flat_map(|folder| fs::read_dir(folder).unwrap()) {
        let data = fs::read(seed.unwrap().path()).unwrap();
        let artifact = arguments.iter().find_map(|a| a.strip_prefix("-exact_artifact_path="));
        if data.ends_with(b"aHa") {
            fs::write(artifact.unwrap(), &data).unwrap();
            panic!("libFuzzer: timeout");
        }
        // libFuzzer hangs like this, before it saves anything, if its alarm interrupts `malloc`.
        let copy = env::var_os("OPPROOF_FUZZ_COPY");
        if data.ends_with(b"aZa") || data.ends_with(b"once") && copy.is_none() {
            copy.inspect(|copy| fs::write(copy, &data).unwrap());
            fs::write(artifact.unwrap(), "").unwrap();
            std::thread::sleep(Duration::from_secs(600));
        }
        harness.run(&data);
        eprintln!("#1 NEW cov: 12 ft: 3\nstat::number_of_executed_units: 1");
    }
}

/// A project with one case, for which `keys` are set.
fn project(case: &str, keys: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let rule = format!("[[files]]\nglob = '**/*.bin'\nformat = 'flawed'\n{keys}");
    sandbox.write("corpus/flawed/valid/case.bin", case).write("corpus/flawed/opproof.toml", rule);
    sandbox
}

/// Whether a campaign over both formats passes, and its report.
fn campaign(sandbox: &Sandbox, adjust: impl FnOnce(&mut Campaign<'_>)) -> (bool, String) {
    let (registry, judge) = (registry(), judge("flawed"));
    let budget = Budget::Each(Duration::from_secs(60));
    let mut campaign = Campaign::new(&registry, &judge, &sandbox.path(""), budget);
    let target = |name| (Target::find(&registry, name).unwrap(), env::current_exe().unwrap());
    campaign.targets = vec![target("flawed"), target("twin")];
    adjust(&mut campaign);
    let report = campaign.run().unwrap();
    (report.passed(), anstream::adapter::strip_str(&report.to_string()).to_string())
}

/// The one finding below `root`: the first word of its name, its content, and the rules beside it.
fn saved(root: &Path) -> (String, String, String) {
    let folder = root.join("corpus/flawed/regressions");
    let files = fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().file_name());
    let names: Vec<_> =
        files.flat_map(|n| n.into_string()).filter(|n| n != "opproof.toml").collect();
    let [name] = &names[..] else { panic!("{names:?}") };
    let read = |name: &str| fs::read_to_string(folder.join(name)).unwrap();
    (name.split('-').next().unwrap().to_owned(), read(name), read("opproof.toml"))
}

/// Fuzzes a project that must fail, and gives what [`saved`] does.
fn finding(case: &str, keys: &str) -> (String, String, String) {
    let sandbox = project(case, keys);
    let (passed, report) = campaign(&sandbox, |_| {});
    assert!(!passed, "{report}");
    assert!(!fuzz::replay(&registry(), &judge("flawed"), &sandbox.path(""), &[]).unwrap().passed());
    saved(&sandbox.path(""))
}

fn a_sound_project_gets_a_line_for_each_target() {
    let sandbox = project("abc", "");
    let (passed, report) = campaign(&sandbox, |_| {});
    let row = report.lines().find(|line| line.starts_with("flawed ")).unwrap();
    let cells: Vec<_> = row.split_whitespace().collect();
    assert_eq!((passed, cells[2], &cells[4..]), (true, "11", &["12", "1/1", "1/1"][..]));
    assert!(!sandbox.path("corpus/flawed/regressions").exists());
}

fn a_lost_byte_is_saved_once_with_its_diff() {
    let sandbox = project("abcLdef", "origin = 0x8000\nset = { flags = [1] }");
    sandbox.write("corpus/twin/case.bin", "a larger case with L");
    sandbox.write("corpus/twin/opproof.toml", "[[files]]\nglob = '*'\nformat = 'twin'");
    let (_, report) = campaign(&sandbox, |_| {});
    for wanted in [
        "(1 bytes, from 7)\n  law `bytes`, offset 0",
        "-letter 76\n  likely the same bug stopped: twin\n",
        "replay: cargo xtask fuzz --replay corpus/flawed/regressions/bytes-",
        "findings: 1",
    ] {
        assert!(report.contains(wanted), "{report}");
    }
    assert!(!sandbox.path("corpus/twin/regressions").exists());
    assert!(campaign(&sandbox, |_| {}).1.contains("saved before"));
    let (word, bytes, rules) = saved(&sandbox.path(""));
    assert_eq!((&*word, &*bytes), ("bytes", "L"));
    assert!(rules.ends_with("format = \"flawed\"\nsource = \"generated\"\nmay_reject = true\n"));
}

fn the_options_and_answers_that_matter_are_saved() {
    let (word, bytes, rules) = finding("abOc", "origin = 0x908000\nentries = [0x908001]");
    assert_eq!((&*word, &*bytes), ("panic", "O"));
    assert!(rules.ends_with("\"generated\"\norigin = 0x908000\nmay_reject = true\n"), "{rules}");
    let (_, bytes, rules) = finding("abSc", "set = { flags = [1, 7, 9], seed = 3 }");
    assert!(bytes == "S" && rules.contains("set = { flags = [7] }\n"), "{bytes}{rules}");
}

fn hangs_and_aborts_are_minimised_too() {
    let (word, bytes, _) = finding("abcAdef", "");
    assert_eq!((&*word, &*bytes), ("crash", "A"));
    assert_eq!(finding("aHa", "").0, "hang");
}

fn a_fuzzer_that_stalls_is_started_again_and_then_names_its_input() {
    // Elsewhere a stall shows only when the time is up.
    if cfg!(target_os = "linux") {
        let (passed, report) = campaign(&project("once", ""), |_| {});
        assert!(passed, "{report}");
        assert_eq!(finding("aZa", "").0, "hang");
    }
}

fn text_for_a_parser_is_replayed() {
    let sandbox = project("abc", "");
    let replay = |text| {
        sandbox.write("corpus/flawed/regressions/case.txt", text);
        let report = fuzz::replay(&registry(), &judge("flawed"), &sandbox.path(""), &[]).unwrap();
        (report.replayed(), report.passed())
    };
    assert_eq!([replay("letter 80"), replay("letter 81")], [(1, false), (1, true)]);
}

fn what_comes_of_real_files_stays_out_of_the_corpus() {
    let sandbox = project("abc", "");
    sandbox.write("game/secret.bin", "secret L");
    sandbox.write("game/opproof.toml", sandbox.read("corpus/flawed/opproof.toml"));
    assert!(campaign(&sandbox, |_| {}).0);
    assert!(!campaign(&sandbox, |campaign| campaign.real = Some(sandbox.path("game"))).0);
    assert!(!sandbox.path("corpus/flawed/regressions").exists());
    assert_eq!(saved(&sandbox.path("target/fuzz")).1, "L");
}

fn a_target_that_never_ran_fails() {
    let no_fuzzer = |campaign: &mut Campaign<'_>| campaign.targets[1].1 = common::OPPROOF.into();
    let (passed, report) = campaign(&project("abc", ""), no_fuzzer);
    assert!(!passed && report.contains("FAILED twin: the fuzzer ended"), "{report}");
}

fn every_past_finding_stays_mended() {
    let registry = opproof::core::registry();
    let report = fuzz::replay(&registry, &judge("built-in"), &repository(""), &[]).unwrap();
    assert!(report.passed(), "{report}");
}

fn main() {
    let arguments: Vec<_> = env::args().skip(1).collect();
    if let [flag, which, target] = &arguments[..]
        && flag == "--judge"
    {
        let registry = if which == "flawed" { registry() } else { opproof::core::registry() };
        return fuzz::serve(&registry, target).unwrap();
    }
    if arguments.iter().any(|flag| flag.starts_with("-stop_file=")) {
        return stand_in(&arguments);
    }
    let trials = common::trials![
        a_sound_project_gets_a_line_for_each_target,
        a_lost_byte_is_saved_once_with_its_diff,
        the_options_and_answers_that_matter_are_saved,
        hangs_and_aborts_are_minimised_too,
        a_fuzzer_that_stalls_is_started_again_and_then_names_its_input,
        text_for_a_parser_is_replayed,
        what_comes_of_real_files_stays_out_of_the_corpus,
        a_target_that_never_ran_fails,
        every_past_finding_stays_mended,
    ];
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}
