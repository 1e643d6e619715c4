//! Reads the long form: our listing, and the dialects of zzsc, zzre and the database editor.
//!
//! No flag picks the dialect. Each line shows whether dots or spaces separate its arguments, and a
//! name of one character is a command byte.

use opproof_base::listing::{Line, Parser, RawLine, Token};
use opproof_base::{Error, ErrorKind, Result};

use crate::limits;
use crate::model::{Argument, Body, LineEnd, Script, ScriptLine};
use crate::tables::{Animation, Command, Kind, Parameter, SPECS};

#[derive(Default)]
struct Assembler<'a> {
    script: Script<'a>,
    /// Whether zzsc's `EOF` line has been read, after which all is ignored.
    is_over: bool,
}

pub(crate) fn parse<'a>(listing: &mut Parser<'_>) -> Result<Script<'a>> {
    let mut assembler = Assembler::default();
    listing.raw_lines(|_, raw| assembler.take(raw))?;
    Ok(assembler.script)
}

pub(super) fn parse_block<'a, 't>(
    listing: &mut Parser<'t>,
    opening: &mut Line<'t>,
) -> Result<Script<'a>> {
    let mut assembler = Assembler::default();
    listing.raw_block(opening, |_, raw| assembler.take(raw))?;
    Ok(assembler.script)
}

impl Assembler<'_> {
    fn take(&mut self, raw: RawLine<'_>) -> Result<()> {
        if self.is_over {
            return Ok(());
        }
        let mut line = raw.joined_tokens(name_len(raw.text()), b'.')?;
        match line.name() {
            "EOF" => self.is_over = true,
            "nuls" => self.script.nuls += nul_count(line.arg("a count")?)?,
            _ => self.take_line(&mut line)?,
        }
        line.end()
    }

    fn take_line(&mut self, line: &mut Line<'_>) -> Result<()> {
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
                let command = command_of(line)?;
                let as_is = line.named_or("as_is", false, Token::flag)?;
                let first = script.arguments.len();
                while let Some(token) = line.optional_arg() {
                    let parameter = command.parameter(script.arguments.len() - first);
                    script.arguments.push(parse_argument(token, parameter, as_is)?);
                }
                let body = Body::Command(command, first..script.arguments.len());
                script.lines.push(ScriptLine { body, end });
            }
        }
        Ok(())
    }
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
    parameter: &Parameter,
    as_is: bool,
) -> Result<Argument<'a>> {
    let argument = Argument::read(text_without(token, b".\n\r")?.into(), parameter.kind);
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
fn text_without(token: Token<'_>, separators: &[u8]) -> Result<Vec<u8>> {
    let text = token.text()?;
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
