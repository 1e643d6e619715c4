//! The operations of the 65816, apart from their addressing modes.

macro_rules! mnemonics {
    ($($variant:ident $name:literal $summary:literal,)*) => {
        /// An operation.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
        pub enum Mnemonic {
            $(#[doc = $summary] $variant,)*
        }

        impl Mnemonic {
            /// All of them, in alphabetical order.
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            /// Its name, in lower case.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }

            /// What it does, for people.
            pub const fn summary(self) -> &'static str {
                match self {
                    $(Self::$variant => $summary,)*
                }
            }
        }
    };
}

mnemonics! {
    Adc "adc" "Add with carry to A.",
    And "and" "Bitwise AND into A.",
    Asl "asl" "Shift left.",
    Bcc "bcc" "Branch if carry is clear.",
    Bcs "bcs" "Branch if carry is set.",
    Beq "beq" "Branch if zero is set.",
    Bit "bit" "Test bits against A.",
    Bmi "bmi" "Branch if negative is set.",
    Bne "bne" "Branch if zero is clear.",
    Bpl "bpl" "Branch if negative is clear.",
    Bra "bra" "Branch always.",
    Brk "brk" "Take the break interrupt.",
    Brl "brl" "Branch always, anywhere in the bank.",
    Bvc "bvc" "Branch if overflow is clear.",
    Bvs "bvs" "Branch if overflow is set.",
    Clc "clc" "Clear carry.",
    Cld "cld" "Leave decimal mode.",
    Cli "cli" "Allow interrupts.",
    Clv "clv" "Clear overflow.",
    Cmp "cmp" "Compare with A.",
    Cop "cop" "Take the coprocessor interrupt.",
    Cpx "cpx" "Compare with X.",
    Cpy "cpy" "Compare with Y.",
    Dec "dec" "Subtract one.",
    Dex "dex" "Subtract one from X.",
    Dey "dey" "Subtract one from Y.",
    Eor "eor" "Bitwise exclusive OR into A.",
    Inc "inc" "Add one.",
    Inx "inx" "Add one to X.",
    Iny "iny" "Add one to Y.",
    Jml "jml" "Jump to any bank.",
    Jmp "jmp" "Jump within the bank.",
    Jsl "jsl" "Call a subroutine in any bank.",
    Jsr "jsr" "Call a subroutine within the bank.",
    Lda "lda" "Load A.",
    Ldx "ldx" "Load X.",
    Ldy "ldy" "Load Y.",
    Lsr "lsr" "Shift right.",
    Mvn "mvn" "Copy A + 1 bytes from X to Y, going up.",
    Mvp "mvp" "Copy A + 1 bytes from X to Y, going down.",
    Nop "nop" "Do nothing.",
    Ora "ora" "Bitwise OR into A.",
    Pea "pea" "Push the operand.",
    Pei "pei" "Push a word from the direct page.",
    Per "per" "Push an address relative to the program counter.",
    Pha "pha" "Push A.",
    Phb "phb" "Push the data bank.",
    Phd "phd" "Push the direct page.",
    Phk "phk" "Push the program bank.",
    Php "php" "Push the status.",
    Phx "phx" "Push X.",
    Phy "phy" "Push Y.",
    Pla "pla" "Pull A.",
    Plb "plb" "Pull the data bank.",
    Pld "pld" "Pull the direct page.",
    Plp "plp" "Pull the status.",
    Plx "plx" "Pull X.",
    Ply "ply" "Pull Y.",
    Rep "rep" "Clear status bits.",
    Rol "rol" "Rotate left through carry.",
    Ror "ror" "Rotate right through carry.",
    Rti "rti" "Return from an interrupt.",
    Rtl "rtl" "Return from a subroutine in any bank.",
    Rts "rts" "Return from a subroutine within the bank.",
    Sbc "sbc" "Subtract with borrow from A.",
    Sec "sec" "Set carry.",
    Sed "sed" "Enter decimal mode.",
    Sei "sei" "Mask interrupts.",
    Sep "sep" "Set status bits.",
    Sta "sta" "Store A.",
    Stp "stp" "Stop the processor.",
    Stx "stx" "Store X.",
    Sty "sty" "Store Y.",
    Stz "stz" "Store zero.",
    Tax "tax" "Copy A to X.",
    Tay "tay" "Copy A to Y.",
    Tcd "tcd" "Copy all of A to the direct page.",
    Tcs "tcs" "Copy all of A to the stack pointer.",
    Tdc "tdc" "Copy the direct page to all of A.",
    Trb "trb" "Test and clear the bits of A in memory.",
    Tsb "tsb" "Test and set the bits of A in memory.",
    Tsc "tsc" "Copy the stack pointer to all of A.",
    Tsx "tsx" "Copy the stack pointer to X.",
    Txa "txa" "Copy X to A.",
    Txs "txs" "Copy X to the stack pointer.",
    Txy "txy" "Copy X to Y.",
    Tya "tya" "Copy Y to A.",
    Tyx "tyx" "Copy Y to X.",
    Wai "wai" "Wait for an interrupt.",
    Wdm "wdm" "Do nothing; reserved.",
    Xba "xba" "Swap the two bytes of A.",
    Xce "xce" "Swap carry and the emulation bit.",
}
