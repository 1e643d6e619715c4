//! `opproof report`, JUnit and annotations.

mod common;

use common::{OPPROOF, Ran, Sandbox};
use serde_json::{Value, json};

/// Text that means something in HTML, Markdown, XML, annotations and a terminal.
const AWKWARD: &str = "<b>&\"]]>`|%,:\n::error::\x1b[2J\u{FFFF}";

/// A folder `mod` with cases of several formats, one that fails, and files that are skipped.
fn mod_folder() -> Sandbox {
    let sandbox = Sandbox::new();
    for format in ["zanzarah-script", "zanzarah-aed", "terranigma-script"] {
        sandbox.run(&format!("generate {format} --count 9 -o mod/{format}")).exits(0);
    }
    sandbox.write("mod/cut.aed", "cut").write("mod/a.txt", "").write("mod/b.txt", "");
    sandbox
}

fn untimed(ran: Ran) -> Value {
    let mut results = ran.json();
    results.as_object_mut().unwrap().remove("timing");
    results
}

/// Results with only the keys of the contract. A case is its path, its failure and its opaque bytes.
fn results(cases: &[(&str, Option<&str>, usize)], traced: &[&str]) -> Value {
    let case = |&(path, failure, opaque): &(&str, Option<&str>, usize)| {
        let status = if failure.is_some() { "failed" } else { "passed" };
        let failure =
            failure.map(|message| json!({"law": "bytes", "offset": 3, "message": message}));
        json!({"path": path, "format": "zanzarah-aed", "status": status, "bytes": 99,
               "opaque_bytes": opaque, "failure": failure})
    };
    let marks = |row| if traced.contains(&row) { json!(["traced"]) } else { json!([]) };
    json!({
        "version": 1, "totals": {"passed": 0, "failed": 0, "skipped": 2}, "coverage": {},
        "cases": cases.iter().map(case).collect::<Vec<_>>(),
        "rows": {"zanzarah-commands": {"say": marks("say"), "exit": marks("exit"), "goto": marks("goto")}},
    })
}

fn shard(index: usize, count: usize, path: &str) -> Value {
    let mut shard = results(&[(path, None, 0)], &[]);
    shard["shard"] = json!({"index": index, "count": count});
    shard
}

fn saved(files: &[(&str, Value)]) -> Sandbox {
    let sandbox = Sandbox::new();
    files.iter().for_each(|(name, json)| _ = sandbox.write(name, json.to_string()));
    sandbox
}

#[test]
fn four_shards_merge_into_the_unsharded_run_whatever_the_jobs() {
    let sandbox = mod_folder();
    let whole = untimed(sandbox.run("conformance mod --json --jobs 1").exits(1));
    assert_eq!(whole["totals"], json!({"passed": 27, "failed": 1, "skipped": 2}));
    assert_eq!(untimed(sandbox.run("conformance mod --json --jobs 8")), whole);
    for index in 1..=4 {
        sandbox.run(&format!("conformance mod --json --shard {index}/4 -o {index}.json"));
    }
    assert_eq!(untimed(sandbox.run("report 3.json 1.json 4.json 2.json --json").exits(1)), whole);
    sandbox.run("report 1.json 2.json 3.json 4.json").prints("FAILED: 27 passed, 1 failed");
}

#[test]
fn the_gate_and_orphans_are_judged_once_the_shards_are_merged() {
    let mut shards = [("1", shard(1, 2, "a")), ("2", shard(2, 2, "b"))];
    saved(&shards).run("report 1 2").exits(0);
    for (_, shard) in &mut shards {
        (shard["gate"], shard["orphans"]) = (json!([]), json!(["snapshots/old.snap"]));
    }
    let sandbox = saved(&shards);
    let ran = sandbox.run("report 1 2 --junit out.xml").exits(1).prints("`say` lacks a round trip");
    assert_eq!(ran.stdout.matches("snapshots/old.snap").count(), 1);
    assert!(sandbox.text("out.xml").contains("zanzarah-commands/say"));
}

#[test]
fn shards_that_make_no_whole_run_are_refused() {
    let sandbox = saved(&[
        ("1", shard(1, 3, "a")),
        ("2", shard(2, 3, "b")),
        ("3", shard(3, 3, "c")),
        ("other-count", shard(3, 4, "c")),
        ("other-run", shard(3, 3, "a")),
        ("vast", shard(1, usize::MAX, "a")),
        ("whole", results(&[], &[])),
        ("newer", json!({"version": 2})),
        ("trace", json!({"version": 1, "steps": []})),
    ]);
    sandbox.run("report 1 2 3").exits(0);
    for (files, cause) in [
        ("1 3", "shard 2/3 is missing"),
        ("2", "shards 1/3, 3/3 are missing"),
        ("1 2 2 3", "shard 2/3 is repeated"),
        ("1 2 other-count", "shard 3/4 is not one of 3"),
        ("1 2 other-run", "different runs"),
        ("vast", "and more are missing"),
        ("1 2 3 whole", "whole: this is a whole run"),
        ("whole --base 1", "missing"),
        ("newer", "this is version 2"),
        ("trace", "trace: this is not the JSON of `conformance`"),
    ] {
        let ran = sandbox.run(&format!("report {files}")).exits(1).complains(cause);
        assert_eq!(ran.stdout, "");
    }
    sandbox.run("report absent").exits(2);
}

#[test]
fn a_comparison_says_what_broke_what_was_fixed_and_what_was_gained() {
    let old =
        [("breaks", None, 0), ("heals", Some("x"), 0), ("gone", Some("x"), 0), ("o", None, 9)];
    let new = [("breaks", Some("lost"), 0), ("heals", None, 0), ("fresh", None, 0), ("o", None, 4)];
    let runs = [("old", results(&old, &["goto"])), ("new", results(&new, &["say", "exit"]))];
    let markdown = saved(&runs).run("report new --base old").exits(1).stdout;
    let expected = [
        "| **3 (+1)** | **1 (-1)** | 2 |",
        "### Newly failing (1)\n\n- `breaks`: `law bytes, offset 3 (0x3): lost`",
        "### Fixed (1)\n\n- `heals`",
        "no longer run (1)\n\n- `gone`",
        "| `zanzarah-commands` | 3 | 0 | **2 (+1)** | 0 | 0 |",
        "lost *traced*: `goto`",
        "gained *traced*: `exit`, `say`",
        "| `zanzarah-aed` | **4 (-5)** |\n| `o` | **4 (-5)** |",
    ];
    let places =
        expected.map(|part| markdown.find(part).unwrap_or_else(|| panic!("{part}\n{markdown}")));
    assert!(places.is_sorted(), "{markdown}");
}

#[test]
fn thousands_of_failures_fit_into_a_comment_with_generated_cases_last() {
    let paths: Vec<_> = (0..3_000).map(|index| format!("generated/{index}")).collect();
    let message = "long ".repeat(100);
    let paths = paths.iter().map(String::as_str).chain(["mod/real.aed"]);
    let cases: Vec<_> = paths.map(|path| (path, Some(&*message), 0)).collect();
    let sandbox = saved(&[("old", results(&[], &[])), ("new", results(&cases, &[]))]);
    let ran = sandbox.run("report new --base old").prints("(3001)\n\n- `mod/real.aed`");
    assert!(ran.prints("more are left out").stdout.len() < 65_536);
}

#[test]
fn junit_has_a_suite_for_each_format_and_the_failure() {
    let sandbox = mod_folder();
    sandbox.run("conformance mod --junit reports/junit.xml").exits(1);
    let xml = sandbox.text("reports/junit.xml");
    let document = roxmltree::Document::parse(&xml).unwrap();
    let all = |tag: &'static str| document.descendants().filter(move |node| node.has_tag_name(tag));
    let counts = |node: roxmltree::Node<'_, '_>| {
        ["name", "tests", "failures"].map(|name| node.attribute(name).unwrap()).join(" ")
    };
    assert_eq!(counts(document.root_element()), "opproof 28 1");
    let suites: Vec<_> = all("testsuite").map(counts).collect();
    assert_eq!(suites, ["terranigma-script 9 0", "zanzarah-aed 10 1", "zanzarah-script 9 0"]);
    assert_eq!(all("testcase").count(), 28);
    let mut timed = all("testsuite").chain(all("testcase"));
    assert!(timed.all(|node| node.attribute("time").unwrap().parse::<f64>().is_ok()));
    let failure = all("failure").next().unwrap();
    assert_eq!(failure.parent().unwrap().attribute("name"), Some("mod/cut.aed"));
    assert!(failure.text().unwrap().contains("rerun: opproof conformance mod/cut.aed"));
}

fn on_github(sandbox: &Sandbox, line: &str) -> Ran {
    Ran::of(sandbox.command(OPPROOF).env("GITHUB_ACTIONS", "true").args(line.split(' ')), b"")
}

#[test]
fn annotations_appear_only_on_github_and_leave_the_json_whole() {
    let sandbox = Sandbox::new();
    (0..12).for_each(|index| _ = sandbox.write(format!("mod/{index}.aed"), "cut"));
    assert!(!sandbox.run("conformance mod").stderr.contains("::error"));
    let ran = on_github(&sandbox, "conformance mod --json");
    let ran = ran.complains("::error file=mod/0.aed,title=opproof expect::");
    let ran = ran.complains("3 more problems");
    assert_eq!((ran.stderr.lines().count(), &ran.json()["totals"]["failed"]), (10, &json!(12)));
}

#[test]
fn awkward_names_and_messages_stay_text_everywhere() {
    let failed = results(&[(AWKWARD, Some(AWKWARD), 0)], &[]);
    let sandbox = saved(&[("old", results(&[], &[])), ("new", failed)]);
    let shown = "<b>&\"]]>`|%,:\\n::error::\\u{1b}[2J";

    let ran = on_github(&sandbox, "report new --base old --junit out.xml");
    let ran = ran.prints(&format!("- `` {shown}\u{FFFF} ``: `` law"));
    let ran = ran.complains("file=<b>&\"]]>`|%25%2C%3A\\n%3A%3Aerror%3A%3A\\u{1b}[2J");
    assert_eq!(ran.stderr.lines().count(), 1);

    let xml = sandbox.text("out.xml");
    let document = roxmltree::Document::parse(&xml).unwrap();
    let case = document.descendants().find(|node| node.has_tag_name("testcase")).unwrap();
    assert_eq!(case.attribute("name"), Some(&*format!("{shown}\\u{{ffff}}")));
    sandbox.run("report new").prints(shown);
}
