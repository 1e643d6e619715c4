//! Lines, tokens and heads, as a format's parser meets them.

use opproof_core::listing::{Line, Parser, Source, Token};
use opproof_core::{Options, Result, limits};

use crate::puppet::parsed;

/// Each value with its offset, and then what the line's block holds.
fn outline<'t>(listing: &mut Parser<'t>, line: &mut Line<'t>) -> Result<String> {
    let place = |token: Token<'_>| format!(" {}@{}", token.word(), token.offset());
    let mut out = format!("{}@{}", line.name(), line.offset());
    out.extend(std::iter::from_fn(|| line.optional_arg()).map(place));
    out.extend(line.named("k").map(|token| format!(" k:{}", place(token))));
    if line.opens_block() {
        out += " [";
        listing.block(line, |listing, line| outline(listing, line).map(|inner| out += &inner))?;
        out += "]";
    }
    Ok(out)
}

fn outlined(text: &str) -> String {
    parsed(text, |listing| {
        let mut all = Vec::new();
        listing.lines(|listing, line| outline(listing, line).map(|one| all.push(one)))?;
        Ok(all.join(", "))
    })
}

/// The first value of a listing of one line, as `$read` takes it.
macro_rules! value {
    ($text:expr, $read:expr) => {
        parsed(&format!("v {}", $text), |listing| {
            let mut out = String::new();
            listing.lines(|_, line| $read(&line.arg("it")?).map(|v| out = format!("{v:?}")))?;
            Ok(out)
        })
    };
}

#[test]
fn lines_split_into_values_with_their_offsets() {
    for (text, expected) in [
        ("a 1 k = 2 3", "a@0 1@2 3@10 k: 2@8"),
        ("a\"b c\"\"\\\"\"d", "a@0 b c@2 \\\"@7 d@10"),
        ("a{ // open\n ; note\n b;x\n} // shut\rc", "a@0 [b@20], c@34"),
        ("a {\n b {\n }\n}\nc {\n}", "a@0 [b@5 []], c@14 []"),
        ("// only a comment\r\n\r\n", ""),
    ] {
        assert_eq!(outlined(text), expected);
    }
}

#[test]
fn a_line_that_breaks_the_grammar_says_where() {
    for (text, expected) in [
        ("a { b", "line 1, column 5: nothing but a comment may follow `{`"),
        ("a\nb {\nc", "line 2, column 3: this block is never closed"),
        ("a {\n} b\n}", "line 2, column 1: expected a value, found `}`"),
        ("a k=", "line 1, column 5: expected a value, found the end of the line"),
        ("a = 1", "line 1, column 3: expected a value, found `=`"),
        ("a \"b\\\"", "line 1, column 3: this quote is never closed"),
        ("a k=1 k=2", "line 1, column 9: `a` has no place for `k=`"),
    ] {
        assert_eq!(outlined(text), format!("syntax: {expected}"));
    }
}

#[test]
fn blocks_nest_up_to_the_limit_however_many_follow_each_other() {
    let nested = |depth| outlined(&("a {\n".repeat(depth) + &"}\n".repeat(depth)).repeat(2));
    assert!(nested(limits::NESTING).starts_with("a@0 [a@4"));
    let expected = "limit: line 33, column 3: over the limit on nesting, which is 32";
    assert_eq!(nested(limits::NESTING + 1), expected);
}

#[test]
fn what_a_line_lacks_is_missed_at_its_end() {
    let required = |text| {
        parsed(text, |listing| {
            listing.lines(|_, line| line.arg("a count").and(line.required("x")).map(drop))?;
            Ok(format!("{} bytes", listing.end_offset()))
        })
    };
    assert_eq!(required("a 1 x=2 \n"), "9 bytes");
    assert_eq!(required("ab // c"), "syntax: line 1, column 3: `ab` needs a count");
    assert_eq!(required("a 1  // c"), "syntax: line 1, column 4: `a` needs `x=`");
    assert_eq!(required("a 1 y=23 "), "syntax: line 1, column 9: `a` needs `x=`");
}

#[test]
fn a_raw_line_can_be_cut_and_split_at_a_separator() {
    let split = |text| {
        parsed(text, |listing| {
            let mut out = String::new();
            listing.raw_lines(|listing, raw| {
                out = format!("{}@{}: ", raw.skip(2).text(), raw.skip(2).offset());
                outline(listing, &mut raw.joined_tokens(1, b'.')?).map(|line| out += &line)
            })?;
            Ok(out)
        })
    };
    assert_eq!(split(" =. 1.2 "), "1.2@4: =@1 1@4 2@6");
    assert_eq!(split("\" 1.2"), "1.2@2: \"@0 1.2@2");
}

#[test]
fn tokens_read_as_numbers_flags_names_and_bytes() {
    assert_eq!(value!("-$80", Token::int::<i8>), "-128");
    assert!(value!("$80", Token::int::<i8>).ends_with("$80 does not fit this field (i8)"));
    assert!(value!("9".repeat(20), Token::int::<u64>).starts_with("range"));
    assert!(value!("0x", Token::int::<u8>).ends_with("expected a number, found `0x`"));

    let flags = ["yes", "true", "no", "false"].map(|word| value!(word, Token::flag));
    assert_eq!(flags, ["true", "true", "false", "false"]);
    assert!(value!("1", Token::flag).ends_with("expected `yes` or `no`, found `1`"));
    assert_eq!(value!("RED", |token| Token::choose(token, "colour", ["blue", "red"])), "1");

    assert_eq!(value!("0aF1", Token::array::<2>), "[10, 241]");
    assert!(value!("0a", Token::array::<2>).contains("expected 2 bytes in hex"));
    assert!(value!("0g", Token::bytes).contains("expected pairs of hex digits"));
}

#[test]
fn a_list_splits_at_commas_and_knows_the_place_of_each_item() {
    fn items(token: &Token<'_>) -> Result<Vec<(String, usize)>> {
        Ok(token.list().map(|item| (item.word().to_owned(), item.offset())).collect())
    }
    assert_eq!(value!("abc,,d", items), r#"[("abc", 2), ("", 6), ("d", 7)]"#);
    assert_eq!(value!("\"\"", items), "[]");
}

#[test]
fn escapes_count_only_between_quotes() {
    assert_eq!(value!(r#""\a\b\v\f\x41\u{42}C""#, Token::text), "[7, 8, 11, 12, 65, 66, 67]");
    assert_eq!(value!(r"\n", Token::text), "[92, 110]");
    assert_eq!(value!(r#""a\u{416}\xE9\"b""#, Token::string), r#""aЖé\"b""#);
    for (text, column) in [(r#""ab\n\x4""#, 8), (r#""\u{D800}""#, 4), (r#""a\n\u{416}""#, 7)] {
        assert!(value!(text, Token::text).contains(&format!("column {column}: ")), "{text}");
    }
}

#[test]
fn a_run_of_bytes_repeats_up_to_its_limit() {
    let len = |text: &str| {
        parsed(text, |listing| {
            let mut bytes = Vec::new();
            listing.lines(|_, line| line.blob(&mut bytes)).map(|()| bytes.len().to_string())
        })
    };
    let half = limits::RUN_BYTES / 2;
    assert_eq!(len(&format!("a 01 02 times={half}\na 03")), (2 * half + 1).to_string());
    assert!(len(&format!("a 0102 times={}", half + 1)).starts_with("limit: line 1, column 14"));
}

#[test]
fn json_values_become_tokens_and_errors_point_into_the_json() {
    let line = |line: &str| outlined(&format!("{{\"version\":1,\"value\":[\n{line}]}}"));
    let values = r#"{"name":"a","args":[-1,"b c","\n",{"hex":"41"}],"named":{"k":true}}"#;
    assert_eq!(line(values), r"a@0 -1@2 b c@6 \n@12 \x41@17 k: true@25");
    for (text, expected) in [
        (r#"{"name":"a","args":[null]}"#, "column 21: expected a number, a string or"),
        (r#"{"name":"a","args":[[]]}"#, "column 21: expected a number, a string or"),
        (r#"{"name":"a","args":[{"x":1}]}"#, "column 21: expected a number, a string or"),
        (r#"{"name":"a"}, {"name":"b","named":{"z":1}}"#, "column 23: `b` has no place"),
        (r#"{"name":"a","args":1}"#, "expected a list of values"),
        (r#"{"name":"a","named":[]}"#, "expected a map of values"),
        (r#"{"name":"a","items":1}"#, "expected a list of lines"),
        ("1", "expected a line"),
        (r#"],"value":["#, "duplicate field `value`"),
    ] {
        let error = line(text);
        assert!(error.starts_with("syntax: line 2") && error.contains(expected), "{error}");
    }
    assert!(outlined(r#"{"version":1,"later":[]}"#).ends_with("JSON: missing field `value`"));
}

#[test]
fn a_head_holds_every_option_in_text_and_in_json() {
    let text = "//! opproof 1 any origin=0x908000 entries=0x908001,0x000002 table=5 \
                code_page=windows-1251 part=\"a b\"\n//! command_row \"01\\tx\"\n";
    let json = r#"{"version":1,"format":"any","part":"a b","value":[],"options":{"origin":9469952,
        "entries":[9469953,2],"table":5,"code_page":"1251","command_rows":["01\tx"]}}"#;
    let noted = format!("\u{FEFF}// a note\n//! another\n\n{text}a\n//! opproof 9");
    for form in [text, json, &noted] {
        assert_eq!(Source::read(form).unwrap().head().to_string(), text);
    }

    let (mut source, mut typed) = (Source::read(text).unwrap(), Options::default());
    let mut expected = source.head().options.clone();
    (typed.table, typed.entries) = (Some(6), vec![3]);
    (expected.table, expected.entries) = (Some(6), vec![3]);
    source.override_options(&typed);
    assert_eq!(source.head().options, expected);
    assert!(Source::read("//! opproof 0 any").is_err());
}
