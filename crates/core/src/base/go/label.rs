//! Label keys and values, whose rules also hold for taints and resource names.

use super::net::is_dns_subdomain;

/// A name, with an optional DNS subdomain and a slash before it.
pub fn is_key(text: &str) -> bool {
    text.split_once('/').map_or(is_name(text), |(domain, name)| is_dns_subdomain(domain) && is_name(name))
}

pub fn is_value(text: &str) -> bool {
    text.is_empty() || is_name(text)
}

fn is_name(text: &str) -> bool {
    let is_alphanumeric = |letter: char| letter.is_ascii_alphanumeric();
    text.len() <= 63
        && text.starts_with(is_alphanumeric)
        && text.ends_with(is_alphanumeric)
        && text.chars().all(|letter| is_alphanumeric(letter) || "-_.".contains(letter))
}
