//! Loads the merge base's formats into this process.

use std::ffi::c_void;
use std::path::Path;

use anyhow::{Context, Result};
use opproof_harness::fuzz::{Base, Host};

/// The function that the base's library exports. See `BASE_LIBRARY_SOURCES`.
type Observe = unsafe extern "C" fn(*const u8, usize, *mut c_void, Receive);
type Receive = unsafe extern "C" fn(*mut c_void, *const u8, usize);

/// This program, as the host of a comparison.
#[derive(Debug, Clone, Copy)]
pub struct ThisProgram;

#[allow(unsafe_code)]
impl Host for ThisProgram {
    fn load_base(&self, path: &Path) -> Result<Base> {
        // SAFETY: the library is built from our own sources, whose function has this type. It is
        // never unloaded, so the function stays valid.
        let observe = unsafe {
            let library = libloading::Library::new(path).context("cannot load the merge base")?;
            *Box::leak(Box::new(library)).get::<Observe>(b"opproof_observe")?
        };
        Ok(Box::new(move |request| {
            let mut answer = Vec::new();
            // SAFETY: the request and the answer outlive the call, and `receive` takes a `Vec<u8>`.
            unsafe { observe(request.as_ptr(), request.len(), (&raw mut answer).cast(), receive) };
            answer
        }))
    }

    #[cfg(all(target_os = "linux", feature = "libfuzzer-sys"))]
    fn locate(&self, sources: &[std::path::PathBuf]) -> Option<Vec<crate::blocks::BlocksByLine>> {
        crate::blocks::locate(sources)
    }

    #[cfg(all(target_os = "linux", feature = "libfuzzer-sys"))]
    fn reached(&self, blocks: &[u32]) -> Vec<u32> {
        blocks.iter().copied().filter(|&block| crate::blocks::has_run(block)).collect()
    }
}

/// Copies the answer, since the library has an allocator of its own.
#[allow(unsafe_code)]
unsafe extern "C" fn receive(answer: *mut c_void, bytes: *const u8, len: usize) {
    // SAFETY: `answer` is the vector above, and the library passes a slice of its own.
    unsafe { (*answer.cast::<Vec<u8>>()).extend_from_slice(std::slice::from_raw_parts(bytes, len)) }
}
