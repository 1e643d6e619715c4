//! JUnit XML: a suite for each format, and a test for each case.

use std::collections::BTreeMap;
use std::fmt::Write;

use super::escape::markup;
use super::problem::Problem;
use crate::conformance::Results;

/// The suite of the problems that belong to no case.
const WHOLE_RUN: &str = "whole-run";

struct Test<'r> {
    name: String,
    problem: Option<Problem<'r>>,
    /// Whether it is a known failure of another tool.
    is_skipped: bool,
}

/// The results as a JUnit document.
pub(crate) fn junit(results: &Results) -> String {
    let mut suites: BTreeMap<&str, Vec<Test<'_>>> = BTreeMap::new();
    for case in &results.cases {
        let (problem, is_skipped) = (Problem::of_case(case), case.is_known_failure());
        let test = Test { name: case.path.clone(), problem, is_skipped };
        suites.entry(&case.format).or_default().push(test);
    }
    for problem in Problem::of_run(results) {
        let test = Test { name: problem.name.clone(), problem: Some(problem), is_skipped: false };
        suites.entry(WHOLE_RUN).or_default().push(test);
    }

    let seconds = results.timing.get("seconds").copied().unwrap_or_default();
    let mut xml = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n".to_owned();
    let all = counts(suites.values().flatten());
    _ = writeln!(xml, r#"<testsuites name="opproof" {all} time="{seconds:.3}">"#);
    for (suite, tests) in &suites {
        let suite = markup(suite);
        let (counts, skipped) =
            (counts(tests.iter()), tests.iter().filter(|t| t.is_skipped).count());
        _ = writeln!(xml, r#"  <testsuite name="{suite}" {counts} skipped="{skipped}">"#);
        tests.iter().for_each(|test| write_test(test, &suite, &mut xml));
        xml += "  </testsuite>\n";
    }
    xml + "</testsuites>\n"
}

fn counts<'t>(tests: impl Iterator<Item = &'t Test<'t>> + Clone) -> String {
    let failures = tests.clone().filter(|test| test.problem.is_some()).count();
    format!(r#"tests="{}" failures="{failures}" errors="0""#, tests.count())
}

fn write_test(test: &Test<'_>, suite: &str, xml: &mut String) {
    _ = write!(xml, r#"    <testcase classname="{suite}" name="{}""#, markup(&test.name));
    let Some(Problem { kind, message, details, .. }) = &test.problem else {
        let known = "><skipped message=\"known failure\"/></testcase>\n";
        return xml.push_str(if test.is_skipped { known } else { "/>\n" });
    };
    let (kind, message) = (markup(kind), markup(message));
    _ = write!(xml, ">\n      <failure type=\"{kind}\" message=\"{message}\">{message}");
    details.iter().for_each(|line| _ = write!(xml, "\n{}", markup(line)));
    xml.push_str("</failure>\n    </testcase>\n");
}
