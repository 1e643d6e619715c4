//! Atoms, what follows them, and lists of expressions.

use std::collections::HashSet;

use super::cursor::{Parser, check_bindable, check_target};
use super::literals::{self, StringLiteral};
use super::operators::Level;
use super::tokenizer::{Kind, syntax_error};
use crate::python::ast::{
    Argument, ArgumentKind, Clause, Comprehension, ComprehensionKind, Expr, ExprKind, Span,
};
use opproof_base::Result;

/// CPython's own limit on the arguments that a call spells out.
const ARGUMENTS: usize = 255;

type Rule<'s> = fn(&mut Parser<'s>) -> Result<Expr>;

impl<'s> Parser<'s> {
    /// Any one expression. The grammar calls it a test.
    pub(super) fn test(&mut self) -> Result<Expr> {
        if self.peek() == "lambda" {
            return self.lambda(Self::test);
        }
        let start = self.token.span;
        let then = self.operation(Level::Or)?;
        if self.peek() == "if" { self.conditional(start, then) } else { Ok(then) }
    }

    fn conditional(&mut self, start: Span, then: Expr) -> Result<Expr> {
        self.advance();
        let test = Box::new(self.operation(Level::Or)?);
        self.expect("else")?;
        let otherwise = Box::new(self.nested(Self::test)?);
        Ok(self.finish(start, ExprKind::Conditional { test, then: Box::new(then), otherwise }))
    }

    /// An expression that an `if` of a comprehension may follow.
    fn unconditional_test(&mut self) -> Result<Expr> {
        match self.peek() {
            "lambda" => self.lambda(Self::unconditional_test),
            _ => self.operation(Level::Or),
        }
    }

    /// An expression that `in` may follow.
    pub(super) fn arithmetic(&mut self) -> Result<Expr> {
        self.operation(Level::BitOr)
    }

    /// One expression, or a tuple with no brackets.
    pub(super) fn test_list(&mut self) -> Result<Expr> {
        self.one_or_tuple(Self::test)
    }

    /// The target of a `for`.
    pub(super) fn loop_target(&mut self) -> Result<Expr> {
        let target = self.one_or_tuple(Self::arithmetic)?;
        check_target(&target)?;
        self.expect("in")?;
        Ok(target)
    }

    pub(super) fn yield_or_test_list(&mut self) -> Result<Expr> {
        let start = self.token.span;
        if !self.eat("yield") {
            return self.test_list();
        }
        if !self.context.in_function {
            return Err(syntax_error(start.start, "`yield` outside a function"));
        }
        let value = self.at_expression().then(|| self.test_list()).transpose()?;
        Ok(self.finish(start, ExprKind::Yield(value.map(Box::new))))
    }

    pub(super) fn at_expression(&self) -> bool {
        matches!(self.token.kind, Kind::Number | Kind::Text)
            || matches!(self.peek(), "(" | "[" | "{" | "`" | "-" | "+" | "~" | "not" | "lambda")
            || self.at_name()
    }

    fn one_or_tuple(&mut self, item: Rule<'s>) -> Result<Expr> {
        let start = self.token.span;
        let first = item(self)?;
        if self.peek() != "," {
            return Ok(first);
        }
        let items = self.more_items(first, item)?;
        Ok(self.finish(start, ExprKind::Tuple(items)))
    }

    /// `first` and the items after it. A comma may follow the last.
    pub(super) fn more_items(&mut self, first: Expr, item: Rule<'s>) -> Result<Vec<Expr>> {
        let mut items = vec![first];
        while self.eat(",") && self.at_expression() {
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// An atom with its attributes, calls and subscripts.
    pub(super) fn primary(&mut self) -> Result<Expr> {
        let start = self.token.span;
        let mut value = self.atom()?;
        while let sign @ ("." | "(" | "[") = self.peek() {
            self.descend()?;
            self.advance();
            let kind = self.trailer(sign, Box::new(value))?;
            value = self.finish(start, kind);
        }
        Ok(value)
    }

    fn trailer(&mut self, sign: &str, value: Box<Expr>) -> Result<ExprKind> {
        Ok(match sign {
            "." => ExprKind::Attribute(value, self.name()?),
            "(" => ExprKind::Call(value, self.arguments()?),
            _ => ExprKind::Subscript(value, Box::new(self.subscripts()?)),
        })
    }

    fn atom(&mut self) -> Result<Expr> {
        let start = self.token.span;
        let kind = match self.peek() {
            "(" => return self.parenthesized(),
            "[" => self.list(),
            "{" => self.dictionary_or_set(),
            "`" => self.backquoted(),
            _ => self.name_or_literal(),
        };
        Ok(self.finish(start, kind?))
    }

    fn name_or_literal(&mut self) -> Result<ExprKind> {
        match self.token.kind {
            Kind::Number => {
                let number = literals::number(self.bytes(), false);
                self.advance();
                Ok(number)
            }
            Kind::Text => self.strings(),
            _ if self.at_name() => self.name().map(ExprKind::Name),
            _ => Err(self.expected("a value")),
        }
    }

    /// Strings that stand side by side, which Python joins.
    fn strings(&mut self) -> Result<ExprKind> {
        let (mut bytes, mut is_unicode, mut has_high_bytes) = (Vec::new(), false, false);
        while self.token.kind == Kind::Text {
            let refuse = |cause| syntax_error(self.token.span.start, cause);
            let literal = StringLiteral::new(self.bytes(), self.has_future("unicode_literals"));
            let joined_so_far = bytes.len();
            literal.append_to(&mut bytes).map_err(refuse)?;
            if literal.is_unicode && self.is_utf8 && str::from_utf8(self.bytes()).is_err() {
                return Err(refuse("this Unicode string is not UTF-8, as the file says it is"));
            }
            is_unicode |= literal.is_unicode;
            has_high_bytes |= !literal.is_unicode && !bytes[joined_so_far..].is_ascii();
            if is_unicode && has_high_bytes {
                return Err(refuse("only a string of ASCII can be joined to a Unicode string"));
            }
            self.advance();
        }
        Ok(if is_unicode { ExprKind::Unicode } else { ExprKind::Str(bytes.into()) })
    }

    fn parenthesized(&mut self) -> Result<Expr> {
        let start = self.token.span;
        self.advance();
        let kind = match self.peek() {
            ")" => ExprKind::Tuple(Vec::new()),
            "yield" => self.yield_or_test_list()?.kind,
            _ => {
                let first = self.test()?;
                match self.peek() {
                    "for" => self.comprehension(ComprehensionKind::Generator, first)?,
                    "," => ExprKind::Tuple(self.more_items(first, Self::test)?),
                    _ => return self.expect(")").map(|()| first),
                }
            }
        };
        self.expect(")")?;
        Ok(self.finish(start, kind))
    }

    fn list(&mut self) -> Result<ExprKind> {
        self.advance();
        if self.eat("]") {
            return Ok(ExprKind::List(Vec::new()));
        }
        let first = self.test()?;
        let kind = match self.peek() {
            "for" => self.comprehension(ComprehensionKind::List, first)?,
            _ => ExprKind::List(self.more_items(first, Self::test)?),
        };
        self.expect("]").map(|()| kind)
    }

    fn dictionary_or_set(&mut self) -> Result<ExprKind> {
        self.advance();
        if self.eat("}") {
            return Ok(ExprKind::Dict(Vec::new()));
        }
        let first = self.test()?;
        let kind = match self.peek() {
            ":" => self.dictionary(first)?,
            "for" => self.comprehension(ComprehensionKind::Set, first)?,
            _ => ExprKind::Set(self.more_items(first, Self::test)?),
        };
        self.expect("}").map(|()| kind)
    }

    fn dictionary(&mut self, key: Expr) -> Result<ExprKind> {
        self.advance();
        let value = self.test()?;
        if self.peek() == "for" {
            let pair = self.finish(key.span, ExprKind::Tuple(vec![key, value]));
            return self.comprehension(ComprehensionKind::Dict, pair);
        }
        let mut pairs = vec![(key, value)];
        while self.eat(",") && self.at_expression() {
            let key = self.test()?;
            self.expect(":")?;
            pairs.push((key, self.test()?));
        }
        Ok(ExprKind::Dict(pairs))
    }

    fn backquoted(&mut self) -> Result<ExprKind> {
        self.advance();
        let (start, mut items) = (self.token.span, vec![self.test()?]);
        while self.eat(",") {
            items.push(self.test()?);
        }
        let value = match items.len() {
            1 => items.remove(0),
            _ => self.finish(start, ExprKind::Tuple(items)),
        };
        self.expect("`").map(|()| ExprKind::Repr(Box::new(value)))
    }

    fn comprehension(&mut self, kind: ComprehensionKind, element: Expr) -> Result<ExprKind> {
        let mut clauses = Vec::new();
        loop {
            if self.eat("if") {
                clauses.push(Clause::If(self.unconditional_test()?));
            } else if self.eat("for") {
                let target = self.loop_target()?;
                let items = match kind {
                    ComprehensionKind::List => self.items_of_list_comprehension()?,
                    _ => self.operation(Level::Or)?,
                };
                clauses.push(Clause::For { target, items });
            } else {
                let comprehension = Comprehension { kind, element, clauses };
                return Ok(ExprKind::Comprehension(comprehension.into()));
            }
        }
    }

    /// It may be a tuple with no brackets, but not one of a single item.
    fn items_of_list_comprehension(&mut self) -> Result<Expr> {
        let items = self.one_or_tuple(Self::unconditional_test)?;
        match &items.kind {
            ExprKind::Tuple(one) if one.len() == 1 && self.previous_is(",") => {
                Err(self.expected("a value"))
            }
            _ => Ok(items),
        }
    }

    /// What stands in the square brackets of a subscript, with the closing one.
    fn subscripts(&mut self) -> Result<Expr> {
        let start = self.token.span;
        let mut index = self.subscript()?;
        if self.peek() == "," {
            let mut items = vec![index];
            while self.eat(",") && self.peek() != "]" {
                items.push(self.subscript()?);
            }
            index = self.finish(start, ExprKind::Tuple(items));
        }
        self.expect("]").map(|()| index)
    }

    fn subscript(&mut self) -> Result<Expr> {
        let start = self.token.span;
        if self.eat(".") {
            self.expect(".").and_then(|()| self.expect("."))?;
            return Ok(self.finish(start, ExprKind::Ellipsis));
        }
        if self.peek() == ":" {
            return self.slice(start, None);
        }
        let index = self.test()?;
        if self.peek() == ":" { self.slice(start, Some(index)) } else { Ok(index) }
    }

    fn slice(&mut self, start: Span, lower: Option<Expr>) -> Result<Expr> {
        self.advance();
        let upper = self.at_expression().then(|| self.test()).transpose()?;
        let step = match self.eat(":") {
            true if self.at_expression() => Some(self.test()?),
            true => Some(self.finish(self.previous.span, ExprKind::Name("None".into()))),
            false => None,
        };
        Ok(self.finish(start, ExprKind::Slice(Box::new([lower, upper, step]))))
    }

    /// The arguments of a call, with its closing bracket.
    pub(super) fn arguments(&mut self) -> Result<Vec<Argument>> {
        let (mut arguments, mut bare_generator, mut has_star) = (Vec::new(), None, false);
        // No comma may end a list that has `*` or `**` in it.
        while has_star || self.peek() != ")" {
            let argument = self.argument(&mut bare_generator)?;
            let is_last = argument.kind == ArgumentKind::DoubleStar;
            has_star |= argument.kind == ArgumentKind::Star;
            arguments.push(argument);
            if is_last || !self.eat(",") {
                break;
            }
        }
        self.expect(")")?;
        check_arguments(&arguments, bare_generator).map(|()| arguments)
    }

    fn argument(&mut self, bare_generator: &mut Option<usize>) -> Result<Argument> {
        let mut kind = match () {
            () if self.eat("*") => ArgumentKind::Star,
            () if self.eat("**") => ArgumentKind::DoubleStar,
            () => ArgumentKind::Positional,
        };
        let start = self.token.span;
        let mut value = self.test()?;
        if kind == ArgumentKind::Positional && self.peek() == "for" {
            *bare_generator = Some(start.start);
            let generator = self.comprehension(ComprehensionKind::Generator, value)?;
            value = self.finish(start, generator);
        } else if kind == ArgumentKind::Positional && self.eat("=") {
            let cause = "only a name can stand before `=` in a call; a comparison is written `==`";
            let name = value.name().ok_or_else(|| syntax_error(start.start, cause))?;
            check_bindable(name, start.start)?;
            kind = ArgumentKind::Keyword(name.clone());
            value = self.test()?;
        }
        Ok(Argument { kind, value })
    }
}

fn check_arguments(arguments: &[Argument], bare_generator: Option<usize>) -> Result<()> {
    let (mut keywords, mut has_star, mut spelt_out) = (HashSet::new(), false, 0);
    for Argument { kind, value } in arguments {
        spelt_out +=
            usize::from(matches!(kind, ArgumentKind::Positional | ArgumentKind::Keyword(_)));
        let cause = match kind {
            _ if spelt_out > ARGUMENTS => "a call has at most 255 arguments",
            ArgumentKind::Positional | ArgumentKind::Star if has_star => {
                "only named arguments can follow `*`"
            }
            ArgumentKind::Positional if !keywords.is_empty() => {
                "an argument with no name cannot follow a named one"
            }
            ArgumentKind::Keyword(name) if !keywords.insert(name) => "the argument is named twice",
            _ => {
                has_star |= *kind == ArgumentKind::Star;
                continue;
            }
        };
        return Err(syntax_error(value.span.start, cause));
    }
    match bare_generator.filter(|_| spelt_out > 1) {
        Some(offset) => Err(syntax_error(offset, "a generator among arguments needs brackets")),
        None => Ok(()),
    }
}
