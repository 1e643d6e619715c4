//! `opproof formats`.

use std::fmt::Write;

use anyhow::{Result, anyhow};
use clap::Args;
use opproof_base::{Codec, Error, Registry, Row, Runs, Table};
use serde_json::{Value, json};

use crate::Status;
use crate::cli::flags::OutputFlags;

/// Lists the formats, their tables and the rows of those
#[derive(Debug, Args)]
#[command(after_help = "Example:\n  opproof formats zanzarah-commands")]
pub(super) struct Formats {
    /// A format or a table, whose rows are then listed with their layouts
    name: Option<String>,
    #[command(flatten)]
    output: OutputFlags,
}

impl Formats {
    pub(super) fn run(self, registry: &Registry) -> Result<Status> {
        self.output.check(registry)?;
        let (codecs, tables) = self.chosen(registry)?;
        if self.output.json {
            let formats: Vec<_> = codecs.into_iter().map(format_json).collect();
            let tables: Vec<_> = tables.into_iter().map(table_json).collect();
            self.output.write_json(&json!({"version": 1, "formats": formats, "tables": tables}))?;
            return Ok(Status::Success);
        }
        let mut out = String::new();
        codecs.into_iter().for_each(|codec| describe(codec, &mut out));
        for table in tables {
            _ = writeln!(out, "\n{} ({} rows)", table.name(), table.rows().len());
            match self.name {
                Some(_) => table.rows().iter().for_each(|row| describe_row(row, &mut out)),
                None => name_rows(table, &mut out),
            }
        }
        self.output.write(out.trim_start())?;
        Ok(Status::Success)
    }

    fn chosen<'r>(&self, registry: &'r Registry) -> Result<(Vec<&'r Codec>, Vec<&'static Table>)> {
        let (codecs, tables) = (registry.codecs(), registry.tables());
        let Some(name) = &self.name else { return Ok((codecs.iter().collect(), tables)) };
        if let Ok(codec) = registry.find(name) {
            return Ok((vec![codec], codec.info().tables.clone()));
        }
        let table = tables.iter().find(|table| table.name() == name).ok_or_else(|| {
            let known = codecs.iter().map(Codec::name).chain(tables.iter().map(|t| t.name()));
            anyhow!("{}", Error::unknown_name(0, "format or table", name, known).message())
        })?;
        Ok((Vec::new(), vec![table]))
    }
}

fn describe(codec: &Codec, out: &mut String) {
    let info = codec.info();
    _ = writeln!(out, "{:<20} {}", info.name, info.summary);
    let files = match info.patterns {
        [] => "named in opproof.toml or with --format".to_owned(),
        patterns => patterns.join(", "),
    };
    let lists = [
        ("files", vec![files]),
        ("tables", info.tables.iter().map(|table| table.name().to_owned()).collect()),
        ("decode --as", info.exports.iter().map(|&syntax| syntax.to_owned()).collect()),
        ("built in", codec.builtins().iter().map(|b| format!("default:{}", b.name)).collect()),
    ];
    for (title, items) in lists.iter().filter(|(_, items)| !items.is_empty()) {
        _ = writeln!(out, "{:<20}   {title}: {}", "", items.join(", "));
    }
}

fn describe_row(row: &Row, out: &mut String) {
    let head = format!("{} {}", row.name, row.layout);
    _ = writeln!(out, "  {:>#5x}  {head:<44} {:<8}  {}", row.code, behaviour(row), row.summary);
}

fn name_rows(table: &Table, out: &mut String) {
    const WIDTH: usize = 100;
    let mut line = " ".to_owned();
    for row in table.rows() {
        if line.len() + row.name.len() >= WIDTH {
            _ = writeln!(out, "{}", std::mem::replace(&mut line, " ".to_owned()));
        }
        _ = write!(line, " {}", row.name);
    }
    _ = writeln!(out, "{line}");
}

fn format_json(codec: &Codec) -> Value {
    let info = codec.info();
    json!({
        "name": info.name,
        "summary": info.summary,
        "extension": info.extension,
        "patterns": info.patterns,
        "tables": info.tables.iter().map(|table| table.name()).collect::<Vec<_>>(),
        "traces": info.runs != Runs::Nothing,
        "exports": info.exports,
        "builtins": codec.builtins().iter().map(|builtin| builtin.name).collect::<Vec<_>>(),
    })
}

fn table_json(table: &Table) -> Value {
    let row_json = |row: &Row| {
        let Row { name, code, layout, summary, ways, .. } = row;
        json!({
            "name": name, "code": code, "layout": layout, "summary": summary,
            "behaviour": behaviour(row), "ways": ways,
        })
    };
    json!({"name": table.name(), "rows": table.rows().iter().map(row_json).collect::<Vec<_>>()})
}

fn behaviour(row: &Row) -> String {
    format!("{:?}", row.behaviour).to_lowercase()
}
