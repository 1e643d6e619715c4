//! Reads the JSON form of a listing, by lowering it to listing lines as it goes by.

use std::borrow::Cow;
use std::fmt;

use serde::de::{
    DeserializeSeed, Error as _, IgnoredAny, MapAccess, SeqAccess, Unexpected, Visitor,
};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use super::atom::{push_escaped_byte, push_word};
use super::head::check_version;
use super::{Head, Token};
use crate::text::CodePage;
use crate::{Error, ErrorKind, Result, limits};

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
    let mut lowering = Lowering { json, ..Lowering::default() };
    let mut reader = serde_json::Deserializer::from_str(json);
    let head = reader
        .deserialize_map(DocumentVisitor(&mut lowering))
        .and_then(|head| reader.end().map(|()| head));
    match head.map_err(|error| syntax_error(json, &error)) {
        Ok(head) => Ok((head, lowering.lowered)),
        Err(error) if lowering.depth > limits::NESTING => {
            Err(limits::exceeded(error.offset(), "nesting", limits::NESTING))
        }
        Err(error) => Err(lowering.fault.unwrap_or(error)),
    }
}

fn syntax_error(json: &str, error: &serde_json::Error) -> Error {
    let lines = json.split_inclusive('\n').take(error.line().saturating_sub(1));
    let offset = lines.map(str::len).sum::<usize>() + error.column().saturating_sub(1);
    let message = error.to_string();
    let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
    Error::new(ErrorKind::Syntax, offset, format!("JSON: {}", crate::text::printable(cause)))
}

#[derive(Default)]
struct Lowering<'j> {
    json: &'j str,
    lowered: Lowered,
    depth: usize,
    /// The values of the lines that are still open, the innermost last.
    args: Vec<&'j RawValue>,
    named: Vec<(&'j str, &'j RawValue)>,
    /// An error of our own, which serde can only carry as text.
    fault: Option<Error>,
}

/// How long each list of a [`Lowering`] was when a line began.
#[derive(Clone, Copy)]
struct LineStart {
    text: usize,
    origins: usize,
    args: usize,
    named: usize,
}

impl Lowering<'_> {
    fn offset_of(&self, value: &RawValue) -> usize {
        value.get().as_ptr().addr() - self.json.as_ptr().addr()
    }

    fn fail<E: serde::de::Error>(&mut self, error: Error) -> E {
        self.fault = Some(error);
        E::custom("refused")
    }

    fn start(&self) -> LineStart {
        let (text, origins) = (self.lowered.listing.len(), self.lowered.origins.len());
        LineStart { text, origins, args: self.args.len(), named: self.named.len() }
    }

    /// Reads a block. An error leaves the depth as it is, which tells whether it was the cause.
    fn nested<T, E>(&mut self, read: impl FnOnce(&mut Self) -> Result<T, E>) -> Result<T, E> {
        self.depth += 1;
        read(self).inspect(|_| self.depth -= 1)
    }

    fn end_line<E>(&mut self, name: &RawValue, start: LineStart, has_block: bool) -> Result<(), E>
    where
        E: serde::de::Error,
    {
        let pushed = match has_block {
            true => self.push_opening(name, start),
            false => self.push_line(name, start),
        };
        self.lowered.listing.push('\n');
        pushed.map_err(|error| self.fail(error))
    }

    /// Appends a line, without its end.
    fn push_line(&mut self, name: &RawValue, start: LineStart) -> Result<()> {
        self.lowered.origins.push((self.lowered.listing.len(), self.offset_of(name)));
        self.push_value(name)?;
        for index in start.args..self.args.len() {
            self.lowered.listing.push(' ');
            self.push_value(self.args[index])?;
        }
        self.named[start.named..].sort_by_key(|&(key, _)| key);
        for index in start.named..self.named.len() {
            let (key, value) = self.named[index];
            if let Some(&(_, again)) = self.named.get(index + 1).filter(|next| next.0 == key) {
                let message = format!("the key `{}` is given twice", crate::text::excerpt(key));
                return Err(Error::new(ErrorKind::Syntax, self.offset_of(again), message));
            }
            self.lowered.listing.push(' ');
            push_word(key, &mut self.lowered.listing);
            self.lowered.listing.push('=');
            self.push_value(value)?;
        }
        self.args.truncate(start.args);
        self.named.truncate(start.named);
        Ok(())
    }

    /// Puts a line before its block. That came first, since keys can be in any order.
    fn push_opening(&mut self, name: &RawValue, start: LineStart) -> Result<()> {
        let block_end = self.lowered.listing.len();
        self.push_line(name, start)?;
        let Lowered { listing, origins } = &mut self.lowered;
        listing.push_str(" {\n");
        let opening = listing.split_off(block_end);
        listing.insert_str(start.text, &opening);
        listing.push('}');
        let origins = &mut origins[start.origins..];
        origins.iter_mut().for_each(|(offset, _)| *offset += opening.len());
        origins.rotate_right(1);
        origins[0].0 = start.text;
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
            [b'"', inner @ .., b'"'] if inner.iter().all(|&byte| byte != b'\\') => {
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

struct DocumentVisitor<'l, 'j>(&'l mut Lowering<'j>);

impl<'j> Visitor<'j> for DocumentVisitor<'_, 'j> {
    type Value = Head;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the JSON of `opproof decode`")
    }

    fn visit_map<A: MapAccess<'j>>(self, mut map: A) -> Result<Head, A::Error> {
        const KEYS: [&str; 5] = ["version", "value", "format", "part", "options"];
        let (mut head, mut seen) = (Head::default(), [false; KEYS.len()]);
        while let Some(key) = map.next_key::<Cow<'_, str>>()? {
            if let Some(index) = KEYS.iter().position(|known| *known == key)
                && std::mem::replace(&mut seen[index], true)
            {
                return Err(A::Error::duplicate_field(KEYS[index]));
            }
            match &*key {
                "version" => {
                    let raw: &RawValue = map.next_value()?;
                    let version = raw
                        .get()
                        .parse()
                        .map_err(|_| A::Error::custom("the version is no number"))?;
                    check_version(version, self.0.offset_of(raw)).map_err(|e| self.0.fail(e))?;
                }
                "format" => head.format = Some(map.next_value()?),
                "part" => head.part = map.next_value()?,
                "options" => head.options = map.next_value()?,
                "value" => _ = map.next_value_seed(AnyValue(LinesVisitor(self.0)))?,
                _ => _ = map.next_value::<IgnoredAny>()?,
            }
        }
        match seen {
            [true, true, ..] => Ok(head),
            [false, ..] => Err(A::Error::missing_field("version")),
            [_, false, ..] => Err(A::Error::missing_field("value")),
        }
    }
}

/// The parts of a line, each of which has a visitor.
#[derive(Clone, Copy, Deserialize)]
#[serde(field_identifier, rename_all = "lowercase")]
enum Key {
    Name,
    Args,
    Named,
    Items,
}

struct LinesVisitor<'l, 'j>(&'l mut Lowering<'j>);
struct LineVisitor<'l, 'j>(&'l mut Lowering<'j>);
struct ArgsVisitor<'l, 'j>(&'l mut Lowering<'j>);
struct NamedVisitor<'l, 'j>(&'l mut Lowering<'j>);

/// Hands the next value to a visitor.
struct AnyValue<V>(V);

impl<'j, V: Visitor<'j>> DeserializeSeed<'j> for AnyValue<V> {
    type Value = V::Value;

    fn deserialize<D: Deserializer<'j>>(self, reader: D) -> Result<V::Value, D::Error> {
        reader.deserialize_any(self.0)
    }
}

impl<'j> Visitor<'j> for LinesVisitor<'_, 'j> {
    /// Whether there is a list, and not `null`.
    type Value = bool;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list of lines")
    }

    fn visit_unit<E: serde::de::Error>(self) -> Result<bool, E> {
        if self.0.depth == 0 { Err(E::invalid_type(Unexpected::Unit, &self)) } else { Ok(false) }
    }

    fn visit_seq<A: SeqAccess<'j>>(self, mut lines: A) -> Result<bool, A::Error> {
        if self.0.depth > limits::NESTING {
            return Err(A::Error::custom("too deep"));
        }
        while lines.next_element_seed(AnyValue(LineVisitor(self.0)))?.is_some() {}
        Ok(true)
    }
}

impl<'j> Visitor<'j> for LineVisitor<'_, 'j> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a line")
    }

    fn visit_map<A: MapAccess<'j>>(self, mut map: A) -> Result<(), A::Error> {
        let (lowering, mut seen) = (self.0, [false; 4]);
        let (start, mut name, mut has_block) = (lowering.start(), None, false);
        while let Some(key) = map.next_key::<Key>()? {
            if std::mem::replace(&mut seen[key as usize], true) {
                let key = ["name", "args", "named", "items"][key as usize];
                return Err(A::Error::duplicate_field(key));
            }
            match key {
                Key::Name => name = Some(map.next_value()?),
                Key::Args => map.next_value_seed(AnyValue(ArgsVisitor(lowering)))?,
                Key::Named => map.next_value_seed(AnyValue(NamedVisitor(lowering)))?,
                Key::Items => {
                    has_block = lowering
                        .nested(|inner| map.next_value_seed(AnyValue(LinesVisitor(inner))))?;
                }
            }
        }
        lowering.end_line(name.ok_or_else(|| A::Error::missing_field("name"))?, start, has_block)
    }

    /// A line may also be a list of its parts in order, of which only the name is needed.
    fn visit_seq<A: SeqAccess<'j>>(self, mut parts: A) -> Result<(), A::Error> {
        let (start, lowering) = (self.0.start(), self.0);
        let name = parts.next_element()?.ok_or_else(|| A::Error::missing_field("name"))?;
        parts.next_element_seed(AnyValue(ArgsVisitor(lowering)))?;
        parts.next_element_seed(AnyValue(NamedVisitor(lowering)))?;
        let block =
            lowering.nested(|inner| parts.next_element_seed(AnyValue(LinesVisitor(inner))))?;
        lowering.end_line(name, start, block == Some(true))
    }
}

impl<'j> Visitor<'j> for ArgsVisitor<'_, 'j> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list of values")
    }

    fn visit_seq<A: SeqAccess<'j>>(self, mut values: A) -> Result<(), A::Error> {
        while let Some(value) = values.next_element()? {
            self.0.args.push(value);
        }
        Ok(())
    }
}

impl<'j> Visitor<'j> for NamedVisitor<'_, 'j> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a map of values")
    }

    fn visit_map<A: MapAccess<'j>>(self, mut map: A) -> Result<(), A::Error> {
        while let Some(pair) = map.next_entry()? {
            self.0.named.push(pair);
        }
        Ok(())
    }
}
