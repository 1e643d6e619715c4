//! The animation types, which actor files and two commands share.

use opproof_base::listing::{Atom, Token};
use opproof_base::{Behaviour, Error, Op, Result, Row, Table};

pub(crate) static ANIMATIONS: Table = Table::new("zanzarah-animations", || {
    (0..).zip(NAMES).map(|(code, name)| Row::new(name, code, Behaviour::Data)).collect()
});

#[rustfmt::skip]
const NAMES: [&str; 41] = [
    "Idle0", "Jump", "Run", "RunForwardLeft", "RunForwardRight", "Back", "Dance", "Fall", "Rotate",
    "Right", "Left", "Idle1", "Idle2", "Talk0", "Talk1", "Talk2", "Talk3", "Walk0", "Walk1", "Walk2",
    "SpecialIdle0", "SpecialIdle1", "SpecialIdle2", "FlyForward", "FlyBack", "FlyLeft", "FlyRight",
    "Loadup", "Hit", "Joy", "ThudGround", "UseFairyPipe", "UseSeaShell", "Smith", "Astonished",
    "Surprise0", "Surprise1", "Stop", "ThudGround2", "PixieFlounder", "JumpHigh",
];

/// An animation type. Files may hold numbers that have no name.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Animation(pub(crate) i32);

impl Animation {
    pub(crate) const COUNT: i32 = NAMES.len() as i32;

    pub(crate) fn op(self) -> Option<Op> {
        (0..Self::COUNT).contains(&self.0).then(|| ANIMATIONS.op(self.0 as usize))
    }

    pub(crate) fn atom(self) -> Atom<'static> {
        self.op().map_or(self.0.into(), |op| op.name().into())
    }

    pub(crate) fn parse(token: Token<'_>) -> Result<Self> {
        if token.word().starts_with(|c: char| c == '-' || c.is_ascii_digit()) {
            return token.int().map(Self);
        }
        Self::from_name(token.word()).map_err(|error| error.at(token.offset()))
    }

    /// The type of this name, in any letter case.
    pub(crate) fn from_name(name: &str) -> Result<Self> {
        // zzdocs spells this one with a single `l`.
        let usual = if name.eq_ignore_ascii_case("UseSeaShel") { "UseSeaShell" } else { name };
        let index = NAMES.iter().position(|known| known.eq_ignore_ascii_case(usual));
        index
            .map(|index| Self(index as i32))
            .ok_or_else(|| Error::unknown_name(0, "animation type", name, NAMES))
    }
}
