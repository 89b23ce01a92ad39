//! The syntax of Go's regular expressions.

use std::iter::Peekable;
use std::str::Chars;

type Rest<'a> = Peekable<Chars<'a>>;

/// Why `regexp.Compile` certainly rejects a pattern. Rare faults, such as an unknown Unicode class, pass.
pub fn syntax_error(pattern: &str) -> Option<&'static str> {
    scan(&mut pattern.chars().peekable()).err()
}

fn scan(rest: &mut Rest) -> Result<(), &'static str> {
    let (mut depth, mut has_operand, mut is_repeated) = (0_usize, false, false);
    while let Some(character) = rest.next() {
        if matches!(character, '*' | '+' | '?') {
            if !has_operand || is_repeated {
                return Err("a `*`, `+` or `?` has nothing to repeat");
            }
            rest.next_if_eq(&'?');
            is_repeated = true;
            continue;
        }
        match character {
            '(' => {
                depth += 1;
                group_prefix(rest)?;
            }
            ')' => depth = depth.checked_sub(1).ok_or("a `)` has no `(`")?,
            '[' => class(rest)?,
            '\\' if rest.next_if_eq(&'Q').is_some() => {
                while rest.next().is_some_and(|next| next != '\\' || rest.next_if_eq(&'E').is_none()) {}
            }
            '\\' => escape(rest)?,
            _ => {}
        }
        (has_operand, is_repeated) = (!matches!(character, '(' | '|'), false);
    }
    if depth == 0 { Ok(()) } else { Err("a `(` is not closed") }
}

fn group_prefix(rest: &mut Rest) -> Result<(), &'static str> {
    if rest.next_if_eq(&'?').is_some() {
        rest.next_if_eq(&'<');
        if matches!(rest.peek(), Some('=' | '!')) {
            return Err("Go has no lookahead or lookbehind");
        }
    }
    Ok(())
}

fn class(rest: &mut Rest) -> Result<(), &'static str> {
    rest.next_if_eq(&'^');
    rest.next_if_eq(&']');
    loop {
        match rest.next().ok_or("a `[` is not closed")? {
            ']' => return Ok(()),
            '\\' => escape(rest)?,
            '[' if rest.peek() == Some(&':') => {
                let mut after = rest.clone();
                let name: String = after.by_ref().take(10).take_while(|next| *next != ']').collect();
                if name.len() > 2 && name.ends_with(':') {
                    *rest = after;
                }
            }
            _ => {}
        }
    }
}

fn escape(rest: &mut Rest) -> Result<(), &'static str> {
    let escaped = rest.next().ok_or("it ends in a backslash")?;
    let is_octal = |digit: &char| matches!(digit, '0'..='7');
    let is_known = !escaped.is_ascii_alphanumeric()
        || "0aAbBCdDEfnpPrsStvwWxz".contains(escaped)
        || is_octal(&escaped) && rest.peek().is_some_and(is_octal);
    if is_known { Ok(()) } else { Err("it has an escape that Go does not know") }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn faults_are_found() {
        for pattern in
            ["*", "*.example", "a|+", "(*)", "a**", "(a", "a)", "[a", "[]", r"a\", r"(a)\1", r"\h", "(?!a)"]
        {
            assert!(syntax_error(pattern).is_some(), "{pattern}");
        }
    }

    #[test]
    fn valid_patterns_pass() {
        for pattern in [
            "",
            ".*?",
            r"^https://a\.b(:\d+)?$",
            "(?i)a",
            "(?P<n>a)",
            "[]*(]+",
            "[[:alpha:](]*",
            r"\Q*(\E",
            "^*",
        ] {
            assert_eq!(syntax_error(pattern), None, "{pattern}");
        }
    }
}
