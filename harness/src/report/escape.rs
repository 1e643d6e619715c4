//! Keeps file names and text from files as text, in each language that a report is written in.

use opproof_base::text::printable;

use crate::text_diff::cut;

/// A name or message in Markdown is cut after so many characters.
const CODE_CHARACTERS: usize = 200;

/// One line with only the characters that XML can hold. It has no way to write the last two.
pub(super) fn xml_text(text: &str) -> String {
    printable(text).replace('\u{FFFE}', r"\u{fffe}").replace('\u{FFFF}', r"\u{ffff}")
}

/// One line as HTML, fit for an element or a quoted attribute.
pub(super) fn markup(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for c in xml_text(text).chars() {
        match c {
            '&' => escaped += "&amp;",
            '<' => escaped += "&lt;",
            '>' => escaped += "&gt;",
            '"' => escaped += "&quot;",
            _ => escaped.push(c),
        }
    }
    escaped
}

/// One line as a Markdown code span, in which nothing is markup, a link or a mention.
pub(super) fn code(text: &str) -> String {
    let text = cut(text, CODE_CHARACTERS);
    let ticks = "`".repeat(longest_ticks(&text) + 1);
    let pad = if text.is_empty() || text.contains('`') { " " } else { "" };
    format!("{ticks}{pad}{text}{pad}{ticks}")
}

/// A code span for the cell of a Markdown table.
pub(super) fn cell(text: &str) -> String {
    code(text).replace('|', "\\|")
}

/// Lines as a Markdown block of `diff`, which none of them can end.
pub(super) fn fenced(lines: &[String]) -> String {
    let text: String = lines.iter().map(|line| cut(line, CODE_CHARACTERS) + "\n").collect();
    let ticks = "`".repeat(longest_ticks(&text).max(2) + 1);
    format!("{ticks}diff\n{text}{ticks}\n")
}

fn longest_ticks(text: &str) -> usize {
    text.split(|c| c != '`').map(str::len).max().unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markup_holds_no_tag_quote_or_control() {
        assert_eq!(
            markup("<a b=\"&\">\x1b\u{FFFF}"),
            r"&lt;a b=&quot;&amp;&quot;&gt;\u{1b}\u{ffff}"
        );
    }

    #[test]
    fn text_cannot_end_its_span_cell_or_block() {
        assert_eq!(code("`a``b\n"), r"``` `a``b\n ```");
        assert_eq!(cell("a|b"), r"`a\|b`");
        assert_eq!(fenced(&[" ```".to_owned()]), "````diff\n ```\n````\n");
    }
}
