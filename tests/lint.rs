//! `lint`, `xref`, `graph` and `trace --all-paths` as commands. Each game tests its own rules.

mod common;

use common::{Ran, Sandbox, has_tool};
use serde_json::json;

const ASKS: &str = "choice.1.00001005\nchoice.2.00002005\nwaitForUser\nsetCamera.1000\n\
                    label.1\ngivePlayerCards.1.0.7\nexit\nlabel.2\nexit";

fn with_script(listing: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.assemble("mod/npc.trigger.zzs", "zanzarah-script", listing);
    sandbox
}

#[test]
fn a_finding_reads_like_a_compilers() {
    let ran = with_script("idle\ngoto.7").run("lint mod").exits(1);
    let ran = ran.prints("error[missing-label]").prints("mod/npc.trigger.zzs").prints("| goto.7");
    ran.prints("= note: ").prints("= help: ").prints("in 1 file");
}

#[test]
fn warnings_alone_pass_and_json_follows_the_contract() {
    let json = with_script("exit\nsetCamera.1000").run("lint mod --json").exits(0).json();
    let finding = &json["findings"][0];
    assert_eq!((&json["version"], &finding["rule"]), (&json!(1), &json!("unreachable")));
    assert_eq!(
        (&finding["severity"], &finding["path"]),
        (&json!("warning"), &json!("mod/npc.trigger.zzs"))
    );
    assert!(
        finding["location"].as_str().unwrap().contains("line 2") && finding["message"].is_string()
    );
}

#[test]
fn a_rule_can_be_allowed_for_a_glob() {
    let sandbox = with_script("goto.7");
    let allow = |glob: &str| format!("[[files]]\nglob = '{glob}'\nallow = ['missing-label']");
    sandbox.write("opproof.toml", allow("*.zzs")).run("lint mod").exits(1);
    sandbox.write("opproof.toml", allow("mod/*.zzs")).run("lint mod").exits(0).prints("0 errors");
}

#[test]
fn a_file_that_does_not_decode_is_an_error_and_the_rest_is_still_checked() {
    let sandbox = with_script("goto.7");
    let ran = sandbox.write("mod/cut.aed", "?").run("lint mod").exits(1);
    ran.prints("error[unreadable]").prints("mod/cut.aed").prints("missing-label");
    sandbox.write("other/readme.txt", "").run("lint other").exits(2);
}

#[test]
fn sarif_describes_each_rule_and_escapes_paths() {
    let sandbox = Sandbox::new();
    sandbox.assemble("mod/my npc.zzs", "zanzarah-script", "goto.7");
    let sarif = sandbox.run("lint mod --sarif").exits(1).json();
    let (run, result) = (&sarif["runs"][0], &sarif["runs"][0]["results"][0]);
    assert_eq!((&sarif["version"], &result["level"]), (&json!("2.1.0"), &json!("error")));
    assert_eq!(run["tool"]["driver"]["rules"][0]["id"], result["ruleId"]);
    let file = &result["locations"][0]["physicalLocation"]["artifactLocation"];
    assert_eq!(file["uri"], "mod/my%20npc.zzs");
}

#[test]
fn xref_lists_the_users_of_each_id_or_of_one() {
    let sandbox = with_script(ASKS);
    sandbox.run("xref mod").exits(0).prints("00001005").prints("00002005").prints("line 2");
    for id in ["00002005", "0x2005"] {
        let json = sandbox.run(&format!("xref mod --json --id {id}")).exits(0).json();
        let subjects: Vec<_> =
            json["references"].as_array().unwrap().iter().map(|r| &r["subject"]).collect();
        assert_eq!(subjects, ["00002005"]);
    }
}

#[test]
fn each_scenario_of_all_paths_replays_to_its_outcome_as_it_is_printed() {
    let sandbox = with_script(ASKS);
    let trace = "trace mod/npc.trigger.zzs";
    let printed = sandbox.run(&format!("{trace} --all-paths")).exits(0).prints("setCamera").stdout;
    let json = sandbox.run(&format!("{trace} --all-paths --json")).json();
    assert_eq!((&json["complete"], &json["unreached"][0]["at"]), (&json!(true), &json!(4)));

    let scenarios =
        printed.split("scenario:\n").skip(1).map(|rest| rest.split("\n\n").next().unwrap());
    let last_lines =
        scenarios.zip(json["outcomes"].as_array().unwrap()).map(|(scenario, outcome)| {
            let ran =
                sandbox.write("s.toml", scenario).run(&format!("{trace} --scenario s.toml --json"));
            let replayed = ran.exits(0).json();
            assert_eq!(replayed["end"], outcome["end"]);
            assert_eq!(replayed["steps"].as_array().unwrap().last(), Some(&outcome["last"]));
            outcome["last"]["at"].as_u64().unwrap()
        });
    assert_eq!(last_lines.collect::<Vec<_>>(), [7, 9]);
}

#[test]
fn a_graph_joins_straight_lines_into_boxes() {
    let graph = with_script(ASKS).run("graph mod/npc.trigger.zzs --json").exits(0).json();
    let nodes = graph["nodes"].as_array().unwrap();
    assert_eq!(nodes[0]["lines"], json!(["choice.1.00001005", "choice.2.00002005", "waitForUser"]));
    let from_first = graph["edges"].as_array().unwrap().iter().filter(|edge| edge["from"] == 0);
    assert_eq!(from_first.count(), 2);
}

#[test]
fn dialog_text_stays_text_in_both_kinds_of_graph() {
    let sandbox = with_script("say.00001005.0\nwaitForUser");
    let table = r#"row 00001005 {
        string "a \"b\" <i> \\N ]"
    }"#;
    sandbox.assemble("mod/_fb0x06.fbs", "zanzarah-fbs", table);
    sandbox.run("graph mod/npc.trigger.zzs").exits(0).prints("a #34;b#34; #60;i#62; #92;N #93;");
    sandbox.run("graph mod/npc.trigger.zzs --dialog -o flow.dot").exits(0);
    assert!(sandbox.text("flow.dot").contains(r#"a \"b\" <i> \\N ]"#));
    if has_tool("dot") {
        let svg = Ran::of(sandbox.command("dot").args(["-Tsvg", "flow.dot"]), b"").exits(0);
        svg.prints("a &quot;b&quot; &lt;i&gt; \\N ]");
    }
}

#[test]
fn a_format_with_no_control_flow_says_so() {
    let sandbox = Sandbox::new();
    sandbox
        .assemble("a.aed", "zanzarah-aed", "")
        .run("graph a.aed")
        .exits(2)
        .complains("no control flow");
}

#[test]
fn only_a_fault_makes_trace_exit_with_1() {
    let sandbox = with_script("goto.7");
    sandbox.run("trace mod/npc.trigger.zzs").exits(1).prints("end: fault");
    sandbox.run("trace mod/npc.trigger.zzs --set choises=[1]").exits(2).complains("`choises`");
    sandbox.assemble("_fb0x05.fbs", "zanzarah-fbs", "");
    sandbox.run("trace _fb0x05.fbs --select 00001004").exits(2).complains("00001004");
}

#[test]
fn sarif_has_the_line_and_a_fingerprint_that_survives_a_move() {
    let results = |listing: &str| {
        let sarif = with_script(listing).run("lint mod --sarif").exits(1).json();
        let results = sarif["runs"][0]["results"].as_array().unwrap().iter();
        let summary = |result: &serde_json::Value| {
            let line = &result["locations"][0]["physicalLocation"]["region"]["startLine"];
            let hash = result["partialFingerprints"]["primaryLocationLineHash"].as_str();
            (line.as_u64().unwrap(), hash.unwrap().to_owned())
        };
        results
            .filter(|result| result["ruleId"] == "missing-label")
            .map(summary)
            .collect::<Vec<_>>()
    };
    let (first, moved) = (results("goto.7"), results("idle\ngoto.7\ngoto.7"));
    assert_eq!((first[0].0, moved[0].0), (1, 2));
    assert_eq!(first[0].1, moved[0].1);
    assert!(moved[1..].iter().all(|(_, hash)| *hash != first[0].1));
}

#[test]
fn mermaid_gets_no_word_that_it_acts_on_and_its_limits_are_named() {
    let sandbox = with_script("say.00001005.0\nwaitForUser");
    let table = "row 00001005 {\nstring \"style:\\\"duel\\\" direction LR\"\n}";
    sandbox.assemble("mod/_fb0x06.fbs", "zanzarah-fbs", table);
    let ran = sandbox.run("graph mod/npc.trigger.zzs --deny-warnings").exits(0);
    ran.prints("#115;tyle:#34;duel#34; #100;irection LR");

    let sandbox = with_script(&"ifNpcModifierHasValue.1\nidle\nendIf\n".repeat(200));
    let ran = sandbox.run("graph mod/npc.trigger.zzs").exits(0);
    ran.complains("Mermaid refuses more than 500").complains("--dot");
    sandbox.run("graph mod/npc.trigger.zzs --dot --deny-warnings").exits(0);
}

#[test]
fn a_warning_of_lint_fails_when_warnings_are_denied() {
    with_script("exit\nsetCamera.1000").run("lint mod --deny-warnings").exits(1);
}

#[test]
fn a_search_of_all_paths_that_stops_short_says_so() {
    let sandbox = with_script(ASKS);
    let ran = sandbox.run("trace mod/npc.trigger.zzs --all-paths --set max_steps=2");
    ran.exits(0).complains("warning: not every path was explored");
}
