//! Says in plain words why the YAML parser stopped.

use indoc::indoc;

use super::Excerpt;
use super::events::SyntaxError;
use crate::diagnostic::{Code, Explanation, Problems};

const MISSING_COLON: &str = "a key is missing its colon, or the space after it";
const OPEN_QUOTE: &str = "a quote is never closed";
const OPEN_BRACE: &str = "a `{` is never closed, or a comma is missing";
const OPEN_BRACKET: &str = "a `[` is never closed, or a comma is missing";
/// For these, the place where the construct starts is worth showing.
const UNFINISHED: [&str; 4] = [MISSING_COLON, OPEN_QUOTE, OPEN_BRACE, OPEN_BRACKET];

/// `base` is the offset in the excerpt where the parsed part begins.
pub fn report(error: &SyntaxError, excerpt: &Excerpt, base: usize, problems: &mut Problems) {
    let text = &*excerpt.text;
    let place = |offset: usize| {
        let offset = text.floor_char_boundary((base + offset).min(text.trim_end().len()));
        let width =
            text[offset..].chars().next().filter(|next| !"\r\n".contains(*next)).map_or(0, char::len_utf8);
        (offset, excerpt.span(offset, offset + width))
    };
    let (offset, span) = place(error.offset);
    let line_start = text[..offset].rfind('\n').map_or(0, |at| at + 1);
    let line = text[line_start..].lines().next().unwrap_or_default();
    let indentation = &line[..line.len() - line.trim_start().len()];
    let rest = &text[offset..];

    // libyaml has no error codes, so its errors can only be told apart by these messages.
    let (reason, help) = match error.problem.as_str() {
        _ if line.contains(char::REPLACEMENT_CHARACTER) => {
            ("this line has bytes that are not valid in the file's encoding", Some("save the file as UTF-8"))
        }
        _ if indentation.contains('\t') => ("a tab is used for indentation", Some("indent with spaces only")),
        _ if rest.starts_with('\t') => {
            ("a tab is used where only a space is allowed", Some("replace it with a space"))
        }
        _ if line.contains(['“', '”', '‘', '’']) => {
            ("YAML does not treat curly quotes as quotes", Some("replace them with straight quotes"))
        }
        _ if text[..offset].ends_with('*') => {
            ("a value that starts with `*` is read as an alias", Some("put the value in quotes"))
        }
        "mapping values are not allowed in this context" => (
            "a key can't start here",
            Some(
                "check this line's indentation and the colon on the line above; quote a value that contains `: `",
            ),
        ),
        "did not find expected key" | "did not find expected '-' indicator" => (
            "this does not line up with the entries above it",
            Some("check the indentation, dashes and quotes"),
        ),
        "could not find expected ':'" => (MISSING_COLON, None),
        "found unexpected end of stream" | "found unexpected document indicator" => (OPEN_QUOTE, None),
        "did not find expected ',' or '}'" => (OPEN_BRACE, None),
        "did not find expected ',' or ']'" => (OPEN_BRACKET, None),
        "found character that cannot start any token" => {
            ("an unquoted value can't start with this character", Some("put the value in quotes"))
        }
        "found unknown escape character" => (
            "this backslash escape is not valid in double quotes",
            Some("use single quotes, or double the backslash"),
        ),
        other => (other, None),
    };
    let problem = problems.add(Code::Syntax, span, format!("this document can't be read: {reason}"));
    problem.label("reading stops here");
    if let Some(help) = help {
        problem.help(help);
    }
    if UNFINISHED.contains(&reason)
        && let Some(opened_at) = error.opened_at
    {
        problem.related(place(opened_at).1, "it starts here");
    }
}

pub const EXPLANATION: Explanation = Explanation {
    text: "The text is not valid YAML, JSON or HCL. The tool that reads it rejects the whole document, so \
        nothing in it takes effect.",
    bad: indoc! {r#"
        apiVersion: kubeadm.k8s.io/v1beta4
        kind: ClusterConfiguration
        clusterName: "prod
    "#},
    good: indoc! {r#"
        apiVersion: kubeadm.k8s.io/v1beta4
        kind: ClusterConfiguration
        clusterName: "prod"
    "#},
};
