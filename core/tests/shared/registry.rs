//! Finding formats, and what a format that lacks a capability says.

use std::collections::{BTreeSet, HashSet};

use opproof_core::flow::FlowNode;
use opproof_core::listing::Source;
use opproof_core::trace::Scenario;
use opproof_core::{Codec, Options, Registry, Site, registry};

use crate::puppet::{Puppet, TABLE, shown};

#[test]
fn a_file_is_recognised_by_the_longest_pattern_in_any_letter_case() {
    let registry = registry();
    for (path, expected) in [
        ("a/B.AED", Some("zanzarah-aed")),
        ("_fb0x01.fbs", Some("zanzarah-fbs")),
        ("_FB0X00.fbs", Some("zanzarah-fbs-index")),
        ("rules/protos.tab", Some("toee-protos")),
        ("Protos/mine.tab", Some("toee-protos")),
        ("protos/mine.txt", None),
        ("rules/myprotos.tab", None),
    ] {
        assert_eq!(registry.recognise(path.as_ref()).map(Codec::name), expected, "{path}");
    }
}

#[test]
fn every_table_and_game_of_the_contract_is_there_once() {
    let registry = registry();
    let tables = registry.tables().into_iter().map(|t| format!("{t:?} {}", t.rows().len()));
    let expected = "65816 256, terranigma-2016 26, terranigma-bps-actions 4, terranigma-commands 256, \
         terranigma-ips-records 3, toee-dialog 22, toee-events 43, \
        toee-fields 365, toee-python 169, \
        zanzarah-animations 41, zanzarah-commands 84, \
        zanzarah-scene-sections 23, zanzarah-sections 9";
    assert_eq!(tables.collect::<Vec<_>>().join(", "), expected);
    let games: Vec<_> = registry.games().map(|game| game.name()).collect();
    assert_eq!(games, ["zanzarah", "terranigma", "toee"]);
    for game in registry.games() {
        let names: BTreeSet<_> = game.rules().iter().map(|rule| rule.name).collect();
        assert!(!names.is_empty() && names.len() == game.rules().len(), "{}", game.name());
    }
}

#[test]
fn an_op_is_a_row_of_one_table() {
    let other = registry().tables()[0].op(1);
    assert_eq!(format!("{:?}", TABLE.op(1)), "moves/jump");
    assert!(TABLE.op(1) != other && TABLE.op(1) > other && TABLE.op(0) < TABLE.op(1));
    assert_eq!(HashSet::from([TABLE.op(0), TABLE.op(1), TABLE.op(1), other]).len(), 3);
}

#[test]
fn a_format_of_ones_own_lacks_every_capability_that_it_does_not_add() {
    let mut registry = Registry::default();
    registry.add::<Puppet>();
    assert_eq!(format!("{registry:?}"), "[puppet]");
    let (codec, document) = (registry.find("puppet").unwrap(), shown(|_| {}));
    let insert = |head| codec.insert(b"", &Source::read(head).unwrap(), &Options::default());
    let errors = [
        document.select("a").err(),
        insert("//! opproof 1 puppet part=a").err(),
        document.trace(&Scenario::default(), Site::alone()).err(),
        document.flow(&Scenario::default(), Site::alone()).err(),
        codec.replay(b"", None).err(),
        codec.step(&1.into()).err(),
    ];
    let lacking =
        ["parts to select", "parts to put back", "emulator", "control flow", "vectors", "vectors"];
    assert_eq!(
        errors.map(|e| e.unwrap().to_string()),
        lacking.map(|l| format!("puppet has no {l}"))
    );
    assert!(insert("").unwrap_err().to_string().starts_with("this listing is a whole file"));
    assert!(!document.pieces(&mut |_| {}) && codec.builtins().is_empty());
    assert!(codec.dictionary().is_empty() && codec.type_name().ends_with("puppet::Puppet"));
}

#[test]
fn a_document_keeps_each_of_its_options_and_the_name_of_its_part() {
    let codec = Codec::of::<Puppet>();
    for option in ["", "origin=1", "entries=1", "table=1", "code_page=gbk", "\n//! command_row a"] {
        let head = format!("//! opproof 1 puppet part=a {option}");
        let options = Source::read(&head).unwrap().head().options.clone();
        assert_eq!(codec.decode(b"", &options).unwrap().options(), &options);
        let parsed = codec.parse(&head, &Options::default()).unwrap();
        assert_eq!((parsed.options(), parsed.part()), (&options, Some("a")));
    }
}

#[test]
fn a_place_in_the_flow_is_a_line_of_a_script_or_an_address() {
    let mut node = FlowNode::new(0x90_812A, String::new());
    assert_eq!(node.place(), "$90:812A");
    (node.within, node.at) = (Some("init".into()), 3);
    assert_eq!(node.place(), "init 3");
}
