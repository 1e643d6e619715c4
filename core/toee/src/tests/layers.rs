//! Finding layers, and the prototypes, script files and handlers in them.

use std::path::Path;

use super::{MOB, RULES, SCR, table};
use crate::Toee;
use crate::install::{Handler, Install, Traps};
use crate::tables::event::San;
use opproof_base::game::Game;
use opproof_base::{Dice, MemoryFiles, World};

fn world<B: Into<Vec<u8>>>(files: impl IntoIterator<Item = (String, B)>) -> World {
    let add = |files: MemoryFiles, (path, bytes)| files.with(path, bytes);
    World::new(files.into_iter().fold(MemoryFiles::default(), add), "")
}

fn install<'w>(world: &'w World, file: &'w str) -> Install<'w> {
    Install::at(world.site(Path::new(file)))
}

/// Whether script 1, which is the first of `sources`, has `san_use`. The others are `a` and `b`.
fn use_handler(sources: &[&str]) -> Handler {
    let paths = ["py00001.py", "A.PY", "b.py"].map(|name| format!("{SCR}/{name}"));
    let world = world(paths.into_iter().zip(sources.iter().copied()));
    let install = install(&world, MOB);
    install.scripts().handler(&world, &install.scripts().with_id(1)[0], San::USE)
}

#[test]
fn a_module_sees_overrides_its_core_data_and_what_the_user_names() {
    let folders = [
        "g/DATA/scr",
        "g/modules/Keep_Core/SCR",
        "g/modules/other_core/scr",
        "g/overrides/m/scr",
        "base/scr",
    ];
    let files = folders.map(|folder| format!("{folder}/a.py")).into_iter();
    let files = files.chain(["g/overrides/m/mod_specs.json".to_owned()]);
    let world = world(files.map(|path| (path, ""))).with("scripts", "base");
    let expected = "scripts g/overrides/m/scr, g/modules/Keep_Core/SCR, g/DATA/scr, base/scr";
    for file in ["g/modules/keep/Maps/gate/1.sec", "g/modules/Keep_Core/rules/protos/a.tab"] {
        assert_eq!(install(&world, file).summary().split_once("; ").unwrap().1, expected);
    }
}

#[test]
fn a_core_is_found_under_any_parent() {
    let world =
        world(["src/keep_core/rules/a", "src/data/rules/a"].map(|path| (path.to_owned(), "")));
    let summary = "layers, highest first: rules src/keep_core/rules, src/data/rules; scripts none";
    assert_eq!(install(&world, "src/keep/maps/gate/1.sec").summary(), summary);
}

#[test]
fn the_users_order_holds_for_a_layer_that_is_found_too() {
    let folders = ["k_core/scr", "k/data/scr", "patch", "base"];
    let world = world(folders.map(|folder| (format!("{folder}/a.py"), "")));
    let world = world.with("scripts", "patch").with("scripts", "k_core").with("scripts", "base");
    let summary = install(&world, "k/maps/gate/1.sec").summary().to_owned();
    assert!(summary.ends_with("scripts patch, k_core/scr, k/data/scr, base"), "{summary}");
}

#[test]
fn a_named_table_of_any_name_lies_beneath_the_mods() {
    let world = world([
        (format!("{RULES}/protos.tab"), table(&[(1, "san_use 1")])),
        ("base.tab".into(), table(&[(1, "san_use 2"), (2, "san_use 2")])),
    ]);
    let world = world.with("protos", "base.tab");
    let install = install(&world, MOB);
    let scripts = install.prototypes().iter().map(|(_, row)| row.slots[0].attachment.script);
    assert_eq!(Vec::from_iter(scripts), [1, 2]);
}

#[test]
fn the_highest_tier_gives_the_whole_row() {
    let world = world([
        (
            format!("{RULES}/protos.tab"),
            table(&[(1, "san_use 1"), (2, "san_get 1"), (3, "san_get 1"), (4, "san_get 1")]),
        ),
        ("game/data/rules/protos.tab".into(), table(&[(5, "san_use 9")])),
        (
            "game/data/rules/protos_override.tab".into(),
            table(&[(2, "san_use 2"), (3, "san_use 2")]),
        ),
        (
            format!("{RULES}/protos/B.tab"),
            table(&[(3, "san_use 4"), (4, "san_use 4"), (4, "san_use 5")]),
        ),
        (format!("{RULES}/protos/a.tab"), table(&[(3, "san_use 3")])),
        (format!("{RULES}/protos/old/a.tab"), table(&[(6, "san_use 9")])),
    ]);
    let install = install(&world, MOB);
    let rows = install.prototypes().iter().map(|(number, row)| {
        (
            number,
            Vec::from_iter(row.slots.iter().map(|slot| slot.attachment.script)),
            row.is_contested,
        )
    });
    let expected =
        [(1, vec![1], false), (2, vec![2], false), (3, vec![3], true), (4, vec![4], true)];
    assert_eq!(Vec::from_iter(rows), expected);
}

#[test]
fn a_named_table_lies_beneath_the_mods_rows_and_brings_its_traps() {
    let world = world([
        (format!("{RULES}/protos/a.tab"), table(&[(1, "san_use 1")])),
        ("base/protos.tab".into(), table(&[(1, "san_use 2"), (2, "")])),
        ("base/traps.tab".into(), super::traps().into()),
    ]);
    let world = world.with("protos", "base/protos.tab");
    let install = install(&world, MOB);
    assert_eq!(install.prototypes().get(1).unwrap().slots[0].attachment.script, 1);
    assert!(install.prototypes().get(2).is_some() && install.prototypes().has_base);
    assert_eq!(install.traps().unwrap().get(2).unwrap().name, "TRAP_B");
}

#[test]
fn overrides_count_only_beside_modules_and_data_only_once() {
    let folders = ["g/overrides/m", "g/data", "g/src/data", "g/src/keep", "g/src/keep/data"];
    let world = world(folders.map(|folder| (format!("{folder}/scr/a.py"), "")));
    let summary = install(&world, "g/src/keep/maps/gate/1.sec").summary().to_owned();
    assert!(
        summary.ends_with("scripts g/src/keep/scr, g/src/keep/data/scr, g/src/data/scr"),
        "{summary}"
    );
}

#[test]
fn a_file_belongs_to_the_module_around_it_or_else_to_its_folder() {
    let world = world([("g/KEEP/maps/a".to_owned(), ""), ("g/Town_CORE/scr/a.py".to_owned(), "")]);
    for (file, module, has_core) in [
        ("g/keep_core/scr/a.py", "g/KEEP", false),
        ("g/Town_CORE/rules/protos.tab", "g/Town", true),
        ("g/cave/maps/1.sec", "g/cave", false),
        ("g/cave/maps/gate/old/1.sec", "g/cave/maps/gate/old", false),
    ] {
        let install = install(&world, file);
        assert_eq!((install.module(), install.has_core()), (Path::new(module), has_core));
    }
}

#[test]
fn named_tables_keep_their_order_and_a_named_protos_folder_goes_above_them() {
    let thrice = [(1, "san_use 1"); 3];
    let world = world([
        ("z.tab".to_owned(), table(&[(2, "san_use 2"), (3, "san_use 2")])),
        ("a.tab".to_owned(), table(&[(2, "san_use 3"), (1, "san_use 3")])),
        ("x/protos/a.TAB".to_owned(), table(&[&thrice[..], &[(3, "san_use 1")]].concat())),
        ("x/protos/b.txt".to_owned(), table(&[(4, "san_use 9")])),
    ]);
    let world = world.with("protos", "z.tab").with("protos", "a.tab").with("protos", "x/protos");
    let install = install(&world, MOB);
    let rows = install.prototypes().iter();
    let rows = rows.map(|(number, row)| (number, row.slots[0].attachment.script, row.is_contested));
    assert_eq!(Vec::from_iter(rows), [(1, 1, true), (2, 2, true), (3, 1, false)]);
    assert!(install.prototypes().has_base);
}

#[test]
fn a_type_of_trap_is_a_row_with_a_number_but_0() {
    let rows = "short\tsan_use\n".to_owned() + &super::traps().replace("TRAP_C", "TRAP_C \x0B");
    let traps = Traps::read(rows.as_bytes());
    let describe = |counter| {
        let trap = traps.get(counter)?;
        Some((&*trap.name, trap.trigger?.name(), traps.spent(trap).map(|spent| spent.number)))
    };
    assert!(traps.get(0).is_none() && traps.get(5).is_none());
    assert_eq!(describe(2), Some(("TRAP_B", "san_use", Some(1))));
    assert_eq!(describe(3), Some(("TRAP_C", "san_use", None)));
    assert_eq!(describe(4), Some(("TRAP_A", "san_unlock", Some(0))));
}

#[test]
fn an_id_is_five_digits_and_a_name_hides_only_itself() {
    let own = [
        "PY00001.PY",
        "py2x.py",
        "py123456.py",
        "py00003.pyc",
        "old/py00004.py",
        "py00005z it's.py",
        "py+0006.py",
    ];
    let lower = ["py00001.py", "py00005a.py"].map(|name| format!("game/data/scr/{name}"));
    let world = world(
        own.map(|name| format!("{SCR}/{name}")).into_iter().chain(lower).map(|path| (path, "")),
    );
    let install = install(&world, MOB);
    let ids = install.scripts().ids().map(|(id, files)| {
        format!("{id}: {}", Vec::from_iter(files.iter().map(|file| file.name())).join(", "))
    });
    let expected = ["1: PY00001.PY", "5: py00005z it's.py, py00005a.py", "12345: py123456.py"];
    assert_eq!(Vec::from_iter(ids), expected);
}

#[test]
fn handlers_arrive_through_imports_and_cycles() {
    let defines = "from a import *\ndef san_use(a, t): pass";
    assert_eq!(use_handler(&["from a import *", "from b import *", defines]), Handler::Found);
    assert_eq!(
        use_handler(&["from a import f as san_use", "from b import san_use as f", defines]),
        Handler::Found
    );
    assert_eq!(
        use_handler(&["from a import *", "from py00001 import *\nfrom a import *"]),
        Handler::Missing
    );
    for other in ["import b", "from b import san_get", "from b import san_use as f"] {
        assert_eq!(use_handler(&[other, "", defines]), Handler::Missing);
    }
    let limited = "__all__ = ['f']\ndef san_use(a, t): pass";
    assert_eq!(use_handler(&["from a import *", limited]), Handler::Missing);
}

#[test]
fn imports_reach_into_packages() {
    let files = [
        ("py00001.py", "from Kit.Doors import *"),
        ("py00002.py", "from kit import *"),
        ("py00003.py", "from kit.gone import *"),
        ("kit/__init__.py", "from .locks import *"),
        ("kit/doors.py", "from locks import *"),
        ("kit/locks.py", "def san_use(a, t): pass"),
        ("locks.py", "def san_get(a, t): pass"),
    ];
    let world = world(files.map(|(name, source)| (format!("{SCR}/{name}"), source)));
    let install = install(&world, MOB);
    let verdicts = |event| {
        let (scripts, san) = (install.scripts(), San::named(event).unwrap());
        [1, 2, 3].map(|id| scripts.handler(&world, &scripts.with_id(id)[0], san))
    };
    assert_eq!(verdicts("san_use"), [Handler::Found, Handler::Found, Handler::Unverified]);
    assert_eq!(verdicts("san_get"), [Handler::Missing, Handler::Missing, Handler::Unverified]);
}

#[test]
fn a_handler_from_an_absent_module_is_unverified() {
    assert_eq!(use_handler(&["from a import *", "from gone import *"]), Handler::Unverified);
    assert_eq!(use_handler(&["from gone import san_use"]), Handler::Unverified);
    assert_eq!(use_handler(&["from toee import *\nfrom gone import f"]), Handler::Missing);
}

#[test]
fn readers_take_any_bytes() {
    let pieces = [
        "from ",
        "a ",
        "b ",
        "import ",
        "*",
        "as ",
        "san_use",
        "def ",
        "(",
        ")",
        "[",
        "]",
        "'",
        "'''",
        "\\",
        "\n",
        "\r",
        "\t",
        "\0",
        "=",
        ".scripts",
        "1",
        ",",
        ";",
        "#",
        "\u{E9}",
        "object_script_execute(",
    ];
    for index in 0..300 {
        let entropy = Dice::entropy(1, index);
        let text = Dice::new(&entropy).list(0..=200, |dice| *dice.pick(&pieces)).concat();
        for (name, read) in Toee.readers() {
            let survives = |bytes: &[u8]| std::panic::catch_unwind(|| read(bytes)).is_ok();
            assert!(survives(text.as_bytes()) && survives(&entropy[..200]), "{name}: {text:?}");
        }
    }
}
