//! Making functions, and calling whatever can be called.

use std::rc::Rc;
use std::sync::Arc;

use super::dict::Dict;
use super::interpreter::{Eval, Interpreter};
use super::statements::Flow;
use super::value::{Arguments, ByAddress, Environment, Level, LevelKind, Namespace, Object, Value};
use crate::python::ast::{Argument, ArgumentKind, Expr, ExprKind, Function};

impl Interpreter<'_, '_, '_> {
    pub(super) fn new_function(&mut self, code: &Arc<Function>) -> Eval {
        let mut defaults = Vec::new();
        for default in code.parameters.iter().filter_map(|parameter| parameter.default.as_ref()) {
            defaults.push(self.evaluate(default)?);
        }
        let (code, around) = (ByAddress(Arc::clone(code)), Rc::clone(&self.environment));
        self.new_object(Object::Function { code, defaults, around })
    }

    pub(super) fn call_expression(&mut self, function: &Expr, arguments: &[Argument]) -> Eval {
        let function = self.callee(function)?;
        let arguments = self.arguments(arguments)?;
        self.call(&function, arguments)
    }

    fn callee(&mut self, function: &Expr) -> Eval {
        let ExprKind::Attribute(owner, name) = &function.kind else {
            return self.evaluate(function);
        };
        match self.evaluate(owner)? {
            // Only the call tells that an attribute of the game is a method.
            receiver @ (Value::Game(_) | Value::Open(_)) => {
                self.new_object(Object::Native { receiver, name: name.clone() })
            }
            owner => self.attribute(&owner, name),
        }
    }

    fn arguments(&mut self, written: &[Argument]) -> Eval<Arguments> {
        let mut arguments = Arguments::default();
        for Argument { kind, value } in written {
            match kind {
                ArgumentKind::Positional => arguments.positional.push(self.evaluate(value)?),
                ArgumentKind::Keyword(name) => {
                    arguments.keywords.push((name.clone(), self.evaluate(value)?));
                }
                ArgumentKind::Star | ArgumentKind::DoubleStar => {}
            }
        }
        self.add_starred(written, arguments)
    }

    /// Python 2 evaluates `*` and `**` last, wherever they stand.
    fn add_starred(&mut self, written: &[Argument], mut arguments: Arguments) -> Eval<Arguments> {
        let mut evaluate = |kind| {
            let argument = written.iter().find(|argument| argument.kind == kind);
            argument.map(|argument| self.evaluate(&argument.value)).transpose()
        };
        let (rest, keywords) = (evaluate(ArgumentKind::Star)?, evaluate(ArgumentKind::DoubleStar)?);
        if let Some(rest) = rest {
            arguments.positional.extend(self.collect(&rest)?);
        }
        let dict = match keywords {
            None => return Ok(arguments),
            Some(Value::Dict(id)) => self.heap().dicts.get(id),
            Some(other) => return Err(self.unfit(&other, "keyword arguments")),
        };
        self.spend(dict.capacity() * (1 + arguments.keywords.len()))?;
        let spelt_out = arguments.keywords.len();
        for (_, entry) in dict.entries(0) {
            let name = String::from_utf8_lossy(&self.string(&entry.key)?).into_owned();
            if arguments.keywords[..spelt_out].iter().any(|(known, _)| **known == name) {
                return Err(self.type_error(format!("the argument `{name}` is given twice")));
            }
            arguments.keywords.push((name.into(), entry.value.clone()));
        }
        Ok(arguments)
    }

    pub(crate) fn call(&mut self, function: &Value, arguments: Arguments) -> Eval {
        self.deeper(|this| match this.object(function).as_deref() {
            Some(Object::Function { code, defaults, around }) => {
                this.call_function(code, defaults, around, arguments)
            }
            object => this.call_other(function, object, arguments),
        })
    }

    fn call_other(
        &mut self,
        callee: &Value,
        object: Option<&Object>,
        mut arguments: Arguments,
    ) -> Eval {
        match (callee, object) {
            (Value::Builtin(name), _) => self.call_builtin(name, arguments),
            (Value::Open(open), _) => self.call_open(open, arguments),
            (_, Some(Object::Class { .. })) => self.instantiate(callee, arguments),
            (_, Some(Object::Native { receiver, name })) => {
                self.call_method(receiver, name, arguments)
            }
            (_, Some(Object::Bound { receiver, function })) => {
                arguments.positional.insert(0, receiver.clone());
                self.call(function, arguments)
            }
            (_, Some(Object::Unbound { class, function })) => match arguments.positional.first() {
                Some(first) if self.is_instance(first, class)? => self.call(function, arguments),
                _ => {
                    Err(self.type_error("the first argument is no instance of the method's class"))
                }
            },
            _ => Err(self.type_error(format!("{} cannot be called", self.describe(callee)))),
        }
    }

    pub(crate) fn is_callable(&self, value: &Value) -> bool {
        use Object::{Bound, Class, Function, Native, Unbound};
        matches!(value, Value::Builtin(_))
            || matches!(
                self.object(value).as_deref(),
                Some(
                    Function { .. } | Bound { .. } | Unbound { .. } | Native { .. } | Class { .. }
                )
            )
    }

    fn call_function(
        &mut self,
        code: &ByAddress<Function>,
        defaults: &[Value],
        around: &Environment,
        arguments: Arguments,
    ) -> Eval {
        let environment = self.enter(code, defaults, around, arguments)?;
        match self.inside(environment, |this| this.block(&code.body))? {
            Flow::Return(value) => Ok(value),
            _ => Ok(Value::None),
        }
    }

    /// The environment of a call, with the parameters bound.
    fn enter(
        &mut self,
        code: &ByAddress<Function>,
        defaults: &[Value],
        around: &Environment,
        arguments: Arguments,
    ) -> Eval<Rc<Environment>> {
        if code.scope.is_generator {
            return Err(self.unmodelled(format!("the generator `{}`", code.name)));
        }
        self.reserve(code.scope.locals.len() + around.levels.len())?;
        let names = self.new_namespace(Namespace::default())?;
        let level = Level { names, kind: LevelKind::Function(code.clone()) };
        let environment = Rc::new(around.within(level));
        let (values, rest, keywords) = self.match_arguments(code, defaults, arguments)?;
        for (name, value) in [(&code.rest, rest), (&code.keywords, keywords)] {
            if let Some((name, value)) = name.clone().zip(value) {
                self.heap_mut().bind(names, name, value);
            }
        }
        self.inside(Rc::clone(&environment), |this| {
            let mut pairs = code.parameters.iter().zip(values);
            pairs.try_for_each(|(parameter, value)| this.assign(&parameter.target, value))
        })?;
        Ok(environment)
    }

    /// The value of each parameter, and those of `*rest` and `**keywords`.
    fn match_arguments(
        &mut self,
        code: &Function,
        defaults: &[Value],
        Arguments { mut positional, keywords }: Arguments,
    ) -> Eval<(Vec<Value>, Option<Value>, Option<Value>)> {
        let (name, count, given) = (&code.name, code.parameters.len(), positional.len());
        let wrong_count = || format!("`{name}` takes {count} arguments, and gets {given}");
        let surplus = positional.split_off(count.min(given));
        if !surplus.is_empty() && code.rest.is_none() {
            return Err(self.type_error(wrong_count()));
        }
        let rest = code.rest.is_some().then(|| self.new_tuple(surplus)).transpose()?;
        let mut unordered = Dict::with_room(0);
        unordered.is_unordered = true;
        let others = code.keywords.is_some().then(|| self.new_dict(unordered)).transpose()?;

        let mut values = Vec::from_iter(positional.into_iter().map(Some));
        values.resize(count, None);
        self.spend(count * keywords.len())?;
        for (keyword, value) in keywords {
            let place = code.parameters.iter().position(|p| p.target.name() == Some(&keyword));
            match (place, others) {
                (Some(place), _) if values[place].is_none() => values[place] = Some(value),
                (None, Some(others)) => self.insert(others, Value::text(&*keyword), value)?,
                _ => return Err(self.type_error(format!("`{name}` cannot take `{keyword}` here"))),
            }
        }
        for (value, default) in values.iter_mut().rev().zip(defaults.iter().rev()) {
            value.get_or_insert_with(|| default.clone());
        }
        match values.into_iter().collect() {
            Some(values) => Ok((values, rest, others.map(Value::Dict))),
            None => Err(self.type_error(wrong_count())),
        }
    }
}
