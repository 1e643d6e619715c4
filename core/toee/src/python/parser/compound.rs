//! The statements that have a body, and `lambda`, which shares its parameters with `def`.

use std::collections::HashSet;
use std::sync::Arc;

use super::cursor::{Context, Parser, check_target};
use super::tokenizer::{Kind, syntax_error};
use crate::python::ast::{
    Branch, Except, Expr, ExprKind, Function, Name, Parameter, Scope, Span, Stmt, StmtKind,
};
use crate::python::scope::names_in_target;
use opproof_base::Result;

impl Parser<'_> {
    pub(super) fn at_compound_statement(&self) -> bool {
        matches!(self.peek(), "if" | "while" | "for" | "try" | "with" | "def" | "class" | "@")
    }

    /// Adds a statement with its body, or else all the statements of one line.
    pub(super) fn statement(&mut self, body: &mut Vec<Stmt>) -> Result<()> {
        let rule = match self.peek() {
            "if" => Self::if_statement,
            "while" => Self::while_loop,
            "for" => Self::for_loop,
            "try" => Self::try_statement,
            "with" => Self::with_statement,
            "def" | "class" | "@" => Self::definition,
            _ => return self.simple_statements(body),
        };
        self.allows_futures = false;
        body.push(self.nested(rule)?);
        Ok(())
    }

    /// A colon and the body after it.
    fn block(&mut self) -> Result<Vec<Stmt>> {
        self.expect(":")?;
        let mut body = Vec::new();
        if self.token.kind != Kind::Newline {
            return self.simple_statements(&mut body).map(|()| body);
        }
        self.advance();
        if self.token.kind != Kind::Indent {
            return Err(self.expected("an indented block"));
        }
        self.advance();
        while self.token.kind != Kind::Dedent {
            self.statement(&mut body)?;
        }
        self.advance();
        Ok(body)
    }

    fn block_after(&mut self, keyword: &str) -> Result<Vec<Stmt>> {
        if self.eat(keyword) { self.block() } else { Ok(Vec::new()) }
    }

    fn loop_body(&mut self) -> Result<Vec<Stmt>> {
        let Context { in_loop, in_finally, .. } = self.context;
        (self.context.in_loop, self.context.in_finally) = (true, false);
        let body = self.block();
        (self.context.in_loop, self.context.in_finally) = (in_loop, in_finally);
        body
    }

    /// Takes the keyword that starts a statement, and says where it is.
    fn keyword(&mut self) -> Span {
        self.advance();
        self.previous.span
    }

    fn if_statement(&mut self) -> Result<Stmt> {
        let mut branches = Vec::new();
        while branches.is_empty() || self.peek() == "elif" {
            let (start, test) = (self.keyword(), self.test()?);
            branches.push(Branch { span: self.since(start), test, body: self.block()? });
        }
        let span = branches[0].span;
        Ok(Stmt { span, kind: StmtKind::If { branches, otherwise: self.block_after("else")? } })
    }

    fn while_loop(&mut self) -> Result<Stmt> {
        let (start, test) = (self.keyword(), self.test()?);
        let (span, body) = (self.since(start), self.loop_body()?);
        Ok(Stmt {
            span,
            kind: StmtKind::While { test, body, otherwise: self.block_after("else")? },
        })
    }

    fn for_loop(&mut self) -> Result<Stmt> {
        let (start, target, items) = (self.keyword(), self.loop_target()?, self.test_list()?);
        let (span, body) = (self.since(start), self.loop_body()?);
        let otherwise = self.block_after("else")?;
        Ok(Stmt { span, kind: StmtKind::For { target, items, body, otherwise } })
    }

    fn try_statement(&mut self) -> Result<Stmt> {
        let (span, body, mut handlers) = (self.keyword(), self.block()?, Vec::<Except>::new());
        while self.peek() == "except" {
            if let Some(bare) = handlers.last().filter(|last| last.class.is_none()) {
                return Err(syntax_error(bare.span.start, "a bare `except` must be the last"));
            }
            handlers.push(self.except()?);
        }
        if handlers.is_empty() && self.peek() != "finally" {
            return Err(self.expected("`except` or `finally`"));
        }
        let otherwise = self.block_after("else")?;
        let was_in_finally = std::mem::replace(&mut self.context.in_finally, true);
        let finally = self.block_after("finally")?;
        self.context.in_finally = was_in_finally;
        Ok(Stmt { span, kind: StmtKind::Try { body, handlers, otherwise, finally } })
    }

    fn except(&mut self) -> Result<Except> {
        let start = self.keyword();
        let class = self.at_expression().then(|| self.test()).transpose()?;
        let has_target = class.is_some() && (self.eat("as") || self.eat(","));
        let target = has_target.then(|| self.test()).transpose()?;
        target.iter().try_for_each(check_target)?;
        Ok(Except { span: self.since(start), class, target, body: self.block()? })
    }

    fn with_statement(&mut self) -> Result<Stmt> {
        let start = self.keyword();
        let items = self.separated(|parser| {
            let context = parser.test()?;
            let target = parser.eat("as").then(|| parser.arithmetic()).transpose()?;
            target.iter().try_for_each(check_target)?;
            Ok((context, target))
        })?;
        Ok(Stmt { span: self.since(start), kind: StmtKind::With { items, body: self.block()? } })
    }

    fn definition(&mut self) -> Result<Stmt> {
        let mut decorators = Vec::new();
        while self.eat("@") {
            decorators.push(self.nested(Self::decorator)?);
        }
        match self.peek() {
            "def" => self.def(decorators),
            "class" => self.class(decorators),
            _ => Err(self.expected("`def` or `class`")),
        }
    }

    fn decorator(&mut self) -> Result<Expr> {
        let (start, name) = (self.token.span, self.name()?);
        let mut value = self.finish(start, ExprKind::Name(name));
        while self.eat(".") {
            self.descend()?;
            let name = self.name()?;
            value = self.finish(start, ExprKind::Attribute(Box::new(value), name));
        }
        if self.eat("(") {
            let arguments = self.arguments()?;
            value = self.finish(start, ExprKind::Call(Box::new(value), arguments));
        }
        self.end_of_line().map(|()| value)
    }

    fn def(&mut self, decorators: Vec<Expr>) -> Result<Stmt> {
        let (start, name) = (self.keyword(), self.new_name()?);
        self.expect("(")?;
        let mut head = self.parameters(name, ")")?;
        self.expect(")")?;
        let span = self.since(start);
        head.span = span;
        let function = self.with_body(head, true, Self::block)?;
        Ok(Stmt { span, kind: StmtKind::Def { decorators, function } })
    }

    fn class(&mut self, decorators: Vec<Expr>) -> Result<Stmt> {
        let (start, name, mut bases) = (self.keyword(), self.new_name()?, Vec::new());
        if self.eat("(") && !self.eat(")") {
            let first = self.test()?;
            bases = self.more_items(first, Self::test)?;
            self.expect(")")?;
        }
        let span = self.since(start);
        let outer = self.class.replace(name.clone());
        let head = Function { span, name, ..Function::default() };
        let definition = self.with_body(head, false, Self::block)?;
        self.class = outer;
        Ok(Stmt { span, kind: StmtKind::Class { decorators, bases, definition } })
    }

    pub(super) fn lambda(&mut self, result: fn(&mut Self) -> Result<Expr>) -> Result<Expr> {
        self.nested(|parser| {
            let start = parser.keyword();
            let head = Function { span: start, ..parser.parameters("<lambda>".into(), ":")? };
            parser.expect(":")?;
            let function = parser.with_body(head, true, |parser| {
                let value = parser.nested(result)?;
                Ok(vec![Stmt { span: value.span, kind: StmtKind::Return(Some(value)) }])
            })?;
            Ok(parser.finish(start, ExprKind::Lambda(function)))
        })
    }

    /// Completes a function or a class with its body and its scope.
    fn with_body(
        &mut self,
        mut function: Function,
        in_function: bool,
        body: impl FnOnce(&mut Self) -> Result<Vec<Stmt>>,
    ) -> Result<Arc<Function>> {
        let inner = Context { in_function, ..Context::default() };
        let outer = std::mem::replace(&mut self.context, inner);
        function.body = body(self)?;
        let returned_value = std::mem::replace(&mut self.context, outer).returned_value;

        let mut names = Vec::from_iter(function.rest.iter().chain(&function.keywords).cloned());
        function.parameters.iter().for_each(|one| names_in_target(&one.target, &mut names));
        function.scope = Scope::with_parameters(names.clone(), &function.body);
        let mut seen = HashSet::new();
        for name in &names {
            let cause = match () {
                () if !seen.insert(name) => format!("two parameters are called `{name}`"),
                () if function.scope.is_global(name) => format!("the parameter `{name}` is global"),
                () => continue,
            };
            return Err(syntax_error(function.span.start, cause));
        }
        match returned_value.filter(|_| function.scope.is_generator) {
            Some(offset) => Err(syntax_error(offset, "a generator cannot return a value")),
            None => Ok(Arc::new(function)),
        }
    }

    /// A function with the parameters that stand before the sign `end`, and no body yet.
    fn parameters(&mut self, name: Name, end: &str) -> Result<Function> {
        let mut function = Function { name, ..Function::default() };
        while self.peek() != end {
            if self.eat("*") {
                function.rest = Some(self.new_name()?);
                if !self.eat(",") {
                    break;
                }
                if self.peek() != "**" {
                    return Err(self.expected("`**`"));
                }
            }
            if self.eat("**") {
                function.keywords = Some(self.new_name()?);
                break;
            }
            let (start, target) = (self.token.span.start, self.parameter_target()?);
            let is_bracketed_name = target.name().is_some() && self.previous_is(")");
            let default = (!is_bracketed_name && self.eat("=")).then(|| self.test()).transpose()?;
            let follows_default = function.parameters.last().is_some_and(|p| p.default.is_some());
            if default.is_none() && follows_default {
                let cause = "a parameter with no default cannot follow one that has one";
                return Err(syntax_error(start, cause));
            }
            function.parameters.push(Parameter { target, default });
            if !self.eat(",") {
                break;
            }
        }
        Ok(function)
    }

    fn parameter_target(&mut self) -> Result<Expr> {
        let start = self.token.span;
        if !self.eat("(") {
            let name = self.new_name()?;
            return Ok(self.finish(start, ExprKind::Name(name)));
        }
        let first = self.nested(Self::parameter_target)?;
        if self.eat(")") {
            return Ok(first);
        }
        let items = self.more_items(first, |parser| parser.nested(Self::parameter_target))?;
        self.expect(")")?;
        Ok(self.finish(start, ExprKind::Tuple(items)))
    }
}
