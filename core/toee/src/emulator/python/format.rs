//! Filling in templates: the operator `%`, and the method `format`.

use num_bigint::BigInt;

use super::decimal;
use super::interpreter::{Eval, Interpreter};
use super::numbers::is_negative;
use super::subscripts::Index;
use super::value::{Arguments, Value};

/// How one value is to be written.
#[derive(Default)]
struct Field {
    fill: u8,
    /// One of `<`, `>`, `^` and `=`, which pads between the sign and the digits.
    align: Option<u8>,
    /// What stands before a number that is not negative.
    plus: &'static str,
    is_alternate: bool,
    groups_digits: bool,
    width: usize,
    precision: Option<usize>,
}

/// What is left of a template.
struct Template<'t>(&'t [u8]);

/// Precisions are cut here, far above any that makes sense.
const PRECISION: usize = 100;

impl Interpreter<'_, '_, '_> {
    pub(super) fn format_percent(&mut self, template: &[u8], operand: &Value) -> Eval {
        let values = match operand {
            Value::Tuple(_) => self.collect(operand)?,
            _ => vec![operand.clone()],
        };
        let (mut rest, mut values, mut out) = (Template(template), values.into_iter(), Vec::new());
        self.reserve_bytes(template.len())?;
        loop {
            out.extend(rest.take_while(|byte| byte != b'%'));
            if !rest.eat(b'%') {
                break;
            }
            if rest.eat(b'(') {
                let key = Value::text(rest.take_while(|byte| !b"()".contains(&byte)));
                if !rest.eat(b')') || !matches!(operand, Value::Dict(_)) {
                    return Err(self.unmodelled("this use of a name in a template"));
                }
                values = vec![self.item(operand, Index::Item(key))?].into_iter();
            }
            let mut next = |this: &mut Self| {
                values.next().ok_or_else(|| this.type_error("the template has too few values"))
            };
            let field = self.percent_field(&mut rest, &mut next)?;
            let Some(style) = rest.next() else {
                return Err(self.error("ValueError", "the template ends within a field"));
            };
            let value = if style == b'%' { Value::text("%") } else { next(self)? };
            out.extend(self.percent_value(&value, style, field)?);
        }
        // CPython takes whatever has items by key for a dictionary, of which none need be used.
        match (values.next(), operand) {
            (None, _) | (_, Value::Dict(_) | Value::List(_)) => Ok(Value::text(out)),
            (Some(_), _) => Err(self.unfit(operand, "the values of a template with fewer fields")),
        }
    }

    fn percent_field(
        &mut self,
        rest: &mut Template<'_>,
        next: &mut dyn FnMut(&mut Self) -> Eval,
    ) -> Eval<Field> {
        let flags = rest.take_while(|byte| b"-+ #0".contains(&byte));
        let mut number = |rest: &mut Template<'_>| match rest.eat(b'*') {
            true => match next(self).and_then(|value| self.settle(&value))? {
                Value::Long(_) => Err(self.type_error("`*` takes an int")),
                value => self.whole(&value),
            },
            false => Ok(rest.number().unwrap_or(0) as i64),
        };
        let width = number(rest)?;
        let precision = rest.eat(b'.').then(|| number(rest)).transpose()?;
        // C's letters for a size are allowed, and mean nothing.
        _ = rest.eat(b'l') || rest.eat(b'L') || rest.eat(b'h');
        let (fill, align) = match () {
            () if flags.contains(&b'-') || width < 0 => (b' ', b'<'),
            () if flags.contains(&b'0') => (b'0', b'='),
            () => (b' ', b'>'),
        };
        let plus = ["+", " "].into_iter().find(|sign| flags.contains(&sign.as_bytes()[0]));
        Ok(Field {
            fill,
            align: Some(align),
            plus: plus.unwrap_or_default(),
            is_alternate: flags.contains(&b'#'),
            groups_digits: false,
            width: width.unsigned_abs() as usize,
            precision: precision.map(|precision| precision.max(0) as usize),
        })
    }

    fn percent_value(&mut self, value: &Value, style: u8, mut field: Field) -> Eval<Vec<u8>> {
        let mut text = match (style, self.settle(value)?) {
            (b'd' | b'i' | b'u' | b'o' | b'x' | b'X', number) => {
                let number = self.truncated(&number)?;
                return self.whole_field(&number, style, "0", &field);
            }
            (b'e' | b'E' | b'f' | b'F' | b'g' | b'G', number) => {
                let number = self.float(&number)?;
                return self.float_field(number, Some(style), &field);
            }
            (b'c', Value::Str(text)) if text.len() == 1 => text.to_vec(),
            (b'c', Value::Int(code @ 0..=255)) => vec![code as u8],
            (b'c', _) => return Err(self.unmodelled("`%c` of what is no character")),
            (b's' | b'%', value) => self.str(&value)?,
            (b'r', value) => self.repr(&value)?,
            _ => return Err(self.error("ValueError", "the template has an unknown kind of field")),
        };
        text.truncate(field.precision.filter(|_| b"sr".contains(&style)).unwrap_or(usize::MAX));
        if field.align == Some(b'=') {
            field.fill = b' ';
        }
        self.padded("", &text, b'>', &field)
    }

    pub(super) fn format_braces(&mut self, template: &[u8], arguments: &Arguments) -> Eval {
        let (mut rest, mut out) = (Template(template), Vec::new());
        let (mut counted, mut is_numbered) = (0, false);
        self.reserve_bytes(template.len())?;
        loop {
            out.extend(rest.take_while(|byte| !b"{}".contains(&byte)));
            match rest.next() {
                None => return Ok(Value::text(out)),
                Some(brace) if rest.eat(brace) => {
                    out.push(brace);
                    continue;
                }
                Some(b'{') if rest.0.contains(&b'}') => {}
                _ => return Err(self.error("ValueError", "the template has a single brace")),
            }
            let mut inner = Template(rest.take_while(|byte| !b"{}".contains(&byte)));
            let place = inner.number();
            let name = inner.take_while(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
            let conversion = inner.eat(b'!').then(|| inner.next().unwrap_or(0));
            let is_plain =
                (inner.0.is_empty() || inner.eat(b':')) && (place.is_none() || name.is_empty());
            if !rest.eat(b'}') || !is_plain || !matches!(conversion, None | Some(b'r' | b's')) {
                return Err(self.unmodelled("this field of a template"));
            }
            is_numbered |= place.is_some();
            counted += usize::from(place.is_none() && name.is_empty());
            if is_numbered && counted > 0 {
                return Err(
                    self.error("ValueError", "only some fields of the template have numbers")
                );
            }
            let found = match name {
                [] => arguments
                    .positional
                    .get(place.unwrap_or_else(|| counted - 1))
                    .ok_or("IndexError"),
                _ => (arguments.keywords.iter().find(|(own, _)| own.as_bytes() == name))
                    .map(|(_, value)| value)
                    .ok_or("KeyError"),
            };
            let value = found.map_err(|class| self.error(class, "a field has no value"))?;
            let value = match conversion {
                Some(b'r') => Value::text(self.repr(value)?),
                Some(_) => Value::text(self.str(value)?),
                None => self.settle(value)?,
            };
            out.extend(self.braces_value(&value, inner)?);
        }
    }

    fn braces_value(&mut self, value: &Value, mut spec: Template<'_>) -> Eval<Vec<u8>> {
        if spec.0.is_empty() {
            return self.str(value);
        }
        let mut field = Field::of_braces(&mut spec);
        let (style, is_whole) = (spec.next(), value.as_int().is_some());
        let is_numeric = field.is_alternate || field.groups_digits || field.align == Some(b'=');
        match style {
            _ if !spec.0.is_empty() || (field.groups_digits && field.fill == b'0') => {}
            None | Some(b's') if !value.is_number() && !is_numeric && field.plus.is_empty() => {
                let mut text = self.str(value)?;
                text.truncate(field.precision.unwrap_or(usize::MAX));
                return self.padded("", &text, b'<', &field);
            }
            None | Some(b'd' | b'b' | b'o' | b'x' | b'X')
                if is_whole
                    && field.precision.is_none()
                    && (!field.groups_digits || matches!(style, None | Some(b'd'))) =>
            {
                let number = self.truncated(value)?;
                return self.whole_field(&number, style.unwrap_or(b'd'), "0o", &field);
            }
            None | Some(b'e' | b'E' | b'f' | b'F' | b'g' | b'G' | b'%')
                if value.is_number() && !field.is_alternate && (style.is_some() || !is_whole) =>
            {
                let number = self.float(value)?;
                field.precision = field.precision.or(style.is_none().then_some(12));
                return self.float_field(number, style, &field);
            }
            _ => {}
        }
        Err(self.unmodelled(format!("this format of {}", self.describe(value))))
    }

    fn whole_field(
        &mut self,
        number: &BigInt,
        style: u8,
        octal: &str,
        field: &Field,
    ) -> Eval<Vec<u8>> {
        self.reserve_bits(number.bits())?;
        let (radix, prefix) = match style {
            b'b' => (2, "0b"),
            b'o' => (8, octal),
            b'x' | b'X' => (16, "0x"),
            _ => (10, ""),
        };
        let least = self.precision_of(field, 1)?;
        if least == 0 && number.bits() == 0 {
            return Err(self.unmodelled("a zero with no digits"));
        }
        let mut digits = format!("{:0>least$}", number.magnitude().to_str_radix(radix));
        let mut lead = if is_negative(number) { "-" } else { field.plus }.to_owned();
        match prefix {
            _ if !field.is_alternate => {}
            "0" if digits.starts_with('0') => {}
            _ => lead += prefix,
        }
        if style == b'X' {
            (lead, digits) = (lead.to_uppercase(), digits.to_uppercase());
        }
        self.padded(&lead, field.grouped(&digits).as_bytes(), b'>', field)
    }

    fn float_field(&mut self, number: f64, style: Option<u8>, field: &Field) -> Eval<Vec<u8>> {
        let (size, precision) = (number.abs(), self.precision_of(field, 6)?);
        let mut digits = match style {
            None => decimal::plain(size, precision),
            Some(b'%') => decimal::styled(size * 100.0, b'f', precision, false) + "%",
            Some(style) => decimal::styled(size, style, precision, field.is_alternate),
        };
        if style.is_some_and(|style| style.is_ascii_uppercase()) {
            digits.make_ascii_uppercase();
        }
        let sign = if number.is_sign_negative() { "-" } else { field.plus };
        self.padded(sign, field.grouped(&digits).as_bytes(), b'>', field)
    }

    fn precision_of(&self, field: &Field, default: usize) -> Eval<usize> {
        let precision = Some(field.precision.unwrap_or(default)).filter(|&own| own <= PRECISION);
        precision.ok_or_else(|| self.unmodelled(format!("a precision above {PRECISION}")))
    }

    /// `lead` is the sign and the prefix of a number.
    fn padded(&mut self, lead: &str, text: &[u8], usual: u8, field: &Field) -> Eval<Vec<u8>> {
        self.reserve_bytes(field.width.max(text.len()).saturating_add(16))?;
        let room = field.width.saturating_sub(lead.len() + text.len());
        let (before, between) = match field.align.unwrap_or(usual) {
            b'<' => (0, 0),
            b'^' => (room / 2, 0),
            b'=' => (0, room),
            _ => (room, 0),
        };
        let fill = |count| vec![field.fill; count];
        let after = fill(room - before - between);
        Ok([&fill(before), lead.as_bytes(), &fill(between), text, &after].concat())
    }
}

impl Field {
    /// Reads `[[fill]align][sign][#][0][width][,][.precision]`.
    fn of_braces(spec: &mut Template<'_>) -> Self {
        let is_align = |byte: &u8| b"<>^=".contains(byte);
        let fill = spec.0.get(1).is_some_and(is_align).then(|| spec.next()).flatten();
        let align = spec.0.first().is_some_and(is_align).then(|| spec.next()).flatten();
        let plus = ["+", " ", "-"].into_iter().find(|sign| spec.eat(sign.as_bytes()[0]));
        let is_alternate = spec.eat(b'#');
        let has_zeros = fill.is_none() && spec.eat(b'0');
        Self {
            fill: fill.unwrap_or(if has_zeros { b'0' } else { b' ' }),
            align: align.or(has_zeros.then_some(b'=')),
            plus: plus.filter(|sign| *sign != "-").unwrap_or_default(),
            is_alternate,
            width: spec.number().unwrap_or(0),
            groups_digits: spec.eat(b','),
            precision: spec.eat(b'.').then(|| spec.number().unwrap_or(usize::MAX)),
        }
    }

    /// The digits, with a comma between thousands if that is wanted.
    fn grouped(&self, digits: &str) -> String {
        let mut text = digits.to_owned();
        let whole = digits.bytes().take_while(u8::is_ascii_digit).count();
        let commas = (1..whole).rev().skip(2).step_by(3).filter(|_| self.groups_digits);
        commas.for_each(|place| text.insert(place, ','));
        text
    }
}

impl<'t> Template<'t> {
    fn next(&mut self) -> Option<u8> {
        self.0.split_off_first().copied()
    }

    fn eat(&mut self, wanted: u8) -> bool {
        self.0.first() == Some(&wanted) && self.next().is_some()
    }

    fn take_while(&mut self, test: impl Fn(u8) -> bool) -> &'t [u8] {
        let len = self.0.iter().take_while(|&&byte| test(byte)).count();
        self.0.split_off(..len).unwrap_or_default()
    }

    fn number(&mut self) -> Option<usize> {
        let digits = self.take_while(|byte| byte.is_ascii_digit());
        let parsed = String::from_utf8_lossy(digits).parse().unwrap_or(u32::MAX);
        (!digits.is_empty()).then_some(parsed as usize)
    }
}
