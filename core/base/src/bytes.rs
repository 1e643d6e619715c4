//! Little-endian reading, with errors that name the field, and writing.

use crate::{Error, ErrorKind, Result};

/// A cursor over bytes. Every read takes the field's name, for the error if it is cut off.
#[derive(Debug, Clone)]
pub struct Reader<'a> {
    rest: &'a [u8],
    end: usize,
}

macro_rules! read_numbers {
    ($($number:ident)*) => {$(
        #[doc = concat!("Reads a little-endian `", stringify!($number), "`.")]
        #[inline]
        pub fn $number(&mut self, what: &str) -> Result<$number> {
            self.chunk(what).map(|bytes| $number::from_le_bytes(*bytes))
        }
    )*};
}

impl<'a> Reader<'a> {
    /// Reads a whole file.
    #[inline]
    pub fn new(bytes: &'a [u8]) -> Self {
        Self::starting_at(bytes, 0)
    }

    /// Reads a stretch of a file whose first byte lies at `offset`.
    #[inline]
    pub fn starting_at(bytes: &'a [u8], offset: usize) -> Self {
        Self { rest: bytes, end: offset + bytes.len() }
    }

    /// The file offset of the next byte.
    #[inline]
    pub fn offset(&self) -> usize {
        self.end - self.rest.len()
    }

    /// The bytes not yet read.
    #[inline]
    pub fn rest(&self) -> &'a [u8] {
        self.rest
    }

    /// Reads `len` bytes.
    #[inline]
    pub fn take(&mut self, len: usize, what: &str) -> Result<&'a [u8]> {
        let (taken, rest) = self.rest.split_at_checked(len).ok_or_else(|| self.cut(len, what))?;
        self.rest = rest;
        Ok(taken)
    }

    /// Reads `N` bytes.
    #[inline]
    pub fn array<const N: usize>(&mut self, what: &str) -> Result<[u8; N]> {
        self.chunk(what).copied()
    }

    /// Borrows `N` bytes. In a `Result` they would lie unaligned, and be slow to take out.
    #[inline]
    pub fn chunk<const N: usize>(&mut self, what: &str) -> Result<&'a [u8; N]> {
        let (taken, rest) = self.rest.split_first_chunk().ok_or_else(|| self.cut(N, what))?;
        self.rest = rest;
        Ok(taken)
    }

    read_numbers!(u8 u16 u32 u64 i32);

    /// Reads `N` little-endian `u32`s.
    pub fn u32s<const N: usize>(&mut self, what: &str) -> Result<[u32; N]> {
        let words = self.take(4 * N, what)?.as_chunks().0;
        Ok(std::array::from_fn(|index| u32::from_le_bytes(words[index])))
    }

    /// Reads a `u32` count of items of at least `item_size` bytes, and checks that they all fit.
    /// The result is safe to allocate for.
    #[inline]
    pub fn count(&mut self, item_size: usize, what: &str) -> Result<usize> {
        let offset = self.offset();
        let count = self.u32(what)? as usize;
        if count.saturating_mul(item_size) > self.rest.len() {
            let left = self.rest.len();
            let message = format!("{what} is {count}, but only {left} bytes follow");
            return Err(Error::new(ErrorKind::Truncated, offset, message).in_field(what));
        }
        Ok(count)
    }

    /// Reads a `u32` length and that many bytes.
    #[inline]
    pub fn sized(&mut self, what: &str) -> Result<&'a [u8]> {
        let offset = self.offset();
        let len = self.u32(what)? as usize;
        self.take(len, what).map_err(|error| error.at(offset))
    }

    #[inline(always)]
    fn cut(&self, len: usize, what: &str) -> Error {
        cut_off(self.offset(), self.rest.len(), len, what)
    }
}

/// The error for a truncated field. Taking no `Reader` lets the caller keep that in registers.
#[cold]
fn cut_off(offset: usize, left: usize, len: usize, what: &str) -> Error {
    let message = format!("{what} needs {len} bytes, but only {left} are left");
    Error::new(ErrorKind::Truncated, offset, message).in_field(what)
}

/// Little-endian writing to a buffer.
pub trait Put {
    /// Appends bytes.
    fn put(&mut self, bytes: &[u8]);

    /// Appends a `u16`.
    #[inline]
    fn put_u16(&mut self, value: u16) {
        self.put(&value.to_le_bytes());
    }

    /// Appends a `u32`.
    #[inline]
    fn put_u32(&mut self, value: u32) {
        self.put(&value.to_le_bytes());
    }

    /// Appends several `u32`s at once.
    #[inline]
    fn put_u32s<const N: usize>(&mut self, values: [u32; N]) {
        self.put(values.map(u32::to_le_bytes).as_flattened());
    }

    /// Appends an `i32`.
    #[inline]
    fn put_i32(&mut self, value: i32) {
        self.put(&value.to_le_bytes());
    }

    /// Appends a count or a length as a `u32`, which the limit on file size lets it fit.
    #[inline]
    fn put_len(&mut self, len: usize) {
        self.put_u32(len as u32);
    }

    /// Appends a `u32` length and the bytes.
    #[inline]
    fn put_sized(&mut self, bytes: &[u8]) {
        self.put_len(bytes.len());
        self.put(bytes);
    }
}

impl Put for Vec<u8> {
    #[inline]
    fn put(&mut self, bytes: &[u8]) {
        self.extend_from_slice(bytes);
    }
}

/// The first offset at which two byte strings differ, or at which the shorter one ends.
pub fn first_difference(left: &[u8], right: &[u8]) -> Option<usize> {
    (left != right).then(|| common_prefix(left, right))
}

/// How many bytes at the start of two byte strings are the same.
pub fn common_prefix(left: &[u8], right: &[u8]) -> usize {
    let (len, mut same) = (left.len().min(right.len()), 0);
    // Whole chunks compare much faster than single bytes.
    for chunk in [1 << 15, 1 << 10, 1 << 5] {
        while same + chunk <= len && left[same..same + chunk] == right[same..same + chunk] {
            same += chunk;
        }
    }
    same + left[same..].iter().zip(&right[same..]).take_while(|(a, b)| a == b).count()
}

/// How many bytes at the start are the same as the first.
#[inline]
pub fn run_length(bytes: &[u8]) -> usize {
    match bytes {
        [first, second, ..] if first == second => 1 + common_prefix(bytes, &bytes[1..]),
        _ => bytes.len().min(1),
    }
}
