//! The two shapes of a vector file: one object to a line, or one array.

use serde::{Deserialize, Serialize};
use serde_json::error::Category;
use serde_json::value::RawValue;

use super::State;
use opproof_base::text::printable;
use opproof_base::{Error, ErrorKind, Result};

/// One instruction, with the state before and after it. Other keys, as `cycles`, are ignored.
#[derive(Debug, Serialize, Deserialize)]
#[serde(expecting = "a vector with `name`, `initial` and `final`")]
pub(super) struct Vector {
    pub(super) name: String,
    pub(super) initial: State,
    #[serde(rename = "final")]
    pub(super) expected: State,
}

/// Hands over each vector of a file with its offset.
pub(super) fn read(bytes: &[u8], mut each: impl FnMut(usize, Vector)) -> Result<()> {
    let file = str::from_utf8(bytes).map_err(|error| {
        Error::new(ErrorKind::Encoding, error.valid_up_to(), "a vector file must be UTF-8")
    })?;
    let text = file.strip_prefix('\u{FEFF}').unwrap_or(file);
    let items: serde_json::Result<Vec<&RawValue>> = if text.trim_start().starts_with('[') {
        serde_json::from_str(text)
    } else {
        serde_json::Deserializer::from_str(text).into_iter().collect()
    };
    let items = items.map_err(|error| refusal(file, text, &error))?;
    if items.is_empty() {
        return Err(Error::new(ErrorKind::Truncated, bytes.len(), "the file holds no vectors"));
    }
    for item in items.into_iter().map(RawValue::get) {
        let vector = serde_json::from_str(item).map_err(|error| refusal(file, item, &error))?;
        each(offset_in(file, item), vector);
    }
    Ok(())
}

fn offset_in(file: &str, part: &str) -> usize {
    part.as_ptr().addr() - file.as_ptr().addr()
}

/// Places in the whole file an error that was met in a part of it.
fn refusal(file: &str, part: &str, error: &serde_json::Error) -> Error {
    let lines_before = part.split_inclusive('\n').take(error.line().saturating_sub(1));
    let within = lines_before.map(str::len).sum::<usize>() + error.column().saturating_sub(1);
    let offset = (offset_in(file, part) + within).min(file.len());
    let (kind, offset) = match error.classify() {
        Category::Eof => (ErrorKind::Truncated, file.len()),
        Category::Data => (ErrorKind::Value, offset),
        Category::Syntax | Category::Io => (ErrorKind::Syntax, offset),
    };
    let message = error.to_string();
    let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
    Error::new(kind, offset, printable(cause)).located_in(file)
}
