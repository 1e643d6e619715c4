//! The methods of strings, which are bytes. Only ASCII has letters and white space.

use memchr::memmem;

use super::interpreter::{Eval, Interpreter};
use super::value::Value;

impl Interpreter<'_, '_, '_> {
    pub(super) fn string_method(&mut self, text: &[u8], name: &str, arguments: &[Value]) -> Eval {
        self.spend(text.len() / 16)?;
        let all = |test: fn(&u8) -> bool| Value::Bool(!text.is_empty() && text.iter().all(test));
        let has = |test: fn(&u8) -> bool| text.iter().any(test);
        match (name, arguments) {
            ("isalnum", []) => Ok(all(u8::is_ascii_alphanumeric)),
            ("isalpha", []) => Ok(all(u8::is_ascii_alphabetic)),
            ("isdigit", []) => Ok(all(u8::is_ascii_digit)),
            ("isspace", []) => Ok(all(is_space)),
            ("islower", []) => {
                Ok(Value::Bool(has(u8::is_ascii_lowercase) && !has(u8::is_ascii_uppercase)))
            }
            ("isupper", []) => {
                Ok(Value::Bool(has(u8::is_ascii_uppercase) && !has(u8::is_ascii_lowercase)))
            }
            ("lower" | "upper" | "swapcase" | "capitalize" | "title", []) => {
                self.new_string(recased(text, name))
            }
            ("strip" | "lstrip" | "rstrip", [] | [_]) => self.strip(text, name, arguments.first()),
            ("join", [parts]) => self.collect(parts).and_then(|parts| self.joined(text, &parts)),
            ("split" | "rsplit", [] | [_] | [_, _]) => {
                self.split(text, name == "rsplit", arguments)
            }
            ("splitlines", []) => self.list_of(lines(text)),
            ("splitlines", [_]) => Err(self.unmodelled("`splitlines` with an argument")),
            ("partition" | "rpartition", [separator]) => self.partition(text, name, separator),
            ("replace", [old, new] | [old, new, _]) => {
                self.replace(text, [old, new], arguments.get(2))
            }
            ("zfill", [_]) | ("ljust" | "rjust" | "center", [_] | [_, _]) => {
                self.justify(text, name, arguments)
            }
            (
                "find" | "rfind" | "index" | "rindex" | "count" | "startswith" | "endswith",
                [part, bounds @ ..],
            ) if bounds.len() <= 2 => self.search(text, name, part, bounds),
            _ => Err(self.wrong_arguments(name)),
        }
    }

    pub(super) fn joined(&mut self, separator: &[u8], parts: &[Value]) -> Eval {
        let parts: Vec<_> = parts.iter().map(|part| self.string(part)).collect::<Eval<_>>()?;
        self.reserve_bytes(parts.iter().map(|part| part.len() + separator.len()).sum())?;
        Ok(Value::text(parts.join(separator)))
    }

    fn list_of(&mut self, parts: Vec<&[u8]>) -> Eval {
        self.check_room(parts.len())?;
        let parts = parts.into_iter().map(|part| self.new_string(part)).collect::<Eval<_>>()?;
        self.new_list(parts)
    }

    fn strip(&mut self, mut text: &[u8], name: &str, unwanted: Option<&Value>) -> Eval {
        let mut is_unwanted: [bool; 256] = std::array::from_fn(|byte| is_space(&(byte as u8)));
        if let Some(unwanted) = unwanted.filter(|given| !matches!(given, Value::None)) {
            let unwanted = self.string(unwanted)?;
            self.spend(unwanted.len() / 16)?;
            is_unwanted = [false; 256];
            unwanted.iter().for_each(|&byte| is_unwanted[usize::from(byte)] = true);
        }
        let goes = |byte: &&u8| is_unwanted[usize::from(**byte)];
        if name != "rstrip" {
            text = &text[text.iter().take_while(goes).count()..];
        }
        if name != "lstrip" {
            text = &text[..text.len() - text.iter().rev().take_while(goes).count()];
        }
        self.new_string(text)
    }

    /// An argument that limits a count. A negative one, like none, sets no limit.
    fn most(&mut self, limit: Option<&Value>) -> Eval<usize> {
        let limit = limit.map_or(Ok(-1), |limit| self.whole(limit))?;
        Ok(usize::try_from(limit).unwrap_or(usize::MAX))
    }

    fn split(&mut self, text: &[u8], from_end: bool, arguments: &[Value]) -> Eval {
        let most = self.most(arguments.get(1))?;
        let separator = match arguments.first() {
            None | Some(Value::None) => None,
            Some(separator) => Some(self.separator(separator)?),
        };
        self.check_room(text.len() / 2)?;
        if !from_end {
            return self.list_of(split(text, separator.as_deref(), most));
        }
        let mirrored = |text: &[u8]| Vec::from_iter(text.iter().rev().copied());
        let (text, separator) = (mirrored(text), separator.as_deref().map(mirrored));
        let parts = split(&text, separator.as_deref(), most);
        let parts = Vec::from_iter(parts.into_iter().rev().map(mirrored));
        self.list_of(parts.iter().map(Vec::as_slice).collect())
    }

    fn separator(&mut self, value: &Value) -> Eval<std::sync::Arc<[u8]>> {
        let separator = Some(self.string(value)?).filter(|separator| !separator.is_empty());
        separator.ok_or_else(|| self.error("ValueError", "the separator is empty"))
    }

    fn partition(&mut self, text: &[u8], name: &str, separator: &Value) -> Eval {
        let separator = self.separator(separator)?;
        let (found, otherwise) = match name {
            "partition" => (memmem::find(text, &separator), text.len()),
            _ => (memmem::rfind(text, &separator), 0),
        };
        let (start, end) = found.map_or((otherwise, otherwise), |at| (at, at + separator.len()));
        self.reserve_bytes(text.len())?;
        self.new_tuple([&text[..start], &text[start..end], &text[end..]].map(Value::text).into())
    }

    fn replace(&mut self, text: &[u8], [old, new]: [&Value; 2], limit: Option<&Value>) -> Eval {
        let most = self.most(limit)?;
        let (old, new) = (self.string(old)?, self.string(new)?);
        if text.is_empty() && limit.is_some_and(|_| most != usize::MAX) {
            return Ok(Value::text(""));
        }
        let places = || memmem::find_iter(text, &old).take(most);
        let count = places().count();
        self.spend(count)?;
        self.reserve_bytes(count.saturating_mul(new.len()).saturating_add(text.len()))?;
        let (mut out, mut copied) = (Vec::new(), 0);
        for place in places() {
            out.extend([&text[copied..place], &new].concat());
            copied = place + old.len();
        }
        out.extend(&text[copied..]);
        Ok(Value::text(out))
    }

    fn justify(&mut self, text: &[u8], name: &str, arguments: &[Value]) -> Eval {
        let width = usize::try_from(self.whole(&arguments[0])?).unwrap_or(0);
        let fill = match arguments.get(1).map(|fill| self.string(fill)).transpose()?.as_deref() {
            None if name == "zfill" => b'0',
            None => b' ',
            Some([fill]) => *fill,
            Some(_) => return Err(self.type_error("the filling must be one character")),
        };
        self.reserve_bytes(width.max(text.len()))?;
        let room = width.saturating_sub(text.len());
        let before = match name {
            "ljust" => 0,
            "center" => room / 2 + (room & width & 1),
            _ => room,
        };
        let has_sign = name == "zfill" && matches!(text, [b'+' | b'-', ..]);
        let (sign, text) = text.split_at(has_sign.into());
        Ok(Value::text([sign, &vec![fill; before], text, &vec![fill; room - before]].concat()))
    }

    fn search(&mut self, text: &[u8], name: &str, part: &Value, bounds: &[Value]) -> Eval {
        let len = text.len() as i64;
        let mut range = [0, len];
        for (bound, given) in
            range.iter_mut().zip(bounds).filter(|(_, b)| !matches!(b, Value::None))
        {
            let index = self.clamped(given)?;
            *bound = if index < 0 { (index + len).max(0) } else { index };
        }
        // A start beyond the end finds nothing, not even an empty string.
        let (start, end) = (range[0] as usize, range[1].min(len) as usize);
        let within = text.get(start..end);
        if name.ends_with("with") {
            let parts =
                if let Value::Tuple(_) = part { self.collect(part)? } else { vec![part.clone()] };
            for part in parts {
                let part = self.string(&part)?;
                let fits = match within {
                    Some(text) if name == "startswith" => text.starts_with(&part),
                    Some(text) => text.ends_with(&part),
                    None => false,
                };
                if fits {
                    return Ok(Value::Bool(true));
                }
            }
            return Ok(Value::Bool(false));
        }
        let part = self.string(part)?;
        let found = match name {
            "count" => {
                return Ok(Value::count(
                    within.map_or(0, |text| memmem::find_iter(text, &part).count()),
                ));
            }
            "find" | "index" => within.and_then(|text| memmem::find(text, &part)),
            _ => within.and_then(|text| memmem::rfind(text, &part)),
        };
        match found {
            Some(place) => Ok(Value::count(start + place)),
            None if name.ends_with("find") => Ok(Value::Int(-1)),
            None => Err(self.error("ValueError", "the string has no such part")),
        }
    }
}

pub(super) fn is_space(byte: &u8) -> bool {
    byte.is_ascii_whitespace() || *byte == 0x0B
}

fn recased(text: &[u8], method: &str) -> Vec<u8> {
    let recase = |(place, byte): (usize, &u8)| {
        let is_upper = match method {
            "upper" => true,
            "swapcase" => byte.is_ascii_lowercase(),
            "capitalize" => place == 0,
            "title" => place == 0 || !text[place - 1].is_ascii_alphabetic(),
            _ => false,
        };
        if is_upper { byte.to_ascii_uppercase() } else { byte.to_ascii_lowercase() }
    };
    text.iter().enumerate().map(recase).collect()
}

/// Cuts at most `most` times, at a separator or else at runs of white space.
fn split<'t>(mut text: &'t [u8], separator: Option<&[u8]>, most: usize) -> Vec<&'t [u8]> {
    let mut parts = Vec::new();
    loop {
        let cut = match separator {
            Some(separator) => memmem::find(text, separator).map(|at| (at, separator.len())),
            None => {
                text = &text[text.iter().take_while(|byte| is_space(byte)).count()..];
                text.iter().position(is_space).map(|at| (at, 1))
            }
        };
        let Some((at, len)) = cut.filter(|_| parts.len() < most) else { break };
        parts.push(&text[..at]);
        text = &text[at + len..];
    }
    parts.extend((separator.is_some() || !text.is_empty()).then_some(text));
    parts
}

fn lines(mut text: &[u8]) -> Vec<&[u8]> {
    let mut lines = Vec::new();
    while !text.is_empty() {
        let (line, rest) = text.split_at(memchr::memchr2(b'\n', b'\r', text).unwrap_or(text.len()));
        lines.push(line);
        text = rest.strip_prefix(b"\r\n").or(rest.get(1..)).unwrap_or_default();
    }
    lines
}
