//! Minimises a file under a judge: by instruction, row and field first, then by bytes.
//!
//! The judge says whether a candidate still shows what the original shows. The work is bounded by
//! `limits::SHRINK_BYTES` and never by a clock, so the same judge gives the same result.

mod bytewise;
mod structure;
mod vectors;

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::{Codec, Options, Site, limits};

/// Says whether a candidate still shows what is being looked for.
pub type Judge<'j> = &'j mut dyn FnMut(&[u8]) -> bool;

/// The least that a candidate costs, so that the budget also bounds the number of small ones.
const LEAST_COST: usize = 32 << 10;

/// Up to this size, a file is worth listing for each candidate.
const POLISHED_BYTES: usize = 4 << 10;

/// The smallest file that was found and that `judge` accepts, or else `bytes`.
///
/// The format's own code may be what is broken, so its panics are caught here. The panic hook
/// still sees them.
pub fn shrink(codec: &Codec, bytes: &[u8], options: &Options, judge: Judge<'_>) -> Vec<u8> {
    let listing_size = |bytes: &[u8]| {
        guarded(|| Some(codec.decode(bytes, options).ok()?.listing(Site::alone()).len()))
    };
    Search::new(bytes, judge, &listing_size).repeat(|search| {
        if codec.is_suite() && vectors::reduce(search, codec) {
            return;
        }
        let before = search.weight();
        let decodes = structure::reduce(search, codec, options);
        if search.weight() >= before {
            bytewise::reduce(search);
            if !decodes {
                bytewise::lower(search);
            }
        }
    })
}

/// Like [`shrink`], but never decodes, for a file on which the decoder hangs or fills the memory.
pub fn shrink_bytes(bytes: &[u8], judge: Judge<'_>) -> Vec<u8> {
    Search::new(bytes, judge, &|_| None).repeat(|search| {
        bytewise::reduce(search);
        bytewise::lower(search);
    })
}

/// The size of a file's listing, if it has one.
type ListingSize<'c> = &'c dyn Fn(&[u8]) -> Option<usize>;

struct Search<'j> {
    best: Vec<u8>,
    judge: Judge<'j>,
    listing_size: ListingSize<'j>,
    /// The hashes of the candidates that the judge has turned down.
    refused: HashSet<u64>,
    work_left: usize,
}

impl<'j> Search<'j> {
    fn new(bytes: &[u8], judge: Judge<'j>, listing_size: ListingSize<'j>) -> Self {
        let (refused, work_left) = (HashSet::new(), limits::SHRINK_BYTES);
        Self { best: bytes.to_vec(), judge, listing_size, refused, work_left }
    }

    /// Runs rounds until one brings nothing.
    fn repeat(mut self, round: impl Fn(&mut Self)) -> Vec<u8> {
        loop {
            let before = self.weight();
            round(&mut self);
            if self.weight() >= before {
                return self.best;
            }
        }
    }

    /// What is minimised. Where the size of a file is fixed, zeros are simpler than other bytes.
    fn weight(&self) -> (usize, usize) {
        (self.best.len(), self.best.len() - memchr::memchr_iter(0, &self.best).count())
    }

    /// Pays for one candidate. Returns false if the work is used up.
    fn spend(&mut self) -> bool {
        self.work_left = self.work_left.saturating_sub(self.best.len().max(LEAST_COST));
        self.work_left > 0
    }

    /// Whether the budget allows one candidate for each of `pieces`, at the present size.
    fn affords(&self, pieces: usize) -> bool {
        self.work_left > 0
            && pieces <= (limits::SHRINK_SWEEP_BYTES / self.best.len().max(1)).max(16)
    }

    /// Keeps a candidate if it is no larger and the judge accepts it.
    fn offer(&mut self, candidate: Vec<u8>) -> bool {
        if candidate.len() > self.best.len() {
            return false;
        }
        if candidate != self.best {
            let mut hasher = DefaultHasher::new();
            candidate.hash(&mut hasher);
            if self.refused.contains(&hasher.finish()) || !(self.judge)(&candidate) {
                self.refused.insert(hasher.finish());
                return false;
            }
            self.best = candidate;
        }
        true
    }

    /// Like [`Search::offer`], but a few bytes less are not worth new oddities in a small file.
    fn polish(&mut self, candidate: Vec<u8>) -> bool {
        let listing_sizes = || (self.listing_size)(&candidate).zip((self.listing_size)(&self.best));
        let is_odder = self.best.len() <= POLISHED_BYTES
            && listing_sizes().is_some_and(|(new, old)| new > old);
        !is_odder && self.offer(candidate)
    }

    /// Tries all `steps` at once, then halves of those that failed, and so on down to single ones.
    fn bisect<T: Clone>(
        &mut self,
        mut steps: Vec<T>,
        mut attempt: impl FnMut(&mut Self, &[T]) -> bool,
    ) {
        let mut size = steps.len();
        while !steps.is_empty() && self.affords(steps.len().div_ceil(size)) {
            // From the end, since later lines tend to need earlier ones.
            let failed = steps.rchunks(size).filter(|some| self.spend() && !attempt(self, some));
            let failed: Vec<_> = failed.collect();
            steps = failed.into_iter().rev().flatten().cloned().collect();
            if size == 1 {
                break;
            }
            size = size.div_ceil(2);
        }
    }
}

/// Runs the format's own code, which may panic.
fn guarded<T>(work: impl FnOnce() -> Option<T>) -> Option<T> {
    catch_unwind(AssertUnwindSafe(work)).ok().flatten()
}
