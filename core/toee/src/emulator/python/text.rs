//! Values as text: Python's `repr` and `str`, and the short form that traces show.

use std::sync::Arc;

use super::decimal;
use super::interpreter::{Abort, Eval, Interpreter};
use super::value::{Arguments, Cursor, Object, Part, Thing, Value};

/// A description stops growing at about this length.
const DESCRIPTION: usize = 120;

impl Interpreter<'_, '_, '_> {
    /// An argument that must be a string.
    pub(crate) fn string(&mut self, value: &Value) -> Eval<Arc<[u8]>> {
        match self.settle(value)? {
            Value::Str(text) => Ok(text),
            // The default of an answer is 0, and nothing says that the game would give a number.
            _ if matches!(value, Value::Open(open) if !open.is_number()) => {
                Err(self.unmodelled(format!("{} as a string", self.describe(value))))
            }
            other => Err(self.unfit(&other, "a string")),
        }
    }

    pub(super) fn str(&mut self, value: &Value) -> Eval<Vec<u8>> {
        let value = self.settle(value)?;
        if let Some(text) = self.own_text(&value, "__str__")? {
            return Ok(text);
        }
        match (&value, self.object(&value).as_deref()) {
            (Value::Str(text), _) => self.reserve_bytes(text.len()).map(|()| text.to_vec()),
            (Value::Long(number), _) => {
                self.reserve_bits(number.bits())?;
                Ok(number.to_string().into_bytes())
            }
            (Value::Float(number), _) => Ok(decimal::plain(*number, 12).into_bytes()),
            (_, Some(Object::Instance { class, arguments: Some(all), .. })) => {
                self.deeper(|this| this.text_of_exception(class, all))
            }
            (_, Some(Object::Instance { class, .. }))
                if self.derives_from(class, &Value::Builtin("BaseException")) =>
            {
                Err(self.unmodelled(format!("the text of {}", self.describe(&value))))
            }
            _ => self.repr(&value),
        }
    }

    /// The text that an instance gives for itself, if its class has this special method.
    fn own_text(&mut self, value: &Value, method: &str) -> Eval<Option<Vec<u8>>> {
        let object = self.object(value);
        let Some(Object::Instance { class, .. }) = object.as_deref() else { return Ok(None) };
        let Some(member) = self.inherited(Some(class.clone()), &method.into())? else {
            return Ok(None);
        };
        let method = self.bind_member(member, Some(value), class)?;
        let text = self.deeper(|this| this.call(&method, Arguments::default()))?;
        let text = self.string(&text)?;
        self.reserve_bytes(text.len()).map(|()| Some(text.to_vec()))
    }

    fn text_of_exception(&mut self, class: &Value, arguments: &Value) -> Eval<Vec<u8>> {
        let derives = |base| self.derives_from(class, &Value::Builtin(base));
        let (is_key_error, is_of_system) = (derives("KeyError"), derives("EnvironmentError"));
        match &self.collect(arguments)?[..] {
            [] => Ok(Vec::new()),
            [key] if is_key_error => self.repr(key),
            [only] => self.str(only),
            _ if is_of_system => Err(self.unmodelled("the text of an error of the system")),
            _ => self.repr(arguments),
        }
    }

    /// What `print` writes. It changes nothing, so a description does where `str` is not modelled.
    pub(super) fn printed(&mut self, value: &Value) -> Eval<Vec<u8>> {
        let is_asked = matches!(value, Value::Open(open) if !open.is_number());
        match if is_asked { None } else { Some(self.str(value)) } {
            None | Some(Err(Abort::Unmodelled(_))) => {
                Ok(format!("<{}>", self.describe(value)).into_bytes())
            }
            Some(text) => text,
        }
    }

    pub(super) fn repr(&mut self, value: &Value) -> Eval<Vec<u8>> {
        let mut text = Vec::new();
        self.write_repr(value, &mut Vec::new(), &mut text)?;
        Ok(text)
    }

    /// `within` holds the containers that are being written, so that one inside itself ends.
    fn write_repr(
        &mut self,
        value: &Value,
        within: &mut Vec<(u8, usize)>,
        out: &mut Vec<u8>,
    ) -> Eval<()> {
        let value = self.settle(value)?;
        let (id, [opening, closing], items) = match value {
            Value::List(id) => (id, *b"[]", self.collect(&value)?),
            Value::Tuple(id) => (id, *b"()", self.collect(&value)?),
            Value::Dict(id) => {
                let cursors: [Cursor; 2] =
                    [self.entries(id, Part::Keys)?, self.entries(id, Part::Values)?];
                let [keys, values] = cursors.map(|cursor| self.rest_of(cursor));
                (id, *b"{}", keys?.into_iter().zip(values?).flat_map(<[_; 2]>::from).collect())
            }
            Value::Object(_) => {
                return self.deeper(|this| this.repr_of_leaf(&value)).map(|text| out.extend(text));
            }
            _ => return self.repr_of_leaf(&value).map(|text| out.extend(text)),
        };
        out.push(opening);
        if within.contains(&(opening, id)) {
            out.extend(b"...");
        } else {
            within.push((opening, id));
            for (index, item) in items.iter().enumerate() {
                match index {
                    0 => {}
                    _ if opening == b'{' && index % 2 == 1 => out.extend(b": "),
                    _ => out.extend(b", "),
                }
                self.deeper(|this| this.write_repr(item, within, out))?;
            }
            within.pop();
            out.extend((opening == b'(' && items.len() == 1).then_some(b','));
        }
        out.push(closing);
        Ok(())
    }

    fn repr_of_leaf(&mut self, value: &Value) -> Eval<Vec<u8>> {
        if let Some(text) = self.own_text(value, "__repr__")? {
            return Ok(text);
        }
        let text = match value {
            Value::Str(text) => quoted(text),
            Value::Long(number) => {
                self.reserve_bits(number.bits()).map(|()| format!("{number}L"))?
            }
            Value::Builtin(name) if is_basic_type(name) => format!("<type '{name}'>"),
            // The game shows an object by its name and handle, which a trace does not know.
            Value::Game(Thing::Null | Thing::Named(_)) => self.describe(value),
            _ if value.is_basic() => self.describe(value),
            _ => return Err(self.unmodelled(format!("the text of {}", self.describe(value)))),
        };
        self.reserve_bytes(text.len() + 16).map(|()| text.into_bytes())
    }

    /// A value as traces and scenario keys spell it. It asks nothing, and is short.
    pub(crate) fn describe(&self, value: &Value) -> String {
        let mut text = String::new();
        self.write_description(value, &mut text);
        text
    }

    fn write_description(&self, value: &Value, out: &mut String) {
        let (id, [opening, closing]) = match value {
            Value::List(id) => (id, ['[', ']']),
            Value::Tuple(id) => (id, ['(', ')']),
            _ => return out.push_str(&self.describe_leaf(value)),
        };
        out.push(opening);
        let items = &self.heap().sequences[*id];
        for (index, item) in items.iter().enumerate() {
            out.push_str(if index > 0 { ", " } else { "" });
            if out.len() > DESCRIPTION {
                out.push('…');
                break;
            }
            self.write_description(item, out);
        }
        out.extend((opening == '(' && items.len() == 1).then_some(','));
        out.push(closing);
    }

    fn describe_leaf(&self, value: &Value) -> String {
        match value {
            Value::None => "None".to_owned(),
            Value::Bool(truth) => if *truth { "True" } else { "False" }.to_owned(),
            Value::Int(number) => number.to_string(),
            Value::Long(number) if number.bits() > 256 => "a huge number".to_owned(),
            Value::Long(number) => format!("{number}L"),
            Value::Float(number) => decimal::repr(*number),
            Value::Str(text) if text.len() > DESCRIPTION => quoted(&text[..DESCRIPTION]) + "…",
            Value::Str(text) => quoted(text),
            Value::Builtin(name) => (*name).to_owned(),
            Value::Game(thing) => self.name_of(thing),
            Value::Open(open) if open.offset == 0 => open.name.to_string(),
            Value::Open(open) => format!("{}{:+}", open.name, open.offset),
            Value::Dict(id) => format!("a dict of {}", self.heap().dicts[*id].len()),
            _ => match self.object(value).as_deref() {
                Some(Object::Function { code, .. }) => code.name.to_string(),
                Some(Object::Class { name, .. } | Object::Module { name, .. }) => name.to_string(),
                Some(Object::Native { name, .. }) => format!("the method `{name}`"),
                Some(Object::Bound { .. } | Object::Unbound { .. }) => "a method".to_owned(),
                Some(Object::Instance { class, .. }) => format!("a {}", self.describe(class)),
                Some(Object::Range(_)) => "an xrange".to_owned(),
                Some(Object::Iterator(_)) => "an iterator".to_owned(),
                _ => "an object".to_owned(),
            },
        }
    }
}

fn is_basic_type(name: &str) -> bool {
    ["NoneType", "bool", "int", "long", "float", "str", "tuple", "list", "dict"].contains(&name)
}

/// A string as `repr` gives it.
fn quoted(text: &[u8]) -> String {
    let quote = if text.contains(&b'\'') && !text.contains(&b'"') { '"' } else { '\'' };
    let mut out = String::from(quote);
    for &byte in text {
        match byte {
            b'\'' | b'"' if char::from(byte) != quote => out.push(byte.into()),
            _ => out.extend(byte.escape_ascii().map(char::from)),
        }
    }
    out.push(quote);
    out
}
