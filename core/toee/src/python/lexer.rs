//! Splits Python 2 source into logical lines of tokens, whatever its line ends and encoding.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Token<'s> {
    /// A name, a keyword or a number.
    Word(&'s str),
    /// What stands between the quotes of a string.
    Text(&'s [u8]),
    /// A bracket, a plain `=` or another sign of one byte.
    Sign(u8),
    /// An operator such as `==` or `+=`.
    Operator,
}

/// A logical line, without its comments.
#[derive(Debug, Default)]
pub(super) struct Line<'s> {
    pub(super) indent: usize,
    pub(super) tokens: Vec<Token<'s>>,
    /// The offset of each token.
    pub(super) offsets: Vec<usize>,
}

pub(super) struct Lexer<'s> {
    source: &'s [u8],
    at: usize,
}

const TAB_WIDTH: usize = 8;

impl<'s> Lexer<'s> {
    pub(super) fn new(source: &'s [u8]) -> Self {
        let mark = b"\xEF\xBB\xBF";
        Self { source, at: if source.starts_with(mark) { mark.len() } else { 0 } }
    }

    /// Reads the next line into `line`, whose buffers are used again. Returns false at the end.
    pub(super) fn next_line(&mut self, line: &mut Line<'s>) -> bool {
        line.tokens.clear();
        line.offsets.clear();
        line.indent = self.indentation();
        let mut brackets = 0_usize;
        while let rest @ [first, ..] = self.rest() {
            match first {
                b' ' | b'\t' | 0x0C => self.at += 1,
                b'#' => self.at += memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len()),
                b'\\' => self.at += 1 + line_end_len(&rest[1..]),
                b'\n' | b'\r' => {
                    self.at += line_end_len(rest);
                    // No bracket can hold a `def`, so one that was left open hides no handlers.
                    if brackets == 0 || self.rest().starts_with(b"def ") {
                        return true;
                    }
                }
                _ => {
                    line.offsets.push(self.at);
                    let token = self.token();
                    match token {
                        Token::Sign(b'(' | b'[' | b'{') => brackets += 1,
                        Token::Sign(b')' | b']' | b'}') => brackets = brackets.saturating_sub(1),
                        _ => {}
                    }
                    line.tokens.push(token);
                }
            }
        }
        !line.tokens.is_empty()
    }

    fn rest(&self) -> &'s [u8] {
        &self.source[self.at..]
    }

    fn indentation(&mut self) -> usize {
        let mut column = 0;
        loop {
            column = match self.rest().first() {
                Some(b' ') => column + 1,
                Some(b'\t') => (column / TAB_WIDTH + 1) * TAB_WIDTH,
                Some(0x0C) => 0,
                _ => return column,
            };
            self.at += 1;
        }
    }

    fn token(&mut self) -> Token<'s> {
        let rest = self.rest();
        let word = rest.iter().take_while(|&&b| b.is_ascii_alphanumeric() || b == b'_').count();
        let is_prefix = rest[..word].iter().all(|letter| b"rRuUbB".contains(letter));
        let (token, len) = match rest[word..] {
            [b'"' | b'\'', ..] if is_prefix => {
                let (text, len) = string(&rest[word..]);
                (Token::Text(text), word + len)
            }
            _ if word > 0 => (Token::Word(str::from_utf8(&rest[..word]).unwrap_or_default()), word),
            [first, b'=', ..] if b"=!<>+-*/%&|^".contains(&first) => (Token::Operator, 2),
            _ => (Token::Sign(rest[0]), 1),
        };
        self.at += len;
        token
    }
}

/// The content and the whole length of the string that `source` starts with.
fn string(source: &[u8]) -> (&[u8], usize) {
    let is_triple = source.starts_with(&[source[0]; 3]);
    let quotes = &source[..if is_triple { 3 } else { 1 }];
    let mut at = quotes.len();
    while let Some(rest @ [first, ..]) = source.get(at..) {
        match first {
            // Even in a raw string a backslash keeps the next quote from closing it.
            b'\\' => at += 1 + line_end_len(&rest[1..]).max(1),
            b'\n' | b'\r' if !is_triple => return (&source[1..at], at),
            _ if rest.starts_with(quotes) => return (&source[quotes.len()..at], at + quotes.len()),
            _ => at += 1,
        }
    }
    (&source[quotes.len()..], source.len())
}

fn line_end_len(source: &[u8]) -> usize {
    match source {
        [b'\r', b'\n', ..] => 2,
        [b'\r' | b'\n', ..] => 1,
        _ => 0,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn each_line<T>(source: &str, describe: impl Fn(&Line<'_>) -> T) -> Vec<T> {
        let (mut lexer, mut line) = (Lexer::new(source.as_bytes()), Line::default());
        let lines = std::iter::from_fn(|| lexer.next_line(&mut line).then(|| describe(&line)));
        lines.take(20).collect()
    }

    /// Checks the tokens of each line. Lines are split by `|`, and a string is shown as `<text>`.
    #[track_caller]
    fn check(source: &str, expected: &str) {
        let spell = |token: &Token<'_>| match *token {
            Token::Word(word) => word.to_owned(),
            Token::Text(text) => format!("<{}>", String::from_utf8_lossy(text)),
            Token::Sign(sign) => char::from(sign).to_string(),
            Token::Operator => "OP".to_owned(),
        };
        let lines =
            each_line(source, |line| Vec::from_iter(line.tokens.iter().map(spell)).join(" "));
        assert_eq!(lines.join("|"), expected, "{source:?}");
    }

    #[test]
    fn words_signs_and_operators_need_no_space_between_them() {
        check("a_1.b=2", "a_1 . b = 2");
        check("a==b!=c<=d+=e^=f", "a OP b OP c OP d OP e OP f");
        check("a[0]=b<c", "a [ 0 ] = b < c");
        check("a \t\x0C b", "a b");
    }

    #[test]
    fn a_line_ends_at_any_line_end_or_with_its_last_token() {
        check("", "");
        check("a\nb\r\nc\rd\n\re\n  ", "a|b|c|d||e");
        check("a # b (\rc #\nd # e", "a|c|d");
    }

    #[test]
    fn backslashes_and_brackets_join_lines() {
        check("a\\\nb\\\r\nc\\\rd\ne\\f\\", "a b c d|e f");
        check("a(\n[\n]\n{ # )\n}\n)\nb", "a ( [ ] { } )|b");
        check(")\n(\n)\na", ")|( )|a");
        check("(\ndefine\ndef a\nb", "( define|def a|b");
    }

    #[test]
    fn a_string_ends_at_its_own_quotes() {
        check(r##"'a"#b' c "d'" '' e"##, r##"<a"#b> c <d'> <> e"##);
        check("'''a'\n''b''' c \"\"\"\"\"\" d", "<a'\n''b> c <> d");
        check("r'a' UR\"bc\" d if'e'", "<a> <bc> d if <e>");
    }

    #[test]
    fn a_backslash_takes_the_next_byte_or_line_end_into_a_string() {
        check(r"'abc\'d' e '\\' f '\n' g", r"<abc\'d> e <\\> f <\n> g");
        check("'a\\\r\n' b '\\\n' c", "<a\\\r\n> b <\\\n> c");
    }

    #[test]
    fn an_open_string_ends_with_its_line_or_the_file() {
        check("'ab\nc\"d\re", "<ab>|c <d>|e");
        check("a 'bc\\", "a <bc\\>");
        check("a '''b\nc''", "a <b\nc''>");
    }

    #[test]
    fn a_tab_goes_to_the_next_multiple_of_eight() {
        let source = "a\n   a\n\ta\n       \ta\n\t\t a\n\t \t\ta\n  \x0C a";
        assert_eq!(each_line(source, |line| line.indent), [0, 3, 8, 8, 17, 24, 1]);
    }

    #[test]
    fn offsets_count_every_byte_of_the_file() {
        let offsets = each_line("\u{FEFF}ab  += r'c'\r\n\td # e\nf", |line| line.offsets.clone());
        assert_eq!(offsets, [vec![3, 7, 10], vec![17], vec![23]]);
    }
}
