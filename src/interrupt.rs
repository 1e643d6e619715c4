//! Ctrl-C waits for the files that are being written, so that none is left half done.

use std::sync::{Once, PoisonError, RwLock, RwLockReadGuard};

static WRITERS: RwLock<()> = RwLock::new(());

/// The status that shells give a program that Ctrl-C ended.
const INTERRUPTED: i32 = 130;

/// Holds off Ctrl-C until the guard is dropped. Never hold two on one thread.
pub(crate) fn hold_off() -> RwLockReadGuard<'static, ()> {
    WRITERS.read().unwrap_or_else(PoisonError::into_inner)
}

/// Takes over Ctrl-C for the whole process, unless the program has done so itself.
pub(crate) fn install() {
    static INSTALLED: Once = Once::new();
    INSTALLED.call_once(|| {
        _ = ctrlc::try_set_handler(|| {
            let _no_writers = WRITERS.write();
            std::process::exit(INTERRUPTED);
        });
    });
}
