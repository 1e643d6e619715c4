//! A parsed file, and the rows of the table of Python that its nodes are.

use std::hash::{Hash, Hasher};
use std::sync::{Arc, LazyLock};

use super::ast::{
    BinaryOp, CompareOp, ComprehensionKind, Expr, ExprKind, Function, Name, Node, Span, Stmt,
    StmtKind, UnaryOp,
};
use super::outline::Outline;
use crate::tables::python::{Construct, function_row, game_row, method_row};
use opproof_base::Op;

#[derive(Debug)]
pub(crate) struct Program {
    /// The name of its file, which is where its steps are said to be.
    pub(crate) name: Name,
    pub(crate) outline: Arc<Outline>,
}

impl Program {
    /// Stands for code that is in no file, such as a dialog's.
    pub(crate) fn nowhere() -> Arc<Self> {
        static NOWHERE: LazyLock<Arc<Program>> = LazyLock::new(|| {
            Arc::new(Program { name: "".into(), outline: Arc::new(Outline::read(Vec::new())) })
        });
        Arc::clone(&NOWHERE)
    }

    /// The name under which it is imported.
    pub(crate) fn stem(&self) -> &str {
        self.name.rsplit_once('.').map_or(&self.name, |(stem, _)| stem)
    }

    pub(crate) fn has_future(&self, feature: &str) -> bool {
        self.outline.module.iter().flat_map(|module| &module.futures).any(|own| &**own == feature)
    }

    /// The top-level function that has this name once the module has run: the last one.
    pub(crate) fn function(&self, name: &str) -> Option<&Arc<Function>> {
        self.functions().filter(|function| &*function.name == name).last()
    }

    /// The functions that it defines at its top level.
    pub(crate) fn functions(&self) -> impl Iterator<Item = &Arc<Function>> {
        self.outline.body().iter().filter_map(|statement| match &statement.kind {
            StmtKind::Def { function, .. } => Some(function),
            _ => None,
        })
    }

    /// A piece of the source on one line, cut short if it is long.
    pub(crate) fn text(&self, span: Span) -> String {
        const LONGEST: usize = 160;
        let bytes = self.outline.bytes.get(span.start..span.end).unwrap_or_default();
        let text = String::from_utf8_lossy(&bytes[..bytes.len().min(LONGEST)]);
        let words = Vec::from_iter(text.split_ascii_whitespace()).join(" ");
        if bytes.len() > LONGEST { words + "…" } else { words }
    }
}

impl Hash for Program {
    /// A file is parsed once in a run, so the address of its tree tells it from others.
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        Arc::as_ptr(&self.outline).hash(hasher);
    }
}

impl Node<'_> {
    /// Its rows: that of its construct, and that of a function or a method which it names.
    pub(crate) fn rows(self) -> impl Iterator<Item = Op> {
        let (construct, named) = match self {
            Self::Stmt(statement) => (Some(statement.construct()), None),
            Self::Expr(expression) => {
                let named = match &expression.kind {
                    ExprKind::Name(name) if &**name == "anyone" => game_row(name),
                    ExprKind::Name(name) => function_row(name),
                    ExprKind::Attribute(_, name) => method_row(name).or_else(|| game_row(name)),
                    _ => None,
                };
                (expression.construct(), named)
            }
        };
        construct.map(Construct::op).into_iter().chain(named)
    }
}

impl Stmt {
    pub(crate) fn construct(&self) -> Construct {
        match self.kind {
            StmtKind::Expr(_) => Construct::Expression,
            StmtKind::Assign { .. } => Construct::Assign,
            StmtKind::AugAssign { .. } => Construct::Update,
            StmtKind::Print { .. } => Construct::Print,
            StmtKind::Del(_) => Construct::Del,
            StmtKind::Pass => Construct::Pass,
            StmtKind::Break => Construct::Break,
            StmtKind::Continue => Construct::Continue,
            StmtKind::Return(_) => Construct::Return,
            StmtKind::Raise(_) => Construct::Raise,
            StmtKind::Global(_) => Construct::Global,
            StmtKind::Assert(_) => Construct::Assert,
            StmtKind::Import(_) | StmtKind::From { .. } => Construct::Import,
            StmtKind::If { .. } => Construct::If,
            StmtKind::While { .. } => Construct::While,
            StmtKind::For { .. } => Construct::For,
            StmtKind::Try { .. } => Construct::Try,
            StmtKind::Def { .. } => Construct::Def,
            StmtKind::Class { .. } => Construct::Class,
            StmtKind::Exec(_) | StmtKind::With { .. } => Construct::Unmodelled,
        }
    }
}

impl Expr {
    /// Its own row, if it has one. Of a chain of operators it is that of the first.
    pub(crate) fn construct(&self) -> Option<Construct> {
        Some(match &self.kind {
            ExprKind::Int(_) => Construct::Int,
            ExprKind::Long { .. } => Construct::Long,
            ExprKind::Float(_) => Construct::Float,
            ExprKind::Str(_) => Construct::Str,
            ExprKind::Tuple(_) => Construct::Tuple,
            ExprKind::List(_) => Construct::List,
            ExprKind::Dict(_) => Construct::Dict,
            ExprKind::Comprehension(inner) => match inner.kind {
                ComprehensionKind::List => Construct::ListComprehension,
                ComprehensionKind::Generator | ComprehensionKind::Dict => Construct::Generator,
                ComprehensionKind::Set => return None,
            },
            ExprKind::Attribute(..) => Construct::Attribute,
            ExprKind::Subscript(_, index) if matches!(index.kind, ExprKind::Slice(_)) => {
                Construct::Slice
            }
            ExprKind::Subscript(..) => Construct::Subscript,
            ExprKind::Call(..) => Construct::Call,
            ExprKind::Unary(UnaryOp::Not, _) => Construct::Not,
            ExprKind::Unary(UnaryOp::Invert, _) => Construct::Invert,
            ExprKind::Unary(..) => Construct::Sign,
            ExprKind::Binary(_, rest) => match rest.first()?.0 {
                BinaryOp::Add | BinaryOp::Subtract => Construct::Sum,
                BinaryOp::Multiply => Construct::Multiply,
                BinaryOp::Divide | BinaryOp::FloorDivide => Construct::Divide,
                BinaryOp::Modulo => Construct::Modulo,
                BinaryOp::Power => Construct::Power,
                BinaryOp::ShiftLeft | BinaryOp::ShiftRight => Construct::Shift,
                BinaryOp::BitAnd | BinaryOp::BitOr | BinaryOp::BitXor => Construct::Bitwise,
            },
            ExprKind::Compare(_, rest) => match rest.first()?.0 {
                CompareOp::Equal | CompareOp::NotEqual => Construct::Equality,
                CompareOp::In | CompareOp::NotIn => Construct::In,
                CompareOp::Is | CompareOp::IsNot => Construct::Is,
                _ => Construct::Order,
            },
            ExprKind::And(_) => Construct::And,
            ExprKind::Or(_) => Construct::Or,
            ExprKind::Conditional { .. } => Construct::Conditional,
            ExprKind::Lambda(_) => Construct::Lambda,
            ExprKind::Repr(_) => Construct::Backquotes,
            _ => return None,
        })
    }
}
