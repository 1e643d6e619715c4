//! `cargo xtask codegen`: the reference pages, made from the tables that the code runs on.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::fs;

use anyhow::{Context, Result, ensure};
use clap::Args;
use opproof_base::game::Rule;
use opproof_base::{Behaviour, Codec, Registry, Row, Runs, Table, limits};
use opproof_harness::Status;

use crate::shell;
use crate::stubs;

const FOLDER: &str = "docs/reference";
const NOTICE: &str =
    "<!-- Made by `cargo xtask codegen` from the tables in the code. Do not edit. -->";

/// Writes the reference pages from the tables of formats and lint rules, and the fuzz targets
#[derive(Debug, Args)]
pub(crate) struct Codegen {
    /// Writes nothing, and fails if a file is out of date
    #[arg(long)]
    check: bool,
}

impl Codegen {
    pub(crate) fn run(self, registry: &Registry) -> Result<Status> {
        if self.check { stubs::check(registry) } else { stubs::write(registry) }?;
        let (folder, pages) = (shell::root().join(FOLDER), pages(registry));
        let stored = fs::read_dir(&folder).into_iter().flatten().flatten();
        let mut stale: Vec<_> =
            stored.map(|file| file.file_name().to_string_lossy().into_owned()).collect();
        stale.retain(|name| !pages.contains_key(name));
        let read =
            |name| fs::read_to_string(folder.join(name)).unwrap_or_default().replace("\r\n", "\n");
        stale.extend(
            pages.iter().filter(|&(name, text)| read(name) != *text).map(|(n, _)| n.clone()),
        );
        if self.check {
            let names = stale.join(", ");
            ensure!(
                stale.is_empty(),
                "out of date in {FOLDER}: {names}; run `cargo xtask codegen`"
            );
        }
        for name in stale {
            let path = folder.join(&name);
            match pages.get(&name) {
                Some(text) => fs::create_dir_all(&folder).and_then(|()| fs::write(path, text)),
                None => fs::remove_file(path),
            }
            .with_context(|| format!("cannot update {FOLDER}/{name}"))?;
            println!("updated {FOLDER}/{name}");
        }
        Ok(Status::Success)
    }
}

fn pages(registry: &Registry) -> BTreeMap<String, String> {
    let tables = registry.tables().into_iter();
    let of_tables =
        tables.map(|table| (format!("{}.md", table.name()), table_page(table, registry)));
    let others = [
        ("README.md", index_page(registry)),
        ("lint-rules.md", rules_page(registry)),
        ("limits.md", limits_page(registry)),
    ];
    let all = of_tables.chain(others.map(|(name, text)| (name.to_owned(), text)));
    all.map(|(name, text)| (name, format!("{NOTICE}\n\n{text}"))).collect()
}

fn index_page(registry: &Registry) -> String {
    let row = |codec: &Codec| {
        let info = codec.info();
        let patterns = info.patterns.iter().map(|pattern| code(pattern)).collect::<Vec<_>>();
        let link = |table: &&Table| format!("[{0}]({0}.md) ({1})", table.name(), used_rows(table));
        let runs = match info.runs {
            Runs::Whole => "the file",
            Runs::Programs => "each part",
            _ => "",
        };
        vec![
            code(info.name),
            prose(info.summary),
            if patterns.is_empty() { "configuration".to_owned() } else { patterns.join(", ") },
            info.tables.iter().map(link).collect::<Vec<_>>().join(", "),
            runs.to_owned(),
        ]
    };
    let heads = ["Format", "What it is", "Recognised by", "Tables (rows)", "Traces"];
    let table = grid(&heads, registry.codecs().iter().map(row).collect());
    format!(
        "# Formats\n\n{table}\nThe rules of `opproof lint` are in [lint-rules.md](lint-rules.md), and all limits in [limits.md](limits.md).\n"
    )
}

fn table_page(table: &Table, registry: &Registry) -> String {
    let uses = |codec: &&Codec| codec.info().tables.iter().any(|used| used.name() == table.name());
    let users: Vec<_> = registry.codecs().iter().filter(uses).map(|c| code(c.name())).collect();
    let row = |row: &Row| {
        let emulator = match row.behaviour {
            Behaviour::Modelled => "modelled",
            Behaviour::Event => "recorded as an event",
            Behaviour::Faults => "can only fault",
            Behaviour::Stops => "stops",
            _ => "",
        };
        vec![
            format!("{0} (0x{0:02X})", row.code),
            code(&row.name),
            code(&row.layout),
            prose(&row.summary),
            emulator.to_owned(),
            prose(&row.ways.join(", ")),
            row.evidence.map(|evidence| evidence.to_string()).unwrap_or_default(),
        ]
    };
    let heads = ["Code", "Name", "Layout", "Meaning", "Emulator", "Ways", "Rests on"];
    let (name, count, users) = (table.name(), used_rows(table), users.join(", "));
    let rows = grid(&heads, table.rows().iter().map(row).collect());
    let unused = match table.rows().len() - count {
        0 => String::new(),
        codes => format!(" The other {codes} codes are unused."),
    };
    format!("# {name}\n\n{count} rows, used by {users}.{unused}\n\n{rows}")
}

fn used_rows(table: &Table) -> usize {
    table.rows().iter().filter(|row| !row.is_unused).count()
}

fn rules_page(registry: &Registry) -> String {
    let row = |rule: &&Rule| {
        let severity = format!("{:?}", rule.severity).to_lowercase();
        vec![code(rule.name), severity, prose(rule.summary), prose(rule.why), prose(rule.mend)]
    };
    let heads = ["Rule", "Usual severity", "Finds", "Why it matters", "How to mend it"];
    let of_games = registry.games().map(|game| (game.name(), game.rules()));
    let mut page = "# Lint rules\n".to_owned();
    for (title, rules) in of_games.chain([("every format", opproof_harness::COMMON_LINT_RULES)]) {
        _ = write!(page, "\n## {title}\n\n{}", grid(&heads, rules.iter().map(row).collect()));
    }
    page
}

fn limits_page(registry: &Registry) -> String {
    let row = |&(value, what): &(u64, &str)| {
        let digits = value.to_string().into_bytes();
        let groups: Vec<_> = digits.rchunks(3).rev().map(String::from_utf8_lossy).collect();
        vec![groups.join(","), prose(what.trim())]
    };
    let of_games = registry.games().flat_map(|game| game.limits());
    let table = grid(&["Limit", "On"], limits::ALL.iter().chain(of_games).map(row).collect());
    format!(
        "# Limits\n\nEach lies above what the games need. Input that is refused at one is told which.\n\n{table}"
    )
}

/// A Markdown table without its empty columns.
fn grid(heads: &[&str], rows: Vec<Vec<String>>) -> String {
    let is_used = |column: &usize| rows.iter().any(|row| !row[*column].is_empty());
    let columns: Vec<_> = (0..heads.len()).filter(is_used).collect();
    let line = |cell: &dyn Fn(usize) -> String| {
        format!("| {} |\n", columns.iter().map(|&c| cell(c)).collect::<Vec<_>>().join(" | "))
    };
    let body: String = rows.iter().map(|row| line(&|c| row[c].replace('|', "\\|"))).collect();
    line(&|column| heads[column].to_owned()) + &line(&|_| "---".to_owned()) + &body
}

fn code(text: &str) -> String {
    if text.is_empty() { String::new() } else { format!("`{text}`") }
}

/// Text whose `<` and `*` are no markup. Between backticks they are none anyway.
fn prose(text: &str) -> String {
    let escape = |(index, part): (usize, &str)| match index % 2 {
        0 => part.replace('<', "&lt;").replace('*', "\\*"),
        _ => part.to_owned(),
    };
    text.split('`').enumerate().map(escape).collect::<Vec<_>>().join("`")
}
