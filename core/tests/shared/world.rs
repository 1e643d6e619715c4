//! The files around the one at hand.

use std::path::Path;

use opproof_core::game::Report;
use opproof_core::{MemoryFiles, World};

fn world() -> World {
    let files = ["/mod/A.txt", "/mod/scr/a", "/mod/scr/b"].into_iter();
    World::new(files.fold(MemoryFiles::default(), |all, path| all.with(path, path)), "/mod/maps")
}

#[test]
fn a_folder_lists_each_entry_once_and_finds_it_in_any_case() {
    let (world, folder) = (world(), Path::new("/mod"));
    let entries: Vec<_> =
        world.list(folder).iter().map(|e| (e.name().into(), e.is_folder)).collect();
    assert_eq!(entries, [("A.txt".to_owned(), false), ("scr".to_owned(), true)]);
    assert_eq!(world.read(&world.child(folder, "a.TXT").unwrap().path).unwrap(), b"/mod/A.txt");
    assert_eq!(world.child(folder, "a"), None);
}

#[test]
fn paths_are_named_by_role_in_the_order_given() {
    let world = world().with("scripts", "/b").with("protos", "/c").with("scripts", "/a");
    assert_eq!(world.named("scripts").collect::<Vec<_>>(), ["/b", "/a"].map(Path::new));
}

#[test]
fn what_is_shared_is_made_once_for_each_path_and_type() {
    let (world, [a, b]) = (world(), ["a", "b"].map(Path::new));
    let numbers = [(a, 1), (a, 2), (b, 3)].map(|(path, number)| *world.shared(path, || number));
    assert_eq!((numbers, *world.shared(a, || 'c')), ([1, 1, 3], 'c'));
}

#[test]
fn a_path_is_shown_from_the_base_unless_they_share_only_the_root() {
    let shown = ["/mod/maps/a/b", "/mod/maps", "/mod/scr/a", "/game/a"];
    assert_eq!(shown.map(|path| world().show(path.as_ref())), ["a/b", ".", "../scr/a", "/game/a"]);
    assert_eq!(World::new(MemoryFiles::default(), "/").show("/game/a".as_ref()), "game/a");
}

#[test]
fn a_report_makes_each_note_once() {
    let mut report = Report::default();
    ["a", "b", "a"].into_iter().for_each(|note| report.note(note));
    assert_eq!(report.notes, ["a", "b"]);
}
