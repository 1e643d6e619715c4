//! Items and slices: reading, setting and deleting them.

use super::interpreter::{Eval, Interpreter};
use super::value::Value::{self, Dict, List, Str, Tuple};
use super::value::{Object, Steps};
use crate::python::ast::{Expr, ExprKind};

/// What stands in square brackets.
#[derive(Clone)]
pub(super) enum Index {
    Item(Value),
    /// Start, stop and step. One that is left out is `None`.
    Slice(Box<[Value; 3]>),
}

impl Interpreter<'_, '_, '_> {
    pub(super) fn index(&mut self, index: &Expr) -> Eval<Index> {
        let ExprKind::Slice(written) = &index.kind else {
            return self.evaluate(index).map(Index::Item);
        };
        let mut bounds = Box::new([Value::None, Value::None, Value::None]);
        for (bound, written) in bounds.iter_mut().zip(written.iter()) {
            if let Some(written) = written {
                *bound = self.evaluate(written)?;
            }
        }
        Ok(Index::Slice(bounds))
    }

    pub(crate) fn len(&mut self, value: &Value) -> Eval<usize> {
        match (value, self.object(value).as_deref()) {
            (Str(text), _) => Ok(text.len()),
            (List(id) | Tuple(id), _) => Ok(self.heap().sequences[*id].len()),
            (Dict(id), _) => Ok(self.heap().dicts[*id].len()),
            (_, Some(Object::Range(all))) => Ok(all.count),
            (Value::Open(open), _) => self.as_sequence(open).and_then(|items| self.len(&items)),
            _ => Err(self.unfit(value, "a sequence")),
        }
    }

    pub(super) fn item(&mut self, owner: &Value, index: Index) -> Eval {
        match (owner, index) {
            (Value::Game(_) | Value::Open(_), Index::Item(index)) => self.game_item(owner, &index),
            (Value::Open(open), slice) => {
                self.as_sequence(open).and_then(|all| self.item(&all, slice))
            }
            (Dict(id), Index::Item(key)) => {
                let found = self.key(&key).map(|key| self.heap().dicts[*id].get(&key).cloned())?;
                found.ok_or_else(|| self.missing_key(&key))
            }
            (_, Index::Item(index)) => self.nth(owner, &index),
            (Str(text), Index::Slice(bounds)) => {
                let places = self.places(text.len(), &bounds)?;
                self.new_string(Vec::from_iter(places.all().map(|place| text[place])))
            }
            (List(id) | Tuple(id), Index::Slice(bounds)) => {
                let items = self.heap().sequences.get(*id);
                let places = self.places(items.len(), &bounds)?;
                self.new_like(owner, places.all().map(|place| items[place].clone()).collect())
            }
            _ => Err(self.unfit(owner, "a sequence")),
        }
    }

    pub(crate) fn nth(&mut self, owner: &Value, index: &Value) -> Eval {
        let len = self.len(owner)?;
        let place = self.place(len, index)?;
        Ok(match self.object(owner).as_deref() {
            Some(Object::Range(all)) => Value::Int(all.nth(place)),
            _ => self.at(owner, place).unwrap_or(Value::None),
        })
    }

    /// An item of a string, a list or a tuple.
    pub(super) fn at(&self, sequence: &Value, place: usize) -> Option<Value> {
        match sequence {
            Str(text) => text.get(place..=place).map(Value::text),
            List(id) | Tuple(id) => self.heap().sequences[*id].get(place).cloned(),
            _ => None,
        }
    }

    pub(super) fn set_item(&mut self, owner: &Value, index: Index, value: Value) -> Eval<()> {
        match (owner, index) {
            (Value::Game(_) | Value::Open(_), Index::Item(index)) => {
                self.set_game_item(owner, &index, value)
            }
            (Dict(id), Index::Item(key)) => self.insert(*id, key, value),
            (List(id), Index::Item(index)) => {
                let place = self.place(self.heap().sequences[*id].len(), &index)?;
                self.heap_mut().sequences.get_mut(*id)[place] = value;
                Ok(())
            }
            (List(id), Index::Slice(bounds)) => {
                self.places(0, &bounds)?;
                let items = self.collect(&value)?;
                // Collecting the items may have run code that changed the list.
                let len = self.heap().sequences[*id].len();
                let places = self.places(len, &bounds)?;
                if places.step != 1 && places.count != items.len() {
                    return Err(
                        self.error("ValueError", "the slice and its new items differ in size")
                    );
                }
                self.reserve(items.len() + len / 16)?;
                let list = self.heap_mut().sequences.get_mut(*id);
                if places.step == 1 {
                    let start = places.next as usize;
                    list.splice(start..start + places.count, items);
                } else {
                    places.all().zip(items).for_each(|(place, item)| list[place] = item);
                }
                Ok(())
            }
            _ => Err(self.unfit(owner, "a list")),
        }
    }

    pub(super) fn delete_item(&mut self, owner: &Value, index: Index) -> Eval<()> {
        match (owner, index) {
            (Dict(id), Index::Item(key)) => {
                let identity = self.key(&key)?;
                let removed = self.heap_mut().dicts.get_mut(*id).remove(&identity);
                removed.map(drop).ok_or_else(|| self.missing_key(&key))
            }
            (List(id), index) => {
                let len = self.heap().sequences[*id].len();
                let mut is_kept = vec![true; len];
                match index {
                    Index::Item(index) => is_kept[self.place(len, &index)?] = false,
                    Index::Slice(bounds) => {
                        self.places(len, &bounds)?.all().for_each(|place| is_kept[place] = false);
                    }
                }
                self.spend(len / 4)?;
                let mut is_kept = is_kept.into_iter();
                self.heap_mut().sequences.get_mut(*id).retain(|_| is_kept.next() == Some(true));
                Ok(())
            }
            _ => Err(self.unfit(owner, "a list")),
        }
    }

    /// The place that an index stands for. A negative one counts from the end.
    pub(super) fn place(&mut self, len: usize, index: &Value) -> Eval<usize> {
        let index = self.clamped(index)?;
        let place = if index < 0 { index + len as i64 } else { index };
        (usize::try_from(place).ok().filter(|&place| place < len))
            .ok_or_else(|| self.error("IndexError", format!("the index {index} is out of range")))
    }

    /// A whole number, of which only the sign matters beyond 64 bits.
    pub(crate) fn clamped(&mut self, index: &Value) -> Eval<i64> {
        let index = self.settle(index)?;
        index.as_int().ok_or_else(|| self.unfit(&index, "an index"))
    }

    /// The places that a slice selects of `len` items.
    pub(super) fn places(&mut self, len: usize, [start, stop, step]: &[Value; 3]) -> Eval<Steps> {
        let mut bound = |value: &Value| match value {
            Value::None => Ok(None),
            _ => self.clamped(value).map(Some),
        };
        let (step, len) = (bound(step)?.unwrap_or(1), len as i64);
        if step == 0 {
            return Err(self.error("ValueError", "the step of a slice cannot be zero"));
        }
        let (first, end) = if step > 0 { (0, len) } else { (len - 1, -1) };
        let inside = |index: i64| {
            (if index < 0 { index + len } else { index }).clamp(first.min(end), first.max(end))
        };
        let start = bound(start)?.map_or(first, inside);
        Ok(Steps::between(start, bound(stop)?.map_or(end, inside), step))
    }
}

impl Steps {
    /// The numbers from `start` up to `stop`, which is left out. `step` is not 0.
    pub(super) fn between(start: i64, stop: i64, step: i64) -> Self {
        let distance = (i128::from(stop) - i128::from(start)) * i128::from(step.signum());
        let count = (distance.max(0) as u128).div_ceil(step.unsigned_abs().into());
        Self { next: start, step, count: count.min(isize::MAX as u128) as usize }
    }

    pub(super) fn nth(self, place: usize) -> i64 {
        self.next.wrapping_add(self.step.wrapping_mul(place as i64))
    }

    fn all(self) -> impl Iterator<Item = usize> {
        (0..self.count).map(move |place| self.nth(place) as usize)
    }
}
