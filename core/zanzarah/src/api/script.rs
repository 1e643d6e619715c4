//! A script, and the commands in it.

use std::ops::Range;

use opproof_base::{Codec, Error, ErrorKind, Options, Result};

use crate::formats::Zzs;
use crate::model;
use crate::model::{Body, ScriptLine, Value};
use crate::tables::{Kind, Uid};

/// A script in the form that the database stores. An edit changes only the bytes of its own line.
///
/// ```
/// use opproof_zanzarah::{Argument, Script};
///
/// let mut script = Script::parse("delay.5\nexit")?;
/// assert_eq!(script.commands()[0].arguments(), [Argument::Int(5)]);
/// script.insert_line(2, "givePlayerCards.1.0.8")?;
/// assert_eq!(script.as_bytes(), b"Q.5\n1.1.0.8\n%\n");
/// assert!(script.set_line(1, "delay.soon").is_err());
/// # Ok::<(), opproof_base::Error>(())
/// ```
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Script(Vec<u8>);

/// One line of a script that holds a command.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Command {
    line: usize,
    name: &'static str,
    arguments: Vec<Argument>,
}

/// An argument of a command. Its position decides how it is read.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Argument {
    /// A number, a label or a value of an enumeration.
    Int(i32),
    /// A row of the database.
    Uid(Uid),
    /// The name of an actor or a sound.
    Word(Vec<u8>),
    /// Text that does not parse as what its position calls for.
    Invalid(Vec<u8>),
}

impl Script {
    /// Takes the stored form. Any bytes are a script, though some of its lines may be no commands.
    pub fn from_bytes(bytes: impl Into<Vec<u8>>) -> Self {
        Self(bytes.into())
    }

    /// Reads a listing, such as `say.00001005.1`, and refuses what `opproof encode` refuses.
    pub fn parse(listing: &str) -> Result<Self> {
        Ok(Self(Codec::of::<Zzs>().parse(listing, &Options::default())?.encode()))
    }

    /// Its stored form.
    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }

    /// Its commands in order. Blank lines, and lines that are no command, are left out.
    pub fn commands(&self) -> Vec<Command> {
        let script = model::Script::read(&self.0);
        let command = |(line, stored): (usize, &ScriptLine<'_>)| {
            let Body::Command(command, range) = &stored.body else { return None };
            let arguments = script.arguments(range).iter().enumerate();
            let arguments = arguments
                .map(|(position, stored)| Argument::of(stored, command.parameter(position).kind));
            Some(Command { line, name: command.name(), arguments: arguments.collect() })
        };
        (1..).zip(&script.lines).filter_map(command).collect()
    }

    /// Replaces the line of this number, from 1, with one line of a listing. It keeps its line end.
    pub fn set_line(&mut self, number: usize, listing: &str) -> Result<()> {
        let (body, _) = self.line(number)?;
        self.0.splice(body, stored_line(listing)?);
        Ok(())
    }

    /// Adds one line of a listing, which gets this number. One past the last line appends it. The
    /// new line ends as the script's first line does.
    pub fn insert_line(&mut self, number: usize, listing: &str) -> Result<()> {
        let (new, lines) = (stored_line(listing)?, self.lines());
        let end = lines.first().map(|(_, end)| &self.0[end.clone()]).filter(|end| !end.is_empty());
        let end = end.unwrap_or(b"\n");
        let (offset, bytes) = match lines.last() {
            // The last line has no end, so the new line end goes before the new line.
            Some((_, last)) if number == lines.len() + 1 && last.is_empty() => {
                (last.end, [end, &new].concat())
            }
            last if number == lines.len() + 1 => {
                (last.map_or(0, |(_, last)| last.end), [&new, end].concat())
            }
            _ => (self.line(number)?.0.start, [&new, end].concat()),
        };
        self.0.splice(offset..offset, bytes);
        Ok(())
    }

    /// Removes the line of this number, from 1.
    pub fn remove_line(&mut self, number: usize) -> Result<()> {
        let (body, end) = self.line(number)?;
        self.0.drain(body.start..end.end);
        Ok(())
    }

    /// The bytes of each line's body, and those of its end.
    fn lines(&self) -> Vec<(Range<usize>, Range<usize>)> {
        let (script, mut end) = (model::Script::read(&self.0), 0);
        let spans = |line: &ScriptLine<'_>| {
            let start = end;
            end += script.size_of(line);
            let body_end = end - line.end.bytes().len();
            (start..body_end, body_end..end)
        };
        script.lines.iter().map(spans).collect()
    }

    fn line(&self, number: usize) -> Result<(Range<usize>, Range<usize>)> {
        let lines = self.lines();
        number.checked_sub(1).and_then(|index| lines.get(index)).cloned().ok_or_else(|| {
            let message = format!("there is no line {number}: the script has {}", lines.len());
            Error::new(ErrorKind::Part, 0, message)
        })
    }
}

impl Command {
    /// The number of its line, from 1, as traces and lint give it.
    pub fn line(&self) -> usize {
        self.line
    }

    /// Its long name, such as `givePlayerCards`.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// The arguments that the line has, which may be fewer or more than the command takes.
    pub fn arguments(&self) -> &[Argument] {
        &self.arguments
    }
}

impl Argument {
    fn of(stored: &model::Argument<'_>, kind: Kind) -> Self {
        match stored.value(kind) {
            Some(Value::Int(number)) => Self::Int(number),
            Some(Value::Uid(uid)) => Self::Uid(uid),
            Some(Value::Word(word)) => Self::Word(word.to_vec()),
            None => {
                let mut text = Vec::new();
                stored.encode(&mut text);
                Self::Invalid(text)
            }
        }
    }
}

/// The stored form of a listing of one line, without its line end.
fn stored_line(listing: &str) -> Result<Vec<u8>> {
    let mut script = Script::parse(listing)?;
    match &script.lines()[..] {
        [(body, end)] if end.end == script.0.len() => script.0.truncate(body.end),
        _ => return Err(Error::new(ErrorKind::Syntax, 0, "expected exactly one line")),
    }
    Ok(script.0)
}
