//! Reads single items from their bytes. The decoder says where, and which bytes are still free.

use super::fault::Problem;
use super::item::{Instruction, Item};
use super::tracked::Tracked;
use crate::tables::address::advance;
use crate::tables::layout::{MOST_OPTIONS, Pointee, Unreadable, Values};
use crate::tables::shape::Shape;
use opproof_w65816::Opcode;

/// The catalogs of choices below this have two options.
pub(crate) const KNOWN_CATALOGS: u32 = 2;

pub(super) fn shape_of(pointee: Pointee) -> Option<Shape> {
    match pointee {
        Pointee::Choices => Some(Shape::Choices),
        Pointee::List => Some(Shape::List),
        Pointee::Actor => Some(Shape::ActorHeader),
        Pointee::ShortActor => Some(Shape::ShortHeader),
        _ => None,
    }
}

/// Reads the instruction with the opcode `code`, whose bytes `byte` gives from the opcode on.
pub(crate) fn read_instruction(
    code: u8,
    state: Tracked,
    byte: impl Fn(usize) -> Option<u8>,
) -> Result<Instruction, Problem> {
    let operand_len = state.operand_len(Opcode::of(code).mode).ok_or(Problem::WidthUnknown)?;
    instruction_of(code, operand_len, byte).ok_or(Problem::Code(Unreadable::CutOff))
}

pub(super) fn instruction_of(
    code: u8,
    len: usize,
    byte: impl Fn(usize) -> Option<u8>,
) -> Option<Instruction> {
    let mut bytes = (1..=len).map(|index| Some(u32::from(byte(index)?) << (8 * index - 8)));
    let operand = bytes.try_fold(0, |operand, byte| Some(operand | byte?))?;
    Some(Instruction { opcode: Opcode::of(code), operand, operand_len: len as u8 })
}

/// The most options that a choice of `catalog` has.
pub(crate) fn options_of(catalog: u32) -> usize {
    if catalog < KNOWN_CATALOGS { 2 } else { MOST_OPTIONS }
}

/// Reads a choice table, which ends early where one of its targets or another item begins.
pub(crate) fn read_choices(
    address: u32,
    options: usize,
    byte: impl Fn(usize) -> Option<u8>,
) -> Result<Values, Unreadable> {
    let cancel = byte(0).zip(byte(1)).map(|(low, high)| u16::from_le_bytes([low, high]));
    let past_cancel = cancel.and_then(|cancel| cancel.checked_sub(advance(address, 2) as u16));
    let len = 2 + past_cancel.map_or(usize::MAX, usize::from).min(2 * options);
    let byte = |index| byte(index).filter(|_| index < len);
    Shape::Choices.layout().read(Some(address), byte)
}

pub(super) fn read_data<'a>(
    pointee: Pointee,
    first: u8,
    byte: impl Fn(usize) -> Option<u8>,
) -> Result<Item<'a>, Problem> {
    let shape = shape_of(pointee).or(Shape::of_record(first));
    let shape = shape.ok_or(Problem::UnknownRecord(first))?;
    let start = usize::from(shape.tag().is_some());
    let in_list = matches!(pointee, Pointee::List | Pointee::Record);
    let values = shape.layout().read(None, |index| byte(start + index));
    let values = values.map_err(if in_list { Problem::Record } else { Problem::Code })?;
    Ok(Item::Data(shape, values.into()))
}
