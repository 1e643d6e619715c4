//! Every limit on input and work. Each lies above what the games need.

pub use opproof_base::limits::*;

/// A limit's value, and what it limits.
type Limit = (u64, &'static str);

/// The limits that all formats share, and then each game's own.
const BY_CRATE: &[&[Limit]] = &[
    opproof_base::limits::ALL,
    opproof_terranigma::LIMITS,
    opproof_toee::LIMITS,
    opproof_zanzarah::LIMITS,
];

/// Each limit's value, and what it limits.
pub const ALL: &[(u64, &str)] = &concatenate::<{ count(BY_CRATE) }>(BY_CRATE);

// `ALL` is a constant, so these two cannot use iterators.
const fn count(lists: &[&[Limit]]) -> usize {
    match lists {
        [first, rest @ ..] => first.len() + count(rest),
        [] => 0,
    }
}

const fn concatenate<const N: usize>(mut lists: &[&[Limit]]) -> [Limit; N] {
    let mut all = [(0, ""); N];
    let mut unfilled = all.as_mut_slice();
    while let [first, rest @ ..] = lists {
        let (room, after) = unfilled.split_at_mut(first.len());
        room.copy_from_slice(first);
        (lists, unfilled) = (rest, after);
    }
    all
}
