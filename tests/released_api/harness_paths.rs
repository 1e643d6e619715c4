//! Every public item that `opproof` had in version 1.

use std::collections::BTreeMap;
use std::fmt::{Debug, Display};
use std::path::{Path, PathBuf};
use std::str::FromStr;

use clap::Args;
use opproof::core::*;
use serde::Serialize;
use serde::de::DeserializeOwned;

fn opproof_against_items() {
    fields! {
        opproof::against::Against { tool: String, verdicts: BTreeMap<opproof::against::Verdict,
            usize>, causes: Vec<opproof::against::CauseTotal>, ops: BTreeMap<String,
            BTreeMap<String, opproof::against::OpCounts>>, unsupported: BTreeMap<String, usize>,
            known: Vec<opproof::against::KnownEntry>, fuzz: Option<opproof::against::Fuzzed> }
        opproof::against::Cause { verdict: opproof::against::Verdict, cause: String, example:
            String, count: usize, unit: Option<String>, known: bool }
        opproof::against::CauseTotal { format: String, cause: opproof::against::Cause, files: usize,
            smallest: String }
        opproof::against::Fuzzed { seed: u64, runs: usize }
        opproof::against::Judgement { verdict: opproof::against::Verdict, causes:
            Vec<opproof::against::Cause>, minimal: Option<opproof::against::Minimal> }
        opproof::against::KnownEntry { place: String, matched: usize, passing: Vec<String>, is_due:
            bool }
        opproof::against::Minimal { hex: String, listing: Option<String>, finished: bool }
        opproof::against::OpCounts { passed: usize, differs: usize, refused: usize }
    }
    traits! {
        opproof::against::Against: Clone, Debug, Default, DeserializeOwned, PartialEq, Send,
            Serialize, Sync;
        opproof::against::Cause: Clone, Debug, DeserializeOwned, PartialEq, Send, Serialize, Sync;
        opproof::against::CauseTotal: Clone, Debug, DeserializeOwned, PartialEq, Send, Serialize,
            Sync;
        opproof::against::Fuzzed: Clone, Copy, Debug, DeserializeOwned, Eq, PartialEq, Send,
            Serialize, Sync;
        opproof::against::Judgement: Clone, Debug, DeserializeOwned, PartialEq, Send, Serialize,
            Sync;
        opproof::against::KnownEntry: Clone, Debug, DeserializeOwned, Eq, PartialEq, Send,
            Serialize, Sync;
        opproof::against::Minimal: Clone, Debug, DeserializeOwned, PartialEq, Send, Serialize, Sync;
        opproof::against::OpCounts: Clone, Copy, Debug, Default, DeserializeOwned, Eq, PartialEq,
            Send, Serialize, Sync;
        opproof::against::Verdict: Clone, Copy, Debug, DeserializeOwned, Display, Eq, Ord,
            PartialEq, Send, Serialize, Sync;
    }
    variants! { opproof::against::Verdict: Passed | Unsupported | Differs | Rejected |
    AcceptedInvalid | Crashed | TimedOut }
}

fn opproof_cli_items() {
    functions! {
        opproof::cli::Conformance::run = fn(&opproof::cli::Conformance, &Registry,
            Option<&opproof::conformance::Project>) -> anyhow::Result<opproof::Status>;
        opproof::cli::main = fn(&Registry) -> std::process::ExitCode;
        opproof::cli::run::<std::ffi::OsString> = fn(&Registry, Vec<std::ffi::OsString>) ->
            anyhow::Result<opproof::Status>;
    }
    traits! {
        opproof::cli::Conformance: Args, Debug, Send, Sync;
    }
}

fn opproof_conformance_items() {
    functions! {
        opproof::conformance::Project::new = fn(&str, String) -> opproof::conformance::Project;
        opproof::conformance::CaseResult::is_known_failure = fn(&opproof::conformance::CaseResult)
            -> bool;
        opproof::conformance::Results::passed = fn(&opproof::conformance::Results) -> bool;
    }
    fields! {
        opproof::conformance::Excerpt { listing: Option<opproof::conformance::Window>, offset:
            usize, start: usize, bytes: String, actual: Option<String> }
        opproof::conformance::Window { lines: Vec<String>, marked: usize }
        opproof::conformance::Project { root: PathBuf, real: Option<PathBuf>, seed: u64, command:
            String }
        opproof::conformance::CaseResult { path: String, format: String, status:
            opproof::conformance::CaseStatus, source: opproof::conformance::Source, bytes: usize,
            opaque_bytes: usize, failure: Option<Box<opproof::conformance::Failure>>, vectors:
            Option<opproof::conformance::Totals>, warnings: Vec<String>, judgement:
            Option<opproof::against::Judgement> }
        opproof::conformance::Failure { law: String, offset: usize, message: String, place:
            Option<String>, diff: Option<String>, excerpt: Option<opproof::conformance::Excerpt>,
            rerun: String }
        opproof::conformance::Gap { table: String, row: String, lacks: String }
        opproof::conformance::Results { version: u32, totals: opproof::conformance::Totals, cases:
            Vec<opproof::conformance::CaseResult>, coverage: BTreeMap<String,
            opproof::conformance::TableCoverage>, rows: BTreeMap<String, BTreeMap<String,
            std::collections::BTreeSet<opproof::conformance::Mark>>>, ways: BTreeMap<String,
            BTreeMap<String, std::collections::BTreeSet<String>>>, gate:
            Option<Vec<opproof::conformance::Gap>>, orphans: Vec<String>, shard:
            Option<opproof::conformance::Shard>, against: Option<opproof::against::Against>, timing:
            BTreeMap<String, f64> }
        opproof::conformance::Shard { index: usize, count: usize }
        opproof::conformance::TableCoverage { total: usize, round_tripped: usize, traced: usize,
            modelled: usize, stopped: usize, seen_in_real: usize }
        opproof::conformance::Totals { passed: usize, failed: usize, skipped: usize }
    }
    traits! {
        opproof::conformance::Source: Clone, Copy, Debug, Default, DeserializeOwned, Eq, PartialEq,
            Send, Serialize, Sync;
        opproof::conformance::Excerpt: Clone, Debug, Default, DeserializeOwned, PartialEq, Send,
            Serialize, Sync;
        opproof::conformance::Window: Clone, Debug, Default, DeserializeOwned, PartialEq, Send,
            Serialize, Sync;
        opproof::conformance::Project: Clone, Debug, Send, Sync;
        opproof::conformance::CaseResult: Clone, Debug, DeserializeOwned, PartialEq, Send,
            Serialize, Sync;
        opproof::conformance::CaseStatus: Clone, Copy, Debug, DeserializeOwned, Eq, PartialEq, Send,
            Serialize, Sync;
        opproof::conformance::Failure: Clone, Debug, Default, DeserializeOwned, PartialEq, Send,
            Serialize, Sync;
        opproof::conformance::Gap: Clone, Debug, DeserializeOwned, Eq, PartialEq, Send, Serialize,
            Sync;
        opproof::conformance::Mark: Clone, Copy, Debug, DeserializeOwned, Eq, Ord, PartialEq, Send,
            Serialize, Sync;
        opproof::conformance::Results: Clone, Debug, Default, DeserializeOwned, PartialEq, Send,
            Serialize, Sync;
        opproof::conformance::Shard: Clone, Copy, Debug, DeserializeOwned, Eq, FromStr, PartialEq,
            Send, Serialize, Sync;
        opproof::conformance::TableCoverage: Clone, Copy, Debug, Default, DeserializeOwned, Eq,
            PartialEq, Send, Serialize, Sync;
        opproof::conformance::Totals: Clone, Copy, Debug, Default, DeserializeOwned, Eq, PartialEq,
            Send, Serialize, Sync;
    }
    variants! { opproof::conformance::Source: Real | Written | Generated }
    variants! { opproof::conformance::CaseStatus: Passed | Failed }
    variants! { opproof::conformance::Mark: RoundTripped | Traced | Modelled | SeenInReal }
    let _ = opproof::conformance::Results::VERSION;
}

fn opproof_fuzz_items() {
    functions! {
        opproof::fuzz::Campaign::new = fn(&Registry, &opproof::fuzz::Judge, &Path,
            opproof::fuzz::Budget) -> opproof::fuzz::Campaign<'_>;
        opproof::fuzz::Campaign::run = fn(&opproof::fuzz::Campaign<'_>) ->
            anyhow::Result<opproof::fuzz::Report>;
        opproof::fuzz::Harness::new = fn(&Registry, opproof::fuzz::Target,
            Option<opproof::fuzz::Kind>) -> opproof::fuzz::Harness<'_>;
        opproof::fuzz::Harness::from_environment = fn(&Registry, &str) ->
            anyhow::Result<opproof::fuzz::Harness<'_>>;
        opproof::fuzz::Harness::run = fn(&mut opproof::fuzz::Harness<'_>, &[u8]) -> ();
        opproof::fuzz::Harness::mutate = fn(&opproof::fuzz::Harness<'_>, &[u8], usize, u32, &mut dyn
            FnMut(&mut [u8], usize) -> usize) -> Vec<u8>;
        opproof::fuzz::Judge::new = fn(PathBuf, &[&str]) -> opproof::fuzz::Judge;
        opproof::fuzz::serve = fn(&Registry, &str) -> anyhow::Result<()>;
        opproof::fuzz::replay = fn(&Registry, &opproof::fuzz::Judge, &Path, &[PathBuf]) ->
            anyhow::Result<opproof::fuzz::Report>;
        opproof::fuzz::Report::passed = fn(&opproof::fuzz::Report) -> bool;
        opproof::fuzz::Report::is_harmless = fn(&opproof::fuzz::Report) -> bool;
        opproof::fuzz::Report::replayed = fn(&opproof::fuzz::Report) -> usize;
        opproof::fuzz::export_seeds = fn(&Registry, &Path, &Path) -> anyhow::Result<()>;
        opproof::fuzz::Target::all = fn(&Registry) -> Vec<opproof::fuzz::Target>;
        opproof::fuzz::Target::find = fn(&Registry, &str) -> anyhow::Result<opproof::fuzz::Target>;
        opproof::fuzz::Target::name = fn(&opproof::fuzz::Target) -> &'static str;
        opproof::fuzz::Target::codec = fn(&opproof::fuzz::Target) -> Option<&Codec>;
        opproof::fuzz::Target::tables = fn(&opproof::fuzz::Target) -> &[&'static Table];
        opproof::fuzz::Target::holds = fn(&opproof::fuzz::Target, &opproof::fuzz::Target) -> bool;
    }
    fields! {
        opproof::fuzz::Campaign<'_> { registry: &Registry, judge: &opproof::fuzz::Judge, root:
            PathBuf, targets: Vec<(opproof::fuzz::Target, PathBuf)>, budget: opproof::fuzz::Budget,
            jobs: Option<std::num::NonZeroUsize>, seed: Option<u32>, kind:
            Option<opproof::fuzz::Kind>, use_corpus: bool, real: Option<PathBuf>, inputs:
            Vec<PathBuf> }
    }
    traits! {
        opproof::fuzz::Budget: Clone, Copy, Debug, Send, Sync;
        opproof::fuzz::Campaign<'_>: Debug, Send, Sync;
        opproof::fuzz::Harness<'_>: Debug;
        opproof::fuzz::Kind: Clone, Copy, Debug, Default, Display, Eq, PartialEq, Send, Sync;
        opproof::fuzz::Judge: Clone, Debug, Send, Sync;
        opproof::fuzz::Report: Debug, Default, Display, Send, Sync;
        opproof::fuzz::Target: Clone, Debug, Send, Sync;
    }
    variants! { opproof::fuzz::Budget: Total(_) | Each(_) }
    variants! { opproof::fuzz::Kind: Bytes | Case | Tools | Generated | Text }
    variants! { opproof::fuzz::Target: Format(_) | Config | Scenario | Reader { game: _, reader: _,
    .. } }
}

fn opproof_report_items() {
    functions! {
        opproof::report::comparison = fn(&opproof::conformance::Results,
            Option<&opproof::conformance::Results>) -> String;
        opproof::report::read_run = fn(&[PathBuf], &Registry) ->
            anyhow::Result<opproof::conformance::Results>;
        opproof::report::snapshot_changes = fn(&Path, &Path, &Registry, usize) ->
            anyhow::Result<String>;
    }
    let _: usize = opproof::report::COMMENT_CHARACTERS;
}

fn opproof_items() {
    functions! {
        opproof::Status::of = fn(bool) -> opproof::Status;
        opproof::Status::exit = fn(anyhow::Result<opproof::Status>) -> std::process::ExitCode;
    }
    traits! {
        opproof::Status: Clone, Copy, Debug, Eq, PartialEq, Send, Sync;
    }
    variants! { opproof::Status: Success | Failure }
    let _: &[&game::Rule] = opproof::COMMON_LINT_RULES;
}
