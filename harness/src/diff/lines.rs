//! Compares files of no known format: line by line if they are text, and else byte by byte.

use opproof_base::text::CodePage;

use super::{Hunk, Kind, changed_runs, hex};

/// The hunks between two files, and a note on what they leave out.
pub(super) fn hunks(old: &[u8], new: &[u8], code_page: CodePage) -> (Vec<Hunk>, Option<String>) {
    if is_binary(old) || is_binary(new) {
        return hex::hunks(old, new);
    }
    let [old, new] = [old, new].map(lines_of);
    let shown = |lines: &[&[u8]]| -> Vec<_> {
        let text = |line| str::from_utf8(line).map_or_else(|_| code_page.lossy(line), Into::into);
        lines.iter().map(|line| text(line).replace('\t', "    ")).collect()
    };
    let hunks = changed_runs(&old, &new).into_iter().map(|(removed, added)| Hunk {
        within: vec![format!("line {}", added.start + 1)],
        kind: Kind::Opaque,
        removed: shown(&old[removed]),
        added: shown(&new[added]),
        ..Hunk::default()
    });
    let hunks: Vec<_> = hunks.collect();
    let note = hunks.is_empty().then(|| "only their line ends differ".to_owned());
    (hunks, note)
}

/// Text has no control character but white space, and the 0x1A with which DOS ends a file.
fn is_binary(bytes: &[u8]) -> bool {
    bytes.iter().any(|&byte| byte < b' ' && !byte.is_ascii_whitespace() && byte != 0x1A)
}

fn lines_of(bytes: &[u8]) -> Vec<&[u8]> {
    let lines = bytes.strip_suffix(b"\n").unwrap_or(bytes).split(|&byte| byte == b'\n');
    lines
        .filter(|_| !bytes.is_empty())
        .map(|line| line.strip_suffix(b"\r").unwrap_or(line))
        .collect()
}
