//! A user's own command table: `op name arg_len operands flow`, a row to a line.

use std::collections::BTreeMap;

use super::commands::{Command, DEFINITIONS, PASSAGES, Passage};
use super::former;
use super::layout::{Kind, Layout, Operand, Pointee, Unreadable};
use super::spec::Spec;
use super::words::{is_identifier, is_reserved};
use opproof_base::text::excerpt;
use opproof_base::{Error, ErrorKind, Result};

/// The rows that differ from the built-in ones. A later row replaces an earlier one.
pub(crate) fn parse(rows: &[String]) -> Result<BTreeMap<Command, Spec>> {
    let mut own = BTreeMap::new();
    for row in rows {
        let text = row.trim_start_matches('\u{FEFF}').split('#').next().unwrap_or_default();
        // A spreadsheet puts quotes around a cell that holds a comma.
        let text = text.replace(", ", ",").replace('"', "");
        let columns: Vec<_> = text.split_whitespace().collect();
        if columns.first().is_none_or(|first| first.eq_ignore_ascii_case("op")) {
            continue;
        }
        let (command, spec) = parse_row(&columns, &own).map_err(|cause| {
            let message = format!("command table, row `{}`: {cause}", excerpt(&columns.join(" ")));
            Error::new(ErrorKind::Unsupported, 0, message)
        })?;
        own.insert(command, spec);
    }
    // A table that is older than a command's name may have given that name to another.
    for (command, former_name) in former::NAMES {
        let built_in = Spec::built_in(command);
        let takes_name = |(&other, spec): (&Command, &Spec)| {
            other != command && spec.name.eq_ignore_ascii_case(&built_in.name)
        };
        if own.iter().any(takes_name) {
            let spec = own.entry(command).or_insert_with(|| built_in.clone());
            if spec.name == built_in.name {
                spec.name = former_name.to_owned();
            }
        }
    }
    own.retain(|&command, spec| spec != Spec::built_in(command));
    Ok(own)
}

fn parse_row(
    columns: &[&str],
    earlier: &BTreeMap<Command, Spec>,
) -> Result<(Command, Spec), String> {
    let [op, name, len, rest @ ..] = columns else {
        return Err("a row has op, name and arg_len, and then may have operands and flow".into());
    };
    let code = u8::from_str_radix(op.trim_start_matches("0x").trim_start_matches('$'), 16);
    let command = Command::of(code.map_err(|_| "op must be a byte in hex, such as 4C")?);
    let mut spec = Spec::built_in(command).clone();
    let given = |index: usize| rest.get(index).copied().filter(|text| !matches!(*text, "-"));
    let operands = given(0).filter(|&text| text != "?");
    if let Some(former) = former::spec(command) {
        // The newer flow belongs to the newer operands, so a row with others does not take it over.
        let built_in_len = spec.layout.as_ref().ok().and_then(Layout::fixed_len);
        if operands.is_some() || built_in_len != len.parse().ok() {
            spec.passage = former.passage;
        }
    }
    if let Some(flow) = given(1) {
        let found = PASSAGES.iter().find(|passage| passage.0.eq_ignore_ascii_case(flow));
        let unknown = || Error::unknown_name(0, "flow", flow, PASSAGES.map(|passage| passage.0));
        spec.passage = found.ok_or_else(|| unknown().message().to_owned())?.1;
    }
    spec.layout = match *len {
        "?" => Err(Unreadable::UnknownLength),
        "-" => Err(Unreadable::Unusable),
        _ => Ok(parse_layout(len, operands, &spec)?),
    };
    // The unusable commands share two names in the published table.
    if !matches!(*name, "-" | "?" | "unused" | "outside_table") {
        check_name(name, command, earlier)?;
        spec.name = (*name).to_owned();
    }
    Ok((command, spec))
}

fn parse_layout(len: &str, operands: Option<&str>, spec: &Spec) -> Result<Layout, String> {
    let stated = len.parse::<u8>().ok().map(usize::from);
    let mut layout = match (operands, stated, &spec.layout) {
        (Some(operands), ..) => Layout::parse(operands)?,
        (None, Some(len), Ok(known)) if known.fixed_len() == Some(len) => known.clone(),
        (None, Some(len), _) => Layout::raw(len),
        (None, None, _) => return Err("arg_len must be a number of bytes up to 255".into()),
    };
    if let Some(actual) = layout.fixed_len().filter(|&actual| Some(actual) != stated) {
        return Err(format!("the operands take {actual} bytes, but arg_len is {}", excerpt(len)));
    }
    for operand in &mut layout.0 {
        if operand.kind == Kind::Flag && spec.passage == Passage::Wait {
            operand.kind = Kind::AwaitedFlag;
        }
    }
    (0..layout.0.len()).try_for_each(|index| check_operand(&layout.0, index))?;
    Ok(layout)
}

fn check_operand(operands: &[Operand], index: usize) -> Result<(), String> {
    let (before, Operand { name, kind }) = (&operands[..index], &operands[index]);
    let bytes_before = before.iter().rev().take_while(|o| o.kind == Kind::Unsigned(1)).count();
    let cause = match kind {
        _ if !is_identifier(name) => "needs a name of letters, digits and `_`",
        _ if before.iter().any(|other| other.name == *name) => "is there twice",
        _ if !kind.suits_commands() => "has a type that no command can have",
        Kind::Cases if bytes_before < 2 || index + 1 < operands.len() => {
            "must come last, after a low and a high u8"
        }
        Kind::BaseTable | Kind::Near(Pointee::Choices) if bytes_before < 1 => "must follow a u8",
        _ => return Ok(()),
    };
    Err(format!("the operand `{}` {cause}", excerpt(name)))
}

fn check_name(
    name: &str,
    command: Command,
    earlier: &BTreeMap<Command, Spec>,
) -> Result<(), String> {
    if !is_identifier(name) {
        return Err("a name is made of letters, digits and `_`".into());
    }
    let is_renamed = |command| former::NAMES.iter().any(|row| row.0 == command);
    let built_in = DEFINITIONS.iter().map(|row| (row.command, row.name));
    let built_in = built_in.filter(|row| !is_renamed(row.0)).chain(former::NAMES);
    let own = earlier.iter().map(|(&command, spec)| (command, &*spec.name));
    let mut others = built_in.chain(own).filter(|row| row.0 != command);
    if is_reserved(name) || others.any(|row| row.1.eq_ignore_ascii_case(name)) {
        return Err(format!("the name `{name}` is taken"));
    }
    Ok(())
}
