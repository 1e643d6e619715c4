//! Deletes and clears bytes, knowing nothing of their format.

use super::Search;

/// Up to this size, short stretches are deleted from every offset.
const SMALL_FILE: usize = 256;
/// The longest of those stretches.
const SHORT_STRETCH: usize = 24;
/// The most blocks that a file is split into for clearing.
const BLOCKS: usize = 4096;

/// Deletes what it can. Then it clears what is left, unless that is text, which NULs would blur.
pub(super) fn reduce(search: &mut Search<'_>) {
    truncate(search);
    let mut size = search.best.len().next_power_of_two() / 2;
    while size > 0 && search.affords(search.best.len() / size) {
        delete_each(search, size, size);
        size /= 2;
    }
    if search.best.len() <= SMALL_FILE {
        (2..=SHORT_STRETCH).rev().for_each(|size| delete_each(search, size, 1));
    }
    if search.best.contains(&0) {
        cap(search, 0);
    }
}

/// Lowers bytes to 1, as a count must be lowered before what it counts can go.
pub(super) fn lower(search: &mut Search<'_>) {
    if search.best.contains(&0) && search.best.len() <= BLOCKS {
        cap(search, 1);
    }
}

fn truncate(search: &mut Search<'_>) {
    let mut size = search.best.len();
    while size > 0 && search.spend() {
        let shorter = search.best.len().checked_sub(size).map(|len| search.best[..len].to_vec());
        if !shorter.is_some_and(|shorter| search.polish(shorter)) {
            size /= 2;
        }
    }
}

/// Tries to delete `size` bytes at each multiple of `step`.
fn delete_each(search: &mut Search<'_>, size: usize, step: usize) {
    let mut start = 0;
    while start + size <= search.best.len() && search.spend() {
        if !search.polish([&search.best[..start], &search.best[start + size..]].concat()) {
            start += step;
        }
    }
}

/// Lowers as many bytes as it can to `most`.
fn cap(search: &mut Search<'_>, most: u8) {
    let size = search.best.len().div_ceil(BLOCKS).max(1);
    let blocks = search.best.chunks(size).enumerate();
    let high = blocks.filter(|(_, block)| block.iter().any(|&byte| byte > most));
    let high = high.map(|(index, block)| index * size..index * size + block.len()).collect();
    search.bisect(high, |search, blocks| {
        let mut candidate = search.best.clone();
        for block in blocks {
            candidate[block.clone()].iter_mut().for_each(|byte| *byte = most.min(*byte));
        }
        search.polish(candidate)
    });
}
