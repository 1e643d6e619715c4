//! Texts that a listing gives in place, and names in place of UIDs.

use opproof_base::Assembled;

use super::*;

const DIALOG: &str = "/mod/_fb0x06.fbs";

fn dialog_row(uid: u32, speaker: u32, text: &[u8]) -> Vec<u8> {
    [words(&[uid, 3]), string(0, text), words(&[1, 29, 4, speaker]), string(30, b"")].concat()
}

/// Encodes NPC 14 with this Trigger script beside a dialog table.
fn beside(dialog: &[u8], script: &str) -> Result<Assembled> {
    let world = World::new(MemoryFiles::default().with(DIALOG, dialog), "/mod");
    let text = scripted("14", &[script]).replace(';', "\n");
    let site = world.site(Path::new("/mod/_fb0x05.fbs"));
    codec("fbs").assemble(&Source::read(&text)?, None, &Options::default(), site)
}

/// The UIDs that the Trigger script of an NPC table's first row names.
fn named_uids(table: &[u8]) -> Vec<u32> {
    let npcs = opproof_zanzarah::NpcTable::read(table).unwrap();
    let script = npcs.npcs().next().unwrap().script(opproof_zanzarah::Slot::Trigger).unwrap();
    let arguments = script.commands().into_iter().flat_map(|command| command.arguments().to_vec());
    let uid = |argument| match argument {
        opproof_zanzarah::Argument::Uid(uid) => Some(uid.into()),
        _ => None,
    };
    arguments.filter_map(uid).collect()
}

#[test]
fn each_new_text_gets_one_row_of_dialog_under_a_fresh_uid() {
    let old = dialog_row(0x15, 0x14, b"Hello");
    let script = r#"say.1 text="Café. // Yes?"; choice.2 text="Hello"; talk text="Café. // Yes?""#;
    let result = beside(&table(std::slice::from_ref(&old)), script).unwrap();
    let [new, 0x15, again] = named_uids(&result.bytes)[..] else { panic!("{result:?}") };
    assert!(new == again && new & 0xF == 5 && new != 0x15, "{new:X}");
    let plain = format!("say.{new:08X}.1; choice.2.00000015; talk.{new:08X}");
    assert_eq!(result.bytes, assemble("fbs", &scripted("14", &[&plain])));

    let [changed] = &result.changed_files[..] else { panic!("{result:?}") };
    let expected = table(&[old, dialog_row(new, 0x14, b"Caf\xE9. // Yes?")]);
    assert_eq!((&*changed.path, &changed.bytes), (Path::new(DIALOG), &expected));
    assert_eq!(beside(&expected, script).unwrap().changed_files, []);
}

#[test]
fn a_uid_that_another_row_has_is_passed_over() {
    let uid_beside = |dialog: &[u8]| named_uids(&beside(dialog, "talk text=Hi").unwrap().bytes)[0];
    let first = uid_beside(&table(&[]));
    assert_eq!(uid_beside(&table(&[dialog_row(first, 0x24, b"Other")])), first + 0x10);
}

#[test]
fn a_text_that_cannot_be_added_is_refused_with_the_way_to_write_it() {
    for (dialog, script, cause) in [
        (&table(&[])[..], "say text=Hi", "is written `say.SILENT text=\"...\"`"),
        (&table(&[]), "talk \"Hi there\"", "write `talk text=\"...\"`"),
        (&table(&[]), "say.1 \"Hi\"", "write `say.SILENT text=\"...\"`"),
        (&table(&[]), "talk text=Hi there", "write `talk text=\"...\"`"),
        (&table(&[]), "talk text=“Hi”", "straight quotes"),
        (&table(&[]), "talk text=\"Ж\"", "cannot hold"),
        (&[1], "talk text=Hi", "does not decode"),
    ] {
        let error = beside(dialog, script).unwrap_err();
        assert!(error.message().contains(cause), "{error}");
    }
    assert_eq!(assemble("script", "talk.00000015.0.extra"), b"J.00000015.0.extra\n");
    assert!(encode("script", "talk text=Hi").unwrap_err().message().contains("-o FILE"));
}
