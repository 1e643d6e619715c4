//! Python's values. Whatever can hold another value lies in the heap and is named by an [`Id`], so
//! a run can be copied and hashed, and no value is dropped by recursion.

use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};
use std::rc::Rc;
use std::sync::Arc;

use num_bigint::BigInt;

use crate::python::Program;
use crate::python::ast::{Comprehension, Function, Name};
use crate::tables::event::San;

/// A place in one of the heap's arenas.
pub(crate) type Id = usize;

#[derive(Debug, Clone)]
pub(crate) enum Value {
    None,
    Bool(bool),
    Int(i64),
    Long(Rc<BigInt>),
    /// Never a NaN.
    Float(f64),
    Str(Arc<[u8]>),
    Tuple(Id),
    List(Id),
    Dict(Id),
    Object(Id),
    /// A built-in function, type or class of exception.
    Builtin(&'static str),
    Game(Thing),
    Open(Rc<Open>),
    /// What a name holds whose definition is outside the subset. It says why.
    Unmodelled(Name),
}

/// An object of the engine.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) enum Thing {
    Game,
    Flags,
    Vars,
    Quests,
    Quest(i64),
    /// The counters of one of the attachee's attachments.
    Counters(San),
    /// The attachee's `scripts`.
    Scripts,
    /// `OBJ_HANDLE_NULL`.
    Null,
    /// Anything else that is known to exist, by the name that scenario keys give it.
    Named(Name),
}

/// A value that the game supplies. It is asked of the scenario only when it matters.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Open {
    /// The Python that gave it, such as `npc.has_met(pc)`, or the scenario key of a state.
    pub(crate) name: Name,
    pub(crate) kind: OpenKind,
    /// What the script has added to it so far.
    pub(crate) offset: i64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum OpenKind {
    /// An attribute, or the result of a call.
    Answer,
    /// A name that may come from a module that is not at hand.
    Absent,
    /// One of the engine's constants, with its number if that is known.
    Constant(Option<i64>),
    /// A number that has a scenario key of its own.
    State { default: i32, lowest: i32, highest: i32 },
}

#[derive(Debug, Clone, Hash)]
pub(crate) enum Object {
    Function {
        code: ByAddress<Function>,
        defaults: Vec<Value>,
        around: Rc<Environment>,
    },
    /// A function that gets `receiver` as its first argument.
    Bound {
        receiver: Value,
        function: Value,
    },
    /// A function taken from a class, whose first argument must be an instance.
    Unbound {
        class: Value,
        function: Value,
    },
    /// A method of a built-in type or of the game.
    Native {
        receiver: Value,
        name: Name,
    },
    ClassMethod(Value),
    StaticMethod(Value),
    /// `setter` is `None` if it has none.
    Property {
        getter: Value,
        setter: Value,
    },
    /// What `dir` gives for a value. It can only be asked whether it holds a name.
    Directory(Value),
    Class {
        name: Name,
        base: Option<Value>,
        names: Id,
    },
    /// `arguments` are those of an exception that a script made.
    Instance {
        class: Value,
        names: Id,
        arguments: Option<Value>,
    },
    Super {
        class: Value,
        receiver: Value,
    },
    Module {
        name: Name,
        names: Id,
    },
    /// An `xrange`.
    Range(Steps),
    Iterator(Cursor),
}

/// The numbers of a range that are still to come.
#[derive(Debug, Clone, Copy, Hash)]
pub(crate) struct Steps {
    pub(crate) next: i64,
    pub(crate) step: i64,
    pub(crate) count: usize,
}

/// How far an iteration has come.
#[derive(Debug, Clone, Hash)]
pub(crate) enum Cursor {
    /// A list, which may change meanwhile, a tuple or a string.
    Forward(Value, usize),
    /// The same from its end, with the number of items that are left.
    Backward(Value, usize),
    Range(Steps),
    /// A dictionary, with its next slot and the size that it must keep.
    Entries {
        dict: Id,
        part: Part,
        slot: usize,
        len: usize,
    },
    Enumerate(Box<Cursor>, i64),
    /// A generator expression, with a cursor for each `for` that it is in.
    Generator {
        code: ByAddress<Comprehension>,
        scope: Rc<Environment>,
        loops: Vec<(usize, Cursor)>,
    },
    /// An [`Object::Iterator`], which others may advance too.
    Shared(Id),
    Done,
}

/// What is wanted of a dictionary's entries.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Part {
    Keys,
    Values,
    Items,
}

#[derive(Debug, Clone, Default, Hash)]
pub(crate) struct Namespace {
    pub(crate) names: BTreeMap<Name, Value>,
    /// Whether it also holds all the names of `toee`, which are not copied.
    pub(crate) has_engine: bool,
    /// Whether the engine has added its names, as it does to a script that it runs.
    pub(crate) is_completed: bool,
    /// Whether the engine would have added `utilities` to it, which is not at hand.
    pub(crate) lacks_utilities: bool,
    /// A module of the game that is not at hand, and whose names it holds too.
    pub(crate) absent: Option<Name>,
    /// The same for a module of Python's library.
    pub(crate) library: Option<Name>,
}

/// Where running code finds its names.
#[derive(Debug, Clone, Hash)]
pub(crate) struct Environment {
    pub(crate) program: Arc<Program>,
    pub(crate) globals: Id,
    /// The local scopes, innermost last.
    pub(crate) levels: Vec<Level>,
}

#[derive(Debug, Clone, Hash)]
pub(crate) struct Level {
    pub(crate) names: Id,
    pub(crate) kind: LevelKind,
}

#[derive(Debug, Clone, Hash)]
pub(crate) enum LevelKind {
    Function(ByAddress<Function>),
    Generator,
    /// The body of a class, or the code of a dialog. Functions within it do not see its names.
    Hidden {
        globals: Vec<Name>,
    },
}

#[derive(Debug, Default)]
pub(crate) struct Arguments {
    pub(crate) positional: Vec<Value>,
    pub(crate) keywords: Vec<(Name, Value)>,
}

/// Code or a file, which is hashed by where it lies in memory.
#[derive(Debug)]
pub(crate) struct ByAddress<T>(pub(crate) Arc<T>);

impl Value {
    pub(crate) fn text(bytes: impl AsRef<[u8]>) -> Self {
        Self::Str(bytes.as_ref().into())
    }

    pub(crate) fn long(number: impl Into<BigInt>) -> Self {
        Self::Long(Rc::new(number.into()))
    }

    pub(crate) fn count(count: usize) -> Self {
        Self::Int(count as i64)
    }

    pub(crate) fn open(name: impl Into<Name>, kind: OpenKind) -> Self {
        Self::Open(Rc::new(Open { name: name.into(), kind, offset: 0 }))
    }

    pub(crate) fn is_number(&self) -> bool {
        matches!(self, Self::Bool(_) | Self::Int(_) | Self::Long(_) | Self::Float(_))
    }

    /// Its value if it is a whole number. One beyond 64 bits gives the nearest that fits.
    pub(crate) fn as_int(&self) -> Option<i64> {
        match self {
            Self::Bool(truth) => Some((*truth).into()),
            Self::Int(number) => Some(*number),
            Self::Long(number) => {
                let nearest = if **number < BigInt::ZERO { i64::MIN } else { i64::MAX };
                Some(i64::try_from(&**number).unwrap_or(nearest))
            }
            _ => None,
        }
    }

    pub(crate) fn as_big(&self) -> Option<BigInt> {
        match self {
            Self::Long(number) => Some((**number).clone()),
            _ => self.as_int().map(BigInt::from),
        }
    }

    pub(crate) fn is_in_heap(&self) -> bool {
        matches!(self, Self::Tuple(_) | Self::List(_) | Self::Dict(_) | Self::Object(_))
    }

    /// The name of its type, or `object` for whatever is none of the basic ones.
    pub(crate) fn type_name(&self) -> &'static str {
        match self {
            Self::None => "NoneType",
            Self::Bool(_) => "bool",
            Self::Int(_) => "int",
            Self::Long(_) => "long",
            Self::Float(_) => "float",
            Self::Str(_) => "str",
            Self::Tuple(_) => "tuple",
            Self::List(_) => "list",
            Self::Dict(_) => "dict",
            _ => "object",
        }
    }

    /// Whether it is of one of the types whose every operation is known, so that one which is not
    /// modelled is sure to raise an exception.
    pub(crate) fn is_basic(&self) -> bool {
        self.type_name() != "object"
    }
}

impl Hash for Value {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        std::mem::discriminant(self).hash(hasher);
        match self {
            Self::None => {}
            Self::Bool(truth) => truth.hash(hasher),
            Self::Int(number) => number.hash(hasher),
            Self::Long(number) => number.hash(hasher),
            Self::Float(number) => number.to_bits().hash(hasher),
            Self::Str(bytes) => bytes.hash(hasher),
            Self::Tuple(id) | Self::List(id) | Self::Dict(id) | Self::Object(id) => id.hash(hasher),
            Self::Builtin(name) => name.hash(hasher),
            Self::Game(thing) => thing.hash(hasher),
            Self::Open(open) => open.hash(hasher),
            Self::Unmodelled(why) => why.hash(hasher),
        }
    }
}

impl Open {
    /// Whether it is a constant of the engine whose number is not known.
    pub(crate) fn is_symbol(&self) -> bool {
        self.kind == OpenKind::Constant(None)
    }

    /// Whether it is sure to be a number, and nothing need be asked under `answers` for it.
    pub(crate) fn is_number(&self) -> bool {
        matches!(self.kind, OpenKind::State { .. } | OpenKind::Constant(Some(_)))
    }
}

impl Environment {
    pub(crate) fn of_module(program: Arc<Program>, globals: Id) -> Self {
        Self { program, globals, levels: Vec::new() }
    }

    /// The environment of code that is defined here, and has the scope `level`.
    pub(crate) fn within(&self, level: Level) -> Self {
        let seen = self.levels.iter().filter(|own| !matches!(own.kind, LevelKind::Hidden { .. }));
        let levels = seen.cloned().chain([level]).collect();
        Self { program: self.program.clone(), globals: self.globals, levels }
    }
}

impl From<Vec<Value>> for Arguments {
    fn from(positional: Vec<Value>) -> Self {
        Self { positional, keywords: Vec::new() }
    }
}

impl<T> Clone for ByAddress<T> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }
}

impl<T> Hash for ByAddress<T> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        Arc::as_ptr(&self.0).hash(hasher);
    }
}

impl<T> std::ops::Deref for ByAddress<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}
