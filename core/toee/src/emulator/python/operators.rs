//! The operators between two values, apart from comparisons.

use super::interpreter::{Eval, Interpreter};
use super::value::Value::{self, List, Str, Tuple};
use crate::python::ast::BinaryOp::{self, Add, Modulo, Multiply};

impl Interpreter<'_, '_, '_> {
    pub(crate) fn binary(&mut self, op: BinaryOp, left: Value, right: Value) -> Eval {
        if let (Modulo, Str(template)) = (op, &left) {
            return self.format_percent(template, &right);
        }
        if let Some(result) = self.operate_on_open(op, &left, &right)? {
            return Ok(result);
        }
        match (op, &self.settle(&left)?, &self.settle(&right)?) {
            (_, a, b) if a.is_number() && b.is_number() => self.arithmetic(op, a, b),
            (Add, Str(a), Str(b)) => {
                self.reserve_bytes(a.len() + b.len())?;
                Ok(Value::text([&**a, b].concat()))
            }
            (Add, like @ List(a), List(b)) | (Add, like @ Tuple(a), Tuple(b)) => {
                let sequences = &self.heap().sequences;
                let items = [&sequences[*a][..], &sequences[*b]].concat();
                self.new_like(like, items)
            }
            (Multiply, sequence @ (Str(_) | List(_) | Tuple(_)), count)
            | (Multiply, count, sequence @ (Str(_) | List(_) | Tuple(_))) => {
                self.repeated(sequence, count)
            }
            (_, a, b) => {
                let purpose = format!("an operand of `{}`", op.sign());
                Err(self.unfit(if a.is_basic() { b } else { a }, &purpose))
            }
        }
    }

    /// `left op= right`, which changes a list in place.
    pub(super) fn in_place(&mut self, op: BinaryOp, left: Value, right: Value) -> Eval {
        match (op, &left) {
            (Add, List(id)) => self.extend(*id, &right)?,
            (Multiply, List(id)) => {
                let repeated = self.repeated(&left, &right)?;
                *self.heap_mut().sequences.get_mut(*id) = self.collect(&repeated)?;
            }
            _ => return self.binary(op, left, right),
        }
        Ok(left)
    }

    fn repeated(&mut self, sequence: &Value, count: &Value) -> Eval {
        let count = usize::try_from(self.whole(count)?).unwrap_or(0);
        if let Str(text) = sequence {
            self.reserve_bytes(text.len().saturating_mul(count))?;
            return Ok(Value::text(text.repeat(if text.is_empty() { 0 } else { count })));
        }
        let items = self.collect(sequence)?;
        let len = items.len().saturating_mul(count);
        self.check_room(len)?;
        self.new_like(sequence, items.iter().cycle().take(len).cloned().collect())
    }

    /// A tuple if `like` is one, and else a list.
    pub(crate) fn new_like(&mut self, like: &Value, items: Vec<Value>) -> Eval {
        if let Tuple(_) = like { self.new_tuple(items) } else { self.new_list(items) }
    }
}
