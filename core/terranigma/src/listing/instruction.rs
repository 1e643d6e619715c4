//! The operand of a CPU instruction, in the usual syntax. Its digits say how many bytes it has.

use std::fmt;

use super::Term;
use super::labels::Context;
use super::operands::{write_hex, write_pointer};
use super::pending::{Form, Pending};
use crate::model::item::Instruction;
use crate::model::tracked::Tracked;
use crate::tables::address::in_bank;
use opproof_base::{ErrorKind, Result};
use opproof_w65816::{Mnemonic, Mode, Opcode, Widths};

/// The operand of an instruction.
pub(super) struct Shown<'a> {
    pub(super) instruction: Instruction,
    pub(super) context: Context<'a>,
}

impl fmt::Display for Shown<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { instruction, context } = *self;
        let Instruction { opcode: Opcode { mode, .. }, operand, operand_len } = instruction;
        let (before, after) = mode.affixes();
        f.write_str(before)?;
        match (mode, instruction.pointer(), instruction.reach()) {
            (Mode::Implied, ..) => {}
            (Mode::Accumulator, ..) => f.write_str("a")?,
            (Mode::BlockMove, ..) => write!(f, "${:02X},${:02X}", operand >> 8, operand & 0xFF)?,
            (_, _, Some(reach)) => {
                let target = in_bank(context.address, context.address.wrapping_add_signed(reach));
                match context.labels.and_then(|labels| labels.spell(target, false)) {
                    Some(label) => write!(f, "{label}")?,
                    None if context.has_origin => write_hex(target & 0xFFFF, 2, f)?,
                    None => write!(f, "*{reach:+}")?,
                }
            }
            (_, Some(kind), _) => write_pointer(kind, operand, context, f)?,
            _ => write_hex(operand, operand_len.into(), f)?,
        }
        f.write_str(after)
    }
}

/// Reads the operand of a `mnemonic` at `address`, which has `size` bytes if a suffix said so. A
/// label is left to `pending`.
pub(super) fn parse<'t>(
    mnemonic: Mnemonic,
    size: Option<usize>,
    term: Term<'t>,
    (address, widths): (u32, Tracked),
    pending: &mut Vec<Pending<'t>>,
) -> Result<Instruction> {
    let mnemonic = long_form(mnemonic, size, term);
    let rows = || Opcode::all_of(mnemonic).iter().copied();
    let no_such_mode = || {
        let shapes = rows().map(|row| format!("`{} {}", mnemonic.name(), row.mode.layout()));
        let shapes: Vec<_> = shapes.map(|shape| format!("{}`", shape.trim_end())).collect();
        let message = format!("this operand does not fit; there is {}", shapes.join(", "));
        term.error(ErrorKind::Syntax, message)
    };
    if let Some(opcode) = rows().find(|row| stands_alone(row.mode, term.text)) {
        return Ok(Instruction { opcode, operand: 0, operand_len: 0 });
    }
    if let Some(opcode) = rows().find(|row| row.mode == Mode::BlockMove) {
        let (source, destination) = term.around(term.text.find(',').ok_or_else(no_such_mode)?);
        let bank = |term: Term<'_>| term.skip(term.text.starts_with('#').into()).unsigned(1);
        let operand = bank(source)? << 8 | bank(destination)?;
        return Ok(Instruction { opcode, operand, operand_len: 2 });
    }
    if mnemonic == Mnemonic::Brk && term.text.is_empty() {
        return Ok(Instruction { opcode: Opcode::all_of(mnemonic)[0], operand: 0, operand_len: 1 });
    }

    let (mut before, value, after) = split(term);
    if before.is_empty() && matches!(mnemonic, Mnemonic::Brk | Mnemonic::Cop | Mnemonic::Wdm) {
        before = "#";
    }
    let len = |row: &Opcode| row.mode.operand_len(Widths::WIDE);
    let fits = |row: &Opcode| {
        let (own_before, own_after) = row.mode.affixes();
        let after = after.bytes().filter(|b| !b.is_ascii_whitespace());
        // Byte by byte, since `memcmp` is slow on empty literals, whose address is not mapped.
        own_before.bytes().eq(before.bytes())
            && own_after.bytes().eq(after.map(|b| b.to_ascii_lowercase()))
            && size.is_none_or(|size| size == len(row) || (before == "#" && size < len(row)))
    };
    let longest = rows().filter(fits).max_by_key(len).filter(|row| len(row) > 0);
    let longest = longest.filter(|_| !value.text.is_empty()).ok_or_else(no_such_mode)?;
    if before == "#" {
        return parse_immediate(longest, size, value, widths, pending);
    }
    let mut instruction =
        Instruction { opcode: longest, operand: 0, operand_len: len(&longest) as u8 };
    if let Some(mention) = value.mention()? {
        let form = match (instruction.reach(), instruction.pointer(), instruction.operand_len) {
            (Some(_), ..) => Form::Relative,
            (_, _, 3) => Form::Far,
            (_, Some(_), _) => Form::Near,
            (_, _, 2) => Form::Low,
            _ => return Err(value.expected("a byte")),
        };
        pending.push(Pending { value: 0, mention, form });
    } else if instruction.reach().is_some() {
        let target = match value.text.strip_prefix('*') {
            Some("") => address,
            Some(_) => address.wrapping_add(value.skip(1).number(-0x1_0000..=0x1_0000)? as u32),
            None => value.unsigned(2)?,
        };
        aim(&mut instruction, address, target, value)?;
    } else {
        instruction.operand = value.unsigned(size.unwrap_or(3))?;
        let needed = (4 - instruction.operand.leading_zeros() as usize / 8).max(1);
        let needed = size.or(value.written_len()).unwrap_or(needed);
        let shortest = rows().filter(|row| fits(row) && len(row) >= needed).min_by_key(len);
        instruction.opcode = shortest.ok_or_else(no_such_mode)?;
        instruction.operand_len = len(&instruction.opcode) as u8;
    }
    Ok(instruction)
}

/// Makes a relative instruction at `address` reach `target` in its bank.
pub(super) fn aim(
    instruction: &mut Instruction,
    address: u32,
    target: u32,
    term: Term<'_>,
) -> Result<()> {
    let next = address + instruction.len() as u32;
    let distance = target.wrapping_sub(next) as i16;
    if instruction.operand_len == 2 {
        instruction.operand = (distance as u16).into();
        return Ok(());
    }
    let Ok(short) = i8::try_from(distance) else {
        let message = format!(
            "this branch is out of range: its target is {distance} bytes away, and it reaches \
             from -128 to 127; go through a `brl`"
        );
        return Err(term.error(ErrorKind::Range, message));
    };
    instruction.operand = (short as u8).into();
    Ok(())
}

/// `jsl` for a `jsr` and `jml` for a `jmp` whose operand can only be a long one.
fn long_form(mnemonic: Mnemonic, size: Option<usize>, term: Term<'_>) -> Mnemonic {
    let is_long = || size.or(term.written_len()) == Some(3);
    match mnemonic {
        Mnemonic::Jsr if is_long() => Mnemonic::Jsl,
        Mnemonic::Jmp if is_long() || term.text.starts_with('[') => Mnemonic::Jml,
        _ => mnemonic,
    }
}

fn stands_alone(mode: Mode, text: &str) -> bool {
    matches!((mode, text), (Mode::Implied, "") | (Mode::Accumulator, "" | "a" | "A"))
}

/// What stands before the value, the value, and what stands after it.
fn split(term: Term<'_>) -> (&str, Term<'_>, &str) {
    let start = usize::from(term.text.starts_with(['#', '(', '[']));
    let end = term.text.find([',', ')', ']']).unwrap_or(term.text.len());
    let value = Term::new(&term.text[start..end], term.offset + start);
    (&term.text[..start], value, &term.text[end..])
}

/// A suffix or hex digits give the operand's width. Otherwise it is what the lines above it have set.
fn parse_immediate<'t>(
    opcode: Opcode,
    size: Option<usize>,
    value: Term<'t>,
    widths: Tracked,
    pending: &mut Vec<Pending<'t>>,
) -> Result<Instruction> {
    let operand_len = match opcode.mode {
        Mode::Immediate8 => Some(1),
        mode => {
            size.or(value.written_len()).map(|len| len.clamp(1, 2)).or(widths.operand_len(mode))
        }
    };
    let operand_len =
        operand_len.ok_or_else(|| value.expected("2 or 4 hex digits, to say how wide this is"))?;
    let (label, form) = match value.text.starts_with('^') {
        true => (value.skip(1), Form::Bank),
        false => (value, Form::Low),
    };
    let operand = match label.mention()? {
        Some(_) if form == Form::Low && operand_len == 1 => return Err(value.expected("a byte")),
        Some(mention) => {
            pending.push(Pending { value: 0, mention, form });
            0
        }
        None => value.either_sign(operand_len)?,
    };
    Ok(Instruction { opcode, operand, operand_len: operand_len as u8 })
}
