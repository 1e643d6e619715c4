//! Scripts as the database stores them: lines of a command byte and arguments after dots.

use std::borrow::Cow;
use std::ops::Range;

use opproof_base::bytes::Put;

use super::argument::Argument;
use crate::tables::Command;

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Script<'a> {
    pub(crate) lines: Vec<ScriptLine<'a>>,
    /// The arguments of all lines, so that a line needs no allocation.
    pub(crate) arguments: Vec<Argument<'a>>,
    /// The NULs after the last line. In a cell, the one that ends every string is not counted.
    pub(crate) nuls: usize,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct ScriptLine<'a> {
    pub(crate) body: Body<'a>,
    pub(crate) end: LineEnd,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Body<'a> {
    Blank,
    /// A command, and its range of [`Script::arguments`].
    Command(Command, Range<usize>),
    /// A line that does not fit the grammar.
    Raw(Cow<'a, [u8]>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum LineEnd {
    Lf,
    CrLf,
    Cr,
    None,
}

impl<'a> Script<'a> {
    /// Reads any bytes: what does not fit the grammar is kept as raw lines.
    pub(crate) fn read(bytes: &'a [u8]) -> Self {
        let nuls = bytes.iter().rev().take_while(|&&byte| byte == 0).count();
        let count = |byte| bytes.iter().filter(|&&other| other == byte).count();
        let (lines, arguments) =
            (Vec::with_capacity(count(b'\n')), Vec::with_capacity(count(b'.')));
        let mut script = Self { lines, arguments, nuls };
        let mut rest = &bytes[..bytes.len() - nuls];
        while !rest.is_empty() {
            let len =
                rest.iter().position(|byte| matches!(byte, b'\n' | b'\r')).unwrap_or(rest.len());
            let end = match rest[len..] {
                [] => LineEnd::None,
                [b'\r', b'\n', ..] => LineEnd::CrLf,
                [b'\r', ..] => LineEnd::Cr,
                _ => LineEnd::Lf,
            };
            script.push_stored(&rest[..len], end, Cow::Borrowed);
            rest = &rest[len + end.bytes().len()..];
        }
        script
    }

    pub(crate) fn encode(&self, out: &mut Vec<u8>) {
        for line in &self.lines {
            match &line.body {
                Body::Blank => {}
                Body::Raw(text) => out.put(text),
                Body::Command(command, arguments) => {
                    out.push(command.spec().byte);
                    for argument in self.arguments(arguments) {
                        out.push(b'.');
                        argument.encode(out);
                    }
                }
            }
            out.put(line.end.bytes());
        }
        out.resize(out.len() + self.nuls, 0);
    }

    pub(crate) fn arguments(&self, range: &Range<usize>) -> &[Argument<'a>] {
        &self.arguments[range.clone()]
    }

    pub(crate) fn into_owned(self) -> Script<'static> {
        let own_line = |ScriptLine { body, end }| {
            let body = match body {
                Body::Blank => Body::Blank,
                Body::Command(command, arguments) => Body::Command(command, arguments),
                Body::Raw(text) => Body::Raw(text.into_owned().into()),
            };
            ScriptLine { body, end }
        };
        let lines = self.lines.into_iter().map(own_line).collect();
        let arguments = self.arguments.into_iter().map(Argument::into_owned).collect();
        Script { lines, arguments, nuls: self.nuls }
    }

    /// Whether it has nothing to run.
    pub(crate) fn is_empty(&self) -> bool {
        self.lines.iter().all(|line| line.body == Body::Blank)
    }

    /// Says that an editor has saved it in an encoding that the game does not read.
    pub(crate) fn encoding_complaint(&self) -> Option<&'static str> {
        match &self.lines.first()?.body {
            Body::Raw(text) => encoding_complaint(text),
            _ => None,
        }
    }

    /// The bytes of a line, with its end.
    pub(crate) fn size_of(&self, line: &ScriptLine<'_>) -> usize {
        let body = match &line.body {
            Body::Blank => 0,
            Body::Raw(text) => text.len(),
            Body::Command(_, arguments) => {
                1 + self.arguments(arguments).iter().map(|a| 1 + a.size()).sum::<usize>()
            }
        };
        body + line.end.bytes().len()
    }

    pub(crate) fn size(&self) -> usize {
        self.lines.iter().map(|line| self.size_of(line)).sum::<usize>() + self.nuls
    }

    /// Adds a line in stored form. `keep` borrows or copies the pieces of `text` that are kept.
    fn push_stored<'t>(
        &mut self,
        text: &'t [u8],
        end: LineEnd,
        keep: fn(&'t [u8]) -> Cow<'a, [u8]>,
    ) {
        // The first byte is the command even if it is a dot, so it is taken before splitting.
        let body = match text.split_first().map(|(&byte, rest)| (Command::from_byte(byte), rest)) {
            None => Body::Blank,
            Some((Some(command), rest @ ([] | [b'.', ..]))) => {
                let first = self.arguments.len();
                let texts = rest.split(|&byte| byte == b'.').skip(1).enumerate();
                self.arguments.extend(texts.map(|(position, text)| {
                    Argument::read(text, command.parameter(position).kind, keep)
                }));
                Body::Command(command, first..self.arguments.len())
            }
            Some(_) => Body::Raw(keep(text)),
        };
        self.lines.push(ScriptLine { body, end });
    }

    pub(crate) fn push_copied(&mut self, text: &[u8], end: LineEnd) {
        self.push_stored(text, end, |piece| piece.to_vec().into());
    }
}

impl LineEnd {
    pub(crate) const ALL: [Self; 4] = [Self::Lf, Self::CrLf, Self::Cr, Self::None];

    pub(crate) fn bytes(self) -> &'static [u8] {
        match self {
            Self::Lf => b"\n",
            Self::CrLf => b"\r\n",
            Self::Cr => b"\r",
            Self::None => b"",
        }
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Lf => "lf",
            Self::CrLf => "crlf",
            Self::Cr => "cr",
            Self::None => "none",
        }
    }
}

/// Why a raw line is no command.
pub(crate) fn raw_complaint(text: &[u8]) -> String {
    if let Some(complaint) = encoding_complaint(text) {
        return complaint.to_owned();
    }
    let word = text.trim_ascii_start().split(|byte| matches!(byte, b'.' | b' ')).next();
    let long = word.and_then(|word| Command::from_name(str::from_utf8(word).ok()?));
    let first = text.first().copied().unwrap_or_default();
    match (long, Command::from_byte(first)) {
        (Some(command), _) => {
            let (name, short) = (command.name(), char::from(command.spec().byte));
            format!("{name} is a long name, and the game reads only the stored form `{short}`")
        }
        (None, Some(command)) => {
            format!("junk follows `{}` ({}) in place of a dot", char::from(first), command.name())
        }
        (None, None) => format!("`{}` is no command", first.escape_ascii()),
    }
}

fn encoding_complaint(line: &[u8]) -> Option<&'static str> {
    let pairs = line.as_chunks::<2>().0;
    let all_pairs = |nul: usize| pairs.iter().all(|pair| pair[nul] == 0 && pair[1 - nul] != 0);
    let is_utf_16 = matches!(line, [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..])
        || (!pairs.is_empty() && (all_pairs(0) || all_pairs(1)));
    if is_utf_16 {
        Some("the script is in UTF-16, which the game does not read; save it as ANSI")
    } else if line.starts_with(b"\xEF\xBB\xBF") {
        Some(
            "the script starts with a UTF-8 byte order mark, which is no command; save it as ANSI or without the mark",
        )
    } else {
        None
    }
}
