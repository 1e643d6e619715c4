//! Going through the items of a value, and the comprehensions that are built on that.

use std::rc::Rc;
use std::sync::Arc;

use super::dict::Dict;
use super::interpreter::{Eval, Interpreter};
use super::value::{
    ByAddress, Cursor, Id, Level, LevelKind, Namespace, Object, Part, Steps, Value,
};
use crate::python::ast::{Clause, Comprehension, ComprehensionKind, ExprKind};

/// For each `for` of a comprehension that is under way: its place among the clauses, and its cursor.
type Loops = Vec<(usize, Cursor)>;

impl Interpreter<'_, '_, '_> {
    pub(super) fn iterate(&mut self, value: &Value) -> Eval<Cursor> {
        match (value, self.object(value).as_deref()) {
            (Value::Str(_) | Value::List(_) | Value::Tuple(_), _) => {
                Ok(Cursor::Forward(value.clone(), 0))
            }
            (Value::Dict(id), _) => self.entries(*id, Part::Keys),
            (Value::Open(open), _) => self.as_sequence(open).and_then(|all| self.iterate(&all)),
            (_, Some(Object::Range(all))) => Ok(Cursor::Range(*all)),
            (Value::Object(id), Some(Object::Iterator(_))) => Ok(Cursor::Shared(*id)),
            _ => Err(self.unfit(value, "a sequence")),
        }
    }

    pub(super) fn entries(&mut self, dict: Id, part: Part) -> Eval<Cursor> {
        let entries = &self.heap().dicts[dict];
        if entries.is_unordered && entries.len() > 1 {
            return Err(self.unmodelled("the order of this dictionary's keys"));
        }
        Ok(Cursor::Entries { dict, part, slot: 0, len: entries.len() })
    }

    /// The next item, if there is one.
    pub(super) fn advance(&mut self, cursor: &mut Cursor) -> Eval<Option<Value>> {
        let item = self.deeper(|this| match &mut *cursor {
            Cursor::Shared(id) => this.advance_shared(*id),
            Cursor::Generator { code, scope, loops } => {
                this.inside(Rc::clone(scope), |this| this.next_element(code, loops))
            }
            other => this.advance_plain(other),
        })?;
        if item.is_none() {
            *cursor = Cursor::Done;
        }
        Ok(item)
    }

    fn advance_plain(&mut self, cursor: &mut Cursor) -> Eval<Option<Value>> {
        Ok(match cursor {
            Cursor::Forward(sequence, next) => {
                *next += 1;
                self.at(sequence, *next - 1)
            }
            Cursor::Backward(sequence, left @ 1..) => {
                *left -= 1;
                self.at(sequence, *left)
            }
            Cursor::Range(steps @ Steps { count: 1.., .. }) => {
                let number = steps.next;
                (steps.next, steps.count) = (steps.nth(1), steps.count - 1);
                Some(Value::Int(number))
            }
            Cursor::Entries { dict, part, slot, len } => {
                let dict = self.heap().dicts.get(*dict);
                if dict.len() != *len {
                    return Err(self.error("RuntimeError", "the dictionary changed its size"));
                }
                let next = dict.entries(*slot).next();
                self.spend(
                    next.map_or(dict.capacity(), |(place, _)| place).saturating_sub(*slot) / 16,
                )?;
                let Some((place, entry)) = next else { return Ok(None) };
                *slot = place + 1;
                Some(match part {
                    Part::Keys => entry.key.clone(),
                    Part::Values => entry.value.clone(),
                    Part::Items => self.new_tuple(vec![entry.key.clone(), entry.value.clone()])?,
                })
            }
            Cursor::Enumerate(inner, count) => {
                let Some(item) = self.advance(inner)? else { return Ok(None) };
                *count += 1;
                Some(self.new_tuple(vec![Value::Int(*count - 1), item])?)
            }
            _ => None,
        })
    }

    /// Takes an iterator's cursor out of the heap while it advances. An exception ends it for good.
    fn advance_shared(&mut self, id: Id) -> Eval<Option<Value>> {
        let running = Object::Iterator(Cursor::Shared(id));
        let mut cursor = match std::mem::replace(self.heap_mut().objects.get_mut(id), running) {
            Object::Iterator(Cursor::Shared(own)) if own == id => {
                return Err(self.error("ValueError", "the generator is already running"));
            }
            Object::Iterator(cursor) => cursor,
            _ => Cursor::Done,
        };
        let item = self.advance(&mut cursor);
        let after = if item.is_ok() { cursor } else { Cursor::Done };
        *self.heap_mut().objects.get_mut(id) = Object::Iterator(after);
        // `StopIteration` from within ends an iteration quietly.
        match item {
            Err(abort) if self.is_raised(&abort, "StopIteration")? => Ok(None),
            item => item,
        }
    }

    /// All the items of a value.
    pub(crate) fn collect(&mut self, value: &Value) -> Eval<Vec<Value>> {
        let cursor = self.iterate(value)?;
        self.rest_of(cursor)
    }

    pub(super) fn rest_of(&mut self, mut cursor: Cursor) -> Eval<Vec<Value>> {
        let mut items = Vec::new();
        while let Some(item) = self.advance(&mut cursor)? {
            self.check_room(items.len())?;
            items.push(item);
        }
        Ok(items)
    }

    /// The items for `count` targets of an assignment.
    pub(super) fn unpack(&mut self, value: &Value, count: usize) -> Eval<Vec<Value>> {
        if let Value::Open(open) = value
            && !open.is_number()
            && !self.is_known_list(open)
        {
            return (0..count).map(|place| self.game_item(value, &Value::count(place))).collect();
        }
        let (mut cursor, mut items) = (self.iterate(value)?, Vec::new());
        while items.len() <= count {
            let Some(item) = self.advance(&mut cursor)? else { break };
            items.push(item);
        }
        if items.len() != count {
            return Err(self.error("ValueError", format!("there are not {count} values to unpack")));
        }
        Ok(items)
    }

    pub(super) fn comprehension(&mut self, code: &Arc<Comprehension>) -> Eval {
        let (Some(Clause::For { items, .. }), false) =
            (code.clauses.first(), code.kind == ComprehensionKind::Set)
        else {
            return Err(self.unmodelled("a set"));
        };
        let items = self.evaluate(items)?;
        let mut loops = vec![(0, self.iterate(&items)?)];
        if code.kind == ComprehensionKind::List {
            let mut elements = Vec::new();
            while let Some(element) = self.next_element(code, &mut loops)? {
                self.check_room(elements.len())?;
                elements.push(element);
            }
            return self.new_list(elements);
        }
        let names = self.new_namespace(Namespace::default())?;
        let scope = Rc::new(self.environment.within(Level { names, kind: LevelKind::Generator }));
        let mut cursor = Cursor::Generator { code: ByAddress(Arc::clone(code)), scope, loops };
        if code.kind == ComprehensionKind::Generator {
            return self.new_object(Object::Iterator(cursor));
        }
        let dict = self.new_dict(Dict::with_room(0))?;
        while let Some(pair) = self.advance(&mut cursor)? {
            self.insert_pair(dict, &pair)?;
        }
        Ok(Value::Dict(dict))
    }

    fn next_element(&mut self, code: &Comprehension, loops: &mut Loops) -> Eval<Option<Value>> {
        'items: while let Some((place, cursor)) = loops.last_mut() {
            let place = *place;
            let Some(item) = self.advance(cursor)? else {
                loops.pop();
                continue;
            };
            for (index, clause) in code.clauses.iter().enumerate().skip(place) {
                match clause {
                    Clause::For { target, .. } if index == place => {
                        self.assign(target, item.clone())?;
                    }
                    Clause::For { items, .. } => {
                        let items = self.evaluate(items)?;
                        loops.push((index, self.iterate(&items)?));
                        continue 'items;
                    }
                    Clause::If(test) if !self.test(test)? => continue 'items,
                    Clause::If(_) => {}
                }
            }
            return self.element(code).map(Some);
        }
        Ok(None)
    }

    fn element(&mut self, code: &Comprehension) -> Eval {
        match (&code.element.kind, code.kind) {
            // Python 2 evaluates a value before its key.
            (ExprKind::Tuple(pair), ComprehensionKind::Dict) => {
                let (value, key) = (self.evaluate(&pair[1])?, self.evaluate(&pair[0])?);
                self.new_tuple(vec![key, value])
            }
            _ => self.evaluate(&code.element),
        }
    }
}
