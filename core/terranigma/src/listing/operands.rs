//! The operands of commands and records, as `name=value`.

use std::fmt;

use super::labels::Context;
use super::pending::{Form, Pending};
use super::{Term, flags};
use crate::tables::address::Long;
use crate::tables::layout::{Kind, Layout, Operand, Values};
use opproof_base::listing::{Line, Token};
use opproof_base::{ErrorKind, Result};

/// What stands for a 16-bit entry of 0.
pub(super) const NONE: &str = "none";

/// The unsigned operands that are amounts or places, and read better in decimal.
const DECIMAL: [&str; 24] = [
    "bottom", "catalog", "count", "distance", "frames", "high", "index", "left", "legs", "length",
    "limit", "low", "object", "radius", "right", "sleep", "speed", "top", "width", "x", "y",
    "zone", "angle", "pose",
];

/// The value of one operand.
pub(super) struct Shown<'a> {
    pub(super) operand: &'a Operand,
    pub(super) values: &'a [u32],
    pub(super) context: Context<'a>,
}

impl fmt::Display for Shown<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { operand: Operand { name, kind }, values, context } = *self;
        if kind.is_flags() {
            return flags::write(*kind, values, f);
        }
        for (index, &value) in values.iter().enumerate() {
            match *kind {
                Kind::Raw(_) | Kind::Extra => write!(f, "{value:02X}")?,
                Kind::Signed(1) => write!(f, "{}", value as i8)?,
                Kind::Signed(_) => write!(f, "{}", value as i16)?,
                Kind::Unsigned(_) if DECIMAL.contains(&name.as_str()) => write!(f, "{value}")?,
                Kind::Unsigned(len) => write_hex(value, len, f)?,
                pointer => {
                    f.write_str(if index > 0 { "," } else { "" })?;
                    write_pointer(pointer, value, context, f)?;
                }
            }
        }
        Ok(())
    }
}

/// Writes a number with as many digits as its `len` bytes have.
pub(super) fn write_hex(value: u32, len: usize, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    if len == 3 { write!(f, "{}", Long(value)) } else { write!(f, "${value:00$X}", 2 * len) }
}

/// Writes an address as its label, or else as a number.
pub(super) fn write_pointer(
    kind: Kind,
    value: u32,
    context: Context<'_>,
    f: &mut fmt::Formatter<'_>,
) -> fmt::Result {
    let Some(target) = kind.target(value, context.address) else { return f.write_str(NONE) };
    let labels = context.labels.filter(|_| context.has_origin);
    match labels.and_then(|labels| labels.spell(target, kind.unit() == 3)) {
        Some(label) => write!(f, "{label}"),
        None => write_hex(value, kind.unit(), f),
    }
}

/// Reads the operands of `layout`, by name or else in order. Labels are left to `pending`.
pub(super) fn parse<'t>(
    layout: &Layout,
    line: &mut Line<'t>,
    pending: &mut Vec<Pending<'t>>,
) -> Result<Values> {
    let mut values = Values::new();
    for Operand { name, kind } in &layout.0 {
        let count = kind.count(&values);
        if count == 0 && *kind != Kind::Cases {
            continue;
        }
        match line.named(name).or_else(|| line.optional_arg()) {
            Some(token) => parse_operand(*kind, count, token, &mut values, pending)?,
            None if *kind == Kind::Options => {}
            None => _ = line.required(name)?,
        }
    }
    Ok(values)
}

fn parse_operand<'t>(
    kind: Kind,
    count: usize,
    token: Token<'t>,
    values: &mut Values,
    pending: &mut Vec<Pending<'t>>,
) -> Result<()> {
    match kind {
        _ if kind.is_flags() => flags::parse(kind, token.into(), values)?,
        Kind::Unsigned(len) => values.push(Term::from(token).unsigned(len)?),
        Kind::Signed(len) => values.push(Term::from(token).either_sign(len)?),
        Kind::Raw(_) | Kind::Extra => match token.bytes()? {
            bytes if bytes.len() == count => values.extend(bytes.into_iter().map(u32::from)),
            _ => return Err(token.expected(&format!("{count} bytes in hex"))),
        },
        Kind::Cases if count == 0 => {
            return Err(token.error(ErrorKind::Range, "`high` must not be below `low`"));
        }
        Kind::Cases if !(1..=count).contains(&token.list().count()) => {
            return Err(token.expected(&format!("{count} targets, one for each value")));
        }
        Kind::Cases | Kind::Options => {
            token.list().try_for_each(|target| parse_pointer(kind, target, values, pending))?;
        }
        _ => parse_pointer(kind, token, values, pending)?,
    }
    Ok(())
}

fn parse_pointer<'t>(
    kind: Kind,
    token: Token<'t>,
    values: &mut Values,
    pending: &mut Vec<Pending<'t>>,
) -> Result<()> {
    let term = Term::from(token);
    if term.text == NONE && kind.target(0, 0).is_none() {
        values.push(0);
    } else if let Some(mention) = term.mention()? {
        let form = if kind.unit() == 3 { Form::Far } else { Form::Near };
        pending.push(Pending { value: values.len(), mention, form });
        values.push(0);
    } else {
        values.push(term.unsigned(kind.unit())?);
    }
    Ok(())
}
