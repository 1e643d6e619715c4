//! Classes with one base and few special methods, and the classes of exceptions.

use std::rc::Rc;
use std::sync::Arc;

use super::interpreter::{Abort, Eval, Interpreter};
use super::value::{Arguments, Level, LevelKind, Namespace, Object, Thing, Value};
use crate::python::ast::{Expr, Function, Name};
use crate::python::engine;

/// The special names that a class may define. Others change what operators and statements mean.
const SPECIAL_NAMES: [&str; 4] = ["__init__", "__doc__", "__str__", "__repr__"];

const TYPES: [&str; 16] = [
    "object",
    "type",
    "bool",
    "int",
    "long",
    "float",
    "basestring",
    "str",
    "unicode",
    "tuple",
    "list",
    "dict",
    "xrange",
    "NoneType",
    "PyObjHandle",
    "enumerate",
];

impl Interpreter<'_, '_, '_> {
    pub(super) fn new_class(&mut self, bases: &[Expr], definition: &Arc<Function>) -> Eval {
        let (name, mut bases) = (definition.name.clone(), self.evaluate_all(bases)?);
        let base = bases.pop();
        let is_modelled = |base: &Value| match base {
            Value::Builtin(name) => *name == "object" || has_plain_arguments(name),
            _ => self.is_class(base),
        };
        if !bases.is_empty() || !base.iter().all(is_modelled) {
            return Err(self.unmodelled(format!("the bases of the class `{name}`")));
        }
        let is_special = |own: &&Name| own.starts_with("__") && !SPECIAL_NAMES.contains(&&***own);
        if let Some(special) = definition.scope.locals.iter().find(is_special) {
            return Err(self.unmodelled(format!("`{special}` in the class `{name}`")));
        }
        let names = self.new_namespace(Namespace::default())?;
        let kind = LevelKind::Hidden { globals: definition.scope.globals.clone() };
        let environment = Rc::new(self.environment.within(Level { names, kind }));
        self.inside(environment, |this| this.block(&definition.body))?;
        self.reserve(self.ancestors(base.clone()).count())?;
        self.new_object(Object::Class { name, base, names })
    }

    pub(super) fn instantiate(&mut self, class: &Value, arguments: Arguments) -> Eval {
        let names = self.new_namespace(Namespace::default())?;
        let initializer = self.inherited(Some(class.clone()), &"__init__".into())?;
        let is_exception = self.derives_from(class, &Value::Builtin("BaseException"));
        let kept = match (is_exception, &initializer) {
            (true, None) if arguments.keywords.is_empty() => {
                Some(self.new_tuple(arguments.positional.clone())?)
            }
            (_, None) if !arguments.positional.is_empty() || !arguments.keywords.is_empty() => {
                return Err(self.type_error("the class takes no such arguments"));
            }
            _ => None,
        };
        let instance =
            self.new_object(Object::Instance { class: class.clone(), names, arguments: kept })?;
        if let Some(initializer) = initializer {
            let method = self.bind_member(initializer, Some(&instance), class)?;
            if !matches!(self.call(&method, arguments)?, Value::None) {
                return Err(self.type_error("`__init__` must return None"));
            }
        }
        Ok(instance)
    }

    /// A class and its bases, nearest first.
    fn ancestors(&self, class: Option<Value>) -> impl Iterator<Item = Value> {
        std::iter::successors(class, |class| self.base_of(class))
    }

    pub(super) fn base_of(&self, class: &Value) -> Option<Value> {
        match (class, self.object(class).as_deref()) {
            (_, Some(Object::Class { base, .. })) => base.clone(),
            (Value::Builtin("bool"), _) => Some(Value::Builtin("int")),
            (Value::Builtin("str" | "unicode"), _) => Some(Value::Builtin("basestring")),
            (Value::Builtin(name), _) if *name != "object" => {
                let base = engine::exception(name).map(|(_, base)| base);
                Some(Value::Builtin(base.filter(|base| !base.is_empty()).unwrap_or("object")))
            }
            _ => None,
        }
    }

    /// What a class or the nearest of its bases defines as `name`.
    pub(super) fn inherited(&mut self, class: Option<Value>, name: &Name) -> Eval<Option<Value>> {
        self.spend(self.ancestors(class.clone()).count())?;
        Ok(self.ancestors(class).find_map(|class| match self.object(&class).as_deref() {
            Some(Object::Class { names, .. }) => {
                self.heap().namespaces[*names].names.get(name).cloned()
            }
            _ => None,
        }))
    }

    /// A member of `class` as it is seen through an instance, or else through the class.
    pub(super) fn bind_member(
        &mut self,
        member: Value,
        instance: Option<&Value>,
        class: &Value,
    ) -> Eval {
        let bound = match (self.object(&member).as_deref(), instance) {
            (Some(Object::StaticMethod(function)), _) => return Ok(function.clone()),
            (Some(Object::Property { getter, .. }), Some(instance)) => {
                return self.deeper(|this| this.call(getter, vec![instance.clone()].into()));
            }
            (Some(Object::ClassMethod(function)), _) => {
                Object::Bound { receiver: class.clone(), function: function.clone() }
            }
            (Some(Object::Function { .. }), Some(instance)) => {
                Object::Bound { receiver: instance.clone(), function: member }
            }
            (Some(Object::Function { .. }), None) => {
                Object::Unbound { class: class.clone(), function: member }
            }
            (Some(Object::Unbound { .. }), _) => {
                return Err(self.unmodelled("a method that is taken over from another class"));
            }
            _ => return Ok(member),
        };
        self.new_object(bound)
    }

    pub(super) fn is_class(&self, value: &Value) -> bool {
        match value {
            Value::Builtin(name) => TYPES.contains(name) || engine::exception(name).is_some(),
            _ => matches!(self.object(value).as_deref(), Some(Object::Class { .. })),
        }
    }

    pub(super) fn class_of(&mut self, value: &Value) -> Eval {
        let value = self.settle(value)?;
        match (&value, self.object(&value).as_deref()) {
            (_, Some(Object::Instance { class, .. })) => Ok(class.clone()),
            _ if self.is_class(&value) && self.derives_from(&value, &Value::Builtin("object")) => {
                Ok(Value::Builtin("type"))
            }
            (_, Some(Object::Range(_))) => Ok(Value::Builtin("xrange")),
            (Value::Game(Thing::Null | Thing::Named(_)), _) => Ok(Value::Builtin("PyObjHandle")),
            _ if value.is_basic() => Ok(Value::Builtin(value.type_name())),
            _ => Err(self.unmodelled(format!("the type of {}", self.describe(&value)))),
        }
    }

    /// The name of the class of an instance.
    pub(crate) fn class_name(&self, instance: &Value) -> String {
        match self.object(instance).as_deref() {
            Some(Object::Instance { class, .. }) => self.describe(class),
            _ => instance.type_name().to_owned(),
        }
    }

    pub(super) fn derives_from(&self, class: &Value, base: &Value) -> bool {
        self.ancestors(Some(class.clone())).any(|own| match (&own, base) {
            (Value::Builtin(own), Value::Builtin(base)) => own == base,
            (Value::Object(own), Value::Object(base)) => own == base,
            _ => false,
        })
    }

    /// `classes` is a class, or a tuple of such.
    pub(super) fn is_subclass(&mut self, class: &Value, classes: &Value) -> Eval<bool> {
        if let Value::Tuple(id) = classes {
            for one in self.heap().sequences.get(*id).iter() {
                if self.deeper(|this| this.is_subclass(class, one))? {
                    return Ok(true);
                }
            }
            return Ok(false);
        }
        if let Some(other) = [class, classes].into_iter().find(|value| !self.is_class(value)) {
            return Err(self.unmodelled(format!("{} as a class", self.describe(other))));
        }
        self.spend(self.ancestors(Some(class.clone())).count())?;
        Ok(self.derives_from(class, classes))
    }

    pub(super) fn is_instance(&mut self, value: &Value, classes: &Value) -> Eval<bool> {
        match (value, classes) {
            (_, Value::Builtin("object")) => Ok(true),
            (Value::Open(_), Value::Builtin("PyObjHandle")) => {
                let question = format!("isinstance({}, PyObjHandle)", self.describe(value));
                self.ask_truth(&question)
            }
            _ => self.class_of(value).and_then(|class| self.is_subclass(&class, classes)),
        }
    }

    /// Whether code has ended with an exception of a built-in class.
    pub(super) fn is_raised(&mut self, abort: &Abort, class: &'static str) -> Eval<bool> {
        let Abort::Raised(id, _) = abort else { return Ok(false) };
        self.is_instance(&Value::Object(*id), &Value::Builtin(class))
    }

    /// Python 2 raises exceptions, and any instance of a class that has no `object` above it.
    pub(super) fn can_be_raised(&self, instance: &Value) -> bool {
        let Some(Object::Instance { class, .. }) = self.object(instance).as_deref().cloned() else {
            return false;
        };
        self.derives_from(&class, &Value::Builtin("BaseException"))
            || !self.derives_from(&class, &Value::Builtin("object"))
    }
}

/// Whether this is a built-in class of exception that only keeps its arguments.
pub(super) fn has_plain_arguments(class: &str) -> bool {
    let special = ["Unicode", "Syntax", "Indentation", "Tab", "Windows", "SystemExit"];
    engine::exception(class).is_some() && !special.iter().any(|start| class.starts_with(start))
}
