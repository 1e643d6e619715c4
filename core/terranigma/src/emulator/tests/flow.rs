//! Calls, loops, switches, sleeping and callbacks.

use super::*;
use opproof_base::trace::End;

#[test]
fn a_call_survives_a_yield_and_is_forgotten_on_return() {
    let script =
        format!("call target=sub / nop / return / nop / {END} / sub: / yield / return / rtl");
    assert_eq!(frames(&script, ""), [2, 2]);
    assert_eq!(
        words("call target=sub / rtl / sub:", "", &["$7F:0004,x", "$7F:0006,x"]),
        [0x8005, 0x88]
    );
}

#[test]
fn a_second_call_overwrites_the_return_point() {
    let script = "call target=outer / bra t1 / outer: / call target=inner / return / bra t2 / inner: / return";
    assert_eq!(goes_to(script, ""), 2);
}

#[test]
fn a_loop_runs_its_body_count_times() {
    assert_eq!(frames(&format!("loop_begin count=3 / nop / loop_next / {END}"), ""), [1, 1, 1]);
    assert_eq!(
        frames(&format!("loop_begin count=3 / nop / loop_next_yield / nop / {END}"), ""),
        [1, 2, 3, 3]
    );
    let count_of_0 = format!("loop_begin count=0 / {} / loop_next / rtl", show(&["$7F:0002,x"]));
    assert_eq!(shown(&trace(&count_of_0, "max_steps = 9")), [0, 0xFFFF, 0xFFFE]);
}

#[test]
fn a_loop_around_a_sleep_of_16_takes_18_frames_a_pass() {
    let script = format!("loop_begin count=3 / nop / sleep frames=$0010 / loop_next_yield / {END}");
    assert_eq!(frames(&script, ""), [1, 19, 37]);
}

#[test]
fn rtl_runs_the_resume_point_again() {
    assert_eq!(frames("nop / rtl", "frames = 2"), [1, 2]);
    assert_eq!(frames("nop / resume_here / nop / rtl", "frames = 2"), [1, 1, 2]);
    assert_eq!(frames("nop / jump_origin target=on / on: / nop / rtl", "frames = 2"), [1, 1, 2]);
    // Neither a taken branch nor a call moves it.
    assert_eq!(
        frames("nop / if_map map=0 target=on / on: / call target=sub / sub: / rtl", "frames = 2"),
        [1, 2]
    );
}

#[test]
fn a_sleep_count_of_n_is_n_plus_1_frames() {
    let pending = "lda #$0004 / sta $000E,x";
    let wakes = |script: &str| frames(&format!("{script} / on: / nop / {END}"), "");
    assert_eq!(wakes("sleep frames=0"), [2]);
    assert_eq!(wakes("sleep frames=5"), [7]);
    assert_eq!(wakes("sleep_then target=on frames=5 / stp"), [7]);
    assert_eq!(wakes(&format!("{pending} / yield")), [6]);
    assert_eq!(wakes(&format!("{pending} / yield_to target=on / stp")), [2]);
    assert_eq!(wakes(&format!("{pending} / set_resume target=on / nop / rtl")), [1, 2]);
}

#[test]
fn a_switch_takes_the_parameter() {
    let way = |value| {
        goes_to("switch low=2 high=4 targets=t1,t2,t3", &format!("actor.parameter = {value}"))
    };
    assert_eq!([0, 1, 2, 3, 4, 5, 0x102].map(way), [0, 0, 1, 2, 3, 0, 0]);
}

#[test]
fn a_switch_reads_past_a_table_that_stops_short() {
    let trace =
        trace("switch low=0 high=1 targets=first / first: / nop / rtl", "actor.parameter = 1");
    assert!(trace.end == End::Outside && trace.reason.contains("$88:6BEA"), "{trace}");
}

#[test]
fn a_talk_runs_its_callback_before_the_list() {
    let script = format!(
        "on_talk callback=talk / resume_here / {} / rtl / talk: / {} / rtl",
        show(&["#$0001"]),
        show(&["#$0002"])
    );
    assert_eq!(shown(&trace(&script, "frames = 3\ntalks = [1, 3]")), [1, 1, 2, 1]);
    let removed = "on_talk callback=talk / on_talk callback=none / rtl / talk: / nop / rtl";
    assert_eq!(frames(removed, "talks = [2]"), NEVER);
}

#[test]
fn a_talk_that_yields_takes_over_the_script() {
    let script = format!("on_talk callback=talk / rtl / talk: / sleep frames=2 / nop / {END}");
    // The list is walked in the frame of the talk too, and counts the sleep down.
    assert_eq!(frames(&script, "talks = [4]"), [6]);
}

#[test]
fn a_hit_wakes_the_script_at_its_target() {
    let script = format!(
        "on_hit target=hit resume=after / sleep frames=99 / rtl / hit: / nop / yield / hit_return / \
         after: / nop / {END}"
    );
    assert_eq!(frames(&script, "hits = [1, 5]"), [5, 6]);
    let profile = "ram = [{ at = 0x7F2062, bytes = [7, 7] }]";
    assert_eq!(
        words("on_hit target=on resume=on / on:", profile, &["$0004,x", "$7F:1022,x"]),
        [0x0200, 0]
    );
}

#[test]
fn each_wall_callback_fires_once() {
    let script = "on_wall callback=wall / idle: / sleep frames=99 / rtl / wall: / nop / bra idle";
    assert_eq!(frames(script, "bumps = { left = [3, 5], down = [7] }"), [3, 7]);
    let sides = ["$7F:1002,x", "$7F:1004,x", "$7F:1006,x", "$7F:1008,x"];
    assert_eq!(words("on_wall callback=on / on:", "", &sides), [0x8004; 4]);
}

#[test]
fn an_end_without_its_beginning_is_a_fault() {
    for script in ["loop_next", "loop_next_yield", "hit_return"] {
        assert_eq!(trace(script, "").end, End::Fault, "{script}");
    }
}

#[test]
fn the_start_of_a_loop_lies_in_work_ram() {
    assert_eq!(words("loop_begin count=3", "", &["$7F:0000,x", "$7F:0002,x"]), [0x8004, 3]);
    assert_eq!(goes_to("loop_begin count=2 / lda #t1 / sta $7F:0000,x / loop_next", ""), 1);
}
