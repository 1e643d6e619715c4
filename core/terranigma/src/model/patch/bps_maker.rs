//! Makes a BPS patch. It finds bytes that have only moved, so that a patch holds what its author
//! wrote and not the rest of the game's file.

use std::cell::OnceCell;
use std::collections::HashMap;

use super::bps::{Action, Bps, Copied, Side};
use opproof_base::bytes::{common_prefix, run_length};

/// Fewer equal bytes than these are not worth an action, and would cut new code into pieces.
const SHORTEST_MATCH: usize = 8;

/// Moved bytes are found by samples of this size from the old file.
const SAMPLE_BYTES: usize = 16;

/// A larger file is sampled more sparsely, which bounds the memory of the search.
const MOST_SAMPLES: usize = 1 << 18;

struct ActionFinder<'o, 'n> {
    old: &'o [u8],
    new: &'n [u8],
    /// Where each sample first occurs in the old file. Small changes never need it.
    samples: OnceCell<HashMap<&'o [u8], usize>>,
    actions: Vec<Action<'n>>,
    /// How many bytes of the new file the actions write.
    written: usize,
}

/// A patch that turns `old` into `new`.
pub(crate) fn between<'n>(old: &[u8], new: &'n [u8]) -> Bps<'n> {
    let mut maker =
        ActionFinder { old, new, samples: OnceCell::new(), actions: Vec::new(), written: 0 };
    let mut at = 0;
    while at < new.len() {
        match maker.kept(at).or_else(|| maker.repeated(at)).or_else(|| maker.moved(at)) {
            Some((start, action)) => {
                maker.write_literally_up_to(start);
                maker.push(action);
                at = maker.written;
            }
            None => at += 1,
        }
    }
    maker.write_literally_up_to(new.len());
    let [source_crc32, target_crc32] = [old, new].map(crc32fast::hash);
    let (source_size, actions) = (old.len(), maker.actions);
    Bps { source_size, source_crc32, target_crc32, actions, ..Bps::default() }
}

/// An action that could write the bytes at hand, and the offset at which it would start.
type Match<'n> = Option<(usize, Action<'n>)>;

impl<'n> ActionFinder<'_, 'n> {
    fn kept(&self, at: usize) -> Match<'n> {
        let size = common_prefix(self.old.get(at..)?, &self.new[at..]);
        (size >= SHORTEST_MATCH).then_some((at, Action::SourceRead(size)))
    }

    /// A run is its first byte, and a copy that overlaps itself.
    fn repeated(&self, at: usize) -> Match<'n> {
        let from = at.checked_sub(1)?;
        let size = run_length(&self.new[from..]) - 1;
        (size >= SHORTEST_MATCH).then(|| (at, copy(Side::Target, from, size)))
    }

    fn moved(&self, at: usize) -> Match<'n> {
        let (old, new) = (self.old, self.new);
        if at - self.written < SAMPLE_BYTES {
            return None;
        }
        let from =
            *self.samples.get_or_init(|| samples(old)).get(new.get(at..at + SAMPLE_BYTES)?)?;
        let before = new[self.written..at].iter().rev().zip(old[..from].iter().rev());
        let back = before.take_while(|(new, old)| new == old).count();
        let size = back + common_prefix(&old[from..], &new[at..]);
        Some((at - back, copy(Side::Source, from - back, size)))
    }

    fn write_literally_up_to(&mut self, end: usize) {
        if end > self.written {
            self.push(Action::TargetRead(self.new[self.written..end].into()));
        }
    }

    fn push(&mut self, action: Action<'n>) {
        self.written += action.size();
        self.actions.push(action);
    }
}

/// Leaves out samples of one repeated byte, which would draw every run to the first of them.
fn samples(old: &[u8]) -> HashMap<&[u8], usize> {
    let step = SAMPLE_BYTES.max(old.len() / MOST_SAMPLES);
    let all = old.windows(SAMPLE_BYTES).enumerate().step_by(step).rev();
    let varied = all.filter(|(_, sample)| sample[1..] != sample[..SAMPLE_BYTES - 1]);
    varied.map(|(offset, sample)| (sample, offset)).collect()
}

fn copy(side: Side, from: usize, size: usize) -> Action<'static> {
    Action::Copy(Copied { side, from, size, is_minus_zero: false })
}
