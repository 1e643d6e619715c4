//! Ctrl-C waits for the files that are being written, so that none is left half done, and
//! then ends the children and removes the temporary folders.

use std::sync::{Mutex, Once, PoisonError, RwLock, RwLockReadGuard};

static WRITERS: RwLock<()> = RwLock::new(());
static CLEANUPS: Mutex<Vec<Box<dyn FnOnce() + Send>>> = Mutex::new(Vec::new());

/// The status that shells give a program that Ctrl-C ended.
const INTERRUPTED: i32 = 130;

/// Holds off Ctrl-C until the guard is dropped. Never hold two on one thread.
pub(crate) fn hold_off() -> RwLockReadGuard<'static, ()> {
    WRITERS.read().unwrap_or_else(PoisonError::into_inner)
}

/// Has `cleanup` run on Ctrl-C, before those that were added earlier.
pub(crate) fn clean_up(cleanup: impl FnOnce() + Send + 'static) {
    CLEANUPS.lock().unwrap_or_else(PoisonError::into_inner).push(Box::new(cleanup));
}

/// Takes over Ctrl-C for the whole process, unless the program has done so itself.
pub(crate) fn install() {
    static INSTALLED: Once = Once::new();
    INSTALLED.call_once(|| {
        _ = ctrlc::try_set_handler(|| {
            let _no_writers = WRITERS.write();
            let mut cleanups = CLEANUPS.lock().unwrap_or_else(PoisonError::into_inner);
            cleanups.drain(..).rev().for_each(|cleanup| cleanup());
            std::process::exit(INTERRUPTED);
        });
    });
}
