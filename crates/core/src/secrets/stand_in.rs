//! The dummy value that replaces a secret. It has the same format, so it gets the same diagnostics, but it is
//! recognisable.

use indoc::indoc;

use crate::base::go::text::is_bootstrap_token;
use crate::diagnostic::{Code, Explanation, Problems};
use crate::syntax::scalar::{self, Scalar};
use crate::syntax::{Excerpt, placeholder};

const MARK: &str = "STANDIN";
const VALID_MARK: &str = "STANDIN-VALID-";
const TOKEN_MARK: &str = "standi.n0";
const HEX_MARK: &str = "5ec4e7deadbeef";

/// Equal secrets have the same `number`. A piece that `continues` another keeps its length, however short.
pub fn of(secret: &str, number: usize, continues: bool) -> String {
    let digits = secret.trim_end_matches('=');
    let is_base64 = digits.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+/".contains(&byte))
        && secret.len() - digits.len() <= 2;
    if placeholder::is_in(secret) {
        // The secret was not checked, so its stand-in must not be either.
        format!("__{MARK}_{number}__")
    } else if is_bootstrap_token(secret) {
        format!("{TOKEN_MARK}{number:014}")
    } else if secret.len() == 64 && secret.bytes().all(|byte| byte.is_ascii_hexdigit()) {
        format!("{HEX_MARK}{number:050}")
    } else if matches!(scalar::resolve(secret), Scalar::Int(_) | Scalar::Float(_)) {
        "9".repeat(secret.len().min(15))
    } else if is_base64 {
        // The number must fit, and eight more digits keep the padding right.
        let start = format!("{MARK}{number}");
        let missing = if continues { 0 } else { start.len().saturating_sub(digits.len()) };
        let length = digits.len() + missing.next_multiple_of(8);
        start
            .chars()
            .chain(std::iter::repeat('A'))
            .take(length)
            .chain(secret[digits.len()..].chars())
            .collect()
    } else {
        format!("{MARK}-{number}")
    }
}

/// For a value that passed checks which its usual stand-in fails, such as a ClusterClass variable's `pattern`.
pub fn of_valid(number: usize) -> String {
    format!("{VALID_MARK}{number}")
}

pub fn is_of_valid(text: &str) -> bool {
    text.starts_with(VALID_MARK)
}

/// For a line of a script or a file, or for prose. A phrase stays a phrase, so that it is not read as YAML.
pub fn of_text(text: &str, number: usize) -> String {
    // A variable's default is checked, unlike a placeholder.
    let is_defaulted = |rest: &str| rest.split_once('}').is_some_and(|(inner, _)| inner.contains('='));
    let is_open = placeholder::is_in(&text.replace("${", "")) || !text.split("${").skip(1).all(is_defaulted);
    if is_open || matches!(scalar::resolve(text), Scalar::Int(_) | Scalar::Float(_)) {
        return of(text, number, false);
    }
    let words = ["", " omitted", " left out"][text.split_whitespace().skip(1).take(2).count()];
    let end = if text.ends_with('.') && !words.is_empty() { "." } else { "" };
    format!("{MARK}-{number}{words}{end}")
}

pub fn is_one(text: &str) -> bool {
    text.starts_with(MARK)
}

/// Warns once if the text contains stand-ins.
pub fn report(excerpt: &Excerpt, problems: &mut Problems) {
    let text = &*excerpt.text;
    let first = |mark: &'static str| {
        let mut found = text.contains(mark).then(|| text.match_indices(mark))?;
        found.find(|(at, _)| !text[at + mark.len()..].starts_with('G'))
    };
    if let Some((at, mark)) = [MARK, TOKEN_MARK, HEX_MARK].into_iter().filter_map(first).min() {
        let message = "secrets in this text were replaced with placeholders for sharing, so do not deploy it";
        problems
            .add(Code::StandIn, excerpt.span(at, at + mark.len()), message)
            .label("the first one")
            .help("replace them with real secrets");
    }
}

pub const EXPLANATION: Explanation = Explanation {
    text: "A secret was replaced when this text was shared. The placeholder has the right format, so the \
        cluster would accept it, but anyone can guess it.",
    bad: indoc! {"
        apiVersion: apiserver.config.k8s.io/v1
        kind: EncryptionConfiguration
        resources:
        - resources: [secrets]
          providers:
          - aescbc: {keys: [{name: key1, secret: STANDIN1AAAAAAAAAAAAAA==}]}
    "},
    good: indoc! {r#"
        apiVersion: apiserver.config.k8s.io/v1
        kind: EncryptionConfiguration
        resources:
        - resources: [secrets]
          providers:
          - aescbc: {keys: [{name: key1, secret: "${ENCRYPTION_KEY}"}]}
    "#},
};
