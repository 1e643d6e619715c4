//! `opproof probe`.

use std::fmt::Write;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;
use opproof_base::probe::{self, Agreement, ProbedRow};
use opproof_base::{ErrorKind, Registry};

use super::onto::OntoFlags;
use crate::cli::flags::{FormatFlags, OutputFlags};
use crate::exit::{BAD, GOOD, ODD, in_file};
use crate::{Status, disk, output};

/// Runs a ROM's own command handlers, and holds the command table and the model against them
#[derive(Debug, Args)]
#[command(after_help = "Example:\n  opproof probe game.sfc --commands-out commands.tsv")]
pub(super) struct Probe {
    /// The ROM, `-` for standard input, or with --onto a patch
    rom: PathBuf,
    /// Writes what was learnt as a command table, which `commands` in opproof.toml takes
    #[arg(long, value_name = "FILE")]
    commands_out: Option<PathBuf>,
    #[command(flatten)]
    format: FormatFlags,
    #[command(flatten)]
    onto: OntoFlags,
    #[command(flatten)]
    output: OutputFlags,
}

impl Probe {
    pub(super) fn run(self, registry: &Registry) -> Result<Status> {
        self.output.check(registry)?;
        if let Some(table) = &self.commands_out {
            output::check_text(table, registry)?;
            let is_shared = match self.output.file() {
                Some(report) => disk::absolute(report) == disk::absolute(table),
                None => disk::is_standard(table),
            };
            ensure!(!is_shared, "the report and the command table need a file each; use -o");
        }
        let input = self.onto.open(&self.rom, &self.format.overrides(registry)?, registry)?;
        let probe = input.decode()?.probe().map_err(|error| match error.kind() {
            // A format with no handlers is wrong usage, where a ROM with none is rejected input.
            ErrorKind::Unsupported => anyhow::anyhow!("{}: {}", input.shown, error.message()),
            _ => in_file(&input.shown)(error).into(),
        })?;
        if let Some(table) = &self.commands_out {
            output::write_text(table, &probe.command_table)?;
        }
        match self.output.json {
            true => self.output.write_json(&probe)?,
            false => self.output.write_styled(&report(&probe))?,
        }
        Ok(Status::of(probe.rows.iter().all(|row| row.verdict != Agreement::Differs)))
    }
}

/// A paragraph for each handler that ran, the others by their reason, and the totals.
fn report(probe: &probe::Probe) -> String {
    let mut out = format!("{}\n\n", probe.engine);
    let (ran, mut others): (Vec<_>, Vec<_>) = probe.rows.iter().partition(|row| row.runs > 0);
    let width = ran.iter().map(|row| row.name.len()).max().unwrap_or(0);
    ran.iter().for_each(|row| describe(row, width, &mut out));
    out.extend((!ran.is_empty()).then_some('\n'));

    others.sort_by_key(|row| &row.reason);
    for rows in others.chunk_by(|one, next| one.reason == next.reason) {
        let reason = rows[0].reason.as_deref().unwrap_or_default();
        _ = writeln!(out, "undecided, since {reason}: {}", codes(rows));
    }

    let count = |verdict| probe.rows.iter().filter(|row| row.verdict == verdict).count();
    let [agree, differ, learnt, undecided] =
        [Agreement::Agrees, Agreement::Differs, Agreement::Learnt, Agreement::Undecided].map(count);
    _ = writeln!(out, "{agree} agree, {differ} differ, {learnt} learnt, {undecided} undecided");
    out
}

fn describe(row: &ProbedRow, width: usize, out: &mut String) {
    let style = match row.verdict {
        Agreement::Differs => BAD,
        Agreement::Undecided => ODD,
        _ => GOOD,
    };
    let mut facts = Vec::new();
    facts.extend(row.length.map(|length| format!("length {length}")));
    facts.extend(row.at_least.map(|length| format!("length at least {length}")));
    facts.extend(row.targets.iter().take(4).map(|offset| format!("target at {offset}")));
    facts.push(row.exits.join(" or "));
    if !row.writes.is_empty() {
        facts.push(format!("writes {}", row.writes.join(", ")));
    }
    if row.verdict == Agreement::Agrees {
        facts.push(format!("compared {}", row.compared.join(", ")));
    }
    let (op, name, verdict, facts) = (row.op, &row.name, row.verdict.name(), facts.join("; "));
    _ = writeln!(out, "{op:02X} {name:width$}  {style}{verdict:9}{style:#}  {facts}");
    for line in row.differences.iter().chain(&row.reason) {
        _ = writeln!(out, "     {line}");
    }
}

/// The codes of rows in hex, with runs of them as ranges.
fn codes(rows: &[&ProbedRow]) -> String {
    let range = |run: &[&ProbedRow]| match run {
        [first, .., last] => format!("{:02X}-{:02X}", first.op, last.op),
        _ => format!("{:02X}", run[0].op),
    };
    rows.chunk_by(|one, next| one.op + 1 == next.op).map(range).collect::<Vec<_>>().join(" ")
}
