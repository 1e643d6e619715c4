//! What the formats tell the harness of themselves: fields, events, rules, and aids for fuzzers.

use super::{decoded, words};
use crate::Toee;
use crate::tables::event::EVENTS;
use crate::tables::field::{FIELDS, Field, ObjectType};
use crate::testing::registry;
use opproof_base::game::Game;
use opproof_base::{Dice, Site, Table};

fn describe(table: &Table, name: &str) -> String {
    let row = table.rows().iter().find(|row| row.name == name).unwrap();
    format!("{} ({}) {}", row.code, row.layout, row.summary)
}

#[test]
fn the_row_of_a_field_names_its_storage_bit_and_owners() {
    let items = "weapon, ammo, armor, money, food, scroll, key, written, generic, bag";
    for (name, expected) in [
        ("obj_f_location", "1 (i64) bit 0, of every type"),
        ("obj_f_offset_x", "2 (f32) bit 1, of every type"),
        ("obj_f_2D_shadow_art", "4 (i32) bit 3, of every type"),
        ("obj_f_scripts_idx", "31 (array_script) bit 30, of every type"),
        ("obj_f_conditions", "41 (array_i32) bit 40, of every type"),
        ("obj_f_pad_objas_2", "86 (array_id) bit 85, of every type"),
        ("obj_f_item_spell_idx", &format!("162 (array_spell) bit 161, of {items}")),
        ("obj_f_critter_fleeing_from", "306 (id) bit 305, of pc, npc"),
        ("obj_f_pc_player_name", "343 (string) bit 342, of pc"),
        ("obj_f_trap_pad_i64as_1", "403 (array_i64) bit 402, of trap"),
    ] {
        assert_eq!(describe(&FIELDS, name), expected);
    }
    assert!(Field::all().all(|field| field.op().name() == field.name()));
}

#[test]
fn a_type_has_a_field_at_the_bits_of_its_groups_and_no_others() {
    for (prototype, name, groups) in [
        (999, "portal", &[0..=85, 88..=99][..]),
        (1000, "container", &[0..=85, 102..=118]),
        (14_001, "npc", &[0..=85, 283..=336, 353..=395]),
        (16_999, "bag", &[0..=85, 151..=184, 272..=273]),
    ] {
        let owner = ObjectType::of_prototype(prototype).unwrap();
        let bits = (0..450).filter_map(|bit| owner.field_at(bit)).map(Field::bit);
        let expected = Vec::from_iter(groups.iter().cloned().flatten());
        assert_eq!((owner.name(), Vec::from_iter(bits)), (name, expected));
    }
    assert_eq!(ObjectType::of_prototype(17_000), None);
}

#[test]
fn the_row_of_an_event_says_what_its_result_decides() {
    for (name, expected) in [
        ("san_examine", "0 () nothing is known to raise it"),
        ("san_get", "4 (item, taker) the item is picked up; on 0, picking up is cancelled"),
        (
            "san_dialog",
            "9 (NPC, speaker) the NPC is spoken to; only on 1, the stock reply is given",
        ),
        ("san_join", "36 (follower, leader) the NPC becomes a follower; the result is ignored"),
    ] {
        assert_eq!(describe(&EVENTS, name), expected);
    }
    let branching = EVENTS.rows().iter().filter(|row| row.ways == ["run_default", "skip_default"]);
    let expected = [1, 2, 3, 4, 9, 10, 12, 15, 19, 22, 32, 39, 40, 41, 42];
    assert_eq!(Vec::from_iter(branching.map(|row| row.code)), expected);
}

#[test]
fn the_game_names_its_rules_and_readers() {
    let rules = "missing-script missing-handler duplicate-script-id dead-event hidden-attachment \
                 unknown-prototype unknown-trap misnamed-object duplicate-guid misread-table \
                 dialog-stops-loading misread-dialog-line missing-dialog-line \
                 duplicate-dialog-key blank-for-women too-many-replies python-syntax \
                 unimportable-script handler-arguments undefined-name";
    assert_eq!(Toee.name(), "toee");
    assert_eq!(Vec::from_iter(Toee.rules().iter().map(|rule| rule.name)).join(" "), rules);
    assert_eq!(
        Vec::from_iter(Toee.readers().iter().map(|reader| reader.0)),
        ["toee-python", "toee-traps"]
    );
}

#[test]
fn dictionaries_hold_what_a_fuzzer_would_not_guess() {
    let has = |format, entry: &[u8]| {
        registry().find(format).unwrap().dictionary().iter().any(|known| known == entry)
    };
    for format in ["toee-mob", "toee-sec"] {
        assert!(has(format, &words(&[0x77])));
        // A presence byte and an element size start an array.
        assert!([4, 8, 12, 24, 32].iter().all(|&size| has(format, &[1, size, 0, 0, 0])));
    }
    assert!((0xAA_0000..=0xAA_0004).all(|version| has("toee-sec", &words(&[version]))));
    assert!(has("toee-protos", &[b'\t'; 268]) && has("toee-protos", b"\t1 0 0 0 0"));
}

#[test]
fn generated_objects_have_guids_and_every_oddity() {
    let (registry, mut listings) = (registry(), String::new());
    for index in 0..100 {
        let entropy = Dice::entropy(1, index);
        let bytes = registry.find("toee-mob").unwrap().generate(&mut Dice::new(&entropy)).bytes;
        assert_eq!(bytes[28..30], [2, 0]);
        listings += &decoded("toee-mob", &bytes).unwrap().listing(Site::alone());
    }
    for oddity in ["field_count=", "stray_bit", "presence=0", " tail=", " words=", " at=", "nan:"] {
        assert!(listings.contains(oddity), "{oddity}");
    }
    for line in ["proto ", "obj_f_scripts_idx "] {
        assert!(
            listings.lines().any(|l| l.trim().starts_with(line) && l.contains("junk=")),
            "{line}"
        );
    }
}

#[test]
fn generated_scenarios_have_every_action_and_can_be_run() {
    let (registry, mut scenarios) = (registry(), String::new());
    for index in 0..30 {
        let entropy = Dice::entropy(1, index);
        let made = registry.find("toee-mob").unwrap().generate(&mut Dice::new(&entropy));
        let (document, scenario) =
            (decoded("toee-mob", &made.bytes).unwrap(), made.setting.scenario);
        assert!(document.start(&scenario, Site::alone()).is_ok(), "{scenario}");
        scenarios += &scenario.to_string();
    }
    for key in ["counter = ", "new_sid = -1", "attach = ", "raise = ", "events = ", "notices = "] {
        assert!(scenarios.contains(key), "{key}");
    }
}
