//! Scripts as a format: their listing, their functions as parts, and a trace with no object.

use super::handlers::shown;
use super::{decoded, inserted, lines_of, relisted, warnings};
use opproof_base::Site;
use opproof_base::trace::Scenario;

const SCRIPT: &[u8] =
    b"# top\r\nX = '#'  # one\r\n\r\ndef f(npc, amount):\r\n\treturn amount + 1\r\n\r\nY = 1";

#[test]
fn the_listing_tells_code_from_comments() {
    let expected =
        r##"line_end crlf|comment "# top"|code "X = '#'" after="  # one"|blank|function f {|"##
            .to_owned()
            + r#"code "def f(npc, amount):"|code "\treturn amount + 1"|}|blank|code "Y = 1" end=none"#;
    let document = decoded("toee-py", SCRIPT).unwrap();
    assert_eq!((lines_of(&document), document.survey().opaque_bytes), (expected, 0));
}

#[test]
fn a_script_that_python_refuses_is_opaque() {
    let document = decoded("toee-py", b"x = 1\nif x\n").unwrap();
    assert_eq!(document.survey().opaque_bytes, 9);
    assert!(warnings(&document)[0].starts_with("6: Python cannot read the script"));
}

#[test]
fn a_function_can_be_replaced_or_added() {
    let part = relisted("toee-py", SCRIPT, Some("f"));
    let whole =
        |part: &str| inserted("toee-py", SCRIPT, part).map(|own| String::from_utf8(own).unwrap());
    let text = std::str::from_utf8(SCRIPT).unwrap();
    assert_eq!(whole(&part.replace("+ 1", "+ 2")).unwrap(), text.replace("+ 1", "+ 2"));
    let renamed = part.replace("def f", "def g");
    let added = format!("{text}\r\ndef g(npc, amount):\r\n\treturn amount + 1\r\n");
    assert_eq!(whole(&renamed.replace("part=f", "part=g")).unwrap(), added);
    assert!(whole(&renamed).is_err() && whole(&format!("{part}code \"Z = 1\"\n")).is_err());
}

#[test]
fn any_function_can_be_traced_with_answers_for_its_parameters() {
    let scenario = Scenario::parse("select = 'f'\nanswers.amount = 4").unwrap();
    let trace = decoded("toee-py", SCRIPT).unwrap().trace(&scenario, Site::alone()).unwrap();
    assert_eq!(shown(&trace, "returns"), "returns value=5");
}
