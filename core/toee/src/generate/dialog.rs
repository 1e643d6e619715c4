//! Dialogs that run deep, with every oddity that a text editor can leave.

use crate::model::dialog::{Content, Dialog, Item, Line, LineEnd, Number};
use crate::tables::dialog::{CODES, Speaker};
use opproof_base::Dice;
use opproof_base::trace::Scenario;

const TEXTS: [&[u8]; 7] = [
    b"Halt.",
    b"Well met, @pcname@.",
    b"They call me @npcname@.",
    b"[A pause] caf\xE9 \"x\" \\ // y",
    b"two\r\nlines {",
    b"\x81\0",
    b"",
];

const TESTS: [&[u8]; 8] = [
    b"game.global_flags[1] == 0",
    b"game.global_flags[2]",
    b" game.global_vars[1] < 2",
    b"game.quests[1].state == qs_unknown",
    b"not npc.has_met(pc)",
    b"triggerer",
    b"1 +",
    b" ",
];

const EFFECTS: [&[u8]; 7] = [
    b"game.global_flags[1] = 1",
    b"game.global_flags[2] = 1; game.global_vars[1] = 2",
    b"game.quests[1].state = qs_accepted;",
    b"n = picked_line; game.counters[0] = n",
    b"npc.attack(pc)",
    b"print 'a;b'",
    b"\t",
];

const GAPS: [&[u8]; 5] = [b" ", b"}", b"\n", b" / / ", b" // {a comment}\r\n"];

const IGNORED: [&[u8]; 4] = [b"// {1}{commented out}", b"A heading \xA7", b"\t", b"} a/b // c"];

/// Each way to stop the loading.
const UNLOADED: [&[u8]; 5] = [
    b"{7}{Zero.}{}{0}{}{}{}\n{8}{Lost.}{}{1}{}{}{}\n",
    b" {7]{Typo.}{}{1}{pc}{0}{}",
    b"{7}{Hash.}{}{1}{}{#}{}\r\n\r\n",
    b"{7}{Unclosed.",
    b"{7}{Short.}{}{1}{}{}\n",
];

const EXTREMES: [i32; 4] = [i32::MAX, i32::MIN, -1, 10_000];

pub(crate) fn generate_dialog(dice: &mut Dice<'_>) -> Dialog {
    let usual_end = *dice.pick(&[LineEnd::Lf, LineEnd::CrLf]);
    let (mut dialog, topics) = (Dialog::default(), dice.range(1..=5));
    for topic in 0..topics {
        let most_replies = if dice.one_in(8) { 8 } else { 3 };
        for place in 0..=dice.range(0..=most_replies) {
            let speaker = if place == 0 { Speaker::Npc } else { Speaker::Player };
            let line = line(first_key(topic) + place, speaker, topics, dice);
            push_line(&mut dialog, line, usual_end, dice);
        }
    }
    if dice.one_in(8) {
        dialog.unloaded = dice.pick(&UNLOADED).to_vec();
    } else if let Some(last) = dialog.last_item().filter(|_| dice.one_in(3)) {
        last.end = None;
    }
    dialog
}

/// Choices for a conversation, and a player to make them.
pub(crate) fn generate_conversation(dice: &mut Dice<'_>) -> Scenario {
    let mut scenario = Scenario::default();
    let choice = |dice: &mut Dice<'_>| if dice.one_in(4) { dice.range(2..=3) } else { 1 };
    scenario.set("choices", dice.list(0..=8, choice));
    if dice.one_in(3) {
        scenario.set("pc.intelligence", dice.range(6..=9));
    }
    if dice.one_in(3) {
        scenario.set("pc.gender", "female");
    }
    scenario
}

fn first_key(topic: i32) -> i32 {
    (topic * 10).max(1)
}

/// Adds a line, and at times some text before it.
fn push_line(dialog: &mut Dialog, mut line: Line, usual_end: LineEnd, dice: &mut Dice<'_>) {
    let end = Some(if dice.one_in(20) { LineEnd::CrLf } else { usual_end });
    match dice.below(12) {
        8 | 9 => dialog.push(Item { content: Content::Blank(*dice.pick(&[1, 2, u8::MAX])), end }),
        10 => dialog.push(Item { content: Content::Ignored((*dice.pick(&IGNORED)).into()), end }),
        11 => {
            if let Some(Item { content: Content::Line(last), end }) = dialog.last_item() {
                end.take_if(|_| last.gap(Line::AFTER).is_empty());
            }
        }
        _ => {}
    }
    if dice.one_in(6) {
        let index = dice.range(0..=Line::AFTER);
        let gap = match index {
            0 => b"\t",
            Line::AFTER => *dice.pick(&IGNORED),
            _ => *dice.pick(&GAPS),
        };
        line.set_gap(index, gap);
    }
    dialog.push(Item { content: Content::Line(line), end });
}

fn line(key: i32, speaker: Speaker, topics: i32, dice: &mut Dice<'_>) -> Line {
    let mut line = Line::default();
    line.key = number(if dice.one_in(24) { dice.range(0..=12) } else { key }, dice);
    line.text = text(speaker, dice);
    line.effect = at_times(&EFFECTS, 3, dice);
    let target = first_key(dice.range(0..=topics - 1));
    let goto = match dice.below(12) {
        8 | 9 => 0,
        10 => -target,
        11 => dice.range(1..=60),
        _ => target,
    };
    if speaker == Speaker::Npc {
        line.female = if dice.one_in(3) { text(speaker, dice) } else { line.text.clone() };
        line.test = at_times(&[b"1"], 8, dice);
        line.goto = dice.one_in(6).then(|| number(goto, dice));
    } else {
        line.female = at_times(&TEXTS, 12, dice);
        line.bound = Some(number(*dice.pick(&[1, 1, 1, 1, 8, -7]), dice));
        line.test = at_times(&TESTS, 3, dice);
        line.goto = (!dice.one_in(12)).then(|| number(goto, dice));
    }
    line
}

fn text(speaker: Speaker, dice: &mut Dice<'_>) -> Box<[u8]> {
    let code = dice.pick(&CODES);
    match dice.below(32) {
        22..=29 if code.suits(speaker) => [code.letter, b':'].into(),
        30 => [&[code.letter.to_ascii_lowercase()][..], b": and more"].concat().into(),
        // The engine's buffer for a text has 1,000 bytes.
        31 => vec![b'x'; dice.range(999..=1001)].into(),
        _ => (*dice.pick(&TEXTS)).into(),
    }
}

/// A field for `value`, or rarely for an extreme one. It reads as 0 only if `value` is 0.
fn number(value: i32, dice: &mut Dice<'_>) -> Number {
    match dice.below(48) {
        44 => Number::read(format!(" {value} ").as_bytes()),
        45 => Number::read(format!("{value:+04}x").as_bytes()),
        46 => Number::read(b"99999999999"),
        47 => Number::plain(*dice.pick(&EXTREMES)),
        _ => Number::plain(value),
    }
}

/// One of the `fields` once in `n` draws, and else an empty field.
fn at_times(fields: &[&[u8]], n: usize, dice: &mut Dice<'_>) -> Box<[u8]> {
    if dice.one_in(n) { (*dice.pick(fields)).into() } else { Box::default() }
}
