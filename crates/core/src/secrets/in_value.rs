//! The second net: credentials inside a value that is otherwise harmless.

use std::ops::Range;

use super::{Secret, SecretKind, find, looks_plain};
use crate::syntax::placeholder;

/// How the tokens of well-known services start.
const TOKEN_STARTS: [&str; 14] = [
    "AKIA",
    "ASIA",
    "AIza",
    "K10",
    "dckr_pat_",
    "ghp_",
    "gho_",
    "ghs_",
    "github_pat_",
    "glpat-",
    "hvs.",
    "sk-",
    "tskey-",
    "xox",
];

/// Returns whole parts of URLs, or else the whole value. `value` is on one line, and has no quotes around it.
pub fn find_in(value: &str) -> Vec<Secret> {
    const SHORTEST: usize = 6;
    if value.len() < SHORTEST {
        return Vec::new();
    }
    // The lines of the key itself have no shape to go by, but they go with the whole value.
    if value.contains("PRIVATE KEY-----") {
        return vec![Secret { range: 0..value.len(), kind: SecretKind::PrivateKey }];
    }
    let in_urls = url_parts(value);
    let is_in_url = |secret: &Secret| in_urls.iter().any(|part| part.range.contains(&secret.range.start));
    let mut found =
        find(value).into_iter().filter(|secret| !is_in_url(secret) && !is_part_of_name(value, secret));
    match found.next().map(|secret| secret.kind).or(has_token(value).then_some(SecretKind::Token)) {
        Some(kind) => vec![Secret { range: 0..value.len(), kind }],
        None => in_urls,
    }
}

/// A long gate name or a URL's path can have the length of a key, but a key stands by itself.
fn is_part_of_name(value: &str, secret: &Secret) -> bool {
    let (before, after) = (&value[..secret.range.start], &value[secret.range.end..]);
    let stands_alone = before.chars().next_back().is_none_or(|last| "=,: \"'".contains(last))
        && after.chars().next().is_none_or(|next| ", \"'".contains(next));
    let is_address = before.rsplit([',', ' ']).next().is_some_and(|word| word.contains("://"));
    match secret.kind {
        SecretKind::Key | SecretKind::CertificateKey => !stands_alone || is_address,
        _ => false,
    }
}

fn has_token(value: &str) -> bool {
    const SHORTEST: usize = 20;
    let mut words = value.split(|next: char| !next.is_ascii_alphanumeric() && !"_-.".contains(next));
    let is_random = |word: &str| !looks_plain(word) || word.bytes().all(|byte| !byte.is_ascii_lowercase());
    let is_bearer = |rest: &str| {
        !rest.split(' ').next().is_some_and(|word| word.bytes().all(|byte| byte.is_ascii_lowercase()))
    };
    value.split("Bearer ").skip(1).any(is_bearer)
        || words.any(|word| {
            word.len() >= SHORTEST
                && TOKEN_STARTS.iter().any(|start| word.starts_with(start))
                && is_random(word)
        })
}

/// The login of each URL, and the values in its query.
fn url_parts(value: &str) -> Vec<Secret> {
    let mut starts = value.match_indices("://").map(|(at, _)| at + 3).peekable();
    let mut found = Vec::new();
    while let Some(start) = starts.next() {
        let rest = &value[start..starts.peek().map_or(value.len(), |next| next - 3)];
        let rest = match starts.peek() {
            Some(_) => rest.rfind([',', ' ', '=']).map_or(rest, |end| &rest[..end]),
            None => rest,
        };
        let login = login(rest);
        let host = login.as_ref().map_or(0, |login| login.end);
        let parts = login.map(|range| (range, SecretKind::UrlPassword));
        let parts =
            parts.into_iter().chain(query_values(rest, host).map(|range| (range, SecretKind::UrlQuery)));
        let is_open = |part: &str| {
            matches!(part, "%s" | "%v") || placeholder::is_whole(part) && !part.contains(['=', ':', '"'])
        };
        let written = parts.filter(|(range, _)| !range.is_empty() && !is_open(&rest[range.clone()]));
        found.extend(
            written.map(|(range, kind)| Secret { range: start + range.start..start + range.end, kind }),
        );
    }
    found
}

/// The password, which may contain `/` and `@`, or a token that stands in for the user.
fn login(rest: &str) -> Option<Range<usize>> {
    let end = rest.rfind('@')?;
    let Some((user, password)) = rest[..end].split_once(':').filter(|(user, _)| !user.contains('/')) else {
        return (!rest[..end].contains('/')).then_some(0..end);
    };
    // The colon of a variable's default, as in `${LOGIN:=token}`.
    if user.contains("${") && !user.contains('}') {
        return Some(0..end);
    }
    let is_port = password.split_once('/').is_some_and(|(port, _)| port.parse::<u16>().is_ok());
    let start = if looks_plain(user) { user.len() + 1 } else { 0 };
    (!is_port || !looks_plain(password)).then_some(start..end)
}

fn query_values(rest: &str, host: usize) -> impl Iterator<Item = Range<usize>> {
    const LONGEST_SETTING: usize = 5;
    let start = rest[host..].find('?').map_or(rest.len(), |at| host + at + 1);
    let pairs = rest[start..].split('&').scan(start, |at, pair| {
        let range = *at + pair.find('=').map_or(0, |equals| equals + 1)..*at + pair.len();
        *at = range.end + 1;
        Some(range)
    });
    pairs.filter(|range| range.len() > LONGEST_SETTING)
}

#[cfg(test)]
mod tests {
    #[test]
    fn whole_parts_are_found() {
        for (value, wanted) in [
            ("http://robot:ab/c@d@proxy.example:3128", &["ab/c@d"][..]),
            ("https://u:one@a.example,https://u:two,2@b.example", &["one", "two,2"]),
            ("https://t0ken@git.example/a", &["t0ken"]),
            ("https://a.example/p?v=1&sig=made-up%2F", &["made-up%2F"]),
            ("https://a.example:8443/users/@me", &[]),
            ("https://u:${P:=one}@a.example,https://u:${P}@b.example", &["${P:=one}"]),
            ("claims.token == 'a' && claims.secret != ''", &[]),
            ("Bearer tokens must have it", &[]),
            ("a=b,password=c,d", &["a=b,password=c,d"]),
            ("AllowOverwriteTerminationGracePeriodSeconds=true", &[]),
            ("https://storage.example.com/K8sOidc/ProdCluster01/Issuer", &[]),
        ] {
            let found = super::find_in(value).into_iter().map(|secret| &value[secret.range]);
            assert_eq!(found.collect::<Vec<_>>(), wanted, "{value}");
        }
    }
}
