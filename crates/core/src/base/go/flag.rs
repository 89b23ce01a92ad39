//! Booleans and lists on a command line.

/// `strconv.ParseBool`.
pub fn boolean(text: &str) -> Option<bool> {
    match text {
        "1" | "t" | "T" | "TRUE" | "true" | "True" => Some(true),
        "0" | "f" | "F" | "FALSE" | "false" | "False" => Some(false),
        _ => None,
    }
}

/// The first record of `encoding/csv`, which is how a list flag is split.
pub fn csv(text: &str) -> Option<Vec<String>> {
    let mut rest = text.trim_start_matches(['\r', '\n']);
    let mut items = Vec::new();
    if rest.is_empty() {
        return text.is_empty().then_some(items);
    }
    loop {
        let end = match rest.strip_prefix('"') {
            Some(quoted) => {
                let mut end = quoted.find('"')?;
                while quoted[end + 1..].starts_with('"') {
                    end += 2 + quoted[end + 2..].find('"')?;
                }
                items.push(quoted[..end].replace("\"\"", "\""));
                end + 2
            }
            None => {
                let end = rest.find([',', '\n']).unwrap_or(rest.len());
                items.push(
                    (!rest[..end].contains('"')).then(|| rest[..end].trim_end_matches('\r').to_owned())?,
                );
                end
            }
        };
        match rest[end..].chars().next() {
            Some(',') => rest = &rest[end + 1..],
            None | Some('\r' | '\n') => return Some(items),
            Some(_) => return None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_are_csv() {
        assert_eq!(
            csv(r#""a,b", c,"""",
dropped"#)
            .unwrap(),
            ["a,b", " c", "\"", ""]
        );
        assert_eq!(csv(""), Some(Vec::new()));
        assert_eq!([r#"a"b"#, r#""open"#, r#""a"b"#].map(csv), [None, None, None]);
    }
}
