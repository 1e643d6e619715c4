//! What the mutator makes of files in the built-in formats.

use std::collections::BTreeSet;

use opproof_core::mutate::mutate;
use opproof_core::{Codec, Dice, Options, Site, registry};

use crate::assemble;

fn mutants(codec: &Codec, bytes: &[u8], options: &Options, count: u64) -> Vec<Vec<u8>> {
    let mutant = |index| mutate(codec, bytes, options, &mut Dice::new(&Dice::entropy(1, index)));
    (0..count).map(mutant).collect()
}

#[test]
fn makes_every_kind_of_change_to_a_listing() {
    let (bytes, options) = assemble("zanzarah-aed", "HeadBoneID 7\nEffectBoneID 9");
    let codec = registry().find("zanzarah-aed").unwrap().clone();
    let lines = |mutant: &Vec<u8>| {
        let listing = codec.decode(mutant, &options).ok()?.listing(Site::alone());
        Some(listing.lines().skip(1).collect::<Vec<_>>().join("; "))
    };
    let seen: BTreeSet<_> = mutants(&codec, &bytes, &options, 2000).iter().map(lines).collect();
    for wanted in [
        "EffectBoneID 9",
        "HeadBoneID 7; HeadBoneID 7; EffectBoneID 9",
        "EffectBoneID 9; HeadBoneID 7",
        "HeadBoneID 7; EffectBoneID -2147483648",
    ] {
        assert!(seen.contains(&Some(wanted.to_owned())), "{wanted}");
    }
    assert!(seen.iter().flatten().any(|lines| lines.contains(".ska")), "nothing was spliced");
    assert!(seen.contains(&None), "no mutant is invalid");
}

#[test]
fn mutants_of_every_format_repeat_and_some_are_new_valid_files() {
    for codec in registry().codecs().iter().filter(|codec| !codec.is_suite()) {
        let file = codec.generate(&mut Dice::new(&Dice::entropy(0, 0)));
        let options = &file.setting.options;
        let made = mutants(codec, &file.bytes, options, 6);
        assert!(made[..2] == mutants(codec, &file.bytes, options, 2), "{codec:?}");
        let is_new = |new: &Vec<u8>| *new != file.bytes && codec.decode(new, options).is_ok();
        assert!(made.iter().any(is_new), "{codec:?}");
    }
}

#[test]
fn an_empty_file_grows_even_with_no_dice() {
    for codec in registry().codecs() {
        assert_ne!(mutate(codec, &[], &Options::default(), &mut Dice::new(&[])), [0; 0]);
    }
}
