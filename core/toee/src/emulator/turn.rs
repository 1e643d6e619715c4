//! One event from start to end: the trap check, the attachment, and what its caller makes of it.

use super::python::Value;
use super::setup::Heartbeat;
use super::state::{Plan, State};
use super::subject::Subject;
use crate::limits;
use crate::model::attachment::{Attachment, Counters};
use crate::model::owner::prototype_label;
use crate::python::ast::Name;
use crate::tables::event::{Caller, San};
use crate::tables::field::ObjectType;
use opproof_base::trace::{Datum, End, Log, Outside, Stop};

/// The result of an event that no handler decides.
pub(super) const RUN: i64 = 1;
pub(super) const SKIP: i64 = 0;

pub(super) struct Turn<'t, 'o> {
    pub(super) plan: &'t Plan<'t>,
    pub(super) subject: &'t Subject,
    pub(super) state: &'t mut State,
    pub(super) outside: &'t mut Outside<'o>,
    pub(super) log: &'t mut Log,
    /// `game.new_sid`, unless it is -1.
    pub(super) new_sid: Option<i32>,
    /// The slot that `game.counters` reaches, which is not restored after a nested event.
    pub(super) counters_of: San,
    /// The event that the turn began with, and the one whose handler is running.
    pub(super) first: San,
    pub(super) running: San,
    /// Whom a script has named as the triggerer of the event that it raises.
    pub(super) triggerer: Option<Value>,
    pub(super) has_ended_combat: bool,
    /// Whether Python has read or changed anything of the game since this was last cleared.
    pub(super) has_used_game: bool,
    /// The last answer that was shown, and the step that showed it.
    pub(super) last_answer: Option<(usize, Name)>,
    pub(super) python_depth: usize,
    depth: usize,
    pub(super) steps: usize,
}

/// Who raised an event.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Cause {
    Scenario,
    /// The trap check of this event.
    Springs(San),
    /// The end of an object that is a trap.
    SpentTrap,
    /// The handler of this event.
    Script(San),
}

impl<'t, 'o> Turn<'t, 'o> {
    pub(super) fn new(
        plan: &'t Plan<'t>,
        subject: &'t Subject,
        state: &'t mut State,
        outside: &'t mut Outside<'o>,
        log: &'t mut Log,
    ) -> Self {
        Self {
            plan,
            subject,
            state,
            outside,
            log,
            new_sid: None,
            counters_of: San::USE,
            first: San::DIALOG,
            running: San::DIALOG,
            triggerer: None,
            has_ended_combat: false,
            has_used_game: false,
            last_answer: None,
            python_depth: 0,
            depth: 0,
            steps: 0,
        }
    }

    pub(super) fn play(mut self, san: San) -> Result<(), Stop> {
        self.first = san;
        self.raise(san, Cause::Scenario).map(drop)
    }

    /// Raises an event on the subject, and returns its result.
    pub(super) fn raise(&mut self, san: San, cause: Cause) -> Result<i64, Stop> {
        if self.depth == limits::EVENT_DEPTH {
            let reason = format!("the limit on nested events is {}", limits::EVENT_DEPTH);
            return Err(Stop::new(End::Budget, reason));
        }
        self.depth += 1;
        let result = self.dispatch(san, cause);
        self.depth -= 1;
        result
    }

    fn dispatch(&mut self, san: San, cause: Cause) -> Result<i64, Stop> {
        if self.is_sprung_by(san) && self.raise(San::TRAP, Cause::Springs(san))? == SKIP {
            self.begin(san, cause.describe())?;
            self.log.event("cancelled").with("by", San::TRAP.name());
            return Ok(self.conclude(san, cause, SKIP));
        }
        if self.state.slots.is_destroyed {
            self.log.note(format!("{} is destroyed, and gets no more events", self.subject.label));
            return Ok(RUN);
        }
        self.begin(san, cause.describe())?;
        let Some(script) = self.look_up(san).and_then(|id| self.find_script(id, san)) else {
            return Ok(self.conclude(san, cause, RUN));
        };
        if san == San::TRAP && self.notices_trap()? {
            return Ok(self.conclude(san, cause, SKIP));
        }
        let result = self.call(script, san)?;
        self.conclude(san, cause, result);
        if san == San::TRAP && !matches!(cause, Cause::Script(_)) {
            self.spend_trap()?;
        }
        Ok(result)
    }

    /// Starts a step of the trace.
    pub(super) fn begin(&mut self, san: San, operands: String) -> Result<(), Stop> {
        self.log.step(&self.subject.label, san.number(), san.op()).operands(operands);
        self.steps += 1;
        self.check_steps()
    }

    /// Handlers can take far more steps within one turn than the whole trace may have.
    pub(super) fn check_steps(&self) -> Result<(), Stop> {
        if self.steps > self.plan.max_steps {
            return Err(Stop::new(End::Budget, format!("max_steps is {}", self.plan.max_steps)));
        }
        Ok(())
    }

    /// Shows an event's attachment and where it came from, and returns its script id.
    fn look_up(&mut self, san: San) -> Option<i32> {
        let Attachment { flags, counters, script } = self.state.slots.get(san);
        let from = match self.state.slots.prototype {
            Some(number) => Datum::from(prototype_label(number)),
            None if self.subject.is_ground => "sector".into(),
            None => "object".into(),
        };
        if script == 0 {
            self.log.event("no_script").with("from", from);
            return None;
        }
        let event = self.log.event("attachment").with("from", from).with("script", script);
        if flags != 0 {
            event.with("flags", flags);
        }
        if counters != Counters::default() {
            event.with("counters", counters.to_string());
        }
        Some(script)
    }

    /// Gives a slot to write to. The first write copies the prototype's whole array.
    pub(super) fn slot_mut(&mut self, san: San) -> &mut Attachment {
        if let Some(number) = self.state.slots.prototype.take() {
            self.log.event("copy_array").with("from", prototype_label(number));
        }
        &mut self.state.slots.attachments[san.index()]
    }

    /// Records something that tells this path from others.
    pub(super) fn remember(&mut self, change: std::fmt::Arguments<'_>) {
        self.state.outcome.push(format!("{}: {change}", self.subject.label));
    }

    /// The same for what a loop may do again and again, so that only the last time stays.
    pub(super) fn remember_once(&mut self, change: std::fmt::Arguments<'_>) {
        const RECENT: usize = 16;
        self.remember(change);
        let outcome = &mut self.state.outcome;
        let earlier =
            outcome.iter().rev().skip(1).take(RECENT).position(|own| Some(own) == outcome.last());
        if let Some(back) = earlier {
            outcome.remove(outcome.len() - 2 - back);
        }
    }

    /// Shows the result, and the caller's reaction, which is reported and not played out.
    fn conclude(&mut self, san: San, cause: Cause, result: i64) -> i64 {
        self.log.event("result").with("value", result);
        let (way, effect) = match cause {
            Cause::Script(_) => (None, "the result goes to the script that raised it"),
            _ => self.caller(san).reaction(result),
        };
        self.log.event("engine").with("effect", effect);
        if let Some(way) = way {
            self.log.way(way);
            self.remember(format_args!("{san}: {effect}"));
        }
        result
    }

    fn caller(&self, san: San) -> Caller {
        match san {
            _ if self.subject.is_ground => Caller::Ignores,
            San::HEARTBEAT if self.plan.setup.heartbeat == Heartbeat::Combat => {
                Caller::SkipsOnZero("the turn goes on", "the turn ends")
            }
            San::UNLOCK_ATTEMPT if self.subject.object_type == Some(ObjectType::PORTAL) => {
                Caller::SkipsOnZero("the locked message is shown", "the locked message is hidden")
            }
            _ => san.caller(),
        }
    }
}

impl Cause {
    fn describe(self) -> String {
        match self {
            Self::Scenario => String::new(),
            Self::Springs(san) => format!("sprung by {san}"),
            Self::SpentTrap => "as the trap is spent".to_owned(),
            Self::Script(san) => format!("raised by {san}"),
        }
    }
}
