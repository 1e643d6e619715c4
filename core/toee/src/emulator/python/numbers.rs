//! Arithmetic. An `int` has 64 bits, and becomes a `long` when a result does not fit.

use std::cmp::Ordering;

use num_bigint::{BigInt, Sign};
use num_integer::Integer;
use num_traits::{FromPrimitive, ToPrimitive, Zero};

use super::interpreter::{Abort, Eval, Interpreter};
use super::value::Value;
use crate::limits;
use crate::python::ast::BinaryOp::{self, *};
use crate::python::ast::UnaryOp;

/// Whole numbers up to here are exact as floats.
const EXACT_FLOATS: u64 = 1 << 53;

impl Interpreter<'_, '_, '_> {
    pub(super) fn unary(&mut self, op: UnaryOp, operand: Value) -> Eval {
        match (op, self.settle(&operand)?) {
            (_, Value::Bool(truth)) => self.unary(op, Value::Int(truth.into())),
            (UnaryOp::Plus, number) if number.is_number() => Ok(number),
            (UnaryOp::Minus, Value::Int(number)) => Ok(int_or_long(-i128::from(number))),
            (UnaryOp::Minus, Value::Float(number)) => Ok(Value::Float(-number)),
            (UnaryOp::Invert, Value::Int(number)) => Ok(Value::Int(!number)),
            (_, Value::Long(number)) => {
                self.reserve_bits(number.bits())?;
                Ok(Value::long(if op == UnaryOp::Minus { -&*number } else { !&*number }))
            }
            (_, other) => Err(self.unfit(&other, "a number")),
        }
    }

    /// An operation on two numbers.
    pub(super) fn arithmetic(&mut self, op: BinaryOp, left: &Value, right: &Value) -> Eval {
        let is_true_division = op == Divide && self.environment.program.has_future("division");
        match (left, right) {
            (Value::Float(_), _) | (_, Value::Float(_)) => self.float_arithmetic(op, left, right),
            _ if op == Power && right.as_int() < Some(0) => self.float_arithmetic(op, left, right),
            _ if is_true_division => {
                let is_exact =
                    |n: &Value| n.as_int().is_some_and(|n| n.unsigned_abs() <= EXACT_FLOATS);
                match is_exact(left) && is_exact(right) {
                    true => self.float_arithmetic(op, left, right),
                    false => Err(self.unmodelled("the true division of numbers beyond 53 bits")),
                }
            }
            (Value::Bool(a), Value::Bool(b)) if matches!(op, BitAnd | BitOr | BitXor) => {
                let bit = small_arithmetic(op, (*a).into(), (*b).into());
                Ok(Value::Bool(bit == Some(1)))
            }
            _ => self.whole_arithmetic(op, left, right),
        }
    }

    fn whole_arithmetic(&mut self, op: BinaryOp, left: &Value, right: &Value) -> Eval {
        let is_long = matches!((left, right), (Value::Long(_), _) | (_, Value::Long(_)));
        let [a, b] = [left, right].map(|number| number.as_int().unwrap_or_default());
        match op {
            Divide | FloorDivide | Modulo if b == 0 => return Err(self.division_by_zero()),
            ShiftLeft | ShiftRight if matches!(b, i64::MIN | i64::MAX) => {
                return Err(self.unmodelled("a shift by a number beyond 63 bits"));
            }
            ShiftLeft | ShiftRight if b < 0 => {
                return Err(self.error("ValueError", "negative shift count"));
            }
            _ => {}
        }
        if let Some(result) = small_arithmetic(op, a, b).filter(|_| !is_long) {
            return Ok(Value::Int(result));
        }
        let count = b as u64;
        let [a, b] = [left, right].map(|number| number.as_big().unwrap_or_default());
        self.reserve_bits(match op {
            Multiply => a.bits() + b.bits(),
            Power if a.bits() > 1 => a.bits().saturating_mul(count),
            ShiftLeft if !a.is_zero() => a.bits().saturating_add(count),
            _ => a.bits().max(b.bits()),
        })?;
        Ok(Value::long(match op {
            Add => a + b,
            Subtract => a - b,
            Multiply => a * b,
            Divide | FloorDivide => a.div_floor(&b),
            Modulo => a.mod_floor(&b),
            // A huge power of 0, 1 or -1 depends only on whether it is even.
            Power => a.pow(u32::try_from(count).unwrap_or(2 + u32::from(b.is_odd()))),
            ShiftLeft => a << count,
            ShiftRight => a >> count,
            BitAnd => a & b,
            BitOr => a | b,
            BitXor => a ^ b,
        }))
    }

    fn float_arithmetic(&mut self, op: BinaryOp, left: &Value, right: &Value) -> Eval {
        if matches!(op, ShiftLeft | ShiftRight | BitAnd | BitOr | BitXor) {
            return Err(self.type_error(format!("`{}` takes no float", op.sign())));
        }
        let (a, b) = (self.float(left)?, self.float(right)?);
        let is_finite = a.is_finite() && b.is_finite();
        let result = match op {
            Divide | FloorDivide | Modulo if b == 0.0 => return Err(self.division_by_zero()),
            Add => a + b,
            Subtract => a - b,
            Multiply => a * b,
            Divide => a / b,
            FloorDivide => floored_division(a, b).0,
            Modulo => floored_division(a, b).1,
            _ if is_finite && a == 0.0 && b < 0.0 => return Err(self.division_by_zero()),
            _ if is_finite && a < 0.0 && b.fract() != 0.0 => {
                return Err(self.error("ValueError", "a fractional power of a negative number"));
            }
            _ if is_finite && a.powf(b).is_infinite() => {
                return Err(self.error("OverflowError", "the power is too large"));
            }
            _ => a.powf(b),
        };
        self.new_float(result)
    }

    pub(crate) fn new_float(&self, number: f64) -> Eval {
        if number.is_nan() { Err(self.unmodelled("a NaN")) } else { Ok(Value::Float(number)) }
    }

    /// A number as a float.
    pub(super) fn float(&mut self, value: &Value) -> Eval<f64> {
        match self.settle(value)? {
            Value::Float(number) => Ok(number),
            Value::Long(number) => (number.to_f64().filter(|number| number.is_finite()))
                .ok_or_else(|| self.error("OverflowError", "the long is too large for a float")),
            other => other.as_int().map(|n| n as f64).ok_or_else(|| self.unfit(&other, "a number")),
        }
    }

    /// A number, cut towards zero.
    pub(super) fn truncated(&mut self, value: &Value) -> Eval<BigInt> {
        match self.settle(value)? {
            Value::Float(number) => BigInt::from_f64(number.trunc())
                .ok_or_else(|| self.error("OverflowError", "infinity is no whole number")),
            other => other.as_big().ok_or_else(|| self.unfit(&other, "a number")),
        }
    }

    /// An argument that must be a whole number of the machine's size.
    pub(crate) fn whole(&mut self, value: &Value) -> Eval<i64> {
        match self.settle(value)? {
            Value::Long(number) => i64::try_from(&*number)
                .map_err(|_| self.error("OverflowError", "the long is too large for an int")),
            other => other.as_int().ok_or_else(|| self.unfit(&other, "a whole number")),
        }
    }

    /// Counts a number of so many bits against the budgets. Work on it takes quadratic time.
    pub(super) fn reserve_bits(&mut self, bits: u64) -> Eval<()> {
        if bits > limits::PYTHON_NUMBER_BITS as u64 {
            return Err(self.over_budget("the bits of a number", limits::PYTHON_NUMBER_BITS));
        }
        let words = bits as usize / 64;
        self.spend(words * words / 32)?;
        self.reserve(words / 2)
    }

    fn division_by_zero(&mut self) -> Abort {
        self.error("ZeroDivisionError", "division by zero")
    }
}

pub(super) fn int_or_long(number: impl Into<BigInt>) -> Value {
    let number = number.into();
    i64::try_from(&number).map_or_else(|_| Value::long(number), Value::Int)
}

/// The exact order of two numbers.
pub(super) fn order_of_numbers(left: &Value, right: &Value) -> Ordering {
    match (left, right) {
        (Value::Float(a), Value::Float(b)) => a.partial_cmp(b).unwrap_or(Ordering::Equal),
        (Value::Float(a), whole) => match BigInt::from_f64(a.floor()) {
            Some(floor) if a.fract() == 0.0 => Some(floor).cmp(&whole.as_big()),
            Some(floor) => Some(floor).cmp(&whole.as_big()).then(Ordering::Greater),
            None => a.total_cmp(&0.0),
        },
        (_, Value::Float(_)) => order_of_numbers(right, left).reverse(),
        (Value::Long(_), _) | (_, Value::Long(_)) => left.as_big().cmp(&right.as_big()),
        _ => left.as_int().cmp(&right.as_int()),
    }
}

pub(super) fn is_negative(number: &BigInt) -> bool {
    number.sign() == Sign::Minus
}

/// An operation on two ints, unless CPython would go over to longs.
fn small_arithmetic(op: BinaryOp, a: i64, b: i64) -> Option<i64> {
    match op {
        Add => a.checked_add(b),
        Subtract => a.checked_sub(b),
        Multiply => a.checked_mul(b),
        Divide | FloorDivide => a.checked_div(b).map(|_| Integer::div_floor(&a, &b)),
        Modulo => a.checked_div(b).map(|_| a.mod_floor(&b)),
        Power => a.checked_pow(u32::try_from(b).unwrap_or(64 + (b & 1) as u32)),
        ShiftLeft if a == 0 => Some(0),
        ShiftLeft => a.checked_shl(u32::try_from(b).ok()?).filter(|shifted| shifted >> b == a),
        ShiftRight => Some(a >> b.clamp(0, 63)),
        BitAnd => Some(a & b),
        BitOr => Some(a | b),
        BitXor => Some(a ^ b),
    }
}

/// The quotient, rounded down, and the remainder, which has the divisor's sign.
fn floored_division(a: f64, b: f64) -> (f64, f64) {
    let mut remainder = a % b;
    let mut quotient = (a - remainder) / b;
    if remainder == 0.0 {
        remainder = 0.0_f64.copysign(b);
    } else if (b < 0.0) != (remainder < 0.0) {
        remainder += b;
        quotient -= 1.0;
    }
    if quotient == 0.0 {
        return (0.0_f64.copysign(a / b), remainder);
    }
    // The quotient is a whole number but for the error of its division.
    let floor = quotient.floor();
    (if quotient - floor > 0.5 { floor + 1.0 } else { floor }, remainder)
}
