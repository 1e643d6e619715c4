//! Statements.

use super::interpreter::{Abort, Eval, Interpreter, Logging};
use super::strings::is_space;
use super::value::{Object, Value};
use crate::python::ast::{BinaryOp, Branch, Except, Expr, ExprKind, Name, Stmt, StmtKind};
use crate::tables::python::{Construct, DONE, FAILS, HOLDS, NEXT};

/// How a statement ends, if it raises nothing.
pub(crate) enum Flow {
    Next,
    Break,
    Continue,
    Return(Value),
}

impl Interpreter<'_, '_, '_> {
    pub(crate) fn block(&mut self, body: &[Stmt]) -> Eval<Flow> {
        self.deeper(|this| {
            for statement in body {
                match this.statement(statement)? {
                    Flow::Next => {}
                    leaving => return Ok(leaving),
                }
            }
            Ok(Flow::Next)
        })
    }

    pub(super) fn statement(&mut self, statement: &Stmt) -> Eval<Flow> {
        self.begin(statement.span, statement.construct())?;
        match &statement.kind {
            StmtKind::Break => Ok(Flow::Break),
            StmtKind::Continue => Ok(Flow::Continue),
            StmtKind::Return(None) => Ok(Flow::Return(Value::None)),
            StmtKind::Return(Some(value)) => self.evaluate(value).map(Flow::Return),
            StmtKind::Expr(value) => self.evaluate(value).map(|_| Flow::Next),
            StmtKind::If { branches, otherwise } => self.if_statement(branches, otherwise),
            StmtKind::While { test, body, otherwise } => {
                self.repeat(statement, body, otherwise, &mut |this| this.test(test))
            }
            StmtKind::For { target, items, body, otherwise } => {
                self.for_loop(statement, (target, items), body, otherwise)
            }
            StmtKind::Try { body, handlers, otherwise, finally } => {
                self.try_statement(body, handlers, otherwise, finally)
            }
            plain => self.plain_statement(plain).map(|()| Flow::Next),
        }
    }

    /// A statement after which the next one runs.
    fn plain_statement(&mut self, statement: &StmtKind) -> Eval<()> {
        match statement {
            StmtKind::Assign { targets, value } => self.assignment(targets, value),
            StmtKind::AugAssign { target, op, value } => self.update(target, *op, value),
            StmtKind::Print { to: None, values, .. } => self.print_statement(values),
            StmtKind::Print { .. } => Err(self.unmodelled("printing to a file")),
            StmtKind::Del(targets) => targets.iter().try_for_each(|target| self.delete(target)),
            StmtKind::Raise(parts) => self.raise(parts),
            StmtKind::Import(aliases) => aliases.iter().try_for_each(|alias| self.import(alias)),
            StmtKind::From { module, names } => self.import_from(module, names),
            StmtKind::Def { decorators, function } => {
                self.define(&function.name, decorators, &mut |this| this.new_function(function))
            }
            StmtKind::Class { decorators, bases, definition } => {
                let make = &mut |this: &mut Self| this.new_class(bases, definition);
                self.define(&definition.name, decorators, make)
            }
            StmtKind::Exec(_) => Err(self.unmodelled("`exec`")),
            StmtKind::With { .. } => Err(self.unmodelled("`with`")),
            // `pass` and `global` do nothing, and the game's optimised Python skips `assert`.
            _ => Ok(()),
        }
    }

    fn if_statement(&mut self, branches: &[Branch], otherwise: &[Stmt]) -> Eval<Flow> {
        for (index, branch) in branches.iter().enumerate() {
            if index > 0 {
                self.begin(branch.span, Construct::If)?;
            }
            let holds = self.test(&branch.test)?;
            self.way(if holds { HOLDS } else { FAILS });
            if holds {
                return self.block(&branch.body);
            }
        }
        self.block(otherwise)
    }

    fn for_loop(
        &mut self,
        head: &Stmt,
        (target, items): (&Expr, &Expr),
        body: &[Stmt],
        otherwise: &[Stmt],
    ) -> Eval<Flow> {
        let items = self.evaluate(items)?;
        let mut cursor = self.iterate(&items)?;
        self.repeat(head, body, otherwise, &mut |this| match this.advance(&mut cursor)? {
            Some(item) => this.assign_and_show(target, item).map(|()| true),
            None => Ok(false),
        })
    }

    fn repeat(
        &mut self,
        head: &Stmt,
        body: &[Stmt],
        otherwise: &[Stmt],
        goes_on: &mut dyn FnMut(&mut Self) -> Eval<bool>,
    ) -> Eval<Flow> {
        while goes_on(self)? {
            self.way(NEXT);
            match self.block(body)? {
                Flow::Break => return Ok(Flow::Next),
                Flow::Return(value) => return Ok(Flow::Return(value)),
                Flow::Next | Flow::Continue => self.begin(head.span, head.construct())?,
            }
        }
        self.way(DONE);
        self.block(otherwise)
    }

    fn try_statement(
        &mut self,
        body: &[Stmt],
        handlers: &[Except],
        otherwise: &[Stmt],
        finally: &[Stmt],
    ) -> Eval<Flow> {
        let result = match self.block(body) {
            Ok(Flow::Next) => self.block(otherwise),
            Err(raised @ Abort::Raised(..)) => self.handle(raised, handlers),
            other => other,
        };
        if let Err(Abort::Unmodelled(_) | Abort::Stop(_)) = result {
            return result;
        }
        match self.block(finally)? {
            Flow::Next => result,
            leaving => Ok(leaving),
        }
    }

    fn handle(&mut self, raised: Abort, handlers: &[Except]) -> Eval<Flow> {
        let Abort::Raised(id, _) = raised else { return Err(raised) };
        let exception = Value::Object(id);
        for handler in handlers {
            self.caught = Some(raised.clone());
            self.begin(handler.span, Construct::Try)?;
            if let Some(class) = &handler.class {
                let class = self.evaluate(class)?;
                if !self.is_instance(&exception, &class)? {
                    continue;
                }
            }
            if self.logging == Logging::Steps {
                let class = self.class_name(&exception);
                self.event("caught").with("type", class);
            }
            if let Some(target) = &handler.target {
                self.assign(target, exception)?;
            }
            return self.block(&handler.body);
        }
        Err(raised)
    }

    fn raise(&mut self, parts: &[Expr]) -> Eval<()> {
        let (class, arguments) = match &self.evaluate_all(parts)?[..] {
            [] => {
                return Err(self
                    .caught
                    .clone()
                    .unwrap_or_else(|| self.unmodelled("a bare `raise`")));
            }
            [class] | [class, Value::None] => (class.clone(), Vec::new()),
            [class, Value::Tuple(id)] => (class.clone(), self.heap().sequences[*id].clone()),
            [class, value] if value.is_basic() => (class.clone(), vec![value.clone()]),
            _ => return Err(self.unmodelled("this form of `raise`")),
        };
        let exception = match self.is_class(&class) {
            true => self.call(&class, arguments.into())?,
            false if arguments.is_empty() => class,
            false => return Err(self.unfit(&class, "a class of exception")),
        };
        match (&exception, self.object(&exception).as_deref()) {
            (Value::Object(id), Some(Object::Instance { arguments, .. }))
                if self.can_be_raised(&exception) =>
            {
                let text = arguments.as_ref().map(|all| self.describe(all)).unwrap_or_default();
                Err(Abort::Raised(*id, self.incident(format!("raised with {text}"))))
            }
            _ => Err(self.unfit(&exception, "an exception")),
        }
    }

    fn define(
        &mut self,
        name: &Name,
        decorators: &[Expr],
        make: &mut dyn FnMut(&mut Self) -> Eval,
    ) -> Eval<()> {
        let decorators = self.evaluate_all(decorators)?;
        let mut value = make(self)?;
        for decorator in decorators.iter().rev() {
            value = self.call(decorator, vec![value].into())?;
        }
        self.store(name, value);
        Ok(())
    }

    fn print_statement(&mut self, values: &[Expr]) -> Eval<()> {
        let (mut line, mut needs_space) = (Vec::new(), false);
        for value in values {
            let text = self.evaluate(value).and_then(|value| self.printed(&value))?;
            line.extend(needs_space.then_some(b' '));
            // Python 2 leaves the space out after a line end or a tab.
            needs_space = !text.last().is_some_and(|last| is_space(last) && *last != b' ');
            line.extend(text);
        }
        self.print(&line)
    }

    pub(super) fn print(&mut self, line: &[u8]) -> Eval<()> {
        self.spend(line.len())?;
        if self.logging != Logging::Import {
            self.event("print").with("text", String::from_utf8_lossy(line).into_owned());
        }
        Ok(())
    }

    fn assignment(&mut self, targets: &[Expr], value: &Expr) -> Eval<()> {
        let value = self.evaluate(value)?;
        targets.iter().try_for_each(|target| self.assign_and_show(target, value.clone()))
    }

    /// Assigns, and shows in the trace what a plain name now holds.
    fn assign_and_show(&mut self, target: &Expr, value: Value) -> Eval<()> {
        if let (Some(name), Logging::Steps) = (target.name(), self.logging) {
            let shown = self.describe(&value);
            self.event("let").with("name", name.to_string()).with("holds", shown);
        }
        self.assign(target, value)
    }

    pub(super) fn assign(&mut self, target: &Expr, value: Value) -> Eval<()> {
        match &target.kind {
            ExprKind::Attribute(owner, name) => {
                let owner = self.evaluate(owner)?;
                self.set_attribute(&owner, name, value)
            }
            ExprKind::Subscript(owner, index) => {
                let (owner, index) = (self.evaluate(owner)?, self.index(index)?);
                self.set_item(&owner, index, value)
            }
            ExprKind::Tuple(targets) | ExprKind::List(targets) => self.deeper(|this| {
                let items = this.unpack(&value, targets.len())?;
                targets.iter().zip(items).try_for_each(|(target, item)| this.assign(target, item))
            }),
            _ => {
                target.name().inspect(|name| self.store(name, value));
                Ok(())
            }
        }
    }

    /// `target op= operand`, which evaluates the parts of its target once.
    fn update(&mut self, target: &Expr, op: BinaryOp, operand: &Expr) -> Eval<()> {
        let apply = |this: &mut Self, old| {
            let operand = this.evaluate(operand)?;
            this.in_place(op, old, operand)
        };
        match &target.kind {
            ExprKind::Attribute(owner, name) => {
                let owner = self.evaluate(owner)?;
                let new = self.attribute(&owner, name).and_then(|old| apply(self, old))?;
                self.set_attribute(&owner, name, new)
            }
            ExprKind::Subscript(owner, index) => {
                let (owner, index) = (self.evaluate(owner)?, self.index(index)?);
                let new = self.item(&owner, index.clone()).and_then(|old| apply(self, old))?;
                self.set_item(&owner, index, new)
            }
            _ => {
                let new = self.evaluate(target).and_then(|old| apply(self, old))?;
                self.assign_and_show(target, new)
            }
        }
    }

    fn delete(&mut self, target: &Expr) -> Eval<()> {
        match &target.kind {
            ExprKind::Name(name) => self.unbind(name),
            ExprKind::Subscript(owner, index) => {
                let (owner, index) = (self.evaluate(owner)?, self.index(index)?);
                self.delete_item(&owner, index)
            }
            ExprKind::Tuple(targets) | ExprKind::List(targets) => {
                self.deeper(|this| targets.iter().try_for_each(|target| this.delete(target)))
            }
            _ => Err(self.unmodelled("deleting an attribute")),
        }
    }
}
