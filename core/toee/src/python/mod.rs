//! What a Python 2 file defines, imports and attaches, learnt from its text. It is never run.

pub(crate) mod ast;
pub(crate) mod engine;
mod lexer;
mod parser;
mod scope;

pub(crate) use ast::walk;
pub(crate) use parser::{line_at, parse_effect, parse_module, parse_test};
pub(crate) use scope::names_in_target;

use std::collections::BTreeSet;

use lexer::Token::{self, Sign, Text, Word};
use lexer::{Lexer, Line};

use crate::tables::event::San;

#[derive(Debug, Default)]
pub(super) struct Outline {
    /// The top-level names that may be callable.
    pub(super) callables: BTreeSet<String>,
    pub(super) imports: Vec<Import>,
    /// The names in `__all__`, to which a star import of this file is limited.
    exports: Option<BTreeSet<String>>,
    /// Each `.scripts[EVENT] = ID` of two literals.
    pub(super) assignments: Vec<Assignment>,
    /// The events that it raises through `object_script_execute`.
    pub(super) raises: BTreeSet<San>,
}

/// What `from module import ...` brings in.
#[derive(Debug)]
pub(super) struct Import {
    /// In lower case, as the game finds files in any case.
    pub(super) module: String,
    /// The name there and the name here, or `None` for `*`.
    pub(super) names: Option<(String, String)>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Assignment {
    pub(super) san: San,
    pub(super) script: i32,
    pub(super) offset: usize,
    /// Counted from 1.
    pub(super) line: usize,
}

impl Outline {
    pub(super) fn read(bytes: &[u8]) -> Self {
        let (mut source, mut lexer, mut line) =
            (Self::default(), Lexer::new(bytes), Line::default());
        // The indentation of the outermost function or class that the line lies in.
        let mut local_from = None;
        while lexer.next_line(&mut line) {
            let Some(&first) = line.tokens.first() else { continue };
            local_from = local_from.filter(|&indent| indent < line.indent);
            if matches!(first, Word("def" | "class")) {
                local_from.get_or_insert(line.indent);
            }
            for statement in line.tokens.split(|&token| token == Sign(b';')) {
                if line.indent == 0 {
                    source.note_definition(statement);
                }
                if local_from.is_none() {
                    source.note_import(statement);
                }
                if line.indent == 0 && local_from.is_some() {
                    break;
                }
            }
            source.note_script_uses(&line);
        }
        source.number_lines(bytes);
        source
    }

    /// Whether a star import of this file would take `name`.
    pub(super) fn exports(&self, name: &str) -> bool {
        self.exports.as_ref().map_or(!name.starts_with('_'), |names| names.contains(name))
    }

    fn note_definition(&mut self, statement: &[Token<'_>]) {
        match *statement {
            [Word("def" | "class"), Word(name), ..] => _ = self.callables.insert(name.to_owned()),
            [Word("del"), Word(name)] => _ = self.callables.remove(name),
            [Word("__all__"), ref rest @ ..] => {
                let names = rest.iter().filter_map(|token| match token {
                    Text(name) => Some(String::from_utf8_lossy(name).into_owned()),
                    _ => None,
                });
                self.exports.get_or_insert_default().extend(names);
            }
            _ => self.note_binding(statement),
        }
    }

    /// Takes `a = b = value`, which makes handlers of other functions.
    fn note_binding(&mut self, statement: &[Token<'_>]) {
        let is_literal = match statement {
            [.., Sign(b'='), Text(_) | Word("None")] => true,
            [.., Sign(b'='), Word(word)] => integer(word).is_some(),
            _ => false,
        };
        let mut rest = statement;
        while let [Word(name), Sign(b'='), value @ ..] = rest {
            if is_literal {
                self.callables.remove(*name);
            } else {
                self.callables.insert((*name).to_owned());
            }
            rest = value;
        }
    }

    fn note_import(&mut self, statement: &[Token<'_>]) {
        let place = |keyword| statement.iter().position(|&token| token == Word(keyword));
        let Some((from, import)) = place("from").zip(place("import")) else { return };
        let path = statement.get(from + 1..import).unwrap_or_default().iter();
        let module: String =
            path.map(|token| if let Word(name) = token { name } else { "." }).collect();
        let module = module.to_ascii_lowercase();
        let is_separator = |token: &Token<'_>| matches!(token, Sign(b',' | b'(' | b')'));
        // A longer name is no file's, and copying it for each name would take quadratic memory.
        let module = &module[..module.len().min(255)];
        for item in statement[import + 1..].split(is_separator) {
            let names = match *item {
                [Sign(b'*')] => None,
                [Word(name)] => Some((name.to_owned(), name.to_owned())),
                [Word(name), Word("as"), Word(alias)] => Some((name.to_owned(), alias.to_owned())),
                _ => continue,
            };
            self.imports.push(Import { module: module.to_owned(), names });
        }
    }

    fn note_script_uses(&mut self, line: &Line<'_>) {
        for (index, &offset) in line.offsets.iter().enumerate() {
            match line.tokens[index..] {
                [Sign(b'.'), Word("scripts"), Sign(b'['), ref rest @ ..] => {
                    let assignment = |(san, script)| Assignment { san, script, offset, line: 0 };
                    self.assignments.extend(literal_assignment(rest).map(assignment));
                }
                [Word("object_script_execute"), Sign(b'('), ref arguments @ ..] => {
                    self.raises.extend(last_argument(arguments).and_then(event_called));
                }
                _ => {}
            }
        }
    }

    fn number_lines(&mut self, bytes: &[u8]) {
        let ends = memchr::memchr2_iter(b'\n', b'\r', bytes);
        let mut ends = ends.filter(|&end| !bytes[end..].starts_with(b"\r\n")).peekable();
        let mut line = 1;
        for assignment in &mut self.assignments {
            while ends.next_if(|&end| end < assignment.offset).is_some() {
                line += 1;
            }
            assignment.line = line;
        }
    }
}

/// The event and the id of `.scripts[EVENT] = ID`. The tokens start after its `[`.
fn literal_assignment(tokens: &[Token<'_>]) -> Option<(San, i32)> {
    let [Word(event), Sign(b']'), Sign(b'='), ref value @ ..] = *unqualified(tokens) else {
        return None;
    };
    let ([Word(id)] | [Word(id), Sign(b';'), ..]) = *value else { return None };
    event_called(event).zip(integer(id))
}

/// Drops the modules before a name, as mods write `consts.sn_use` more often than `sn_use`.
fn unqualified<'t, 's>(mut tokens: &'t [Token<'s>]) -> &'t [Token<'s>] {
    while let [Word(_), Sign(b'.'), rest @ ..] = tokens {
        tokens = rest;
    }
    tokens
}

/// The last argument of a call, if it is a name or a number. The tokens start after the call's `(`.
fn last_argument<'s>(tokens: &[Token<'s>]) -> Option<&'s str> {
    // Real calls are short, and a bound keeps a line of open calls from taking quadratic time.
    const LONGEST_CALL: usize = 64;
    let mut depth = 1;
    let end = tokens.iter().take(LONGEST_CALL).position(|token| {
        depth += i32::from(*token == Sign(b'(')) - i32::from(*token == Sign(b')'));
        depth == 0
    })?;
    let last = tokens[..end].rsplit(|&token| token == Sign(b',')).next()?;
    if let [Word(word)] = *unqualified(last) { Some(word) } else { None }
}

/// The event that a number, `san_x` or a mod's own constant `sn_x` stands for.
fn event_called(word: &str) -> Option<San> {
    match word.strip_prefix("sn_") {
        Some(name) => San::named(&format!("san_{name}")),
        None => San::named(word).or_else(|| San::from_number(integer(word)?.try_into().ok()?)),
    }
}

/// The value of a literal. In Python 2 a leading zero means octal.
fn integer(word: &str) -> Option<i32> {
    let word = word.strip_suffix(['l', 'L']).unwrap_or(word);
    match word.as_bytes() {
        [b'0', b'x' | b'X', ..] => i32::from_str_radix(&word[2..], 16).ok(),
        [b'0', ..] => i32::from_str_radix(word, 8).ok(),
        _ => word.parse().ok(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check_defines(source: &[u8], expected: &[&str]) {
        assert_eq!(Vec::from_iter(Outline::read(source).callables), expected);
    }

    #[test]
    fn only_top_level_definitions_count() {
        check_defines(b"def a(x):\n\tdef b(): pass\nclass C:\n  def d(s): pass\n", &["C", "a"]);
        check_defines(b"if 0:\n def a(): pass\n\x0Cdef b(): c = d; e = f", &["b"]);
    }

    #[test]
    fn comments_and_strings_define_nothing() {
        check_defines(b"#def a(): pass\n'''\ndef b(): '\n'''\ndef c(): pass", &["c"]);
        check_defines(b"print 'x\\\ndef a(): pass'\nprint r\"\\\"\" # '''\ndef b(): pass", &["b"]);
        check_defines(b"print ur\"\"\"\\\"\"\"\ndef a(): pass\n\"\"\"\n", &[]);
    }

    #[test]
    fn any_line_ends_and_bytes_are_read() {
        check_defines(
            b"\xEF\xBB\xBFdef a(): 1\r# \xE9\xFF\rdef \\\r\n b(): 2\r\ndef c",
            &["a", "b", "c"],
        );
    }

    #[test]
    fn an_open_quote_or_bracket_hides_no_later_definition() {
        check_defines(b"print 'x\ndef a(): f(\ndef b(): pass", &["a", "b"]);
    }

    #[test]
    fn a_name_bound_to_a_literal_is_not_callable() {
        check_defines(b"a = b = other\nc = 1\ndef d(): pass\nd = None\ne == f", &["a", "b"]);
    }

    #[test]
    fn imports_count_outside_functions() {
        let source = Outline::read(
            b"import x; from A import *\ntry:\n from b.c import (d,\n e as f)\ndef g():\n from h import *",
        );
        let imports = source.imports.iter().map(|i| (&*i.module, i.names.as_ref().map(|n| &*n.1)));
        assert_eq!(Vec::from_iter(imports), [("a", None), ("b.c", Some("d")), ("b.c", Some("f"))]);
    }

    #[test]
    fn only_literal_assignments_attach() {
        let source = Outline::read(
            b"o.scripts[sn_use] = 7\r\n\to.scripts[12] = 010; o.scripts[san_join]=0 # off\r\
              o.scripts[sn_use] == 8\no.scripts[x] = 9\no.scripts[1] = 5 + n\n# o.scripts[1] = 6",
        );
        let found = source.assignments.iter().map(|a| (a.san.name(), a.script, a.line));
        assert_eq!(
            Vec::from_iter(found),
            [("san_use", 7, 1), ("san_dying", 8, 2), ("san_join", 0, 2)]
        );
    }

    #[test]
    fn an_event_may_be_named_with_its_module() {
        let source = Outline::read(
            b"if a: b.c().scripts[ consts.sn_get ] = 7\no.scripts[toee.san_use] = consts.ID\n\
              o.scripts[1 + toee.san_use] = 8\no.object_script_execute(p[0], my.consts.sn_hit)",
        );
        let found = source.assignments.iter().map(|a| (a.san.name(), a.script));
        assert_eq!(Vec::from_iter(found), [("san_get", 7)]);
        assert_eq!(Vec::from_iter(source.raises.iter().map(|san| san.name())), ["san_hit"]);
    }

    #[test]
    fn raised_events_are_found() {
        let source = Outline::read(b"o.object_script_execute(f(a, 1), sn_bust)\ng(a, sn_hit)");
        assert_eq!(Vec::from_iter(source.raises.iter().map(|san| san.name())), ["san_bust"]);
    }
}
