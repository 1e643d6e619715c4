//! Holds one run of a handler against the table, and against a run of the model.

use super::fidelity::Fidelity;
use super::observe::{Leaving, ModelRun, Observation, Prober, Target, Trial};
use super::places::Place;
use super::seed::Seed;
use crate::emulator::entity::{Entity, RESUME, RETURN_POINT};
use crate::emulator::handler::{Exit, is_scratch};
use crate::model::item::skipped_bytes;
use crate::tables::address::{Long, advance};
use crate::tables::command_set::Invocation;
use crate::tables::commands::Passage;
use crate::tables::layout::{Layout, Pointee};

/// The most differing bytes that a message lists.
const SHOWN_BYTES: usize = 4;

/// The registers that a command must leave as they were. A and Y are not known for most commands.
const KEPT_REGISTERS: [&str; 5] = ["x", "s", "d", "dbr", "p"];

/// What came of one trial.
#[derive(Default)]
pub(super) struct Comparison {
    /// There is none if the handler did not finish.
    pub(super) observation: Option<Observation>,
    pub(super) difference: Option<Difference>,
    /// Whether the model ran too.
    pub(super) has_model: bool,
    /// The way that the model took.
    pub(super) way: Option<&'static str>,
    /// Whether the handler did something that the model neither does nor rules out.
    pub(super) does_more: bool,
}

pub(super) struct Difference {
    pub(super) kind: DifferenceKind,
    pub(super) text: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum DifferenceKind {
    Length,
    Target,
    Flow,
    Writes,
    Registers,
}

impl Comparison {
    pub(super) fn of(prober: &mut Prober<'_>, seed: &Seed, trial: &Trial) -> Self {
        let Some(observation) = prober.observe(seed, trial) else { return Self::default() };
        let mut comparison = Self { observation: Some(observation), ..Self::default() };
        prober.lay_over_rom(seed);
        let commands = &prober.inputs.program.commands;
        let byte = |index| prober.inputs.byte(advance(seed.at, index));
        let Ok(invocation) = commands.read(Some(seed.at), byte) else { return comparison };
        comparison.difference = against_table(&invocation, observation);

        let fidelity = Fidelity::of(prober.command, commands);
        if fidelity == Fidelity::Described {
            return comparison;
        }
        let Some(model) = prober.run_model(seed, &trial.before) else { return comparison };
        (comparison.has_model, comparison.way) = (true, model.way);
        if fidelity.is_modelled() {
            comparison.against_model(fidelity, seed, trial, &model);
        } else {
            // The model of such a row only follows the flow, and the table has judged that.
            let own_resume = trial.actor().place(RESUME)..trial.actor().place(RESUME) + 3;
            let changed = lasting(trial.handler.ram.differences(&trial.before.ram), trial.actor());
            comparison.does_more = changed.iter().any(|place| !own_resume.contains(place))
                || trial.handler.end != Ok(model.exit) && observation.target.is_none();
        }
        comparison
    }

    fn against_model(&mut self, fidelity: Fidelity, seed: &Seed, trial: &Trial, model: &ModelRun) {
        let Ok(exit) = trial.handler.end else { return };
        if exit != model.exit {
            let (handler, model) = (describe(exit, seed), describe(model.exit, seed));
            let text = format!("the handler {handler}, but the model {model}");
            self.difference.get_or_insert(Difference { kind: DifferenceKind::Flow, text });
            return;
        }
        // The model knows the quirks that the table cannot tell, such as that of `set_counter`.
        if exit != Exit::EndTurn {
            self.difference = None;
        }

        let (handler_ram, model_ram) = (&trial.handler.ram, &model.state.ram);
        let mut places = lasting(handler_ram.differences(model_ram), trial.actor());
        // Where the game keeps its free slots is not known.
        let frees_slot = trial.before.slots.listed().any(|it| !model.state.slots.is_listed(it));
        if fidelity == Fidelity::Part || frees_slot {
            let all = places.len();
            places.retain(|&place| model_ram.byte(place) != trial.before.ram.byte(place));
            self.does_more = places.len() < all;
        }
        if !places.is_empty() {
            let describe = |&place: &u32| {
                let name = Place::of(place, trial.actor()).name();
                let (found, expected) = (handler_ram.byte(place), model_ram.byte(place));
                format!("${found:02X} at {name} where the model has ${expected:02X}")
            };
            let mut shown: Vec<_> = places.iter().take(SHOWN_BYTES).map(describe).collect();
            if places.len() > SHOWN_BYTES {
                shown.push(format!("and {} more bytes differ", places.len() - SHOWN_BYTES));
            }
            let text = format!("the handler leaves {}", shown.join(", "));
            self.difference.get_or_insert(Difference { kind: DifferenceKind::Writes, text });
        } else if exit != Exit::EndTurn {
            self.difference = changed_register(trial);
        }
    }
}

/// The addresses of code among operands that have `values`.
pub(super) fn table_targets(layout: &Layout, values: &[u32]) -> Vec<Target> {
    let (mut targets, mut offset) = (Vec::new(), 0);
    for (operand, values) in layout.fields(values) {
        let bytes = operand.kind.unit();
        for _ in values {
            let is_code = operand.kind.pointee() == Some(Pointee::Code);
            targets.extend(is_code.then_some(Target { offset, bytes }));
            offset += bytes;
        }
    }
    targets
}

fn against_table(invocation: &Invocation<'_>, seen: Observation) -> Option<Difference> {
    let (passage, length) = (invocation.passage, invocation.stride() - 2);
    let skipped = (passage == Passage::Skip).then(|| length + skipped_bytes(&invocation.values));
    let (kind, text) = match seen {
        Observation { length: Some(found), .. } if found != length && Some(found) != skipped => {
            let text = format!("the handler's length is {found}, but the table's is {length}");
            (DifferenceKind::Length, text)
        }
        Observation { target: Some(Target { offset, bytes }), .. } if offset + bytes > length => {
            let text = format!(
                "the handler goes to an address at offset {offset} of the operands, but the \
                 table's length is {length}"
            );
            (DifferenceKind::Target, text)
        }
        _ if passage == Passage::Unknown => return None,
        Observation { target: Some(target), .. }
            if !table_targets(invocation.layout, &invocation.values).contains(&target) =>
        {
            let text = format!(
                "the handler goes to a {}-bit address at offset {} of the operands, but the table \
                 has none there",
                8 * target.bytes,
                target.offset
            );
            (DifferenceKind::Target, text)
        }
        Observation { leaving, .. } if !allows(passage, seen) => {
            let (way, flow) = (leaving.name(), passage.name());
            let text = format!("the handler's exit is `{way}`, but the table's flow is `{flow}`");
            (DifferenceKind::Flow, text)
        }
        _ => return None,
    };
    Some(Difference { kind, text })
}

/// Whether a row with this passage may leave as was `seen`.
fn allows(passage: Passage, seen: Observation) -> bool {
    use Leaving::*;
    let allowed: &[_] = match passage {
        Passage::Next | Passage::Skip | Passage::Block => &[CarryOn],
        // The documents differ on whether some tests carry on or wait.
        Passage::Branch => &[CarryOn, Branch, Yield, Retry],
        Passage::Jump if seen.length.is_some() => &[],
        Passage::Jump => &[Branch, Yield, Retry],
        Passage::Call => &[Call, Branch],
        Passage::Return | Passage::Loop => &[CarryOn, Branch],
        Passage::LoopYield => &[CarryOn, Yield],
        Passage::Yield => &[Yield],
        Passage::Wait => &[CarryOn, Yield, Retry, End],
        Passage::MayEnd => &[CarryOn, End],
        Passage::End => &[End],
        Passage::Unknown => return true,
    };
    allowed.contains(&seen.leaving)
}

/// Those of `places` that mean something once the command is over. A handler that stores a bank as
/// a word leaves junk in the byte after it, as the real `resume_here` does.
fn lasting(mut places: Vec<u32>, actor: Entity) -> Vec<u32> {
    let pointers = [actor.place(RESUME), actor.place(RETURN_POINT), Entity::PLAYER.place(RESUME)];
    places.retain(|&place| !is_scratch(place) && !pointers.contains(&(place - 3)));
    places
}

fn changed_register(trial: &Trial) -> Option<Difference> {
    let mut pairs = trial.before.cpu.registers().into_iter().zip(trial.handler.cpu.registers());
    let ((name, digits, before), (.., after)) =
        pairs.find(|(before, after)| before != after && KEPT_REGISTERS.contains(&before.0))?;
    let (name, digits) = (name.to_uppercase(), usize::from(digits));
    let text = format!(
        "the handler changes {name} from ${before:0digits$X} to ${after:0digits$X}, but the model \
         keeps it"
    );
    Some(Difference { kind: DifferenceKind::Registers, text })
}

/// Completes a sentence that starts "the handler" or "the model".
fn describe(exit: Exit, seed: &Seed) -> String {
    match exit {
        Exit::EndTurn => "ends the turn".to_owned(),
        Exit::Goto(address) => match address.checked_sub(seed.at + 2) {
            Some(offset @ 0..0x100) => format!("carries on at offset {offset} of the operands"),
            _ => format!("goes to {}", Long(address)),
        },
    }
}
