//! Notices a table whose texts do not look like Windows-1252. It only hints, and never switches.

use opproof_base::Options;

use super::row::Content;
use super::table::Table;

/// Says that a table seems to be in another code page, unless the user has chosen one.
pub(crate) fn code_page_hint(table: &Table<'_>, options: &Options) -> Option<String> {
    if options.code_page.is_some() {
        return None;
    }
    let (mut beyond_ascii, mut odd, mut first) = (0, 0, None);
    for row in &table.rows {
        for cell in row.cells.iter() {
            let Content::Text { text, .. } = &cell.content else { continue };
            beyond_ascii += usize::from(!text.is_ascii());
            if looks_foreign(text) {
                odd += 1;
                first.get_or_insert(row.uid);
            }
        }
    }
    let first = first.filter(|_| 2 * odd > beyond_ascii)?;
    Some(format!(
        "texts such as that of row {first} do not look like windows-1252; \
         name their code page with --code-page, such as windows-1251 for Russian"
    ))
}

/// Western words have few accented letters in a row, no signs in their middle, and are not UTF-8.
fn looks_foreign(text: &[u8]) -> bool {
    // In Windows-1252 these are signs such as the superscripts, and in Windows-1250 letters.
    let is_sign = |byte: u8| matches!(byte, 0xA3 | 0xA5 | 0xAF | 0xB3 | 0xB9 | 0xBE | 0xBF);
    let is_odd = |three: &[u8]| {
        let is_high = three.iter().all(|&byte| byte >= 0x80);
        // Kana in code page 932 start with 0x82 or 0x83, which Western text hardly uses.
        three.iter().all(|&byte| byte >= 0xA1)
            || (is_high && matches!(three[0], 0x82 | 0x83))
            || (three[0].is_ascii_alphabetic()
                && is_sign(three[1])
                && three[2].is_ascii_alphabetic())
    };
    let is_word = || text.len() == 2 && text.iter().all(|&byte| byte >= 0xC0);
    !text.is_ascii() && (text.windows(3).any(is_odd) || is_word() || str::from_utf8(text).is_ok())
}
