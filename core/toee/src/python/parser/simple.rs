//! The statements that fit on one line.

use super::cursor::{Parser, check_bindable, check_deletable, check_target};
use super::operators::binary_op;
use super::tokenizer::{Kind, syntax_error};
use crate::python::ast::{Alias, Expr, ExprKind, Name, Stmt, StmtKind};
use opproof_base::Result;

const FUTURES: [&str; 7] = [
    "absolute_import",
    "division",
    "generators",
    "nested_scopes",
    "print_function",
    "unicode_literals",
    "with_statement",
];

impl Parser<'_> {
    /// The statements of one line, which semicolons part.
    pub(super) fn simple_statements(&mut self, body: &mut Vec<Stmt>) -> Result<()> {
        loop {
            let start = self.token.span;
            let kind = self.simple_statement()?;
            self.allows_futures &= match &kind {
                StmtKind::From { module, .. } => &**module == "__future__",
                StmtKind::Expr(Expr { kind: ExprKind::Str(_) | ExprKind::Unicode, .. }) => {
                    body.is_empty()
                }
                _ => false,
            };
            body.push(Stmt { span: self.since(start), kind });
            if !self.eat(";") || self.token.kind == Kind::Newline {
                return self.end_of_line();
            }
        }
    }

    fn simple_statement(&mut self) -> Result<StmtKind> {
        let (keyword, context) = (self.peek(), self.context);
        let offset = self.token.span.start;
        let misplaced = |place| Err(syntax_error(offset, format!("`{keyword}` {place}")));
        let rest: fn(&mut Self) -> Result<StmtKind> = match keyword {
            "break" | "continue" if !context.in_loop => return misplaced("outside a loop"),
            "continue" if context.in_finally => return misplaced("cannot stand in a `finally`"),
            "return" if !context.in_function => return misplaced("outside a function"),
            "pass" => |_| Ok(StmtKind::Pass),
            "break" => |_| Ok(StmtKind::Break),
            "continue" => |_| Ok(StmtKind::Continue),
            "return" => Self::return_statement,
            "print" if !self.at_name() => Self::print,
            "del" => Self::del,
            "raise" => |parser| match parser.at_expression() {
                true => parser.up_to(3).map(StmtKind::Raise),
                false => Ok(StmtKind::Raise(Vec::new())),
            },
            "assert" => |parser| parser.up_to(2).map(StmtKind::Assert),
            "global" => |parser| parser.separated(Self::name).map(StmtKind::Global),
            "exec" => Self::exec,
            "import" => |parser| parser.separated(Self::module_alias).map(StmtKind::Import),
            "from" => Self::import_from,
            _ if keyword == "yield" || self.at_expression() => return self.assignment(),
            _ => return Err(self.expected("a statement")),
        };
        self.advance();
        rest(self)
    }

    /// An assignment of either kind, or a bare expression.
    fn assignment(&mut self) -> Result<StmtKind> {
        let mut value = self.yield_or_test_list()?;
        if let Some(op) = self.peek().strip_suffix('=').and_then(binary_op) {
            if let ExprKind::Tuple(_) | ExprKind::List(_) = value.kind {
                let cause = format!("`{}=` takes only one target", op.sign());
                return Err(syntax_error(value.span.start, cause));
            }
            check_target(&value)?;
            self.advance();
            return Ok(StmtKind::AugAssign {
                target: value,
                op,
                value: self.yield_or_test_list()?,
            });
        }
        let mut targets = Vec::new();
        while self.eat("=") {
            check_target(&value)?;
            targets.push(std::mem::replace(&mut value, self.yield_or_test_list()?));
        }
        Ok(if targets.is_empty() {
            StmtKind::Expr(value)
        } else {
            StmtKind::Assign { targets, value }
        })
    }

    fn return_statement(&mut self) -> Result<StmtKind> {
        if !self.at_expression() {
            return Ok(StmtKind::Return(None));
        }
        self.context.returned_value = Some(self.previous.span.start);
        self.test_list().map(Some).map(StmtKind::Return)
    }

    fn print(&mut self) -> Result<StmtKind> {
        let to = self.eat(">>").then(|| self.test()).transpose()?;
        let has_values = if to.is_some() { self.eat(",") } else { self.at_expression() };
        let mut values = Vec::new();
        if has_values {
            let first = self.test()?;
            values = self.more_items(first, Self::test)?;
        }
        Ok(StmtKind::Print { to, values, ends_line: !self.previous_is(",") })
    }

    fn del(&mut self) -> Result<StmtKind> {
        let first = self.arithmetic()?;
        let targets = self.more_items(first, Self::arithmetic)?;
        targets.iter().try_for_each(check_deletable)?;
        Ok(StmtKind::Del(targets))
    }

    fn exec(&mut self) -> Result<StmtKind> {
        let mut parts = vec![self.arithmetic()?];
        if self.eat("in") {
            parts.extend(self.up_to(2)?);
        }
        Ok(StmtKind::Exec(parts))
    }

    /// From one to `most` expressions.
    fn up_to(&mut self, most: usize) -> Result<Vec<Expr>> {
        let mut parts = vec![self.test()?];
        while parts.len() < most && self.eat(",") {
            parts.push(self.test()?);
        }
        Ok(parts)
    }

    /// One or more items with commas between them.
    pub(super) fn separated<T>(&mut self, item: fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.eat(",") {
            items.push(item(self)?);
        }
        Ok(items)
    }

    fn import_from(&mut self) -> Result<StmtKind> {
        let (start, mut module) = (self.previous.span.start, String::new());
        while self.eat(".") {
            module.push('.');
        }
        if module.is_empty() || self.peek() != "import" {
            module += &self.dotted_name()?;
        }
        self.expect("import")?;
        let mut names = Vec::new();
        if self.eat("(") {
            names.push(self.name_alias()?);
            while self.eat(",") && self.peek() != ")" {
                names.push(self.name_alias()?);
            }
            self.expect(")")?;
        } else if !self.eat("*") {
            names = self.separated(Self::name_alias)?;
        }
        if module == "__future__" {
            self.add_futures(&names, start)?;
        }
        Ok(StmtKind::From { module: module.into(), names })
    }

    fn add_futures(&mut self, names: &[Alias], offset: usize) -> Result<()> {
        if !self.allows_futures {
            return Err(syntax_error(offset, "imports from `__future__` must come first"));
        }
        if names.is_empty() || names.iter().any(|alias| !FUTURES.contains(&&*alias.name)) {
            return Err(syntax_error(offset, "Python 2.7 has no such feature in `__future__`"));
        }
        self.futures.extend(names.iter().map(|alias| alias.name.clone()));
        self.futures.sort_unstable();
        self.futures.dedup();
        Ok(())
    }

    fn dotted_name(&mut self) -> Result<Name> {
        let mut path = self.name()?.to_string();
        while self.eat(".") {
            path.push('.');
            path += &self.name()?;
        }
        Ok(path.into())
    }

    fn module_alias(&mut self) -> Result<Alias> {
        let name = self.dotted_name()?;
        self.alias_of(name)
    }

    fn name_alias(&mut self) -> Result<Alias> {
        let name = self.name()?;
        self.alias_of(name)
    }

    fn alias_of(&mut self, name: Name) -> Result<Alias> {
        let alias = self.eat("as").then(|| self.name()).transpose()?;
        check_bindable(alias.as_ref().unwrap_or(&name), self.previous.span.start)?;
        Ok(Alias { name, alias })
    }
}
