//! What a line of dialog can be: its kind, its Intelligence bound, its goto and its text code.

use opproof_base::{Behaviour, Op, Row, Table};

/// The replies that the dialog window has room for.
pub(crate) const REPLY_ROOM: usize = 5;

/// The keys that the engine looks up by itself, to replace its stock greetings and remarks.
pub(crate) const ENGINE_KEYS: std::ops::RangeInclusive<i32> = 10_000..=12_059;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Speaker {
    Npc,
    Player,
}

/// Which players a reply is offered to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Bound {
    AtLeast(u32),
    AtMost(u32),
}

/// Where a conversation goes after a reply.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Goto {
    Line(i32),
    /// The effect of the line there does not run.
    LineWithoutEffect(i32),
    End,
}

/// A letter and a colon that stand in place of a line's text, or at its start.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Code {
    pub(crate) letter: u8,
    pub(crate) name: &'static str,
    /// Whose lines can have it, if not everyone's.
    speaker: Option<Speaker>,
    /// Whether text may follow it.
    is_prefix: bool,
    pub(crate) action: CodeAction,
    pub(crate) meaning: &'static str,
}

/// What the engine does at a code.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum CodeAction {
    /// It picks the wording.
    Wording,
    Barter,
    /// It sells a rumour and follows the goto, also on an NPC's line.
    Rumour,
    /// The code is left from Arcanum.
    Unknown,
}

/// The names that are filled in where a text has them between two `@`.
pub(crate) const PLACEHOLDERS: [(&str, &str); 2] =
    [("@pcname@", "the player's name"), ("@npcname@", "the NPC's name")];

const NPC: Option<Speaker> = Some(Speaker::Npc);
const PLAYER: Option<Speaker> = Some(Speaker::Player);

pub(crate) static CODES: [Code; 13] = [
    prefix(b'G', "greeting", NPC, CodeAction::Wording, "a stock greeting"),
    prefix(b'R', "rumour", None, CodeAction::Rumour, "sells a rumour"),
    prefix(b'B', "barter", PLAYER, CodeAction::Barter, "opens barter"),
    stock(b'A', "stock_a"),
    stock(b'E', "stock_e"),
    stock(b'F', "stock_f"),
    stock(b'K', "stock_k"),
    stock(b'N', "stock_n"),
    stock(b'S', "stock_s"),
    stock(b'Y', "stock_y"),
    prefix(b'C', "arcanum_c", PLAYER, CodeAction::Unknown, "left from Arcanum"),
    prefix(b'Q', "arcanum_q", PLAYER, CodeAction::Unknown, "left from Arcanum"),
    prefix(b'M', "arcanum_m", NPC, CodeAction::Unknown, "left from Arcanum"),
];

/// The name, the field and the meaning of the rows for kinds, bounds and gotos, in that order.
const FIELD_ROWS: [(&str, &str, &str); 7] = [
    ("npc_line", "field 4 is empty", "runs its effect, shows its text and offers its replies"),
    ("reply", "field 4 is not 0", "if it is chosen, runs its effect and follows its goto"),
    ("min_int", "field 4 is above 0", "the reply needs at least this Intelligence"),
    ("max_int", "field 4 is below 0", "the reply needs at most this Intelligence, negated"),
    (GOTO_WAYS[0], "field 6 is above 0", "goes to that key"),
    (GOTO_WAYS[1], "field 6 is below 0", "goes to that key, negated, and skips its effect"),
    (GOTO_WAYS[2], "field 6 is 0 or empty", "ends the conversation"),
];
const FIRST_BOUND_ROW: usize = 2;
const FIRST_GOTO_ROW: usize = 4;
const FIRST_CODE_ROW: usize = FIELD_ROWS.len();

const GOTO_WAYS: [&str; 3] = ["goto", "goto_without_effect", "goto_end"];

pub(crate) static DIALOG_LINES: Table = Table::new("toee-dialog", || {
    let fields = FIELD_ROWS.iter().map(|&(name, field, meaning)| (name, field.to_owned(), meaning));
    let codes = CODES.iter().map(|code| (code.name, code.layout(), code.meaning));
    let placeholders = PLACEHOLDERS.iter().map(|&(placeholder, meaning)| {
        (placeholder.trim_matches('@'), format!("a text holds {placeholder}"), meaning)
    });
    let row = |(index, (name, layout, summary)): (usize, (&str, String, &str))| {
        // Only lines are steps. The other rows are what a line is made of.
        let behaviour = if index < FIRST_BOUND_ROW { Behaviour::Modelled } else { Behaviour::Data };
        let mut row = Row::new(name, index as u32, behaviour);
        (row.layout, row.summary) = (layout, summary.to_owned());
        if index == Speaker::Player as usize {
            row.ways = &GOTO_WAYS;
        }
        row
    };
    fields.chain(codes).chain(placeholders).enumerate().map(row).collect()
});

impl Speaker {
    pub(crate) fn op(self) -> Op {
        DIALOG_LINES.op(self as usize)
    }
}

impl Bound {
    /// The bound that a field's number stands for.
    pub(crate) fn of(number: i32) -> Self {
        let score = number.unsigned_abs();
        if number < 0 { Self::AtMost(score) } else { Self::AtLeast(score) }
    }

    pub(crate) fn allows(self, intelligence: u32) -> bool {
        match self {
            Self::AtLeast(score) => intelligence >= score,
            Self::AtMost(score) => intelligence <= score,
        }
    }

    pub(crate) fn score(self) -> u32 {
        let (Self::AtLeast(score) | Self::AtMost(score)) = self;
        score
    }

    pub(crate) fn op(self) -> Op {
        DIALOG_LINES.op(FIRST_BOUND_ROW + usize::from(matches!(self, Self::AtMost(_))))
    }
}

impl Goto {
    /// The goto that a field's number stands for.
    pub(crate) fn of(number: i32) -> Self {
        match number {
            0 => Self::End,
            1.. => Self::Line(number),
            _ => Self::LineWithoutEffect(number.saturating_neg()),
        }
    }

    /// The key that it leads to.
    pub(crate) fn key(self) -> Option<i32> {
        match self {
            Self::Line(key) | Self::LineWithoutEffect(key) => Some(key),
            Self::End => None,
        }
    }

    /// Its row, whose name is also the way that a reply takes.
    pub(crate) fn op(self) -> Op {
        DIALOG_LINES.op(match self {
            Self::Line(_) => FIRST_GOTO_ROW,
            Self::LineWithoutEffect(_) => FIRST_GOTO_ROW + 1,
            Self::End => FIRST_GOTO_ROW + 2,
        })
    }
}

impl Code {
    /// The code of a text, in any letter case.
    pub(crate) fn of(text: &[u8], speaker: Speaker) -> Option<&'static Self> {
        let [letter, b':', rest @ ..] = text else { return None };
        let code = CODES.iter().find(|code| code.letter.eq_ignore_ascii_case(letter))?;
        (code.suits(speaker) && (code.is_prefix || rest.is_empty())).then_some(code)
    }

    pub(crate) fn suits(&self, speaker: Speaker) -> bool {
        self.speaker.is_none_or(|own| own == speaker)
    }

    pub(crate) fn op(&self) -> Op {
        DIALOG_LINES.op(FIRST_CODE_ROW + CODES.iter().take_while(|&code| code != self).count())
    }

    fn layout(&self) -> String {
        let whose = match self.speaker {
            NPC => "an NPC's text",
            PLAYER => "a reply's text",
            None => "any text",
        };
        let verb = if self.is_prefix { "starts with" } else { "is" };
        format!("{whose} {verb} {}:", char::from(self.letter))
    }
}

/// The rows of the placeholders that any of the `texts` holds.
pub(crate) fn placeholder_ops(texts: &[&[u8]]) -> impl Iterator<Item = Op> {
    let is_held = |placeholder: &str| {
        texts.iter().any(|text| memchr::memmem::find(text, placeholder.as_bytes()).is_some())
    };
    let rows = (FIRST_CODE_ROW + CODES.len()..).zip(PLACEHOLDERS);
    rows.filter(move |(_, (placeholder, _))| is_held(placeholder))
        .map(|(row, _)| DIALOG_LINES.op(row))
}

const fn prefix(
    letter: u8,
    name: &'static str,
    speaker: Option<Speaker>,
    action: CodeAction,
    meaning: &'static str,
) -> Code {
    Code { letter, name, speaker, is_prefix: true, action, meaning }
}

/// A reply whose wording the engine picks from `mes/gd_*.mes`.
const fn stock(letter: u8, name: &'static str) -> Code {
    Code { is_prefix: false, ..prefix(letter, name, PLAYER, CodeAction::Wording, "stock wording") }
}
