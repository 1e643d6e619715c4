//! Expressions.

use num_bigint::BigInt;

use super::dict::Dict;
use super::interpreter::{Eval, Interpreter};
use super::value::Value;
use crate::python::ast::{BinaryOp, CompareOp, Expr, ExprKind, UnaryOp};
use crate::tables::python::Construct;

impl Interpreter<'_, '_, '_> {
    pub(crate) fn evaluate(&mut self, expression: &Expr) -> Eval {
        self.uses(expression.construct().map(Construct::op));
        // Each arm is a call, which keeps this frame small: recursion piles up many of them.
        self.deeper(|this| match &expression.kind {
            ExprKind::Name(name) => this.load(name),
            ExprKind::Call(function, arguments) => this.call_expression(function, arguments),
            ExprKind::Binary(first, rest) => this.operations(first, rest),
            ExprKind::Compare(first, rest) => this.comparisons(first, rest),
            ExprKind::And(operands) => this.first_that_is(false, operands),
            ExprKind::Or(operands) => this.first_that_is(true, operands),
            other => this.rarer_expression(other),
        })
    }

    fn rarer_expression(&mut self, expression: &ExprKind) -> Eval {
        match expression {
            ExprKind::Tuple(items) => self.evaluate_all(items).and_then(|all| self.new_tuple(all)),
            ExprKind::List(items) => self.evaluate_all(items).and_then(|all| self.new_list(all)),
            ExprKind::Dict(pairs) => self.dict_literal(pairs),
            ExprKind::Comprehension(comprehension) => self.comprehension(comprehension),
            ExprKind::Attribute(owner, name) => {
                self.evaluate(owner).and_then(|owner| self.attribute(&owner, name))
            }
            ExprKind::Subscript(owner, index) => self.subscript(owner, index),
            ExprKind::Unary(UnaryOp::Not, operand) => self.test(operand).map(|t| Value::Bool(!t)),
            ExprKind::Unary(op, operand) => {
                self.evaluate(operand).and_then(|operand| self.unary(*op, operand))
            }
            ExprKind::Conditional { test, then, otherwise } => self
                .test(test)
                .and_then(|holds| self.evaluate(if holds { then } else { otherwise })),
            ExprKind::Lambda(function) => self.new_function(function),
            ExprKind::Repr(value) => {
                self.evaluate(value).and_then(|value| self.repr(&value)).map(Value::text)
            }
            other => self.literal(other),
        }
    }

    fn literal(&mut self, expression: &ExprKind) -> Eval {
        match expression {
            ExprKind::Int(number) => Ok(Value::Int(*number)),
            ExprKind::Float(number) => Ok(Value::Float(*number)),
            ExprKind::Str(bytes) => Ok(Value::Str(bytes.clone())),
            ExprKind::Long { digits, radix } => {
                self.reserve_bits(digits.len() as u64 * 4)?;
                Ok(Value::long(BigInt::parse_bytes(digits.as_bytes(), *radix).unwrap_or_default()))
            }
            ExprKind::Unicode => Err(self.unmodelled("a Unicode string")),
            ExprKind::Imaginary => Err(self.unmodelled("a complex number")),
            ExprKind::Set(_) => Err(self.unmodelled("a set")),
            ExprKind::Yield(_) => Err(self.unmodelled("`yield`")),
            _ => Err(self.unmodelled("an index of several dimensions")),
        }
    }

    pub(super) fn evaluate_all(&mut self, expressions: &[Expr]) -> Eval<Vec<Value>> {
        let mut values = Vec::with_capacity(expressions.len());
        for expression in expressions {
            values.push(self.evaluate(expression)?);
        }
        Ok(values)
    }

    /// Whether an expression is true.
    pub(crate) fn test(&mut self, expression: &Expr) -> Eval<bool> {
        let value = self.evaluate(expression)?;
        self.truth(&value)
    }

    fn subscript(&mut self, owner: &Expr, index: &Expr) -> Eval {
        let (owner, index) = (self.evaluate(owner)?, self.index(index)?);
        self.item(&owner, index)
    }

    fn operations(&mut self, first: &Expr, rest: &[(BinaryOp, Expr)]) -> Eval {
        let mut result = self.evaluate(first)?;
        for (op, operand) in rest {
            let operand = self.evaluate(operand)?;
            result = self.binary(*op, result, operand)?;
        }
        Ok(result)
    }

    fn comparisons(&mut self, first: &Expr, rest: &[(CompareOp, Expr)]) -> Eval {
        let mut left = self.evaluate(first)?;
        for (op, right) in rest {
            let right = self.evaluate(right)?;
            if !self.compare(*op, &left, &right)? {
                return Ok(Value::Bool(false));
            }
            left = right;
        }
        Ok(Value::Bool(true))
    }

    /// The first operand whose truth is `decisive`, or else the last.
    fn first_that_is(&mut self, decisive: bool, operands: &[Expr]) -> Eval {
        let mut value = Value::None;
        for (index, operand) in operands.iter().enumerate() {
            if index > 0 && self.truth(&value)? == decisive {
                break;
            }
            value = self.evaluate(operand)?;
        }
        Ok(value)
    }

    fn dict_literal(&mut self, pairs: &[(Expr, Expr)]) -> Eval {
        let dict = self.new_dict(Dict::with_room(pairs.len().min(0xFFFF)))?;
        for (key, value) in pairs {
            // Python 2 evaluates a value before its key.
            let (value, key) = (self.evaluate(value)?, self.evaluate(key)?);
            self.insert(dict, key, value)?;
        }
        Ok(Value::Dict(dict))
    }
}
