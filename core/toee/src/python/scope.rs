//! Works out which names a body binds.

use super::ast::{
    Clause, ComprehensionKind, Expr, ExprKind, Function, Name, Node, Scope, Stmt, StmtKind,
};

impl Scope {
    /// The scope of a module, or of any other statements that have no parameters.
    pub(crate) fn of(body: &[Stmt]) -> Self {
        Self::with_parameters(Vec::new(), body)
    }

    pub(super) fn with_parameters(locals: Vec<Name>, body: &[Stmt]) -> Self {
        let mut scope = Self { locals, ..Self::default() };
        body.iter().for_each(|statement| scope.add(Node::Stmt(statement)));
        let mut locals = std::mem::take(&mut scope.locals);
        for names in [&mut locals, &mut scope.globals] {
            names.sort_unstable();
            names.dedup();
        }
        locals.retain(|name| !scope.is_global(name));
        Self { locals, ..scope }
    }

    fn add(&mut self, node: Node<'_>) {
        match node {
            Node::Stmt(Stmt { kind: StmtKind::Def { decorators, function }, .. }) => {
                self.locals.push(function.name.clone());
                self.add_around(decorators, function);
            }
            Node::Stmt(Stmt {
                kind: StmtKind::Class { decorators, bases, definition }, ..
            }) => {
                self.locals.push(definition.name.clone());
                self.add_around(decorators.iter().chain(bases), definition);
            }
            Node::Expr(Expr { kind: ExprKind::Lambda(function), .. }) => {
                self.add_around([], function);
            }
            Node::Expr(Expr { kind: ExprKind::Comprehension(inner), .. })
                if inner.kind != ComprehensionKind::List =>
            {
                // Only its first sequence is evaluated in this scope.
                if let Some(Clause::For { items, .. }) = inner.clauses.first() {
                    self.add(Node::Expr(items));
                }
            }
            Node::Stmt(statement) => {
                self.add_statement(&statement.kind);
                node.children(&mut |child| self.add(child));
            }
            Node::Expr(expression) => {
                self.add_expression(&expression.kind);
                node.children(&mut |child| self.add(child));
            }
        }
    }

    /// Adds the parts of a definition that are evaluated where it stands.
    fn add_around<'t>(&mut self, parts: impl IntoIterator<Item = &'t Expr>, inner: &'t Function) {
        let defaults = inner.parameters.iter().filter_map(|parameter| parameter.default.as_ref());
        parts.into_iter().chain(defaults).for_each(|part| self.add(Node::Expr(part)));
    }

    fn add_statement(&mut self, statement: &StmtKind) {
        let mut bind = |target| names_in_target(target, &mut self.locals);
        match statement {
            StmtKind::Assign { targets, .. } | StmtKind::Del(targets) => {
                targets.iter().for_each(bind);
            }
            StmtKind::AugAssign { target, .. } | StmtKind::For { target, .. } => bind(target),
            StmtKind::Try { handlers, .. } => {
                handlers.iter().filter_map(|handler| handler.target.as_ref()).for_each(bind);
            }
            StmtKind::With { items, .. } => {
                items.iter().filter_map(|(_, target)| target.as_ref()).for_each(bind);
            }
            StmtKind::Import(names) | StmtKind::From { names, .. } => {
                self.is_open |= names.is_empty();
                self.locals.extend(names.iter().map(|alias| alias.bound().into()));
            }
            StmtKind::Global(names) => self.globals.extend_from_slice(names),
            StmtKind::Exec(parts) => self.is_open |= parts.len() == 1,
            _ => {}
        }
    }

    fn add_expression(&mut self, expression: &ExprKind) {
        match expression {
            ExprKind::Yield(_) => self.is_generator = true,
            ExprKind::Comprehension(list) => {
                for clause in &list.clauses {
                    if let Clause::For { target, .. } = clause {
                        names_in_target(target, &mut self.locals);
                    }
                }
            }
            _ => {}
        }
    }
}

/// Adds the names that an assignment to `target` binds.
pub(crate) fn names_in_target(target: &Expr, names: &mut Vec<Name>) {
    match &target.kind {
        ExprKind::Name(name) => names.push(name.clone()),
        ExprKind::Tuple(items) | ExprKind::List(items) => {
            items.iter().for_each(|item| names_in_target(item, names));
        }
        _ => {}
    }
}
