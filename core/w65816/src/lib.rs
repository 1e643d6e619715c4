//! The WDC 65816 processor. Nothing here knows of any game.

pub mod api;

mod cpu;
mod flat;
mod mnemonic;
mod mode;
mod opcodes;
mod vectors;

pub use cpu::{Bus, Cpu, Size, Status, Sum, decimal_add, decimal_subtract, long};
pub use flat::run_65816;
pub use mnemonic::Mnemonic;
pub use mode::{Mode, Widths};
pub use opcodes::{Control, NOT_TAKEN, Opcode, TABLE, TAKEN};

/// Adds the format of test vectors to a registry.
pub fn register(registry: &mut opproof_base::Registry) {
    registry.add_suite::<vectors::Vectors>();
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_module_imports_only_from_earlier_layers() {
        opproof_testing::layers::check(
            env!("CARGO_MANIFEST_DIR"),
            &[&["mnemonic", "mode"], &["opcodes"], &["cpu"], &["api", "flat", "vectors"]],
        );
    }
}
