//! Generated mods: a small mod of the corpus, with generated and mutated files in it.

use std::path::Path;

use anyhow::Result;
use opproof_base::{Dice, Registry};

use super::check::Checker;
use super::input::Kind;
use super::mutator::Mutator;
use super::{Target, saved};
use crate::conformance::Failure;
use crate::panics;

/// How many variants are made of each mod.
const VARIANTS: u64 = 24;

/// Holds the variants of the mod in `folder` against the laws, and lints them.
pub(crate) fn check_generated_mods(
    registry: &Registry,
    format: &str,
    folder: &Path,
    seed: u64,
) -> Result<Option<Failure>> {
    let Ok(codec) = registry.find(format) else { return Ok(None) };
    let (target, originals) =
        (Target::Format(codec.clone()), saved::load(registry, codec, folder)?);
    let (mutator, checker) =
        (Mutator::new(registry, &target, None), Checker::new(registry, target));
    let check = |(index, original)| {
        let checked = panics::total(|| {
            let variant = mutator.vary_mod(original, &mut Dice::new(&Dice::entropy(seed, index)));
            [Kind::Case, Kind::Tools]
                .into_iter()
                .try_for_each(|kind| checker.check(&variant.with_kind(kind)).map(drop))
        });
        let failure = Failure::from(&checked.flatten().err()?);
        let message = format!(
            "variant {index}: {}; `cargo xtask fuzz {format}` saves such a mod",
            failure.message
        );
        Some(Failure { message, ..failure })
    };
    Ok((0..VARIANTS).zip(originals.iter().cycle()).find_map(check))
}
