//! Files that are generated as the game lays its own out.

use super::*;

fn game_like(format: &str, index: u64) -> (Vec<u8>, Options) {
    let entropy = Dice::entropy(0, index);
    let file = codec(format).generate_game_like(&mut Dice::new(&entropy)).unwrap();
    assert_eq!(file.violation, None);
    (file.bytes, file.setting.options)
}

/// The names of a file's sections. A run of one name counts once.
fn sections(format: &str, bytes: &[u8]) -> Vec<String> {
    let nodes = decode(format, bytes).tree(Site::alone()).nodes;
    let mut names: Vec<_> = nodes.into_iter().filter(|n| n.op.is_some()).map(|n| n.name).collect();
    names.dedup();
    names
}

#[test]
fn they_obey_the_laws_and_have_no_oddity() {
    for format in ["script", "fbs", "fbs-index", "aed", "pak", "scn"] {
        for index in 0..20 {
            let ((bytes, options), codec) = (game_like(format, index), codec(format));
            let outcome = laws::check(&Case::new(&codec, &bytes, &options));
            assert_eq!(outcome.violation, None);
            assert!(outcome.survey.warnings.is_empty(), "{}", outcome.listing.unwrap());
        }
    }
}

#[test]
fn an_actor_has_its_sections_in_the_order_of_the_real_ones() {
    let expected = "ModelFilename_Body AnimationPoolID_Body AnimationFilename_Body \
        ModelFilename_Wings AnimationPoolID_Wings AttachWingsToBone HeadBoneID EffectBoneID";
    for index in 0..20 {
        let order = sections("aed", &game_like("aed", index).0).join(" ");
        assert_eq!(order.replace("Wings AnimationFilename_Wings Attach", "Wings Attach"), expected);
    }
}

#[test]
fn a_scene_has_the_sections_of_the_real_one() {
    let Some(real) = real_scene() else { return };
    assert_eq!(sections("scn", &game_like("scn", 0).0), sections("scn", &real));
}
