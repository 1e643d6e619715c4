//! The names of Python's library that are modelled.

use super::value::Value;
use crate::python::ast::Name;

/// The functions of `math` that are modelled, by the names that [`Value::Builtin`] gives them.
const MATH: &str = "math.atan2 math.ceil math.cos math.degrees math.fabs math.floor math.pow \
    math.radians math.sin math.sqrt";

const REST_OF_MATH: &str = "acos acosh asin asinh atan atanh copysign cosh erf erfc exp expm1 \
    factorial fmod frexp fsum gamma hypot isinf isnan ldexp lgamma log log10 log1p modf sinh tan \
    tanh trunc";

/// The names that the module `types` has for the basic types.
const TYPES: [(&str, &str); 9] = [
    ("NoneType", "NoneType"),
    ("BooleanType", "bool"),
    ("IntType", "int"),
    ("LongType", "long"),
    ("FloatType", "float"),
    ("StringType", "str"),
    ("TupleType", "tuple"),
    ("ListType", "list"),
    ("DictType", "dict"),
];

/// All the names of `math`.
pub(super) fn math() -> impl Iterator<Item = (Name, Value)> {
    let functions =
        MATH.split(' ').map(|name| (name["math.".len()..].into(), Value::Builtin(name)));
    let numbers = [("pi", std::f64::consts::PI), ("e", std::f64::consts::E)];
    let numbers = numbers.map(|(name, number)| (name.into(), Value::Float(number)));
    let others = (REST_OF_MATH.split(' '))
        .map(|name| (name.into(), Value::Unmodelled(format!("`math.{name}`").into())));
    functions.chain(numbers).chain(others)
}

pub(super) fn types() -> impl Iterator<Item = (Name, Value)> {
    TYPES.into_iter().map(|(name, builtin)| (name.into(), Value::Builtin(builtin)))
}
