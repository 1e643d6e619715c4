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

/// Takes over Ctrl-C and the signals that end a program, but for those that the program itself
/// handles or was started to ignore.
pub(crate) fn install() {
    static INSTALLED: Once = Once::new();
    INSTALLED.call_once(|| {
        // `ctrlc` takes all of its signals or none, and `nohup` or a shell's `&` ignores one.
        if ctrlc::try_set_handler(|| end()).is_err() {
            #[cfg(unix)]
            take_remaining_signals();
        }
    });
}

fn end() -> ! {
    let _no_writers = WRITERS.write();
    let mut cleanups = CLEANUPS.lock().unwrap_or_else(PoisonError::into_inner);
    cleanups.drain(..).rev().for_each(|cleanup| cleanup());
    std::process::exit(INTERRUPTED);
}

#[cfg(unix)]
fn take_remaining_signals() {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

    // Linux tells which signals are ignored or caught. Elsewhere only SIGTERM is surely free.
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = |name: &str| {
        let digits = status.lines().find_map(|line| line.strip_prefix(name))?;
        u128::from_str_radix(digits.trim(), 16).ok()
    };
    let is_free = |signal: &i32| match mask("SigIgn:").zip(mask("SigCgt:")) {
        Some((ignored, caught)) => (ignored | caught) & (1 << (signal - 1)) == 0,
        None => *signal == SIGTERM,
    };
    let free = [SIGHUP, SIGINT, SIGTERM].into_iter().filter(is_free);
    let Ok(mut signals) = signal_hook::iterator::Signals::new(free) else { return };
    std::thread::spawn(move || {
        if signals.forever().next().is_some() {
            end();
        }
    });
}
