//! The page of `--html`, in headless Chromium.

mod common;

use common::{Ran, Sandbox, has_tool};
use serde_json::{Value, json};

const FLAGS: &str = "--headless --disable-gpu --disable-quic --no-first-run --disable-sync \
    --disable-background-networking --disable-component-update --dump-dom";

/// What `tests/html.js` sees in `page.html`.
fn visit(sandbox: &Sandbox) -> Option<Value> {
    let mut chromium = has_tool("chromium").then(|| sandbox.command("chromium"))?;
    let driver = format!("<script>{{\n{}}}</script></body>", include_str!("html.js"));
    sandbox.write("driven.html", sandbox.text("page.html").replace("</body>", &driver));
    // GitHub's Ubuntu runners forbid the user namespaces that Chromium's sandbox is made of.
    let lacks_sandbox = is_root(sandbox) || std::env::var_os("GITHUB_ACTIONS").is_some();
    chromium.args(FLAGS.split_whitespace()).args(lacks_sandbox.then_some("--no-sandbox"));
    chromium.arg(format!("--user-data-dir={}", sandbox.path("profile").display()));
    let ran = Ran::of(chromium.arg(sandbox.path("driven.html")), b"").exits(0).prints("</output>");
    let bytes = ran.stdout.split_once("<output>")?.1.split_once("</output>")?.0.split(',');
    let bytes: Vec<u8> = bytes.map(|byte| byte.parse::<u8>().unwrap()).collect();
    Some(serde_json::from_slice(&bytes).unwrap())
}

/// Chromium does not start as root with its sandbox.
#[cfg(unix)]
fn is_root(sandbox: &Sandbox) -> bool {
    std::os::unix::fs::MetadataExt::uid(&sandbox.path("page.html").metadata().unwrap()) == 0
}

#[cfg(not(unix))]
fn is_root(_: &Sandbox) -> bool {
    false
}

#[test]
fn the_grid_shows_a_rows_layout_listing_and_trace_and_works_by_keyboard() {
    let sandbox = Sandbox::new();
    sandbox.assemble("mod/delay.zzs", "zanzarah-script", "delay.4321\nexit");
    sandbox.write("mod/opproof.toml", "[[files]]\nglob = '*.zzs'\nsource = 'written'");
    sandbox.write("mod/wrong.aed", b"\x02\0\0\0no");
    sandbox.run("conformance mod --html page.html").exits(1);
    let Some(seen) = visit(&sandbox) else { return };

    let tables = opproof::core::registry().tables();
    assert_eq!(seen["cells"], tables.iter().map(|table| table.rows().len()).sum::<usize>());
    assert_eq!(seen["verdict"], "FAILED: 1 passed, 1 failed, 0 skipped");
    assert_eq!(seen["row"]["classes"], "cell round_tripped traced modelled ");
    let commands = tables.iter().find(|table| table.name() == "zanzarah-commands").unwrap();
    let delay = commands.rows().iter().find(|row| row.name == "delay");
    assert_eq!(seen["row"]["blocks"][0], *delay.unwrap().layout);
    assert_eq!(seen["row"]["marked"][0], "delay.4321");
    assert!(seen["row"]["marked"][1].as_str().unwrap().contains("delay 4321"));
    assert_eq!([&seen["movesRight"], &seen["followsFocus"]], [true, true]);
    assert_eq!(seen["filteredCells"], json!(["delay"]));
    assert_eq!(
        (&seen["failures"], &seen["markedBytes"]),
        (&json!(["mod/wrong.aed"]), &json!(["02"]))
    );
    assert_ne!(seen["backgrounds"][0], seen["backgrounds"][1]);
    assert_eq!(seen["requests"], 0);
}

#[test]
fn ten_thousand_cases_are_drawn_a_page_at_a_time_and_their_text_stays_text() {
    let awkward = "</script><img src=x><!--<b>\x1b";
    let case = |path: &str, status| json!({"path": path, "format": "f", "status": status, "bytes": 1, "opaque_bytes": 0});
    let mut cases: Vec<_> = (0..10_000).map(|n| case(&format!("case-{n}"), "passed")).collect();
    let listing = json!({"lines": ["before", awkward], "marked": 1});
    let excerpt =
        json!({"listing": listing, "offset": 17, "start": 16, "bytes": "a0a1a2", "actual": "a0b1"});
    cases.push(case(awkward, "failed"));
    cases[10_000]["failure"] = json!({"law": "bytes", "offset": 17, "message": awkward, "diff": awkward, "excerpt": excerpt});
    let totals = json!({"passed": 0, "failed": 0, "skipped": 0});
    let run = json!({"version": 1, "totals": totals, "cases": cases, "coverage": {}, "rows": {}});
    let sandbox = Sandbox::new();
    sandbox.write("run.json", run.to_string()).run("report run.json --html page.html").exits(1);
    let Some(seen) = visit(&sandbox) else { return };

    assert_eq!([&seen["drawnCases"], &seen["drawnAfterMore"], &seen["injected"]], [100, 200, 0]);
    assert_eq!(seen["filteredCases"], json!(["case-9999"]));
    let shown = json!(["</script><img src=x><!--<b>\\u{1b}"]);
    assert_eq!([&seen["failures"], &seen["markedLines"]], [&shown, &shown]);
    assert_eq!(seen["markedBytes"], json!(["a1", "b1"]));
    // With no case to take it from, the example comes from the built-in ones.
    assert_eq!(seen["row"]["marked"].as_array().unwrap().len(), 2);
}

#[test]
fn the_page_holds_the_contents_of_real_files_only_if_they_failed() {
    let sandbox = Sandbox::new();
    let actor = "ModelFilename_Body \"private-model\"";
    sandbox.assemble("mod/good.aed", "zanzarah-aed", actor);
    sandbox.assemble("mod/good.zzs", "zanzarah-script", "delay.987654\nraw \"private-line\"");
    sandbox.write("mod/bad.aed", b"\x02\0\0\0\xDE\xAD");
    sandbox.run("conformance mod --html page.html").exits(1);
    let page = sandbox.text("page.html");
    assert!(page.contains("mod/good.aed") && page.contains("02000000dead"));
    assert!(!page.contains("private-") && !page.contains("987654"));
}
