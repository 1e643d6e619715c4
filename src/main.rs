//! The `opproof` program, with the built-in formats.

fn main() -> std::process::ExitCode {
    opproof::cli::main(&opproof::core::registry())
}
