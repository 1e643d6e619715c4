//! ZanZarah's listings, dialects and edits, against bytes that are built here field by field.

use std::path::Path;

use opproof_core::laws::{self, Case};
use opproof_core::listing::Source;
use opproof_core::trace::{Scenario, explore};
use opproof_core::{Codec, Dice, ErrorKind, MemoryFiles, Options, Result, Site, World, registry};

fn codec(name: &str) -> Codec {
    registry().find(&format!("zanzarah-{name}")).unwrap().clone()
}

fn encode(format: &str, listing: &str) -> Result<Vec<u8>> {
    Ok(codec(format).parse(listing, &Options::default())?.encode())
}

/// The listing of a file that obeys every law, without its head.
#[track_caller]
fn listing(format: &str, bytes: &[u8]) -> String {
    let outcome = laws::check(&Case::new(&codec(format), bytes, &Options::default()));
    assert_eq!(outcome.violation, None);
    outcome.listing.unwrap().split_once('\n').unwrap().1.to_owned()
}

#[track_caller]
fn refuses(format: &str, listing: &str, place: (usize, usize), cause: &str) {
    let error = encode(format, listing).unwrap_err();
    let at = error.position().unwrap();
    assert!((at.line, at.column) == place && error.message().contains(cause), "{error}");
}

/// Selects a part, replaces `old` with `new` in its listing, and puts it back.
fn edit(
    format: &str,
    bytes: &[u8],
    options: &Options,
    part: &str,
    [old, new]: [&str; 2],
) -> Result<Vec<u8>> {
    let codec = codec(format);
    let listing = codec.decode(bytes, options)?.select(part)?.listing(Site::alone());
    assert!(listing.contains(old), "{listing}");
    codec.insert(bytes, &Source::read(&listing.replace(old, new))?, &Options::default())
}

fn words(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

fn sized(bytes: &[u8]) -> Vec<u8> {
    [&words(&[bytes.len() as u32]), bytes].concat()
}

fn string(column: u32, text: &[u8]) -> Vec<u8> {
    [words(&[0, column]), sized(&[text, b"\0"].concat())].concat()
}

fn npc(uid: u32, trigger: &[u8]) -> Vec<u8> {
    [words(&[uid, 3, 3, 3, 8, 0x11, 0xBEEF]), string(24, trigger), string(25, b"O.1\r\n")].concat()
}

fn table(rows: &[Vec<u8>]) -> Vec<u8> {
    [words(&[rows.len() as u32]), rows.concat(), b"junk".to_vec()].concat()
}

fn archive(entries: &[(&str, u32, u32)], data: &[u8]) -> Vec<u8> {
    let record = |&(path, offset, size): &(&str, _, _)| {
        [sized(path.as_bytes()), words(&[offset, size])].concat()
    };
    [words(&[0, entries.len() as u32]), entries.iter().flat_map(record).collect(), data.to_vec()]
        .concat()
}

#[test]
fn every_dialect_gives_the_stored_form() {
    let stored = b"U.1\n\".0.a005\n8\nk.-2\n.\n7\nC.x_1\nA.13.0\n";
    for dialect in [
        "ifNpcModifierHasValue.1\n    choice.0.a005 // note\nelse\n    removeBehaviour.-2\n    catchWizform\nendIf\nsetModel.\"x_\\x31\"\nplayAnimation.13.0\nEOF\nignored \"",
        "// note\nU.1//note\n\".0.a005\n8\nremoveBehavior.-2\n. // note\n7\nC.x_1\nPLAYANIMATION.Talk0.0",
        "\u{FEFF}ifNpcModifierHasValue 1\r\n    choice 0  a005 // note\r\n\r\nelse\r\nremoveBehaviour -2\r\ncatchWizform\r\nendIf\r\nsetModel x_1\r\nplayAnimation 13 0\r\n",
    ] {
        assert_eq!(encode("script", dialect).unwrap(), stored, "{dialect}");
    }
    assert_eq!(
        encode("script", ";.0.5\n=.3\n\\.1.2.1\n#\n..x").unwrap(),
        b";.0.5\n=.3\n\\.1.2.1\n#\n..x\n"
    );
}

#[test]
fn the_position_of_an_argument_decides_its_base() {
    let script = codec("script").decode(b"2.10.00000010\n", &Options::default()).unwrap();
    let tree = script.tree(Site::alone());
    let meanings: Vec<_> =
        tree.nodes[0].fields.iter().filter_map(|f| f.meaning.as_deref()).collect();
    assert_eq!(meanings, ["10", "00000010"]);
    assert_eq!(listing("script", b"Q.1F\n").split("  //").next(), Some("delay.1F as_is=yes"));
}

#[test]
fn oddities_of_a_script_are_explicit() {
    let listed = listing("script", b"Q.007\r\n\r%\nQ.\n%!\nC.a b\0\0");
    let lines: Vec<_> = listed.lines().filter_map(|line| line.split("  //").next()).collect();
    let expected = [
        "delay.007 end=crlf",
        "blank end=cr",
        "exit",
        "delay.\"\" as_is=yes",
        "raw \"%!\"",
        "setModel.\"a b\" end=none",
        "nuls 2",
    ];
    assert_eq!(lines, expected);
}

#[test]
fn any_short_script_obeys_the_laws() {
    for index in 0..1500 {
        let entropy = Dice::entropy(1, index);
        let alphabet = b"....\n\r\0\"\\;=/ {}-+01CPJMa\xE9\x81";
        listing("script", &Dice::new(&entropy).list(1..=10, |dice| *dice.pick(alphabet)));
    }
}

#[test]
fn bad_listings_get_their_place_and_cause() {
    refuses("script", "exit\n  waitForUsr", (2, 3), "did you mean `waitForUser`");
    refuses("script", "say.12G.0", (1, 5), "hex digits");
    refuses("script", "delay 1.5", (1, 7), "split");
    refuses("script", "delay.", (1, 7), "expected a value");
    refuses("script", "delay.2147483648", (1, 7), "32 bits");
    refuses("script", "playAnimation.Tlak0.0", (1, 15), "did you mean `Talk0`");
    refuses("script", "exit end=none\nexit", (2, 1), "end=none");
    refuses("fbs", "row 14 {\n script trigger {\n}\n}", (2, 9), "is cell 1");
    refuses("fbs", "row 15 {\n string \"aЖ\"\n}", (2, 11), "cannot hold");
    refuses("fbs", "missing_rows 1\ntrailing {\nbytes 00\n}", (1, 1), "read as a row");
    refuses("pak", "overlap a back=1 length=0", (1, 1), "before the data");
    refuses("pak", "overlap a back=0 length=1", (1, 1), "after the data");
}

#[test]
fn a_line_added_to_a_script_changes_only_that_cell() {
    let before = table(&[npc(0x14, b"#\n%\n"), npc(0x24, b"%\n")]);
    let edited = listing("fbs", &before).replace("waitForUser\n", "waitForUser\ndelay 5\n");
    assert_eq!(
        encode("fbs", &edited).unwrap(),
        table(&[npc(0x14, b"#\nQ.5\n%\n"), npc(0x24, b"%\n")])
    );
}

#[test]
fn a_cyrillic_line_is_edited_through_select_and_insert() {
    let row = |uid, text: &[u8]| [words(&[uid, 1]), string(0, text)].concat();
    let dialog = |text| table(&[row(0x15, b"\x98"), row(0x25, text), row(0x25, b"again")]);
    let mut options = Options::default();
    options.code_page = Some("1251".parse().unwrap());
    let edit = |new| edit("fbs", &dialog(b"\xC4\xE0"), &options, "25", ["Да", new]);
    assert_eq!(edit("Нет!").unwrap(), dialog(b"\xCD\xE5\xF2!"));
    assert_eq!(edit("ü").unwrap_err().kind(), ErrorKind::Encoding);
}

#[test]
fn a_row_with_a_new_uid_is_added_to_its_own_table_only() {
    let rename = |uid| {
        edit("fbs", &table(&[npc(0x14, b"%\n")]), &Options::default(), "14", ["00000014", uid])
    };
    assert_eq!(rename("34").unwrap(), table(&[npc(0x14, b"%\n"), npc(0x34, b"%\n")]));
    let part = Source::read("//! opproof 1 zanzarah-fbs part=15\nrow 15 {\n}").unwrap();
    let refused = codec("fbs").insert(&table(&[npc(0x14, b"")]), &part, &Options::default());
    assert_eq!(refused.unwrap_err().kind(), ErrorKind::Part);
}

#[test]
fn the_tree_names_what_other_tools_lose() {
    let bytes = table(&[npc(0x14, b"")]);
    let tree = codec("fbs").decode(&bytes, &Options::default()).unwrap().tree(Site::alone());
    let word = tree.locate(28).unwrap();
    assert_eq!((&*word.field.unwrap().name, &*word.node.about), ("second word", "reference cell"));
    assert_eq!(tree.nodes.last().unwrap().about, "bytes after the last row");
}

#[test]
fn an_entry_is_replaced_or_added_and_the_rest_moves_along() {
    let before = archive(&[("..\\A\\LATE", 5, 2), ("..\\A\\EARLY", 1, 2)], b"-ab--cd-");
    let edit = |part, change| edit("pak", &before, &Options::default(), part, change).unwrap();
    let longer = archive(&[("..\\A\\LATE", 6, 2), ("..\\A\\EARLY", 1, 3)], b"-abc--cd-");
    assert_eq!(edit("a/early", ["6162", "616263"]), longer);
    let added = [("..\\A\\LATE", 5, 2), ("..\\A\\EARLY", 1, 2), ("..\\A\\NEW", 8, 2)];
    assert_eq!(edit("early", ["EARLY", "NEW"]), archive(&added, b"-ab--cd-ab"));
}

#[test]
fn editing_an_entry_spares_those_that_share_its_bytes() {
    let before = archive(&[("a", 0, 3), ("b", 2, 2)], b"wxyz");
    listing("pak", &before);
    let edit = |part, change| edit("pak", &before, &Options::default(), part, change).unwrap();
    assert_eq!(edit("a", ["777879", "21"]), archive(&[("a", 4, 1), ("b", 2, 2)], b"wxyz!"));
    assert_eq!(edit("b", ["797A", "21"]), archive(&[("a", 0, 3), ("b", 4, 1)], b"wxyz!"));
    assert_eq!(edit("b", ["797A", "797A"]), before);
}

#[test]
fn any_layout_of_an_archive_obeys_the_laws() {
    for index in 0..500 {
        let entropy = Dice::entropy(2, index);
        let entries = Dice::new(&entropy).list(0..=5, |dice| {
            let offset = dice.range(0..=6);
            (*dice.pick(&["a", "b.aed"]), offset, dice.range(0..=6 - offset))
        });
        listing("pak", &archive(&entries, b"012345"));
    }
}

#[test]
fn a_large_archive_is_listed_in_pieces() {
    let size = opproof_core::limits::WHOLE_LISTING_BYTES as u32;
    let bytes = archive(&[("a", 0, size), ("b", 1, 1)], &vec![0; size as usize + 1]);
    let outcome = laws::check(&Case::new(&codec("pak"), &bytes, &Options::default()));
    assert_eq!((outcome.violation, outcome.listing), (None, None));
}

#[test]
fn the_database_gives_comments_and_the_graph_its_text() {
    let dialog = encode("fbs", "row 15 {\nstring Ready?\n}\nrow 25 {\nstring Go\n}").unwrap();
    let world = World::new(MemoryFiles::default().with("/db/_fb0x06.fbs", dialog), "/");
    let world = world.with("database", "/db");
    let site = world.site(Path::new("/mod/a.zzs"));
    let bytes = encode("script", "talk.15\n#\nchoice.1.25\n#\nlabel.1\nU.1\nexit").unwrap();
    let script = codec("script").decode(&bytes, &Options::default()).unwrap();
    assert!(script.listing(site).contains("talk.15  // Ready?\n"));

    let nodes = script.flow(&Scenario::default(), site).unwrap().nodes;
    assert_eq!(nodes[0].note.as_deref(), Some("Ready?"));
    let ways = |node: usize| -> Vec<_> {
        nodes[node].next.iter().map(|(to, way)| (&*nodes[*to].text, &**way)).collect()
    };
    assert_eq!(ways(3), [("ifNpcModifierHasValue.1", "Go")]);
    assert_eq!(ways(4), [("exit", "true"), ("end", "false")]);
}

#[test]
fn the_explorer_starts_with_enough_for_a_test_after_a_payment() {
    for text in [
        "6.2.0.9\n9.2.0.9\nelse\nexit\nendIf\n6.1.0.9\nendGame",
        "@.0.0\nelse\nexit\nendIf\n@.0.0\nendGame",
    ] {
        let script = codec("script").parse(text, &Options::default()).unwrap();
        assert_eq!(explore(&script, &Scenario::default(), Site::alone()).unwrap().unreached, []);
    }
}

#[test]
fn the_explorer_reaches_what_only_some_starting_state_allows() {
    let conditions =
        ["U.7", "6.3.0.9", "6.-1.2.4", "6.1.2.4", "@.0.0", "@.2.6", "@.3.2", "I.1.5", "Y.9", "d.2"];
    for condition in conditions {
        let text = format!("{condition}\nendGame\nelse\nkillPlayer\nendIf");
        let script = codec("script").parse(&text, &Options::default()).unwrap();
        let found = explore(&script, &Scenario::default(), Site::alone()).unwrap();
        let firsts: Vec<_> = found.outcomes.iter().map(|outcome| &*outcome.changes[0]).collect();
        assert_eq!(firsts, ["killPlayer", "endGame"], "{condition}");
        assert_eq!(found.unreached, []);
    }
}

/// The last line and the changes of each outcome, from a search that must be complete.
#[track_caller]
fn outcomes(text: &str) -> Vec<(u32, String)> {
    let script = codec("script").parse(&text.replace(' ', "\n"), &Options::default()).unwrap();
    let found = explore(&script, &Scenario::default(), Site::alone()).unwrap();
    assert_eq!(found.exhausted, None);
    let outcomes = found.outcomes.into_iter();
    outcomes.map(|outcome| (outcome.last.unwrap().at, outcome.changes.join(", "))).collect()
}

#[test]
fn paths_that_end_at_different_lines_or_texts_are_different_outcomes() {
    assert_eq!(outcomes("subGame.0.1.1 # exit label.1 delay.1"), [(5, "".into()), (3, "".into())]);
    assert_eq!(
        outcomes("R.50.1 say.15.0 goto.2 label.1 talk.25 label.2 exit"),
        [(7, "last text: 00000015".into()), (7, "last text: 00000025".into())]
    );
}

#[test]
fn a_loop_that_gives_or_takes_cards_is_explored_to_its_end() {
    let menu = "label.0 choice.1.15 choice.2.15 # label.1 givePlayerCards.1.0.5 goto.0 label.2 %";
    assert_eq!(outcomes(menu), [(9, "".into()), (9, "player.items.5 +1".into())]);
    // A count that a script tests stays exact.
    let counting = "label.0 1.1.0.5 ifPlayerHasCards.3.0.5 exit endIf goto.0";
    assert!(outcomes(counting).contains(&(4, "player.items.5 +3".into())));
    // Each wild fairy that is caught costs a sphere.
    assert!(!outcomes("label.0 ifPlayerIsClose.9 startPrelude endIf idle goto.0").is_empty());
}

#[test]
fn the_ops_of_a_part_have_their_offsets_in_the_whole_file() {
    let from_op = |format, bytes: &[u8], part| {
        let part = codec(format).decode(bytes, &Options::default()).unwrap().select(part).unwrap();
        let json: serde_json::Value = serde_json::from_str(&part.json()).unwrap();
        bytes[json["ops"][0]["offset"].as_u64().unwrap() as usize..].to_vec()
    };
    let npcs = table(&[npc(0x14, b"%\n"), npc(0x24, b"Q.7\n")]);
    assert!(from_op("fbs", &npcs, "24").starts_with(b"Q.7\n"));
    let actors = encode("pak", "entry a {\nbytes 0102\n}\nactor b.aed {\nHeadBoneID 1\n}").unwrap();
    assert!(from_op("pak", &actors, "b.aed").starts_with(&sized(b"[HeadBoneID]")));
}

#[test]
fn a_text_with_the_uid_of_an_npc_holds_no_script() {
    let row = [words(&[0x14, 3]), string(0, b"Hi"), words(&[1, 1, 4, 0]), string(2, b"GREETING")];
    assert!(listing("fbs", &table(&[row.concat()])).contains("string \"GREETING\""));
}
