//! Integers, durations and quantities.

/// In nanoseconds, like every duration.
pub const SECOND: i128 = 1_000_000_000;

/// `strconv.ParseInt` with base 0, so `010` is 8.
pub fn integer(text: &str) -> Option<i128> {
    let (sign, unsigned) = split_sign(text);
    let (radix, digits) = match unsigned.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &unsigned[2..]),
        [b'0', b'o' | b'O', ..] => (8, &unsigned[2..]),
        [b'0', b'b' | b'B', ..] => (2, &unsigned[2..]),
        [b'0', _, ..] => (8, &unsigned[1..]),
        _ => (10, unsigned),
    };
    if unsigned.starts_with('_')
        || digits.ends_with('_')
        || digits.contains("__")
        || digits.starts_with(['+', '-'])
    {
        return None;
    }
    i128::from_str_radix(&digits.replace('_', ""), radix).ok().map(|value| sign * value)
}

/// `time.ParseDuration`, in nanoseconds.
pub fn duration(text: &str) -> Option<i128> {
    let (sign, mut rest) = split_sign(text);
    if rest == "0" {
        return Some(0);
    }
    let numeric = |character: char| character.is_ascii_digit() || character == '.';
    let mut total: i128 = 0;
    loop {
        let (number, after) = rest.split_at(rest.find(|character| !numeric(character))?);
        let (unit, after) = after.split_at(after.find(numeric).unwrap_or(after.len()));
        let scale = match unit {
            "ns" => 1.0,
            "us" | "µs" | "μs" => 1e3,
            "ms" => 1e6,
            "s" => 1e9,
            "m" => 60e9,
            "h" => 3600e9,
            _ => return None,
        };
        total = total.checked_add((number.parse::<f64>().ok()? * scale).round() as i128)?;
        rest = after;
        if rest.is_empty() {
            return (total <= i64::MAX.into()).then_some(sign * total);
        }
    }
}

pub fn is_quantity(text: &str) -> bool {
    quantity(text).is_some()
}

/// `resource.ParseQuantity`. It takes a missing number for zero.
pub fn quantity(text: &str) -> Option<f64> {
    let (sign, rest) = split_sign(text);
    let digits = rest.find(|character: char| !character.is_ascii_digit() && character != '.');
    let (number, suffix) = rest.split_at(digits.unwrap_or(rest.len()));
    if text.is_empty() || number.matches('.').count() > 1 {
        return None;
    }
    let scaled = |power: i32| format!("0{number}e{power}").parse::<f64>().ok();
    let mut decimal = ["n", "u", "m", "", "k", "M", "G", "T", "P", "E"].into_iter().zip((-9..).step_by(3));
    let mut binary = ["Ki", "Mi", "Gi", "Ti", "Pi", "Ei"].into_iter().zip(1..);
    let power_of = |(unit, power): (&str, i32)| (unit == suffix).then_some(power);
    let amount = match (decimal.find_map(power_of), binary.find_map(power_of)) {
        (Some(power), _) => scaled(power)?,
        (_, Some(power)) => scaled(0)? * 1024f64.powi(power),
        _ => scaled(suffix.strip_prefix(['e', 'E'])?.parse().ok()?)?,
    };
    Some(sign as f64 * amount)
}

fn split_sign(text: &str) -> (i128, &str) {
    match text.strip_prefix('-') {
        Some(rest) => (-1, rest),
        None => (1, text.strip_prefix('+').unwrap_or(text)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn integers() {
        assert_eq!(["010", "0x10", "0b11", "1_000", "+7"].map(integer), [8, 16, 3, 1000, 7].map(Some));
        assert_eq!(["08", "1.0", "1e3", "", "_1", "1__0", "--1", "0x"].map(integer), [None; 8]);
    }

    #[test]
    fn quantities() {
        assert_eq!(
            ["500m", "1.5Ki", "1.1G", "-2e3", "1E"].map(quantity),
            [0.5, 1536.0, 1.1e9, -2000.0, 1e18].map(Some)
        );
        assert_eq!(["", "1KB", "1ki", "1.2.3", "1 Gi", "1e"].map(quantity), [None; 6]);
    }

    #[test]
    fn durations() {
        assert_eq!(
            ["0", ".5s", "1m1ns", "-1us"].map(duration),
            [0, 500_000_000, 60_000_000_001, -1000].map(Some)
        );
        assert_eq!(["60", "1d", "1H", "1h 30m", "", "3000000h", "h", "1h30"].map(duration), [None; 8]);
    }
}
