//! The `opproof` program, with the built-in formats.

#[global_allocator]
static ALLOCATOR: opproof_allocator::Allocator = opproof_allocator::Allocator;

fn main() -> std::process::ExitCode {
    opproof::cli::main(&opproof::core::registry())
}
