//! What the formats tell the harness: their tables, their built-in scripts and their dictionaries.

use super::*;

fn row(format: &str, name: &str) -> &'static opproof_base::Row {
    codec(format).info().tables[0].rows().iter().find(|row| row.name == name).unwrap()
}

#[test]
fn a_command_shows_the_kinds_of_its_arguments() {
    for (name, layout) in [
        ("exit", ""),
        ("talk", "text:uid(dialog), unused:optional int"),
        ("choice", "target:label, text:uid(dialog or text)"),
        ("setGlobal", "variable:int(0..48), value:int"),
        ("lookAtPlayer", "tenths:int, mode:enum(-1=no turn; 1=snap; 2=smooth; 3=billboard)"),
        ("setCamera", "mode:camera mode"),
        ("playAnimation", "animation:animation type, tenths:int"),
        ("setModel", "actor:word"),
        ("deployNpcAtTrigger", "trigger:int, who:0, 1 or uid(NPC)"),
        ("dance", "arg1:unknown"),
    ] {
        assert_eq!(row("script", name).layout, layout);
    }
}

#[test]
fn a_command_shows_its_byte_and_its_contexts() {
    for (name, byte, contexts) in [
        ("exit", '%', "any"),
        ("revive", 'b', "npc or dialog"),
        ("ifIsWizform", 'D', "item"),
        ("dance", 'G', "dance"),
        ("evolveWizForm", 'j', "none"),
    ] {
        let row = row("script", name);
        assert_eq!(row.code, u32::from(byte));
        assert!(
            row.summary.ends_with(&format!(" (stored as {byte}; context: {contexts})")),
            "{row:?}"
        );
    }
}

#[test]
fn a_command_lists_the_ways_in_which_it_branches() {
    for (name, ways) in [
        ("waitForUser", "click page yes no shop lottery choice"),
        ("fight", "won caught lost fled"),
        ("playInArena", "won caught lost fled"),
        ("gotoLabelByRandom", "jump stay"),
        ("subGame", "solved cancelled"),
        ("changeWaypoint", "arrived refused"),
        ("moveSystem", "arrived stayed"),
        ("ifIsWizform", "true false"),
        ("goto", ""),
    ] {
        assert_eq!(row("script", name).ways.join(" "), ways);
    }
}

#[test]
fn a_section_shows_its_payload() {
    let names = ["ModelFilename_Wings", "HeadBoneID", "AnimationFilename_Body"];
    let layouts = names.map(|name| &*row("aed", name).layout);
    assert_eq!(layouts, ["file:string", "value:i32", "file:string, type:i32"]);
}

#[test]
fn the_default_scripts_are_those_of_the_game() {
    let caught = r#"!.2627D615.1 ".0.B2153621 ".1.2F5B3621 # $.0 9.1.0.17 . # % $.1 F # % "#;
    let deck = "'.0.1.1 (.0.0.0 (.0.1.60 (.0.2.10 (.0.3.70 O.3 \
                '.1.15.1 (.1.0.0 (.1.1.61 (.1.2.11 (.1.3.70 O.3 \
                '.2.10.1 (.2.0.0 (.2.1.62 (.2.2.12 (.2.3.72 O.3 \
                '.3.57.1 (.3.0.0 (.3.1.63 (.3.2.13 (.3.3.73 O.3 \
                '.4.4.1 (.4.0.0 (.4.1.64 (.4.2.14 (.4.3.74 O.3 % ";
    let expected = [
        ("attack", "trigger", "f.0.0 % "),
        ("won", "win", "Q.10 F "),
        ("caught", "win", caught),
        ("lost", "lose", "0 % "),
        ("fled", "win", "F "),
        ("debug-deck", "init", deck),
    ];
    let builtins = codec("script").builtins();
    assert_eq!(builtins.len(), expected.len());
    for (builtin, (name, slot, stored)) in builtins.iter().zip(expected) {
        assert_eq!(builtin.name, name);
        assert_eq!(builtin.scenario.get("slot").unwrap().as_str(), Some(slot));
        assert_eq!(builtin.bytes, stored.replace(' ', "\n").as_bytes());
    }
}

#[test]
fn dictionaries_hold_what_a_fuzzer_would_not_guess() {
    let sections =
        ["[ActorExDescriptionFile]", "[HeadBoneID]", "[EOS]"].map(|name| sized(name.as_bytes()));
    let commands = (b'!'..=b'u').filter(|&byte| byte != b'/').map(|byte| vec![b'\n', byte, b'.']);
    for (format, wanted) in [
        ("script", commands.chain([b"\r\n".to_vec()]).collect()),
        // The heads of an empty trigger script, of a card id and of a name.
        ("fbs", vec![words(&[0, 24, 1]), words(&[1, 4, 4]), words(&[3, 3, 8])]),
        ("aed", sections.to_vec()),
        ("pak", [&sections[..], &[words(&[0x101]), b".aed".to_vec()]].concat()),
    ] {
        let dictionary = codec(format).dictionary();
        assert_eq!(wanted.iter().find(|word| !dictionary.contains(word)), None, "{format}");
    }
}
