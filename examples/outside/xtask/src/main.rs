//! `cargo xtask conformance`, `fuzz`, `review` and `release`.

opproof_tasks::main!(steps::registry);
