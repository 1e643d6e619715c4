//! The lint rules for scripts, and the references to the state of the game.

use std::path::Path;

use super::dialog_lint::talker;
use super::lint::{check, keep};
use super::{SCR, recognised};
use crate::Toee;
use opproof_base::game::{Game, Mod};
use opproof_base::{MemoryFiles, World};

/// A mod whose NPC has these slots, with script 5 and with `utilities.py` beneath it.
fn with_script(slots: &str, source: &str) -> MemoryFiles {
    let utilities = "from deep import *\ndef find_npc(): pass";
    keep(slots)
        .with(format!("{SCR}/py00005e.py"), source.replace('|', "\n"))
        .with(format!("{SCR}/consts.py"), "sn_use = 1\nsn_get = 4\nTHIS = 5\n_own = 1")
        .with("base/utilities.py", utilities)
        .with("base/deep.py", "def deep(): pass")
}

#[test]
fn a_syntax_error_is_reported_once_and_in_its_file() {
    check(
        with_script("san_use 5", "x = 1|def san_use(a, t)| pass"),
        &["Error python-syntax line 2"],
    );
    let action = keep("").with("game/modules/keep_core/rules/d20_actions/a.py", "def");
    check(action, &["Error python-syntax line 1"]);
    let beneath = check(keep("san_use 3").with("base/py00003.py", "def"), &[]);
    assert!(beneath.notes[0].contains("no Python"), "{:?}", beneath.notes);
}

#[test]
fn unimportable_script() {
    let named = |name: &str| keep("").with(format!("{SCR}/{name}"), "");
    check(named("py00005st.cuthbert.py"), &["Error unimportable-script the script's name"]);
    check(named("Spell740 - St. Fire.py"), &["Error unimportable-script the script's name"]);
    check(named("py00005y'dey two.py"), &[]);
    check(named("notes.old.py"), &[]);
}

#[test]
fn handler_arguments() {
    let error = ["Error handler-arguments line 1, san_use"];
    for (parameters, fits) in [
        ("a", false),
        ("a, t", true),
        ("a, t, s", false),
        ("a, t, s=1", true),
        ("*all", true),
        ("a, **named", false),
    ] {
        let files = with_script("san_use 5", &format!("def san_use({parameters}): pass"));
        check(files, &error[..(!fits).into()]);
    }
    let unattached = with_script("", "def san_spell_cast(a, t): pass");
    let report = check(unattached, &["Warning handler-arguments line 1, san_spell_cast"]);
    assert!(report.findings[0].message.contains("takes 2 arguments, and gets 3"));
    check(with_script("san_use 5", "def f(a): pass|san_use = f"), &error);
    check(with_script("san_use 5", "@wrap|def san_use(a): pass|def wrap(f): pass"), &[]);
}

#[test]
fn names_that_something_defines_are_not_undefined() {
    for source in [
        "print len, None, ValueError, __name__, game, OBJ_HANDLE_NULL, stat_hp_max, qs_accepted",
        "print find_npc, deep",
        "from consts import *|print THIS",
        "import consts, os.path|from gone import a as b|print consts, os, b",
        "def f((a, b), c=1, *d, **e):| for g in a: print b, c, d, e, g, f",
        "def f(a):| def g(): return lambda b: a + b",
        "print [a for a in ()], a, (b for b in ()), {c: d for c, d in ()}",
        "class C:| a = 1| b = a",
        "def f():| global a| a = 1|def g(): print a",
        "try: pass|except ValueError, e: print e",
        "try: a|except (KeyError, NameError): pass",
        "def f():| from gone import *| print a",
        "from gone import *|print a",
        "exec 'a = 1'|print a",
        "globals()['a'] = 1|print a",
        "import py00005e|py00005e.a = 1|print a",
        "assert isinstance(a, toee.PyObjHandle)",
    ] {
        check(with_script("", source), &[]);
    }
}

#[test]
fn undefined_name() {
    for source in [
        "|print a, a",
        "|print toee.game",
        "from consts import *|print _own",
        "import consts|print THIS",
        "print (a for a in ())|print a",
        "def f(a): pass|def san_use(b, t): print a",
        "class C:| a = 1; b = lambda self: a",
        "try: pass|except NameError: print a",
        "print f|def f(): print a",
        "def f(): exec 'a = 1'|print a",
    ] {
        check(with_script("", source), &["Error undefined-name line 2"]);
    }
    let unused = check(with_script("", "def f(): print a"), &["Warning undefined-name line 1"]);
    assert_eq!(unused.findings[0].message, "`a` is not defined; nothing here calls f");
    let no_utilities = keep("").with(format!("{SCR}/a.py"), "print a");
    assert!(check(no_utilities, &[]).notes[0].contains("were not checked (a)"));
}

#[test]
fn a_name_that_its_module_lacks_is_undefined() {
    for source in [
        "import consts|print consts.THAT",
        "import consts as c|def san_use(a, t): c.THAT()",
        "|from consts import THIS, THAT",
    ] {
        let report = check(with_script("", source), &["Error undefined-name line 2"]);
        assert_eq!(report.findings[0].message, "`THAT` is not defined in the module consts");
    }
    for source in [
        "import consts|print consts.THIS, consts._own, consts.__file__, consts.THIS.real",
        "import gone, utilities|from gone import a|print gone.b, utilities.deep",
        "import py00001a|print py00001a.find_npc, py00001a.game",
        "import consts|def san_use(consts, t): print consts.THAT",
        "import consts|consts.THAT = 1|print consts.THAT",
        "import consts|if hasattr(consts, 'THAT'): print consts.THAT",
        "try: from consts import THAT|except ImportError: pass",
        "import toee|print toee.stat_levle",
    ] {
        check(with_script("", source), &[]);
    }
}

#[test]
fn a_misspelt_constant_is_found_if_the_engines_list_is_at_hand() {
    let files = || with_script("", "print stat_level|print stat_levle");
    check(files(), &[]);
    let constants = "base/templeplus/lib/templeplus/constants.py";
    check(files().with(constants, "stat_level = 6"), &["Error undefined-name line 2"]);
    let qualified = with_script("", "import toee|toee.game, toee.stat_level|toee.stat_levle");
    check(qualified.with(constants, "stat_level = 6"), &["Error undefined-name line 3"]);
}

#[test]
fn a_script_may_assign_a_dialog_of_the_base_game() {
    let files = || with_script("", "game.leader.scripts[9] = 5");
    assert!(check(files(), &[]).notes[0].ends_with("no dialog at hand (5)"));
    let with_base = files().with("base/dlg/00002b.dlg", "");
    check(with_base, &["Warning missing-handler line 1, san_dialog"]);
}

#[test]
fn assignments_are_followed_through_named_constants() {
    let missing = ["Warning missing-handler line 2, san_get"];
    for source in [
        "import consts|game.leader.scripts[consts.sn_get] = consts.THIS",
        "from consts import *|game.leader.scripts[sn_get] = THIS",
        "GET = 4|def f(o): id = 5; o.scripts[GET] = id",
        "import gone|game.leader.scripts[gone.sn_get] = 5",
    ] {
        assert!(check(with_script("", source), &missing).notes.is_empty(), "{source}");
    }
    let computed = check(with_script("", "THIS = 5|def f(o, THIS): o.scripts[4] = THIS"), &[]);
    assert!(computed.notes[0].ends_with("not checked (py00005e.py line 2)"), "{computed:?}");
    let in_effect = talker("1,a,a,,,,npc.scripts[4] = 5", "");
    check(in_effect, &["Warning missing-handler line 1, npc_line 1, effect, san_get"]);
}

#[test]
fn a_trap_slot_with_no_type_of_trap_only_stores_an_id() {
    check(with_script("san_trap 5", "def f(o): o.scripts[39] = 5"), &[]);
    check(with_script("san_trap 5 counters=1", ""), &["Error missing-handler npc#0, san_trap"]);
    let laid = "def f(o): o.scripts[39] = 5; o.scripts.counter_set(39, 0, 1)";
    check(with_script("", laid), &["Warning missing-handler line 1, san_trap"]);
}

#[test]
fn references_list_who_sets_and_tests_the_state_of_the_game() {
    let script = "import toee\nFLAG = 7\ndef f(n):\n toee.game.global_flags[FLAG] = game.global_vars[7]\n \
                  game.global_vars[2] += 1\n game.quests[3].unbotch()\n game.global_flags[n] = 1";
    let lines =
        "N 1|2,a,,1,game.quests[3].state and game.global_flags[FLAG],0,game.quests[3].state = 1";
    let files = talker(lines, script);
    let (found, world) = (recognised(&files, Path::new("game")), World::new(files, ""));
    let mut references = Toee.references(&Mod::new(&found, &["game".into()], &world));
    references.retain(|used| used.kind != "script");
    references.sort();
    let uses =
        references.iter().map(|u| format!("{} {} {} {}", u.kind, u.id, u.role, u.place.location));
    let expected = [
        "global_flag 7 sets line 4",
        "global_flag 7 tests line 2, reply 2, test",
        "global_var 2 sets line 5",
        "global_var 2 tests line 5",
        "global_var 7 tests line 4",
        "quest 3 sets line 2, reply 2, effect",
        "quest 3 sets line 6",
        "quest 3 tests line 2, reply 2, test",
    ];
    assert_eq!(Vec::from_iter(uses), expected);
}
