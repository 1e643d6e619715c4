//! Makes actors.

use std::borrow::Cow;

use opproof_base::Dice;

use crate::model::{Actor, Payload, Section};
use crate::tables::{
    Animation, BODY_ANIMATION, BODY_MODEL, BODY_POOL, EFFECT_BONE, HEAD_BONE, SECTION_KINDS, Shape,
    WINGS_ANIMATION, WINGS_BONE, WINGS_MODEL, WINGS_POOL,
};

/// An actor with any sections in any order.
pub(crate) fn any<'a>(dice: &mut Dice<'_>) -> Actor<'a> {
    let sections = dice.list(0..=24, section);
    let trailing = if dice.one_in(4) { dice.bytes(1..=8) } else { Vec::new() };
    Actor { sections, trailing: trailing.into() }
}

/// An actor with the sections of the game's own, in their order. One with no wings still has their
/// model, which is empty, and their pool, which is -1.
pub(crate) fn game_like<'a>(dice: &mut Dice<'_>) -> Actor<'a> {
    let has_wings = dice.one_in(2);
    let mut sections = Vec::new();
    let mut add = |kind, payload| sections.push(Section { kind, payload });
    let animation = |dice: &mut Dice<'_>| {
        Payload::Animation(file_name(dice, "ska"), Animation(dice.range(0..=Animation::COUNT - 1)))
    };
    add(BODY_MODEL, Payload::Model(file_name(dice, "DFF")));
    add(BODY_POOL, Payload::Number(dice.range(0..=3)));
    dice.list(1..=24, |dice| add(BODY_ANIMATION, animation(dice)));
    if has_wings {
        add(WINGS_MODEL, Payload::Model(file_name(dice, "DFF")));
        add(WINGS_POOL, Payload::Number(dice.range(0..=3)));
        dice.list(0..=3, |dice| add(WINGS_ANIMATION, animation(dice)));
    } else {
        add(WINGS_MODEL, Payload::Model(Cow::default()));
        add(WINGS_POOL, Payload::Number(-1));
    }
    for bone in [WINGS_BONE, HEAD_BONE, EFFECT_BONE] {
        add(bone, Payload::Number(dice.range(0..=60)));
    }
    Actor { sections, trailing: Cow::default() }
}

fn file_name<'a>(dice: &mut Dice<'_>, extension: &str) -> Cow<'a, [u8]> {
    format!("a{:03}.{extension}", dice.u8()).into_bytes().into()
}

fn section<'a>(dice: &mut Dice<'_>) -> Section<'a> {
    let file = |dice: &mut Dice<'_>, extension: &str| match dice.one_in(6) {
        true => dice.bytes(0..=12).into(),
        false => file_name(dice, extension),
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
