//! The lengths and effects that the 2016 table claims.

use crate::testing;
use crate::testing::registry;
use opproof_base::trace::{End, Event, Scenario, Trace, explore};
use opproof_base::{Behaviour, Document, Options, Site};

const FORMAT: &str = "terranigma-2016";

/// Checks the addresses that a listing, whose lines are split by ` / `, runs through.
#[track_caller]
fn check(listing: &str, scenario: &str, addresses: &[u32], end: End) {
    let trace = trace(listing, scenario);
    let steps: Vec<_> = trace.steps.iter().map(|step| step.at).collect();
    assert_eq!((&steps[..], trace.end), (addresses, end), "{trace}");
}

#[track_caller]
fn trace(listing: &str, scenario: &str) -> Trace {
    testing::trace(FORMAT, &listing.replace(" / ", "\n"), scenario, Site::alone())
}

fn decode(bytes: &[u8], origin: Option<u32>) -> Document<'_> {
    let mut options = Options::default();
    options.origin = origin;
    registry().find(FORMAT).unwrap().decode(bytes, &options).unwrap()
}

fn assemble(listing: &str) -> Vec<u8> {
    testing::assemble(FORMAT, &listing.replace(" / ", "\n")).0
}

#[test]
fn each_opcode_has_its_length_and_any_other_stops_decoding() {
    let lengths: [&[u8]; 12] = [
        &[0x1F, 0x8F, 0xB7],
        &[0x01, 0x03, 0x6E, 0x80],
        &[0x02, 0x07, 0x1B, 0x21, 0x23, 0x48, 0xC1],
        &[0x00, 0x1C, 0x87, 0xAA],
        &[0x04, 0x08, 0x09],
        &[],
        &[],
        &[0x2D],
        &[0x0C, 0x14],
        &[],
        &[],
        &[0x1A],
    ];
    let registry = registry();
    for code in 0..=255 {
        let bytes = [&[code][..], &[0xFF; 12]].concat();
        let document = registry.find(FORMAT).unwrap().decode(&bytes, &Options::default()).unwrap();
        let len = lengths.iter().position(|codes| codes.contains(&code));
        assert_eq!(document.survey().opaque_bytes, len.map_or(13, |len| 12 - len), "{code:02X}");
    }
}

#[test]
fn fields_are_little_endian_and_labels_count_from_the_origin() {
    assert_eq!(
        assemble("op_1c text=$123456 / op_c1 args=0102"),
        [0x1C, 0x56, 0x34, 0x12, 0xC1, 1, 2]
    );
    let listing = "//! opproof 1 terranigma-2016 origin=0x888000 / op_2d mask=1 target=end code=end / end: / op_1f";
    assert_eq!(assemble(listing), [0x2D, 1, 0, 0x08, 0x80, 0x08, 0x80, 0x88, 0x1F]);
    assert_eq!(
        assemble("op_1b text=hi / op_78 / hi: / bytes 4869"),
        [0x1B, 4, 0, 0x78, 0x48, 0x69]
    );
}

#[test]
fn what_could_not_be_encoded_is_refused() {
    let registry = registry();
    for (listing, cause) in [
        ("op_02 count=65536", "is a 2-byte field"),
        ("op_0c mask=256", "`mask` is a 1-byte field"),
        ("op_00 target=$1000000", "is a 3-byte field"),
        ("op_04 args=01", "is a 4-byte field"),
        ("op_04 args=0102030405", "is a 4-byte field"),
        ("op_00 target=lop\nloop:", "did you mean `loop`"),
        ("a:\na:", "twice"),
        ("op_78\nop_1f", "nothing is decoded after"),
        ("op_1b text=far\nbytes FF times=65536\nfar:", "cannot name"),
    ] {
        let error = registry.find(FORMAT).unwrap().parse(listing, &Options::default()).unwrap_err();
        assert!(error.message().contains(cause), "{error}");
    }
}

#[test]
fn a_jump_goes_to_its_target_and_1f_finishes() {
    check("op_00 target=end / op_8f / end: / op_1f / op_8f", "", &[0, 5], End::Finished);
}

#[test]
fn a_loop_runs_its_body_as_often_as_its_count() {
    check("op_02 count=2 / op_8f / op_03 args=00 / op_1f", "", &[0, 3, 4, 3, 4, 6], End::Finished);
    check("op_02 count=0 / op_03 args=00 / op_1f", "max_steps = 4", &[0, 3, 3, 3], End::Budget);
    check("op_03 args=00", "", &[0], End::Fault);
}

#[test]
fn flags_are_tested_and_cleared_whatever_their_high_bits() {
    let (if_set, if_clear) = ("op_08 flag=$F005 target=6", "op_09 flag=$8005 target=6");
    for (test, flags, next) in
        [(if_set, "5", 6), (if_set, "", 5), (if_clear, "5", 5), (if_clear, "", 6)]
    {
        check(
            &format!("{test} / op_1f / op_1f"),
            &format!("flags = [{flags}]"),
            &[0, next],
            End::Finished,
        );
    }
    check(
        "op_07 flag=$8005 / op_08 flag=5 target=0 / op_1f",
        "flags = [5]",
        &[0, 3, 8],
        End::Finished,
    );
}

#[test]
fn the_scenario_decides_areas_and_masks() {
    let area =
        "op_0c mask=1 start_x=1 start_y=1 end_x=2 end_y=2 target=10 unknown=00 / op_1f / op_1f";
    check(area, "conditions = [true]", &[0, 10], End::Finished);
    check(area, "", &[0, 9], End::Finished);
    let mask = "op_2d mask=1 target=9 code=0 / op_1f / op_1f";
    check(mask, "conditions = [true]", &[0, 9], End::Finished);
    check(mask, "conditions = [false]", &[0, 8], End::Finished);
}

#[test]
fn a_choice_goes_to_the_field_of_the_answer() {
    let choice =
        "op_1a options=0 unnamed=00 cancel=12 first=13 second=14 third=15 / bytes 1F1F1F1F";
    for answer in 0..4 {
        check(choice, &format!("choices = [{answer}]"), &[0, 12 + answer], End::Finished);
    }
    check(choice, "", &[0], End::Input);
    check(choice, "choices = [4]", &[0], End::Fault);
}

#[test]
fn a_skip_steps_over_one_opcode_with_its_arguments() {
    let skip = "op_48 flag=5 / op_04 args=1F1F1F1F / op_1f";
    check(skip, "", &[0, 8], End::Finished);
    check(skip, "flags = [5]", &[0, 3, 8], End::Finished);
    check("op_48 flag=5 / op_78", "", &[0], End::Unknown);
}

#[test]
fn a_trace_ends_cleanly_where_nothing_can_be_read() {
    check("op_8f / op_78", "", &[0, 1], End::Unknown);
    check("op_8f / bytes 05", "", &[0], End::Unknown);
    check("op_8f / bytes 07", "", &[0], End::Outside);
    check("op_00 target=$123456", "", &[0], End::Outside);
}

#[test]
fn the_flow_has_an_edge_for_each_way() {
    let bytes =
        assemble("top: / op_02 count=1 / op_48 flag=5 / op_00 target=top / op_03 args=00 / op_1f");
    let document = registry().find(FORMAT).unwrap().decode(&bytes, &Options::default()).unwrap();
    let flow = document.flow(&Scenario::default(), Site::alone()).unwrap();
    let targets = flow.nodes.iter().map(|node| node.next.iter().map(|edge| edge.0).collect());
    let expected: [&[usize]; 5] = [&[1], &[2, 3], &[0], &[4, 1], &[]];
    assert_eq!(targets.collect::<Vec<Vec<_>>>(), expected);
}

#[test]
fn the_flow_names_its_ways_and_has_no_edge_out_of_the_instructions() {
    let bytes = assemble(
        "op_1b text=last / op_08 flag=5 target=last / \
         op_1a options=last unnamed=00 cancel=last first=0 second=1 third=$FFFF / \
         op_02 count=1 / op_03 args=00 / op_48 flag=5 / op_8f / last: / op_48 flag=5",
    );
    let flow = decode(&bytes, None).flow(&Scenario::default(), Site::alone()).unwrap();
    let edges = flow.nodes.iter().map(|node| {
        node.next.iter().map(|(to, way)| format!("{to}{way}")).collect::<Vec<_>>().join(" ")
    });
    let expected = ["1", "2 7jump", "7cancel 0first", "4", "5 4again", "6 7skip", "7", ""];
    assert_eq!(edges.collect::<Vec<_>>(), expected);
    let nodes = [1, 6].map(|index| (flow.nodes[index].at, &*flow.nodes[index].text));
    assert_eq!(nodes, [(3, "op_08 flag=$005 target=label_2"), (28, "op_8f")]);
    assert_eq!(flow.entries, [("start".to_owned(), 0)]);
}

#[test]
fn the_largest_values_fit_and_a_label_may_start_with_an_underscore() {
    assert_eq!(
        assemble("op_02 count=65535 / op_00 target=$FFFFFF"),
        [2, 255, 255, 0, 255, 255, 255]
    );
    assert_eq!(assemble("op_01 args=AB / _here: / op_1b text=_here"), [1, 0xAB, 0x1B, 2, 0]);
}

#[test]
fn only_the_start_of_an_instruction_and_an_opaque_byte_get_a_label() {
    // Five texts: inside an instruction, at one, twice among the opaque bytes, and past the end.
    let texts = [0x01, 0x03, 0x12, 0x14, 0x15].map(|low| [0x1B, low, 0x80]);
    let bytes = [texts.as_flattened(), &[0x05, 1, 2, 3, 4, 5]].concat();
    let listing = decode(&bytes, Some(0x88_8000)).listing(Site::alone());
    let lines = listing.lines().map(|line| line.split("//").next().unwrap().trim());
    assert_eq!(
        lines.filter(|line| !line.is_empty()).collect::<Vec<_>>().join(" / "),
        "op_1b text=$8001 / label_1: / op_1b text=label_1 / op_1b text=label_2 / \
         op_1b text=label_3 / op_1b text=$8015 / \
         bytes 05 / bytes 0102 / label_2: / bytes 0304 / label_3: / bytes 05"
    );
}

#[test]
fn each_field_has_its_bytes_in_the_tree() {
    let bytes = assemble("op_8f / op_2d mask=1 target=$1234 code=$123456 / op_01 args=00");
    let tree = decode(&bytes, None).tree(Site::alone());
    let field = |offset| {
        let field = tree.locate(offset).unwrap().field.unwrap();
        (&*field.name, field.span.clone())
    };
    let expected = [("mask", 2..4), ("target", 4..6), ("code", 6..9), ("args", 10..11)];
    assert_eq!([2, 5, 8, 10].map(field), expected);
}

#[test]
fn the_warning_and_the_trace_say_why_nothing_more_is_read() {
    for (rest, cause) in [
        ("0500", "the table has no opcode 05"),
        ("7800", "the length of opcode 78 is not known"),
        ("0700", "opcode 07 is cut off"),
    ] {
        let listing = format!("op_8f / bytes {rest}");
        let warnings = decode(&assemble(&listing), None).survey().warnings;
        let warnings = Vec::from_iter(warnings.into_iter().map(|it| (it.offset, it.message)));
        assert_eq!(warnings, [(1, format!("decoding stops here: {cause}"))]);
        assert_eq!(trace(&listing, "").reason, cause);
    }
    assert_eq!(trace("op_8f", "").reason, "$000001 is outside the script");
}

#[test]
fn a_trace_starts_at_the_origin_and_two_bytes_name_a_place_in_its_bank() {
    let listing =
        "//! opproof 1 terranigma-2016 origin=0x888000 / op_09 flag=5 target=$8006 / op_8f / op_1f";
    check(listing, "", &[0x88_8000, 0x88_8006], End::Finished);
}

#[test]
fn a_step_shows_its_operands_and_its_effect() {
    for (line, event) in [
        ("op_14 map=258 x=3 y=4 unknown=0A00", "command map=258 x=3 y=4 unknown=0A00"),
        ("op_1c text=$001234", "command text=$001234"),
        ("op_21 offset=$0012", "command offset=$0012"),
        ("op_07 flag=$F123", "flag number=$123 set=no"),
    ] {
        let step = trace(line, "").steps.remove(0);
        assert_eq!(format!("{} {}", step.op.name(), step.operands), line);
        assert_eq!(Vec::from_iter(step.events.iter().map(Event::to_string)), [event]);
        assert_eq!(step.modelled, !event.starts_with("command"));
    }
}

#[test]
fn all_paths_end_in_an_outcome_with_the_flags_that_they_cleared() {
    let bytes = assemble(
        "op_08 flag=5 target=end / op_07 flag=$8123 / op_07 flag=6 / end: / op_8f / op_1f",
    );
    let found = explore(&decode(&bytes, None), &Scenario::default(), Site::alone()).unwrap();
    let outcomes = found.outcomes.iter().map(|it| (it.end, it.is_endless, it.changes.join(", ")));
    let mut outcomes = Vec::from_iter(outcomes);
    outcomes.sort();
    let expected = ["", "clears flag $006, clears flag $123"];
    assert_eq!(outcomes, expected.map(|changes| (End::Finished, false, changes.to_owned())));
}

#[test]
fn a_row_says_how_its_opcode_is_run_and_which_ways_it_has() {
    for row in super::TABLE.rows() {
        let expected = match row.code {
            0x00 | 0x02 | 0x07 | 0x1F => (Behaviour::Modelled, ""),
            0x03 => (Behaviour::Modelled, "again next"),
            0x08 | 0x09 | 0x0C | 0x2D => (Behaviour::Modelled, "jump next"),
            0x1A => (Behaviour::Modelled, "cancel first second third"),
            0x48 => (Behaviour::Modelled, "skip next"),
            0x78 => (Behaviour::Stops, ""),
            _ => (Behaviour::Event, ""),
        };
        assert_eq!((row.behaviour, &*row.ways.join(" ")), expected, "{}", row.name);
    }
}
