//! The control flow of scripts.

use opproof_base::flow::{Flow, FlowNode};

use super::*;

#[test]
fn the_database_gives_comments_and_the_graph_its_text() {
    let dialog = encode("fbs", "row 15 {\nstring Ready?\n}\nrow 25 {\nstring Go\n}").unwrap();
    let world = World::new(MemoryFiles::default().with("/db/_fb0x06.fbs", dialog), "/");
    let world = world.with("database", "/db");
    let site = world.site(Path::new("/mod/a.zzs"));
    let bytes = encode("script", "talk.15\n#\nchoice.1.25\n#\nlabel.1\nU.1\nexit").unwrap();
    let script = codec("script").decode(&bytes, &Options::default()).unwrap();
    assert!(script.listing(site).contains("talk.15  // Ready?\n"));

    let nodes = script.flow(&Scenario::default(), site).unwrap().nodes;
    assert_eq!(nodes[0].note.as_deref(), Some("Ready?"));
    let ways = |node: usize| -> Vec<_> {
        nodes[node].next.iter().map(|(to, way)| (&*nodes[*to].text, &**way)).collect()
    };
    assert_eq!(ways(3), [("ifNpcModifierHasValue.1", "Go")]);
    assert_eq!(ways(4), [("exit", "true"), ("end", "false")]);
}

fn flow(format: &str, listing: &str, keys: &str) -> Result<Flow> {
    decode(format, &assemble(format, listing)).flow(&scenario(keys), Site::alone())
}

/// The line of each node, with the lines that it leads to and the labels of those edges.
fn sketch(flow: &Flow) -> String {
    let node = |node: &FlowNode| {
        let edge = |(to, way): &(usize, String)| format!(" >{} {way}", flow.nodes[*to].at);
        let edges: String = node.next.iter().map(|next| edge(next).trim_end().to_owned()).collect();
        format!("{}{edges}{}", node.at, if node.is_end { " end" } else { "" })
    };
    flow.nodes.iter().map(node).collect::<Vec<_>>().join(", ")
}

#[track_caller]
fn draws(script: &str, keys: &str, expected: &str) {
    let flow = flow("script", script, keys).unwrap();
    assert_eq!((&*sketch(&flow), flow.cut_short), (expected, None), "{script}");
}

#[test]
fn labels_else_and_end_if_are_only_edges() {
    draws("U.1; Q.1; else; Q.2; endIf; Q.3", "", "1 >2 true >4 false, 2 >6, 4 >6, 6");
    draws("Q.1; label.0; blank; raw v; goto.0", "", "1 >4, 4 >5, 5 >4");
    let skipped = flow("script", "else; Q.1; endIf; Q.2", "").unwrap();
    assert_eq!(skipped.entries, [("trigger".to_owned(), 1)]);
}

#[test]
fn the_end_is_a_node_only_where_a_branch_or_the_start_leads_there() {
    draws("Q.1; Q.2", "", "1 >2, 2");
    draws("U.1; Q.1", "", "1 >2 true >3 false, 2, 3 end");
    draws("label.0; endIf", "", "3 end");
}

#[test]
fn lines_that_nothing_reaches_keep_their_edges() {
    draws("exit; Q.1; U.1; goto.9; endIf; Q.2", "", "1, 2 >3, 3 >4 true >6 false, 4, 6");
}

#[test]
fn a_draw_leads_to_what_can_be_drawn() {
    draws("L.2.5; $.4; %; $.5; %; $.6; %; $.7; %", "", "1 >5 label 5 >7 label 6, 3, 5, 7, 9");
    let both = ">2 stay >4 jump";
    for (percent, edges) in [(0, ">4 jump"), (1, both), (99, both), (100, ">2 stay")] {
        draws(&format!("R.{percent}.1; %; $.1; %"), "", &format!("1 {edges}, 2, 4"));
    }
    draws("subGame.0.2.1; %; $.1; %", "", "1 >2 cancelled >4 solved, 2, 4");
}

#[test]
fn a_jump_takes_the_label_that_the_search_finds() {
    let script = "label.1; Q.1; goto.1; label.1; exit";
    draws(script, "", "2 >3, 3 >2, 5");
    draws(script, "label_search = 'forward'", "2 >3, 3 >5, 5");
}

#[test]
fn wait_for_user_leads_where_the_first_thing_pending_does() {
    for (pending, expected) in [
        ("setTalkLabels.1.2.1; talk.15", "3 >6 Yes >8 No, 4 >6"),
        ("setTalkLabels.1.2.2; talk.15", "3 >4, 4 >6"),
        ("setTalkLabels.1.2.1; say.15.0", "3 >4, 4 >6"),
        ("choice.1.15; choice.2.25", "3 >6 choice.1.15 >8 choice.2.25, 4 >6"),
        ("choice.2.15; talk.15", "3 >4, 4 >6"),
        ("choice.2.15; tradingCurrency.13", "3 >4, 4 >6"),
        ("choice.2.15; setupGambling.1.3.0", "3 >4, 4 >6"),
        ("choice.2.15; setupGambling.0.3.0", "3 >8 choice.2.15, 4 >6"),
    ] {
        let script = format!("{pending}; #; #; label.1; exit; label.2; exit");
        draws(&script, "", &format!("1 >2, 2 >3, {expected}, 6, 8"));
    }
    let all = "choice.1.15; B.1.3.0; B.0.3.0; tradingCurrency.13; #; #; #; label.1; exit";
    draws(all, "", "1 >2, 2 >3, 3 >4, 4 >5, 5 >6, 6 >7, 7 >9, 9");
}

#[test]
fn init_ends_at_its_first_pause() {
    draws("O.1; idle; O.2", "slot = 'init'", "1 >2, 2, 3");
    draws("O.1; idle; O.2", "slot = 'update'", "1 >2, 2 >3, 3");
}

#[test]
fn a_row_is_drawn_with_each_script_that_can_start() {
    let row = scripted("14", &["fight.1.0", "O.1; O.2", "$.0; E; E", "U.1; endGame", "killPlayer"]);
    let entries = |keys| {
        let entries = flow("fbs", &row, keys).unwrap().entries.into_iter();
        entries.map(|(name, node)| format!("{} {node}", &name[9..])).collect::<Vec<_>>()
    };
    assert_eq!(entries("slot = 'init'"), ["init 0", "update 2", "trigger 4", "win 5", "lose 8"]);
    assert_eq!(entries(""), ["trigger 0", "win 1", "lose 4"]);
    assert_eq!(entries("select = '14/lose'"), ["lose 0"]);

    let nodes = flow("fbs", &row, "slot = 'init'").unwrap().nodes;
    let next = |node: usize| -> Vec<_> {
        nodes[node].next.iter().map(|(to, way)| (*to, &**way)).collect()
    };
    assert_eq!(next(2), [(3, ""), (4, "dialog")]);
    assert_eq!(next(4), [(5, "won"), (8, "lost")]);
    assert_eq!(next(5), [(6, "true"), (7, "false")]);
    assert_eq!([6, 7].map(|node| nodes[node].place()), ["00000014/win 2", "00000014/win 3"]);
}

#[test]
fn the_slot_is_the_selected_one_or_the_given_one_or_the_first_with_a_script() {
    let rows = scripted("14", &["blank"]) + &scripted("24", &["", "exit", "exit", "exit"]);
    for (keys, first) in [
        ("select = '24/win'; slot = 'update'", "00000024/win"),
        ("slot = 'update'", "00000024/update"),
        ("", "00000024/init"),
    ] {
        assert_eq!(flow("fbs", &rows, keys).unwrap().entries[0].0, first);
    }
    assert_eq!(flow("fbs", &rows, "select = '14'"), Ok(Flow::default()));
}

#[test]
fn a_table_says_why_it_has_no_script_to_start_with() {
    let (one, two) = (scripted("14", &["exit"]), scripted("24", &["exit"]));
    let several =
        "several rows hold scripts: pick one with --select UID or UID/slot, such as 00000014";
    for (rows, keys, message) in [
        (&*one, "slot = 'win'", "row 00000014 has no win script"),
        (&(one.clone() + &two), "", several),
        ("row 15 {;}", "select = '15'", "row 00000015 holds no scripts"),
        ("row 15 {;}", "", "this table holds no scripts"),
    ] {
        let error = flow("fbs", rows, keys).unwrap_err();
        assert_eq!((error.kind(), error.message()), (ErrorKind::Part, message));
    }
}

#[test]
fn a_graph_with_too_many_edges_says_so_and_keeps_its_nodes() {
    // 130 draws of 130 labels each are 65 edges for each line.
    let draws: String = (0..130).map(|label| format!("label.{label}; L.130.0;")).collect();
    for start in ["Q.1", "exit"] {
        let flow = flow("script", &format!("{start}; {draws}"), "").unwrap();
        assert_eq!(flow.nodes.len(), 131);
        let limit = "trigger: over the limit on edges for each line, which is 64";
        assert_eq!(flow.cut_short.unwrap().message(), limit);
    }
}
