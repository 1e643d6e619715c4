//! What is known of the game: commands, cells, sections and the names of numbers.

mod animation;
mod command;
mod commands;
mod defaults;
pub(crate) mod names;
mod parameter;
mod scene_layout;
mod scene_sections;
pub(crate) mod schema;
mod sections;
pub(crate) mod slot;
pub(crate) mod uid;
mod values;

pub(crate) use animation::{ANIMATIONS, Animation};
pub(crate) use command::{COMMANDS, DUEL_RESULTS};
pub(crate) use commands::{Command, Control, SPECS, Spec};
pub(crate) use defaults::{SILVER_SPHERE, Stock};
pub(crate) use parameter::{Kind, Parameter};
pub(crate) use scene_layout::{Condition, Field, ListLayout, Role, SectionLayout, Storage};
pub(crate) use scene_sections::{
    CAMERA_TRIGGER, DATASET, LABELLED_CLASSES, LABELS, SCENE_SECTIONS, SECTION_LAYOUTS,
    TRIGGER_CLASS, TRIGGERS, USUAL_SECTIONS, WAYPOINT_TRIGGER, WILD_FAIRY_TRIGGER, section_kind,
};
pub(crate) use schema::{BUFFER, BYTE, INTEGER, REFERENCE, STRING};
pub(crate) use sections::{
    BODY_ANIMATION, BODY_MODEL, BODY_POOL, EFFECT_BONE, HEAD_BONE, SECTION_KINDS, SECTIONS, Shape,
    WINGS_ANIMATION, WINGS_BONE, WINGS_MODEL, WINGS_POOL, section_name,
};
pub(crate) use slot::{Context, Slot};
pub(crate) use uid::{TableId, Uid};
pub(crate) use values::{camera_number, element_name};
