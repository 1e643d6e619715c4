//! Scenes, against bytes that are built here field by field.

use super::*;

fn floats(floats: &[f32]) -> Vec<u8> {
    floats.iter().flat_map(|float| float.to_le_bytes()).collect()
}

fn scene(sections: &[Vec<u8>]) -> Vec<u8> {
    [sized(b"[Scenefile]"), sections.concat(), sized(b"[EOS]")].concat()
}

fn section(name: &str, items: &[Vec<u8>]) -> Vec<u8> {
    [sized(format!("[{name}]").as_bytes()), words(&[items.len() as u32]), items.concat()].concat()
}

/// A trigger whose shape has the floats `extent`: 3 for a box, 1 for a sphere, none for a point.
fn trigger(id: u32, kind: u32, parameters: [u32; 4], extent: &[f32]) -> Vec<u8> {
    let shape = [2, 1, 9, 0][extent.len()];
    let head = [words(&[id, shape, 0]), floats(&[0.0, 0.0, 1.0]), words(&[kind])];
    [head.concat(), words(&parameters), sized(b""), floats(&[1.5, 2.0, -3.0]), floats(extent)]
        .concat()
}

fn guard(id: u32) -> Vec<u8> {
    trigger(id, 3, [0x1004, 2, 0, 0], &[])
}

fn label(text: &str, id: u32, class: u32) -> Vec<u8> {
    [sized(text.as_bytes()), words(&[id, class])].concat()
}

/// Trigger 5 places NPC 00001004, and both trigger 9 and a model have the id 9.
fn village(triggers: &[Vec<u8>], labels: &[Vec<u8>]) -> Vec<u8> {
    let triggers = [&[guard(5)], triggers].concat();
    let labels = [&[label("tree", 9, 3), label("at the gate", 5, 4)], labels].concat();
    scene(&[section("Triggers", &triggers), section("Scene", &labels)])
}

#[test]
fn the_parameters_of_a_trigger_are_named_by_its_kind() {
    for (kind, extent, fields, end) in [
        (3, &[][..], "kind=npc npc=00000014 modifier=2 p3=3 p4=4", ""),
        (4, &[0.5], "kind=camera number=20 p2=2 p3=3 p4=4", " radius=0.5"),
        (5, &[4.0, 5.0, 6.0], "kind=waypoint number=20 group=2 p3=3 p4=4", " end=4.0,5.0,6.0"),
        (0, &[], "kind=doorway number=20 to_doorway=2 to_scene=3 p4=4", ""),
        (8, &[], "kind=wild_fairy npc=00000014 p2=2 chance=3 wild_group=4", ""),
        (77, &[], "kind=77 p1=20 p2=2 p3=3 p4=4", ""),
    ] {
        let bytes = scene(&[section("Triggers", &[trigger(7, kind, [0x14, 2, 3, 4], extent)])]);
        let expected = format!("direction=0.0,0.0,1.0 {fields} position=1.5,2.0,-3.0{end}\n");
        let listed = listing("scn", &bytes);
        assert!(listed.contains(&expected), "{listed}");
    }
}

#[test]
fn what_is_not_understood_makes_the_rest_opaque_with_a_warning() {
    let odd_shape = section("Triggers", &[trigger(1, 3, [0; 4], &[1.0, 2.0])]);
    for (unknown, cause) in [(section("Models", &[]), "`[Models]`"), (odd_shape, "shape 9")] {
        let bytes = scene(&[section("Lights", &[]), unknown.clone(), section("Scene", &[])]);
        let survey = decode("scn", &bytes).survey();
        assert_eq!(survey.opaque_bytes, unknown.len() + 15 + 9);
        assert_eq!(survey.warnings.len(), 1);
        assert!(listing("scn", &bytes).contains(cause));
    }
}

#[test]
fn a_trigger_is_selected_by_its_id_its_label_or_its_npc() {
    let bytes = village(&[trigger(9, 4, [1, 0, 0, 0], &[])], &[]);
    let select = |part| decode("scn", &bytes).select(part).map(|part| part.encode());
    for part in ["5", "trigger 5", "At the gate", "00001004"] {
        assert_eq!(select(part), Ok(scene(&[section("Triggers", &[guard(5)])])), "{part}");
    }
    assert_eq!(select("tree").unwrap_err().kind(), ErrorKind::Part);
}

#[test]
fn a_trigger_is_changed_copied_or_removed_with_its_label() {
    let camera = trigger(9, 4, [1, 0, 0, 0], &[]);
    let before = village(std::slice::from_ref(&camera), &[label("", 9, 4)]);
    let change = |part, change| edit("scn", &before, &Options::default(), part, change);

    let changed = village(&[trigger(9, 4, [6, 0, 0, 0], &[])], &[label("", 9, 4)]);
    assert_eq!(change("9", ["number=1", "number=6"]), Ok(changed));
    let copied = village(&[camera, guard(6)], &[label("", 9, 4), label("", 6, 4)]);
    assert_eq!(change("5", ["trigger 5", "trigger 6"]), Ok(copied));
    let taken = change("5", ["trigger 5", "trigger 9"]).unwrap_err();
    assert!(taken.message().starts_with("trigger 9 is there already"), "{taken}");
    assert_eq!(insert("scn", &before, "remove 9"), Ok(village(&[], &[])));
    assert_eq!(insert("scn", &before, "Music value=1").unwrap_err().kind(), ErrorKind::Part);
}

#[test]
fn a_listing_with_a_wrong_field_is_refused() {
    let waypoints = "WaypointSystem version=3 {\npoint 1 position=0,0,0\n}";
    for (listing, cause) in [
        ("SceneOrigin position=1,2", "3 numbers"),
        ("SceneOrigin position=1,2,1e99", "32-bit float"),
        ("SceneOrigin", "position"),
        ("Musik value=1", "did you mean `Music`"),
        (waypoints, "needs one `visible` line"),
    ] {
        let error = encode("scn", listing).unwrap_err();
        assert!(error.message().contains(cause), "{error}");
    }
}

#[test]
fn the_real_scene_obeys_the_laws_with_under_a_tenth_of_it_opaque() {
    let Some(bytes) = real_scene() else { return };
    let (listed, survey) = (listing("scn", &bytes), decode("scn", &bytes).survey());
    assert!(survey.warnings.is_empty() && survey.opaque_bytes * 10 < bytes.len(), "{survey:?}");
    let count = |text| listed.matches(text).count();
    assert_eq!((count(" shape="), count("kind=npc "), count(" scene=3253 ")), (8, 2, 1));
}
