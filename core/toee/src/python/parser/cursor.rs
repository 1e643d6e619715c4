//! The parser's place among the tokens, and what it knows of the code around that place.

use std::collections::HashSet;

use super::tokenizer::{Kind, Token, Tokenizer, syntax_error};
use crate::limits;
use crate::python::ast::{Expr, ExprKind, Name, Span};
use opproof_base::text::excerpt;
use opproof_base::{Error, Result};

pub(super) struct Parser<'s> {
    source: &'s [u8],
    tokenizer: Tokenizer<'s>,
    /// The next token to be taken.
    pub(super) token: Token,
    /// What [`Self::peek`] gives, which is asked many times for each token.
    peeked: &'s str,
    pub(super) previous: Token,
    /// Every name so far, so that a tree holds each once.
    names: HashSet<Name>,
    depth: usize,
    pub(super) context: Context,
    /// The name of the innermost class around this place.
    pub(super) class: Option<Name>,
    pub(super) futures: Vec<Name>,
    /// Whether only a docstring and future imports have come so far.
    pub(super) allows_futures: bool,
    /// Whether the file says that it is UTF-8.
    pub(super) is_utf8: bool,
}

/// What encloses a statement, up to the nearest function or class.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Context {
    pub(super) in_function: bool,
    pub(super) in_loop: bool,
    /// Whether a `finally` is nearer than any loop.
    pub(super) in_finally: bool,
    /// The offset of a `return` with a value, which a generator must not have.
    pub(super) returned_value: Option<usize>,
}

#[rustfmt::skip]
fn is_keyword(word: &str) -> bool {
    matches!(
        word,
        "and" | "as" | "assert" | "break" | "class" | "continue" | "def" | "del" | "elif" | "else"
            | "except" | "exec" | "finally" | "for" | "from" | "global" | "if" | "import" | "in"
            | "is" | "lambda" | "not" | "or" | "pass" | "print" | "raise" | "return" | "try"
            | "while" | "with" | "yield"
    )
}

/// The text of a token that is a word or a sign, and else nothing.
fn word_or_sign(source: &[u8], Token { kind, span }: Token) -> &str {
    match kind {
        Kind::Word | Kind::Sign => {
            str::from_utf8(&source[span.start..span.end]).unwrap_or_default()
        }
        _ => "",
    }
}

impl<'s> Parser<'s> {
    pub(super) fn new(source: &'s [u8], start: usize) -> Self {
        // The game hands Python a C string.
        let end = memchr::memchr(0, &source[start..]).map_or(source.len(), |len| start + len);
        let mut tokenizer = Tokenizer::new(&source[..end], start);
        let token = tokenizer.next_token();
        Self {
            source,
            tokenizer,
            token,
            peeked: word_or_sign(source, token),
            previous: token,
            names: HashSet::new(),
            depth: 0,
            context: Context::default(),
            class: None,
            futures: Vec::new(),
            allows_futures: true,
            is_utf8: false,
        }
    }

    /// A parser that leaves out the white space at both ends.
    pub(super) fn trimmed(source: &'s [u8]) -> Self {
        let source = source.trim_ascii_end();
        Self::new(source, source.len() - source.trim_ascii_start().len())
    }

    pub(super) fn bytes(&self) -> &'s [u8] {
        &self.source[self.token.span.start..self.token.span.end]
    }

    /// The next token if it is a word or a sign, and else nothing.
    pub(super) fn peek(&self) -> &'s str {
        self.peeked
    }

    pub(super) fn previous_is(&self, sign: &str) -> bool {
        &self.source[self.previous.span.start..self.previous.span.end] == sign.as_bytes()
    }

    pub(super) fn advance(&mut self) {
        self.previous = std::mem::replace(&mut self.token, self.tokenizer.next_token());
        self.peeked = word_or_sign(self.source, self.token);
    }

    /// Takes the next token if it is this word or sign.
    pub(super) fn eat(&mut self, wanted: &str) -> bool {
        let is_there = self.bytes() == wanted.as_bytes();
        if is_there {
            self.advance();
        }
        is_there
    }

    pub(super) fn expect(&mut self, wanted: &str) -> Result<()> {
        if self.eat(wanted) { Ok(()) } else { Err(self.expected(&format!("`{wanted}`"))) }
    }

    pub(super) fn end_of_line(&mut self) -> Result<()> {
        if self.token.kind != Kind::Newline {
            return Err(self.expected("the end of the line"));
        }
        self.advance();
        Ok(())
    }

    pub(super) fn has_future(&self, feature: &str) -> bool {
        self.futures.iter().any(|name| &**name == feature)
    }

    pub(super) fn at_name(&self) -> bool {
        let word = self.peek();
        let is_free_word =
            !is_keyword(word) || (word == "print" && self.has_future("print_function"));
        self.token.kind == Kind::Word && is_free_word
    }

    pub(super) fn name(&mut self) -> Result<Name> {
        if !self.at_name() {
            return Err(self.expected("a name"));
        }
        let written = self.peek();
        self.advance();
        let private = self.class.as_deref().and_then(|class| private_name(class, written));
        let word = private.as_deref().unwrap_or(written);
        if let Some(known) = self.names.get(word) {
            return Ok(known.clone());
        }
        let name = Name::from(word);
        self.names.insert(name.clone());
        Ok(name)
    }

    /// A name that is about to be bound.
    pub(super) fn new_name(&mut self) -> Result<Name> {
        let name = self.name()?;
        check_bindable(&name, self.previous.span.start)?;
        Ok(name)
    }

    /// The span from `start` to the last token that was taken.
    pub(super) fn since(&self, start: Span) -> Span {
        Span { end: self.previous.span.end.max(start.start), ..start }
    }

    pub(super) fn finish(&self, start: Span, kind: ExprKind) -> Expr {
        Expr { span: self.since(start), kind }
    }

    /// Runs `parse` one level deeper in the tree. It may go deeper still with [`Self::descend`].
    pub(super) fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let depth = self.depth;
        self.descend()?;
        let parsed = parse(self);
        self.depth = depth;
        parsed
    }

    pub(super) fn descend(&mut self) -> Result<()> {
        self.depth += 1;
        if self.depth > limits::PYTHON_NESTING {
            let offset = self.token.span.start;
            return Err(limits::exceeded(offset, "nesting in Python", limits::PYTHON_NESTING));
        }
        Ok(())
    }

    /// The error for finding the next token where `wanted` should be.
    pub(super) fn expected(&self, wanted: &str) -> Error {
        let Token { kind, span } = self.token;
        let bracket = self.tokenizer.open_bracket();
        let found = match (kind, &self.tokenizer.error, bracket) {
            (Kind::Broken, Some(error), _) => return error.clone(),
            (Kind::Indent, ..) => return syntax_error(span.start, "unexpected indent"),
            (Kind::End, _, Some(open)) => {
                return syntax_error(open.start, "the bracket is never closed");
            }
            (Kind::Newline, ..) => "the end of the line".to_owned(),
            (Kind::Dedent, ..) => "the end of the block".to_owned(),
            (Kind::End, ..) => "the end".to_owned(),
            _ => format!("`{}`", excerpt(&String::from_utf8_lossy(self.bytes()))),
        };
        let hint = match bracket {
            _ if self.peek() == "=" => "; a comparison is written `==`".to_owned(),
            Some(open) if open.line < span.line => {
                format!("; the bracket in line {} is still open", open.line)
            }
            _ => String::new(),
        };
        syntax_error(span.start, format!("expected {wanted}, but found {found}{hint}"))
    }
}

pub(super) fn check_bindable(name: &str, offset: usize) -> Result<()> {
    match name {
        "None" | "__debug__" => Err(syntax_error(offset, format!("cannot assign to `{name}`"))),
        _ => Ok(()),
    }
}

/// Refuses an expression that cannot be assigned to.
pub(super) fn check_target(target: &Expr) -> Result<()> {
    check_leaves(target, "assign to", &check_bindable)
}

pub(super) fn check_deletable(target: &Expr) -> Result<()> {
    check_leaves(target, "delete", &|_, _| Ok(()))
}

fn check_leaves(
    target: &Expr,
    verb: &str,
    check: &dyn Fn(&str, usize) -> Result<()>,
) -> Result<()> {
    let what = match &target.kind {
        ExprKind::Name(name) | ExprKind::Attribute(_, name) => {
            return check(name, target.span.start);
        }
        ExprKind::Subscript(..) => return Ok(()),
        ExprKind::Tuple(items) if items.is_empty() => "`()`",
        ExprKind::Tuple(items) | ExprKind::List(items) => {
            return items.iter().try_for_each(|item| check_leaves(item, verb, check));
        }
        ExprKind::Call(..) => "a call",
        ExprKind::Compare(..) => "a comparison",
        ExprKind::Int(_) | ExprKind::Float(_) | ExprKind::Str(_) => "a literal",
        _ => "this expression",
    };
    Err(syntax_error(target.span.start, format!("cannot {verb} {what}")))
}

/// What Python makes of a name such as `__cache` within a class: `_Class__cache`.
fn private_name(class: &str, name: &str) -> Option<String> {
    let class = class.trim_start_matches('_');
    let is_private = name.starts_with("__") && !name.ends_with("__") && !class.is_empty();
    is_private.then(|| format!("_{class}{name}"))
}
