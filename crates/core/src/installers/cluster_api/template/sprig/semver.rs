//! sprig's `semverCompare`. Unlike Cargo's constraints, these allow `||`, spaces, `!=` and a leading `v`.

use std::cmp::Ordering;

use gotmpl::TemplateError;

/// Returns the numbers before any wildcard, and the pre-release tag.
fn parse(text: &str) -> Option<(Vec<u64>, Option<&str>)> {
    let text = text.trim_start_matches('v').split('+').next()?;
    let (core, pre) = text.split_once('-').map_or((text, None), |(core, pre)| (core, Some(pre)));
    let numbers =
        core.split('.').take_while(|part| !matches!(*part, "x" | "X" | "*")).map(|part| part.parse().ok());
    Some((numbers.collect::<Option<Vec<u64>>>().filter(|numbers| numbers.len() <= 3)?, pre))
}

pub fn compare(constraint: &str, version: &str) -> Result<bool, TemplateError> {
    let invalid = || TemplateError::Exec("invalid version or constraint for semverCompare".to_owned());
    let (mut numbers, pre) = parse(version).ok_or_else(invalid)?;
    let has_wildcard = version.split(['-', '+']).next().is_some_and(|core| core.contains(['x', 'X', '*']));
    if has_wildcard || constraint.split("||").any(|alternative| alternative.trim().is_empty()) {
        return Err(invalid());
    }
    numbers.resize(3, 0);
    let mut any = false;
    for alternative in constraint.split("||") {
        let alternative = alternative
            .split_once(" - ")
            .map_or(alternative.to_owned(), |(low, high)| format!(">={low},<={high}"));
        let (mut all, mut rest) = (true, alternative.trim_matches([' ', ',']));
        while !rest.is_empty() {
            let operand = rest.trim_start_matches(['<', '>', '=', '!', '~', '^', ' ']);
            let (bound, after) = operand.split_once([' ', ',']).unwrap_or((operand, ""));
            all &= satisfies(
                rest[..rest.len() - operand.len()].trim(),
                parse(bound).ok_or_else(invalid)?,
                &numbers,
                pre,
            )
            .ok_or_else(invalid)?;
            rest = after.trim_start_matches([' ', ',']);
        }
        any |= all;
    }
    Ok(any)
}

fn satisfies(
    operator: &str,
    (bound, bound_pre): (Vec<u64>, Option<&str>),
    numbers: &[u64],
    pre: Option<&str>,
) -> Option<bool> {
    // Parts that the bound leaves out match anything.
    let by_pre = if bound.len() == 3 { precedence(pre).cmp(&precedence(bound_pre)) } else { Ordering::Equal };
    let order = numbers[..bound.len()].cmp(&bound).then(by_pre);
    let shares = |parts: usize| numbers.starts_with(&bound[..parts.min(bound.len())]);
    let is_in_range = match operator {
        "" | "=" => order.is_eq(),
        "!=" => return Some(order.is_ne()),
        ">" => order.is_gt(),
        "<" => order.is_lt(),
        ">=" | "=>" => order.is_ge(),
        "<=" | "=<" => order.is_le(),
        "~" | "~>" => order.is_ge() && shares(2),
        "^" => order.is_ge() && shares(1 + bound.iter().take_while(|part| **part == 0).count()),
        _ => return None,
    };
    Some(is_in_range && (pre.is_none() || bound_pre.is_some()))
}

/// A release follows its pre-releases. In a tag, numbers compare as numbers, and come before words.
fn precedence(pre: Option<&str>) -> (bool, Vec<Result<u64, &str>>) {
    let parts = pre.into_iter().flat_map(|pre| pre.split('.'));
    (pre.is_none(), parts.map(|part| part.parse().map_err(|_| part)).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn constraints() {
        for constraint in
            [">= 1.33", "<v1.34.0", "~1.33.1", ">=1.30, <1.32 || 1.33.x", "1.29 - 1.33", "^1.2", "<=1.33"]
        {
            assert!(compare(constraint, "v1.33.4").unwrap(), "{constraint}");
        }
        for constraint in [">1.33", "<1.33", "!=1.33.4", "~1.32", ">=1.30 <1.33.4"] {
            assert!(!compare(constraint, "v1.33.4").unwrap(), "{constraint}");
        }
        assert!(
            !compare(">=1.33.0", "v1.34.0-rc.1").unwrap() && compare(">=1.33.0-0", "v1.34.0-rc.1").unwrap()
        );
    }
}
