//! Bytes as hex digits, which is how JSON carries a file.

pub(crate) use faster_hex::hex_string as encode;

/// Reads pairs of digits in either case.
pub(crate) fn decode(digits: &str) -> Option<Vec<u8>> {
    let mut bytes = vec![0; digits.len() / 2];
    (digits.is_empty()
        || faster_hex::hex_decode(digits.as_bytes(), &mut bytes).is_ok()
            && digits.len().is_multiple_of(2))
    .then_some(bytes)
}
