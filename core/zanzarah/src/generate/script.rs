//! Makes scripts that run deep: their commands fit the context and their labels exist.

use std::fmt::Write as _;

use opproof_base::{Dice, Setting};

use super::scenario;
use super::values::{Style, random_uid};
use crate::model::{LineEnd, Script};
use crate::tables::{Animation, Command, Control, Kind, SPECS, Slot, Spec, Uid};

/// The room that is reserved for a line. Most fit into it.
const USUAL_LINE_BYTES: usize = 24;

/// A script as lines in stored form, on its way to being a value.
struct Draft<'d, 'e> {
    dice: &'d mut Dice<'e>,
    style: Style,
    /// The commands of the context, but none of those that give a script its structure.
    commands: Vec<Command>,
    /// Those of them that are no conditions.
    actions: Vec<Command>,
    /// The NPCs that changeDatabase can switch to.
    npcs: &'d [Uid],
    /// The labels are 0 to this.
    last_label: i32,
    has_odd_spelling: bool,
    lines: Vec<String>,
}

/// A script for a file of its own, with the scenario that says where it runs.
pub(crate) fn loose<'a>(dice: &mut Dice<'_>, style: Style, setting: &mut Setting) -> Script<'a> {
    use Slot::{Dance, Init, Lose, Trigger, Update, Use, Win};
    let slots = [Trigger, Trigger, Win, Lose, Init, Update, Update, Use, Dance];
    // The game has no dance scripts.
    let slot = *dice.pick(&slots[..slots.len() - usize::from(style == Style::GameLike)]);
    setting.scenario.set("slot", slot.name());
    scenario::fill(dice, &mut setting.scenario);
    for_slot(dice, style, slot, 16, &[])
}

/// A script for `slot` of up to `most` statements.
pub(super) fn for_slot<'a>(
    dice: &mut Dice<'_>,
    style: Style,
    slot: Slot,
    most: usize,
    npcs: &[Uid],
) -> Script<'a> {
    let fits = |spec: &&Spec| {
        spec.contexts.contains(&slot.context())
            && !matches!(spec.command, Command::Label | Command::Else | Command::EndIf)
    };
    let commands: Vec<_> = SPECS.iter().filter(fits).map(|spec| spec.command).collect();
    let mut actions = commands.clone();
    actions.retain(|command| command.spec().control != Control::Condition);
    let last_label = dice.range(0..=2);
    let (has_odd_spelling, lines) = (style.oddity(dice, 4), Vec::new());
    let mut draft =
        Draft { dice, style, commands, actions, npcs, last_label, has_odd_spelling, lines };
    for _ in 0..draft.dice.range(0..=most) {
        draft.statement();
    }
    if !draft.lines.is_empty() {
        draft.place_labels();
    }
    draft.finish()
}

impl Draft<'_, '_> {
    fn statement(&mut self) {
        let command = *self.dice.pick(&self.commands);
        if command.spec().control != Control::Condition {
            return self.action(command);
        }
        self.push(command);
        self.block();
        if self.dice.one_in(3) {
            self.push(Command::Else);
            self.block();
        }
        self.push(Command::EndIf);
    }

    fn block(&mut self) {
        for _ in 0..self.dice.range(1..=2) {
            let command = *self.dice.pick(&self.actions);
            self.action(command);
        }
    }

    /// Adds a command, with those that it needs around it.
    fn action(&mut self, command: Command) {
        use Command::*;
        match command {
            TradingItem | TradingSpell | TradingWizform => self.push(TradingCurrency),
            Choice => self.push(Choice),
            _ => {}
        }
        self.push(command);
        match command {
            TradingItem | TradingSpell | TradingWizform | SetupGambling | Choice | Talk => {
                self.push(WaitForUser);
            }
            SetTalkLabels => self.action(Talk),
            // This can only fault, so it stands where it does not run.
            Exit if self.style.oddity(self.dice, 3) => self.push(EvolveWizForm),
            _ => {}
        }
    }

    fn push(&mut self, command: Command) {
        let mut line = String::with_capacity(USUAL_LINE_BYTES);
        line.push(command.spec().byte.into());
        match command {
            Command::GotoRandomLabel => {
                push_number(self.dice.range(1..=self.last_label + 1), &mut line);
                push_number(0, &mut line);
            }
            Command::GotoLabelByRandom => {
                push_number(self.dice.range(0..=100), &mut line);
                self.argument(Kind::Label, &mut line);
            }
            Command::DefaultWizForm => {
                [Kind::Int, Kind::UpTo(4), Kind::Int]
                    .into_iter()
                    .for_each(|kind| self.argument(kind, &mut line));
            }
            Command::ChangeDatabase if !self.npcs.is_empty() => {
                _ = write!(line, ".{}", self.dice.pick(self.npcs))
            }
            _ => command.spec().parameters.iter().for_each(|p| self.argument(p.kind, &mut line)),
        }
        if command == Command::Talk && !self.style.oddity(self.dice, 4) {
            line.truncate(line.rfind('.').unwrap_or(line.len()));
        }
        self.lines.push(line);
    }

    fn argument(&mut self, kind: Kind, line: &mut String) {
        let dice = &mut *self.dice;
        let is_odd = self.has_odd_spelling && dice.one_in(3);
        let number = match kind {
            Kind::Who if !dice.one_in(3) => return push_number(dice.below(2) as i32, line),
            Kind::Uid(_) | Kind::Who => {
                let table = *dice.pick(kind.tables());
                let uid = random_uid(dice, table);
                _ = if is_odd { write!(line, ".{:x}", uid.0) } else { write!(line, ".{uid}") };
                return;
            }
            Kind::Word => {
                _ = write!(line, ".a{:03}", dice.u8());
                return;
            }
            Kind::Label => dice.range(0..=self.last_label),
            Kind::UpTo(last) => dice.range(0..=last),
            Kind::Enum(values) | Kind::Flag(values) | Kind::Strict(values) => dice.pick(values).0,
            Kind::Camera => *dice.pick(&[1000, 1007, 2003, 2100, 4000, 12, 3001, 5004]),
            Kind::Animation => dice.range(0..=Animation::COUNT - 1),
            Kind::Int | Kind::Optional | Kind::Unknown => match dice.below(8) {
                7 => -1,
                6 => dice.range(4..=76),
                _ => dice.range(0..=3),
            },
        };
        if is_odd { _ = write!(line, ".{number:03}") } else { push_number(number, line) }
    }

    fn place_labels(&mut self) {
        for label in 0..=self.last_label {
            // Most jumps should lead forward, so that most scripts end.
            let places = [0, 1].map(|_| self.dice.range(0..=self.lines.len()));
            self.lines.insert(places[0].max(places[1]), format!("$.{label}"));
        }
    }

    /// Gives the lines their ends, with the oddities that tools leave in mods.
    fn finish<'a>(self) -> Script<'a> {
        let Self { dice, style, lines, .. } = self;
        let end = if style.oddity(dice, 8) {
            *dice.pick(&[LineEnd::CrLf, LineEnd::Cr])
        } else {
            LineEnd::Lf
        };
        let has_blanks = style.oddity(dice, 8);
        let mut script = Script::default();
        for line in &lines {
            if has_blanks && dice.one_in(4) {
                script.push_copied(b"", end);
            }
            script.push_copied(line.as_bytes(), end);
        }
        if let Some(last) = script.lines.last_mut().filter(|_| style.oddity(dice, 8)) {
            last.end = LineEnd::None;
        }
        script.nuls = style.oddity(dice, 16).into();
        script
    }
}

fn push_number(number: i32, line: &mut String) {
    line.push('.');
    line.push_str(itoa::Buffer::new().format(number));
}
