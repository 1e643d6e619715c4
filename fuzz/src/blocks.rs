//! The basic blocks of this program: which have run, and which lines of source they come from.
//!
//! The compiler gives each block a counter, and an entry with its address in a table. The linker
//! marks where both arrays start and end.

#![allow(unsafe_code)]

use std::collections::{BTreeMap, HashMap};
use std::ffi::c_void;
use std::path::{Path, PathBuf};

/// The blocks of each line of one file.
pub(crate) type BlocksByLine = BTreeMap<u32, Vec<u32>>;

/// The last block of a function may have other code behind it, so no block is taken to be longer.
const BLOCK_BYTES: usize = 1024;
/// The distance between the addresses of a block that are looked up. Few instructions are shorter.
const STRIDE: usize = 2;

#[repr(C)]
struct Entry {
    address: usize,
    /// Is 1 for the first block of a function.
    flags: usize,
}

unsafe extern "C" {
    static mut __start___sancov_cntrs: u8;
    static __start___sancov_pcs: Entry;
    static __stop___sancov_pcs: Entry;
}

/// Whether a block's counter is set. libFuzzer clears all counters before each input.
pub(crate) fn has_run(block: u32) -> bool {
    // SAFETY: there is a counter for each entry, and only this thread writes them.
    (block as usize) < entries().len()
        && unsafe { (&raw const __start___sancov_cntrs).add(block as usize).read_volatile() != 0 }
}

/// The blocks of each line of each source, or `None` if the program has no debug information.
pub(crate) fn locate(sources: &[PathBuf]) -> Option<Vec<BlocksByLine>> {
    let mut finder =
        Finder { sources: sources.iter().map(|path| real(path)).collect(), seen: HashMap::new() };
    let mut addresses: Vec<_> = entries().iter().map(|entry| entry.address).collect();
    addresses.sort_unstable();
    let (mut located, mut block) = (vec![BlocksByLine::new(); sources.len()], 0);
    for function in entries().chunk_by(|_, next| next.flags != 1) {
        // Looking at every instruction is slow, so only functions with some of these lines get it.
        let is_wanted = function.iter().any(|entry| !finder.lines_at(entry.address).is_empty());
        for (number, entry) in (block..).zip(function).filter(|_| is_wanted) {
            let next = addresses.get(addresses.partition_point(|&other| other <= entry.address));
            let end = next.map_or(usize::MAX, |&next| next).min(entry.address + BLOCK_BYTES);
            for (source, line) in
                (entry.address..end).step_by(STRIDE).flat_map(|at| finder.lines_at(at))
            {
                let blocks = located[source].entry(line).or_default();
                blocks.extend((blocks.last() != Some(&number)).then_some(number));
            }
        }
        block += function.len() as u32;
    }
    (!finder.seen.is_empty()).then_some(located)
}

fn entries() -> &'static [Entry] {
    let (start, stop) = (&raw const __start___sancov_pcs, &raw const __stop___sancov_pcs);
    // SAFETY: the linker has put these symbols around the table, which never changes.
    unsafe { std::slice::from_raw_parts(start, (stop.addr() - start.addr()) / size_of::<Entry>()) }
}

struct Finder {
    sources: Vec<PathBuf>,
    /// Which of the sources each file in the debug information is.
    seen: HashMap<PathBuf, Option<usize>>,
}

impl Finder {
    /// The source and line of an instruction, and those of the calls that it was inlined into.
    fn lines_at(&mut self, address: usize) -> Vec<(usize, u32)> {
        let mut lines = Vec::new();
        // It expects a return address, and so looks at the byte before.
        backtrace::resolve((address + 1) as *mut c_void, |symbol| {
            let Some((file, line)) = symbol.filename().zip(symbol.lineno()) else { return };
            let source = self.seen.get(file).copied().unwrap_or_else(|| {
                let (path, found) = (file.to_owned(), real(file));
                *self
                    .seen
                    .entry(path)
                    .or_insert(self.sources.iter().position(|source| *source == found))
            });
            lines.extend(source.map(|source| (source, line)));
        });
        lines
    }
}

fn real(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}
