//! What the emulator asks the scenario, and which answers it offers.

use super::*;
use crate::testing::registry;
use opproof_base::trace::{Answer, Answers, Question, Scenario};

/// Writes each question down as its key and its values, and leaves the answer to the default.
#[derive(Default)]
struct Questions(Vec<String>);

impl Answers for Questions {
    fn ask(&mut self, question: &Question<'_>) -> Option<Answer> {
        self.0.push(match *question {
            Question::Next { key, options: values }
            | Question::Fact { key, candidates: values } => {
                values.iter().fold(key.to_owned(), |text, value| format!("{text} {value}"))
            }
            Question::Holds { key, item } => format!("{key} {item}"),
            Question::Draw { .. } => "draws".to_owned(),
            _ => panic!("a new kind of question"),
        });
        None
    }
}

/// The questions of a script that ends at the label `on`.
#[track_caller]
fn asked(script: &str, scenario: &str) -> String {
    let format = "terranigma-script";
    let listing = listing(format, &format!("{script} / on: / {END}"));
    let (bytes, options) = testing::assemble(format, &listing);
    let document = registry().find(format).unwrap().decode(&bytes, &options).unwrap();
    let (scenario, mut questions) = (Scenario::parse(scenario).unwrap(), Questions::default());
    document.start(&scenario, Site::alone()).unwrap().finish(&mut questions, 100);
    questions.0.join("; ")
}

#[track_caller]
fn check(cases: &[(&str, &str)]) {
    for (script, questions) in cases {
        assert_eq!(asked(script, ""), *questions, "{script}");
    }
}

#[test]
fn a_flag_is_asked_for_once_and_only_before_anything_has_used_it() {
    check(&[
        ("if_flag 38:set on / if_flag 38:set on / if_flag 39:set on", "flags 38; flags 39"),
        ("if_flag 0:set on / if_flag $FFF:set on", "flags 0; flags 4095"),
        ("write_flag 38:clear / if_flag 38:set on / if_flag 37:set on", "flags 37"),
        ("lda $06C4 / if_flag 47:set on / if_flag 48:set on", "flags 48"),
    ]);
}

#[test]
fn a_chain_asks_only_for_flags_that_can_change_its_result() {
    let chain = |words: &str, scenario| asked(&format!("bytes 0247{words}"), scenario);
    let (or, and, xor) = ("01400200", "01200200", "01100200");
    assert_eq!([or, and, xor].map(|words| chain(words, "flags = [1]")), ["", "flags 2", "flags 2"]);
    assert_eq!(
        [or, and, xor].map(|words| chain(words, "")),
        ["flags 1; flags 2", "flags 1", "flags 1; flags 2"]
    );
}

#[test]
fn a_load_asks_for_up_to_four_flags_that_the_next_instruction_picks_out() {
    check(&[
        ("lda $06C4 / and #$8141", "flags 32; flags 38; flags 40; flags 47"),
        ("lda $7E:06C1 / bit #$0006", "flags 9; flags 10"),
        ("lda $06C4 / and #$001F", ""),
        ("lda $06C4 / ora #$0001", ""),
        ("lda $06C4 / and $0001", ""),
        ("lda $06C4 / nop / and #$0001", ""),
        ("lda $06BE / and #$0001", ""),
        ("ldy $06C4 / and #$0001", ""),
    ]);
}

#[test]
fn a_variable_is_offered_the_values_that_matter_to_its_first_reader() {
    check(&[
        ("if_map 11 on / if_map 12 on", "map 0 11"),
        ("if_map $800B on", "map 0 11"),
        ("if_map 0 on", "map 0 1"),
        ("if_counter $82 16 on", "counters.2 0 16 17"),
        ("if_counter $3F 0 on", "counters.63 0 1"),
        ("set_counter $84 1", "counters.4 0"),
        ("set_counter 4 1 / if_counter 4 9 on", ""),
        ("wait_0648 5 on", "counters.8 0 5"),
        ("wait_0648 0 on", "counters.8 0 1"),
        ("switch_facing on on on on", "player.facing 0 1 2 3"),
        ("switch low=2 high=4 targets=on,on,on", "actor.parameter 0 2 3 4 5"),
        ("switch low=0 high=1 targets=on,on", "actor.parameter 0 1 2"),
        // The table stops short, so 2 and 3 are not tried.
        ("switch low=1 high=3 targets=on", "actor.parameter 0 1 4"),
    ]);
}

#[test]
fn a_variable_is_not_asked_for_once_either_of_its_bytes_is_known() {
    let after_byte =
        |at: u32| asked("if_map 11 on", &format!("ram = [{{ at = {at}, bytes = [0] }}]"));
    assert_eq!([0x47D, 0x47E, 0x47F, 0x480].map(after_byte), ["map 0 11", "", "", "map 0 11"]);
    // Counters overlap: reading the one at $0641 fixes $0641 and $0642, and no more.
    let beside = |counter| {
        let script = format!("if_counter 1 9 on / if_counter {counter} 9 on");
        asked(&script, "ram = [{ at = 0x641, bytes = [1] }]")
    };
    assert_eq!([2, 3].map(beside), ["", "counters.3 0 9 10"]);
}

#[test]
fn nine_seeds_are_offered_at_the_first_draw_unless_there_is_one() {
    let offered = asked("random / random", "");
    assert!(offered.starts_with("seed 0 ") && offered.split(' ').count() == 10, "{offered}");
    assert_eq!(asked("random", "seed = 1"), "");
}

#[test]
fn only_the_first_entity_has_a_parameter_to_ask_for() {
    let switch = "child: / switch low=1 high=1 targets=on";
    assert_eq!(asked(&format!("spawn_after script=child / {END} / {switch}"), ""), "");
    // This child gets the slot that the first entity has left.
    let script = format!(
        "spawn_after script=heir / {END} / heir: / yield / \
         spawn_after script=child / {END} / {switch}"
    );
    assert_eq!(asked(&script, ""), "");
}

#[test]
fn a_callback_is_asked_about_in_each_frame_while_it_is_set_and_its_entity_lives() {
    check(&[
        ("yield / on_talk on / yield / yield", "talks 3; talks 4"),
        ("on_hit on on / yield", "hits 2"),
        ("on_wall on / yield", "bumps.left 2; bumps.right 2; bumps.up 2; bumps.down 2"),
        ("on_talk on / spawn_after script=other / delete / rtl / other: / yield", ""),
    ]);
}

#[test]
fn presses_and_ways_are_asked_for_only_while_the_scenario_says_nothing_else() {
    let (pad, within) = ("if_pad_any $0080 on", "if_player_within 8 on");
    assert_eq!(
        [asked(pad, ""), asked(pad, "pad = [{ buttons = [] }]")],
        ["presses false true", ""]
    );
    assert_eq!(asked(within, ""), r#"ways "jump" "next""#);
    // The first of these leaves 0 in both $0966 and $0968.
    for scenario in ["player.y = 8", "player.x = 0", "ram = [{ at = 0x968, bytes = [1] }]"] {
        assert_eq!(asked(within, scenario), "", "{scenario}");
    }
}

#[test]
fn a_choice_offers_each_entry_of_its_table() {
    let (three, four) = ("table: / choices on on,on", "table: / choices on on,on,on");
    assert_eq!(asked(&format!("choice 0 table / {three}"), ""), "choices 0 1 2");
    assert_eq!(asked(&format!("choice 2 table / {three}"), ""), "choices 0 1 2");
    assert_eq!(asked(&format!("choice 2 table / {four}"), ""), "choices 0 1 2 3");
    assert_eq!(asked("choice 1 $9000", ""), "choices 0 1 2");
}
