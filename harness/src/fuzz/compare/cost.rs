//! Finds work that grows much faster with a file than it did at the base.
//!
//! One length or count of a file is stretched to a size and to eight times that. Only the growth
//! of each version's processor time is compared, since the two are not built alike.

use std::fmt;
use std::time::Duration;

use opproof_base::{Codec, Dice, Site, mutate};
use serde::{Deserialize, Serialize};

use super::observe::observe;
use super::versions::Versions;
use super::wire::Aspect;
use crate::fuzz::input::{Input, Kind};
use crate::fuzz::text_edits;

/// The factor between the two sizes.
const STEP: usize = 8;
/// The larger of the two sizes at first. If the growth is only suspicious, both go up a step.
const FIRST_SIZE: usize = 4096;
/// How much the listing of a stretched file may grow, for each unit of its size.
const BYTES_PER_UNIT: usize = 160;
/// A shorter time is too noisy for a finding.
const LEAST_TIME: Duration = Duration::from_millis(10);
/// Only this checkout has the fuzzer's counters, which alone can make it several times slower.
const LEAST_SLOWDOWN: u32 = 8;
/// A file that takes longer is not stretched further.
const MOST_TIME: Duration = Duration::from_millis(150);

#[rustfmt::skip]
const STAGES: [Aspect; 12] = {
    use Aspect::*;
    [Decode, Listing, Parse, Json, Tree, Trace, Flow, Lint, Xref, Export, Members, Patch]
};

/// One way to stretch a file, and the work that is timed on it.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(super) struct Stretch {
    /// Seeds the choice of what is stretched.
    seed: u64,
    size: usize,
    pub(super) stage: Aspect,
}

/// The times of the base and of this checkout, each on the smaller and on the larger file.
#[derive(Debug, Clone, Copy)]
pub(super) struct Growth {
    sizes: [usize; 2],
    old: [Duration; 2],
    new: [Duration; 2],
}

impl Versions<'_> {
    /// Stretches a file in the way that `seed` picks, and gives the stage that has become slow.
    pub(super) fn find_slow_stage(
        &self,
        codec: &Codec,
        input: &Input,
        seed: u64,
    ) -> Option<Stretch> {
        let files =
            Stretch { seed, size: FIRST_SIZE, stage: Aspect::Decode }.files(codec, input)?;
        STAGES.into_iter().filter(|&stage| self.observes(stage)).find_map(|stage| {
            let mut stretch = Stretch { seed, size: FIRST_SIZE, stage };
            let growth = self.time(codec, &files, stage, 1)?;
            if !growth.is_suspicious() {
                return None;
            }
            if !growth.is_too_fast() {
                stretch.size *= STEP;
                let looks_real = growth.new[1] < MOST_TIME
                    && self.time(codec, &files, stage, 2)?.is_suspicious();
                looks_real.then_some(())?;
            }
            self.confirm(codec, input, stretch).map(|_| stretch)
        })
    }

    /// The smallest stretched file that shows the slow stage, and its times.
    pub(super) fn smallest_slow_file(
        &self,
        codec: &Codec,
        input: &Input,
        stretch: Stretch,
    ) -> Option<(Input, Growth)> {
        let halved = |stretch: &Stretch| Some(Stretch { size: stretch.size / 2, ..*stretch });
        let stretches = std::iter::successors(Some(stretch), halved);
        stretches.map_while(|stretch| self.confirm(codec, input, stretch)).last()
    }

    fn confirm(&self, codec: &Codec, input: &Input, stretch: Stretch) -> Option<(Input, Growth)> {
        let files = stretch.files(codec, input)?;
        let too_fast =
            |tries| self.time(codec, &files, stretch.stage, tries).filter(Growth::is_too_fast);
        let growth = too_fast(1).and_then(|_| too_fast(3))?;
        let [_, larger] = files;
        Some((larger, growth))
    }

    /// Times a stage on both files, and takes the least time of several `tries`.
    fn time(
        &self,
        codec: &Codec,
        files: &[Input; 2],
        stage: Aspect,
        tries: usize,
    ) -> Option<Growth> {
        let time = |file: &Input| {
            let text = match stage {
                Aspect::Parse => {
                    let listing =
                        codec.decode(&file.bytes(), &file.options).ok()?.listing(Site::alone());
                    Some(Input::new(Kind::Text, listing.as_bytes()))
                }
                _ => None,
            };
            text.as_ref().unwrap_or(file).ask(codec, &[stage], false, |request| {
                let packed = request.pack();
                let old = (0..tries).map(|_| timed(|| (self.base)(&packed))).min()??;
                Some((old, (0..tries).map(|_| timed(|| observe(self.registry, request))).min()??))
            })
        };
        let (smaller, larger) = (time(&files[0])?, time(&files[1])?);
        let sizes = files.each_ref().map(Input::size);
        Some(Growth { sizes, old: [smaller.0, larger.0], new: [smaller.1, larger.1] })
    }
}

impl Stretch {
    /// The file at an eighth of the size, and at the size.
    fn files(self, codec: &Codec, input: &Input) -> Option<[Input; 2]> {
        let (bytes, entropy) = (input.bytes(), Dice::entropy(self.seed, 0));
        let dice = &mut Dice::new(&entropy);
        // Half of the stretches of a mod repeat a line of a text file in it, such as a script.
        let index = dice.below(2 * input.neighbours.len());
        if let Some(neighbour) = input.neighbours.get(index).filter(|other| other.is_plain_text()) {
            let line = dice.u32() as usize;
            let with_copies = |count| {
                let text = text_edits::repeat_line(&neighbour.file.bytes(), line, count)?;
                let mut stretched = input.clone();
                stretched.neighbours[index].file = neighbour.file.with_body(&text);
                Some(stretched)
            };
            return Some([with_copies(self.size / STEP)?, with_copies(self.size)?]);
        }
        // In a file that is text, copies need no new numbers, as they would in its listing.
        let repeats_item = dice.one_in(2) && !bytes.contains(&0);
        let stretched = |size| {
            let (room, dice) = (size * BYTES_PER_UNIT, &mut Dice::new(&entropy[8..]));
            if repeats_item {
                return text_edits::repeat_item(&bytes, size, dice);
            }
            mutate::stretch(codec, &bytes, &input.options, size, room, dice)
        };
        let (smaller, larger) = (stretched(self.size / STEP)?, stretched(self.size)?);
        // If the format refused one size, the dice went on to stretch something else.
        let is_in_step = (smaller.len()..=2 * STEP * smaller.len()).contains(&larger.len());
        is_in_step.then(|| [smaller, larger].map(|bytes| input.with_body(&bytes)))
    }
}

impl Growth {
    fn factors(&self) -> [f64; 2] {
        [self.old, self.new]
            .map(|[small, large]| large.as_secs_f64() / small.as_secs_f64().max(1e-7))
    }

    fn is_suspicious(&self) -> bool {
        let [old, new] = self.factors();
        new > 1.4 * STEP as f64 && new > 1.4 * old
    }

    /// Linear work grows by [`STEP`], and quadratic work by its square.
    fn is_too_fast(&self) -> bool {
        let [old, new] = self.factors();
        let step = (self.sizes[1] as f64 / self.sizes[0].max(1) as f64).max(STEP as f64);
        let is_slow = self.new[1] > LEAST_TIME.max(self.old[1] * LEAST_SLOWDOWN);
        is_slow && new > 3.0 * step && new > 2.5 * old
    }
}

impl fmt::Display for Growth {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "from {} bytes to these {}, the work grows", self.sizes[0], self.sizes[1])?;
        for ((sign, [small, large]), factor) in
            [('-', self.old), ('+', self.new)].into_iter().zip(self.factors())
        {
            writeln!(f, "{sign}{factor:.0} times, from {small:.1?} to {large:.1?}")?;
        }
        Ok(())
    }
}

/// The processor time that an answer takes, if there is one.
fn timed(answer: impl FnOnce() -> Vec<u8>) -> Option<Duration> {
    let started = thread_time();
    let is_answered = !answer().is_empty();
    is_answered.then(|| thread_time() - started)
}

/// The processor time of this thread, which a busy machine does not inflate.
#[cfg(target_os = "linux")]
pub(super) fn thread_time() -> Duration {
    rustix::time::clock_gettime(rustix::time::ClockId::ThreadCPUTime).try_into().unwrap_or_default()
}

/// The time by the clock, which must do where the system tells no other.
#[cfg(not(target_os = "linux"))]
pub(super) fn thread_time() -> Duration {
    static START: std::sync::LazyLock<std::time::Instant> =
        std::sync::LazyLock::new(std::time::Instant::now);
    START.elapsed()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn work_that_was_steep_already_is_not_blamed_on_the_counters() {
        let is_too_fast = |old: [u64; 2], new: [u64; 2]| {
            let [old, new] = [old, new].map(|times| times.map(Duration::from_micros));
            Growth { sizes: [519, 8196], old, new }.is_too_fast()
        };
        assert!(!is_too_fast([35, 4_000], [37, 11_300]));
        assert!(is_too_fast([35, 500], [90, 11_300]));
    }
}
