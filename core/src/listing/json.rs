//! The JSON form of a listing. It is read by lowering it to listing lines.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt::{self, Write};

use serde::de::{DeserializeSeed, Error as _, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::value::RawValue;

use super::atom::{push_escaped_byte, push_json_string, push_word};
use super::head::check_version;
use super::{Head, Token, VERSION};
use crate::text::CodePage;
use crate::{Error, ErrorKind, Op, Options, Result, limits};

#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct JsonOptions {
    #[serde(skip_serializing_if = "Option::is_none")]
    origin: Option<u32>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    entries: Vec<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    table: Option<u8>,
    #[serde(skip_serializing_if = "Option::is_none")]
    code_page: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    command_rows: Vec<String>,
}

/// The JSON up to the first line.
pub(super) fn opening(head: &Head) -> String {
    let Options { origin, entries, table, code_page, command_rows } = head.options.clone();
    let code_page = code_page.map(|code_page| code_page.to_string());
    let options = JsonOptions { origin, entries, table, code_page, command_rows };
    let mut out = format!("{{\"version\":{VERSION},\"format\":");
    push_json_string(head.format.as_deref().unwrap_or_default(), &mut out);
    _ = write!(out, ",\"options\":{}", serde_json::to_string(&options).unwrap_or_default());
    if let Some(part) = &head.part {
        out.push_str(",\"part\":");
        push_json_string(part, &mut out);
    }
    out + ",\"value\":["
}

/// Appends the JSON after the last line.
pub(super) fn push_closing(ops: &[(Op, usize)], out: &mut String) {
    out.push_str("\n],\"ops\":[");
    for (index, (op, offset)) in ops.iter().enumerate() {
        out.push_str(if index == 0 { "\n {\"table\":" } else { ",\n {\"table\":" });
        push_json_string(op.table().name(), out);
        out.push_str(",\"name\":");
        push_json_string(op.name(), out);
        _ = write!(out, ",\"offset\":{offset}}}");
    }
    out.push_str("\n]}\n");
}

/// The lines of a JSON document as a listing.
#[derive(Debug, Default)]
pub(super) struct Lowered {
    pub(super) listing: String,
    /// For each line, its offset in the listing and that of its name in the JSON.
    origins: Vec<(usize, usize)>,
}

impl Lowered {
    /// The offset in the JSON of the line that holds `offset` of the listing.
    pub(super) fn origin(&self, offset: usize) -> usize {
        let after = self.origins.partition_point(|&(start, _)| start <= offset);
        after.checked_sub(1).map_or(0, |line| self.origins[line].1)
    }
}

pub(super) fn lower(json: &str) -> Result<(Head, Lowered)> {
    let mut lowering = Lowering { json, lowered: Lowered::default(), depth: 0, fault: None };
    let mut reader = serde_json::Deserializer::from_str(json);
    let head =
        reader.deserialize_map(Top(&mut lowering)).and_then(|head| reader.end().map(|()| head));
    match head {
        Ok(head) => Ok((head, lowering.lowered)),
        Err(error) => Err(lowering.fault.unwrap_or_else(|| syntax_error(json, &error))),
    }
}

fn syntax_error(json: &str, error: &serde_json::Error) -> Error {
    let lines = json.split_inclusive('\n').take(error.line().saturating_sub(1));
    let offset = lines.map(str::len).sum::<usize>() + error.column().saturating_sub(1);
    let message = error.to_string();
    let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
    Error::new(ErrorKind::Syntax, offset, format!("JSON: {}", crate::text::printable(cause)))
}

struct Lowering<'j> {
    json: &'j str,
    lowered: Lowered,
    depth: usize,
    /// An error of our own, which serde can only carry as text.
    fault: Option<Error>,
}

impl Lowering<'_> {
    fn offset_of(&self, value: &RawValue) -> usize {
        value.get().as_ptr().addr() - self.json.as_ptr().addr()
    }

    fn fail<E: serde::de::Error>(&mut self, error: Error) -> E {
        self.fault = Some(error);
        E::custom("refused")
    }

    /// Appends a line and its block.
    fn push_tree(&mut self, line: &LineValues<'_>) -> Result<()> {
        self.push_line(line)?;
        if let Some(items) = &line.items {
            if self.depth == limits::NESTING {
                return Err(limits::exceeded(
                    self.offset_of(line.name),
                    "nesting",
                    limits::NESTING,
                ));
            }
            self.depth += 1;
            self.lowered.listing.push_str(" {\n");
            items.iter().try_for_each(|item| self.push_tree(item))?;
            self.lowered.listing.push('}');
            self.depth -= 1;
        }
        self.lowered.listing.push('\n');
        Ok(())
    }

    /// Appends a line, without its end.
    fn push_line(&mut self, line: &LineValues<'_>) -> Result<()> {
        self.lowered.origins.push((self.lowered.listing.len(), self.offset_of(line.name)));
        self.push_value(line.name)?;
        for arg in &line.args {
            self.lowered.listing.push(' ');
            self.push_value(arg)?;
        }
        for (key, value) in &line.named {
            self.lowered.listing.push(' ');
            push_word(key, &mut self.lowered.listing);
            self.lowered.listing.push('=');
            self.push_value(value)?;
        }
        Ok(())
    }

    fn push_value(&mut self, value: &RawValue) -> Result<()> {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        struct RawText<'j> {
            hex: &'j str,
        }
        let (json, offset) = (value.get(), self.offset_of(value));
        let wrong = || {
            Error::new(
                ErrorKind::Syntax,
                offset,
                r#"expected a number, a string or {"hex": "..."}"#,
            )
        };
        let out = &mut self.lowered.listing;
        match json.as_bytes() {
            [b'"', inner @ .., b'"'] if !inner.contains(&b'\\') => {
                push_word(&json[1..json.len() - 1], out);
            }
            [b'"', ..] => {
                push_word(&serde_json::from_str::<String>(json).map_err(|_| wrong())?, out)
            }
            [b'{', ..] => {
                let raw = serde_json::from_str::<RawText<'_>>(json).map_err(|_| wrong())?.hex;
                let token = Token { raw, offset, quoted: false, code_page: CodePage::default() };
                out.push('"');
                token.bytes()?.into_iter().for_each(|byte| push_escaped_byte(byte, out));
                out.push('"');
            }
            [b'[' | b'n', ..] => return Err(wrong()),
            _ => out.push_str(json),
        }
        Ok(())
    }
}

/// Visits the whole document.
struct Top<'l, 'j>(&'l mut Lowering<'j>);

impl<'j> Visitor<'j> for Top<'_, 'j> {
    type Value = Head;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the JSON of `opproof decode`")
    }

    fn visit_map<A: MapAccess<'j>>(self, mut map: A) -> Result<Head, A::Error> {
        let (mut head, mut has_version, mut has_value) = (Head::default(), false, false);
        while let Some(key) = map.next_key::<Cow<'_, str>>()? {
            match &*key {
                "version" => {
                    let raw: &RawValue = map.next_value()?;
                    let version = raw
                        .get()
                        .parse()
                        .map_err(|_| A::Error::custom("the version is no number"))?;
                    check_version(version, self.0.offset_of(raw)).map_err(|e| self.0.fail(e))?;
                    has_version = true;
                }
                "format" => head.format = Some(map.next_value()?),
                "part" => head.part = map.next_value()?,
                "options" => {
                    let JsonOptions { origin, entries, table, code_page, command_rows } =
                        map.next_value()?;
                    let code_page = code_page.map(|label| label.parse()).transpose();
                    let code_page = code_page.map_err(A::Error::custom)?;
                    head.options = Options { origin, entries, table, code_page, command_rows };
                }
                "value" if has_value => return Err(A::Error::duplicate_field("value")),
                "value" => {
                    map.next_value_seed(Lines(self.0))?;
                    has_value = true;
                }
                _ => _ = map.next_value::<IgnoredAny>()?,
            }
        }
        match (has_version, has_value) {
            (true, true) => Ok(head),
            (false, _) => Err(A::Error::missing_field("version")),
            (_, false) => Err(A::Error::missing_field("value")),
        }
    }
}

/// Visits a list of lines.
struct Lines<'l, 'j>(&'l mut Lowering<'j>);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct LineValues<'j> {
    #[serde(borrow)]
    name: &'j RawValue,
    #[serde(borrow, default)]
    args: smallvec::SmallVec<[&'j RawValue; 4]>,
    #[serde(borrow, default)]
    named: BTreeMap<&'j str, &'j RawValue>,
    #[serde(borrow, default)]
    items: Option<Vec<LineValues<'j>>>,
}

impl<'j> DeserializeSeed<'j> for Lines<'_, 'j> {
    type Value = ();

    fn deserialize<D: Deserializer<'j>>(self, reader: D) -> Result<(), D::Error> {
        reader.deserialize_seq(self)
    }
}

impl<'j> Visitor<'j> for Lines<'_, 'j> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list of lines")
    }

    fn visit_seq<A: SeqAccess<'j>>(self, mut lines: A) -> Result<(), A::Error> {
        while let Some(line) = lines.next_element()? {
            self.0.push_tree(&line).map_err(|error| self.0.fail(error))?;
        }
        Ok(())
    }
}
