//! Values that the game supplies, and asking the scenario for them.

use std::rc::Rc;

use super::knowledge::{Knowledge, Test};
use crate::emulator::python::{Eval, Interpreter, Open, OpenKind, Thing, Value, string_hash};
use crate::emulator::setup::Given;
use crate::emulator::turn::Turn;
use crate::python::ast::{BinaryOp, CompareOp, Name};
use crate::python::engine;
use opproof_base::trace::{Answer, Datum};

/// How scenario keys call the player character who speaks or acts.
pub(super) const PC: &str = "pc";
pub(super) const NULL: &str = "OBJ_HANDLE_NULL";

/// A longer name is cut, and ends in a hash of the whole.
const LONGEST_NAME: usize = 200;

impl Turn<'_, '_> {
    /// Asks for a value as far as `test` needs it, and says how the test comes out. With no test it
    /// takes any value, and keeps it for good.
    pub(super) fn ask(&mut self, open: &Open, test: Option<Test>) -> (bool, Answer) {
        let (key, default, range) = match open.kind {
            OpenKind::State { default, lowest, highest } => {
                (open.name.to_string(), default.into(), lowest.into()..=highest.into())
            }
            _ => (answer_key(open), default_of(&open.name), i64::MIN..=i64::MAX),
        };
        let all = Rc::make_mut(&mut self.state.knowledge);
        let known = all.entry(key.clone()).or_insert_with(|| Knowledge::new(Answer::Int(default)));
        self.state.work.0 += known.cost();
        let candidates = match &test {
            Some(test) => known.candidates(test, range),
            None => vec![known.value.clone()],
        };
        if let Some(answer) = self.outside.refine(&key, &candidates) {
            known.value = normalised(answer);
        }
        (known.record(test.unwrap_or_else(|| Test::only(&known.value))), known.value.clone())
    }

    /// Whether a test on this path has found it to be a certain object or string.
    pub(super) fn is_known_by_name(&self, open: &Open) -> bool {
        self.state.knowledge.get(&answer_key(open)).is_some_and(Knowledge::is_fixed_name)
    }
}

impl Interpreter<'_, '_, '_> {
    fn ask(&mut self, open: &Open, test: Option<Test>) -> Eval<(bool, Answer)> {
        self.spend(8)?;
        let (outcome, answer) = self.turn.ask(open, test);
        let shown = match &answer {
            Answer::Int(number) => (*number).into(),
            Answer::Word(word) => word.clone().into(),
            other => other.to_string().into(),
        };
        self.show_answer(open, shown);
        Ok((outcome, answer))
    }

    /// Says once in a step what an answer is, and whether the scenario left it to the default.
    fn show_answer(&mut self, open: &Open, value: Datum) {
        if open.is_number() || self.turn.last_answer == Some((self.turn.steps, open.name.clone())) {
            return;
        }
        let is_given = self.turn.plan.setup.answers.contains_key(&*open.name);
        let event = self.event("answer").with("key", open.name.to_string()).with("value", value);
        if !is_given {
            event.with("default", true);
        }
        self.turn.last_answer = Some((self.turn.steps, open.name.clone()));
    }

    /// Its value, if no test is needed to use it: a constant's number, or an answer that is neither
    /// a whole number nor a name.
    fn known(&mut self, open: &Open) -> Eval<Option<Value>> {
        let plan = self.turn.plan;
        let value = match (open.kind, plan.setup.answers.get(&*open.name)) {
            (OpenKind::Constant(Some(number)), _) => return Ok(Some(Value::Int(number))),
            (OpenKind::State { .. }, _) => return Ok(None),
            (_, Some(given @ (Given::Float(_) | Given::List(_)))) => self.value_of_given(given)?,
            (_, Some(given @ Given::Word(word))) if word.is_empty() || word == "None" => {
                self.value_of_given(given)?
            }
            _ => return Ok(None),
        };
        self.show_answer(open, self.describe(&value).into());
        self.plus(value, open.offset).map(Some)
    }

    fn value_of_given(&mut self, given: &Given) -> Eval {
        Ok(match given {
            Given::Int(number) => Value::Int(*number),
            Given::Bool(truth) => Value::Int((*truth).into()),
            Given::Float(number) => self.new_float(*number)?,
            Given::Word(word) => self.value_of_word(word),
            Given::List(items) => {
                let items = items.iter().map(|item| self.deeper(|this| this.value_of_given(item)));
                let items = items.collect::<Eval<_>>()?;
                self.new_tuple(items)?
            }
        })
    }

    fn value_of_word(&self, word: &str) -> Value {
        match word {
            "None" => Value::None,
            NULL => Value::Game(Thing::Null),
            _ if self.is_object_name(word) => Value::Game(Thing::Named(word.into())),
            _ => engine::constant(word).map_or_else(|| Value::text(word), Value::Int),
        }
    }

    fn is_object_name(&self, word: &str) -> bool {
        [PC, "triggerer", self.turn.attachee_name()].contains(&word) || word.starts_with("game.")
    }

    fn plus(&mut self, value: Value, offset: i64) -> Eval {
        if offset == 0 { Ok(value) } else { self.binary(BinaryOp::Add, value, Value::Int(offset)) }
    }

    /// A value with nothing left open in it.
    pub(crate) fn settle(&mut self, value: &Value) -> Eval {
        let Value::Open(open) = value else { return Ok(value.clone()) };
        if let Some(known) = self.known(open)? {
            return Ok(known);
        }
        let settled = match self.ask(open, None)?.1 {
            Answer::Word(word) => self.value_of_word(&word),
            Answer::Int(number) => Value::Int(number),
            _ => Value::None,
        };
        self.plus(settled, open.offset)
    }

    pub(crate) fn truth_of_open(&mut self, open: &Rc<Open>) -> Eval<bool> {
        match self.known(open)? {
            Some(known) => self.truth(&known),
            None => {
                self.compare_open(CompareOp::NotEqual, &Value::Open(open.clone()), &Value::Int(0))
            }
        }
    }

    /// Asks whether a piece of Python is true.
    pub(crate) fn ask_truth(&mut self, question: &str) -> Eval<bool> {
        let answer = self.supplied(question, OpenKind::Answer);
        self.truth(&answer)
    }

    /// A comparison of which at least one side is open.
    pub(crate) fn compare_open(
        &mut self,
        op: CompareOp,
        left: &Value,
        right: &Value,
    ) -> Eval<bool> {
        let open = match (left, right) {
            (Value::Open(a), Value::Open(b)) if a.is_symbol() && !b.is_symbol() => None,
            (Value::Open(open), _) => Some(open),
            _ => None,
        };
        let Some(open) = open else { return self.compare(op.mirrored(), right, left) };
        if let Some(known) = self.known(open)? {
            return self.compare(op, &known, right);
        }
        let is_equality = matches!(op, CompareOp::Equal | CompareOp::NotEqual);
        let may_be_named = is_equality && open.offset == 0 && !open.is_number();
        let name = match right {
            Value::Open(other) if other.name == open.name => {
                return Ok(op.accepts(open.offset.cmp(&other.offset)));
            }
            Value::Open(other) if other.is_symbol() && may_be_named => Some(other.name.to_string()),
            Value::Open(_) => return self.settle(right).and_then(|r| self.compare(op, left, &r)),
            Value::Game(Thing::Null) if may_be_named => {
                return self.compare_open(op, left, &Value::Int(0));
            }
            Value::Game(Thing::Named(name)) if may_be_named => Some(name.to_string()),
            Value::Str(text) if may_be_named && !text.is_empty() => {
                Some(String::from_utf8_lossy(text).into_owned())
            }
            Value::None if may_be_named => Some("None".to_owned()),
            _ => None,
        };
        let bound = match right {
            Value::Int(_) | Value::Bool(_) => {
                right.as_int().and_then(|n| n.checked_sub(open.offset))
            }
            _ => None,
        };
        match (name, bound) {
            (Some(name), _) => {
                Ok(self.ask(open, Some(Test::Is(name)))?.0 == (op == CompareOp::Equal))
            }
            (_, Some(bound)) => Ok(self.ask(open, Some(Test::Compare(op, bound)))?.0),
            _ => self.settle(left).and_then(|left| self.compare(op, &left, right)),
        }
    }

    /// An operation that can leave its operands open, or that a search of all paths can follow.
    pub(crate) fn operate_on_open(
        &mut self,
        op: BinaryOp,
        left: &Value,
        right: &Value,
    ) -> Eval<Option<Value>> {
        let (open, other, is_first) = match (left, right) {
            (Value::Open(open), other) if !matches!(open.kind, OpenKind::Constant(Some(_))) => {
                (open, other, true)
            }
            (other, Value::Open(open)) => (open, other, false),
            _ => return Ok(None),
        };
        let is_given = |open: &Open| self.turn.plan.setup.answers.contains_key(&*open.name);
        let has_symbol = [left, right].map(|v| matches!(v, Value::Open(own) if own.is_symbol()));
        let is_text = !other.is_number() && !matches!(other, Value::Open(_)) && op == BinaryOp::Add;
        if has_symbol.contains(&true) || (is_text && !open.is_number() && !is_given(open)) {
            let name = format!("({} {} {})", self.spelt(left)?, op.sign(), self.spelt(right)?);
            let kind =
                if has_symbol == [true; 2] { OpenKind::Constant(None) } else { OpenKind::Answer };
            return Ok(Some(self.supplied(&name, kind)));
        }
        let &Value::Int(number) = other else { return Ok(None) };
        let offset = match op {
            _ if matches!(open.kind, OpenKind::Constant(_)) => None,
            BinaryOp::Add => open.offset.checked_add(number),
            BinaryOp::Subtract if is_first => open.offset.checked_sub(number),
            BinaryOp::BitAnd if open.offset == 0 => {
                let Answer::Int(value) = self.ask(open, Some(Test::Bits(number, 0)))?.1 else {
                    return Ok(None);
                };
                self.ask(open, Some(Test::Bits(number, value & number)))?;
                return Ok(Some(Value::Int(value & number)));
            }
            _ => None,
        };
        let offset = offset.filter(|&offset| i32::try_from(offset).is_ok());
        Ok(offset.map(|offset| Value::Open(Rc::new(Open { offset, ..(**open).clone() }))))
    }

    /// Whether the scenario spells it out as a list.
    pub(crate) fn is_known_list(&self, open: &Open) -> bool {
        matches!(self.turn.plan.setup.answers.get(&*open.name), Some(Given::List(_)))
    }

    /// Its items. The answer is a list, or else how many there are.
    pub(crate) fn as_sequence(&mut self, open: &Rc<Open>) -> Eval {
        let value = Value::Open(open.clone());
        if open.is_number() || open.offset != 0 {
            return self.settle(&value);
        }
        if !self.is_known_list(open) {
            self.compare_open(CompareOp::Greater, &value, &Value::Int(0))?;
        }
        match self.settle(&value)? {
            Value::Int(count) => self.items_of(&open.name, count),
            other => Ok(other),
        }
    }

    pub(super) fn items_of(&mut self, list: &str, count: i64) -> Eval {
        let count = usize::try_from(count).unwrap_or(0);
        self.reserve(count.saturating_mul(8))?;
        let item = |place| match place {
            0 if default_of(list) == 1 => Value::Game(Thing::Named(PC.into())),
            _ if list.starts_with("game.") => {
                Value::Game(Thing::Named(key_of(&format!("{list}[{place}]"))))
            }
            _ => self.supplied(&format!("{list}[{place}]"), OpenKind::Answer),
        };
        let items = (0..count).map(item).collect();
        self.new_tuple(items)
    }

    /// What the game gives for a piece of Python: what a script stored there, or else an answer.
    pub(super) fn supplied(&self, python: &str, kind: OpenKind) -> Value {
        let key = key_of(python);
        self.heap().written(&key).cloned().unwrap_or_else(|| Value::open(key, kind))
    }

    /// A value as a scenario key spells it. Numbers that the script works out are settled, so that
    /// the key is the same whether or not the scenario gives them.
    pub(super) fn spelt(&mut self, value: &Value) -> Eval<String> {
        let value = self.with_numbers_settled(value)?;
        Ok(self.describe(&value))
    }

    fn with_numbers_settled(&mut self, value: &Value) -> Eval {
        match value {
            Value::Open(open) if matches!(open.kind, OpenKind::State { .. }) => self.settle(value),
            Value::Tuple(_) | Value::List(_) if self.len(value)? <= 16 => self.deeper(|this| {
                let items = this.collect(value)?;
                let items = items.iter().map(|item| match item {
                    Value::Open(_) => this.with_numbers_settled(item),
                    _ => Ok(item.clone()),
                });
                let items = items.collect::<Eval<_>>()?;
                this.new_like(value, items)
            }),
            _ => Ok(value.clone()),
        }
    }
}

fn answer_key(open: &Open) -> String {
    format!("answers.\"{}\"", open.name)
}

/// The scenario key for a piece of Python, which needs no escapes between double quotes.
pub(super) fn key_of(python: &str) -> Name {
    let mut key = python.replace('"', "'").replace('\\', "/");
    if let Some((end, _)) = key.char_indices().nth(LONGEST_NAME) {
        key.replace_range(end.., &format!("#{:08x}", string_hash(python.as_bytes()) as u32));
    }
    key.into()
}

/// An answer is 0 unless it is how many there are in a list that holds the player character.
fn default_of(name: &str) -> i64 {
    let is_people = name.starts_with("game.obj_list_") && name.ends_with(" OLC_PC)");
    (is_people || name == "game.party").into()
}

/// An answer as tests take it: a number, or else a name.
fn normalised(answer: Answer) -> Answer {
    let Answer::Word(word) = &answer else {
        return if let Answer::Bool(truth) = answer { Answer::Int(truth.into()) } else { answer };
    };
    engine::constant(word).or((word == NULL).then_some(0)).map_or(answer, Answer::Int)
}
