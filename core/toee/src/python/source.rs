//! A script as lines of text, and which of them each top-level function takes.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::ast::{ExprKind, Function, Node, Stmt, StmtKind, walk};
use super::outline::Outline;
use crate::model::line_end::LineEnd;
use opproof_base::{Error, ErrorKind, Result};

#[derive(Debug)]
pub(crate) struct SourceFile {
    lines: Vec<TextLine>,
    outline: OnceLock<Arc<Outline>>,
    /// A replay looks up every function, one by one.
    definitions: OnceLock<Vec<Definition>>,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct TextLine {
    pub(crate) text: Box<[u8]>,
    pub(crate) end: LineEnd,
}

/// A top-level function and its lines, from its first decorator to its last statement.
#[derive(Debug, Clone)]
pub(crate) struct Definition {
    pub(crate) function: Arc<Function>,
    pub(crate) lines: Range<usize>,
}

impl SourceFile {
    pub(crate) fn new(lines: Vec<TextLine>) -> Self {
        Self { lines, outline: OnceLock::new(), definitions: OnceLock::new() }
    }

    pub(crate) fn read(mut bytes: &[u8]) -> Self {
        let mut lines = Vec::new();
        while !bytes.is_empty() {
            let (text, rest) =
                bytes.split_at(memchr::memchr2(b'\n', b'\r', bytes).unwrap_or(bytes.len()));
            let end = LineEnd::at_start(rest);
            lines.push(TextLine { text: text.into(), end });
            bytes = &rest[end.bytes().len()..];
        }
        Self::new(lines)
    }

    pub(crate) fn write(&self, out: &mut Vec<u8>) {
        self.lines.iter().for_each(|line| line.write(out));
    }

    pub(crate) fn lines(&self) -> &[TextLine] {
        &self.lines
    }

    pub(crate) fn outline(&self) -> &Arc<Outline> {
        self.outline.get_or_init(|| {
            let mut bytes = Vec::new();
            self.write(&mut bytes);
            Arc::new(Outline::read(bytes))
        })
    }

    /// The end of its first line, or LF if that has none.
    pub(crate) fn usual_end(&self) -> LineEnd {
        self.lines
            .first()
            .map(|line| line.end)
            .filter(|&end| end != LineEnd::None)
            .unwrap_or_default()
    }

    /// The offset of each line.
    pub(crate) fn starts(&self) -> Vec<usize> {
        let advance =
            |at: &mut usize, line: &TextLine| Some(std::mem::replace(at, *at + line.size()));
        self.lines.iter().scan(0, advance).collect()
    }

    /// The top-level functions in order, without those that a later one of the same name replaces.
    pub(crate) fn definitions(&self) -> &[Definition] {
        self.definitions.get_or_init(|| self.gather_definitions())
    }

    fn gather_definitions(&self) -> Vec<Definition> {
        let (starts, mut names, mut found) = (self.starts(), HashSet::new(), Vec::new());
        let line_of = |offset| starts.partition_point(|&start| start <= offset) - 1;
        for statement in self.outline().body().iter().rev() {
            if let StmtKind::Def { function, .. } = &statement.kind
                && names.insert(&function.name)
            {
                let bytes = extent(statement);
                let lines = line_of(bytes.start)..line_of(bytes.end - 1) + 1;
                found.push(Definition { function: Arc::clone(function), lines });
            }
        }
        found.reverse();
        found
    }

    pub(crate) fn find(&self, name: &str) -> Result<Definition> {
        if let Err(error) = &self.outline().module {
            let message = format!("Python cannot read the script: {}", error.message());
            return Err(Error::new(ErrorKind::Part, 0, message));
        }
        let all = self.definitions();
        all.iter().find(|own| &*own.function.name == name).cloned().ok_or_else(|| {
            let names = all.iter().map(|own| &own.function.name);
            Error::new(
                ErrorKind::Part,
                0,
                Error::unknown_name(0, "function", name, names).message(),
            )
        })
    }

    /// Replaces the function `name` with the one in `edited`, or adds that at the end.
    pub(crate) fn put_function(&mut self, name: &str, edited: &Self) -> Result<()> {
        edited.find(name)?;
        if edited.outline().body().len() > 1 {
            let message = "the listing must hold this one function and no other statement";
            return Err(Error::new(ErrorKind::Part, 0, message));
        }
        self.outline().module.as_ref().map_err(|error| error.clone().within("the script"))?;
        let place = self.find(name).map_or(self.lines.len()..self.lines.len(), |old| old.lines);
        let usual_end = self.usual_end();
        let mut lines = self.lines.clone();
        lines.splice(place, edited.lines.iter().cloned());
        for line in lines.iter_mut().rev().skip(1).filter(|line| line.end == LineEnd::None) {
            line.end = usual_end;
        }
        // The same lines need not be parsed again.
        if lines != self.lines {
            *self = Self::new(lines);
        }
        Ok(())
    }

    /// Where its string literals lie, in order. A `#` in them starts no comment.
    pub(crate) fn strings(&self) -> Vec<Range<usize>> {
        let mut strings = Vec::new();
        walk(self.outline().body(), &mut |node| {
            if let Node::Expr(own) = node
                && matches!(own.kind, ExprKind::Str(_) | ExprKind::Unicode)
            {
                strings.push(own.span.start..own.span.end);
            }
        });
        strings.sort_by_key(|string| string.start);
        strings
    }
}

impl PartialEq for SourceFile {
    fn eq(&self, other: &Self) -> bool {
        self.lines == other.lines
    }
}

impl TextLine {
    pub(crate) fn size(&self) -> usize {
        self.text.len() + self.end.bytes().len()
    }

    pub(crate) fn write(&self, out: &mut Vec<u8>) {
        out.extend_from_slice(&self.text);
        out.extend_from_slice(self.end.bytes());
    }
}

/// The bytes of a statement with all that is in it. Its own span is only its head.
fn extent(statement: &Stmt) -> Range<usize> {
    let mut bytes = statement.span.start..statement.span.end;
    Node::Stmt(statement).walk(&mut |node| {
        let span = node.span();
        bytes = bytes.start.min(span.start)..bytes.end.max(span.end);
    });
    bytes
}
