//! Joins libFuzzer to [`opproof_harness::fuzz`], which does all the work that needs no `unsafe`.

pub mod memory;

mod allocator;
#[cfg(all(target_os = "linux", feature = "libfuzzer-sys"))]
mod blocks;
#[cfg(any(fuzzing, feature = "libfuzzer-sys"))]
pub mod entry;
mod host;

pub use host::ThisProgram;
#[doc(hidden)]
#[cfg(any(fuzzing, feature = "libfuzzer-sys"))]
pub use libfuzzer_sys;
#[doc(hidden)]
#[cfg(feature = "built-in")]
pub use opproof_core;

/// Makes the program a fuzzer for the formats that the function `$registry` gives.
///
/// It needs `#![no_main]`, this crate's feature `libfuzzer-sys`, and a dependency on the crate of
/// that name. `$name` is the target that it fuzzes unless a campaign asks for another.
#[macro_export]
macro_rules! fuzzer {
    ($registry:path) => {
        $crate::fuzzer!($registry, "config");
    };
    ($registry:path, $name:literal) => {
        #[global_allocator]
        static ALLOCATOR: $crate::memory::Rationed = $crate::memory::Rationed;

        $crate::libfuzzer_sys::fuzz_target!(
            init: $crate::entry::start($registry(), $name),
            |data: &[u8]| $crate::entry::run(data)
        );
        $crate::libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, room: usize, seed: u32| {
            $crate::entry::mutate(data, size, room, seed)
        });
    };
}

/// Makes the program the built-in fuzz target called `$name`.
#[cfg(fuzzing)]
#[macro_export]
macro_rules! target {
    ($name:literal) => {
        $crate::fuzzer!($crate::opproof_core::registry, $name);
    };
}

/// Makes the program say how to build it as the fuzz target called `$name`.
#[cfg(not(fuzzing))]
#[macro_export]
macro_rules! target {
    ($name:literal) => {
        fn main() -> std::process::ExitCode {
            eprintln!("run `cargo xtask fuzz {0}` or `cargo fuzz run -s none {0}`", $name);
            std::process::ExitCode::from(2)
        }
    };
}
