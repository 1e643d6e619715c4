//! The typed API gives the bytes that the same edit of a listing gives.

use super::{object, table};
use crate::testing::assemble;
use crate::{Attachment, Event, Object, PrototypeTable};
use opproof_base::ErrorKind;

fn npc(lines: &str) -> Vec<u8> {
    assemble("toee-mob", &object("npc", 14001, lines)).0
}

fn event(name: &str) -> Event {
    Event::named(name).unwrap()
}

#[test]
fn an_edit_keeps_the_junk_and_oddities_around_it() {
    let listing = |scripts: &str, rest: &str| {
        npc(&format!("stray_bit 86|obj_f_scripts_idx junk=01020304 words=5 {{|{scripts}|}}|{rest}"))
    };
    let mut guard = Object::read(&listing("san_use 1|san_get 2", "obj_f_hp_pts 5")).unwrap();
    guard.attach(event("san_trap"), Attachment::new(7).with_counters([1, 0, 0, 0])).unwrap();
    assert_eq!(guard.detach(event("san_use")), Some(Attachment::new(1)));
    assert_eq!(guard.detach(event("san_use")), None);
    guard.set_integer("obj_f_hp_pts", -3).unwrap();
    guard.set_integer("obj_f_flags", 0x9000_0001).unwrap();
    guard.set_location(480, 7);
    let rest = "obj_f_hp_pts -3|obj_f_flags 0x90000001|obj_f_location x=480 y=7";
    assert_eq!(guard.to_bytes(), listing("san_get 2|san_trap 7 counters=1", rest));
    assert_eq!(guard.integer("obj_f_flags"), Ok(Some(0x9000_0001)));
    assert_eq!((guard.location(), guard.integer("obj_f_name")), (Some((480, 7)), Ok(None)));
}

#[test]
fn a_refused_edit_changes_nothing() {
    let bytes = npc("obj_f_scripts_idx presence=0");
    let mut guard = Object::read(&bytes).unwrap();
    let refusals = [
        guard.set_integer("obj_f_hp_pts", 3_000_000_000),
        guard.set_integer("obj_f_portal_flags", 1),
        guard.set_integer("obj_f_offset_x", 1),
        guard.attach(event("san_use"), Attachment::new(1)),
    ];
    let kinds = [ErrorKind::Range, ErrorKind::Name, ErrorKind::Value, ErrorKind::Mismatch];
    assert_eq!(refusals.map(|refusal| refusal.unwrap_err().kind()), kinds);
    assert_eq!(guard.to_bytes(), bytes);
}

#[test]
fn attaching_to_a_prototype_changes_only_that_cell() {
    let rows = |second| table(&[(1, "san_use 5 spelling=\"5\""), (2, second), (2, "san_get 9")]);
    let mut edited = PrototypeTable::read(&rows("cell 333 \"x\"")).unwrap();
    edited.attach(1, event("san_use"), Attachment::new(5)).unwrap();
    edited.attach(2, event("san_get"), Attachment::new(6)).unwrap();
    assert!(edited.attach(2, event("san_get"), Attachment::new(7).with_flags(2)).is_err());
    assert!(edited.attach(3, event("san_get"), Attachment::new(7)).is_err());
    assert_eq!(edited.to_bytes(), rows("san_get 6|cell 333 \"x\""));
}
