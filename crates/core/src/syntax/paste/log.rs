//! Recognises a line of a log.

use crate::base::Component;

/// A prefix from journalctl, the container runtime or `kubectl logs` has at most this many words.
const PREFIX_WORDS: usize = 8;

/// How the components' flag parsers, kubeadm and Go itself start their complaints, which have no timestamp.
const PLAIN_OPENINGS: &[&str] = &[
    "Error: ",
    "error: ",
    "panic: ",
    "Flag --",
    "flag provided but not defined",
    "error execution phase ",
    "-- Logs begin ",
    "-- Journal begins ",
];

/// The first key of a line in the JSON format of the components, etcd, Docker or k3s.
const JSON_OPENINGS: &[&str] = &["ts", "level", "time", "caller", "log", "msg"];

#[derive(Clone, Copy)]
pub struct LogLine {
    /// Only if the format or the prefix tells.
    pub component: Option<Component>,
}

pub fn recognise(content: &str) -> Option<LogLine> {
    let of = |component| Some(LogLine { component });
    if is_json(content) {
        return of(content.starts_with("{\"level\"").then_some(Component::Etcd));
    }
    if PLAIN_OPENINGS.iter().any(|opening| content.starts_with(opening))
        || is_kubeadm_phase(content)
        || content.starts_with("time=\"")
    {
        return of(None);
    }
    let mut words = content.split_ascii_whitespace().take(PREFIX_WORDS);
    let mut before =
        words.next().filter(|first| !first.starts_with(['-', '#', '"']) && !first.ends_with(':'))?;
    let mut has_time = is_time(before);
    for word in words {
        if is_klog_date(before) && is_time(word) || has_time && word.starts_with('{') {
            return of(word.starts_with("{\"level\"").then_some(Component::Etcd));
        }
        // Before 3.5, etcd put its level and a bar after the time.
        if has_time && word == "|" && before.len() == 1 {
            return of(Some(Component::Etcd));
        }
        if let Some((unit, _)) =
            word.strip_suffix("]:").and_then(|tag| tag.split_once('[')).filter(|_| has_time)
        {
            return of(Component::run_by(unit));
        }
        if has_time && matches!(before, "stderr" | "stdout") && matches!(word, "F" | "P") {
            return of(None);
        }
        (before, has_time) = (word, has_time || is_time(word));
    }
    None
}

fn is_json(content: &str) -> bool {
    let key = content.strip_prefix("{\"").and_then(|rest| rest.split_once("\":"));
    key.is_some_and(|(key, rest)| JSON_OPENINGS.contains(&key) && (key == "log" || rest.contains("\"msg\":")))
}

/// Such as `E1226`.
pub fn is_klog_date(word: &str) -> bool {
    matches!(word.as_bytes(), [b'I' | b'W' | b'E' | b'F', date @ ..] if date.len() == 4 && date.iter().all(u8::is_ascii_digit))
}

/// Such as `07:00:00.000000` or `2025-12-26T07:00:00Z`.
fn is_time(word: &str) -> bool {
    let time = word.split_once('T').map_or(word, |(_, time)| time).as_bytes();
    word.starts_with(|first: char| first.is_ascii_digit())
        && matches!(time, [_, _, b':', _, _, b':', _, _, ..])
}

/// Such as `[preflight] Running pre-flight checks`.
fn is_kubeadm_phase(content: &str) -> bool {
    content.strip_prefix('[').and_then(|rest| rest.split_once("] ")).is_some_and(|(phase, message)| {
        phase.len() > 3
            && phase.bytes().all(|byte| byte.is_ascii_lowercase() || b"-/".contains(&byte))
            && message.starts_with(char::is_alphabetic)
    })
}
