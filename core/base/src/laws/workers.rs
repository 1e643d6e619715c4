//! Lets the caller spread the laws of one large file over its threads. Core starts none itself.

/// A part of a law that needs nothing from the thread that made it. It tells whether it holds.
pub type Check<'c> = Box<dyn FnOnce() -> bool + Send + 'c>;

/// Takes a [`Check`], to run it now or later, on any thread.
pub type HandOver<'h, 'c> = &'h mut dyn FnMut(Check<'c>);

/// Threads that help with one case.
pub trait Workers: std::fmt::Debug + Sync {
    /// Calls `work` on this thread, and runs each check that it hands over.
    ///
    /// Returns whether all checks held, and none panicked. If not, the laws are applied again on
    /// one thread, so that a failure reads the same with any number of threads.
    fn run<'c>(&self, work: &mut dyn FnMut(HandOver<'_, 'c>)) -> bool;
}
