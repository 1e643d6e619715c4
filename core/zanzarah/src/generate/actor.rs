//! Makes actors.

use opproof_base::Dice;

use crate::model::{Actor, Payload, Section};
use crate::tables::{Animation, SECTION_KINDS, Shape};

/// An actor with any sections in any order.
pub(crate) fn any<'a>(dice: &mut Dice<'_>) -> Actor<'a> {
    let sections = dice.list(0..=24, section);
    let trailing = if dice.one_in(4) { dice.bytes(1..=8) } else { Vec::new() };
    Actor { sections, trailing: trailing.into() }
}

fn section<'a>(dice: &mut Dice<'_>) -> Section<'a> {
    let file = |dice: &mut Dice<'_>, extension: &str| match dice.one_in(6) {
        true => dice.bytes(0..=12).into(),
        false => format!("a{:03}.{extension}", dice.u8()).into_bytes().into(),
    };
    let kind = dice.below(SECTION_KINDS.len());
    let payload = match SECTION_KINDS[kind].1 {
        Shape::Model => Payload::Model(file(dice, "DFF")),
        Shape::Number if dice.one_in(8) => Payload::Number(dice.u32() as i32),
        Shape::Number => Payload::Number(dice.range(-1..=60)),
        Shape::Animation => {
            Payload::Animation(file(dice, "ska"), Animation(dice.range(-1..=Animation::COUNT)))
        }
    };
    Section { kind, payload }
}
