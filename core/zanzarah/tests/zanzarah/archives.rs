//! The layouts of archives, and the editing of their entries.

use super::*;

#[test]
fn an_entry_is_replaced_or_added_and_the_rest_moves_along() {
    let before = archive(&[("..\\A\\LATE", 5, 2), ("..\\A\\EARLY", 1, 2)], b"-ab--cd-");
    let edit = |part, change| edit("pak", &before, &Options::default(), part, change).unwrap();
    let longer = archive(&[("..\\A\\LATE", 6, 2), ("..\\A\\EARLY", 1, 3)], b"-abc--cd-");
    assert_eq!(edit("a/early", ["6162", "616263"]), longer);
    let added = [("..\\A\\LATE", 5, 2), ("..\\A\\EARLY", 1, 2), ("..\\A\\NEW", 8, 2)];
    assert_eq!(edit("early", ["EARLY", "NEW"]), archive(&added, b"-ab--cd-ab"));
}

#[test]
fn editing_an_entry_spares_those_that_share_its_bytes() {
    let before = archive(&[("a", 0, 3), ("b", 2, 2)], b"wxyz");
    listing("pak", &before);
    let edit = |part, change| edit("pak", &before, &Options::default(), part, change).unwrap();
    assert_eq!(edit("a", ["777879", "21"]), archive(&[("a", 4, 1), ("b", 2, 2)], b"wxyz!"));
    assert_eq!(edit("b", ["797A", "21"]), archive(&[("a", 0, 3), ("b", 4, 1)], b"wxyz!"));
    assert_eq!(edit("b", ["797A", "797A"]), before);
}

#[test]
fn any_layout_of_an_archive_obeys_the_laws() {
    for index in 0..500 {
        let entropy = Dice::entropy(2, index);
        let entries = Dice::new(&entropy).list(0..=5, |dice| {
            let offset = dice.range(0..=6);
            (*dice.pick(&["a", "b.aed"]), offset, dice.range(0..=6 - offset))
        });
        listing("pak", &archive(&entries, b"012345"));
    }
}

#[test]
fn a_large_archive_is_listed_in_pieces() {
    let size = opproof_base::limits::WHOLE_LISTING_BYTES as u32;
    let bytes = archive(&[("a", 0, size), ("b", 1, 1)], &vec![0; size as usize + 1]);
    let outcome = laws::check(&Case::new(&codec("pak"), &bytes, &Options::default()));
    assert_eq!((outcome.violation, outcome.listing), (None, None));
}

#[test]
fn an_entry_is_selected_by_its_path_or_by_an_end_that_only_it_has() {
    let paths = ["..\\A\\ONE", "..\\B\\ONE", "C/A/ONE", "C/TWO"];
    let entries: Vec<_> = (0..).zip(paths).map(|(offset, path)| (path, offset, 1)).collect();
    let bytes = archive(&entries, b"wxyz");
    let select = |part| decode("pak", &bytes).select(part).map(|entry| entry.encode());
    for (part, index) in [("a/one", 0), ("../b\\One", 1), ("c\\a\\one", 2), ("two", 3)] {
        assert_eq!(select(part), Ok(archive(&[(paths[index], 0, 1)], &b"wxyz"[index..=index])));
    }
    for (part, message) in [
        ("one", "several paths end in `one`"),
        ("wo", "no entry has the path `wo`"),
        ("C/TOW", "no entry has the path `C/TOW`; did you mean `c/two`?"),
    ] {
        let error = select(part).unwrap_err();
        assert_eq!((error.kind(), error.message()), (ErrorKind::Part, message));
    }
    assert_eq!(select("Ж").unwrap_err().kind(), ErrorKind::Part);
}

#[test]
fn a_selected_overlap_takes_its_bytes_from_all_that_it_covers() {
    for (offset, shared) in [(5, "f"), (4, "ef"), (5, "fghi"), (1, "bcd"), (4, "")] {
        let size = shared.len() as u32;
        let entries = [("a", 0, 2), ("b", 3, 3), ("c", 7, 3), ("shared", offset, size)];
        let bytes = archive(&entries, b"abcdefghij");
        let selected = decode("pak", &bytes).select("shared").unwrap().encode();
        assert_eq!(selected, archive(&[("shared", 0, size)], shared.as_bytes()));
    }
}

#[test]
fn an_entry_that_shares_nothing_is_replaced_where_it_lies() {
    let before = archive(&[("a", 0, 2), ("b", 3, 3), ("c", 5, 1), ("d", 7, 2)], b"aa-bbc-dd-");
    let first = archive(&[("A", 0, 1), ("b", 2, 3), ("c", 4, 1), ("d", 6, 2)], b"!-bbc-dd-");
    assert_eq!(insert_as("a", "pak", &before, "entry A {; bytes 21;}"), Ok(first));
    let last = archive(&[("a", 0, 2), ("b", 3, 3), ("c", 5, 1), ("d", 7, 1)], b"aa-bbc-!-");
    assert_eq!(insert_as("d", "pak", &before, "entry d {; bytes 21;}"), Ok(last));
}

#[test]
fn a_copy_does_not_replace_the_entry_whose_path_it_is_given() {
    let before = archive(&[("a", 0, 1), ("b", 1, 1)], b"ab");
    let error = insert_as("a", "pak", &before, "entry B {; bytes 61;}").unwrap_err();
    assert!(error.message().starts_with("entry b is there already"), "{error}");
}

#[test]
fn entries_that_are_put_in_together_see_each_other() {
    let before = archive(&[("a", 0, 1)], b"a");
    let put = |last: &str| {
        let lines = format!(
            "entry b {{; bytes 62;}};entry a {{; bytes 41;}};entry c {{; bytes 63;}};{last}"
        );
        insert_as("a", "pak", &before, &lines)
    };
    let after = archive(&[("a", 0, 1), ("b", 1, 1), ("c", 2, 1)], b"Abc");
    assert_eq!(put("entry b {; bytes 62;}"), Ok(after));
    let error = put("entry b {; bytes 21;}").unwrap_err();
    assert!(error.message().starts_with("entry b is there already"), "{error}");
}

#[test]
fn a_member_that_has_an_end_marker_loses_a_tail_of_any_length() {
    let members = codec("pak").info().archive.unwrap().members;
    for (path, file) in [("a.aed", assemble("aed", "")), ("a.SCN", assemble("scn", ""))] {
        let entry = [&words(&[0x101]), &file[..], &[2, 2, 0, 0, 7, 7, 7, 7]].concat();
        let packed = archive(&[(path, 0, entry.len() as u32)], &entry);
        assert_eq!(members(&packed, &Options::default()).unwrap()[0].read(&packed).unwrap(), file);
    }
}

#[test]
fn a_part_holds_entries_with_bytes_of_their_own() {
    for part in ["", "gap {; bytes 00;}", "entry a {; bytes 00;}; overlap b back=1 length=1"] {
        let error = insert("pak", &archive(&[], b""), part).unwrap_err();
        assert_eq!(error.message(), "a part of an archive must hold entries or actors only");
    }
}

#[test]
fn an_entry_is_an_actor_by_its_extension_and_keeps_its_marker() {
    let data = [words(&[7]), assemble("aed", "HeadBoneID 1")].concat();
    for (path, line) in [
        ("x\\a.AeD", "actor \"x\\\\a.AeD\" marker=0x00000007 {"),
        ("a.aed/b", "entry \"a.aed/b\" {"),
        ("aed", "entry \"aed\" {"),
    ] {
        let listed = listing("pak", &archive(&[(path, 0, data.len() as u32)], &data));
        assert_eq!(listed.lines().next(), Some(line));
    }
}

#[test]
fn an_entry_past_the_data_is_refused_at_its_offset_field() {
    let bytes = archive(&[("a", 0, 4), ("b", 2, 3)], b"wxyz");
    let error = codec("pak").decode(&bytes, &Options::default()).unwrap_err();
    assert_eq!(
        (error.offset(), error.message()),
        (26, "`b` ends at byte 5 of the data, which has 4")
    );
}

#[test]
fn the_pieces_of_an_archive_hold_every_entry_and_all_data() {
    let actor = [words(&[0x101]), assemble("aed", "")].concat();
    let (long, size) = (PIECE as u32, actor.len() as u32);
    let entries = [("a", 0, long + 2), ("b", 1, 5), ("c.aed", long + 5, size)];
    let data = [&vec![7; PIECE][..], b"aa---", &actor].concat();
    let expected = [
        archive(&[("a", 0, long)], &data[..PIECE]),
        archive(&[], b"aa"),
        archive(&[("b", 0, 0)], b""),
        archive(&[], b"---"),
        archive(&[("c.aed", 0, size)], &actor),
    ];
    assert!(pieces("pak", &archive(&entries, &data)) == expected);
}

#[test]
fn an_empty_entry_at_the_start_of_another_is_no_overlap() {
    let listed = listing("pak", &archive(&[("full", 0, 1), ("empty", 0, 0)], b"a"));
    assert_eq!(listed, "entry \"empty\" order=1 {\n}\nentry \"full\" order=0 {\n    bytes 61\n}\n");
}
