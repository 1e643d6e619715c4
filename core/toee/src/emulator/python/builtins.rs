//! The built-in functions.

use std::ops::RangeInclusive;

use super::classes::has_plain_arguments;
use super::dict::Dict;
use super::interpreter::{Eval, Interpreter};
use super::value::{Arguments, Cursor, Object, Steps, Value};
use crate::python::ast::{BinaryOp, CompareOp, Name};
use crate::tables::python::function_row;

/// How many arguments a function takes by position.
fn arity(name: &str) -> RangeInclusive<usize> {
    match name {
        "bool" | "float" | "str" | "list" | "tuple" | "dict" => 0..=1,
        "int" | "long" => 0..=2,
        "round" | "sum" | "enumerate" | "next" | "iter" | "super" => 1..=2,
        "property" => 0..=4,
        "dir" => 0..=1,
        "range" | "xrange" | "type" => 1..=3,
        "sorted" => 1..=4,
        "min" | "max" => 1..=usize::MAX,
        "cmp" | "divmod" | "filter" | "hasattr" | "isinstance" | "issubclass" => 2..=2,
        "math.atan2" | "math.pow" => 2..=2,
        "pow" | "reduce" | "getattr" => 2..=3,
        "map" => 2..=usize::MAX,
        "setattr" | "anyone" => 3..=3,
        "zip" | "print" => 0..=usize::MAX,
        _ => 1..=1,
    }
}

impl Interpreter<'_, '_, '_> {
    pub(super) fn call_builtin(&mut self, name: &'static str, mut arguments: Arguments) -> Eval {
        self.uses(function_row(name));
        let count = arguments.positional.len();
        match name {
            "object.__init__" => return Ok(Value::None),
            _ if name == "object" || has_plain_arguments(name) => {
                return self.instantiate(&Value::Builtin(name), arguments);
            }
            _ if self.is_class(&Value::Builtin(name)) && function_row(name).is_none() => {
                return Err(self.unmodelled(format!("making a `{name}`")));
            }
            "min" | "max" | "sorted" | "dict" | "enumerate" if count > 0 || name == "dict" => {}
            _ if !arguments.keywords.is_empty() => {
                return Err(self.unmodelled(format!("named arguments of `{name}`")));
            }
            _ => {}
        }
        if !arity(name).contains(&count) {
            return Err(self.type_error(format!("`{name}` cannot take {count} arguments")));
        }
        match name {
            "min" | "max" => self.extreme(name, arguments),
            "enumerate" => self.enumerate(arguments),
            "sorted" => {
                let items = self.collect(&arguments.positional.remove(0))?;
                self.sorted(items, arguments).and_then(|items| self.new_list(items))
            }
            "dict" => {
                let dict = self.new_dict(Dict::with_room(0))?;
                self.update_dict(dict, arguments).map(|()| Value::Dict(dict))
            }
            _ => self.sequence_builtin(name, &arguments.positional),
        }
    }

    fn sequence_builtin(&mut self, name: &str, arguments: &[Value]) -> Eval {
        match (name, arguments) {
            ("len", [value]) => self.len(value).map(Value::count),
            ("tuple", [tuple @ Value::Tuple(_)]) => Ok(tuple.clone()),
            ("list" | "tuple", _) => {
                let items = arguments.first().map_or(Ok(Vec::new()), |all| self.collect(all))?;
                if name == "list" { self.new_list(items) } else { self.new_tuple(items) }
            }
            ("range" | "xrange", _) => self.range(name, arguments),
            ("iter", [items]) => match self.iterate(items)? {
                Cursor::Shared(_) => Ok(items.clone()),
                cursor => self.new_object(Object::Iterator(cursor)),
            },
            ("next", [iterator, default @ ..]) => self.next_item(iterator, default.first()),
            ("reversed", [items]) => self.reversed(items),
            ("zip", _) => self.zip(arguments),
            ("map", [function, sequences @ ..]) => self.map(function, sequences),
            ("filter", [function, items]) => self.filter(function, items),
            ("any" | "all", [items]) => self.any_or_all(name == "any", items),
            ("sum", [_, Value::Str(_)]) => Err(self.type_error("`sum` cannot add strings")),
            ("sum", [items, start @ ..]) => {
                let start = start.first().cloned().or(Some(Value::Int(0)));
                self.fold(items, start, &mut |this, a, b| this.binary(BinaryOp::Add, a, b))
            }
            ("reduce", [function, items, start @ ..]) => {
                let start = start.first().cloned();
                self.fold(items, start, &mut |this, a, b| this.call(function, vec![a, b].into()))
            }
            _ => self.object_builtin(name, arguments),
        }
    }

    fn object_builtin(&mut self, name: &str, arguments: &[Value]) -> Eval {
        match (name, arguments) {
            ("bool", []) => Ok(Value::Bool(false)),
            ("bool", [value]) => self.truth(value).map(Value::Bool),
            ("str", []) => Ok(Value::text("")),
            ("str", [value]) => self.str(value).map(Value::text),
            ("repr", [value]) => self.repr(value).map(Value::text),
            ("cmp", [a, b]) => self.order(a, b).map(|order| Value::Int(order as i64)),
            ("callable", [Value::Open(open)]) if !open.is_number() => {
                self.ask_truth(&format!("callable({})", open.name)).map(Value::Bool)
            }
            ("callable", [value]) => Ok(Value::Bool(self.is_callable(value))),
            ("isinstance", [value, classes]) => self.is_instance(value, classes).map(Value::Bool),
            ("issubclass", [class, classes]) => self.is_subclass(class, classes).map(Value::Bool),
            ("type" | "super", _) => self.type_or_super(name, arguments),
            ("classmethod", [function]) => self.new_object(Object::ClassMethod(function.clone())),
            ("staticmethod", [function]) => self.new_object(Object::StaticMethod(function.clone())),
            ("property", [getter, others @ ..]) => {
                let setter = others.first().cloned().unwrap_or(Value::None);
                self.new_object(Object::Property { getter: getter.clone(), setter })
            }
            ("dir", [owner]) => self.new_object(Object::Directory(owner.clone())),
            ("property" | "dir", []) => Err(self.unmodelled(format!("`{name}` of nothing"))),
            ("getattr" | "hasattr" | "setattr" | "anyone", [owner, attribute, rest @ ..]) => {
                let attribute = Name::from(String::from_utf8_lossy(&self.string(attribute)?));
                self.by_name(name, owner, &attribute, rest.first())
            }
            ("print", _) => {
                let parts: Eval<Vec<_>> = arguments.iter().map(|part| self.printed(part)).collect();
                self.print(&parts?.join(&b' ')).map(|()| Value::None)
            }
            ("iter", _) => Err(self.unmodelled("`iter` with a sentinel")),
            _ => {
                let settled: Eval<Vec<_>> = arguments.iter().map(|a| self.settle(a)).collect();
                self.numeric_builtin(name, &settled?)
            }
        }
    }

    /// Both are only modelled for classes that derive from `object`.
    fn type_or_super(&mut self, name: &str, arguments: &[Value]) -> Eval {
        let (class, result) = match (name, arguments) {
            ("type", [value]) => self.class_of(value).map(|class| (class.clone(), class))?,
            ("super", [class, receiver]) => {
                let own = if self.is_class(receiver) {
                    receiver.clone()
                } else {
                    self.class_of(receiver)?
                };
                if !self.derives_from(&own, class) {
                    return Err(self.type_error("`super` needs an instance of its class"));
                }
                let (class, receiver) = (class.clone(), receiver.clone());
                (class.clone(), self.new_object(Object::Super { class, receiver })?)
            }
            _ => (Value::None, Value::None),
        };
        match self.derives_from(&class, &Value::Builtin("object")) {
            true => Ok(result),
            false => Err(self.unmodelled(format!("this use of `{name}`"))),
        }
    }

    /// The functions that take the name of an attribute as a string.
    fn by_name(
        &mut self,
        function: &str,
        owner: &Value,
        name: &Name,
        third: Option<&Value>,
    ) -> Eval {
        match (function, third) {
            ("anyone", Some(argument)) => self.anyone(owner, name, argument),
            ("setattr", Some(value)) => {
                self.set_attribute(owner, name, value.clone()).map(|()| Value::None)
            }
            ("getattr", None) => self.attribute(owner, name),
            (_, default) if matches!(owner, Value::Game(_) | Value::Open(_)) => {
                let is_there = self.is_in_directory(&Value::text(&**name), owner)?;
                match default {
                    Some(_) if is_there => self.attribute(owner, name),
                    Some(default) => Ok(default.clone()),
                    None => Ok(Value::Bool(is_there)),
                }
            }
            (_, default) => {
                // `hasattr` swallows any exception of a property, and `getattr` only this one.
                let swallowed = if default.is_some() { "AttributeError" } else { "Exception" };
                let found = match self.find_attribute(owner, name) {
                    Err(abort) if self.is_raised(&abort, swallowed)? => None,
                    found => found?,
                };
                match default {
                    Some(default) => self.usable(found.unwrap_or_else(|| default.clone())),
                    None => Ok(Value::Bool(found.is_some())),
                }
            }
        }
    }

    fn range(&mut self, name: &str, arguments: &[Value]) -> Eval {
        let mut numbers = Vec::new();
        for argument in arguments {
            numbers.push(match self.settle(argument)? {
                Value::Long(number) if number.bits() > 63 => {
                    return Err(self.unmodelled("a range beyond 63 bits"));
                }
                number => self.whole(&number)?,
            });
        }
        let steps = match numbers[..] {
            [stop] => Steps::between(0, stop, 1),
            [start, stop] => Steps::between(start, stop, 1),
            [start, stop, step] if step != 0 => Steps::between(start, stop, step),
            _ => return Err(self.error("ValueError", "the step of a range cannot be zero")),
        };
        if name == "xrange" {
            return self.new_object(Object::Range(steps));
        }
        self.check_room(steps.count)?;
        self.new_list((0..steps.count).map(|place| Value::Int(steps.nth(place))).collect())
    }

    fn next_item(&mut self, iterator: &Value, default: Option<&Value>) -> Eval {
        let (Value::Object(id), Some(Object::Iterator(_))) =
            (iterator, self.object(iterator).as_deref())
        else {
            return Err(self.unfit(iterator, "an iterator"));
        };
        let item = self.advance(&mut Cursor::Shared(*id))?.or(default.cloned());
        item.ok_or_else(|| self.error("StopIteration", "the iterator has no more items"))
    }

    fn reversed(&mut self, items: &Value) -> Eval {
        let cursor = match self.iterate(items)? {
            Cursor::Forward(sequence, _) => {
                Cursor::Backward(sequence.clone(), self.len(&sequence)?)
            }
            Cursor::Range(all) => {
                let next = all.nth(all.count.saturating_sub(1));
                Cursor::Range(Steps { next, step: all.step.wrapping_neg(), count: all.count })
            }
            _ => return Err(self.type_error("only a sequence can be reversed")),
        };
        self.new_object(Object::Iterator(cursor))
    }

    fn enumerate(&mut self, arguments: Arguments) -> Eval {
        let [items, start] = self.named(arguments, ["sequence", "start"])?;
        let start = start.map_or(Ok(0), |start| self.clamped(&start))?;
        if i32::try_from(start).is_err() {
            return Err(self.unmodelled("counting from beyond 32 bits"));
        }
        let inner = Box::new(self.iterate(&items.unwrap_or(Value::None))?);
        self.new_object(Object::Iterator(Cursor::Enumerate(inner, start)))
    }

    /// The arguments for parameters of these `names`, whether they come by place or by name.
    pub(super) fn named<const N: usize>(
        &mut self,
        arguments: Arguments,
        names: [&str; N],
    ) -> Eval<[Option<Value>; N]> {
        let mut positional = arguments.positional.into_iter();
        let mut values = names.map(|_| positional.next());
        let mut fits = positional.next().is_none();
        for (name, value) in arguments.keywords {
            let place = names.iter().position(|known| **known == *name);
            fits &= place.is_some_and(|place| values[place].replace(value).is_none());
        }
        if fits { Ok(values) } else { Err(self.type_error("the function takes other arguments")) }
    }

    fn extreme(&mut self, name: &str, Arguments { mut positional, keywords }: Arguments) -> Eval {
        let items =
            if positional.len() == 1 { positional.remove(0) } else { self.new_tuple(positional)? };
        let [key] = self.named(Arguments { positional: Vec::new(), keywords }, ["key"])?;
        let beats = if name == "min" { CompareOp::Less } else { CompareOp::Greater };
        let (mut cursor, mut best) = (self.iterate(&items)?, None);
        while let Some(item) = self.advance(&mut cursor)? {
            let rank = match &key {
                Some(key) => self.call(key, vec![item.clone()].into())?,
                None => item.clone(),
            };
            match &best {
                Some((_, best_rank)) if !self.compare(beats, &rank, best_rank)? => {}
                _ => best = Some((item, rank)),
            }
        }
        best.map(|(item, _)| item).ok_or_else(|| self.error("ValueError", "the sequence is empty"))
    }

    fn any_or_all(&mut self, decisive: bool, items: &Value) -> Eval {
        let mut cursor = self.iterate(items)?;
        while let Some(item) = self.advance(&mut cursor)? {
            if self.truth(&item)? == decisive {
                return Ok(Value::Bool(decisive));
            }
        }
        Ok(Value::Bool(!decisive))
    }

    fn fold(
        &mut self,
        items: &Value,
        mut result: Option<Value>,
        combine: &mut dyn FnMut(&mut Self, Value, Value) -> Eval,
    ) -> Eval {
        let mut cursor = self.iterate(items)?;
        while let Some(item) = self.advance(&mut cursor)? {
            result = Some(match result {
                Some(so_far) => combine(self, so_far, item)?,
                None => item,
            });
        }
        result.ok_or_else(|| self.type_error("the sequence is empty"))
    }

    fn cursors(&mut self, sequences: &[Value]) -> Eval<Vec<Cursor>> {
        sequences.iter().map(|sequence| self.iterate(sequence)).collect()
    }

    fn zip(&mut self, sequences: &[Value]) -> Eval {
        let (mut cursors, mut rows) = (self.cursors(sequences)?, Vec::new());
        while !cursors.is_empty() {
            let row = cursors.iter_mut().map(|cursor| self.advance(cursor).transpose());
            let row = row.map_while(|item| item).collect::<Eval<Vec<_>>>()?;
            if row.len() < sequences.len() {
                break;
            }
            rows.push(self.new_tuple(row)?);
        }
        self.new_list(rows)
    }

    /// Unlike `zip`, it goes on to the end of the longest sequence.
    fn map(&mut self, function: &Value, sequences: &[Value]) -> Eval {
        let (mut cursors, mut results) = (self.cursors(sequences)?, Vec::new());
        loop {
            let row: Eval<Vec<_>> = cursors.iter_mut().map(|cursor| self.advance(cursor)).collect();
            let row = row?;
            if row.iter().all(Option::is_none) {
                return self.new_list(results);
            }
            let mut row = Vec::from_iter(row.into_iter().map(|item| item.unwrap_or(Value::None)));
            self.check_room(results.len())?;
            results.push(match function {
                Value::None if row.len() == 1 => row.remove(0),
                Value::None => self.new_tuple(row)?,
                _ => self.call(function, row.into())?,
            });
        }
    }

    /// A string or a tuple stays one.
    fn filter(&mut self, function: &Value, items: &Value) -> Eval {
        let (mut cursor, mut kept) = (self.iterate(items)?, Vec::new());
        while let Some(item) = self.advance(&mut cursor)? {
            let verdict = match function {
                Value::None => item.clone(),
                _ => self.call(function, vec![item.clone()].into())?,
            };
            self.check_room(kept.len())?;
            kept.extend(self.truth(&verdict)?.then_some(item));
        }
        match items {
            Value::Str(_) => self.joined(b"", &kept),
            _ => self.new_like(items, kept),
        }
    }
}
