//! Makes the seed that shows a difference as plain as it can be, and puts it into words.

use std::ops::Range;
use std::rc::Rc;

use super::compare::{Comparison, DifferenceKind};
use super::observe::Prober;
use super::places::Place;
use super::seed::{ADDRESSES, OPERAND_BYTES, Seed};
use crate::emulator::memory::RAM_BYTES;
use crate::limits;
use crate::tables::address::Long;

/// The most bytes of work RAM that the description of a seed lists.
const SHOWN_BYTES: usize = 8;

static ZEROS: [u8; RAM_BYTES as usize] = [0; _];

struct Shrinker<'s, 'p> {
    prober: &'s mut Prober<'p>,
    kind: DifferenceKind,
    /// The plainest seed so far.
    seed: Seed,
    /// The count of the prober's steps at which shrinking ends.
    last_step: usize,
}

/// Describes the difference of this `kind` with the plainest seed that still shows it.
pub(super) fn describe_smallest(
    prober: &mut Prober<'_>,
    mut seed: Seed,
    kind: DifferenceKind,
) -> Option<String> {
    for (place, value) in std::mem::take(&mut seed.changes) {
        Rc::make_mut(&mut seed.background)[place as usize] = value;
    }
    let last_step = prober.steps + limits::PROBE_STEPS;
    let mut shrinker = Shrinker { prober, kind, seed, last_step };
    shrinker.shrink();

    let Shrinker { prober, seed, .. } = shrinker;
    let trial = prober.run(&seed);
    let difference = Comparison::of(prober, &seed, &trial).difference?;
    let table_len = prober.inputs.program.commands.spec(prober.command).layout.as_ref().ok();
    let table_len = table_len.and_then(|layout| layout.fixed_len()).unwrap_or(0);
    Some(format!("{}; with {}", difference.text, describe(&seed, table_len)))
}

impl Shrinker<'_, '_> {
    fn shrink(&mut self) {
        self.attempt(|seed| (seed.status, seed.at, seed.list) = (0, ADDRESSES[0], 0));
        self.attempt(|seed| seed.status = 0);
        // An operand and a word of RAM that must be equal can only become 0 together.
        self.attempt(|seed| {
            (seed.background, seed.operands) = (Rc::new(ZEROS.to_vec()), [0; OPERAND_BYTES]);
        });
        // Zeros in the operands can make bytes of RAM needless, and the other way round.
        for _ in 0..2 {
            self.clear(0..OPERAND_BYTES, |seed| &seed.operands, |seed| &mut seed.operands);
            self.clear(
                0..ZEROS.len(),
                |seed| &seed.background,
                |seed| Rc::make_mut(&mut seed.background).as_mut_slice(),
            );
        }
    }

    /// Zeroes as much of a `range` of bytes as the difference allows, by halves and then by bits.
    fn clear(
        &mut self,
        range: Range<usize>,
        bytes: fn(&Seed) -> &[u8],
        bytes_mut: fn(&mut Seed) -> &mut [u8],
    ) {
        let zeros = &ZEROS[..range.len()];
        if self.prober.steps > self.last_step
            || bytes(&self.seed)[range.clone()] == *zeros
            || self.attempt(|seed| bytes_mut(seed)[range.clone()].copy_from_slice(zeros))
        {
            return;
        }
        if range.len() > 1 {
            let middle = range.start.midpoint(range.end);
            self.clear(middle..range.end, bytes, bytes_mut);
            self.clear(range.start..middle, bytes, bytes_mut);
            return;
        }
        let byte = bytes(&self.seed)[range.start];
        for bit in (0..8).rev().map(|index| 1 << index).filter(|bit| byte & bit != 0) {
            self.attempt(|seed| bytes_mut(seed)[range.start] &= !bit);
        }
    }

    /// Keeps a change if the difference still shows, and says whether it does.
    fn attempt(&mut self, change: impl FnOnce(&mut Seed)) -> bool {
        let mut seed = self.seed.clone();
        change(&mut seed);
        let trial = self.prober.run(&seed);
        let difference = Comparison::of(self.prober, &seed, &trial).difference;
        let still_shows = difference.is_some_and(|difference| difference.kind == self.kind);
        if still_shows {
            self.seed = seed;
        }
        still_shows
    }
}

/// The operands, at least `table_len` of them, and all else in a seed that is not 0.
fn describe(seed: &Seed, table_len: usize) -> String {
    let used = seed.operands.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1);
    let operands = seed.operands.iter().take(used.max(table_len));
    let operands: String = operands.map(|byte| format!(" {byte:02X}")).collect();
    let mut parts = vec![match operands.is_empty() {
        true => format!("the command at {}", Long(seed.at)),
        false => format!("the command at {}, operands{operands}", Long(seed.at)),
    }];
    parts.push(format!("X = {}", seed.actor()));
    parts.extend((seed.status != 0).then(|| format!("P = ${:02X}", seed.status)));

    let set: Vec<_> = (0..).zip(seed.background.iter()).filter(|(_, byte)| **byte != 0).collect();
    parts.extend(
        set.iter().take(SHOWN_BYTES).map(|&(place, byte)| {
            format!("${byte:02X} at {}", Place::of(place, seed.actor()).name())
        }),
    );
    let rest = match set.len() {
        0 => "all RAM 0".to_owned(),
        1..=SHOWN_BYTES => "all other RAM 0".to_owned(),
        count => format!("{} more bytes of RAM set", count - SHOWN_BYTES),
    };
    format!("{} and {rest}", parts.join(", "))
}
