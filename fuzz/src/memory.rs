//! An allocator that limits the memory of one piece of work.
//!
//! libFuzzer's own limit needs a sanitizer to see allocations. Without one, it misses the room
//! that is reserved for an unchecked count, as those pages are never touched.

use std::alloc::{GlobalAlloc, Layout};
use std::cell::Cell;
use std::ptr::null_mut;

use crate::allocator::Allocator;

/// The memory that one input may take at a time, in bytes.
pub const RATION: usize = 256 << 20;

thread_local! {
    static LEFT: Cell<usize> = const { Cell::new(usize::MAX) };
}

/// The usual allocator, under the limit of [`rationed`].
#[derive(Debug)]
pub struct Rationed;

/// Runs `work`. Where [`Rationed`] is the global allocator, it aborts on taking more than `bytes`.
pub fn rationed<T>(bytes: usize, work: impl FnOnce() -> T) -> T {
    let before = LEFT.replace(bytes);
    let result = work();
    LEFT.set(before);
    result
}

/// Books the change of a block's size, unless that passes the limit.
fn grants(old: usize, new: usize) -> bool {
    let left = LEFT.get().saturating_add(old).checked_sub(new);
    left.map(|left| LEFT.set(left)).is_some()
}

// SAFETY: each call is handed to `Allocator` as it came, or is refused with null, as the trait allows.
#[allow(unsafe_code)]
unsafe impl GlobalAlloc for Rationed {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        if grants(0, layout.size()) { unsafe { Allocator.alloc(layout) } } else { null_mut() }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        if grants(0, layout.size()) {
            unsafe { Allocator.alloc_zeroed(layout) }
        } else {
            null_mut()
        }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        match grants(layout.size(), size) {
            true => unsafe { Allocator.realloc(block, layout, size) },
            false => null_mut(),
        }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        grants(layout.size(), 0);
        unsafe { Allocator.dealloc(block, layout) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[global_allocator]
    static ALLOCATOR: Rationed = Rationed;

    #[test]
    fn only_what_is_held_at_once_counts() {
        let reserve = |bytes| {
            let mut block = Vec::<u8>::new();
            block.try_reserve_exact(bytes).map(|()| std::hint::black_box(block))
        };
        let granted = rationed(1000, || {
            let in_turn = (0..5).all(|_| reserve(600).is_ok());
            let _held = reserve(600);
            [in_turn, reserve(600).is_ok()]
        });
        assert_eq!(granted, [true, false]);
        assert!(reserve(2000).is_ok());
    }
}
