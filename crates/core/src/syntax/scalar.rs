//! Types an unquoted scalar as Kubernetes does: YAML 1.1, in the dialect of go-yaml v2.

use crate::base::go;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scalar {
    Bool(bool),
    Int(i128),
    Float(f64),
    Text,
}

pub fn is_null(text: &str) -> bool {
    matches!(text, "" | "~" | "null" | "Null" | "NULL")
}

pub fn resolve(text: &str) -> Scalar {
    match text {
        "y" | "Y" | "yes" | "Yes" | "YES" | "true" | "True" | "TRUE" | "on" | "On" | "ON" => {
            Scalar::Bool(true)
        }
        "n" | "N" | "no" | "No" | "NO" | "false" | "False" | "FALSE" | "off" | "Off" | "OFF" => {
            Scalar::Bool(false)
        }
        ".nan" | ".NaN" | ".NAN" => Scalar::Float(f64::NAN),
        ".inf" | ".Inf" | ".INF" | "+.inf" | "+.Inf" | "+.INF" => Scalar::Float(f64::INFINITY),
        "-.inf" | "-.Inf" | "-.INF" => Scalar::Float(f64::NEG_INFINITY),
        _ if text.starts_with(|first: char| first.is_ascii_digit() || "+-.".contains(first)) => number(text),
        _ => Scalar::Text,
    }
}

fn number(text: &str) -> Scalar {
    let digits = text.replace('_', "");
    if let Some(value) =
        go::integer(&digits).filter(|value| (i64::MIN.into()..=u64::MAX.into()).contains(value))
    {
        return Scalar::Int(value);
    }
    let decimal = digits.bytes().all(|byte| byte.is_ascii_digit() || b"+-.eE".contains(&byte));
    match digits.parse::<f64>() {
        Ok(value) if decimal && value.is_finite() => Scalar::Float(value),
        _ => Scalar::Text,
    }
}

impl Scalar {
    /// The value as JSON writes it. `None` for a string.
    pub fn printed(self) -> Option<String> {
        match self {
            Self::Bool(value) => Some(value.to_string()),
            Self::Int(value) => Some(value.to_string()),
            Self::Float(value) => Some(value.to_string()),
            Self::Text => None,
        }
    }

    pub fn noun(self) -> &'static str {
        match self {
            Self::Bool(_) => "a boolean",
            Self::Int(_) | Self::Float(_) => "a number",
            Self::Text => "text",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn follows_yaml_1_1() {
        for (text, value) in [("0644", 420), ("0o17", 15), ("0x1f", 31), ("1_000", 1000), ("-0b11", -3)] {
            assert_eq!(resolve(text), Scalar::Int(value), "{text}");
        }
        for (text, value) in [("1.10", 1.1), ("089", 89.0), ("1e3", 1000.0), (".5", 0.5)] {
            assert_eq!(resolve(text), Scalar::Float(value), "{text}");
        }
        for text in ["30s", "100Mi", "1.2.3", "12:30", "2024-01-02", "-", "+inf", "tRue", "1e999"] {
            assert_eq!(resolve(text), Scalar::Text, "{text}");
        }
        assert_eq!((resolve("on"), resolve("n")), (Scalar::Bool(true), Scalar::Bool(false)));
    }
}
