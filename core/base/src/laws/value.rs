//! The law `value`, and the search for the field that broke it.

use super::{Cause, Form, Law, Violation};
use crate::bytes::first_difference;
use crate::listing::{Head, Lister, Mode};
use crate::tree::Node;
use crate::{Format, Options, Site};

/// The law `value`: `encoded`, the bytes of `value`, decode to an equal value.
pub fn value<'a, F: Format>(
    value: &F::Value<'a>,
    encoded: &'a [u8],
    options: &Options,
) -> Result<(), Violation> {
    let decoded = F::decode(encoded, options).map_err(|error| {
        let message = format!("its bytes are refused: {}", error.message());
        Violation::new(Law::Value, error.offset(), message)
            .because(Cause::Refused(Form::Bytes, error.id()))
    })?;
    if decoded == *value {
        return Ok(());
    }
    let nodes = |value| {
        let mut lister = Lister::new(Mode::Tree, &Head::default(), options, Site::alone());
        F::show(value, &mut lister);
        lister.finish(0).nodes
    };
    let mut again = Vec::new();
    F::encode(&decoded, &mut again);
    let offset = differing_offset(&nodes(value), &nodes(&decoded))
        .or_else(|| first_difference(encoded, &again));
    Err(unequal(&format!("{value:#?}"), &format!("{decoded:#?}"), offset))
}

/// The violation for two values as `{:#?}` prints them: a field to a line, indented by its depth.
fn unequal(made: &str, read: &str, offset: Option<usize>) -> Violation {
    let mut enclosing: Vec<(usize, &str)> = Vec::new();
    let mut differing = ("", "");
    for (made, read) in made.lines().zip(read.lines()) {
        let depth = made.len() - made.trim_start().len();
        // A closing bracket still belongs to the field that it closes.
        let closes = made.trim_start().starts_with([']', '}', ')']);
        enclosing.retain(|&(outer, _)| outer < depth + usize::from(closes));
        enclosing.extend(field_name(made.trim_start()).map(|name| (depth, name)));
        if made != read {
            differing = (made.trim().trim_end_matches(','), read.trim().trim_end_matches(','));
            break;
        }
    }
    let path = enclosing.iter().map(|&(_, name)| name).collect::<Vec<_>>().join(".");
    let place = if path.is_empty() { String::new() } else { format!("in the field `{path}`, ") };
    let message = format!("{place}`{}` comes back as `{}`", differing.0, differing.1);
    Violation::new(Law::Value, offset.unwrap_or(0), message)
        .because(Cause::Field { path, is_placed: offset.is_some() })
}

fn field_name(line: &str) -> Option<&str> {
    let (name, _) = line.split_once(": ")?;
    name.chars().all(|c| c.is_alphanumeric() || c == '_').then_some(name)
}

/// Where the first line or field lies that two trees show differently.
fn differing_offset(made: &[Node], read: &[Node]) -> Option<usize> {
    made.iter().zip(read).find_map(|(made, read)| {
        let differing = made.fields.iter().zip(&read.fields).find(|(a, b)| a.text != b.text);
        match differing {
            Some((field, _)) if !field.span.is_empty() => Some(field.span.start),
            None if made.text == read.text => differing_offset(&made.children, &read.children),
            _ => Some(made.span.start),
        }
    })
}

#[cfg(test)]
mod tests {
    use super::unequal;

    #[test]
    fn names_the_path_of_the_field_that_differs() {
        let sector = |padding: u8| {
            format!(
                "S {{\n  count: 1,\n  lights: [\n    L {{\n      size: [\n        2,\n      ],\n      padding: [\n        {padding},\n      ],\n    }},\n  ],\n}}"
            )
        };
        let violation = unequal(&sector(7), &sector(0), None);
        assert_eq!(violation.message, "in the field `lights.padding`, `7` comes back as `0`");
    }
}
