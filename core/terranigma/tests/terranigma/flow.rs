//! Control flow, as graphs get it.

use opproof_base::flow::Flow;
use opproof_base::trace::Scenario;
use opproof_base::{Options, Site};

use crate::rom::village;
use crate::{ORIGIN, ROM, SCRIPT, SPAWNS, assemble, at, codec, entered_at, hex, image, with_rows};

fn flow(format: &str, bytes: &[u8], options: &Options, part: Option<&str>) -> Flow {
    let mut scenario = Scenario::default();
    if let Some(part) = part {
        scenario.set("select", part);
    }
    codec(format).decode(bytes, options).unwrap().flow(&scenario, Site::alone()).unwrap()
}

/// The entries, then each node's edges, as `from>to label`.
fn edges(flow: &Flow) -> String {
    let entries = flow.entries.iter().map(|(name, node)| format!("{name}>{node}"));
    let edges = flow.nodes.iter().enumerate().flat_map(|(from, node)| {
        node.next.iter().map(move |(to, label)| format!("{from}>{to} {label}").trim().to_owned())
    });
    entries.chain(edges).collect::<Vec<_>>().join(", ")
}

#[track_caller]
fn check(source: &str, expected: &str) {
    assert_eq!(edges(&flow(SCRIPT, &assemble(source), &at(ORIGIN), None)), expected);
}

#[test]
fn a_branch_has_two_edges_and_a_jump_one() {
    check(
        "top: if_flag flag=$001:set target=out / bra top / out: rtl",
        "start>0, 0>1, 0>2 yes, 1>0",
    );
}

#[test]
fn a_choice_leads_through_its_table() {
    let source = "choice catalog=0 table=t / t: choices cancel=a options=b,a / a: rtl / b: rtl";
    check(source, "start>0, 0>1 cancel, 0>2 option 1, 0>1 option 2");
}

#[test]
fn a_switch_names_its_values() {
    check("switch low=4 high=5 targets=b,a / a: rtl / b: rtl", "start>0, 0>1, 0>2 4, 0>1 5");
}

#[test]
fn a_loop_goes_back_to_its_start() {
    check("loop_begin count=2 / nop / loop_next / rtl", "start>0, 0>1, 1>2, 2>3, 2>1 again");
}

#[test]
fn a_callback_is_an_entry_of_its_own() {
    check("on_talk callback=t / rtl / t: rtl", "start>0, talk_1>2, 0>1");
}

#[test]
fn an_edge_says_when_it_is_taken() {
    check("jsr a / call a / a: rtl", "start>0, 0>1, 0>2 call, 1>2, 1>2 call");
    check(
        "give_item 1 a / bne a / jump_origin a / a: rtl",
        "start>0, 0>1, 0>3 full, 1>2, 1>3 yes, 2>3",
    );
    check("switch_player_axis a b / a: rtl / b: rtl", "start>0, 0>1 horizontal, 0>2 vertical");
    check("walk_to_row 0 0 0 / rtl / bytes 0000000000 / rtl", "start>0, 0>1, 0>2 arrived");
    check("switch 7 9 a,a,a / a: rtl", "start>0, 0>1, 0>1 7, 0>1 8, 0>1 9");
}

#[test]
fn a_target_before_a_switch_table_keeps_its_name() {
    let options = with_rows("27 - n other:code16,low:u8,high:u8,targets:cases jump");
    let flow = flow(SCRIPT, &hex("0227 0A80 0506 0A80 0B80 6B 6B"), &options, None);
    assert_eq!(edges(&flow), "start>0, 0>1 other, 0>1 5, 0>2 6");
}

#[test]
fn text_and_what_was_not_decoded_get_no_edge() {
    check("top: text top / jsr $9000 / beq top+1 / bytes 0227", "start>0, 0>1, 1>2");
}

#[test]
fn the_end_of_a_loop_belongs_to_the_last_loop_of_its_own_entity() {
    check(
        "loop_begin 2 / loop_next / loop_begin 3 / nop / loop_next_yield / rtl",
        "start>0, 0>1, 1>2, 1>1 again, 2>3, 3>4, 4>5, 4>3 again",
    );
    check("loop_begin 2 / on_talk t / rtl / t: loop_next", "start>0, talk_1>3, 0>1, 1>2");
    check("loop_begin 2 / a: bne a / loop_next", "start>0, 0>1, 1>2, 1>1 yes, 2>1 again");
}

#[test]
fn each_entry_is_listed_once() {
    let mut options = at(ORIGIN);
    options.entries = vec![ORIGIN + 10, ORIGIN];
    let bytes = assemble("on_talk t / on_wall t / rtl / t: rtl / rtl");
    assert_eq!(
        edges(&flow(SCRIPT, &bytes, &options, None)),
        "start>0, entry_1>4, talk_1>3, 0>1, 1>2"
    );
}

#[test]
fn records_are_nodes_and_headers_are_passed_through() {
    let bytes = hex("0100 FA 0500 0C80 FB 00 0D8088 FF 010203 02B0 01 80FB");
    let flow = flow(SPAWNS, &bytes, &at(ORIGIN), None);
    assert_eq!(edges(&flow), "start>0, actor_1>3, 0>1, 0>2 yes, 1>2, 3>4, 4>3");
    let nodes: Vec<_> = flow.nodes.iter().map(|it| (it.at, it.text.as_str(), it.is_data)).collect();
    let expected = [
        (0x88_8002, "jump_if flags=$005:set target=branch_1", true),
        (0x88_8007, "spawn_fb parameter=$00 actor=actor_1", true),
        (0x88_800C, "end_list", true),
        (0x88_8010, "movement_base base=$01", false),
        (0x88_8013, "bra loop_1", false),
    ];
    assert_eq!(nodes, expected);
}

#[test]
fn a_whole_rom_is_entered_at_its_lists_entries_and_actors() {
    let flow = flow(ROM, &village(), &entered_at(&[0x88_8102]), None);
    let expected = "list_839000>0, list_839100>2, entry_888100_1>9, actor_888000>4, \
                    actor_898000>10, 0>1, 2>3, 4>5, 4>7 call, 5>6, 7>8, 8>9, 10>8";
    assert_eq!(edges(&flow), expected);
}

#[test]
fn a_part_of_a_rom_has_only_its_own_flow() {
    let rom = village();
    for (part, expected) in [
        ("map:2", "list_839100>0, actor_898000>4, 0>1, 2>3, 4>2"),
        // This is that map's word in the table.
        ("83:8004", "entry_838004>0, actor_898000>4, 0>1, 2>3, 4>2"),
        ("88:8101", "entry_888101>0, 0>1"),
    ] {
        assert_eq!(edges(&flow(ROM, &rom, &Options::default(), Some(part))), expected);
    }
}

#[test]
fn a_map_that_points_at_itself_has_no_flow() {
    let rom = image(&[(0x83_8002, &hex("0280"))]);
    assert_eq!(flow(ROM, &rom, &Options::default(), Some("1")), Flow::default());
}
