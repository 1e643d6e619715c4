//! The names of the formats.

pub(crate) const SCRIPT: &str = "zanzarah-script";
pub(crate) const ACTOR: &str = "zanzarah-aed";
pub(crate) const TABLE: &str = "zanzarah-fbs";
pub(crate) const INDEX: &str = "zanzarah-fbs-index";
pub(crate) const ARCHIVE: &str = "zanzarah-pak";
pub(crate) const SCENE: &str = "zanzarah-scn";
