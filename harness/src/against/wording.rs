//! Describes a change in words. Changes with the same description are reported as one cause.
//!
//! A tool that pads, respells or strips one instruction does so to all, so those causes leave the
//! instruction out. The table by opcode still has it.

use std::fmt;

use opproof_base::tree::{Field, Mark, Node};

/// What a tool did to a node or a field.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Change {
    Altered,
    Lost,
    Added,
    Moved,
    Replaced,
}

/// A cause, as in "it changes the second word of a reference cell".
pub(super) fn cause(change: Change, node: &Node, field: Option<&Field>) -> String {
    let subject = match (field, node.op) {
        (Some(field), _) if change == Change::Altered && is_special(&field.text) => {
            "a string with special characters".to_owned()
        }
        (Some(field), Some(op)) => {
            let is_own = op.row().layout.contains(&field.name);
            match (change, field.mark) {
                (Change::Added, Mark::Meaning) => "operands to a line".to_owned(),
                (_, Mark::Spelling) => of(field, "a line"),
                (Change::Lost, _) if !is_own => of(field, "a line"),
                _ => of(field, &noun(node)),
            }
        }
        (Some(field), None) => of(field, &noun(node)),
        (None, Some(_))
            if matches!(change, Change::Added | Change::Moved) && node.about == node.name =>
        {
            "a line".to_owned()
        }
        (None, _) => noun(node),
    };
    format!("it {change} {subject}")
}

/// Whether a value is a string with escapes, characters beyond ASCII, or space at an end.
fn is_special(text: &str) -> bool {
    let Some(string) = text.strip_prefix('"').and_then(|text| text.strip_suffix('"')) else {
        return false;
    };
    string.contains('\\') || !string.is_ascii() || string.trim() != string
}

fn of(field: &Field, owner: &str) -> String {
    // A name of one word often reads badly after "the", so it is quoted instead.
    match field.name.replace('_', " ") {
        words if words.contains(' ') && field.mark != Mark::Spelling => {
            format!("the {words} of {owner}")
        }
        _ => format!("`{}` of {owner}", field.name),
    }
}

fn noun(node: &Node) -> String {
    let about = &node.about;
    match about.split(' ').next().unwrap_or_default() {
        _ if *about == node.name && !node.text.is_empty() => format!("`{about}`"),
        first if first.ends_with('s') => about.clone(),
        first if first.starts_with(['a', 'e', 'i', 'o']) => format!("an {about}"),
        _ => format!("a {about}"),
    }
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Altered => "changes",
            Self::Lost => "loses",
            Self::Added => "adds",
            Self::Moved => "moves",
            Self::Replaced => "replaces",
        })
    }
}
