//! The listings of tables, and the editing of their rows.

use super::*;

#[test]
fn a_line_added_to_a_script_changes_only_that_cell() {
    let before = table(&[npc(0x14, b"#\n%\n"), npc(0x24, b"%\n")]);
    let edited = listing("fbs", &before).replace("waitForUser\n", "waitForUser\ndelay 5\n");
    assert_eq!(
        encode("fbs", &edited).unwrap(),
        table(&[npc(0x14, b"#\nQ.5\n%\n"), npc(0x24, b"%\n")])
    );
}

#[test]
fn a_cyrillic_line_is_edited_through_select_and_insert() {
    let row = |uid, text: &[u8]| [words(&[uid, 1]), string(0, text)].concat();
    let dialog = |text| table(&[row(0x15, b"\x98"), row(0x25, text), row(0x25, b"again")]);
    let mut options = Options::default();
    options.code_page = Some("1251".parse().unwrap());
    let edit = |new| edit("fbs", &dialog(b"\xC4\xE0"), &options, "25", ["Да", new]);
    assert_eq!(edit("Нет!").unwrap(), dialog(b"\xCD\xE5\xF2!"));
    assert_eq!(edit("ü").unwrap_err().kind(), ErrorKind::Encoding);
}

#[test]
fn a_row_with_a_new_uid_is_added_to_its_own_table_only() {
    let rename = |uid| {
        edit("fbs", &table(&[npc(0x14, b"%\n")]), &Options::default(), "14", ["00000014", uid])
    };
    assert_eq!(rename("34").unwrap(), table(&[npc(0x14, b"%\n"), npc(0x34, b"%\n")]));
    let part = Source::read("//! opproof 1 zanzarah-fbs part=15\nrow 15 {\n}").unwrap();
    let refused = codec("fbs").insert(&table(&[npc(0x14, b"")]), &part, &Options::default());
    assert_eq!(refused.unwrap_err().kind(), ErrorKind::Part);
}

#[test]
fn a_text_with_the_uid_of_an_npc_holds_no_script() {
    let row = [words(&[0x14, 3]), string(0, b"Hi"), words(&[1, 1, 4, 0]), string(2, b"GREETING")];
    assert!(listing("fbs", &table(&[row.concat()])).contains("string \"GREETING\""));
}

/// The column id and the comment of each cell, in a row whose listing gives no column ids.
fn columns(uid: &str, cells: &str) -> Vec<String> {
    let listed = listing("fbs", &assemble("fbs", &format!("row {uid} {{;{cells};}}")));
    let columns = listed.lines().filter_map(|line| line.split("column=").nth(1));
    columns.map(|column| column.replace("  //", "").replace(" {", "")).collect()
}

#[test]
fn cells_get_their_usual_column_ids_and_say_what_they_are_for() {
    let fairy = "string a; reference 11; integer 3; integer 0x50200; integer 0;".to_owned()
        + &"integer 0x723A0;".repeat(10)
        + "reference 21; integer 0";
    let fairy = columns("10", &fairy);
    assert_eq!(fairy[..5], ["6 actor", "3 name", "7 element; water", "4 card 5", "19"]);
    let level = |id| format!("{id} level data; from level 7, spell slot 2 takes elements 3, 10, 0");
    assert_eq!(fairy[5..15], (9..=18).map(level).collect::<Vec<_>>());
    assert_eq!(fairy[15..], ["5 description", "19 max HP (MHP)"]);

    assert_eq!(columns("11", "string a; integer 0; string b"), ["0 text", "1 group", "2 symbol"]);
    assert_eq!(
        columns("12", "reference 11; integer 0; integer 0x70100"),
        ["3 name", "19 type", "4 card 7"]
    );
    assert_eq!(
        columns(
            "13",
            "reference 11; integer 0x40000; reference 21; byte 0; script use {;}; integer 0"
        ),
        ["3 name", "4 card 4", "5 description", "19", "32", "19"]
    );
    assert_eq!(
        columns("14", &("reference 11;".to_owned() + &"string \"\";".repeat(6))),
        ["3 name", "24", "25", "26", "27", "28", "19 internal name"]
    );
    assert_eq!(
        columns("15", "string a; integer -12; string b"),
        ["0 text", "29 NPC FFFFFFF4", "30 voice"]
    );
}

#[test]
fn a_cell_of_another_type_or_of_no_table_has_no_role() {
    assert_eq!(columns("11", "byte 0; string a"), ["0", "1"]);
    assert_eq!(columns("16", "string a; integer 0"), ["19", "19"]);
}

#[test]
fn the_name_of_a_file_gives_its_table() {
    let names = ["_fb0x01.fbs", "old_FB0X06.FBS", "_fb0x07.fbs", "_fb0x05.fbs.bak"];
    let tables = names.map(|name| codec("fbs").options_from_name(name).table);
    assert_eq!(tables, [Some(1), Some(6), None, None]);
}

#[test]
fn odd_rows_get_warnings_and_only_the_first_of_a_uid_has_programs() {
    // The rows have 61 bytes with a trigger of two, and the blank lines are nothing to run.
    let rows = [npc(0x14, b"%\n"), npc(0x14, b"%\n"), npc(0x2F, b"\n\n")].concat();
    let (bytes, options) =
        ([words(&[5]), rows].concat(), codec("fbs").options_from_name("_fb0x05.fbs"));
    let survey = codec("fbs").decode(&bytes, &options).unwrap().survey();
    let warnings: Vec<_> = survey.warnings.iter().map(|w| (w.offset, &*w.message)).collect();
    let expected = [
        (0, "the file counts 5 rows, but holds 3"),
        (65, "an earlier row has this UID"),
        (126, "the UIDs of table 5 should end in 4"),
    ];
    assert_eq!(warnings, expected);
    assert_eq!(survey.programs, ["00000014/trigger", "00000014/init", "0000002F/init"]);
}

#[test]
fn a_row_is_selected_by_its_uid_in_any_spelling() {
    let bytes = table(&[npc(0x14, b""), npc(0xA4, b"%\n"), npc(0xA4, b"#\n")]);
    let select = |part| decode("fbs", &bytes).select(part).map(|row| row.encode());
    for part in ["a4", "0xA4", "000000A4/INIT"] {
        assert_eq!(select(part), Ok([words(&[1]), npc(0xA4, b"%\n")].concat()));
    }
    for (part, message) in [
        ("000000A5", "no row has the UID `000000A5`; did you mean 000000A4?"),
        (
            "guard",
            "no row has the UID or the name `guard`; names are in _fb0x02.fbs, so give its folder with --database",
        ),
        ("14/triger", "unknown slot `triger`; did you mean `trigger`?"),
    ] {
        let error = select(part).unwrap_err();
        assert_eq!((error.kind(), error.message()), (ErrorKind::Part, message));
    }
}

#[test]
fn a_part_holds_rows_only_and_each_once() {
    let refusal = |part| insert("fbs", &table(&[npc(0x14, b"")]), part).unwrap_err().to_string();
    assert!(refusal("").ends_with("to remove one, write `remove UID`"));
    for part in ["row 14 {;}; missing_rows 1", "row 14 {;}; trailing {; bytes 00;}"] {
        assert_eq!(refusal(part), "a part of a table must hold rows, and nothing else");
    }
    assert_eq!(refusal("row 24 {;}; row 24 {;}"), "the part holds row 00000024 twice");
}

#[test]
fn a_part_replaces_some_rows_and_adds_others() {
    let merged =
        insert_as("14", "fbs", &table(&[npc(0x14, b""), npc(0x24, b"")]), "row 34 {;}; row 14 {;}");
    assert_eq!(merged, Ok(table(&[words(&[0x14, 0]), npc(0x24, b""), words(&[0x34, 0])])));
    assert_eq!(insert("fbs", &words(&[0]), "row 15 {;}"), Ok(words(&[1, 0x15, 0])));
    let full = insert("fbs", &words(&[u32::MAX]), "row 15 {;}");
    assert_eq!(full.unwrap_err().kind(), ErrorKind::Limit);
}

#[test]
fn a_copy_does_not_replace_the_row_whose_uid_it_is_given() {
    let before = table(&[npc(0x14, b"%\n"), npc(0x24, b"")]);
    let copy = |uid| edit("fbs", &before, &Options::default(), "14", ["row 00000014", uid]);
    assert!(copy("row 24").unwrap_err().message().starts_with("row 00000024 is there already"));
    assert_eq!(copy("row 34"), Ok(table(&[npc(0x14, b"%\n"), npc(0x24, b""), npc(0x34, b"%\n")])));
}

#[test]
fn a_part_removes_the_rows_that_it_names() {
    let before = table(&[npc(0x14, b""), npc(0x24, b""), npc(0x14, b"%\n")]);
    assert_eq!(insert("fbs", &before, "remove 14"), Ok(table(&[npc(0x24, b"")])));
    let error = insert("fbs", &before, "remove 34").unwrap_err();
    assert_eq!(error.message(), "there is no row 00000034 to remove");
    assert!(encode("fbs", "remove 14").unwrap_err().message().contains("--into"));
}

#[test]
fn a_table_that_looks_like_another_code_page_gets_a_hint_unless_one_is_named() {
    let hints = |text: &[u8], code_page: &str| {
        let bytes = [words(&[1, 0x11, 1]), string(0, text)].concat();
        let mut options = Options::default();
        options.code_page = code_page.parse().ok();
        let survey = codec("fbs").decode(&bytes, &options).unwrap().survey();
        survey.warnings.iter().any(|warning| warning.message.contains("--code-page"))
    };
    // Russian in 1251, Polish in 1250, Japanese in 932, and UTF-8.
    for text in [
        &b"\xCF\xF0\xE8\xE2\xE5\xF2"[..],
        b"ma\xB3y",
        b"\x82\xB1\x82\xF1\x82\xC9",
        "Grüße".as_bytes(),
    ] {
        assert!(hints(text, "") && !hints(text, "1252"), "{text:?}");
    }
    for text in
        [&b"Gr\xFC\xDFe"[..], b"cr\xE9\xE9 l\x92\xE9t\xE9", b"\x93\xC9t\xE9\x85\x94", b"plain"]
    {
        assert!(!hints(text, ""), "{text:?}");
    }
}

#[test]
fn the_pieces_of_a_table_hold_its_rows_its_trailing_bytes_and_its_count() {
    let rows = |count, uids: std::ops::Range<u32>| {
        [words(&[count]), uids.flat_map(|uid| words(&[uid, 0])).collect()].concat()
    };
    let expected = [rows(256, 0..256), rows(1, 256..257), words(&[3])];
    assert_eq!(pieces("fbs", &rows(260, 0..257)), expected);
    let trailing = |len| [words(&[0]), vec![7; len]].concat();
    assert!(pieces("fbs", &trailing(PIECE + 2)) == [trailing(PIECE), trailing(2), trailing(0)]);
}
