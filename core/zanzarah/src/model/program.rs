//! A script made ready to run: values parsed, labels found and skips worked out.
//!
//! The emulator, the graph and the lint rules all read scripts in this form.

use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use opproof_base::text::excerpt;

use super::argument::{Argument, Value};
use super::script::{Body, Script, raw_complaint};
use crate::tables::{Command, Context, Control, Slot, TableId, Uid};

pub(crate) struct Program {
    /// What traces call it. It tells the programs of one run apart.
    pub(crate) name: Arc<str>,
    pub(crate) slot: Slot,
    /// The lines that are not blank.
    pub(crate) instructions: Vec<Instruction>,
    /// The places of each label, in order.
    pub(crate) labels: BTreeMap<i32, Vec<usize>>,
    /// The numbers that follow a label and are none themselves, in order.
    label_gaps: Vec<i64>,
}

pub(crate) struct Instruction {
    /// Its line, from 1.
    pub(crate) line: u32,
    /// Its offset in the script.
    pub(crate) offset: usize,
    /// A raw line has none.
    pub(crate) command: Option<Command>,
    operands: [Operand; 3],
    /// How many arguments it was given.
    pub(crate) count: usize,
    /// Its arguments as they are stored, each after a dot.
    pub(crate) spelling: String,
    /// Why it cannot run: it is a raw line, or an argument does not parse.
    pub(crate) flaw: Option<String>,
    /// Where a skip from here goes on.
    pub(crate) skip_to: usize,
}

#[derive(Default)]
enum Operand {
    #[default]
    None,
    Int(i32),
    Uid(Uid),
    Word(Arc<[u8]>),
}

/// Which definition of a repeated label a jump takes. The sources disagree.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum LabelSearch {
    #[default]
    First,
    /// The next one after the jump, or else the first.
    Forward,
}

/// The longest spelling of a line's arguments that a trace shows in full, in bytes.
const SHORT_SPELLING: usize = 40;

/// The longest time limit, in tenths of a second. A longer one is no limit.
const LONGEST_WAIT: i32 = 200;

impl Program {
    pub(crate) fn new(name: &str, slot: Slot, script: &Script<'_>) -> Self {
        let (mut instructions, mut offset) = (Vec::with_capacity(script.lines.len()), 0);
        for (number, line) in (1..).zip(&script.lines) {
            let mut instruction = Instruction::empty(number, offset);
            offset += script.size_of(line);
            match &line.body {
                Body::Blank => continue,
                Body::Raw(text) => {
                    instruction.spelling = excerpt(&text.escape_ascii().to_string());
                    instruction.flaw = Some(raw_complaint(text));
                }
                Body::Command(command, range) => {
                    instruction.fill(*command, script.arguments(range))
                }
            }
            instructions.push(instruction);
        }
        let mut stop = instructions.len();
        for (index, instruction) in instructions.iter_mut().enumerate().rev() {
            instruction.skip_to = stop;
            if instruction.is(Command::Else) || instruction.is(Command::EndIf) {
                stop = index + 1;
            }
        }
        let mut labels = BTreeMap::<_, Vec<_>>::new();
        for (index, instruction) in instructions.iter().enumerate() {
            if instruction.is(Command::Label) && instruction.flaw.is_none() {
                labels.entry(instruction.int(0)).or_default().push(index);
            }
        }
        let ends_run = |label: &&i32| label.checked_add(1).is_none_or(|l| !labels.contains_key(&l));
        let label_gaps = labels.keys().filter(ends_run).map(|&last| i64::from(last) + 1).collect();
        Self { name: name.into(), slot, instructions, labels, label_gaps }
    }

    /// The lowest number from `first` on that is no label.
    pub(crate) fn first_missing_label(&self, first: i32) -> i64 {
        match self.labels.contains_key(&first) {
            true => self.label_gaps[self.label_gaps.partition_point(|&gap| gap <= first.into())],
            false => first.into(),
        }
    }

    /// Where a jump to `label` goes on, given the instruction that would have come `next`.
    pub(crate) fn target(&self, label: i32, next: usize, search: LabelSearch) -> Option<usize> {
        let places = self.labels.get(&label)?;
        let later = places.get(places.partition_point(|&place| place < next));
        later.filter(|_| search == LabelSearch::Forward).or(places.first()).map(|place| place + 1)
    }

    /// The instructions that are `command`.
    pub(crate) fn all(&self, command: Command) -> impl Iterator<Item = &Instruction> {
        self.instructions.iter().filter(move |instruction| instruction.is(command))
    }
}

/// The slot whose context accepts the most commands of a script that does not say where it runs.
pub(crate) fn likely_slot(script: &Script<'_>) -> Slot {
    let strangers = |slot: &Slot| {
        let is_stranger =
            |body: &&Body<'_>| matches!(body, Body::Command(c, _) if !c.runs_in(slot.context()));
        script.lines.iter().map(|line| &line.body).filter(is_stranger).count()
    };
    let slots = [Slot::Trigger, Slot::Update, Slot::Use, Slot::Dance];
    slots.into_iter().min_by_key(strangers).unwrap_or(Slot::Trigger)
}

impl Hash for Program {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name.hash(state);
    }
}

impl Instruction {
    fn empty(line: u32, offset: usize) -> Self {
        let (command, operands, count, spelling, flaw, skip_to) = Default::default();
        Self { line, offset, command, operands, count, spelling, flaw, skip_to }
    }

    fn fill(&mut self, command: Command, arguments: &[Argument<'_>]) {
        (self.command, self.count) = (Some(command), arguments.len());
        self.spelling.reserve_exact(arguments.iter().map(|argument| 1 + argument.size()).sum());
        for argument in arguments {
            self.spelling.push('.');
            argument.spell(&mut self.spelling);
        }
        if self.spelling.len() > SHORT_SPELLING {
            self.spelling = excerpt(&self.spelling);
        }
        let given = command.spec().parameters.iter().zip(arguments);
        for (operand, (parameter, argument)) in self.operands.iter_mut().zip(given) {
            match argument.value(parameter.kind) {
                Some(Value::Int(value)) => *operand = Operand::Int(value),
                Some(Value::Uid(uid)) => *operand = Operand::Uid(uid),
                Some(Value::Word(word)) => *operand = Operand::Word(word.into()),
                None => _ = self.flaw.get_or_insert_with(|| argument.complaint(parameter)),
            }
        }
    }

    pub(crate) fn is(&self, command: Command) -> bool {
        self.command == Some(command)
    }

    /// The argument at `position`, if it is there and parses.
    pub(crate) fn value(&self, position: usize) -> Option<Value<'_>> {
        match self.operands.get(position)? {
            Operand::None => None,
            Operand::Int(value) => Some(Value::Int(*value)),
            Operand::Uid(uid) => Some(Value::Uid(*uid)),
            Operand::Word(word) => Some(Value::Word(word)),
        }
    }

    /// The number at `position`. A missing argument is 0.
    pub(crate) fn int(&self, position: usize) -> i32 {
        if let Some(Value::Int(value)) = self.value(position) { value } else { 0 }
    }

    pub(crate) fn ints(&self) -> [i32; 3] {
        [0, 1, 2].map(|position| self.int(position))
    }

    pub(crate) fn uid(&self, position: usize) -> Uid {
        if let Some(Value::Uid(uid)) = self.value(position) { uid } else { Uid(0) }
    }

    /// The item, spell or fairy that it names, if all its arguments are there and parse.
    pub(crate) fn card(&self) -> Option<(TableId, i32)> {
        let command =
            self.command.filter(|c| self.flaw.is_none() && self.count >= c.needed_arguments())?;
        command.card(self.ints())
    }

    /// Its first argument as a word.
    pub(crate) fn word(&self) -> Arc<[u8]> {
        if let Operand::Word(word) = &self.operands[0] { word.clone() } else { b"0"[..].into() }
    }

    /// What it does to the order of lines. For three commands that depends on more than the row.
    pub(crate) fn control(&self, context: Context) -> Control {
        let wait = |tenths| match tenths {
            1..=LONGEST_WAIT => Control::Pause,
            _ => Control::Halt,
        };
        match (self.command, context) {
            (None, _) => Control::Next,
            (Some(Command::RemoveNpc), Context::Dialog) => Control::End,
            (Some(Command::LookAtPlayer), _) => wait(self.int(0)),
            (Some(Command::PlayAnimation), Context::Npc) if self.int(1) > 0 => wait(self.int(1)),
            (Some(command), _) => command.spec().control,
        }
    }

    /// The line as a listing shows it.
    pub(crate) fn text(&self) -> String {
        match self.command {
            Some(command) => [command.name(), &self.spelling].concat(),
            None => format!("raw \"{}\"", self.spelling),
        }
    }
}
