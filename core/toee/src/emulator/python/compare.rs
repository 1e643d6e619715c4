//! Truth, equality, order, membership and identity.

use std::cmp::Ordering;
use std::rc::Rc;
use std::sync::Arc;

use num_traits::Zero;

use super::interpreter::{Eval, Interpreter};
use super::numbers::order_of_numbers;
use super::value::Value::{self, Dict, List, Str, Tuple};
use super::value::{Id, Object, Thing};
use crate::python::ast::CompareOp::{self, *};

/// CPython keeps one object for each of these numbers.
const SHARED_INTS: std::ops::RangeInclusive<i64> = -5..=256;

impl Interpreter<'_, '_, '_> {
    pub(crate) fn truth(&mut self, value: &Value) -> Eval<bool> {
        Ok(match value {
            Value::None | Value::Game(Thing::Null) => false,
            Value::Bool(truth) => *truth,
            Value::Int(number) => *number != 0,
            Value::Long(number) => !number.is_zero(),
            Value::Float(number) => *number != 0.0,
            Str(_) | Tuple(_) | List(_) | Dict(_) => self.len(value)? > 0,
            Value::Open(open) => self.truth_of_open(open)?,
            _ => {
                !matches!(self.object(value).as_deref(), Some(Object::Range(all)) if all.count == 0)
            }
        })
    }

    pub(crate) fn compare(&mut self, op: CompareOp, left: &Value, right: &Value) -> Eval<bool> {
        match op {
            In | NotIn => Ok(self.contains(right, left)? == (op == In)),
            Is | IsNot => Ok(self.is_identical(left, right)? == (op == Is)),
            _ if matches!((left, right), (Value::Open(_), _) | (_, Value::Open(_))) => {
                self.deeper(|this| this.compare_open(op, left, right))
            }
            Equal | NotEqual => Ok(self.equal(left, right)? == (op == Equal)),
            _ => Ok(op.accepts(self.order(left, right)?)),
        }
    }

    pub(super) fn equal(&mut self, left: &Value, right: &Value) -> Eval<bool> {
        self.deeper(|this| match (left, right) {
            (Value::Open(_), _) | (_, Value::Open(_)) => this.compare_open(Equal, left, right),
            _ if left.is_number() && right.is_number() => Ok(order_of_numbers(left, right).is_eq()),
            (Str(a), Str(b)) => this.spend(a.len().min(b.len()) / 64).map(|()| a == b),
            (List(a), List(b)) | (Tuple(a), Tuple(b)) => {
                let sequences = &this.heap().sequences;
                let has_same_len = sequences[*a].len() == sequences[*b].len();
                Ok(has_same_len && this.first_difference(*a, *b)?.is_none())
            }
            (Dict(a), Dict(b)) => this.has_equal_entries(*a, *b),
            (Value::None, Value::None) => Ok(true),
            (Value::Builtin(a), Value::Builtin(b)) => Ok(a == b),
            (Value::Game(a), Value::Game(b)) => Ok(a == b),
            (Value::Object(a), Value::Object(b)) if a != b && this.is_method(left) => {
                Err(this.unmodelled("comparing methods"))
            }
            (Value::Object(a), Value::Object(b)) => Ok(a == b),
            _ => Ok(false),
        })
    }

    fn is_method(&self, value: &Value) -> bool {
        use Object::{Bound, Native, Unbound};
        matches!(self.object(value).as_deref(), Some(Bound { .. } | Unbound { .. } | Native { .. }))
    }

    fn first_difference(&mut self, a: Id, b: Id) -> Eval<Option<(Value, Value)>> {
        if a == b {
            return Ok(None);
        }
        let [a, b] = [a, b].map(|id| self.heap().sequences.get(id));
        for (a, b) in a.iter().zip(b.iter()) {
            if !self.equal(a, b)? {
                return Ok(Some((a.clone(), b.clone())));
            }
        }
        Ok(None)
    }

    fn has_equal_entries(&mut self, a: Id, b: Id) -> Eval<bool> {
        let [a, b] = [a, b].map(|id| self.heap().dicts.get(id));
        if Rc::ptr_eq(&a, &b) || a.len() != b.len() {
            return Ok(a.len() == b.len());
        }
        self.spend(a.capacity())?;
        for (_, entry) in a.entries(0) {
            match b.get(&entry.identity) {
                Some(other) if self.equal(&entry.value, other)? => {}
                _ => return Ok(false),
            }
        }
        Ok(true)
    }

    /// Python 2 orders any two values: `None` first, then numbers, and then by the names of types.
    pub(super) fn order(&mut self, left: &Value, right: &Value) -> Eval<Ordering> {
        let (left, right) = (&self.settle(left)?, &self.settle(right)?);
        let rank = |value: &Value| match value {
            Value::None => (0, ""),
            _ if value.is_number() => (1, ""),
            _ => (2, value.type_name()),
        };
        self.deeper(|this| match (left, right) {
            _ if left.is_number() && right.is_number() => Ok(order_of_numbers(left, right)),
            (Str(a), Str(b)) => this.spend(a.len().min(b.len()) / 64).map(|()| a.cmp(b)),
            (List(a), List(b)) | (Tuple(a), Tuple(b)) => match this.first_difference(*a, *b)? {
                Some((a, b)) => this.order(&a, &b),
                None => Ok(this.len(left)?.cmp(&this.len(right)?)),
            },
            _ if this.equal(left, right)? => Ok(Ordering::Equal),
            (Dict(_), Dict(_)) if this.len(left)? != this.len(right)? => {
                Ok(this.len(left)?.cmp(&this.len(right)?))
            }
            (Value::None, _) | (_, Value::None) => Ok(rank(left).cmp(&rank(right))),
            _ if left.is_basic() && right.is_basic() && rank(left) != rank(right) => {
                Ok(rank(left).cmp(&rank(right)))
            }
            _ => {
                let [left, right] = [left, right].map(|value| this.describe(value));
                Err(this.unmodelled(format!("the order of {left} and {right}")))
            }
        })
    }

    fn contains(&mut self, container: &Value, item: &Value) -> Eval<bool> {
        if let Some(Object::Directory(owner)) = self.object(container).as_deref() {
            return self.is_in_directory(item, owner);
        }
        match container {
            Str(text) => {
                let part = self.string(item)?;
                self.spend(text.len() / 64)?;
                Ok(memchr::memmem::find(text, &part).is_some())
            }
            Dict(id) => self.key(item).map(|key| self.heap().dicts[*id].get(&key).is_some()),
            Value::Open(open) if !open.is_number() && !self.is_known_list(open) => {
                self.ask_truth(&format!("{} in {}", self.describe(item), open.name))
            }
            _ => {
                let mut cursor = self.iterate(container)?;
                while let Some(own) = self.advance(&mut cursor)? {
                    if self.equal(item, &own)? {
                        return Ok(true);
                    }
                }
                Ok(false)
            }
        }
    }

    /// `is`. Whether two equal values are one object mostly depends on how CPython made them.
    fn is_identical(&mut self, left: &Value, right: &Value) -> Eval<bool> {
        if let (Value::None, _) | (_, Value::None) = (left, right) {
            return self.equal(left, right);
        }
        let (left, right) = (&self.settle(left)?, &self.settle(right)?);
        match (left, right) {
            _ if std::mem::discriminant(left) != std::mem::discriminant(right) => Ok(false),
            (List(a), List(b)) | (Dict(a), Dict(b)) => Ok(a == b),
            (Value::Object(a), Value::Object(b)) => Ok(a == b),
            (Tuple(a), Tuple(b)) if a == b => Ok(true),
            (Str(a), Str(b)) if Arc::ptr_eq(a, b) => Ok(true),
            _ if !self.equal(left, right)? => Ok(false),
            (Value::Bool(_) | Value::Builtin(_) | Value::None | Value::Game(Thing::Game), _) => {
                Ok(true)
            }
            (Value::Int(number), _) if SHARED_INTS.contains(number) => Ok(true),
            _ => {
                Err(self
                    .unmodelled(format!("whether two of {} are one object", self.describe(left))))
            }
        }
    }
}
