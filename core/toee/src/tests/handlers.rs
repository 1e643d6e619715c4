//! Handlers that run: the model of the game, answers, exceptions, imports and all paths.
//! CPython judges the language itself, in `cpython`.

use std::path::Path;

use super::{MOB, SCR, object, parsed, trace_in};
use opproof_base::trace::{End, Exploration, Scenario, Trace, explore};
use opproof_base::{MemoryFiles, World};

/// A mod whose script 1 has this source, beside `others`. Lines may be split by `|`.
pub(super) fn world_with(source: &str, others: &[(&str, &str)]) -> World {
    let files = others.iter().copied().chain([("py00001own.py", source)]);
    let files = files.fold(MemoryFiles::default(), |files, (name, text)| {
        files.with(Path::new(SCR).join(name), text.replace('|', "\n") + "\n")
    });
    World::new(files, "")
}

/// A script whose `san_use` has these lines.
pub(super) fn handler(lines: &str) -> String {
    format!("def san_use(attachee, triggerer):|\t{}", lines.replace('|', "|\t"))
}

#[track_caller]
pub(super) fn run(lines: &str, keys: &str) -> Trace {
    trace_in(&world_with(&handler(lines), &[]), &object("npc", 14001, "san_use 1"), keys)
}

/// The events of these kinds, in order and joined by `; `.
pub(super) fn shown(trace: &Trace, kinds: &str) -> String {
    let events = trace.steps.iter().flat_map(|step| &step.events);
    let wanted = events.filter(|event| kinds.split(' ').any(|kind| kind == event.kind));
    Vec::from_iter(wanted.map(ToString::to_string)).join("; ")
}

/// Explores an NPC. Each outcome's scenario is replayed, and must give that outcome's changes.
pub(super) fn all_paths(world: &World, attachments: &str) -> (Vec<String>, Exploration) {
    let (document, site) =
        (parsed("toee-mob", &object("npc", 14001, attachments)), world.site(Path::new(MOB)));
    let found = explore(&document, &Scenario::default(), site).unwrap();
    assert_eq!(found.exhausted, None);
    let mut changes = Vec::new();
    for outcome in &found.outcomes {
        let stored = Scenario::parse(&outcome.scenario.to_string()).unwrap();
        assert_eq!(document.trace(&stored, site).unwrap().steps.last(), outcome.last.as_ref());
        let in_game = outcome.changes.iter().filter(|change| !change.starts_with("npc#0"));
        changes.push(Vec::from_iter(in_game.cloned()).join(", "));
    }
    changes.sort();
    (changes, found)
}

#[test]
fn each_statement_is_a_step_with_its_file_and_line() {
    let trace = run("if game.global_flags[4]:|\treturn 7|game.global_flags[4] = 2|return 0", "");
    let places = Vec::from_iter(trace.steps.iter().map(|step| step.place()));
    assert_eq!(
        places,
        ["npc#0 1", "py00001own.py 2", "py00001own.py 4", "py00001own.py 5", "npc#0 1"]
    );
    assert_eq!(shown(&trace, "global_flag result"), "global_flag number=4 value=1; result value=0");
    assert_eq!(trace.steps[4].way, Some("skip_default"));
}

#[test]
fn the_state_starts_as_the_scenario_says_and_lasts_through_listed_events() {
    let lines =
        "game.global_vars[2] += game.global_flags[9] + game.quests[3].state + game.story_state";
    let keys = "events = [1, 1]\nglobal_flags = [9]\nglobal_vars.2 = 100\nstory_state = 10\n";
    for quest in ["quests.3 = 2", "quests.3 = 'accepted'", "quests.3 = 'qs_accepted'"] {
        let expected = "global_var number=2 value=113; global_var number=2 value=126";
        assert_eq!(shown(&run(lines, &format!("{keys}{quest}")), "global_var"), expected);
    }
}

#[test]
fn a_result_that_is_no_integer_is_minus_one_and_an_exception_gives_one() {
    for (lines, result) in [("return 5", 5), ("return False", 0), ("pass", -1), ("return '0'", -1)]
    {
        assert_eq!(shown(&run(lines, ""), "result"), format!("result value={result}"), "{lines}");
    }
    let trace = run("game.new_sid = 0|return misspelt", "");
    let expected = "exception type=NameError message=\"`misspelt` is not defined\" \
        file=py00001own.py line=3; set_script of=san_use script=0; result value=1";
    assert_eq!(shown(&trace, "exception set_script result"), expected);
}

#[test]
fn a_construct_outside_the_subset_ends_the_handler_and_names_its_line() {
    for outside in ["exec 'x'", "with attachee: pass", "x = {1}", "open('f')", "import os; os.sep"]
    {
        let trace = run(&format!("try:|\t{outside}|finally:|\tgame.story_state = 1"), "");
        assert!(shown(&trace, "not_modelled").ends_with("file=py00001own.py line=3"), "{trace}");
        assert_eq!(shown(&trace, "story_state assumed"), "assumed result=1");
        assert!(trace.steps.iter().any(|step| step.at == 3 && !step.modelled));
    }
}

#[test]
fn other_calls_are_recorded_and_asked_for_only_when_they_matter() {
    let lines = "attachee.attack(triggerer)|if triggerer.skill_level_get(attachee, skill_bluff) >= 5:|\treturn 0";
    let key = "pc.skill_level_get(npc, skill_bluff)";
    let expected = format!(
        "game_call call=npc.attack(pc); game_call call=\"{key}\"; answer key=\"{key}\" value=0 default=yes; \
         result value=-1"
    );
    assert_eq!(shown(&run(lines, ""), "game_call answer result"), expected);
    assert_eq!(shown(&run(lines, &format!("answers.'{key}' = 5")), "result"), "result value=0");
}

#[test]
fn an_answer_can_be_an_object_a_list_or_a_string() {
    let lines = "return (attachee.leader_get() == triggerer) + 2 * sum(attachee.feats) + 100 * len(attachee.description + 'x')";
    let keys =
        "[answers]\n'npc.leader_get()' = 'pc'\n'npc.feats' = [3, 4]\n'npc.description' = 'Al'";
    assert_eq!(shown(&run(lines, keys), "result"), "result value=315");
}

#[test]
fn what_the_engine_offers_is_a_question() {
    let lines = "import tpdp|return 'config_set_bool' in dir(tpdp)";
    let given = "answers.\"'config_set_bool' in dir(tpdp)\" = true";
    let results = ["", given].map(|keys| shown(&run(lines, keys), "result"));
    assert_eq!(results, ["result value=0", "result value=1"]);
}

#[test]
fn a_handler_that_the_scenario_describes_is_not_run() {
    let trace = run("game.global_flags[1] = 1|return 0", "handlers.san_use.result = 5");
    assert_eq!(
        (shown(&trace, "global_flag result"), trace.steps.len()),
        ("result value=5".into(), 1)
    );
}

#[test]
fn a_script_that_cannot_be_imported_gives_one() {
    let use_it =
        |world: &World, id| trace_in(world, &object("npc", 1, &format!("san_use {id}")), "");
    let working = handler("return 0");
    for broken in ["def f(:", "1 / 0", "from helper import absent", "import broken"] {
        let world =
            world_with(&format!("{working}|{broken}"), &[("helper.py", ""), ("broken.py", "if")]);
        let expected = "import_failed file=py00001own.py logged=yes; result value=1";
        assert_eq!(shown(&use_it(&world, 1), "import_failed result"), expected, "{broken}");
    }
    let trace = use_it(&world_with("", &[("py00002st.cuthbert.py", &working)]), 2);
    assert!(shown(&trace, "import_failed result").ends_with("logged=yes; result value=1"));
}

#[test]
fn a_script_gets_the_names_of_its_imports_and_of_utilities() {
    let others = [
        ("utilities.py", "def ten(): return 10|def own(): return 0"),
        ("Tools.py", "from toee import *|def mark(): game.global_flags[1] = 1"),
        ("pack/__init__.py", ""),
        ("pack/inner.py", "SEVEN = 7"),
    ];
    let source = format!(
        "import tools, pack.inner|def own(): return 100|{}",
        handler("tools.mark()|return ten() + own() + pack.inner.SEVEN")
    );
    let trace = trace_in(&world_with(&source, &others), &object("npc", 1, "san_use 1"), "");
    assert_eq!(
        shown(&trace, "global_flag result"),
        "global_flag number=1 value=1; result value=117"
    );
    assert!(trace.steps.iter().any(|step| step.place() == "Tools.py 2"));
}

#[test]
fn a_module_keeps_its_names_through_listed_events_and_only_through_those() {
    let source =
        "seen = []|def san_use(a, t):|\tseen.append(1)|\treturn len(seen)|san_get = san_use";
    let (world, npc) = (world_with(source, &[]), object("npc", 1, "san_use 1|san_get 1"));
    let results =
        |keys| shown(&trace_in(&world, &npc, keys), "result").replace("result value=", "");
    assert_eq!([results("events = [1, 4]"), results("")], ["1; 2", "1; 1"]);
}

/// TemplePlus's commit c25dafe1 mended a script that had the first order.
#[test]
fn a_new_sid_is_lost_if_it_is_set_before_begin_dialog_ends_a_fight() {
    let calls = |first, second, attached, keys| {
        let source = format!(
            "def san_start_combat(npc, pc):|\t{first}|\t{second}|\treturn 0|def san_exit_combat(npc, pc): pass"
        );
        let npc = object("npc", 1, &format!("san_start_combat 1|{attached}"));
        let trace =
            trace_in(&world_with(&source, &[]), &npc, &format!("events = [15, 15]\n{keys}"));
        (
            shown(&trace, "begin_dialog").matches("line=").count(),
            shown(&trace, "new_sid_lost").len() > 1,
        )
    };
    let (detach, talk) = ("game.new_sid = 0", "pc.begin_dialog(npc, 330)");
    let (again, once) = ((2, true), (1, false));
    assert_eq!(calls(detach, talk, "san_exit_combat 1", ""), again);
    assert_eq!(calls(talk, detach, "san_exit_combat 1", ""), once);
    assert_eq!(calls(detach, talk, "", "answers.'others.san_exit_combat' = true"), again);
    assert_eq!(calls(detach, talk, "", ""), once);
    assert_eq!(calls(detach, talk, "san_exit_combat 1", "combat = false"), once);
}

#[test]
fn all_paths_finds_the_values_that_tests_tell_apart() {
    let lines = "gold = triggerer.money_get()|\
        if gold >= 500 and game.global_vars[3] + 1 == 8:|\tgame.global_flags[1] = 1|\
        elif gold > 100 and gold < 102:|\tgame.quests[2].state = qs_botched|\
        elif gold > 600 and gold < 300:|\tgame.story_state = 1|\
        elif game.random_range(1, 3) == 3 and attachee.flags & 8:|\tgame.global_vars[1] = 5";
    let (changes, found) = all_paths(&world_with(&handler(lines), &[]), "san_use 1");
    assert_eq!(changes, ["", "global flag 1 is 1", "global variable 1 is 5", "quest 2 is botched"]);
    assert_eq!(
        Vec::from_iter(found.unreached.iter().map(|node| node.place())),
        ["py00001own.py 8"]
    );
    assert!(found.outcomes.iter().all(|outcome| outcome.end == End::Finished));
}

#[test]
fn a_search_that_is_cut_short_has_tried_every_question() {
    let lines = "[n for n in range(20) if game.global_flags[n] and mark(n)]";
    let source = format!("def mark(n): game.global_vars[n] = 1|{}", handler(lines));
    let (world, npc) = (world_with(&source, &[]), object("npc", 1, "san_use 1"));
    let found =
        explore(&parsed("toee-mob", &npc), &Scenario::default(), world.site(Path::new(MOB)));
    let found = found.unwrap();
    assert!(found.exhausted.is_some());
    for number in 0..20 {
        let change = format!("global variable {number} is 1");
        assert!(found.outcomes.iter().any(|outcome| outcome.changes.contains(&change)), "{change}");
    }
}

#[test]
fn wrong_keys_for_the_state_are_refused() {
    let document = parsed("toee-mob", &object("npc", 1, ""));
    for (keys, cause) in [
        ("global_flags = [3200]", "from 0 to 3199"),
        ("global_vars.x = 1", "must be a number"),
        ("quests.1 = 'done'", "one of unknown"),
        ("pc.gender = 'm'", "`male` or `female`"),
        ("answers.npc.map = 1", "a key with dots in quotes"),
    ] {
        let error =
            document.trace(&Scenario::parse(keys).unwrap(), Default::default()).unwrap_err();
        assert!(error.message().contains(cause), "{error}");
    }
}
