//! Prototype tables: rows, cells and line ends, and the rows that can be selected.

use super::{check_refused_at, decoded, inserted, lines_of, parsed, relisted, warnings};
use crate::Protos;
use opproof_base::ErrorKind::{Limit, Mismatch, Name, Part, Value};
use opproof_base::{Format, Options};

/// Checks that a table and a listing lead to each other.
#[track_caller]
fn check(table: &str, listing: &str) {
    assert_eq!(lines_of(&decoded("toee-protos", table.as_bytes()).unwrap()), listing);
    assert_eq!(parsed("toee-protos", listing).encode(), table.as_bytes());
}

/// The row of prototype 1, with the usual width and a text in one column.
fn row(column: usize, text: &str) -> String {
    format!("1{}{text}{}\n", "\t".repeat(column), "\t".repeat(333 - column))
}

#[test]
fn the_first_line_end_is_the_usual_one() {
    check("", "");
    check("\n\r\n\r", "blank|blank end=crlf|blank end=cr");
    check("\r\r\n\n", "line_end cr|blank|blank end=crlf|blank end=lf");
    check("7", "proto 7 cells=1 end=none {|}");
    check("\r\n7", "line_end crlf|blank|proto 7 cells=1 end=none {|}");
}

#[test]
fn only_a_plain_number_makes_a_proto_line() {
    check("7\t\ta b\n", "proto 7 cells=3 {|cell 2 \"a b\"|}");
    check("07\n", "row cells=1 {|cell 0 \"07\"|}");
    check("\t\n", "row cells=2 {|}");
    let warning = "// warning: the first cell is no prototype number";
    check("\t7\n", &format!("row cells=2 {{  {warning}|cell 1 \"7\"|}}"));
    check("x\n", &format!("row cells=1 {{  {warning}|cell 0 \"x\"|}}"));
}

#[test]
fn the_columns_268_to_310_hold_attachments() {
    for (column, line) in [
        (267, "cell 267 \"5 0 0 0 0\""),
        (268, "san_examine 5"),
        (310, "san_unlock_attempt 5"),
        (311, "cell 311 \"5 0 0 0 0\""),
    ] {
        check(&row(column, "5 0 0 0 0"), &format!("proto 1 {{|{line}|}}"));
    }
}

#[test]
fn an_attachment_is_read_as_the_game_reads_it() {
    let spoilt = "  // warning: this is no list of numbers, so san_use has no script";
    for (text, line) in [
        ("-5 1 20 255 4", "san_use -5 counters=1,20,255,4"),
        ("5", "san_use 5 spelling=\"5\""),
        (" 5  257 -1 ", "san_use 5 counters=1,255,0,0 spelling=\" 5  257 -1 \""),
        ("5 1 2 3 4 x", "san_use 5 counters=1,2,3,4 spelling=\"5 1 2 3 4 x\""),
        ("5 1 2 3 x", &format!("cell 269 \"5 1 2 3 x\"{spoilt}")),
        ("  ", "cell 269 \"  \""),
    ] {
        check(&row(269, text), &format!("proto 1 {{|{line}|}}"));
    }
}

#[test]
fn spaces_and_vertical_tabs_end_a_cell_unseen() {
    let table = row(269, "5\x0B \x0B").replacen('1', " 12 \x0B", 1);
    let survey = decoded("toee-protos", table.as_bytes()).unwrap().survey();
    assert_eq!((survey.programs, survey.warnings), (vec!["12".to_owned()], vec![]));
}

#[test]
fn a_row_grows_to_its_last_cell_and_empty_cells_have_no_line() {
    let document = parsed("toee-protos", "proto 1 cells=2 {|cell 4 \"\"|cell 2 b|cell 1 a|}");
    assert_eq!(document.encode(), b"1\ta\tb\t\t\n");
    assert_eq!(lines_of(&document), "proto 1 cells=5 {|cell 1 \"a\"|cell 2 \"b\"|}");
}

#[test]
fn a_row_may_be_as_wide_as_the_limit() {
    for listing in ["row cells=65536 {|}", "row {|cell 65535 \"\"|}"] {
        assert_eq!(parsed("toee-protos", listing).encode().len(), 65_535 + 1);
    }
    let tabs = |count| [&b"1\r\n"[..], &vec![b'\t'; count]].concat();
    assert!(decoded("toee-protos", &tabs(65_535)).is_ok());
    let error = decoded("toee-protos", &tabs(65_536)).unwrap_err();
    assert_eq!((error.kind(), error.offset()), (Limit, 3));
}

#[test]
fn a_wrong_line_is_refused_at_its_cause() {
    for (lines, kind, cause) in [
        ("^prot 1 {|}", Name, "did you mean `proto`"),
        ("proto 1 {|^cel 1 a|}", Name, "did you mean `cell`"),
        ("line_end ^lfcr", Name, "unknown line end"),
        ("row cells=^65537 {|}", Limit, "which is 65536"),
        ("row {|cell ^65536 a|}", Limit, "which is 65536"),
        ("proto 1 {|^cell 0 2|}", Mismatch, "column 0 is given twice"),
        ("row {|cell 5 a|cell 1 b|^cell 5 c|}", Mismatch, "column 5 is given twice"),
        ("row {|cell 1 \"^a\\r\"|}", Value, "cannot hold a tab or a line end"),
        ("row {|san_use 1 spelling=\"^1\\n\"|}", Value, "cannot hold a tab or a line end"),
    ] {
        check_refused_at("toee-protos", lines, kind, cause);
    }
}

#[test]
fn rows_of_one_number_are_told_apart_by_their_place() {
    let attached = |number| format!("proto {number} cells=1 {{|san_examine 1|}}|");
    let listing = [7, 8, 7, 7].map(attached).concat() + "proto 9 {|cell 1 a|}";
    let document = parsed("toee-protos", &listing);
    assert_eq!(document.survey().programs, ["7", "8", "7.2", "7.3"]);
    // A row has a digit, 268 tabs, `1 0 0 0 0` and its end.
    let later = |row| format!("{}: an earlier row has the number 7, and wins", row * 279);
    assert_eq!(warnings(&document), [later(2), later(3)]);
}

#[test]
fn a_selected_row_stands_alone_and_knows_how_far_it_has_moved() {
    let (bytes, options) = (b"x\n8\ta\r\n7\tb\n\n9\n7\tc", Options::default());
    let (document, table) =
        (decoded("toee-protos", bytes).unwrap(), Protos::decode(bytes, &options).unwrap());
    for (part, span) in
        [("8", 2..7), ("7", 7..11), ("7.1", 7..11), ("proto#9", 12..14), ("7.2", 14..17)]
    {
        assert_eq!(Protos::part_shift(&table, part, &options), Ok(span.start), "{part}");
        assert_eq!(document.select(part).unwrap().encode(), bytes[span], "{part}");
    }
    for part in ["6", "7.3", "9.2", "10"] {
        let expected = format!("this table has no prototype {part}");
        assert_eq!(document.select(part).unwrap_err().message(), expected);
    }
    for part in ["x", "7.0", "7.", "-7"] {
        let expected = format!("`{part}` is no prototype number");
        assert_eq!(document.select(part).unwrap_err().message(), expected);
    }
}

#[test]
fn a_row_takes_the_line_end_that_it_finds() {
    let row = relisted("toee-protos", b"2\tnew\r", Some("2"));
    for (table, expected) in [
        ("1\n2\r\n3\n", "1\n2\tnew\r\n3\n"),
        ("1\r\n3\n", "1\r\n3\n2\tnew\r\n"),
        ("1", "1\n2\tnew\n"),
        ("", "2\tnew\n"),
    ] {
        assert_eq!(inserted("toee-protos", table.as_bytes(), &row).unwrap(), expected.as_bytes());
    }
    let error = inserted("toee-protos", b"2\n", &(row + "blank\n")).unwrap_err();
    assert_eq!(
        (error.kind(), error.message()),
        (Part, "the listing must hold prototype 2 and nothing else")
    );
}

#[test]
fn tables_are_equal_if_their_rows_are() {
    let options = Options::default();
    let table = |bytes: &[u8]| Protos::decode(bytes, &options).unwrap();
    let searched = table(b"1\n");
    Protos::select(&searched, "1", &options).unwrap();
    assert_eq!(searched, table(b"1\n"));
    assert_ne!(searched, table(b"2\n"));
}
