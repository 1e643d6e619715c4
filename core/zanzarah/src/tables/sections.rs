//! The sections of an actor file.

use opproof_base::{Behaviour, Row, Table};

#[derive(Clone, Copy)]
pub(crate) enum Shape {
    Model,
    Number,
    Animation,
}

/// The sections, by the name that a file holds, with what they are for.
pub(crate) const SECTION_KINDS: [(&str, Shape, &str); 9] = [
    ("[ModelFilename_Body]", Shape::Model, "the body's model"),
    ("[AnimationPoolID_Body]", Shape::Number, "unused"),
    ("[AnimationFilename_Body]", Shape::Animation, "one animation of the body"),
    ("[ModelFilename_Wings]", Shape::Model, "the wings' model, empty if there are none"),
    ("[AnimationPoolID_Wings]", Shape::Number, "-1 if there are no wings"),
    ("[AnimationFilename_Wings]", Shape::Animation, "one animation of the wings"),
    ("[AttachWingsToBone]", Shape::Number, "the bone that carries the wings"),
    ("[HeadBoneID]", Shape::Number, "the bone of the head"),
    ("[EffectBoneID]", Shape::Number, "the bone that carries effects"),
];

// Indexes into [`SECTION_KINDS`], which is in the order of the game's files.
pub(crate) const BODY_MODEL: usize = 0;
pub(crate) const BODY_POOL: usize = 1;
pub(crate) const BODY_ANIMATION: usize = 2;
pub(crate) const WINGS_MODEL: usize = 3;
pub(crate) const WINGS_POOL: usize = 4;
pub(crate) const WINGS_ANIMATION: usize = 5;
pub(crate) const WINGS_BONE: usize = 6;
pub(crate) const HEAD_BONE: usize = 7;
pub(crate) const EFFECT_BONE: usize = 8;

pub(crate) static SECTIONS: Table = Table::new("zanzarah-sections", || {
    let row = |(kind, (_, shape, summary)): (usize, (&str, Shape, &str))| {
        let mut row = Row::new(section_name(kind), kind as u32, Behaviour::Data);
        row.summary = summary.to_owned();
        row.layout = match shape {
            Shape::Model => "file:string",
            Shape::Number => "value:i32",
            Shape::Animation => "file:string, type:i32",
        }
        .to_owned();
        row
    };
    SECTION_KINDS.into_iter().enumerate().map(row).collect()
});

/// A section's name without its brackets.
pub(crate) fn section_name(kind: usize) -> &'static str {
    SECTION_KINDS[kind].0.trim_matches(['[', ']'])
}
