//! Addressing modes, and the register widths that decide the length of an immediate operand.

/// How an instruction finds its operand.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Mode {
    /// No operand: `nop`.
    Implied,
    /// `inc a`
    Accumulator,
    /// `lda #$1234`, as wide as the accumulator.
    ImmediateM,
    /// `ldx #$1234`, as wide as the index registers.
    ImmediateX,
    /// `rep #$30`, always one byte.
    Immediate8,
    /// `lda $12`
    Direct,
    /// `lda $12,x`
    DirectX,
    /// `ldx $12,y`
    DirectY,
    /// `lda ($12)`
    DirectIndirect,
    /// `lda ($12,x)`
    DirectXIndirect,
    /// `lda ($12),y`
    DirectIndirectY,
    /// `lda [$12]`
    DirectIndirectLong,
    /// `lda [$12],y`
    DirectIndirectLongY,
    /// `lda $1234`
    Absolute,
    /// `lda $1234,x`
    AbsoluteX,
    /// `lda $1234,y`
    AbsoluteY,
    /// `jmp ($1234)`
    AbsoluteIndirect,
    /// `jmp ($1234,x)`
    AbsoluteXIndirect,
    /// `jml [$1234]`
    AbsoluteIndirectLong,
    /// `lda $12:3456`
    Long,
    /// `lda $12:3456,x`
    LongX,
    /// `lda $01,s`
    Stack,
    /// `lda ($01,s),y`
    StackIndirectY,
    /// `bra target`, with a distance of one byte.
    Relative,
    /// `brl target`, with a distance of two bytes.
    RelativeLong,
    /// `mvn $12,$34`
    BlockMove,
}

/// Which registers hold 16 bits.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Widths {
    /// The accumulator, and operands in memory.
    pub wide_a: bool,
    /// X and Y.
    pub wide_index: bool,
}

impl Mode {
    /// How many bytes follow the opcode.
    pub const fn operand_len(self, widths: Widths) -> usize {
        use Mode::*;
        match self {
            Implied | Accumulator => 0,
            ImmediateM => 1 + widths.wide_a as usize,
            ImmediateX => 1 + widths.wide_index as usize,
            Immediate8 | Direct | DirectX | DirectY | DirectIndirect | DirectXIndirect
            | DirectIndirectY | DirectIndirectLong | DirectIndirectLongY | Stack
            | StackIndirectY | Relative => 1,
            Absolute | AbsoluteX | AbsoluteY | AbsoluteIndirect | AbsoluteXIndirect
            | AbsoluteIndirectLong | RelativeLong | BlockMove => 2,
            Long | LongX => 3,
        }
    }

    /// The operand's shape, for people. A block move stores its two banks the other way round.
    pub const fn layout(self) -> &'static str {
        match self {
            Self::Implied => "",
            Self::Accumulator => "a",
            Self::ImmediateM => "#value, as wide as A",
            Self::ImmediateX => "#value, as wide as X and Y",
            Self::Immediate8 => "#byte",
            Self::Direct => "byte",
            Self::DirectX => "byte,x",
            Self::DirectY => "byte,y",
            Self::DirectIndirect => "(byte)",
            Self::DirectXIndirect => "(byte,x)",
            Self::DirectIndirectY => "(byte),y",
            Self::DirectIndirectLong => "[byte]",
            Self::DirectIndirectLongY => "[byte],y",
            Self::Absolute => "word",
            Self::AbsoluteX => "word,x",
            Self::AbsoluteY => "word,y",
            Self::AbsoluteIndirect => "(word)",
            Self::AbsoluteXIndirect => "(word,x)",
            Self::AbsoluteIndirectLong => "[word]",
            Self::Long => "long",
            Self::LongX => "long,x",
            Self::Stack => "byte,s",
            Self::StackIndirectY => "(byte,s),y",
            Self::Relative => "target, within 128 bytes",
            Self::RelativeLong => "target, within the bank",
            Self::BlockMove => "source bank, destination bank",
        }
    }

    /// What assembly writes before and after the operand's number.
    pub const fn affixes(self) -> (&'static str, &'static str) {
        use Mode::*;
        match self {
            Implied | Accumulator | Direct | Absolute | Long | Relative | RelativeLong
            | BlockMove => ("", ""),
            ImmediateM | ImmediateX | Immediate8 => ("#", ""),
            DirectX | AbsoluteX | LongX => ("", ",x"),
            DirectY | AbsoluteY => ("", ",y"),
            DirectIndirect | AbsoluteIndirect => ("(", ")"),
            DirectXIndirect | AbsoluteXIndirect => ("(", ",x)"),
            DirectIndirectY => ("(", "),y"),
            DirectIndirectLong | AbsoluteIndirectLong => ("[", "]"),
            DirectIndirectLongY => ("[", "],y"),
            Stack => ("", ",s"),
            StackIndirectY => ("(", ",s),y"),
        }
    }
}

impl Widths {
    /// All registers hold 16 bits.
    pub const WIDE: Self = Self { wide_a: true, wide_index: true };

    /// The bit of the status register that narrows the accumulator.
    pub const NARROW_A: u8 = 0x20;

    /// The bit of the status register that narrows X and Y.
    pub const NARROW_INDEX: u8 = 0x10;

    /// The widths that a status register selects.
    pub const fn of_status(status: u8) -> Self {
        Self { wide_a: status & Self::NARROW_A == 0, wide_index: status & Self::NARROW_INDEX == 0 }
    }

    /// The widths after `sep #mask`.
    pub const fn after_sep(self, mask: u8) -> Self {
        Self::of_status(self.status() | mask)
    }

    const fn status(self) -> u8 {
        (!self.wide_a as u8 * Self::NARROW_A) | (!self.wide_index as u8 * Self::NARROW_INDEX)
    }
}

#[cfg(test)]
mod tests {
    use super::Widths;

    #[test]
    fn sep_narrows_the_registers_of_its_mask_and_widens_none() {
        let statuses = [0x00, 0x10, 0x20, 0x30, 0xCF];
        let widths = |wide_a, wide_index| Widths { wide_a, wide_index };
        let selected = [(true, true), (true, false), (false, true), (false, false), (true, true)];
        for (status, (a, index)) in statuses.into_iter().zip(selected) {
            assert_eq!(Widths::of_status(status), widths(a, index));
            for (mask, (keeps_a, keeps_index)) in statuses.into_iter().zip(selected) {
                let expected = widths(a && keeps_a, index && keeps_index);
                assert_eq!(widths(a, index).after_sep(mask), expected, "{status:02X} {mask:02X}");
            }
        }
    }
}
