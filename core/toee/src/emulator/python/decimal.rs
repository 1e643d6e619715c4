//! Floats as text, and rounding them to decimal places.

use num_bigint::BigUint;

/// As `repr` gives it: the shortest text that reads back as the same float.
pub(super) fn repr(number: f64) -> String {
    let places = |text: &str| text.split_once('.').map_or(0, |(_, fraction)| fraction.len());
    // Of two texts that are equally short and near, Rust takes the upper and Python the even one.
    let nearest = |shortest: String, rounded: String| {
        if rounded.parse() == Ok(number) { rounded } else { shortest }
    };
    let shortest = format!("{number:e}");
    let Some((mantissa, exponent)) = split(&shortest) else { return shortest };
    if (-4..16).contains(&exponent) {
        let plain = number.to_string();
        let rounded = format!("{number:.0$}", places(&plain));
        return with_point(nearest(plain, rounded));
    }
    let rounded = format!("{number:.0$e}", places(mantissa));
    let text = nearest(shortest, rounded);
    split(&text).map(|(mantissa, exponent)| scientific(mantissa, exponent)).unwrap_or_default()
}

/// As `str` and `format` give it: `%g` that never looks like a whole number.
pub(super) fn plain(number: f64, precision: usize) -> String {
    with_point(general(number, precision, precision.max(1) as i32 - 1, false))
}

/// As `%e`, `%f` or `%g` give it, in lower case. `keeps_point` is the flag `#`.
pub(super) fn styled(number: f64, style: u8, precision: usize, keeps_point: bool) -> String {
    let point = if keeps_point && precision == 0 { "." } else { "" };
    match style.to_ascii_lowercase() {
        _ if !number.is_finite() => number.to_string(),
        b'f' => format!("{number:.precision$}{point}"),
        b'e' => split(&format!("{number:.precision$e}"))
            .map(|(mantissa, exponent)| scientific(&[mantissa, point].concat(), exponent))
            .unwrap_or_default(),
        _ => general(number, precision, precision.max(1) as i32, keeps_point),
    }
}

/// So many significant digits, with an exponent if that would be `limit` or more.
fn general(number: f64, precision: usize, limit: i32, keeps_zeros: bool) -> String {
    let places = precision.max(1) - 1;
    let rounded = format!("{number:.places$e}");
    let Some((mantissa, exponent)) = split(&rounded) else { return rounded };
    let tidy = |text: &str| match (text.contains('.'), keeps_zeros) {
        (true, false) => text.trim_end_matches('0').trim_end_matches('.').to_owned(),
        (false, true) => format!("{text}."),
        _ => text.to_owned(),
    };
    match (-4..limit).contains(&exponent) {
        true => tidy(&format!("{number:.0$}", (places as i32 - exponent) as usize)),
        false => scientific(&tidy(mantissa), exponent),
    }
}

/// The nearest number with so many decimal places. An exact half goes away from zero.
pub(super) fn round(number: f64, places: i64) -> f64 {
    /// No float has more decimal places.
    const EXACT_PLACES: usize = 1074;
    if !number.is_finite() || places >= EXACT_PLACES as i64 {
        return number;
    }
    let digits = format!("{:.EXACT_PLACES$}", number.abs()).replace('.', "");
    let Ok(kept) = usize::try_from(((digits.len() - EXACT_PLACES) as i64).saturating_add(places))
    else {
        return 0.0_f64.copysign(number);
    };
    let whole = digits[..kept].parse::<BigUint>().unwrap_or_default();
    let rounded = whole + u8::from(digits.as_bytes()[kept] >= b'5');
    format!("{rounded}e{}", -places).parse::<f64>().unwrap_or_default().copysign(number)
}

fn split(scientific: &str) -> Option<(&str, i32)> {
    let (mantissa, exponent) = scientific.split_once('e')?;
    Some((mantissa, exponent.parse().ok()?))
}

fn scientific(mantissa: &str, exponent: i32) -> String {
    format!("{mantissa}e{exponent:+03}")
}

fn with_point(text: String) -> String {
    if text.contains(['.', 'e', 'n']) { text } else { text + ".0" }
}
