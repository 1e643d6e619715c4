//! The methods of lists, tuples and dictionaries.

use super::dict::{Dict, Entry, Key};
use super::interpreter::{Abort, Eval, Interpreter, OVERHEAD};
use super::numbers::order_of_numbers;
use super::value::{Arguments, Id, Object, Part, Value};
use crate::python::ast::CompareOp;

impl Interpreter<'_, '_, '_> {
    pub(super) fn sequence_method(&mut self, id: Id, name: &str, arguments: &[Value]) -> Eval {
        let len = self.heap().sequences[id].len();
        match (name, arguments) {
            ("append", [item]) => {
                self.reserve(1)?;
                self.heap_mut().sequences.get_mut(id).push(item.clone());
            }
            ("extend", [items]) => self.extend(id, items)?,
            ("insert", [index, item]) => {
                let index = self.whole(index)?;
                let place =
                    (if index < 0 { index + len as i64 } else { index }).clamp(0, len as i64);
                self.reserve(1).and_then(|()| self.spend(len / 16))?;
                self.heap_mut().sequences.get_mut(id).insert(place as usize, item.clone());
            }
            ("pop", [] | [_]) => {
                let index = arguments.first().map_or(Ok(-1), |index| self.whole(index))?;
                let place = self.place(len, &Value::Int(index))?;
                self.spend((len - place) / 16)?;
                return Ok(self.heap_mut().sequences.get_mut(id).remove(place));
            }
            ("remove", [item]) => {
                let place = self.find(id, item, 0..len)?;
                self.spend(len / 16)?;
                self.heap_mut().sequences.get_mut(id).remove(place);
            }
            ("reverse", []) => {
                self.spend(len / 4)?;
                self.heap_mut().sequences.get_mut(id).reverse();
            }
            ("index", [item, bounds @ ..]) if bounds.len() <= 2 => {
                let mut slice = [Value::None, Value::None, Value::None];
                for (bound, given) in slice.iter_mut().zip(bounds) {
                    *bound = Value::Int(self.clamped(given)?);
                }
                let places = self.places(len, &slice)?;
                let start = places.next as usize;
                return self.find(id, item, start..start + places.count).map(Value::count);
            }
            ("count", [item]) => {
                let mut count = 0;
                for own in self.heap().sequences.get(id).iter() {
                    count += usize::from(self.equal(own, item)?);
                }
                return Ok(Value::count(count));
            }
            _ => return Err(self.wrong_arguments(name)),
        }
        Ok(Value::None)
    }

    pub(crate) fn wrong_arguments(&mut self, method: &str) -> Abort {
        self.type_error(format!("`{method}` takes other arguments"))
    }

    /// Adds items one by one, so those before an exception stay.
    pub(super) fn extend(&mut self, id: Id, items: &Value) -> Eval<()> {
        let copy = match items {
            Value::List(own) if *own == id => {
                self.collect(items).and_then(|all| self.new_tuple(all))?
            }
            _ => items.clone(),
        };
        let mut cursor = self.iterate(&copy)?;
        while let Some(item) = self.advance(&mut cursor)? {
            self.reserve(1)?;
            self.heap_mut().sequences.get_mut(id).push(item);
        }
        Ok(())
    }

    fn find(&mut self, id: Id, item: &Value, places: std::ops::Range<usize>) -> Eval<usize> {
        let items = self.heap().sequences.get(id);
        for place in places {
            if self.equal(&items[place], item)? {
                return Ok(place);
            }
        }
        Err(self.error("ValueError", format!("{} is not among the items", self.describe(item))))
    }

    /// The list is empty while it is sorted, as in CPython.
    pub(super) fn sort_in_place(&mut self, id: Id, arguments: Arguments) -> Eval {
        let items = std::mem::take(self.heap_mut().sequences.get_mut(id));
        let sorted = self.sorted(items.clone(), arguments);
        let after = sorted.as_ref().map_or(items, Vec::clone);
        let meanwhile = std::mem::replace(self.heap_mut().sequences.get_mut(id), after);
        sorted?;
        match meanwhile.is_empty() {
            true => Ok(Value::None),
            false => Err(self.error("ValueError", "the list changed while it was sorted")),
        }
    }

    pub(super) fn sorted(&mut self, items: Vec<Value>, arguments: Arguments) -> Eval<Vec<Value>> {
        let [compare, key, reverse] = self.named(arguments, ["cmp", "key", "reverse"])?;
        let [compare, key] =
            [compare, key].map(|own| own.filter(|own| !matches!(own, Value::None)));
        let is_reversed = reverse.map_or(Ok(0), |reverse| self.whole(&reverse))? != 0;
        let mut ranked = Vec::with_capacity(items.len());
        for item in items {
            let rank = match &key {
                Some(key) => self.call(key, vec![item.clone()].into())?,
                None => item.clone(),
            };
            ranked.push((rank, item));
        }
        // Reversing before and after keeps equal items in their order.
        if is_reversed {
            ranked.reverse();
        }
        self.sort(&mut ranked, compare.as_ref())?;
        if is_reversed {
            ranked.reverse();
        }
        Ok(ranked.into_iter().map(|(_, item)| item).collect())
    }

    /// A stable sort that makes CPython's comparisons, in its order, for up to 63 items: it finds
    /// the run at the start, and inserts the other items by binary search.
    fn sort(&mut self, items: &mut [(Value, Value)], compare: Option<&Value>) -> Eval<()> {
        if items.len() < 2 {
            return Ok(());
        }
        let descends = self.comes_before(&items[1].0, &items[0].0, compare)?;
        let mut run = 2;
        while run < items.len()
            && self.comes_before(&items[run].0, &items[run - 1].0, compare)? == descends
        {
            run += 1;
        }
        if descends {
            items[..run].reverse();
        }
        for next in run..items.len() {
            let (mut low, mut high) = (0, next);
            while low < high {
                let middle = low.midpoint(high);
                match self.comes_before(&items[next].0, &items[middle].0, compare)? {
                    true => high = middle,
                    false => low = middle + 1,
                }
            }
            self.spend((next - low) / 16)?;
            items[low..=next].rotate_right(1);
        }
        Ok(())
    }

    fn comes_before(&mut self, a: &Value, b: &Value, compare: Option<&Value>) -> Eval<bool> {
        let Some(compare) = compare else { return self.compare(CompareOp::Less, a, b) };
        let verdict = self.call(compare, vec![a.clone(), b.clone()].into())?;
        match self.settle(&verdict)? {
            verdict @ (Value::Int(_) | Value::Bool(_)) => Ok(verdict.as_int() < Some(0)),
            _ => Err(self.type_error("a comparison function must return an int")),
        }
    }

    pub(super) fn dict_method(&mut self, id: Id, name: &str, arguments: &[Value]) -> Eval {
        let part = match name.trim_start_matches("iter") {
            "keys" => Some(Part::Keys),
            "values" => Some(Part::Values),
            "items" => Some(Part::Items),
            _ => None,
        };
        match (name, arguments, part) {
            (_, [], Some(part)) if name.starts_with("iter") => {
                self.entries(id, part).and_then(|cursor| self.new_object(Object::Iterator(cursor)))
            }
            (_, [], Some(part)) => {
                let items = self.entries(id, part).and_then(|cursor| self.rest_of(cursor))?;
                self.new_list(items)
            }
            ("has_key", [key], _) => {
                self.compare(CompareOp::In, key, &Value::Dict(id)).map(Value::Bool)
            }
            // CPython does not even hash the key then.
            ("pop", [_, default], _) if self.heap().dicts[id].len() == 0 => Ok(default.clone()),
            ("pop", [key], _) if self.heap().dicts[id].len() == 0 => Err(self.missing_key(key)),
            ("get" | "setdefault" | "pop", [key, default @ ..], _) if default.len() <= 1 => {
                let (identity, default) = (self.key(key)?, default.first().cloned());
                let found = match name {
                    "pop" => self.heap_mut().dicts.get_mut(id).remove(&identity),
                    _ => self.heap().dicts[id].get(&identity).cloned(),
                };
                match (name, found, default) {
                    (_, Some(value), _) => Ok(value),
                    ("pop", None, None) => Err(self.missing_key(key)),
                    ("setdefault", None, default) => {
                        let value = default.unwrap_or(Value::None);
                        self.insert(id, key.clone(), value.clone()).map(|()| value)
                    }
                    (_, None, default) => Ok(default.unwrap_or(Value::None)),
                }
            }
            ("clear", [], _) => {
                *self.heap_mut().dicts.get_mut(id) = Dict::with_room(0);
                Ok(Value::None)
            }
            ("copy", [], _) => {
                let copy = self.new_dict(Dict::with_room(0))?;
                self.update_dict(copy, vec![Value::Dict(id)].into()).map(|()| Value::Dict(copy))
            }
            _ => Err(self.wrong_arguments(name)),
        }
    }

    pub(super) fn update_dict(&mut self, id: Id, arguments: Arguments) -> Eval<()> {
        match &arguments.positional[..] {
            [] => {}
            [Value::Dict(other)] if *other == id => {}
            [Value::Dict(other)] => {
                let other = self.heap().dicts.get(*other);
                self.reserve(other.capacity() + OVERHEAD * other.len())?;
                self.heap_mut().dicts.get_mut(id).merge(&other);
            }
            [pairs] => {
                let mut cursor = self.iterate(pairs)?;
                while let Some(pair) = self.advance(&mut cursor)? {
                    self.insert_pair(id, &pair)?;
                }
            }
            _ => return Err(self.wrong_arguments("update")),
        }
        if arguments.keywords.is_empty() {
            return Ok(());
        }
        // CPython gathers named arguments in a dictionary of their own, the last first.
        let named = self.new_dict(Dict::with_room(0))?;
        for (name, value) in arguments.keywords.into_iter().rev() {
            self.insert(named, Value::text(&*name), value)?;
        }
        self.update_dict(id, vec![Value::Dict(named)].into())
    }

    pub(super) fn insert_pair(&mut self, id: Id, pair: &Value) -> Eval<()> {
        match <[Value; 2]>::try_from(self.collect(pair)?) {
            Ok([key, value]) => self.insert(id, key, value),
            Err(_) => Err(self.error("ValueError", "an entry must be a pair")),
        }
    }

    pub(super) fn insert(&mut self, id: Id, key: Value, value: Value) -> Eval<()> {
        let identity = self.key(&key)?;
        if self.heap().dicts[id].get(&identity).is_none() {
            self.reserve(2 * OVERHEAD + identity.size())?;
        }
        self.heap_mut().dicts.get_mut(id).insert(Entry { identity, key, value });
        Ok(())
    }

    pub(super) fn key(&mut self, value: &Value) -> Eval<Key> {
        // Tables are often keyed by the engine's constants, whose numbers need not be known for that.
        if let Value::Open(open) = value
            && open.is_symbol()
        {
            return Ok(Key::Other(open.name.to_string()));
        }
        let value = self.settle(value)?;
        let whole = match value {
            Value::Float(number) => Some(number as i64),
            _ => value.as_int(),
        };
        if let Some(whole) = whole.filter(|&n| order_of_numbers(&value, &Value::Int(n)).is_eq()) {
            return Ok(Key::Int(whole));
        }
        Ok(match &value {
            Value::Str(text) => self.spend(text.len() / 16).map(|()| Key::Str(text.clone()))?,
            Value::Tuple(id) => {
                let items = self.heap().sequences.get(*id);
                let keys = items.iter().map(|item| self.deeper(|this| this.key(item)));
                Key::Tuple(keys.collect::<Eval<_>>()?)
            }
            Value::List(_) | Value::Dict(_) => return Err(self.unfit(&value, "a key")),
            Value::Float(number) if number.fract() == 0.0 => Key::Other(format!("{number:.0}")),
            Value::Long(number) => {
                self.reserve_bits(number.bits()).map(|()| Key::Other(number.to_string()))?
            }
            Value::Object(id) => Key::Other(format!("object {id}")),
            Value::Game(_) => return Err(self.unmodelled("an object of the game as a key")),
            _ => Key::Other(self.describe(&value)),
        })
    }

    pub(super) fn missing_key(&mut self, key: &Value) -> Abort {
        self.error("KeyError", format!("there is no key {}", self.describe(key)))
    }
}
