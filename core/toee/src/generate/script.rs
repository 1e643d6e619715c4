//! Scripts in the subset that traces run, made by filling in templates. CPython is held against
//! the same scripts, so they end, and they print what they work out.

use super::script_templates::*;
use opproof_base::Dice;
use opproof_base::trace::Scenario;

/// How deeply expressions and blocks nest.
const EXPRESSION_DEPTH: usize = 3;
const BLOCK_DEPTH: usize = 2;

/// One in so many operands is of any type, which mostly raises an exception.
const WRONG_TYPE_RARITY: usize = 60;

struct Writer<'w, 'd> {
    dice: &'w mut Dice<'d>,
    text: String,
    /// How many helper functions are defined so far. Only those are called, so none recurses.
    helpers: usize,
    is_in_loop: bool,
    /// Statements to pick from, beside those that any function may have.
    extra: &'static [&'static str],
}

/// A script with a `san_dialog` that uses only what is modelled.
pub(crate) fn generate_script(dice: &mut Dice<'_>) -> String {
    write_script(dice, &[])
}

/// A script that may also have what is not modelled, run out of a budget, or be no Python at all.
pub(crate) fn generate_odd_script(dice: &mut Dice<'_>) -> Vec<u8> {
    let (end, oddity) = (*dice.pick(&["\n", "\n", "\r\n", "\r"]), dice.below(12));
    let mut bytes = write_script(dice, UNMODELLED).replace('\n', end).into_bytes();
    match oddity {
        8 => bytes.truncate(bytes.len() - end.len()),
        9 => bytes.extend_from_slice(b"  \n# caf\xE9\r\nx = '''\n\n# text \n''' # comment \n"),
        10 => bytes.extend_from_slice(b"def broken(:\n"),
        11 => _ = bytes.splice(0..0, *b"\xEF\xBB\xBF"),
        _ => {}
    }
    bytes
}

/// A starting state for the flags, variables, quests and answers that generated scripts read.
pub(crate) fn generate_game_state(dice: &mut Dice<'_>) -> Scenario {
    let mut scenario = Scenario::default();
    scenario.set("global_flags", dice.list(0..=2, |dice| dice.range(0..=3)));
    for (key, values) in [
        ("global_vars.1", -9..=9),
        ("global_vars.2", 0..=300),
        ("quests.1", 0..=6),
        ("story_state", 0..=5),
        ("pc.intelligence", 3..=18),
        ("answers.\"npc.has_met(pc)\"", 0..=1),
        ("answers.\"pc.money_get()\"", 0..=20),
        ("answers.\"npc.map\"", 5001..=5002),
    ] {
        if dice.one_in(2) {
            scenario.set(key, dice.range(values));
        }
    }
    scenario
}

fn write_script(dice: &mut Dice<'_>, extra: &'static [&'static str]) -> String {
    let mut writer = Writer { dice, text: String::new(), helpers: 0, is_in_loop: false, extra };
    writer.template(MODULE_START, 0, 0);
    writer.function("def san_use(npc, pc):\n\ta, b = $k, $k", 1);
    for number in 0..writer.dice.below(3) {
        writer.function(&format!("def helper{number}(npc, pc, a, b=$k):"), 2);
        writer.helpers += 1;
    }
    writer.function(DIALOG_START, 8);
    writer.text
}

impl Writer<'_, '_> {
    fn function(&mut self, head: &str, most_statements: usize) {
        self.text.push('\n');
        self.template(head, 0, 0);
        self.template(LOCALS, 1, 0);
        for _ in 0..self.dice.range(most_statements.div_ceil(2)..=most_statements) {
            self.statement(1, BLOCK_DEPTH);
        }
        let raises_event = head == DIALOG_START && self.dice.one_in(4);
        self.template(if raises_event { RAISE_EVENT } else { "print a, b" }, 1, 0);
        self.template("print repr((c, s, l, m, p, d, x, G, L))\nreturn $i % 1000", 1, 0);
    }

    /// Most statements are in a `try`, so that a script goes on after an exception.
    fn statement(&mut self, indent: usize, depth: usize) {
        let choices = match self.dice.below(16) {
            0..=5 => PRINTS,
            6..=8 => CHANGES,
            9 | 10 => GAME_STATEMENTS,
            11..=13 if depth > 0 => COMPOUNDS,
            11 | 12 if self.is_in_loop => LOOP_EXITS,
            14 if !self.extra.is_empty() && self.dice.one_in(3) => self.extra,
            14 => SCOPES,
            _ => PRINTS,
        };
        let template = *self.dice.pick(choices);
        if self.dice.one_in(4) {
            return self.template(template, indent, depth);
        }
        self.template("try:", indent, 0);
        self.template(template, indent + 1, depth);
        self.template("except Exception, e:\n\tprint type(e).__name__", indent, 0);
    }

    /// Writes lines. One that is only `$B` stands for a block, and `$L` for the body of a loop.
    fn template(&mut self, template: &str, indent: usize, depth: usize) {
        for line in template.lines() {
            let code = line.trim_start_matches('\t');
            let indent = indent + line.len() - code.len();
            if matches!(code, "$B" | "$L") {
                let was_in_loop = self.is_in_loop;
                self.is_in_loop |= code == "$L";
                (0..self.dice.range(1..=2)).for_each(|_| self.statement(indent, depth - 1));
                self.is_in_loop = was_in_loop;
            } else {
                // Nested loops each get a counter of their own.
                let code = self.filled(&code.replace("$n", &format!("n{depth}")), EXPRESSION_DEPTH);
                self.text += &format!("{}{code}\n", "\t".repeat(indent));
            }
        }
    }

    fn filled(&mut self, template: &str, depth: usize) -> String {
        let mut parts = template.split('$');
        let mut text = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            let (kind, rest) = part.split_at(1);
            text += &self.operand(kind, depth);
            text += rest;
        }
        text
    }

    fn operand(&mut self, kind: &str, depth: usize) -> String {
        if let Some((_, words)) = WORDS.iter().find(|(own, _)| *own == kind) {
            return (*self.dice.pick(words)).to_owned();
        }
        if kind == "i" && self.helpers > 0 && depth > 0 && self.dice.one_in(16) {
            let call =
                *self.dice.pick(&["(npc, pc, $k)", "(npc, pc, b=$i, a=$k)", "(npc, pc, *$p)"]);
            return format!("helper{}", self.dice.below(self.helpers))
                + &self.filled(call, depth - 1);
        }
        let wanted = TYPES.iter().find(|own| own.letter == kind);
        let of_type = match wanted {
            Some(wanted) if !self.dice.one_in(WRONG_TYPE_RARITY) => wanted,
            _ => self.dice.pick(&TYPES),
        };
        if self.dice.below(depth + 1) == 0 {
            let leaf = *self.dice.pick(of_type.leaves);
            let leaf = self.filled(leaf, 0);
            // A method may follow an operand of the wrong type, and `3.split()` is no Python.
            return if of_type.letter == kind { leaf } else { format!("({leaf})") };
        }
        let template = *self.dice.pick(of_type.templates);
        format!("({})", self.filled(template, depth - 1))
    }
}
