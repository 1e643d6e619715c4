//! The tests and effects of dialogs, and what a conversation asks about the player character.

use std::rc::Rc;

use super::asked::PC;
use super::knowledge::Test;
use crate::emulator::python::{
    Abort, Environment, Eval, Interpreter, Level, LevelKind, Logging, Namespace, Open, OpenKind,
    Thing, Value,
};
use crate::emulator::setup::Gender;
use crate::emulator::turn::Turn;
use crate::python::ast::{CompareOp, Name, Scope};
use crate::python::{Program, parse_effect, parse_test};
use crate::tables::event::San;
use opproof_base::trace::{Answer, Stop};
use opproof_base::{Error, ErrorKind};

impl Turn<'_, '_> {
    /// Whether a line's test is true. An exception, or code outside the subset, makes it false.
    pub(crate) fn dialog_test(
        &mut self,
        script: i32,
        code: &[u8],
        picked_line: i32,
    ) -> Result<bool, Stop> {
        let holds = self.in_dialog(script, picked_line, |python| {
            python.spend(code.len())?;
            let test = parse_test(code).map_err(|error| python.refused(&error))?;
            python.test(&test)
        })?;
        Ok(holds == Some(true))
    }

    /// Runs a line's effect. The game cuts it at every `;`, and goes on after a piece that fails.
    pub(crate) fn dialog_effect(
        &mut self,
        script: i32,
        code: &[u8],
        picked_line: i32,
    ) -> Result<(), Stop> {
        let effect = |python: &mut Interpreter<'_, '_, '_>| {
            for piece in code.split(|&byte| byte == b';') {
                match python.piece_of_effect(piece) {
                    Err(raised @ Abort::Raised(..)) => python.report(&raised)?,
                    other => other?,
                }
            }
            Ok(())
        };
        self.in_dialog(script, picked_line, effect).map(drop)
    }

    /// Runs code with the globals of a script, and the locals that the engine gives a dialog.
    fn in_dialog<T>(
        &mut self,
        script: i32,
        picked_line: i32,
        code: impl FnOnce(&mut Interpreter<'_, '_, '_>) -> Eval<T>,
    ) -> Result<Option<T>, Stop> {
        self.counters_of = San::DIALOG;
        let Some(found) = self.find_script(script, San::DIALOG) else { return Ok(None) };
        let locals = [
            ("pc", Value::Game(Thing::Named(PC.into()))),
            ("npc", self.attachee()),
            ("picked_line", Value::Int(picked_line.into())),
            ("picker_obj", Value::open("picker_obj", OpenKind::Answer)),
        ];
        let result = self.run_python(Logging::Events, |python| {
            let Some(globals) = python.import_script(&found)? else { return Ok(None) };
            let names = locals.into_iter().map(|(name, value)| (Name::from(name), value)).collect();
            let names = python.new_namespace(Namespace { names, ..Namespace::default() })?;
            let nowhere = Environment::of_module(Program::nowhere(), globals);
            let level = Level { names, kind: LevelKind::Hidden { globals: Vec::new() } };
            python.inside(Rc::new(nowhere.within(level)), code).map(Some)
        })?;
        if let Err(cut) = result {
            self.state.cut_lines.entry(cut).or_insert(picked_line);
        }
        Ok(result.ok().flatten())
    }

    /// Whether the player character may pick a reply with this bound on Intelligence.
    pub(crate) fn intelligence_allows(&mut self, bound: i64) -> bool {
        let op = if bound < 0 { CompareOp::LessOrEqual } else { CompareOp::GreaterOrEqual };
        self.ask(&intelligence(), Some(Test::Compare(op, bound.saturating_abs()))).0
    }

    pub(super) fn intelligence(&self) -> Value {
        Value::Open(Rc::new(intelligence()))
    }

    pub(crate) fn pc_is_male(&mut self) -> bool {
        let (given, asked) = (self.plan.setup.pc.gender, &mut self.state.gender);
        let gender = given.or(*asked).unwrap_or_else(|| {
            let both = ["male", "female"].map(|word| Answer::Word(word.to_owned()));
            let is_female = self.outside.fact("pc.gender", &both).as_ref() == Some(&both[1]);
            *asked.insert(if is_female { Gender::Female } else { Gender::Male })
        });
        gender == Gender::Male
    }
}

impl Interpreter<'_, '_, '_> {
    fn piece_of_effect(&mut self, piece: &[u8]) -> Eval<()> {
        self.spend(piece.len() + 1)?;
        let body = parse_effect(piece).map_err(|error| self.refused(&error))?;
        let mut environment = (*self.environment).clone();
        if let Some(level) = environment.levels.last_mut() {
            level.kind = LevelKind::Hidden { globals: Scope::of(&body).globals };
        }
        self.inside(Rc::new(environment), |this| this.block(&body).map(drop))
    }

    /// What becomes of code that the parser refuses.
    pub(crate) fn refused(&mut self, error: &Error) -> Abort {
        match error.kind() {
            ErrorKind::Limit => self.unmodelled(error.message()),
            _ => self.error("SyntaxError", error.message()),
        }
    }
}

fn intelligence() -> Open {
    let kind = OpenKind::State { default: 10, lowest: 1, highest: i32::MAX };
    Open { name: "pc.intelligence".into(), kind, offset: 0 }
}
