//! Reading and setting attributes.

use super::interpreter::{Eval, Interpreter};
use super::value::{Arguments, Object, Value};
use crate::python::ast::Name;
use crate::tables::python::method_row;

/// All the attributes of a basic type, apart from the special ones.
fn attributes_of(value: &Value) -> &'static str {
    match value {
        Value::Str(_) => {
            "capitalize center count decode encode endswith expandtabs find format index isalnum \
             isalpha isdigit islower isspace istitle isupper join ljust lower lstrip partition \
             replace rfind rindex rjust rpartition rsplit rstrip split splitlines startswith strip \
             swapcase title translate upper zfill"
        }
        Value::List(_) => "append count extend index insert pop remove reverse sort",
        Value::Tuple(_) => "count index",
        Value::Dict(_) => {
            "clear copy fromkeys get has_key items iteritems iterkeys itervalues keys pop popitem \
             setdefault update values viewitems viewkeys viewvalues"
        }
        Value::Float(_) => "as_integer_ratio conjugate fromhex hex imag is_integer real",
        Value::None => "",
        _ => "bit_length conjugate denominator imag numerator real",
    }
}

impl Interpreter<'_, '_, '_> {
    pub(crate) fn attribute(&mut self, owner: &Value, name: &Name) -> Eval {
        match self.find_attribute(owner, name)? {
            Some(value) => self.usable(value),
            None => {
                let text = format!("{} has no attribute `{name}`", self.describe(owner));
                Err(self.error("AttributeError", text))
            }
        }
    }

    pub(super) fn find_attribute(&mut self, owner: &Value, name: &Name) -> Eval<Option<Value>> {
        let is_special = name.starts_with("__");
        match owner {
            Value::Game(_) | Value::Open(_) if !is_special => {
                return self.game_attribute(owner, name).map(Some);
            }
            Value::Builtin(own) if &**name == "__name__" => return Ok(Some(Value::text(own))),
            _ if is_special || !owner.is_basic() => {}
            _ if !attributes_of(owner).split(' ').any(|own| own == &**name) => return Ok(None),
            _ if method_row(name).is_some() => {
                let method = Object::Native { receiver: owner.clone(), name: name.clone() };
                return self.new_object(method).map(Some);
            }
            _ => {}
        }
        let found = match self.object(owner) {
            Some(object) => self.object_attribute(owner, &object, name)?,
            None => None,
        };
        // An exception has attributes of its own, such as `errno`.
        let is_sure = match self.object(owner).as_deref() {
            Some(Object::Instance { class, .. }) => {
                !self.derives_from(class, &Value::Builtin("BaseException"))
            }
            Some(Object::Class { .. } | Object::Super { .. } | Object::Module { .. }) => true,
            _ => false,
        };
        if found.is_none() && (is_special || !is_sure) {
            return Err(
                self.unmodelled(format!("the attribute `{name}` of {}", self.describe(owner)))
            );
        }
        Ok(found)
    }

    fn object_attribute(
        &mut self,
        owner: &Value,
        object: &Object,
        name: &Name,
    ) -> Eval<Option<Value>> {
        let (first, instance, class) = match (object, &**name) {
            (Object::Module { names, .. }, _) => {
                return Ok(self.module_attribute(owner, *names, name));
            }
            (Object::Class { name, .. }, "__name__") => return Ok(Some(Value::text(&**name))),
            (Object::Function { code, .. }, "__name__") => {
                return Ok(Some(Value::text(&*code.name)));
            }
            (Object::Property { .. }, "setter") => {
                let method = Object::Native { receiver: owner.clone(), name: name.clone() };
                return self.new_object(method).map(Some);
            }
            (Object::Instance { class, .. }, "__class__") => return Ok(Some(class.clone())),
            (Object::Instance { class, names, arguments }, _) => {
                let own = self.heap().namespaces[*names].names.get(name);
                if let Some(own) = own.or(arguments.as_ref().filter(|_| &**name == "args")) {
                    return Ok(Some(own.clone()));
                }
                (Some(class.clone()), Some(owner), class.clone())
            }
            (Object::Class { .. }, _) => (Some(owner.clone()), None, owner.clone()),
            (Object::Super { class, receiver }, _) if self.is_class(receiver) => {
                (self.base_of(class), None, receiver.clone())
            }
            (Object::Super { class, receiver }, _) => {
                (self.base_of(class), Some(receiver), self.class_of(receiver)?)
            }
            _ => return Ok(None),
        };
        match self.inherited(first, name)? {
            Some(member) => self.bind_member(member, instance, &class).map(Some),
            None if &**name == "__init__" && matches!(object, Object::Super { .. }) => {
                Ok(Some(Value::Builtin("object.__init__")))
            }
            None => Ok(None),
        }
    }

    pub(super) fn set_attribute(&mut self, owner: &Value, name: &Name, value: Value) -> Eval<()> {
        match self.setter_of(owner, name)? {
            Some(Value::None) => {
                return Err(self.error("AttributeError", format!("`{name}` has no setter")));
            }
            Some(setter) => return self.call(&setter, vec![owner.clone(), value].into()).map(drop),
            None => {}
        }
        let names = match (owner, self.object(owner).as_deref()) {
            (Value::Game(_) | Value::Open(_), _) => {
                return self.set_game_attribute(owner, name, value);
            }
            _ if owner.is_basic() => {
                let text = format!("cannot set `{name}` of {}", self.describe(owner));
                return Err(self.error("AttributeError", text));
            }
            (_, Some(Object::Instance { class: Value::Builtin("object"), .. })) => None,
            (_, Some(Object::Instance { names, .. } | Object::Class { names, .. })) => Some(*names),
            (_, Some(Object::Module { names, .. })) => Some(*names),
            _ => None,
        };
        match names.filter(|_| !name.starts_with("__")) {
            Some(names) => {
                self.reserve(2)?;
                self.heap_mut().bind(names, name.clone(), value);
                Ok(())
            }
            None => Err(self.unmodelled(format!("setting `{name}` of {}", self.describe(owner)))),
        }
    }

    /// The setter if `name` is a property of `owner`. Only classes below `object` heed it.
    fn setter_of(&mut self, owner: &Value, name: &Name) -> Eval<Option<Value>> {
        let object = self.object(owner);
        let Some(Object::Instance { class, .. }) = object.as_deref() else { return Ok(None) };
        let member = self.inherited(Some(class.clone()), name)?;
        Ok(match member.and_then(|member| self.object(&member)).as_deref() {
            Some(Object::Property { setter, .. })
                if self.derives_from(class, &Value::Builtin("object")) =>
            {
                Some(setter.clone())
            }
            _ => None,
        })
    }

    /// `name in dir(owner)`, which runs no property. For the game's objects it is a question.
    pub(super) fn is_in_directory(&mut self, name: &Value, owner: &Value) -> Eval<bool> {
        let Value::Str(name) = self.settle(name)? else { return Ok(false) };
        let name = Name::from(String::from_utf8_lossy(&name));
        match (owner, self.object(owner).as_deref()) {
            _ if name.starts_with("__") => Err(self.unmodelled("a special name in `dir`")),
            (_, Some(Object::Instance { class, names, .. }))
                if self.heap().namespaces[*names].names.contains_key(&name)
                    || self.inherited(Some(class.clone()), &name)?.is_some() =>
            {
                Ok(true)
            }
            (Value::Open(open), _) if open.is_number() => {
                self.find_attribute(&Value::Int(0), &name).map(|found| found.is_some())
            }
            (Value::Game(_) | Value::Open(_), _) => self.ask_if_in_directory(&name, owner),
            (_, Some(Object::Module { names, .. })) => match self.member(*names, &name) {
                _ if self.heap().namespaces[*names].names.contains_key(&name) => Ok(true),
                Some(_) => self.ask_if_in_directory(&name, owner),
                None => Ok(false),
            },
            _ => self.find_attribute(owner, &name).map(|found| found.is_some()),
        }
    }

    fn ask_if_in_directory(&mut self, name: &str, owner: &Value) -> Eval<bool> {
        self.ask_truth(&format!("'{name}' in dir({})", self.describe(owner)))
    }

    pub(crate) fn call_method(
        &mut self,
        receiver: &Value,
        name: &Name,
        arguments: Arguments,
    ) -> Eval {
        if let Value::Game(_) | Value::Open(_) = receiver {
            return self.call_game(receiver, name, arguments);
        }
        if let (Some(Object::Property { getter, .. }), [setter]) =
            (self.object(receiver).as_deref(), &arguments.positional[..])
        {
            let (getter, setter) = (getter.clone(), setter.clone());
            return self.new_object(Object::Property { getter, setter });
        }
        self.uses(method_row(name));
        match (receiver, &**name) {
            (Value::Str(template), "format") => self.format_braces(template, &arguments),
            (Value::List(id), "sort") => self.sort_in_place(*id, arguments),
            (Value::Dict(id), "update") => self.update_dict(*id, arguments).map(|()| Value::None),
            _ if !arguments.keywords.is_empty() => {
                Err(self.type_error(format!("`{name}` takes no named arguments")))
            }
            (Value::Str(text), _) => self.string_method(text, name, &arguments.positional),
            (Value::Dict(id), _) => self.dict_method(*id, name, &arguments.positional),
            (Value::List(id) | Value::Tuple(id), _) => {
                self.sequence_method(*id, name, &arguments.positional)
            }
            _ => Err(self.unmodelled(format!("the method `{name}`"))),
        }
    }
}
