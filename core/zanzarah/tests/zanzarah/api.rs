//! The typed API changes what it is asked to, and no other byte.

use opproof_zanzarah::{Actor, ActorPart, Argument, Bone, NpcTable, Script, Slot, Uid};

use super::*;

#[test]
fn commands_come_with_their_lines_and_typed_arguments() {
    let commands = Script::from_bytes(*b"\nv?\n!.a5.01\r\nC.guard\nQ.x").commands();
    let found: Vec<_> = commands.iter().map(|c| (c.line(), c.name(), c.arguments())).collect();
    let expected = [
        (3, "say", &[Argument::Uid(0xA5.into()), Argument::Int(1)][..]),
        (4, "setModel", &[Argument::Word(b"guard".into())]),
        (5, "delay", &[Argument::Invalid(b"x".into())]),
    ];
    assert_eq!(found, expected);
}

#[test]
fn an_edit_of_a_line_keeps_the_spelling_and_the_ends_of_the_others() {
    let edited = |edit: fn(&mut Script) -> Result<()>| {
        let mut script = Script::from_bytes(*b"Q.01\r\nv?\n%\0");
        edit(&mut script).map(|()| String::from_utf8(script.as_bytes().into()).unwrap())
    };
    assert_eq!(edited(|s| s.set_line(1, "idle")).unwrap(), "X\r\nv?\n%\0");
    assert_eq!(edited(|s| s.insert_line(2, "delay.2")).unwrap(), "Q.01\r\nQ.2\r\nv?\n%\0");
    assert_eq!(edited(|s| s.insert_line(4, "delay.2")).unwrap(), "Q.01\r\nv?\n%\r\nQ.2\0");
    assert_eq!(edited(|s| s.remove_line(2)).unwrap(), "Q.01\r\n%\0");
    assert!(edited(|s| s.set_line(0, "idle")).is_err());
    assert!(edited(|s| s.insert_line(5, "idle")).is_err());
    assert!(edited(|s| s.set_line(1, "idle\nidle")).is_err());
    assert!(edited(|s| s.set_line(1, "delay.soon")).is_err());
}

#[test]
fn setting_a_script_changes_only_its_cell() {
    let bytes = table(&[npc(0x14, b"Q.01\n"), npc(0x24, b"%\n")]);
    let mut npcs = NpcTable::read(&bytes).unwrap();
    let walked: Vec<_> = npcs.npcs().map(|npc| (u32::from(npc.uid()), npc.name())).collect();
    assert_eq!(walked, [(0x14, Some(Uid::from(0x11))), (0x24, Some(Uid::from(0x11)))]);

    let script = Script::parse("delay.7\nexit").unwrap();
    npcs.set_script(0x24.into(), Slot::Trigger, &script).unwrap();
    assert!(npcs.set_script(0x34.into(), Slot::Trigger, &script).is_err());
    assert!(npcs.set_script(0x24.into(), Slot::Use, &script).is_err());
    assert_eq!(npcs.to_bytes(), table(&[npc(0x14, b"Q.01\n"), npc(0x24, b"Q.7\n%\n")]));
}

#[test]
fn a_setter_of_an_actor_changes_the_section_that_counts_or_adds_one_in_its_place() {
    let bytes =
        assemble("aed", "AnimationFilename_Body a Run; HeadBoneID 1; HeadBoneID 2; trailing 02");
    let mut actor = Actor::read(&bytes).unwrap();
    assert_eq!((actor.bone(Bone::Head), actor.model(ActorPart::Body)), (Some(2), None));
    actor.set_bone(Bone::Head, 3);
    actor.set_model(ActorPart::Body, b"m");
    actor.set_animation(ActorPart::Body, "Run", b"b").unwrap();
    actor.set_animation(ActorPart::Wings, "Run", b"c").unwrap();
    let expected = "ModelFilename_Body m; AnimationFilename_Body b Run; \
        AnimationFilename_Wings c Run; HeadBoneID 1; HeadBoneID 3; trailing 02";
    assert_eq!(actor.to_bytes(), assemble("aed", expected));
}
