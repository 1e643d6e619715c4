//! Joins libFuzzer to [`opproof::fuzz`], which does all the work.

pub mod memory;

#[cfg(fuzzing)]
pub mod entry;

/// Makes the program the fuzz target called `$name`.
#[cfg(fuzzing)]
#[macro_export]
macro_rules! target {
    ($name:literal) => {
        libfuzzer_sys::fuzz_target!(init: $crate::entry::start($name), |data: &[u8]| {
            $crate::entry::run(data)
        });
        libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, room: usize, seed: u32| {
            $crate::entry::mutate(data, size, room, seed)
        });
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
