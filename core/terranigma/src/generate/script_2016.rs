//! Generated scripts for the table of January 2016.

use crate::model::script_2016::{Instruction, Stream, little_endian};
use crate::tables::script_2016::{Effect, Field, OPCODES};
use opproof_base::{Dice, Setting};

/// A stream, with an origin and a scenario to go with it in `setting`.
pub(crate) fn stream<'a>(dice: &mut Dice<'_>, setting: &mut Setting) -> Stream<'a> {
    setting.options.origin = dice.one_in(2).then(|| dice.range(0x80..=0xFF) << 16 | 0x8000);
    setting.scenario.set("flags", dice.list(0..=8, |dice| dice.range(0..=15)));
    setting.scenario.set("choices", dice.list(2..=8, |dice| dice.range(0..=3)));
    setting.scenario.set("conditions", dice.list(0..=4, |dice| dice.one_in(2)));
    setting.scenario.set("max_steps", 200);
    stream_at(dice, setting.options.origin.unwrap_or(0))
}

/// A stream that opens a loop, ends with the opcode that finishes, and mostly jumps forward.
fn stream_at<'a>(dice: &mut Dice<'_>, origin: u32) -> Stream<'a> {
    let having = |effect| OPCODES.iter().filter(move |opcode| opcode.effect == effect);
    let body = dice.list(0..=30, |dice| dice.pick(&OPCODES));
    let body = body.into_iter().filter(|opcode| opcode.effect != Effect::Stops);
    let opcodes: Vec<_> =
        having(Effect::LoopBegin).chain(body).chain(having(Effect::Finish)).collect();
    let ends = opcodes.iter().scan(origin, |address, opcode| {
        *address += opcode.len() as u32;
        Some(*address)
    });
    let ends: Vec<_> = ends.collect();
    let mut instructions = Vec::new();
    for (index, opcode) in opcodes.into_iter().enumerate() {
        let value = |&(_, field): &(&str, Field)| {
            let value = match field {
                Field::Target(_) if dice.one_in(8) => origin,
                Field::Target(_) => ends[(index + dice.below(3)).min(ends.len() - 2)],
                Field::Flag => dice.u32() & 0xF00F,
                Field::Number(_) => dice.range(1..=4),
                Field::Raw(_) | Field::Address(_) => dice.u32(),
            };
            little_endian(&value.to_le_bytes()[..field.len()])
        };
        instructions
            .push(Instruction { opcode, values: opcode.fields.iter().map(value).collect() });
    }
    let mut rest = Vec::new();
    if dice.one_in(4) {
        rest.extend(having(Effect::Stops).map(|opcode| opcode.code).chain(dice.bytes(0..=6)));
    }
    Stream { origin, instructions, rest: rest.into() }
}
