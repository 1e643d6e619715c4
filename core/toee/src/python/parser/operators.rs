//! Expressions with operators, by precedence climbing.

use super::cursor::Parser;
use super::literals;
use super::tokenizer::Kind;
use crate::python::ast::{BinaryOp, CompareOp, Expr, ExprKind, UnaryOp};
use opproof_base::Result;

/// How tightly an operator binds, loosest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Level {
    Or,
    And,
    Not,
    Comparison,
    BitOr,
    BitXor,
    BitAnd,
    Shift,
    Sum,
    Product,
    Sign,
}

impl Level {
    /// The level of an operator that stands between operands, and that of those operands.
    fn of(operator: &str) -> Option<(Self, Self)> {
        Some(match operator {
            "or" => (Self::Or, Self::And),
            "and" => (Self::And, Self::Not),
            "==" | "!=" | "<>" | "<" | "<=" | ">" | ">=" | "in" | "not" | "is" => {
                (Self::Comparison, Self::BitOr)
            }
            "|" => (Self::BitOr, Self::BitXor),
            "^" => (Self::BitXor, Self::BitAnd),
            "&" => (Self::BitAnd, Self::Shift),
            "<<" | ">>" => (Self::Shift, Self::Sum),
            "+" | "-" => (Self::Sum, Self::Product),
            "*" | "/" | "//" | "%" => (Self::Product, Self::Sign),
            _ => return None,
        })
    }
}

impl Parser<'_> {
    /// An expression with no operator that binds more loosely than `lowest`.
    pub(super) fn operation(&mut self, lowest: Level) -> Result<Expr> {
        self.nested(|parser| {
            let start = parser.token.span;
            let mut left = parser.operand(lowest)?;
            while let Some(levels) = Level::of(parser.peek()).filter(|(own, _)| *own >= lowest) {
                let kind = parser.chain(left, levels)?;
                left = parser.finish(start, kind);
            }
            Ok(left)
        })
    }

    /// All the operators of one level that follow `first`.
    fn chain(&mut self, first: Expr, levels: (Level, Level)) -> Result<ExprKind> {
        let (mut operands, mut comparisons, mut operations) = (Vec::new(), Vec::new(), Vec::new());
        while Level::of(self.peek()) == Some(levels) {
            let sign = self.peek();
            self.advance();
            if let Some(op) = binary_op(sign) {
                operations.push((op, self.operation(levels.1)?));
            } else if levels.0 == Level::Comparison {
                comparisons.push((self.comparison(sign)?, self.operation(levels.1)?));
            } else {
                operands.push(self.operation(levels.1)?);
            }
        }
        let with_first = |first, operands: Vec<_>| [first].into_iter().chain(operands).collect();
        Ok(match levels.0 {
            Level::Or => ExprKind::Or(with_first(first, operands)),
            Level::And => ExprKind::And(with_first(first, operands)),
            Level::Comparison => ExprKind::Compare(Box::new(first), comparisons),
            _ => ExprKind::Binary(Box::new(first), operations),
        })
    }

    /// The comparison whose first token, `sign`, has been taken.
    fn comparison(&mut self, sign: &str) -> Result<CompareOp> {
        Ok(match sign {
            "==" => CompareOp::Equal,
            "!=" | "<>" => CompareOp::NotEqual,
            "<" => CompareOp::Less,
            "<=" => CompareOp::LessOrEqual,
            ">" => CompareOp::Greater,
            ">=" => CompareOp::GreaterOrEqual,
            "in" => CompareOp::In,
            "not" => self.expect("in").map(|()| CompareOp::NotIn)?,
            _ if self.eat("not") => CompareOp::IsNot,
            _ => CompareOp::Is,
        })
    }

    fn operand(&mut self, lowest: Level) -> Result<Expr> {
        let start = self.token.span;
        let (op, level) = match self.peek() {
            "not" if lowest <= Level::Not => (UnaryOp::Not, Level::Not),
            "-" => (UnaryOp::Minus, Level::Sign),
            "+" => (UnaryOp::Plus, Level::Sign),
            "~" => (UnaryOp::Invert, Level::Sign),
            _ => return self.power(),
        };
        self.advance();
        let (first, text) = (self.token, self.bytes());
        let operand = self.operation(level)?;
        let is_number = first.kind == Kind::Number && operand.span == first.span;
        let kind = match op {
            // So the lowest int is not read as a long.
            UnaryOp::Minus if is_number => literals::number(text, true),
            _ => ExprKind::Unary(op, Box::new(operand)),
        };
        Ok(self.finish(start, kind))
    }

    fn power(&mut self) -> Result<Expr> {
        let start = self.token.span;
        let base = self.primary()?;
        if !self.eat("**") {
            return Ok(base);
        }
        let exponent = self.operation(Level::Sign)?;
        Ok(self.finish(start, ExprKind::Binary(Box::new(base), vec![(BinaryOp::Power, exponent)])))
    }
}

pub(super) fn binary_op(sign: &str) -> Option<BinaryOp> {
    BinaryOp::ALL.into_iter().find(|op| op.sign() == sign)
}
