//! One line of dialog, decoded into its seven fields.

use std::borrow::Cow;
use std::ops::Range;

use crate::tables::dialog::{Bound, Code, CodeAction, Goto, Speaker};

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Line {
    pub(crate) key: Number,
    pub(crate) text: Box<[u8]>,
    /// What an NPC says to a woman. A reply does not use it.
    pub(crate) female: Box<[u8]>,
    /// The bound on Intelligence, which is never 0. The NPC's lines have none.
    pub(crate) bound: Option<Number>,
    /// On an NPC's line it is never evaluated, and often holds the number of a recording.
    pub(crate) test: Box<[u8]>,
    pub(crate) goto: Option<Number>,
    pub(crate) effect: Box<[u8]>,
    /// The text around the fields, where there is some, by the index of the field that follows.
    gaps: Vec<(usize, Box<[u8]>)>,
}

/// The fields that loading and lint point at, by their index in a line.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Field {
    Key = 0,
    Female = 2,
    Bound = 3,
    Test = 4,
    Goto = 5,
    Effect = 6,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Number {
    pub(crate) value: i32,
    /// The field, unless it is the plain decimal.
    pub(crate) spelling: Option<Box<[u8]>>,
}

impl Line {
    pub(crate) const FIELDS: usize = 7;
    /// The index of the gap between the last field and the end of the text line.
    pub(crate) const AFTER: usize = Self::FIELDS;

    pub(crate) fn from_fields(fields: [&[u8]; Self::FIELDS]) -> Self {
        let [key, text, female, bound, test, goto, effect] = fields;
        let optional = |field: &[u8]| (!field.is_empty()).then(|| Number::read(field));
        Self {
            key: Number::read(key),
            text: text.into(),
            female: female.into(),
            bound: optional(bound),
            test: test.into(),
            goto: optional(goto),
            effect: effect.into(),
            gaps: Vec::new(),
        }
    }

    pub(crate) fn speaker(&self) -> Speaker {
        if self.bound.is_some() { Speaker::Player } else { Speaker::Npc }
    }

    pub(crate) fn bound(&self) -> Option<Bound> {
        self.bound.as_ref().map(|bound| Bound::of(bound.value))
    }

    pub(crate) fn code(&self) -> Option<&'static Code> {
        Code::of(&self.text, self.speaker())
    }

    /// Its goto, if the engine follows it: that of a reply, or of an NPC's line that sells a rumour.
    pub(crate) fn goto(&self) -> Option<Goto> {
        let sells_rumour = self.code().is_some_and(|code| code.action == CodeAction::Rumour);
        let number = self.goto.as_ref().map_or(0, |goto| goto.value);
        (self.speaker() == Speaker::Player || sells_rumour).then(|| Goto::of(number))
    }

    /// Its test, if the engine evaluates one.
    pub(crate) fn test(&self) -> Option<&[u8]> {
        (self.speaker() == Speaker::Player && !is_blank(&self.test)).then_some(&self.test)
    }

    pub(crate) fn effect(&self) -> Option<&[u8]> {
        (!is_blank(&self.effect)).then_some(&self.effect)
    }

    /// Whether a man reads something here and a woman nothing.
    pub(crate) fn is_blank_for_women(&self) -> bool {
        // The engine looks for a code in the text for men, whoever listens.
        let is_plain_npc_line = self.speaker() == Speaker::Npc && self.code().is_none();
        is_plain_npc_line && is_blank(&self.female) && !is_blank(&self.text)
    }

    pub(crate) fn gap(&self, index: usize) -> &[u8] {
        self.gaps.iter().find(|(at, _)| *at == index).map_or(&[], |(_, text)| text)
    }

    /// Sets a gap that is still empty. Gaps must be set from left to right.
    pub(crate) fn set_gap(&mut self, index: usize, text: &[u8]) {
        if !text.is_empty() {
            self.gaps.push((index, text.into()));
        }
    }

    /// Where each field lies within the line, without its braces.
    pub(crate) fn spans(&self) -> [Range<usize>; Self::FIELDS] {
        let (fields, mut end) = (self.fields(), 0);
        std::array::from_fn(|index| {
            let start = end + self.gap(index).len() + 1;
            end = start + fields[index].len() + 1;
            start..end - 1
        })
    }

    pub(crate) fn size(&self) -> usize {
        self.spans()[Field::Effect as usize].end + 1 + self.gap(Self::AFTER).len()
    }

    pub(super) fn write(&self, out: &mut Vec<u8>) {
        for (index, field) in self.fields().iter().enumerate() {
            out.extend_from_slice(self.gap(index));
            out.push(b'{');
            out.extend_from_slice(field);
            out.push(b'}');
        }
        out.extend_from_slice(self.gap(Self::AFTER));
    }

    pub(super) fn fields(&self) -> [Cow<'_, [u8]>; Self::FIELDS] {
        let [bound, goto] = [&self.bound, &self.goto]
            .map(|number| number.as_ref().map_or(Cow::Borrowed(&[][..]), Number::text));
        let [text, female, test, effect] =
            [&self.text, &self.female, &self.test, &self.effect].map(|text| Cow::Borrowed(&**text));
        [self.key.text(), text, female, bound, test, goto, effect]
    }
}

impl Number {
    pub(crate) fn plain(value: i32) -> Self {
        Self { value, spelling: None }
    }

    /// Reads a field as C's `atol` does: the digits at its start, or else 0.
    pub(crate) fn read(field: &[u8]) -> Self {
        let (sign, digits) = signed_digits(field);
        let append = |value: i32, digit: &u8| {
            value.saturating_mul(10).saturating_add(sign * i32::from(digit - b'0'))
        };
        let value = digits.iter().fold(0, append);
        let is_plain = itoa::Buffer::new().format(value).as_bytes() == field;
        Self { value, spelling: (!is_plain).then(|| field.into()) }
    }

    /// Whether its field starts with a number, and does not merely read as 0.
    pub(crate) fn has_digits(&self) -> bool {
        self.spelling.as_ref().is_none_or(|field| !signed_digits(field).1.is_empty())
    }

    fn text(&self) -> Cow<'_, [u8]> {
        match &self.spelling {
            Some(field) => Cow::Borrowed(field),
            None => Cow::Owned(self.value.to_string().into_bytes()),
        }
    }
}

/// The sign, as 1 or -1, and the digits with which a field starts.
fn signed_digits(field: &[u8]) -> (i32, &[u8]) {
    let (sign, rest) = match &field[field.iter().take_while(|&&byte| is_space(byte)).count()..] {
        [b'-', rest @ ..] => (-1, rest),
        [b'+', rest @ ..] | rest => (1, rest),
    };
    (sign, &rest[..rest.iter().take_while(|byte| byte.is_ascii_digit()).count()])
}

fn is_blank(field: &[u8]) -> bool {
    field.iter().all(|&byte| is_space(byte))
}

/// C's `isspace`, which unlike Rust counts the vertical tab.
fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}
