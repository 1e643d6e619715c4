//! The program that `cargo xtask fuzz` builds and runs.
#![no_main]

opproof_tasks::fuzzer!(steps::registry);
