//! The zlib streams of compressed members.

use miniz_oxide::inflate::stream::{InflateState, inflate};
use miniz_oxide::{DataFormat, MZError, MZFlush, MZStatus};

use opproof_base::{Error, ErrorKind, Result};

/// The level at which TemplePlus packs its archives.
const LEVEL: u8 = 9;

/// How much of a stream is inflated at a time.
const CHUNK_BYTES: usize = 32 << 10;

/// Inflates streams piece by piece. Its buffers are costly to make, so one serves many streams.
#[derive(Default)]
pub(crate) struct Inflater(Option<(Box<InflateState>, Vec<u8>)>);

pub(crate) fn compress(bytes: &[u8]) -> Vec<u8> {
    miniz_oxide::deflate::compress_to_vec_zlib(bytes, LEVEL)
}

/// The bytes of a stream that is stated to hold `size` of them.
pub(crate) fn unpack(stream: &[u8], size: usize) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    Inflater::default().run(stream, size, |chunk| {
        bytes.try_reserve(chunk.len()).map_err(|_| {
            Error::new(ErrorKind::Limit, 0, format!("there is no memory for its {size} bytes"))
        })?;
        bytes.extend_from_slice(chunk);
        Ok(())
    })?;
    Ok(bytes)
}

impl Inflater {
    /// Checks that a stream holds exactly `size` bytes, and keeps none of them.
    pub(crate) fn check(&mut self, stream: &[u8], size: usize) -> Result<()> {
        self.run(stream, size, |_| Ok(()))
    }

    fn run(
        &mut self,
        mut stream: &[u8],
        size: usize,
        mut take: impl FnMut(&[u8]) -> Result<()>,
    ) -> Result<()> {
        let refuse = |kind, message: &str| Err(Error::new(kind, 0, message));
        let fresh = || (InflateState::new_boxed(DataFormat::Zlib), vec![0; CHUNK_BYTES]);
        let (state, chunk) = self.0.get_or_insert_with(fresh);
        // A full reset clears the window, so that a damaged stream never sees an earlier one.
        state.reset(DataFormat::Zlib);
        let (mut total, mut has_ended) = (0, stream.is_empty());
        while !has_ended {
            let step = inflate(state, stream, chunk, MZFlush::None);
            stream = &stream[step.bytes_consumed..];
            total += step.bytes_written;
            if total > size {
                let message = format!("it inflates past its stated size of {size} bytes");
                return refuse(ErrorKind::Mismatch, &message);
            }
            take(&chunk[..step.bytes_written])?;
            match step.status {
                Ok(MZStatus::StreamEnd) => has_ended = true,
                Ok(MZStatus::Ok) if step.bytes_consumed + step.bytes_written > 0 => {}
                Ok(MZStatus::Ok) | Err(MZError::Buf) => {
                    return refuse(ErrorKind::Truncated, "its zlib stream is cut short");
                }
                _ => return refuse(ErrorKind::Value, "its zlib stream is damaged"),
            }
        }
        if total < size {
            let message = format!("it inflates to {total} bytes, but its stated size is {size}");
            return refuse(ErrorKind::Mismatch, &message);
        }
        Ok(())
    }
}
