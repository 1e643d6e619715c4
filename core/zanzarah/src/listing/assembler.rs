//! Reads the long form: our listing, and the dialects of zzsc, zzre and the database editor.
//!
//! No flag picks the dialect. Each line shows whether dots or spaces separate its arguments, and a
//! name of one character is a command byte.

use std::borrow::Cow;

use opproof_base::listing::{Line, Parser, RawLine, Token};
use opproof_base::{Error, ErrorKind, Result, Site};

use crate::install::DialogTable;
use crate::limits;
use crate::model::{Argument, Body, LineEnd, Script, ScriptLine};
use crate::tables::{Animation, Command, Kind, Parameter, SPECS, Uid};

/// The dialog table, once a line has given a text in place.
#[derive(Default)]
pub(super) struct NewTexts(Option<DialogTable>);

struct Assembler<'a, 'n> {
    script: Script<'a>,
    /// The NPC that says the texts which are given in place. It is 0 for a script on its own.
    speaker: Uid,
    texts: &'n mut NewTexts,
    /// Whether zzsc's `EOF` line has been read, after which all is ignored.
    is_over: bool,
}

pub(crate) fn parse<'a>(listing: &mut Parser<'_>) -> Result<Script<'a>> {
    let mut texts = NewTexts::default();
    let mut assembler = Assembler::new(Uid(0), &mut texts);
    listing.raw_lines(|listing, raw| assembler.take(raw, listing.site()))?;
    let script = assembler.script;
    texts.finish(listing)?;
    Ok(script)
}

pub(super) fn parse_block<'a, 't>(
    listing: &mut Parser<'t>,
    opening: &mut Line<'t>,
    speaker: Uid,
    texts: &mut NewTexts,
) -> Result<Script<'a>> {
    let mut assembler = Assembler::new(speaker, texts);
    listing.raw_block(opening, |listing, raw| assembler.take(raw, listing.site()))?;
    Ok(assembler.script)
}

impl NewTexts {
    /// Asks for the dialog table to be written too, if it has gained rows.
    pub(super) fn finish(self, listing: &mut Parser<'_>) -> Result<()> {
        self.0.map_or(Ok(()), |table| table.finish(listing))
    }

    fn uid_of(&mut self, speaker: Uid, text: Token<'_>, site: Site<'_>) -> Result<Uid> {
        let open = || DialogTable::open(site).map_err(|cause| text.error(ErrorKind::Value, cause));
        let table = match &mut self.0 {
            Some(table) => table,
            unopened => unopened.insert(open()?),
        };
        Ok(table.uid_of(speaker, text.text()?))
    }
}

impl<'n> Assembler<'_, 'n> {
    fn new(speaker: Uid, texts: &'n mut NewTexts) -> Self {
        Self { script: Script::default(), speaker, texts, is_over: false }
    }

    fn take(&mut self, raw: RawLine<'_>, site: Site<'_>) -> Result<()> {
        if self.is_over {
            return Ok(());
        }
        let mut line = raw.joined_tokens(name_len(raw.text()), b'.')?;
        match line.name() {
            "EOF" => self.is_over = true,
            "nuls" => self.script.nuls += nul_count(line.arg("a count")?)?,
            _ => self.take_line(&mut line, site)?,
        }
        line.end()
    }

    fn take_line(&mut self, line: &mut Line<'_>, site: Site<'_>) -> Result<()> {
        let script = &mut self.script;
        if script.nuls > 0 {
            return Err(line.error(ErrorKind::Syntax, "no line can follow `nuls`"));
        }
        if script.lines.last().is_some_and(|last| last.end == LineEnd::None) {
            let message = "this line would join the one before it: remove `end=none` there";
            return Err(line.error(ErrorKind::Syntax, message));
        }
        let end = line.named_or("end", LineEnd::Lf, |token| {
            Ok(LineEnd::ALL[token.choose("line end", LineEnd::ALL.map(LineEnd::name))?])
        })?;
        match line.name() {
            "blank" => script.push_copied(b"", end),
            "raw" => script.push_copied(&text_without(line.arg("a text")?, b"\n\r")?, end),
            _ => {
                let (command, first) = (command_of(line)?, script.arguments.len());
                self.take_arguments(command, line, site)?;
                let body = Body::Command(command, first..self.script.arguments.len());
                self.script.lines.push(ScriptLine { body, end });
            }
        }
        Ok(())
    }

    /// A parameter that names a row of dialog can be given as `text="..."`. The plain values then
    /// fill the other parameters.
    fn take_arguments(
        &mut self,
        command: Command,
        line: &mut Line<'_>,
        site: Site<'_>,
    ) -> Result<()> {
        let as_is = line.named_or("as_is", false, Token::flag)?;
        let (mut count, mut has_text) = (0, false);
        loop {
            let parameter = command.parameter(count);
            let text = parameter.takes_text().then(|| line.named(parameter.name)).flatten();
            has_text |= text.is_some();
            let argument = match text {
                Some(text) => Argument::Uid(self.texts.uid_of(self.speaker, text, site)?),
                None => match line.optional_arg() {
                    Some(token) => parse_argument(token, command, parameter, as_is)?,
                    None => break,
                },
            };
            self.script.arguments.push(argument);
            count += 1;
        }
        let mut unfilled = command.spec().parameters.iter().skip(count);
        has_text |= unfilled.any(|p| p.takes_text() && line.named(p.name).is_some());
        if has_text && count != command.needed_arguments() {
            let message = format!(
                "with its text in place, this line is written `{}`",
                form_with_text(command)
            );
            return Err(line.error(ErrorKind::Syntax, message));
        }
        Ok(())
    }
}

/// How a command is written with its texts in place, such as `choice.TARGET text="..."`.
fn form_with_text(command: Command) -> String {
    let parameters = command.spec().parameters.iter().take(command.needed_arguments());
    let plain = parameters
        .clone()
        .filter(|p| !p.takes_text())
        .map(|p| format!(".{}", p.name.to_uppercase()));
    let texts = parameters.filter(|p| p.takes_text()).map(|p| format!(" {}=\"...\"", p.name));
    command.name().to_owned() + &plain.chain(texts).collect::<String>()
}

/// The first character always belongs to the name, as quotes and dots are commands too.
fn name_len(text: &str) -> usize {
    let ends_name = |&(index, c): &(usize, char)| {
        matches!(c, '.' | ' ' | '\t') || text[index..].starts_with("//")
    };
    text.char_indices().skip(1).find(ends_name).map_or(text.len(), |(index, _)| index)
}

fn command_of(line: &Line<'_>) -> Result<Command> {
    let command = match line.name().as_bytes() {
        [byte] => Command::from_byte(*byte),
        _ => Command::from_name(line.name()),
    };
    command.ok_or_else(|| line.unknown("command", SPECS.iter().map(|spec| spec.name)))
}

fn parse_argument<'a>(
    token: Token<'_>,
    command: Command,
    parameter: &Parameter,
    as_is: bool,
) -> Result<Argument<'a>> {
    let word = token.word();
    let is_prose = || {
        !word.starts_with(|c: char| c.is_ascii_digit() || "\\+-".contains(c))
            && Uid::from_hex(word.as_bytes()).is_none()
    };
    let has_text = || command.spec().parameters.iter().any(Parameter::takes_text);
    if !as_is && parameter.kind != Kind::Unknown && is_prose() && has_text() {
        let (name, wanted) = (parameter.name, parameter.kind.looks_like());
        let form = form_with_text(command);
        let message =
            format!("{name} must be {wanted}; to give the words in place, write `{form}`");
        return Err(token.error(ErrorKind::Value, message));
    }
    let argument = Argument::read(&text_without(token, b".\n\r")?, parameter.kind, |text| {
        text.to_vec().into()
    });
    if as_is || argument.value(parameter.kind).is_some() {
        return Ok(argument);
    }
    if parameter.kind == Kind::Animation && token.word().starts_with(char::is_alphabetic) {
        return Animation::parse(token).map(|animation| Argument::Int(animation.0));
    }
    let message = format!("{}; add `as_is=yes` to store it so", argument.complaint(parameter));
    Err(token.error(ErrorKind::Value, message))
}

/// The token's text, which must hold none of the `separators`: the stored form has no escapes.
fn text_without<'t>(token: Token<'t>, separators: &[u8]) -> Result<Cow<'t, [u8]>> {
    let text = token.borrowed_text()?;
    match text.iter().find(|byte| separators.contains(byte)) {
        None => Ok(text),
        Some(byte) => {
            let message = format!("the game would split this text at `{}`", byte.escape_ascii());
            Err(Error::new(ErrorKind::Value, token.offset(), message))
        }
    }
}

fn nul_count(token: Token<'_>) -> Result<usize> {
    match token.int()? {
        count @ ..=limits::RUN_BYTES => Ok(count),
        _ => Err(limits::exceeded(token.offset(), "the bytes of one line", limits::RUN_BYTES)),
    }
}
