//! Where the tasks and the fuzzers get their memory.
//!
//! The laws make many small blocks, which mimalloc hands out faster than the system does. But it
//! copies a large block to grow it, and keeps freed memory for a while. So that large files take no
//! more memory for that, large blocks come from the system.
//!
//! The program `opproof` does not use it, since mimalloc fails sooner under a limit on memory.

#[cfg(not(unix))]
use std::alloc::System as Small;
use std::alloc::{GlobalAlloc, Layout, System};

#[cfg(unix)]
use mimalloc::MiMalloc as Small;

/// The size from which a block is large, in bytes.
const LARGE: usize = 4 << 20;

/// Before a block of this size is taken, mimalloc gives the memory that it keeps back to the system.
const HUGE: usize = 16 << 20;

/// Takes small blocks from mimalloc, and large ones from the system.
pub(crate) struct Allocator;

// SAFETY: a block's size tells which allocator made it, and only that one is handed the block.
#[allow(unsafe_code)]
unsafe impl GlobalAlloc for Allocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        match layout.size() < LARGE {
            true => unsafe { Small.alloc(layout) },
            false => unsafe { system_for(layout.size()).alloc(layout) },
        }
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        match layout.size() < LARGE {
            true => unsafe { Small.alloc_zeroed(layout) },
            false => unsafe { system_for(layout.size()).alloc_zeroed(layout) },
        }
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        match (layout.size() < LARGE, size < LARGE) {
            (true, true) => unsafe { Small.realloc(block, layout, size) },
            (false, false) => unsafe { system_for(size).realloc(block, layout, size) },
            // SAFETY: the caller promises that `size` fits the alignment, and both blocks hold
            // as many bytes as are copied.
            _ => unsafe {
                let moved = self.alloc(Layout::from_size_align_unchecked(size, layout.align()));
                if !moved.is_null() {
                    moved.copy_from_nonoverlapping(block, layout.size().min(size));
                    self.dealloc(block, layout);
                }
                moved
            },
        }
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        match layout.size() < LARGE {
            true => unsafe { Small.dealloc(block, layout) },
            false => unsafe { System.dealloc(block, layout) },
        }
    }
}

/// The system's allocator, made ready for a block of `size` bytes.
fn system_for(size: usize) -> System {
    if size >= HUGE {
        #[cfg(unix)]
        mimalloc::collect(true);
    }
    System
}

// The tests of `memory` make this the allocator of all tests.
#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_block_keeps_its_bytes_when_it_becomes_large_and_small_again() {
        let mut block = b"first".to_vec();
        for size in [LARGE - 1, LARGE, 2 * LARGE, LARGE, LARGE - 1, 6] {
            block.reserve_exact(size.saturating_sub(block.len()));
            block.resize(size, 7);
            block.shrink_to_fit();
            assert_eq!((&block[..5], block[size - 1]), (&b"first"[..], 7), "{size}");
        }
    }

    #[test]
    fn zeroed_blocks_of_both_sizes_hold_only_zeros() {
        for size in [100, LARGE] {
            drop(std::hint::black_box(vec![7_u8; size]));
            assert!(!vec![0_u8; size].contains(&7), "{size}");
        }
    }
}
