//! The listing of a dialog: a line for each of the NPC's, with the replies indented below it.

use std::collections::HashSet;

use crate::model::dialog::{Content, Dialog, Item, Line, LineEnd, Number, is_ignored};
use crate::tables::dialog::{Bound, Speaker, placeholder_ops};
use opproof_base::listing::{self, Atom, Lister, Parser, Token};
use opproof_base::tree::Mark;
use opproof_base::{ErrorKind, Result};

const LINE_NAMES: [&str; 6] = ["npc_line", "reply", "blank", "ignored", "unloaded", "line_end"];

/// What the text before each field is called, and then the text after the last.
const GAP_NAMES: [&str; Line::FIELDS + 1] = [
    "before",
    "before_text",
    "before_female",
    "before_int",
    "before_test",
    "before_goto",
    "before_effect",
    "after",
];

/// What follows an item, as a listing says it.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Ending {
    Line(LineEnd),
    /// Nothing, as the file ends. If a user adds lines after it, it gets the usual end.
    None,
    /// The next line of dialog, on the same text line.
    Joined,
}

impl Dialog {
    pub(crate) fn show(&self, out: &mut Lister<'_>) {
        let unloaded = || self.unloaded.split_inclusive(|&b| b == b'\n').map(LineEnd::split_off);
        let mut ends = self.items().iter().map(|item| item.end).chain(unloaded().map(|l| l.1));
        let usual = Ending::Line(ends.find_map(|end| end).unwrap_or_default());
        if usual != Ending::Line(LineEnd::default()) {
            out.line("line_end").mark(Mark::Spelling).arg("end", usual.name()).spelling();
        }
        let mut keys = HashSet::new();
        for (index, item) in self.items().iter().enumerate() {
            item.content.show(&mut keys, out);
            let is_last = index + 1 == self.items().len() && self.unloaded.is_empty();
            let no_end = if is_last { Ending::None } else { Ending::Joined };
            item.end.map_or(no_end, Ending::Line).show(usual, out);
            out.size(item.size());
        }
        let mut stop = self.stop();
        out.indent(0);
        for (text, end) in unloaded() {
            out.line("unloaded").about("unloaded text").mark(Mark::Junk);
            out.arg("text", Atom::Text(text)).junk(0..text.len());
            end.map_or(Ending::None, Ending::Line).show(usual, out);
            out.size(text.len() + end.map_or(0, |end| end.bytes().len()));
            if let Some(stop) = stop.take() {
                out.warn(format_args!("loading stops here: {stop}"));
            }
        }
    }

    pub(crate) fn parse(listing: &mut Parser<'_>) -> Result<Self> {
        let mut dialog = Self::default();
        let (mut usual, mut last_ending) = (LineEnd::default(), Ending::Joined);
        listing.lines(|_, line| {
            if line.name() == "line_end" {
                let token = line.arg("lf or crlf")?;
                let Ending::Line(end) = Ending::parse(&token)? else {
                    return Err(token.expected("lf or crlf"));
                };
                usual = end;
                return Ok(());
            }
            if last_ending == Ending::None {
                dialog.end_last_line(usual);
            }
            last_ending = line.named_or("end", Ending::Line(usual), Ending::parse)?;
            dialog.parse_line(line, last_ending)
        })?;
        // The user may have mended the unloaded text, so that it now holds lines.
        if !dialog.unloaded.is_empty() {
            let mut bytes = Vec::new();
            dialog.write(&mut bytes);
            dialog = Self::read(&bytes);
        }
        Ok(dialog)
    }

    fn parse_line(&mut self, line: &mut listing::Line<'_>, ending: Ending) -> Result<()> {
        let end = if let Ending::Line(end) = ending { Some(end) } else { None };
        let content = match line.name() {
            "unloaded" => {
                self.unloaded.extend(line.arg("a text")?.text()?);
                self.unloaded.extend(end.iter().flat_map(|end| end.bytes()));
                return Ok(());
            }
            "npc_line" => Content::Line(Line::parse(line, Speaker::Npc)?),
            "reply" => Content::Line(Line::parse(line, Speaker::Player)?),
            "blank" => Content::Blank(parse_count(line)?),
            "ignored" => Content::Ignored(parse_rest_of_line(&line.arg("a text")?)?.into()),
            _ => return Err(line.unknown("line", LINE_NAMES)),
        };
        if !self.unloaded.is_empty() {
            let message = "only `unloaded` lines can follow one, as the game loads no further";
            return Err(line.error(ErrorKind::Value, message));
        }
        let can_join = matches!(&content, Content::Line(line) if line.gap(Line::AFTER).is_empty());
        if ending == Ending::Joined && !can_join {
            let message = "only a line of dialog with no `after=` can be joined to the next";
            return Err(line.error(ErrorKind::Value, message));
        }
        self.push(Item { content, end });
        Ok(())
    }

    fn end_last_line(&mut self, end: LineEnd) {
        if !self.unloaded.is_empty() {
            self.unloaded.extend_from_slice(end.bytes());
        } else if let Some(item) = self.last_item() {
            item.end = Some(end);
        }
    }
}

impl Content {
    /// `keys` gathers those of the lines so far.
    fn show(&self, keys: &mut HashSet<i32>, out: &mut Lister<'_>) {
        let is_reply = matches!(self, Self::Line(line) if line.speaker() == Speaker::Player);
        out.indent(is_reply.into());
        match self {
            Self::Line(line) => {
                line.show(out);
                if !keys.insert(line.key.value) {
                    out.warn(format_args!("an earlier line has the key {} too", line.key.value));
                }
            }
            Self::Blank(count) => {
                out.line("blank").about("blank line").mark(Mark::Spelling);
                if *count > 1 {
                    out.arg("count", *count).spelling();
                }
            }
            Self::Ignored(text) => {
                out.line("ignored").about("ignored text").mark(Mark::Junk);
                out.arg("text", Atom::Text(text)).junk(0..text.len());
            }
        }
    }
}

impl Line {
    fn show(&self, out: &mut Lister<'_>) {
        let [key, text, female, bound, test, goto, effect] = self.spans();
        let op = self.speaker().op();
        out.line(op.name()).about("line").key(self.key.value).op(op);
        out.arg("key", self.key.value).span(key);
        out.arg("text", Atom::Text(&self.text)).span(text);
        match self.bound() {
            None => {
                out.named_if(self.female != self.text, "female", Atom::Text(&self.female));
                out.span(female);
                out.named_if(!self.test.is_empty(), "speech", Atom::Text(&self.test)).span(test);
            }
            Some(limit) => {
                out.named_if(!self.female.is_empty(), "female", Atom::Text(&self.female));
                out.junk(female);
                out.named_if(limit != Bound::AtLeast(1), limit.op().name(), limit.score());
                out.span(bound).op(limit.op());
                show_code("test", &self.test, out).span(test);
            }
        }
        let target = self.goto.as_ref().map_or(0, |goto| goto.value);
        out.named_if(self.goto.is_some(), "goto", target).span(goto);
        show_code("effect", &self.effect, out).span(effect);
        self.show_oddities(out);

        if let Some(goto) = self.goto() {
            out.op(goto.op());
        }
        if let Some(code) = self.code() {
            out.op(code.op()).comment(code.meaning);
        }
        placeholder_ops(&[&self.text, &self.female]).for_each(|op| _ = out.op(op));
    }

    fn show_oddities(&self, out: &mut Lister<'_>) {
        let numbers = [Some(&self.key), self.bound.as_ref(), self.goto.as_ref()];
        for (name, number) in ["key_spelling", "int_spelling", "goto_spelling"].iter().zip(numbers)
        {
            if let Some(spelling) = number.and_then(|number| number.spelling.as_ref()) {
                out.named(name, Atom::Text(spelling)).spelling();
            }
        }
        if !self.key.has_digits() {
            out.warn("the key is no number, and reads as 0");
        }
        let ends = self.spans().map(|span| span.end + 1);
        for (index, start) in std::iter::once(0).chain(ends).enumerate() {
            if let gap @ [_, ..] = self.gap(index) {
                out.named(GAP_NAMES[index], Atom::Text(gap)).junk(start..start + gap.len());
            }
        }
    }

    fn parse(listed: &mut listing::Line<'_>, speaker: Speaker) -> Result<Self> {
        let mut line = Self::default();
        line.key = spelt(listed.arg("a key")?.int()?, listed.named("key_spelling"))?;
        line.text = parse_field(&listed.arg("a text")?)?;
        let (usual_female, test_name) = match speaker {
            Speaker::Npc => (line.text.clone(), "speech"),
            Speaker::Player => (Box::default(), "test"),
        };
        line.female = listed.named_or("female", usual_female, parse_field)?;
        if speaker == Speaker::Player {
            line.bound = Some(spelt(parse_bound(listed)?, listed.named("int_spelling"))?);
        }
        line.test = listed.named_or(test_name, Box::default(), parse_field)?;
        if let Some(goto) = listed.named("goto") {
            let spelling = listed.named("goto_spelling");
            if let Some(token) = spelling
                && token.text()?.starts_with(b"#")
            {
                return Err(token.error(ErrorKind::Value, "a `#` here would stop the loading"));
            }
            line.goto = Some(spelt(goto.int()?, spelling)?);
        }
        line.effect = listed.named_or("effect", Box::default(), parse_field)?;
        for (index, name) in GAP_NAMES.iter().enumerate() {
            let parse = if index == Self::AFTER { parse_rest_of_line } else { parse_gap };
            line.set_gap(index, &listed.named_or(name, Vec::new(), parse)?);
        }
        Ok(line)
    }
}

impl Ending {
    const ALL: [Self; 4] =
        [Self::Line(LineEnd::Lf), Self::Line(LineEnd::CrLf), Self::None, Self::Joined];

    fn name(self) -> &'static str {
        match self {
            Self::Line(LineEnd::Lf) => "lf",
            Self::Line(LineEnd::CrLf) => "crlf",
            Self::None => "none",
            Self::Joined => "joined",
        }
    }

    fn show(self, usual: Self, out: &mut Lister<'_>) {
        out.named_if(self != usual, "end", self.name()).spelling();
    }

    fn parse(token: &Token<'_>) -> Result<Self> {
        Ok(Self::ALL[token.choose("line end", Self::ALL.map(Self::name))?])
    }
}

/// Adds a test or an effect. The white space around it means nothing.
fn show_code<'o, 's>(name: &str, code: &[u8], out: &'o mut Lister<'s>) -> &'o mut Lister<'s> {
    out.named_if(!code.is_empty(), name, Atom::Text(code)).means(code.trim_ascii().escape_ascii())
}

/// A number, which keeps its spelling as long as that says the same.
fn spelt(value: i32, spelling: Option<Token<'_>>) -> Result<Number> {
    let field = spelling.map(|token| parse_field(&token)).transpose()?;
    let number = field.map(|field| Number::read(&field)).filter(|number| number.value == value);
    Ok(number.unwrap_or(Number::plain(value)))
}

/// The number in the fourth field of a reply.
fn parse_bound(line: &mut listing::Line<'_>) -> Result<i32> {
    let (token, sign) = match (line.named("min_int"), line.named("max_int")) {
        (None, None) => return Ok(1),
        (Some(token), None) => (token, 1),
        (None, Some(token)) => (token, -1),
        (Some(_), Some(token)) => {
            return Err(token.error(ErrorKind::Value, "a reply has only one bound on Intelligence"));
        }
    };
    let score = i64::from(token.int::<u32>()?);
    let number = i32::try_from(sign * score).ok().filter(|&number| number != 0);
    number.ok_or_else(|| token.error(ErrorKind::Range, "a bound is from 1 to 2147483647"))
}

fn parse_count(line: &mut listing::Line<'_>) -> Result<u8> {
    let Some(token) = line.optional_arg() else { return Ok(1) };
    let count = token.int().ok().filter(|&count| count > 0);
    count.ok_or_else(|| token.expected("a count from 1 to 255"))
}

fn parse_field(token: &Token<'_>) -> Result<Box<[u8]>> {
    let text = token.text()?;
    if text.contains(&b'}') {
        return Err(token.error(ErrorKind::Value, "a field cannot hold `}`, which has no escape"));
    }
    Ok(text.into())
}

/// Reads text that a field follows.
fn parse_gap(token: &Token<'_>) -> Result<Vec<u8>> {
    let text = token.text()?;
    if !is_ignored(&text) {
        let message = "this text would start a field, or make a comment of the next";
        return Err(token.error(ErrorKind::Value, message));
    }
    Ok(text)
}

/// Reads text that a line end follows.
fn parse_rest_of_line(token: &Token<'_>) -> Result<Vec<u8>> {
    let text = token.text()?;
    if !is_ignored(&[&text[..], b"\n"].concat()) {
        return Err(token.error(ErrorKind::Value, "a `{` would start a field; put `//` before it"));
    }
    Ok(text)
}
