//! JUnit XML: a suite for each format, and a test for each case.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::Result;
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::escape::xml_text;
use super::problem::Problem;
use crate::conformance::Results;

/// The suite of the problems that belong to no case.
const WHOLE_RUN: &str = "whole-run";

/// Stored results can hold any number, and the sum of their times must not overflow.
const LONGEST_SECONDS: f64 = 1e9;

/// The results as a JUnit document.
pub(crate) fn junit(results: &Results) -> Result<String> {
    let mut suites: BTreeMap<&str, Vec<TestCase>> = BTreeMap::new();
    let mut add = |suite, name: &str, status, seconds| {
        let mut test = TestCase::new(xml_text(name), status);
        test.set_classname(xml_text(suite)).set_time(duration(seconds));
        suites.entry(suite).or_default().push(test);
    };
    for case in &results.cases {
        let status = match Problem::of_case(case) {
            Some(problem) => failure(&problem),
            None if case.is_known_failure() => {
                TestCaseStatus::skipped().set_message("known failure").clone()
            }
            None => TestCaseStatus::success(),
        };
        add(&case.format, &case.path, status, results.seconds_of(case));
    }
    for problem in Problem::of_run(results) {
        add(WHOLE_RUN, &problem.name, failure(&problem), 0.0);
    }

    let mut report = Report::new("opproof");
    report.set_time(duration(results.timing.get("seconds").copied().unwrap_or_default()));
    for (name, tests) in suites {
        let mut suite = TestSuite::new(xml_text(name));
        suite.set_time(tests.iter().filter_map(|test| test.time).sum()).add_test_cases(tests);
        report.add_test_suite(suite);
    }
    Ok(report.to_string()?)
}

fn failure(Problem { kind, message, details, .. }: &Problem<'_>) -> TestCaseStatus {
    let lines: Vec<_> = std::iter::once(message).chain(details).map(|l| xml_text(l)).collect();
    let mut status = TestCaseStatus::non_success(NonSuccessKind::Failure);
    status.set_type(xml_text(kind)).set_message(&lines[0]).set_description(lines.join("\n"));
    status
}

fn duration(seconds: f64) -> Duration {
    Duration::try_from_secs_f64(seconds.min(LONGEST_SECONDS)).unwrap_or_default()
}
