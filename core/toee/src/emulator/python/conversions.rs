//! The builtins that make and convert numbers, and the module `math`.

use num_bigint::BigInt;
use num_integer::Integer;

use super::decimal;
use super::interpreter::{Eval, Interpreter};
use super::numbers::{int_or_long, is_negative, order_of_numbers};
use super::strings::is_space;
use super::value::Value;
use crate::python::ast::{BinaryOp, UnaryOp};

impl Interpreter<'_, '_, '_> {
    /// Calls such a builtin. The arguments are settled.
    pub(super) fn numeric_builtin(&mut self, name: &str, arguments: &[Value]) -> Eval {
        match (name, arguments) {
            ("int", []) => Ok(Value::Int(0)),
            ("long", []) => Ok(Value::long(0)),
            ("float", []) => Ok(Value::Float(0.0)),
            ("int" | "long", [value, base @ ..]) => {
                let number = match (value, base) {
                    (Value::Str(text), []) => self.parse_whole(text, 10, name == "long")?,
                    (_, []) => self.truncated(value)?,
                    (_, [base, ..]) => {
                        let (base, text) = (self.whole(base)?, self.string(value)?);
                        self.parse_whole(&text, base, name == "long")?
                    }
                };
                // CPython makes a long of the float that equals the lowest int.
                let is_long = name == "long"
                    || (matches!(value, Value::Float(_)) && number == i64::MIN.into());
                Ok(if is_long { Value::long(number) } else { int_or_long(number) })
            }
            ("float", [Value::Str(text)]) => match trimmed(text).parse() {
                Ok(number) => self.spend(text.len()).and_then(|()| self.new_float(number)),
                Err(_) => Err(self.error("ValueError", "the string is no float")),
            },
            ("float", [value]) => self.float(value).map(Value::Float),
            ("abs", [Value::Float(number)]) => Ok(Value::Float(number.abs())),
            ("abs", [value]) => {
                let is_below = value.is_number() && order_of_numbers(value, &Value::Int(0)).is_lt();
                self.unary(if is_below { UnaryOp::Minus } else { UnaryOp::Plus }, value.clone())
            }
            ("round", [number, places @ ..]) => {
                let number = self.float(number)?;
                let places = places.first().map_or(Ok(0), |places| self.clamped(places))?;
                self.spend(100)?;
                match decimal::round(number, places) {
                    huge if huge.is_infinite() && number.is_finite() => {
                        Err(self.error("OverflowError", "the rounded number is too large"))
                    }
                    rounded => Ok(Value::Float(rounded)),
                }
            }
            ("divmod" | "pow", _) if !arguments.iter().all(Value::is_number) => {
                let other = arguments.iter().rfind(|value| !value.is_number());
                match other {
                    Some(Value::None) if arguments.len() == 3 => {
                        Err(self.unmodelled("`pow` with None"))
                    }
                    _ => Err(self.unfit(other.unwrap_or(&Value::None), "a number")),
                }
            }
            ("divmod", [a, b]) => {
                let quotient = self.arithmetic(BinaryOp::FloorDivide, a, b)?;
                let remainder = self.arithmetic(BinaryOp::Modulo, a, b)?;
                self.new_tuple(vec![quotient, remainder])
            }
            ("pow", [base, exponent]) => self.arithmetic(BinaryOp::Power, base, exponent),
            ("pow", [base, exponent, modulus]) => self.modular_power([base, exponent, modulus]),
            ("hex" | "oct" | "bin", [value]) => self.in_base(name, value),
            ("chr", [code]) => match u8::try_from(self.whole(code)?) {
                Ok(byte) => Ok(Value::text([byte])),
                Err(_) => Err(self.error("ValueError", "a character's code is from 0 to 255")),
            },
            ("ord", [text]) => match *self.string(text)? {
                [byte] => Ok(Value::Int(byte.into())),
                _ => Err(self.type_error("`ord` takes one character")),
            },
            _ => self.math(name, arguments),
        }
    }

    fn math(&mut self, name: &str, arguments: &[Value]) -> Eval {
        let numbers: Eval<Vec<_>> = arguments.iter().map(|value| self.float(value)).collect();
        let result = match (name, &numbers?[..]) {
            ("math.ceil", [x]) => x.ceil(),
            ("math.floor", [x]) => x.floor(),
            ("math.fabs", [x]) => x.abs(),
            ("math.sqrt", [x]) => x.sqrt(),
            ("math.sin", [x]) => x.sin(),
            ("math.cos", [x]) => x.cos(),
            ("math.atan2", [y, x]) => y.atan2(*x),
            ("math.degrees", [x]) => x * (180.0 / std::f64::consts::PI),
            ("math.radians", [x]) => x * (std::f64::consts::PI / 180.0),
            ("math.pow", [x, y]) if x.powf(*y).is_infinite() => {
                return Err(self.unmodelled("an infinite `math.pow`"));
            }
            ("math.pow", [x, y]) => x.powf(*y),
            _ => return Err(self.type_error(format!("`{name}` takes other arguments"))),
        };
        match result.is_nan() {
            true => Err(self.error("ValueError", format!("`{name}` is not defined there"))),
            false => Ok(Value::Float(result)),
        }
    }

    fn modular_power(&mut self, numbers: [&Value; 3]) -> Eval {
        let [Some(base), Some(exponent), Some(modulus)] = numbers.map(Value::as_big) else {
            return Err(self.type_error("`pow` with a modulus takes whole numbers"));
        };
        if is_negative(&exponent) {
            return Err(self.type_error("`pow` with a modulus takes no negative exponent"));
        }
        if modulus.bits() == 0 {
            return Err(self.error("ValueError", "the modulus of `pow` cannot be 0"));
        }
        let words = modulus.bits() as usize / 64 + 1;
        self.spend(words * words * exponent.bits() as usize)?;
        let result = base.mod_floor(&modulus).modpow(&exponent, &modulus);
        match numbers.iter().any(|number| matches!(number, Value::Long(_))) {
            true => Ok(Value::long(result)),
            // The result is a long if any product on the way is.
            false if base.bits().max(modulus.bits()) > 31 => {
                Err(self.unmodelled("`pow` of large ints"))
            }
            false => Ok(int_or_long(result)),
        }
    }

    fn in_base(&mut self, name: &str, value: &Value) -> Eval {
        let number = value.as_big().ok_or_else(|| self.unfit(value, "a whole number"))?;
        let (sign, size) = (if is_negative(&number) { "-" } else { "" }, number.magnitude());
        let suffix = if let Value::Long(_) = value { "L" } else { "" };
        self.new_string(match name {
            "bin" => format!("{sign}0b{size:b}"),
            "hex" => format!("{sign}0x{size:x}{suffix}"),
            _ if number.bits() == 0 => format!("0{suffix}"),
            _ => format!("{sign}0{size:o}{suffix}"),
        })
    }

    fn parse_whole(&mut self, text: &[u8], base: i64, is_long: bool) -> Eval<BigInt> {
        self.reserve_bits(text.len() as u64 * 4)?;
        let text = trimmed(text).to_ascii_lowercase();
        let unsigned = text.strip_prefix(['-', '+']).unwrap_or(&text);
        let is_odd = unsigned.starts_with([' ', '\t', '-', '+']) || unsigned.ends_with('l');
        if base == 0
            || (is_odd && unsigned.contains(|c: char| c.is_ascii_digit()))
            || (is_odd && is_long)
        {
            return Err(self.unmodelled("this spelling of a number"));
        }
        let prefix = [(16, "0x"), (8, "0o"), (2, "0b")].into_iter().find(|(own, _)| *own == base);
        let digits =
            prefix.and_then(|(_, prefix)| unsigned.strip_prefix(prefix)).unwrap_or(unsigned);
        let is_number = (2..=36).contains(&base) && digits.chars().all(|c| c.is_digit(base as u32));
        match is_number.then(|| BigInt::parse_bytes(digits.as_bytes(), base as u32)).flatten() {
            Some(size) => Ok(if text.starts_with('-') { -size } else { size }),
            None => Err(self.error("ValueError", "the string is no whole number")),
        }
    }
}

fn trimmed(text: &[u8]) -> String {
    String::from_utf8_lossy(text)
        .trim_matches(|c| u8::try_from(c).is_ok_and(|b| is_space(&b)))
        .to_owned()
}
