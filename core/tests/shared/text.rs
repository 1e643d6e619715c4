//! Code pages, saved text, and the words of messages.

use opproof_core::bytes::{Put, Reader, first_difference};
use opproof_core::text::{self, CodePage};

#[test]
fn a_code_page_is_named_by_label_or_number_and_must_extend_ascii() {
    let named = |label: &str| label.parse::<CodePage>().ok().map(|page| page.to_string());
    assert_eq!(["1251", "CP1251"].map(|label| named(label).unwrap()), ["windows-1251"; 2]);
    assert_eq!(["utf-16le", "klingon"].map(named), [None, None]);
}

#[test]
fn bytes_are_text_only_if_they_come_back_from_it() {
    let japanese: CodePage = "shift_jis".parse().unwrap();
    // Both spell the sign for "because", and the encoder writes the first.
    assert_eq!(japanese.decode(b"\x81\xE6").unwrap(), "∵");
    assert_eq!(japanese.decode(b"\x87\x9A"), None);
    assert_eq!(japanese.lossy(b"\x87\x9Aa\x81"), "∵a\u{FFFD}");
}

#[test]
fn only_the_comments_of_a_listing_may_be_in_another_code_page() {
    let encode = |format: &str, saved: &[u8]| {
        let text = text::decode_listing(saved)?;
        let parsed = crate::registry().find(format)?.parse(&text, &Default::default())?;
        Ok::<_, opproof_core::Error>(parsed.encode())
    };
    let (script, actor) = ("zanzarah-script", "zanzarah-aed");
    for (format, saved, clean) in [
        (script, &b"label 1 // caf\xE9\r\nexit"[..], &b"label 1\r\nexit"[..]),
        (script, b"\".1 // \xE9", b"\".1"),
        (actor, b"ModelFilename_Body \"a\" // \xE9", b"ModelFilename_Body \"a\""),
    ] {
        assert_eq!(encode(format, saved).unwrap(), encode(format, clean).unwrap());
    }
    for (format, saved, line) in [
        (actor, &b"ModelFilename_Body \"a//\xE9\""[..], 1),
        (actor, b"//! opproof 1 zanzarah-aed code_page=utf-8\nModelFilename_Body \"\xE9\"", 2),
        (script, b"exit // b\ncaf\xE9", 2),
        (script, b"exit // \xE9\0", 1),
    ] {
        let error = encode(format, saved).unwrap_err();
        assert!(error.message().ends_with("save it as UTF-8"), "{error}");
        assert_eq!(error.position().unwrap().line, line);
    }
}

#[test]
fn a_games_text_may_hold_the_character_that_marks_unreadable_bytes() {
    let head = "//! opproof 1 zanzarah-aed code_page=utf-8";
    let listing = format!("{head}\nModelFilename_Body \"\\xEF\\xBF\\xBF\u{FFFD}\"");
    let (bytes, _) = crate::assemble("zanzarah-aed", &listing);
    assert!(bytes.windows(6).any(|six| six == "\u{FFFF}\u{FFFD}".as_bytes()));
}

#[test]
fn a_position_counts_every_kind_of_line_end_once_and_columns_in_characters() {
    let at = |offset| Some(text::position("é\r\nb\rc\n\nd", offset)).map(|p| (p.line, p.column));
    assert_eq!(
        [2, 4, 5, 6, 9].map(|offset| at(offset).unwrap()),
        [(1, 2), (2, 1), (2, 2), (3, 1), (5, 1)]
    );
}

#[test]
fn quoted_input_is_short_and_cannot_drive_a_terminal() {
    assert_eq!(text::printable("é\x1B[\u{2028}\u{2066}"), r"é\u{1b}[\u{2028}\u{2066}");
    assert_eq!(text::excerpt(&"é".repeat(60)), "é".repeat(60));
    assert_eq!(text::excerpt(&"é".repeat(61)), "é".repeat(60) + "...");
}

#[test]
fn a_name_is_suggested_if_a_third_of_the_letters_at_most_are_wrong() {
    let nearest = |name| text::nearest(name, ["Choice", "change"]);
    assert_eq!(nearest("CHOIXX").unwrap(), "Choice");
    assert_eq!(nearest("chxxxe"), None);
}

#[test]
fn numbers_are_written_and_read_little_endian() {
    let mut bytes = Vec::new();
    bytes.put_u16(0x0102);
    bytes.put_i32(-2);
    bytes.put_sized(b"ab");
    bytes.put_u32s([3, 4]);
    assert_eq!(bytes, b"\x02\x01\xFE\xFF\xFF\xFF\x02\0\0\0ab\x03\0\0\0\x04\0\0\0");
    let reader = &mut Reader::starting_at(&bytes, 100);
    assert_eq!((reader.u16(""), reader.i32("")), (Ok(0x0102), Ok(-2)));
    assert_eq!((reader.sized("").unwrap(), reader.offset()), (&b"ab"[..], 112));
    assert_eq!((reader.u32s(""), reader.rest()), (Ok([3, 4]), &[][..]));
}

#[test]
fn a_count_or_a_length_that_does_not_fit_is_refused_at_its_own_offset() {
    let reader = Reader::starting_at(b"\x02\0\0\0abcdef", 16);
    assert_eq!(reader.clone().count(3, ""), Ok(2));
    let error = reader.clone().count(4, "the count").unwrap_err();
    assert_eq!(error.to_string(), "offset 16 (0x10): the count is 2, but only 6 bytes follow");
    let error = Reader::new(b"\x03\0\0\0ab").sized("it").unwrap_err().within("row 1");
    assert_eq!(error.to_string(), "offset 0 (0x0): row 1: it needs 3 bytes, but only 2 are left");
}

#[test]
fn the_first_difference_can_be_the_end_of_the_shorter() {
    let against = |other: &str| first_difference(b"abc", other.as_bytes());
    assert_eq!(["abc", "abd", "ab", "x"].map(against), [None, Some(2), Some(2), Some(0)]);
}
