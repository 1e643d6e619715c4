//! Spreads the laws of one large file over the threads that have no case of their own.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};

use opproof_base::laws::{Check, HandOver, Workers};

use crate::panics;

/// The threads of the pool that the caller runs in.
#[derive(Debug)]
pub(super) struct PoolWorkers;

impl Workers for PoolWorkers {
    fn run<'c>(&self, work: &mut dyn FnMut(HandOver<'_, 'c>)) -> bool {
        let (all_hold, waiting) = (&AtomicBool::new(true), &AtomicUsize::new(0));
        let run = move |check: Check<'c>| {
            all_hold.fetch_and(panics::catch(check).unwrap_or(false), Relaxed);
        };
        rayon::in_place_scope(|scope| {
            work(&mut |check| {
                // Each check holds its texts, so only a few may wait.
                if waiting.load(Relaxed) >= 2 * (rayon::current_num_threads() - 1) {
                    run(check);
                    return;
                }
                waiting.fetch_add(1, Relaxed);
                scope.spawn(move |_| {
                    run(check);
                    waiting.fetch_sub(1, Relaxed);
                });
            });
        });
        all_hold.load(Relaxed)
    }
}
