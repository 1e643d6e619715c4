//! Conversations, with expectations from the run-time rules of dialogs.

use std::path::Path;

use super::handlers::{all_paths, shown};
use super::{SCR, decoded, object, trace_in};
use opproof_base::trace::{End, Scenario, Trace};
use opproof_base::{MemoryFiles, Site, World};

const DLG: &str = "game/modules/keep_core/dlg/00001own.dlg";

const BEGINS: &str = "def san_dialog(attachee, triggerer):
	triggerer.begin_dialog(attachee, 1)
	game.story_state = 1
	return SKIP_DEFAULT
def san_dying(attachee, triggerer): return 1
def double(n): return 2 * n
";

/// A dialog from lines such as `key~text~female~bound~test~goto~effect`, split by `|`.
fn dialog(lines: &str) -> String {
    let line = |line: &str| {
        let fields = line.split('~').chain(std::iter::repeat("")).take(7);
        String::from_iter(fields.map(|field| format!("{{{field}}}"))) + "\n"
    };
    lines.split('|').map(line).collect()
}

fn world(lines: &str, script: &str) -> World {
    let files = MemoryFiles::default().with(format!("{SCR}/py00001own.py"), script);
    World::new(files.with(DLG, dialog(lines)), "")
}

#[track_caller]
fn talk_with(script: &str, lines: &str, keys: &str) -> Trace {
    let (world, text) = (world(lines, script), dialog(lines));
    let document = decoded("toee-dlg", text.as_bytes()).unwrap();
    document.trace(&Scenario::parse(keys).unwrap(), world.site(Path::new(DLG))).unwrap()
}

#[track_caller]
fn talk(lines: &str, keys: &str) -> Trace {
    talk_with(BEGINS, lines, keys)
}

/// The keys of the lines that are played, with `>` before those of replies.
fn played(trace: &Trace) -> String {
    let lines = trace.steps.iter().filter_map(|step| match step.op.name() {
        "npc_line" => Some(step.at.to_string()),
        "reply" => Some(format!(">{}", step.at)),
        _ => None,
    });
    Vec::from_iter(lines).join(" ")
}

fn offered(trace: &Trace) -> String {
    let offers = trace.steps.iter().flat_map(|step| &step.events).filter(|e| e.kind == "offer");
    Vec::from_iter(offers.map(|event| event.get("key").unwrap().to_string())).join(" ")
}

#[test]
fn a_conversation_starts_after_the_handler_has_returned() {
    let lines = "1~Hi~Hi~~~~game.story_state += 1|2~Bye~~1~~0~game.quests[4].state = qs_accepted";
    let trace = trace_in(&world(lines, BEGINS), &object("npc", 1, "san_dialog 1"), "choices = [1]");
    let expected = "begin_dialog line=1; story_state value=1; result value=0; story_state value=2; \
        quest number=4 state=2 name=accepted";
    assert_eq!(shown(&trace, "begin_dialog story_state result quest"), expected);
    assert_eq!((&*played(&trace), trace.end), ("1 >2", End::Finished));
    assert_eq!(trace.steps.last().unwrap().place(), "00001own.dlg 2");
}

#[test]
fn only_a_player_character_begins_one_and_only_with_a_dialog() {
    let begin = |script: &str, attached, keys| {
        let trace = trace_in(&world("1~Hi~Hi", script), &object("npc", 1, attached), keys);
        (played(&trace), shown(&trace, "no_dialog"))
    };
    assert_eq!(begin(BEGINS, "san_dialog 1", ""), ("1".into(), String::new()));
    assert_eq!(begin(BEGINS, "san_dialog 1", "triggerer = 'other'"), Default::default());
    let on_use = BEGINS.replace("san_dialog", "san_use");
    assert_eq!(begin(&on_use, "san_use 1", ""), (String::new(), "no_dialog script=0".into()));
    assert_eq!(begin(&on_use, "san_use 1|san_dialog 1", "events = [1]").0, "1");
}

#[test]
fn a_missing_choice_ends_the_trace_and_shows_the_replies() {
    let world = world("1~Hi~Hi|2~Yes~~1|3~No~~1", BEGINS);
    for (keys, results) in [("", 2), ("events = [9, 12]", 1)] {
        let trace = trace_in(&world, &object("npc", 1, "san_dialog 1|san_dying 1"), keys);
        assert_eq!(
            (trace.end, &*trace.reason),
            (End::Input, "`choices` needs an answer: 1 \"Yes\", 2 \"No\"")
        );
        assert_eq!(shown(&trace, "result").matches("result").count(), results);
    }
    assert_eq!(talk("1~Hi|2~Yes~~1", "choices = [2]").end, End::Fault);
}

#[test]
fn replies_follow_in_the_order_of_keys_up_to_the_next_line_of_the_npc() {
    let lines = "1~A|9~late~~1~~20|4~early~~1~~0|20~B|21~other~~1~~0";
    assert_eq!(offered(&talk(lines, "")), "4 9");
    assert_eq!(played(&talk(lines, "choices = [2, 1]")), "1 >9 20 >21");
    assert_eq!(played(&talk(lines, "line = 20\nchoices = [1]")), "20 >21");
}

#[test]
fn the_bound_on_intelligence_comes_before_the_test() {
    let lines = "1~A|2~a~~8|3~b~~-7~npc.has_met(pc) == 0|4~c~~11|5~d~~-10";
    for (keys, expected) in
        [("", "2 5"), ("pc.intelligence = 7", "3 5"), ("pc.intelligence = 11", "2 4")]
    {
        let trace = talk(lines, keys);
        assert_eq!(offered(&trace), expected);
        assert_eq!(shown(&trace, "game_call").is_empty(), !expected.contains('3'));
    }
}

#[test]
fn the_first_five_replies_that_pass_are_offered() {
    let lines = "1~A|2~a~~1~0|3~b~~1|4~c~~1|5~d~~1|6~e~~1|7~f~~1|8~g~~1";
    let trace = talk(lines, "choices = [5]");
    assert_eq!(
        [offered(&trace), played(&trace), shown(&trace, "no_room")],
        ["3 4 5 6 7", "1 >7", "no_room key=8"]
    );
}

#[test]
fn a_test_that_fails_in_any_way_is_false() {
    let lines =
        "1~A|2~a~~1~triggerer|3~b~~1~1 +|4~c~~1~ double(picked_line) == 8|5~d~~1~1 / 0|6~e~~1~ ";
    assert_eq!(offered(&talk(lines, "")), "4 6");
    assert_eq!(offered(&talk_with("def broken(:", lines, "")), "6");
    let text = dialog(lines);
    let alone =
        decoded("toee-dlg", text.as_bytes()).unwrap().trace(&Scenario::default(), Site::alone());
    let alone = alone.unwrap();
    assert_eq!(shown(&alone, "game_call"), "game_call call=double(4) unverified=yes");
    assert!(shown(&alone, "exception").starts_with("exception type=NameError"));
}

#[test]
fn an_effect_is_cut_at_each_semicolon_and_goes_on_after_an_error() {
    let effect =
        "n = double(2); print 'a;b'; oops(); game.counters[1] = n; game.global_vars[1] = n";
    let trace =
        talk(&format!("1~A~~~~~{effect}|2~a~~1~~0~game.global_vars[2] = n"), "choices = [1]");
    assert_eq!(
        shown(&trace, "counter global_var print"),
        "counter of=san_dialog index=1 value=4; global_var number=1 value=4"
    );
    assert_eq!(shown(&trace, "exception").matches("exception type").count(), 4);
}

#[test]
fn a_negative_goto_skips_the_effect_of_its_line() {
    let trace =
        talk("1~A~~~~~game.global_vars[1] += 1|2~a~~1~~1|3~b~~1~~-1|4~c~~1", "choices = [1, 2, 3]");
    assert_eq!(played(&trace), "1 >2 1 >3 1 >4");
    assert_eq!(
        shown(&trace, "global_var"),
        "global_var number=1 value=1; global_var number=1 value=2"
    );
}

#[test]
fn women_get_their_own_text_with_no_fallback() {
    let text = |lines, keys| talk(lines, keys).steps[0].operands.clone();
    let female = "pc.gender = 'female'";
    assert_eq!(
        [text("1~Sir~Madam", ""), text("1~Sir~Madam", female), text("1~Sir", female)],
        ["\"Sir\"", "\"Madam\"", "\"\""]
    );
}

#[test]
fn odd_gotos_and_lines_without_replies_end_as_in_the_game() {
    for (lines, expected, event) in [
        ("1~A|2~a~~1~~77", "1 >2", "missing_line key=77"),
        ("1~A|2~a~~1~~5|5~b~~1~0~9", "1 >2 5", "players_line; no_replies"),
        ("1~A|2~a~~1~False", "1", "no_replies"),
        ("1~R:~~~~5|5~B|6~a~~1", "1 5 >6", ""),
    ] {
        let trace = talk(lines, "choices = [1]");
        assert_eq!((&*played(&trace), trace.end), (expected, End::Finished));
        assert_eq!(shown(&trace, "missing_line players_line no_replies"), event);
    }
    assert_eq!(talk("1~R:~~~~1", "").end, End::Budget);
}

#[test]
fn all_paths_goes_through_tests_bounds_and_loops() {
    let lines = "1~A|2~again~~1~~1|3~a~~15~~0~game.global_flags[1] = 1|\
        4~b~~1~game.quests[2].state == qs_completed and npc.has_met(pc)~10|5~bye~~1|\
        10~B~~~~~game.global_vars[1] = 3|11~c~~1~game.quests[2].state == qs_botched|12~d~~1";
    let (changes, found) = all_paths(&world(lines, BEGINS), "san_dialog 1");
    let story = "the story state is 1";
    assert_eq!(
        changes,
        [
            &format!("global flag 1 is 1, {story}"),
            &format!("global variable 1 is 3, {story}"),
            story
        ]
    );
    assert_eq!(
        Vec::from_iter(found.unreached.iter().map(|node| node.place())),
        ["00001own.dlg 11"]
    );
}

#[test]
fn an_outcome_says_that_the_code_of_a_line_was_cut_short() {
    let lines = "1~A|2~a~~1~misspelt|3~b~~1~open('f')|4~c~~1~eval('1')|5~bye~~1";
    let (changes, _) = all_paths(&world(lines, BEGINS), "san_dialog 1");
    let expected = "the code of line 2 raises an exception, \
        the code of line 3 is not modelled to its end, the story state is 1";
    assert_eq!(changes, [expected]);
}
