//! The syntax tree of Python 2.7.
//!
//! Chains of operators and of `elif` are flat lists, so a tree is never deeper than the limit on
//! nesting, and walking it by recursion is safe.

use std::sync::Arc;

pub(crate) type Name = Arc<str>;

/// Where a piece of syntax lies in the bytes that were parsed.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct Span {
    pub(crate) start: usize,
    pub(crate) end: usize,
    /// The line of `start`, counted from 1.
    pub(crate) line: u32,
}

#[derive(Debug, Default, PartialEq)]
pub(crate) struct Module {
    pub(crate) body: Vec<Stmt>,
    /// The names in its `from __future__ import`.
    pub(crate) futures: Vec<Name>,
}

#[derive(Debug, PartialEq)]
pub(crate) struct Stmt {
    /// Of a statement with a body, only its head: `if x`, `def f(a)`.
    pub(crate) span: Span,
    pub(crate) kind: StmtKind,
}

#[derive(Debug, PartialEq)]
pub(crate) enum StmtKind {
    Expr(Expr),
    /// `a = b = value`.
    Assign {
        targets: Vec<Expr>,
        value: Expr,
    },
    AugAssign {
        target: Expr,
        op: BinaryOp,
        value: Expr,
    },
    Print {
        to: Option<Expr>,
        values: Vec<Expr>,
        ends_line: bool,
    },
    Del(Vec<Expr>),
    Pass,
    Break,
    Continue,
    Return(Option<Expr>),
    /// The type, the value and the traceback, as far as they are given.
    Raise(Vec<Expr>),
    Global(Vec<Name>),
    /// The code, the globals and the locals, as far as they are given.
    Exec(Vec<Expr>),
    /// The test, and the message if there is one.
    Assert(Vec<Expr>),
    /// `import a.b as c, d`.
    Import(Vec<Alias>),
    /// `from module import names`. `module` keeps its leading dots, and no names mean `*`.
    From {
        module: Name,
        names: Vec<Alias>,
    },
    /// The `if`, each `elif`, and the `else`.
    If {
        branches: Vec<Branch>,
        otherwise: Vec<Stmt>,
    },
    While {
        test: Expr,
        body: Vec<Stmt>,
        otherwise: Vec<Stmt>,
    },
    For {
        target: Expr,
        items: Expr,
        body: Vec<Stmt>,
        otherwise: Vec<Stmt>,
    },
    Try {
        body: Vec<Stmt>,
        handlers: Vec<Except>,
        otherwise: Vec<Stmt>,
        finally: Vec<Stmt>,
    },
    /// Each context with the target of its `as`.
    With {
        items: Vec<(Expr, Option<Expr>)>,
        body: Vec<Stmt>,
    },
    Def {
        decorators: Vec<Expr>,
        function: Arc<Function>,
    },
    Class {
        decorators: Vec<Expr>,
        bases: Vec<Expr>,
        definition: Arc<Function>,
    },
}

/// `name as alias` in an import. The name of a module may hold dots.
#[derive(Debug, PartialEq)]
pub(crate) struct Alias {
    pub(crate) name: Name,
    pub(crate) alias: Option<Name>,
}

#[derive(Debug, PartialEq)]
pub(crate) struct Branch {
    /// From `if` or `elif` to the end of the test.
    pub(crate) span: Span,
    pub(crate) test: Expr,
    pub(crate) body: Vec<Stmt>,
}

/// `except class, target:` and its body.
#[derive(Debug, PartialEq)]
pub(crate) struct Except {
    pub(crate) span: Span,
    pub(crate) class: Option<Expr>,
    pub(crate) target: Option<Expr>,
    pub(crate) body: Vec<Stmt>,
}

/// Code with a scope of its own: a `def`, the body of a class, or a `lambda`, whose body is one
/// `return`.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Function {
    pub(crate) span: Span,
    pub(crate) name: Name,
    pub(crate) parameters: Vec<Parameter>,
    /// `*rest`.
    pub(crate) rest: Option<Name>,
    /// `**keywords`.
    pub(crate) keywords: Option<Name>,
    pub(crate) body: Vec<Stmt>,
    pub(crate) scope: Scope,
}

#[derive(Debug, PartialEq)]
pub(crate) struct Parameter {
    /// A name, or a tuple of targets as in `def f((x, y))`.
    pub(crate) target: Expr,
    pub(crate) default: Option<Expr>,
}

/// What a body does with names, leaving out the functions and classes within it.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Scope {
    /// The parameters and the names that it binds, without those declared `global`. Sorted.
    pub(crate) locals: Vec<Name>,
    /// The names declared `global`. Sorted.
    pub(crate) globals: Vec<Name>,
    /// Whether `exec` or `import *` can bind further names.
    pub(crate) is_open: bool,
    pub(crate) is_generator: bool,
}

#[derive(Debug, PartialEq)]
pub(crate) struct Expr {
    pub(crate) span: Span,
    pub(crate) kind: ExprKind,
}

#[derive(Debug, PartialEq)]
pub(crate) enum ExprKind {
    /// `None`, `True` and `False` are names too.
    Name(Name),
    /// A whole number with no `L` that fits 64 bits. A minus sign before it is part of it.
    Int(i64),
    /// Any other whole number: its digits, perhaps after a minus sign, and their base.
    Long {
        digits: Box<str>,
        radix: u32,
    },
    Float(f64),
    Imaginary,
    /// Adjacent literals joined, with their escapes resolved.
    Str(Arc<[u8]>),
    /// A `u''` literal, whose content is not kept.
    Unicode,
    Tuple(Vec<Expr>),
    List(Vec<Expr>),
    Set(Vec<Expr>),
    Dict(Vec<(Expr, Expr)>),
    Comprehension(Arc<Comprehension>),
    Attribute(Box<Expr>, Name),
    /// `value[index]`.
    Subscript(Box<Expr>, Box<Expr>),
    /// Start, stop and step, only as an index. The step of `a[::]` is the name `None`.
    Slice(Box<[Option<Expr>; 3]>),
    Ellipsis,
    Call(Box<Expr>, Vec<Argument>),
    Unary(UnaryOp, Box<Expr>),
    /// Operators that apply from left to right: `a - b + c`.
    Binary(Box<Expr>, Vec<(BinaryOp, Expr)>),
    /// `a < b <= c`.
    Compare(Box<Expr>, Vec<(CompareOp, Expr)>),
    And(Vec<Expr>),
    Or(Vec<Expr>),
    /// `then if test else otherwise`.
    Conditional {
        test: Box<Expr>,
        then: Box<Expr>,
        otherwise: Box<Expr>,
    },
    Lambda(Arc<Function>),
    /// An expression in backquotes.
    Repr(Box<Expr>),
    Yield(Option<Box<Expr>>),
}

#[derive(Debug, PartialEq)]
pub(crate) struct Argument {
    pub(crate) kind: ArgumentKind,
    pub(crate) value: Expr,
}

#[derive(Debug, PartialEq)]
pub(crate) enum ArgumentKind {
    Positional,
    Keyword(Name),
    /// `*value`.
    Star,
    /// `**value`.
    DoubleStar,
}

#[derive(Debug, PartialEq)]
pub(crate) struct Comprehension {
    pub(crate) kind: ComprehensionKind,
    /// In a dictionary, the tuple of key and value.
    pub(crate) element: Expr,
    pub(crate) clauses: Vec<Clause>,
}

/// Only a list's targets are bound in the scope around it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum ComprehensionKind {
    List,
    Generator,
    Set,
    Dict,
}

#[derive(Debug, PartialEq)]
pub(crate) enum Clause {
    For { target: Expr, items: Expr },
    If(Expr),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum UnaryOp {
    Not,
    Minus,
    Plus,
    Invert,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum BinaryOp {
    Add,
    Subtract,
    Multiply,
    Divide,
    FloorDivide,
    Modulo,
    Power,
    ShiftLeft,
    ShiftRight,
    BitAnd,
    BitOr,
    BitXor,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum CompareOp {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    In,
    NotIn,
    Is,
    IsNot,
}

impl Alias {
    /// The name that the import binds: `a` for `import a.b`.
    pub(crate) fn bound(&self) -> &str {
        self.alias.as_deref().unwrap_or_else(|| self.name.split('.').next().unwrap_or_default())
    }
}

impl Expr {
    /// The name, if it is nothing but one.
    pub(crate) fn name(&self) -> Option<&Name> {
        if let ExprKind::Name(name) = &self.kind { Some(name) } else { None }
    }
}

impl Function {
    /// Whether a call with so many positional arguments fits its parameters.
    pub(crate) fn takes(&self, count: usize) -> bool {
        let required = self.parameters.iter().filter(|parameter| parameter.default.is_none());
        required.count() <= count && (count <= self.parameters.len() || self.rest.is_some())
    }
}

impl Scope {
    pub(crate) fn is_local(&self, name: &str) -> bool {
        self.locals.binary_search_by(|local| (**local).cmp(name)).is_ok()
    }

    pub(crate) fn is_global(&self, name: &str) -> bool {
        self.globals.binary_search_by(|global| (**global).cmp(name)).is_ok()
    }
}

impl BinaryOp {
    pub(crate) const ALL: [Self; 12] = [
        Self::Add,
        Self::Subtract,
        Self::Multiply,
        Self::Divide,
        Self::FloorDivide,
        Self::Modulo,
        Self::Power,
        Self::ShiftLeft,
        Self::ShiftRight,
        Self::BitAnd,
        Self::BitOr,
        Self::BitXor,
    ];

    pub(crate) fn sign(self) -> &'static str {
        ["+", "-", "*", "/", "//", "%", "**", "<<", ">>", "&", "|", "^"][self as usize]
    }
}

impl CompareOp {
    /// Whether two values in this order pass. Only the six comparisons of size are meant.
    pub(crate) fn accepts(self, order: std::cmp::Ordering) -> bool {
        match self {
            Self::Equal => order.is_eq(),
            Self::Less => order.is_lt(),
            Self::LessOrEqual => order.is_le(),
            Self::Greater => order.is_gt(),
            Self::GreaterOrEqual => order.is_ge(),
            _ => order.is_ne(),
        }
    }

    /// The same comparison with its sides swapped.
    pub(crate) fn mirrored(self) -> Self {
        match self {
            Self::Less => Self::Greater,
            Self::LessOrEqual => Self::GreaterOrEqual,
            Self::Greater => Self::Less,
            Self::GreaterOrEqual => Self::LessOrEqual,
            same => same,
        }
    }
}

/// A statement or an expression, for walking a tree.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Node<'t> {
    Stmt(&'t Stmt),
    Expr(&'t Expr),
}

/// Visits every node of `body`, each before those within it.
pub(crate) fn walk<'t>(body: &'t [Stmt], visit: &mut dyn FnMut(Node<'t>)) {
    body.iter().for_each(|statement| Node::Stmt(statement).walk(visit));
}

impl<'t> Node<'t> {
    pub(crate) fn span(self) -> Span {
        match self {
            Self::Stmt(statement) => statement.span,
            Self::Expr(expression) => expression.span,
        }
    }

    /// Visits this node and then every node within it.
    pub(crate) fn walk(self, visit: &mut dyn FnMut(Node<'t>)) {
        visit(self);
        self.children(&mut |child| child.walk(visit));
    }

    /// Visits the nodes directly within it, the bodies of functions and classes included.
    pub(crate) fn children(self, visit: &mut dyn FnMut(Node<'t>)) {
        match self {
            Self::Stmt(statement) => Children(visit).of_statement(statement),
            Self::Expr(expression) => Children(visit).of_expression(expression),
        }
    }
}

struct Children<'v, 't>(&'v mut dyn FnMut(Node<'t>));

impl<'t> Children<'_, 't> {
    fn each(&mut self, expressions: impl IntoIterator<Item = &'t Expr>) -> &mut Self {
        expressions.into_iter().for_each(|expression| (self.0)(Node::Expr(expression)));
        self
    }

    fn block(&mut self, body: &'t [Stmt]) -> &mut Self {
        body.iter().for_each(|statement| (self.0)(Node::Stmt(statement)));
        self
    }

    fn function(&mut self, function: &'t Function) -> &mut Self {
        for Parameter { target, default } in &function.parameters {
            self.each([target]).each(default);
        }
        self.block(&function.body)
    }

    fn of_statement(&mut self, statement: &'t Stmt) {
        use StmtKind::*;
        match &statement.kind {
            Pass | Break | Continue | Global(_) | Import(_) | From { .. } => self,
            Expr(value) => self.each([value]),
            Assign { targets, value } => self.each(targets).each([value]),
            AugAssign { target, value, .. } => self.each([target, value]),
            Print { to, values, .. } => self.each(to).each(values),
            Del(values) | Raise(values) | Exec(values) | Assert(values) => self.each(values),
            Return(value) => self.each(value),
            If { branches, otherwise } => {
                for branch in branches {
                    self.each([&branch.test]).block(&branch.body);
                }
                self.block(otherwise)
            }
            While { test, body, otherwise } => self.each([test]).block(body).block(otherwise),
            For { target, items, body, otherwise } => {
                self.each([target, items]).block(body).block(otherwise)
            }
            Try { body, handlers, otherwise, finally } => {
                self.block(body);
                for handler in handlers {
                    self.each(&handler.class).each(&handler.target).block(&handler.body);
                }
                self.block(otherwise).block(finally)
            }
            With { items, body } => {
                for (context, target) in items {
                    self.each([context]).each(target);
                }
                self.block(body)
            }
            Def { decorators, function } => self.each(decorators).function(function),
            Class { decorators, bases, definition } => {
                self.each(decorators).each(bases).function(definition)
            }
        };
    }

    fn of_expression(&mut self, expression: &'t Expr) {
        use ExprKind::*;
        match &expression.kind {
            Name(_) | Int(_) | Long { .. } | Float(_) | Imaginary | Str(_) | Unicode | Ellipsis => {
                self
            }
            Tuple(items) | List(items) | Set(items) | And(items) | Or(items) => self.each(items),
            Dict(pairs) => self.each(pairs.iter().flat_map(|(key, value)| [key, value])),
            Comprehension(comprehension) => {
                self.each([&comprehension.element]);
                for clause in &comprehension.clauses {
                    match clause {
                        Clause::For { target, items } => self.each([target, items]),
                        Clause::If(test) => self.each([test]),
                    };
                }
                self
            }
            Attribute(value, _) | Unary(_, value) | Repr(value) => self.each([&**value]),
            Subscript(value, index) => self.each([&**value, index]),
            Slice(bounds) => self.each(bounds.iter().flatten()),
            Call(function, arguments) => {
                self.each([&**function]).each(arguments.iter().map(|argument| &argument.value))
            }
            Binary(first, rest) => self.each([&**first]).each(rest.iter().map(|(_, next)| next)),
            Compare(first, rest) => self.each([&**first]).each(rest.iter().map(|(_, next)| next)),
            Conditional { test, then, otherwise } => self.each([&**then, test, otherwise]),
            Lambda(function) => self.function(function),
            Yield(value) => self.each(value.as_deref()),
        };
    }
}
