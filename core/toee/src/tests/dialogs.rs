//! Reading, listing and drawing dialogs.

use super::{check_refused_at, decoded, lines_of, parsed, warnings};
use crate::testing::registry;
use opproof_base::laws::{self, Case};
use opproof_base::trace::Scenario;
use opproof_base::{ErrorKind, Options, Site};

const DLG: &str = "toee-dlg";

/// The listing of a file that obeys the laws, with its lines joined by `|`.
#[track_caller]
fn listed(file: &[u8]) -> String {
    let (registry, options) = (registry(), Options::default());
    assert_eq!(
        laws::check(&Case::new(registry.find(DLG).unwrap(), file, &options)).violation,
        None
    );
    lines_of(&decoded(DLG, file).unwrap())
}

/// The names of a file's ops, which are those of the lines that load.
fn ops(file: &str) -> String {
    listed(file.as_bytes());
    let ops = decoded(DLG, file.as_bytes()).unwrap().survey().ops;
    Vec::from_iter(ops.iter().map(|(op, _)| op.name())).join(" ")
}

#[test]
fn each_field_has_its_name() {
    for (file, expected) in [
        ("{1}{Hi.}{Hi.}{}{}{}{}", r#"npc_line 1 "Hi.""#),
        (
            "{1}{Sir.}{Madam.}{}{7}{2}{f()}",
            r#"npc_line 1 "Sir." female="Madam." speech="7" goto=2 effect="f()""#,
        ),
        ("{1}{Sir.}{}{}{}{}{}", r#"npc_line 1 "Sir." female="""#),
        ("{2}{Yes.}{}{1}{}{}{}", r#"reply 2 "Yes.""#),
        (
            "{2}{Yes.}{x}{8}{a}{0}{b}",
            r#"reply 2 "Yes." female="x" min_int=8 test="a" goto=0 effect="b""#,
        ),
        ("{2}{Ya.}{}{-7}{}{-10}{}", r#"reply 2 "Ya." max_int=7 goto=-10"#),
        (
            "{02}{}{}{ 8x}{}{ }{}",
            r#"reply 2 "" min_int=8 goto=0 key_spelling="02" int_spelling=" 8x" goto_spelling=" ""#,
        ),
        (
            "{2}{}{}{-9999999999}{}{}{}",
            r#"reply 2 "" max_int=2147483648 int_spelling="-9999999999""#,
        ),
    ] {
        assert_eq!(listed(format!("{file}\n").as_bytes()), expected);
    }
}

#[test]
fn all_between_the_fields_is_kept() {
    let file = b"\xEF\xBB\xBF// {0}{no line}\r\n\r\n\r\n\t{1}{a{\n}}{\xE9}{}{}{}{} // b\n{2}{}{}{1}{}{}{} {3}\r\n{}{}{1}{}{}{}";
    let expected = [
        "line_end crlf",
        r#"ignored "ï»¿// {0}{no line}""#,
        "blank 2",
        r#"npc_line 1 "a{\n" female="é" before="\t" before_female="}" after=" // b" end=lf"#,
        r#"reply 2 "" end=joined"#,
        r#"reply 3 "" before=" " before_text="\r\n" end=none"#,
    ];
    assert_eq!(listed(file), expected.join("|"));
    assert_eq!(listed(b""), "");
    assert_eq!(listed(&[b'\n'; 256]), "blank 255|blank");
}

#[test]
fn only_the_first_slash_of_a_text_line_starts_a_comment() {
    let line = "{1}{}{}{}{}{}{}";
    for (before, expected) in [
        ("//", ""),
        ("a // b", ""),
        ("a/b //", "npc_line"),
        ("/", "npc_line"),
        ("//\n", "npc_line"),
    ] {
        assert_eq!(ops(&format!("{before}{line}")), expected, "{before}");
    }
    assert_eq!(ops("{1}{http://a}{}{}{}{}{}"), "npc_line");
    assert_eq!(ops("{1}{}{} // {x}\n{}{}{}{}"), "npc_line");
}

#[test]
fn loading_stops_for_good_and_keeps_the_earlier_lines() {
    let good = "{1}{}{}{}{}{}{}\n";
    for (bad, cause) in [
        ("{2}{}{}{0}{}{}{}\n{3}{}{}{}{}{}{}", "the fourth field is `0`"),
        ("{2}{}{}{ }{}{}{}\n{3}{}{}{}{}{}{}", "the fourth field is ` `"),
        ("{2}{}{}{}{}{#3}{}\n{3}{}{}{}{}{}{}", "the goto starts with `#`"),
        ("{2}{}{}{1}{}{}{", "a `{` is never closed"),
        ("{2}{}{}{1}{}{}\n", "the file ends after 6 of the line's 7 fields"),
    ] {
        let file = format!("{good}{bad}");
        assert_eq!(ops(&file), "npc_line");
        let warnings = warnings(&decoded(DLG, file.as_bytes()).unwrap());
        let expected = format!("{}: loading stops here: {cause}", good.len());
        assert!(matches!(&warnings[..], [only] if only.starts_with(&expected)), "{warnings:?}");
    }
    assert_eq!(ops("{2}{}{}{1}{}{ #}{}"), "reply min_int goto_end");
}

#[test]
fn a_file_in_utf_16_is_named_as_such() {
    for to_bytes in [u16::to_le_bytes, u16::to_be_bytes] {
        let text = "\u{FEFF}{1}{Hi.}{Hi.}{}{}{}{}\r\n".encode_utf16();
        assert!(listed(&Vec::from_iter(text.flat_map(to_bytes))).contains("saved as UTF-16"));
    }
}

#[test]
fn a_code_depends_on_the_speaker_and_on_what_follows_it() {
    let code = |text: &str, bound: &str| {
        ops(&format!("{{1}}{{{text}}}{{}}{{{bound}}}{{}}{{5}}{{}}"))
            .replace("reply min_int goto", "reply")
    };
    assert_eq!(code("e:", "1"), "reply stock_e");
    assert_eq!(code("E: Bye.", "1"), "reply");
    assert_eq!(code("b:Show me.", "1"), "reply barter");
    assert_eq!(code("G:", "1"), "reply");
    assert_eq!(code("G:", ""), "npc_line greeting");
    assert_eq!(code("E:", ""), "npc_line");
    assert_eq!(code("R:", ""), "npc_line goto rumour");
    assert_eq!(code("@pcname@ @npcname@", ""), "npc_line pcname npcname");
}

#[test]
fn an_edited_listing_gives_the_file_that_it_reads_as() {
    for (listing, expected) in [
        (
            r#"npc_line 1 "Hi." end=none|reply 2 E: goto=0"#,
            "{1}{Hi.}{Hi.}{}{}{}{}\n{2}{E:}{}{1}{}{0}{}\n",
        ),
        (r#"line_end crlf|ignored "//" end=none|blank"#, "//\r\n\r\n"),
        (r#"reply 3 a key_spelling="02" max_int=7 int_spelling="7""#, "{3}{a}{}{-7}{}{}{}\n"),
        (r#"unloaded "{1}{a}{b}{}" end=none|unloaded "{}{}{}""#, "{1}{a}{b}{}\n{}{}{}\n"),
    ] {
        assert_eq!(parsed(DLG, listing).encode(), expected.as_bytes(), "{listing}");
    }
}

#[test]
fn a_listing_that_would_load_as_something_else_is_refused() {
    let refused = |listing, kind, cause| check_refused_at(DLG, listing, kind, cause);
    refused(r#"npc_line 1 "^a}""#, ErrorKind::Value, "cannot hold `}`");
    refused("reply 1 a min_int=^0", ErrorKind::Range, "from 1");
    refused("reply 1 a min_int=^2147483648", ErrorKind::Range, "from 1");
    refused("reply 1 a min_int=8 max_int=^9", ErrorKind::Value, "only one bound");
    refused("npc_line 1 a test=^b", ErrorKind::Syntax, "no place for `test=`");
    refused(r##"reply 1 a goto=0 goto_spelling="^#""##, ErrorKind::Value, "stop the loading");
    refused(r#"reply 1 a before_text="^//""#, ErrorKind::Value, "make a comment");
    refused(r#"ignored "^{""#, ErrorKind::Value, "start a field");
    refused(r#"^ignored "//" end=joined"#, ErrorKind::Value, "joined");
    refused(r#"unloaded "{"|^reply 1 a"#, ErrorKind::Value, "loads no further");
    refused("blank ^0", ErrorKind::Syntax, "from 1 to 255");
}

#[test]
fn the_graph_follows_keys_and_not_the_file() {
    let file = "{10}{B}{B}{}{}{}{}\n{3}{c}{}{-7}{x}{99}{}\n{1}{A}{A}{}{}{}{}\n{2}{b}{}{1}{}{10}{}\n\
                {11}{d}{}{1}{}{0}{}\n";
    let document = decoded(DLG, file.as_bytes()).unwrap();
    let flow = document.flow(&Scenario::default(), Site::alone()).unwrap();
    let edges = flow.nodes.iter().flat_map(|node| {
        node.next.iter().map(|(to, label)| format!("{}>{} {label}", node.at, flow.nodes[*to].at))
    });
    assert_eq!(Vec::from_iter(edges), ["1>2 ", "1>3 Int <= 7, x", "2>10 ", "3>99 ", "10>11 "]);
    assert_eq!(flow.entries, [("start".to_owned(), 0)]);
    assert!(flow.nodes.last().unwrap().is_end);
}
