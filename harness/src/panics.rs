//! Turns a panic in one piece of work into a message, so that the rest can go on.

use std::cell::{Cell, RefCell};
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use opproof_base::laws::{Cause, Law, Violation};

thread_local! {
    static CATCHING: Cell<bool> = const { Cell::new(false) };
    static CAUGHT: RefCell<Option<Violation>> = const { RefCell::new(None) };
}

/// Runs `work`. If it panics, nothing is printed, and the error says where and why.
pub(crate) fn catch<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    total(work).map_err(|panic| panic.message)
}

/// As [`catch`], with the panic as a violation of the law `total`.
pub(crate) fn total<T>(work: impl FnOnce() -> T) -> Result<T, Violation> {
    static HOOKED: Once = Once::new();
    HOOKED.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if CATCHING.get() {
                let place = info.location().map(ToString::to_string).unwrap_or_default();
                let violation = Violation::new(Law::Total, 0, info.to_string().replace('\n', " "));
                CAUGHT.set(Some(violation.because(Cause::Panic(place))))
            } else {
                usual(info)
            }
        }));
    });
    let was_catching = CATCHING.replace(true);
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    CATCHING.set(was_catching);
    // The hook of a panic on another thread, as in a parallel loop, has left nothing here.
    let unplaced =
        || Violation::new(Law::Total, 0, "panicked").because(Cause::Panic(String::new()));
    result.map_err(|_| CAUGHT.take().unwrap_or_else(unplaced))
}
