//! An actor: the models and animations of a character.

use opproof_base::{Op, Result};

use crate::model;
use crate::model::{Payload, Section};
use crate::tables::{
    Animation, BODY_ANIMATION, BODY_MODEL, EFFECT_BONE, HEAD_BONE, WINGS_ANIMATION, WINGS_BONE,
    WINGS_MODEL,
};

/// An actor file, `*.aed`. A setter changes or adds one section and leaves all other bytes alone.
///
/// A file can repeat a section. The last one counts then, and is the one that is read and changed.
///
/// ```
/// use opproof_zanzarah::{Actor, ActorPart::Body, Bone};
///
/// let mut actor = Actor::default();
/// actor.set_model(Body, b"guard.DFF");
/// actor.set_animation(Body, "Talk0", b"talk.ska")?;
/// actor.set_bone(Bone::Head, 7);
/// assert!(actor.set_animation(Body, "Tlak0", b"talk.ska").is_err());
///
/// let file = actor.to_bytes();
/// assert_eq!(Actor::read(&file)?.animation(Body, "Talk0")?, Some(&b"talk.ska"[..]));
/// # Ok::<(), opproof_base::Error>(())
/// ```
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Actor<'a>(model::Actor<'a>);

/// One of the two halves of an actor, each with its own model and animations.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ActorPart {
    /// The body, whose animations playAnimation names.
    Body,
    /// The wings. An actor with none has an empty model for them.
    Wings,
}

/// A bone of the body that has a special use.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Bone {
    /// The bone that the wings are attached to.
    Wings,
    /// The bone of the head.
    Head,
    /// The bone that effects are attached to.
    Effects,
}

impl<'a> Actor<'a> {
    /// Decodes an actor.
    pub fn read(bytes: &'a [u8]) -> Result<Self> {
        model::Actor::read(bytes).map(Self)
    }

    /// Encodes the actor.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(self.0.size());
        self.0.encode(&mut bytes);
        bytes
    }

    /// The file name of a part's model.
    pub fn model(&self, part: ActorPart) -> Option<&[u8]> {
        match self.payloads(part.model_section()).last()? {
            Payload::Model(file) => Some(file),
            _ => None,
        }
    }

    /// Sets the file name of a part's model.
    pub fn set_model(&mut self, part: ActorPart, file: &[u8]) {
        self.set(part.model_section(), Payload::Model(file.to_vec().into()));
    }

    /// The animations of a part in the order of the file: each type's number, its name if it has
    /// one, and the file name.
    pub fn animations(
        &self,
        part: ActorPart,
    ) -> impl Iterator<Item = (i32, Option<&'static str>, &[u8])> {
        self.payloads(part.animation_section()).filter_map(|payload| match payload {
            Payload::Animation(file, animation) => {
                Some((animation.0, animation.op().map(Op::name), &**file))
            }
            _ => None,
        })
    }

    /// The file name for an animation type such as `Talk0`. A name that no type has is refused.
    pub fn animation(&self, part: ActorPart, name: &str) -> Result<Option<&[u8]>> {
        let wanted = Animation::from_name(name)?.0;
        Ok(self
            .animations(part)
            .filter(|&(number, ..)| number == wanted)
            .last()
            .map(|(.., file)| file))
    }

    /// Sets the file name for an animation type. A name that no type has is refused.
    pub fn set_animation(&mut self, part: ActorPart, name: &str, file: &[u8]) -> Result<()> {
        let payload = Payload::Animation(file.to_vec().into(), Animation::from_name(name)?);
        self.set(part.animation_section(), payload);
        Ok(())
    }

    /// The id of a bone.
    pub fn bone(&self, bone: Bone) -> Option<i32> {
        match self.payloads(bone.section()).last()? {
            Payload::Number(id) => Some(*id),
            _ => None,
        }
    }

    /// Sets the id of a bone.
    pub fn set_bone(&mut self, bone: Bone, id: i32) {
        self.set(bone.section(), Payload::Number(id));
    }

    fn payloads(&self, kind: usize) -> impl Iterator<Item = &Payload<'a>> {
        let sections = self.0.sections.iter().filter(move |section| section.kind == kind);
        sections.map(|section| &section.payload)
    }

    /// Replaces the section that counts, or adds one where the game's files have it.
    fn set(&mut self, kind: usize, payload: Payload<'a>) {
        let sections = &mut self.0.sections;
        let is_replaced = |old: &Section<'_>| match (&old.payload, &payload) {
            (Payload::Animation(_, held), Payload::Animation(_, new)) => {
                old.kind == kind && held == new
            }
            _ => old.kind == kind,
        };
        match sections.iter().rposition(is_replaced) {
            Some(index) => sections[index].payload = payload,
            None => {
                let index =
                    sections.iter().rposition(|old| old.kind <= kind).map_or(0, |last| last + 1);
                sections.insert(index, Section { kind, payload });
            }
        }
    }
}

impl ActorPart {
    fn model_section(self) -> usize {
        if self == Self::Body { BODY_MODEL } else { WINGS_MODEL }
    }

    fn animation_section(self) -> usize {
        if self == Self::Body { BODY_ANIMATION } else { WINGS_ANIMATION }
    }
}

impl Bone {
    fn section(self) -> usize {
        match self {
            Self::Wings => WINGS_BONE,
            Self::Head => HEAD_BONE,
            Self::Effects => EFFECT_BONE,
        }
    }
}
