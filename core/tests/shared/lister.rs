//! One description of a value, as text, JSON, a tree and a survey.

use opproof_core::listing::{Atom, Lister};
use opproof_core::tree::{Mark, Node};
use opproof_core::{Document, Site, limits};
use serde_json::{Value, json};

use crate::puppet::{TABLE, shown};

/// A count, a row of 10 bytes with two lines in its block, and 3 bytes that are not understood.
fn describe(out: &mut Lister<'_>) {
    out.derived("row count", 2);
    out.line("row").about("table row").key(7).program("seven").op(TABLE.op(1)).op(TABLE.op(0));
    out.arg("id", 7).span(0..1).means("07").derived_field("length", 1..2);
    out.named_if(false, "flags", 0).span(2..3).spelling().named("pad", 9).junk(3..4);
    out.comment("first").comment("second\n").size(4).open();
    out.line("name").arg("text", Atom::Text(b"Amy")).span(1..4).arg("rest", 1).opaque(4..5);
    out.warn("odd").size(5);
    out.indent(1);
    out.line("far").joined_by('.').arg("a", 1).file_span(0..1).arg("b", 2).size(1);
    out.close();
    out.blob("rest", &[1, 2, 0xAB], Mark::Opaque);
}

fn body(document: &Document<'_>) -> String {
    document.listing(Site::alone()).strip_prefix("//! opproof 1 puppet\n").unwrap().to_owned()
}

fn json_of(document: &Document<'_>) -> Value {
    serde_json::from_str(&document.json()).unwrap()
}

#[test]
fn text_has_blocks_comments_and_only_the_values_that_are_shown() {
    let expected = "row 7 pad=9 {  // first; second\\n
    name \"Amy\" 1  // warning: odd
        far.1.2
}
rest 0102AB
";
    assert_eq!(body(&shown(describe)), expected);
    assert_eq!(format!("{:?}", shown(|_| {})), "//! opproof 1 puppet\n");
}

#[test]
fn json_has_a_line_for_each_line_and_for_each_op() {
    let expected = r#"{"version":1,"format":"puppet","options":{},"value":[
 {"name":"row","args":[7],"named":{"pad":9},"items":[
  {"name":"name","args":["Amy",1]},
  {"name":"far","args":[1,2]}]},
 {"name":"rest","args":["0102AB"]}
],"ops":[
 {"table":"moves","name":"jump","offset":2},
 {"table":"moves","name":"walk","offset":2}
]}
"#;
    assert_eq!(shown(describe).json(), expected);
}

#[test]
fn the_survey_counts_ops_opaque_bytes_warnings_and_programs() {
    let document = shown(describe);
    let survey = document.survey();
    assert_eq!(survey.ops, [(TABLE.op(1), 2), (TABLE.op(0), 2)]);
    assert_eq!((survey.opaque_bytes, &survey.programs[..]), (1 + 3, &["seven".to_owned()][..]));
    let warnings: Vec<_> = survey.warnings.iter().map(|w| (w.offset, &*w.message)).collect();
    assert_eq!(warnings, [(6, "odd")]);
    assert_eq!(document.tree(Site::alone()).survey, survey);
}

#[test]
fn the_tree_has_the_lines_bytes_and_marks_of_each_node_and_field() {
    let tree = shown(describe).tree(Site::alone());
    let mut seen = Vec::new();
    tree.walk(&mut |parents, node| {
        let Node { name, text, lines, span, mark, .. } = node;
        let (depth, title) = (parents.len(), node.title());
        seen.push(format!("{depth} {name} ({title}) `{text}` {lines:?} {span:?} {mark:?}"));
        let fields = node.fields.iter();
        seen.extend(fields.map(|f| format!("{}={} {:?} {:?}", f.name, f.text, f.span, f.mark)));
    });
    let expected = [
        "0 row count (row count) `` 1..1 0..2 Derived",
        "0 row (table row 7) `row 7 pad=9` 1..5 2..12 Meaning",
        "id=7 2..3 Meaning",
        "length=\"\" 3..4 Derived",
        "flags=0 4..5 Spelling",
        "pad=9 5..6 Junk",
        "1 name (name) `name \"Amy\" 1` 2..3 6..11 Meaning",
        "text=\"Amy\" 7..10 Meaning",
        "rest=1 10..11 Opaque",
        "1 far (far) `far.1.2` 3..4 11..12 Meaning",
        "a=1 0..1 Meaning",
        "b=2 0..0 Meaning",
        "0 rest (rest) `rest 0102AB` 5..6 12..15 Opaque",
        "bytes=0102AB 0..0 Meaning",
    ];
    assert_eq!(seen, expected);
    let row = &tree.nodes[1];
    assert_eq!((row.op, row.program.as_deref()), (Some(TABLE.op(1)), Some("seven")));
    assert_eq!(row.fields[0].meaning.as_deref(), Some("07"));
}

#[test]
fn an_offset_leads_to_the_smallest_thing_that_holds_it() {
    let tree = shown(describe).tree(Site::alone());
    let at = |offset| tree.locate(offset).unwrap().to_string();
    let quickly_at = |offset| tree.locate_by_span(offset).unwrap().to_string();
    assert_eq!(at(0), "table row 7 > `far.1.2`, field a");
    assert_eq!(quickly_at(0), "row count");
    assert_eq!(at(2), "`row 7 pad=9`, field id");
    assert_eq!(at(6), "table row 7 > `name \"Amy\" 1`");
    assert!((1..15).all(|offset| at(offset) == quickly_at(offset)));
    assert!(tree.locate_by_span(15).is_none());
}

#[test]
fn seeking_lists_bytes_out_of_order_and_ops_stay_in_file_order() {
    let document = shown(|out| {
        out.seek(5);
        out.line("b").op(TABLE.op(1)).size(2);
        assert_eq!(out.cursor(), 7);
        out.seek(0);
        out.line("a").op(TABLE.op(0)).size(5);
    });
    assert_eq!(document.survey().ops, [(TABLE.op(0), 0), (TABLE.op(1), 5)]);
    let spans: Vec<_> = document.tree(Site::alone()).nodes.into_iter().map(|n| n.span).collect();
    assert_eq!(spans, [5..7, 0..5]);
}

#[test]
fn each_kind_of_value_is_spelt_so_that_it_reads_back() {
    const EXACT: i64 = 1 << 53;
    let document = shown(|out| {
        let mut line = |value: Atom<'_>| _ = out.line("v").arg("", value);
        [EXACT - 1, -EXACT].map(Atom::Int).into_iter().for_each(&mut line);
        [Atom::Hex(0xAB, 4), Atom::Hex(EXACT as u64, 1), Atom::Bytes(&[])]
            .into_iter()
            .for_each(&mut line);
        [true, false].map(Atom::from).into_iter().for_each(&mut line);
        ["", "a~!", "a b", "a/b", "a=b", "\\", "é\u{202E}"]
            .map(Atom::Word)
            .into_iter()
            .for_each(&mut line);
        line(format_args!("{}-{}", 1, "a".to_owned()).into());
        line(format_args!("{};\"", "a".to_owned()).into());
        [&b"\x7F\t\\"[..], b"\xE9", b"\x81"].map(Atom::Text).into_iter().for_each(&mut line);
    });
    let expected = [
        ("9007199254740991", json!(EXACT - 1)),
        ("-9007199254740992", json!("-9007199254740992")),
        ("0x00AB", json!(0xAB)),
        ("0x20000000000000", json!("0x20000000000000")),
        (r#""""#, json!("")),
        ("yes", json!("yes")),
        ("no", json!("no")),
        (r#""""#, json!("")),
        ("a~!", json!("a~!")),
        (r#""a b""#, json!("a b")),
        (r#""a/b""#, json!("a/b")),
        (r#""a=b""#, json!("a=b")),
        ("\\", json!("\\")),
        (r#""é\u{202E}""#, json!("é\u{202E}")),
        ("1-a", json!("1-a")),
        (r#""a;\"""#, json!("a;\"")),
        (r#""\x7F\t\\""#, json!("\x7F\t\\")),
        (r#""é""#, json!("é")),
        (r#""\x81""#, json!("\u{81}")),
    ];
    let (text, json) = (body(&document), json_of(&document));
    let values = json["value"].as_array().unwrap().iter().map(|line| line["args"][0].clone());
    assert_eq!(text.lines().map(|line| &line[2..]).zip(values).collect::<Vec<_>>(), expected);
}

#[test]
fn plain_bytes_take_32_to_a_line_and_fold_from_32_equal_ones() {
    let document = shown(|out| {
        out.blob("none", &[], Mark::Junk);
        out.blob("a", &[&[7; 31][..], &[8; 2]].concat(), Mark::Junk);
        out.blob("b", &[&[7; 32][..], &[8; 67], &[9]].concat(), Mark::Junk);
        out.blob("c", &vec![0; limits::RUN_BYTES + 1], Mark::Junk);
    });
    let (sevens, most) = ("07".repeat(31), limits::RUN_BYTES);
    let expected = format!(
        "a {sevens}08\na 08\nb 07 times=32\nb 08 times=67\nb 09\nc 00 times={most}\nc 00\n"
    );
    assert_eq!(body(&document), expected);
    assert_eq!(document.survey().opaque_bytes, 0);
}
