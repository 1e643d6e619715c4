//! The typed API.

use opproof_base::Options;
use opproof_terranigma::Program;

use crate::{ORIGIN, SPAWNS, assemble, at, entered_at, hex, image, try_assemble};

#[test]
fn an_instruction_has_its_operands_by_name() {
    let bytes = assemble("lda #$1234 / if_flags $001&$002:set end / end: rtl");
    let program = Program::read_script(&bytes, &at(ORIGIN)).unwrap();
    let operands = Vec::from_iter(program.instructions().map(|it| it.operands()));
    let chain = vec![("flags", &[0x2001, 0x0002][..]), ("target", &[0x800B])];
    assert_eq!(operands, [vec![("operand", &[0x1234][..])], chain, vec![]]);
    assert!(program.instruction_at(ORIGIN + 1).is_none());
}

#[test]
fn successors_lead_through_a_choice_and_not_to_text() {
    let source = "text $9000 / choice 0 table / table: choices a options=b,a / a: nop / b: rtl";
    let bytes = assemble(source);
    let program = Program::read_script(&bytes, &at(ORIGIN)).unwrap();
    let offsets = |to: Vec<u32>| Vec::from_iter(to.into_iter().map(|address| address - ORIGIN));
    let successors = Vec::from_iter(program.instructions().map(|it| offsets(it.successors())));
    assert_eq!(successors, [vec![4], vec![15, 16, 15], vec![16], vec![]]);
}

#[test]
fn a_spawn_list_gives_the_code_of_its_actors() {
    let source = "list 0 / spawn_fe 0 it / end_list / it: actor_header 0 0 0 / delete / rtl";
    let bytes = try_assemble(SPAWNS, source, &at(ORIGIN)).unwrap();
    let program = Program::read_spawn_list(&bytes, &at(ORIGIN)).unwrap();
    assert_eq!(Vec::from_iter(program.instructions().map(|it| it.name())), ["delete", "rtl"]);
}

#[test]
fn a_span_in_a_rom_counts_the_copier_header() {
    let file = [vec![0; 512], image(&[(ORIGIN, &hex("02A7 6B"))])].concat();
    let program = Program::read_rom(&file, &entered_at(&[ORIGIN])).unwrap();
    assert_eq!(file[program.instruction_at(0xC8_8000).unwrap().span()], hex("02A7"));
    assert!(Program::read_rom(&[0; 9], &Options::default()).is_err());
}
