//! What libFuzzer calls.

use std::cell::RefCell;
use std::sync::LazyLock;

use opproof::core::{Registry, registry};
use opproof::fuzz::Harness;

use crate::memory::{self, Rationed};

#[global_allocator]
static ALLOCATOR: Rationed = Rationed;

static REGISTRY: LazyLock<Registry> = LazyLock::new(registry);

thread_local! {
    static HARNESS: RefCell<Option<Harness<'static>>> = const { RefCell::new(None) };
}

/// Sets up the target called `name`.
pub fn start(name: &str) {
    match Harness::from_environment(&REGISTRY, name) {
        Ok(harness) => HARNESS.set(Some(harness)),
        Err(error) => {
            eprintln!("error: {error}");
            std::process::exit(2);
        }
    }
}

/// Runs one input. It gets more memory than the judge gives it, so what fails here fails there.
pub fn run(data: &[u8]) {
    with_harness(|harness| memory::rationed(2 * memory::RATION, || harness.run(data)));
}

/// Changes the first `size` bytes of `data` into at most `room`, and gives their number.
pub fn mutate(data: &mut [u8], size: usize, room: usize, seed: u32) -> usize {
    let mut raw = |bytes: &mut [u8], size| libfuzzer_sys::fuzzer_mutate(bytes, size, bytes.len());
    let changed = with_harness(|harness| harness.mutate(&data[..size], room, seed, &mut raw));
    data[..changed.len()].copy_from_slice(&changed);
    changed.len()
}

fn with_harness<T>(work: impl FnOnce(&mut Harness<'static>) -> T) -> T {
    HARNESS.with_borrow_mut(|harness| work(harness.as_mut().expect("`start` is called first")))
}
