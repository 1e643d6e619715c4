//! The fields of a scene's line, as `name=value` pairs.

use opproof_base::listing::{Atom, Line, Lister, Token};
use opproof_base::{ErrorKind, Result};

use crate::install::Library;
use crate::model::{FieldValue, FloatList, Record};
use crate::tables::{Field, Role, Storage, Uid};

/// Numbers above this are bit patterns rather than counts, and are shown in hex.
const LARGEST_DECIMAL: u32 = 0xFF_FFFF;

/// Adds the fields to the line that was started, from its byte `start` on, and sets its size.
pub(super) fn show(
    record: &Record<'_>,
    mut start: usize,
    library: &Library<'_>,
    out: &mut Lister<'_>,
) {
    for (field, value) in &record.0 {
        let span = start..start + value.size(field.storage);
        start = span.end;
        match (value, field.storage) {
            (FieldValue::Number(id), _) if field.role == Role::Key => {
                _ = out.key(id).arg(field.name, *id)
            }
            (FieldValue::Number(uid), Storage::RowOf(table)) => {
                out.named(field.name, format_args!("{}", Uid(*uid)));
                if let Some(text) = library.text(Uid(*uid), &[table]) {
                    out.comment(text);
                }
            }
            (FieldValue::Number(number), _) => add(field, value, number_atom(field, *number), out),
            (FieldValue::Words(ids), Storage::Ids) => {
                let ids: Vec<_> = ids.iter().map(u32::to_string).collect();
                add(field, value, Atom::Word(&ids.join(",")), out);
            }
            (FieldValue::Words(bits), _) => {
                add(field, value, format_args!("{}", FloatList(bits)).into(), out)
            }
            (FieldValue::Bytes(text), Storage::Text) => add(field, value, Atom::Text(text), out),
            (FieldValue::Bytes(bytes), _) => add(field, value, Atom::Bytes(bytes), out),
        }
        match field.role {
            Role::Unknown => out.opaque(span),
            Role::Padding => out.junk(span),
            _ => out.span(span),
        };
    }
    out.size(start);
}

fn add(field: &Field, value: &FieldValue<'_>, atom: Atom<'_>, out: &mut Lister<'_>) {
    let is_shown = field.role == Role::Required || *value != FieldValue::zero(field.storage);
    out.named_if(is_shown, field.name, atom);
}

fn number_atom(field: &Field, number: u32) -> Atom<'static> {
    match field.name_of(number) {
        Some(name) => name.into(),
        None if field.storage == Storage::I32 => (number as i32).into(),
        None if number > LARGEST_DECIMAL => Atom::Hex(number.into(), 8),
        None => number.into(),
    }
}

pub(super) fn parse<'a>(
    line: &mut Line<'_>,
    fields: &'static [Field],
    head: &Record<'_>,
) -> Result<Record<'a>> {
    Record::build(fields, head, |field| {
        let token = match field.role {
            Role::Key => Some(line.arg("an id")?),
            Role::Required => Some(line.required(field.name)?),
            Role::Optional | Role::Unknown | Role::Padding => line.named(field.name),
        };
        token.map_or_else(|| Ok(FieldValue::zero(field.storage)), |token| parse_value(token, field))
    })
}

fn parse_value<'a>(token: Token<'_>, field: &Field) -> Result<FieldValue<'a>> {
    Ok(match field.storage {
        Storage::U8 | Storage::U32 | Storage::I32 => {
            FieldValue::Number(parse_number(token, field)?)
        }
        Storage::RowOf(_) => FieldValue::Number(Uid::parse(token)?.0),
        Storage::Ids => FieldValue::Words(token.list().map(|id| id.int()).collect::<Result<_>>()?),
        Storage::Text => FieldValue::Bytes(token.text()?.into()),
        Storage::Floats(count) => {
            match token.list().map(parse_float).collect::<Result<Vec<_>>>()? {
                floats if floats.len() == count => FieldValue::Words(floats),
                _ if count == 1 => return Err(token.expected("one number, such as 1.5")),
                _ => {
                    return Err(
                        token.expected(&format!("{count} numbers, joined by commas with no space"))
                    );
                }
            }
        }
        Storage::Bytes(count) => match token.bytes()? {
            bytes if bytes.len() == count => FieldValue::Bytes(bytes.into()),
            _ => return Err(token.expected(&format!("{count} bytes in hex"))),
        },
    })
}

fn parse_number(token: Token<'_>, field: &Field) -> Result<u32> {
    let named: Vec<_> = field.values.iter().filter(|(_, name)| !name.is_empty()).collect();
    let number = match field.storage {
        _ if !named.is_empty() && token.word().starts_with(char::is_alphabetic) => {
            named[token.choose(field.name, named.iter().map(|(_, name)| name))?].0 as u32
        }
        Storage::U8 => token.int::<u8>()?.into(),
        Storage::I32 => token.int::<i32>()? as u32,
        _ => token.int()?,
    };
    if !field.allows(number) {
        let message = format!("the layout for {} {number} is not known", field.name);
        return Err(token.error(ErrorKind::Value, message));
    }
    Ok(number)
}

/// The bits of a finite decimal number, or the bits themselves after `0x`.
fn parse_float(token: Token<'_>) -> Result<u32> {
    if token.word().starts_with("0x") {
        return token.int();
    }
    let float = token.word().parse().ok().filter(|float: &f32| float.is_finite());
    float.map(f32::to_bits).ok_or_else(|| token.expected("a number that fits a 32-bit float"))
}
