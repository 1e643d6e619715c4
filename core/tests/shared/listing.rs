//! The listing syntax and its JSON form, as one plain format shows them.

use opproof_core::{Document, ErrorKind, Options, Result, Site, registry, text};

fn parse(text: &str) -> Result<Document<'static>> {
    registry().find("zanzarah-aed")?.parse(text, &Options::default())
}

/// The bytes that a value on a line stands for.
fn string(spelt: &str, head: &str) -> Vec<u8> {
    let bytes = parse(&format!("{head}\nModelFilename_Body {spelt}")).unwrap().encode();
    let (before, after) = (28 + 4 + "[ModelFilename_Body]".len() + 4, 4 + "[EOS]".len());
    bytes[before..bytes.len() - after].to_vec()
}

#[test]
fn strings_take_escapes_and_go_through_the_code_page() {
    assert_eq!(string("plain.dff // a comment", ""), b"plain.dff");
    assert_eq!(
        string(r#""a \"b\" // {c} \\ \n\r\t\0\xFF""#, ""),
        b"a \"b\" // {c} \\ \n\r\t\0\xFF"
    );
    assert_eq!(string(r#""é\u{20AC}""#, ""), [0xE9, 0x80]);
    assert_eq!(string("\"Ж\"", "//! opproof 1 zanzarah-aed code_page=windows-1251"), [0xC6]);
}

#[test]
fn every_byte_comes_back_through_both_forms_in_every_kind_of_code_page() {
    let all: String = (0..=255).map(|byte| format!("\\x{byte:02X}")).collect();
    for code_page in ["windows-1252", "windows-1253", "shift_jis", "gbk", "utf-8"] {
        let head = format!("//! opproof 1 zanzarah-aed code_page={code_page}");
        let document = parse(&format!("{head}\nModelFilename_Body \"{all}\"")).unwrap();
        let listing = document.listing(Site::alone());
        assert!(!listing.contains(|c: char| c.is_control() && c != '\n'), "{code_page}");
        for form in [listing, document.json()] {
            assert_eq!(parse(&form).unwrap().encode(), document.encode(), "{code_page}");
        }
    }
}

#[test]
fn numbers_are_decimal_or_hex() {
    let bytes = |number| parse(&format!("HeadBoneID {number}")).unwrap().encode();
    assert!(["0x1f", "0X1F", "$1F", "\"31\""].iter().all(|spelt| bytes(spelt) == bytes(&"31")));
    assert_eq!(bytes(&"-0x1"), bytes(&"-1"));
}

#[test]
fn an_error_has_its_kind_line_column_and_cause() {
    use ErrorKind::{Encoding, Name, Range, Syntax, Unsupported, Version};
    for (text, kind, expected) in [
        ("\r\n\rHedBoneID 1", Name, "line 3, column 1: unknown section `HedBoneID`; did you mean"),
        ("HeadBoneID seven", Syntax, "line 1, column 12: expected a number"),
        ("HeadBoneID 2147483648", Range, "line 1, column 12: 2147483648 does not fit"),
        ("HeadBoneID 1 2", Syntax, "line 1, column 14"),
        ("HeadBoneID", Syntax, "a number"),
        ("HeadBoneID 1 {\n}", Syntax, "line 1"),
        ("}", Syntax, "line 1, column 1"),
        ("ModelFilename_Body \"open", Syntax, "line 1, column 20"),
        ("ModelFilename_Body \"\\q\"", Syntax, "line 1, column 21: unknown escape"),
        ("ModelFilename_Body \"éЖ\"", Encoding, "line 1, column 22: the code page windows-1252"),
        ("trailing 123", Syntax, "pairs of hex digits"),
        ("//! opproof 2 zanzarah-aed", Version, "this is version 2"),
        ("//! opproof 1 toee-mob", Unsupported, "the listing is toee-mob"),
        (r#"{"version":2,"value":[]}"#, Version, "this is version 2"),
        (r#"{"version":1,"value":null}"#, Syntax, "expected a list of lines"),
        (r#"{"value":[]}"#, Syntax, "missing field `version`"),
        (
            "{\"version\":1,\"value\":[\n{\"name\":\"HeadBoneID\",\"args\":[\"x\"]}]}",
            Syntax,
            "line 2",
        ),
        ("{\"version\":1,\n\"value\":[,]}", Syntax, "line 2, column 10"),
    ] {
        let error = parse(text).unwrap_err();
        assert!(error.kind() == kind && error.to_string().contains(expected), "{text}: {error:?}");
    }
}

#[test]
fn the_keys_of_json_can_be_in_any_order() {
    let codec = registry().find("toee-mob").unwrap().clone();
    let parse = |lines: &str| {
        codec.parse(&format!("{{\"value\":[{lines}],\"version\":1}}"), &Options::default())
    };
    let object = |script: &str| {
        let place = r#"{"named":{"y":2,"x":1},"items":null,"name":"obj_f_location"}"#;
        let scripts = format!(r#"{{"items":[{script}],"name":"obj_f_scripts_idx"}}"#);
        let items = format!("{{\"args\":[7],\"name\":\"proto\"}},\n{scripts},\n{place}");
        parse(&format!("{{\"items\":[\n{items}],\n\"name\":\"object\",\"args\":[\"portal\"]}}"))
    };
    let listing = "object portal {\nproto 7\nobj_f_location x=1 y=2\nsan_use 5\n}";
    assert_eq!(
        object(r#"{"name":"san_use","args":[5]}"#).unwrap().encode(),
        codec.parse(listing, &Options::default()).unwrap().encode()
    );
    for (refused, place) in [
        (object(r#"{"name":"san_use"}"#), "line 3, column 19: `san_use` needs"),
        (object(r#"{"name":"san_use","name":"a"}"#), "duplicate field `name`"),
        (object(r#"{"name":"san_use","named":{"a":1,"a":2}}"#), "the key `a` is given twice"),
        (parse("],\"format\":\"a\",\"format\":[\"b\""), "duplicate field `format`"),
        (object(r#"{"args":[]}"#), "missing field `name`"),
        (object(r#"{"name":"san_use","arg":[]}"#), "unknown field `arg`"),
        (parse("{\"items\":[\n{\"name\":\"id\"}],\n\"name\":\"object\"}"), "line 3, column 8"),
    ] {
        let error = refused.unwrap_err().to_string();
        assert!(error.contains(place), "{error}");
    }
}

#[test]
fn a_line_of_json_can_be_a_list_of_its_parts() {
    let codec = registry().find("toee-mob").unwrap().clone();
    let parse = |text: &str| codec.parse(text, &Options::default()).map(|it| it.encode());
    let object = |lines: &str| {
        parse(&format!(r#"{{"version":1,"value":[["object",["portal"],{{}},[{lines}]]]}}"#))
    };
    assert_eq!(
        object(r#"["proto",[7]],["obj_f_location",[],{"x":1,"y":2},null]"#).unwrap(),
        parse("object portal {\nproto 7\nobj_f_location x=1 y=2\n}").unwrap()
    );
    for (lines, cause) in [(r#"["proto"]"#, "`proto` needs"), ("[]", "missing field `name`")] {
        let error = object(lines).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn json_nests_as_deeply_as_a_listing() {
    let kind = |depth| {
        let nested = r#"{"name":"a","items":["#.repeat(depth) + &"]}".repeat(depth);
        parse(&format!(r#"{{"version":1,"value":[{nested}]}}"#)).unwrap_err().kind()
    };
    let deepest = opproof_core::limits::NESTING;
    assert_eq!([kind(deepest), kind(deepest + 1)], [ErrorKind::Name, ErrorKind::Limit]);
}

#[test]
fn any_white_space_parts_values() {
    let plain = parse("HeadBoneID 7\ntrailing 01 times=3").unwrap().encode();
    let odd = "\u{A0}\x0BHeadBoneID \u{2003}7\u{A0}\n\ttrailing\t01 \t times = \t3;note";
    assert_eq!(parse(odd).unwrap().encode(), plain);
    assert_eq!(string("a/b//c", ""), b"a/b");
}

#[test]
fn a_long_run_of_one_byte_folds_to_a_line() {
    let document = parse("trailing AB times=100\ntrailing 01 02").unwrap();
    assert!(document.listing(Site::alone()).ends_with("trailing AB times=100\ntrailing 0102\n"));
    assert_eq!(document.survey().opaque_bytes, 102);
}

#[test]
fn the_tree_names_the_field_at_an_offset() {
    let tree = parse("HeadBoneID 7").unwrap().tree(Site::alone());
    let at = |offset| tree.locate(offset).map(|located| located.to_string());
    assert_eq!(at(0).unwrap(), "header");
    assert_eq!(at(28).unwrap(), "`HeadBoneID 7`");
    assert_eq!(at(44).unwrap(), "`HeadBoneID 7`, field value");
    assert_eq!((at(48).unwrap(), at(57)), ("end marker".to_owned(), None));
}

#[test]
fn text_that_is_no_utf8_or_marked_utf16_is_refused_with_its_place() {
    assert_eq!(text::decode(b"\xFF\xFEa\0").unwrap(), "a");
    assert!(text::decode(b"a\nb\xE9").unwrap_err().to_string().starts_with("line 2, column 2"));
    assert!(text::decode(b"a\0b\0").unwrap_err().to_string().contains("UTF-16"));
}

#[test]
fn a_code_page_goes_by_its_windows_number_too() {
    let name = |label: &str| label.parse::<opproof_core::text::CodePage>().map(String::from);
    for (label, expected) in [
        ("932", "shift_jis"),
        ("936", "gbk"),
        ("CP949", "euc-kr"),
        ("windows-950", "big5"),
        ("65001", "utf-8"),
        ("1251", "windows-1251"),
    ] {
        assert_eq!(name(label).as_deref(), Ok(expected));
    }
    assert!(name("1200").unwrap_err().contains("extends ASCII"));
    assert!(name("437").unwrap_err().contains("that opproof knows"));
}

#[test]
fn a_folded_tree_has_the_whole_listing_and_the_children_of_the_chosen_blocks() {
    let codec = registry().find("zanzarah-fbs").unwrap().clone();
    let table = codec.parse("row 1 {\ninteger 1\n}\nrow 2 {\ninteger 2\n}", &Options::default());
    let (table, site) = (table.unwrap(), opproof_core::Site::alone());
    let whole = table.tree(site);
    let last = whole.nodes.iter().rposition(|node| node.key.is_some()).unwrap();
    let folded = table.folded_tree(site, &[last]);
    assert_eq!((&folded.listing, folded.nodes.len()), (&whole.listing, whole.nodes.len()));
    for (place, (folded, whole)) in folded.nodes.iter().zip(&whole.nodes).enumerate() {
        assert_eq!((&folded.span, &folded.lines), (&whole.span, &whole.lines));
        assert_eq!(folded.children.len(), if place == last { whole.children.len() } else { 0 });
    }
}

/// JSON in our own layout has a reader of its own. A space before the first line turns that off.
#[test]
fn both_readers_of_json_agree_on_generated_and_damaged_text() {
    for codec in registry().codecs().iter().filter(|codec| !codec.is_suite()) {
        let read = |json: &str| codec.parse(json, &Options::default()).map(|it| it.encode()).ok();
        for index in 0..4 {
            let file = codec.generate_case(0, index);
            if file.bytes.len() > 20_000 {
                break;
            }
            let json = codec.decode(&file.bytes, &file.setting.options).unwrap().json();
            assert_eq!(read(&json), Some(file.bytes), "{json}");
            let lines = json.find("[\n").unwrap() + 2..json.rfind("\n],").unwrap();
            let places = lines.clone().step_by(lines.len() / 12 + 1);
            for at in places.filter(|&at| json.is_char_boundary(at)) {
                for extra in ["0", ",", "\"", "\\n", "\\\\", "\\\\ ", "\t", "]}"] {
                    let damaged = format!("{}{extra}{}", &json[..at], &json[at..]);
                    let respaced = damaged.replacen("[\n", "[ \n", 1);
                    assert_eq!(read(&damaged), read(&respaced), "{damaged}");
                }
            }
        }
    }
}
