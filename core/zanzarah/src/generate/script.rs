//! Makes scripts that run deep: their commands fit the context and their labels exist.

use opproof_base::{Dice, Setting};

use super::scenario;
use super::values::random_uid;
use crate::model::{LineEnd, Script};
use crate::tables::{Animation, Command, Context, Control, Kind, SPECS, Slot, Uid};

/// A script as lines in stored form, on its way to being a value.
struct Draft<'d, 'e> {
    dice: &'d mut Dice<'e>,
    context: Context,
    /// The NPCs that changeDatabase can switch to.
    npcs: &'d [Uid],
    /// The labels are 0 to this.
    last_label: i32,
    has_odd_spelling: bool,
    lines: Vec<String>,
}

/// A script for a file of its own, with the scenario that says where it runs.
pub(crate) fn loose<'a>(dice: &mut Dice<'_>, setting: &mut Setting) -> Script<'a> {
    use Slot::{Dance, Init, Lose, Trigger, Update, Use, Win};
    let slot = *dice.pick(&[Trigger, Trigger, Win, Lose, Init, Update, Update, Use, Dance]);
    setting.scenario.set("slot", slot.name());
    scenario::fill(dice, &mut setting.scenario);
    for_slot(dice, slot, 16, &[])
}

/// A script for `slot` of up to `most` statements.
pub(super) fn for_slot<'a>(
    dice: &mut Dice<'_>,
    slot: Slot,
    most: usize,
    npcs: &[Uid],
) -> Script<'a> {
    let (context, last_label) = (slot.context(), dice.range(0..=2));
    let (has_odd_spelling, lines) = (dice.one_in(4), Vec::new());
    let mut draft = Draft { dice, context, npcs, last_label, has_odd_spelling, lines };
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
        let command = self.pick(|_| true);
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
            let command = self.pick(|control| control != Control::Condition);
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
            Exit if self.dice.one_in(3) => self.push(EvolveWizForm),
            _ => {}
        }
    }

    /// A command of the context, but none of those that give a script its structure.
    fn pick(&mut self, allows: fn(Control) -> bool) -> Command {
        let fitting = SPECS.iter().filter(|spec| {
            spec.contexts.contains(&self.context)
                && allows(spec.control)
                && !matches!(spec.command, Command::Label | Command::Else | Command::EndIf)
        });
        let index = self.dice.below(fitting.clone().count());
        fitting.map(|spec| spec.command).nth(index).unwrap_or(Command::Exit)
    }

    fn push(&mut self, command: Command) {
        let mut arguments: Vec<_> = match command {
            Command::GotoRandomLabel => {
                vec![self.dice.range(1..=self.last_label + 1).to_string(), "0".to_owned()]
            }
            Command::GotoLabelByRandom => {
                vec![self.dice.range(0..=100).to_string(), self.argument(Kind::Label)]
            }
            Command::DefaultWizForm => {
                [Kind::Int, Kind::UpTo(4), Kind::Int].map(|kind| self.argument(kind)).into()
            }
            Command::ChangeDatabase if !self.npcs.is_empty() => {
                vec![self.dice.pick(self.npcs).to_string()]
            }
            _ => command.spec().parameters.iter().map(|p| self.argument(p.kind)).collect(),
        };
        if command == Command::Talk && !self.dice.one_in(4) {
            arguments.pop();
        }
        arguments.insert(0, char::from(command.spec().byte).into());
        self.lines.push(arguments.join("."));
    }

    fn argument(&mut self, kind: Kind) -> String {
        let dice = &mut *self.dice;
        let is_odd = self.has_odd_spelling && dice.one_in(3);
        let number = match kind {
            Kind::Who if !dice.one_in(3) => return dice.below(2).to_string(),
            Kind::Uid(_) | Kind::Who => {
                let table = *dice.pick(kind.tables());
                let uid = random_uid(dice, table);
                return if is_odd { format!("{:x}", uid.0) } else { uid.to_string() };
            }
            Kind::Word => return format!("a{:03}", dice.u8()),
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
        if is_odd { format!("{number:03}") } else { number.to_string() }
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
        let Self { dice, lines, .. } = self;
        let end =
            if dice.one_in(8) { *dice.pick(&[LineEnd::CrLf, LineEnd::Cr]) } else { LineEnd::Lf };
        let has_blanks = dice.one_in(8);
        let mut script = Script::default();
        for line in &lines {
            if has_blanks && dice.one_in(4) {
                script.push_copied(b"", end);
            }
            script.push_copied(line.as_bytes(), end);
        }
        if let Some(last) = script.lines.last_mut().filter(|_| dice.one_in(8)) {
            last.end = LineEnd::None;
        }
        script.nuls = dice.one_in(16).into();
        script
    }
}
