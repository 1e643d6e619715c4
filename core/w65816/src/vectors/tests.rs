use serde_json::{Value, json};

use super::Vectors;
use opproof_base::{ErrorKind, Result, Suite, Verdicts};
use opproof_testing as testing;

fn replay(text: &str) -> Result<Verdicts> {
    let mut verdicts = Verdicts::default();
    Vectors::replay(text.as_bytes(), None, &mut verdicts).map(|()| verdicts)
}

fn mismatch(vector: &Value) -> Option<String> {
    replay(&vector.to_string()).unwrap().ran.remove(0).mismatch
}

fn state(pc: u16, [a, x, y]: [u16; 3], ram: Value) -> Value {
    json!({"pc": pc, "s": 511, "p": 0, "a": a, "x": x, "y": y, "dbr": 0, "d": 0, "pbr": 0, "e": 0, "ram": ram})
}

/// `sta $10` with `$1234` in A.
fn store() -> Value {
    json!({
        "name": "85 store",
        "initial": state(256, [0x1234, 0, 0], json!([[256, 0x85], [257, 16]])),
        "final": state(258, [0x1234, 0, 0], json!([[16, 0x34], [17, 0x12], [256, 0x85]])),
        "cycles": [[256, 0x85, "dp-r----"], [257, null, "-p-r----"]],
    })
}

#[test]
fn both_shapes_of_file_are_read_with_the_offset_of_each_vector() {
    let line = store().to_string();
    let offsets = |text: String| -> Vec<_> {
        let verdicts = replay(&text).unwrap();
        assert_eq!(verdicts.failures().count(), 0);
        verdicts.ran.iter().map(|verdict| verdict.offset).collect()
    };
    assert_eq!(offsets(format!("{line}\r\n{line}\n\n")), [0, line.len() + 2]);
    assert_eq!(offsets(format!("\u{FEFF} [{line},{line}]")), [5, line.len() + 6]);
}

#[test]
fn any_altered_value_fails_and_is_named() {
    for register in ["pc", "s", "p", "a", "x", "y", "dbr", "d", "pbr", "e"] {
        let mut vector = store();
        vector["final"][register] = json!(vector["final"][register].as_u64().unwrap() ^ 1);
        let start = format!("vector `85 store`: register {register} is $");
        assert!(mismatch(&vector).unwrap().starts_with(&start), "{register}");
    }
    let mut vector = store();
    vector["final"]["ram"][1][1] = json!(0x13);
    let message = "vector `85 store`: address 17 ($000011) is $12, expected $13";
    assert_eq!(mismatch(&vector).unwrap(), message);
}

#[test]
fn a_mismatch_spells_out_four_differences_and_counts_the_others() {
    let with_wrong_bytes = |count: u32| {
        let mut vector = store();
        let wrong = (0..count).map(|address| [address, 1]);
        vector["final"]["ram"] = json!(Vec::from_iter(wrong.chain([[16, 0x34], [17, 0x12]])));
        mismatch(&vector).unwrap()
    };
    let four = [0, 1, 2, 3].map(|at| format!("address {at} ($00000{at}) is $00, expected $01"));
    let four = format!("vector `85 store`: {}", four.join("; "));
    let expected = ["", "; 1 more", "; 3 more"].map(|more| format!("{four}{more}"));
    assert_eq!([4, 5, 7].map(with_wrong_bytes), expected);
}

#[test]
fn a_verdict_names_the_row_and_the_way() {
    let verdict = |code: u8| {
        let initial = state(256, [0; 3], json!([[256, code]]));
        let vector = json!({"name": "", "initial": initial, "final": initial});
        let verdict = replay(&vector.to_string()).unwrap().ran.remove(0);
        (verdict.op.name(), verdict.way)
    };
    let expected = [("bne", Some("taken")), ("beq", Some("not_taken")), ("nop", None)];
    assert_eq!([0xD0, 0xF0, 0xEA].map(verdict), expected);
}

#[test]
fn the_last_address_is_allowed_and_so_is_one_listed_twice_with_one_value() {
    let mut vector = store();
    vector["final"]["ram"] = json!([[16, 0x34], [16, 0x34], [17, 0x12], [0xFF_FFFF, 0]]);
    assert_eq!(mismatch(&vector), None);
}

#[test]
fn emulation_mode_is_skipped() {
    let mut vector = store();
    vector["initial"]["e"] = json!(1);
    let verdicts = replay(&vector.to_string()).unwrap();
    assert_eq!((verdicts.ran.len(), verdicts.skipped), (0, 1));
    assert_eq!(Vectors::step(&vector["initial"]).unwrap_err().kind(), ErrorKind::Unsupported);
}

#[test]
fn a_block_move_may_expect_one_byte_or_a_capture_of_100_cycles() {
    let moved = |count: u16, pc: u16, bytes: u16| {
        let ram = json!([[256, 0x54], [257, 0], [258, 0]]);
        let after = [count.wrapping_sub(bytes), 0x1000 + bytes, 0x2000 + bytes];
        let written = json!(Vec::from_iter((0..bytes).map(|index| [0x2000 + index, 0])));
        mismatch(&json!({
            "name": "54",
            "initial": state(256, [count, 0x1000, 0x2000], ram),
            "final": state(pc, after, written),
        }))
    };
    assert_eq!(moved(99, 256, 1), None);
    assert_eq!(moved(99, 258, 14), None);
    assert_eq!(moved(8, 259, 9), None);
    assert_eq!(moved(13, 259, 14), None);
    assert_eq!(moved(99, 257, 1).unwrap(), "vector `54`: register pc is $0100, expected $0101");
    assert_eq!(moved(99, 259, 14).unwrap(), "vector `54`: register pc is $0102, expected $0103");
    assert!(moved(99, 258, 13).is_some());
}

#[test]
fn a_branch_to_itself_is_not_read_as_a_capture() {
    let at = |pc| state(pc, [0; 3], json!([[256, 0x80], [257, 0xFE]]));
    let passes =
        |pc| mismatch(&json!({"name": "bra", "initial": at(256), "final": at(pc)})).is_none();
    assert_eq!([256, 258].map(passes), [true, false]);
}

#[test]
fn a_wide_index_of_0100_is_taken_at_its_word() {
    let vector = json!({
        "name": "54",
        "initial": state(256, [0, 0xFFFF, 0], json!([[256, 0x54]])),
        "final": state(259, [0xFFFF, 0x100, 1], json!([[0, 0]])),
    });
    assert_eq!(mismatch(&vector).unwrap(), "vector `54`: register x is $0000, expected $0100");
}

#[test]
fn only_a_carry_out_of_a_narrow_index_is_forgiven_and_only_in_a_block_move() {
    let passes = |code: u8, pc: u16, after: [u16; 3]| {
        let mut vector = json!({
            "name": "wrap",
            "initial": state(256, [0, 0xFF, 0], json!([[256, code]])),
            "final": state(pc, after, json!([[0, 0]])),
        });
        vector["initial"]["p"] = json!(0x12);
        vector["final"]["p"] = json!(0x12);
        mismatch(&vector).is_none()
    };
    let (mvn, inx) = (0x54, 0xE8);
    assert!(passes(mvn, 259, [0xFFFF, 0, 1]) && passes(mvn, 259, [0xFFFF, 0x100, 1]));
    assert!(!passes(mvn, 259, [0xFFFF, 0x200, 1]) && !passes(mvn, 259, [0xFFFF, 0, 0x101]));
    assert!(passes(inx, 257, [0, 0, 0]) && !passes(inx, 257, [0, 0x100, 0]));
}

#[test]
fn emulation_mode_with_wide_registers_is_read_as_narrow() {
    let passes = |before: u8, p: u8| {
        let (mut initial, mut after) =
            (state(256, [0; 3], json!([[256, 0xFB]])), state(257, [0; 3], json!([])));
        (initial["p"], after["p"], after["e"]) = (json!(before), json!(p), json!(1));
        mismatch(&json!({"name": "xce", "initial": initial, "final": after})).is_none()
    };
    let from_wide = [0x30, 0x00, 0x10, 0x20, 0x01].map(|p| passes(0x01, p));
    assert_eq!(from_wide, [true, true, false, false, false]);
    assert_eq!([0x30, 0x00].map(|p| passes(0x21, p)), [true, false]);
}

#[test]
fn another_processor_is_judged_by_the_state_that_it_gives() {
    let through = |mut stepper: fn(&Value) -> Result<Value, String>| {
        let mut verdicts = Verdicts::default();
        Vectors::replay(store().to_string().as_bytes(), Some(&mut stepper), &mut verdicts).unwrap();
        verdicts.ran.remove(0).mismatch.unwrap_or_default()
    };
    assert_eq!(through(|state| Ok(Vectors::step(state).unwrap())), "");
    assert_eq!(through(|_| Ok(state(258, [0x1234, 0, 0], json!([[16, 0x34], [17, 0x12]])))), "");
    assert!(through(|state| Ok(state.clone())).contains("register pc is $0100, expected $0102"));
    assert!(through(|_| Ok(json!({}))).contains("the answer is no state: missing field"));
    assert_eq!(through(|_| Err("it crashed".into())), "vector `85 store`: it crashed");
}

#[test]
fn a_damaged_file_is_refused_at_its_line() {
    let line = store().to_string();
    let second = |from: &str, to: &str| {
        let error = replay(&format!("{line}\n{}", line.replacen(from, to, 1))).unwrap_err();
        assert_eq!(error.position().unwrap().line, 2, "{error}");
        error.kind()
    };
    assert_eq!(second("\"pc\"", "pc"), ErrorKind::Syntax);
    assert_eq!(second("\"pc\"", "\"ip\""), ErrorKind::Value);
    assert_eq!(second("\"e\":0", "\"e\":2"), ErrorKind::Value);
    assert_eq!(second("[16,", "[16777216,"), ErrorKind::Value);
    assert_eq!(second("[16,", "[17,"), ErrorKind::Value);
    assert_eq!(second(&line[40..], ""), ErrorKind::Truncated);
    assert_eq!(replay("[]").unwrap_err().message(), "the file holds no vectors");
}

#[test]
fn a_refusal_has_its_offset_in_the_whole_file_and_no_second_position() {
    let line = store().to_string();
    let text = format!("[{line},\n {{\n\"name\":\n  7}}]");
    let error = replay(&text).unwrap_err();
    assert_eq!(error.offset(), text.len() - "7}]".len());
    assert_eq!(error.message(), "invalid type: integer `7`, expected a string");

    let error = Vectors::replay(b"[ \xFF]", None, &mut Verdicts::default()).unwrap_err();
    assert_eq!((error.kind(), error.offset()), (ErrorKind::Encoding, 2));
}

#[test]
fn the_sample_vectors_pass() {
    for (name, count) in [("singlestep", 1_980), ("cputest", 894), ("agreed", 10_200)] {
        let Some(path) = testing::real(&format!("65816/{name}-native.jsonl")) else { return };
        let verdicts = replay(&std::fs::read_to_string(path).unwrap()).unwrap();
        assert_eq!(verdicts.failures().next(), None);
        assert_eq!((verdicts.ran.len(), verdicts.skipped), (count, 0));
    }
}

#[test]
fn a_write_that_the_vector_does_not_list_fails() {
    let mut vector = store();
    vector["final"]["ram"] = json!([[16, 0x34]]);
    let message =
        "vector `85 store`: address 17 ($000011) is written with $12, but `final` does not list it";
    assert_eq!(mismatch(&vector).unwrap(), message);

    // A byte that keeps the value that `initial` gives it may be left out.
    vector["initial"]["ram"] = json!([[17, 0x12], [256, 0x85], [257, 16]]);
    assert_eq!(mismatch(&vector), None);
    vector["initial"]["ram"][0][1] = json!(0x13);
    assert_eq!(mismatch(&vector).unwrap(), message);
}
