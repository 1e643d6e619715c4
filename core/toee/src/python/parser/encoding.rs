//! What a script says of its own encoding: with a byte order mark, or a comment such as `# coding: utf-8`.

use opproof_base::text::excerpt;
use opproof_base::{Error, ErrorKind, Result};

const UTF8_MARK: &[u8] = b"\xEF\xBB\xBF";

pub(super) struct Encoding {
    /// Where the code starts, after any mark.
    pub(super) start: usize,
    /// Whether the file says that it is UTF-8. Python holds only its Unicode strings to that.
    pub(super) is_utf8: bool,
}

impl Encoding {
    /// Refuses UTF-16, and a mark that contradicts the comment.
    pub(super) fn of(source: &[u8]) -> Result<Self> {
        let refuse = |cause: &str| Err(Error::new(ErrorKind::Encoding, 0, cause));
        if let [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] | [0, 1..=255, ..] | [1..=255, 0, ..] = source {
            return refuse(
                "the file is saved as UTF-16, which Python cannot read; save it as ANSI or UTF-8",
            );
        }
        let start = if source.starts_with(UTF8_MARK) { UTF8_MARK.len() } else { 0 };
        let has_mark = start > 0;
        match declared_name(&source[start..]) {
            Some(name) if has_mark && !means_utf8(&name) => refuse(&format!(
                "the file starts with the byte order mark of UTF-8, but its `coding` comment says \
                 `{}`; save it without the mark",
                excerpt(&name)
            )),
            name => Ok(Self { start, is_utf8: has_mark || name.is_some_and(|n| means_utf8(&n)) }),
        }
    }
}

/// The name after `coding:` or `coding=`, in a comment on the first two lines and before any code.
fn declared_name(source: &[u8]) -> Option<String> {
    let mut rest = source;
    for _ in 0..2 {
        let (line, end) = rest.split_at(memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len()));
        if line.trim_ascii_start().first().is_some_and(|&first| first != b'#') {
            return None;
        }
        let line = String::from_utf8_lossy(line);
        if let Some(name) = line.split("coding").skip(1).find_map(name_after_keyword) {
            return Some(name.to_owned());
        }
        rest = &end[super::tokenizer::line_end_len(end)..];
    }
    None
}

fn name_after_keyword(text: &str) -> Option<&str> {
    let text = text.strip_prefix([':', '='])?.trim_start_matches([' ', '\t']);
    let is_in_name = |c: char| c.is_ascii_alphanumeric() || "-_.".contains(c);
    text.split(|c| !is_in_name(c)).next().filter(|name| !name.is_empty())
}

/// These are the spellings that Python's tokenizer knows. `utf8` is not among them.
fn means_utf8(name: &str) -> bool {
    let name = name.to_ascii_lowercase().replace('_', "-");
    name == "utf-8" || name.starts_with("utf-8-")
}
