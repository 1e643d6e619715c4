//! What libFuzzer calls.

use std::cell::RefCell;
use std::sync::atomic::{AtomicU64, Ordering};
use std::{env, process};

use anyhow::Result;
use opproof_base::Registry;
use opproof_harness::fuzz::{self, Harness};

use crate::{ThisProgram, memory};

/// Code that was built with a switch reports its comparisons only while this is not 0.
#[allow(unsafe_code)]
#[unsafe(export_name = "__sancov_should_track")]
static REPORTS_COMPARISONS: AtomicU64 = AtomicU64::new(0);

thread_local! {
    static HARNESS: RefCell<Option<Harness<'static>>> = const { RefCell::new(None) };
}

/// Sets up the target called `name`, or does the single job that this program was started for.
pub fn start(registry: Registry, name: &str) {
    match set_up(Box::leak(Box::new(registry)), name) {
        Ok(Some(harness)) => HARNESS.set(Some(harness)),
        Ok(None) => process::exit(0),
        Err(error) => {
            eprintln!("error: {error:#}");
            process::exit(2);
        }
    }
}

fn set_up(registry: &'static Registry, name: &str) -> Result<Option<Harness<'static>>> {
    if let [_, flag, target] = &Vec::from_iter(env::args_os())[..]
        && flag == "--judge"
    {
        let serve = || fuzz::serve(registry, &target.to_string_lossy());
        return memory::rationed(memory::RATION, serve).map(|()| None);
    }
    if fuzz::serve_job(registry, &ThisProgram)? {
        return Ok(None);
    }
    Harness::from_environment(registry, name)?.hosted_by(&ThisProgram).map(Some)
}

/// Runs one input. It gets more memory than the judge gives it, so what fails here fails there.
pub fn run(data: &[u8]) {
    with_harness(|harness| {
        REPORTS_COMPARISONS.store(harness.wants_comparisons(data).into(), Ordering::Relaxed);
        memory::rationed(2 * memory::RATION, || harness.run(data));
        REPORTS_COMPARISONS.store(0, Ordering::Relaxed);
    });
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
