//! The format of scenes.

use opproof_base::listing::{Lister, Parser};
use opproof_base::{Dice, Format, Info, Options, Result, Setting, Site};

use crate::install::{Library, resolve_trigger};
use crate::model::Scene;
use crate::tables::{SCENE_SECTIONS, names};
use crate::{generate, listing};

pub(crate) struct Scn;

impl Format for Scn {
    type Value<'a> = Scene<'a>;

    fn info() -> Info {
        let mut info = Info::new(names::SCENE, "ZanZarah scene, with its triggers", "scn");
        info.patterns = &["*.scn"];
        info.tables = vec![&SCENE_SECTIONS];
        info.has_text = true;
        info.options = &[];
        info.is_newer_than_first_release = true;
        info
    }

    fn decode<'a>(bytes: &'a [u8], _: &Options) -> Result<Scene<'a>> {
        Scene::read(bytes)
    }

    fn encode(scene: &Scene<'_>, out: &mut Vec<u8>) {
        scene.encode(out);
    }

    fn show(scene: &Scene<'_>, out: &mut Lister<'_>) {
        listing::scene::show(scene, out);
    }

    fn parse<'a>(listing: &mut Parser<'_>, _: &Options) -> Result<Scene<'a>> {
        listing::scene::parse(listing)
    }

    fn generate<'a>(dice: &mut Dice<'_>, _: &mut Setting) -> Scene<'a> {
        generate::scene::any(dice)
    }

    fn generate_game_like<'a>(dice: &mut Dice<'_>, _: &mut Setting) -> Option<Scene<'a>> {
        Some(generate::scene::game_like(dice))
    }

    fn resolve_part(
        scene: &Scene<'_>,
        part: &str,
        options: &Options,
        site: Site<'_>,
    ) -> Result<String> {
        resolve_trigger(scene, part, &Library::new(site, options)).map(|id| id.to_string())
    }

    fn select<'a>(scene: &Self::Value<'a>, part: &str, _: &Options) -> Result<Self::Value<'a>> {
        scene.select(part)
    }

    fn part_shift(scene: &Scene<'_>, part: &str, _: &Options) -> Result<usize> {
        scene.part_shift(part)
    }

    fn insert<'a>(
        scene: &mut Self::Value<'a>,
        edited: Self::Value<'a>,
        part: &str,
        _: &Options,
    ) -> Result<()> {
        scene.insert(edited, part)
    }

    fn dictionary() -> Vec<Vec<u8>> {
        Scene::keywords()
    }
}
