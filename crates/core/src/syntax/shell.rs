//! Finds components' command lines in `ps` output, shell scripts and systemd units.

use super::continuation::{self, EarlyEnd};
use super::lines::is_omission;
use super::{Excerpt, Node, environment, placeholder};
use crate::base::Component;

/// A longer `$(...)` or `{{ ... }}` is not kept together as one word.
const LONGEST_PLACEHOLDER: usize = 256;

pub struct ShellCommand {
    /// The program first, unless only flags were pasted.
    pub words: Vec<Node>,
    pub is_excerpt: bool,
    /// It follows a `#`, which is either root's prompt or a comment.
    pub is_commented: bool,
    /// It is a unit's `ExecStart`.
    pub is_service: bool,
    /// An empty `ExecStart=` comes before it, so it replaces the unit's earlier command.
    pub replaces: bool,
    pub early_end: Option<EarlyEnd>,
}

/// One simple command, whatever it runs.
#[derive(Default)]
pub struct Words {
    pub words: Vec<Node>,
    /// Where each word starts in the text.
    pub starts: Vec<usize>,
    pub is_excerpt: bool,
}

impl ShellCommand {
    pub fn component(&self) -> Option<Component> {
        Component::run_by(self.words[0].text_or(""))
    }

    /// Whether this is rather a sentence that starts like a command, as in "kubelet --config is ignored".
    pub fn is_sentence(&self) -> bool {
        let is_plain = |word: &Node| !word.text_or("").starts_with(['-', '$']);
        let flags = &self.words[1..];
        flags.windows(2).any(|pair| pair.iter().all(is_plain))
            || flags.len() < 3 && !flags.iter().any(|word| word.text_or("").contains(['=', '$']))
    }
}

/// Returns `None` if the text has more than `most_words` words.
pub fn find(excerpt: &Excerpt, mut most_words: usize) -> Option<Vec<ShellCommand>> {
    let text = &*excerpt.text;
    let (mut found, mut at, mut is_reset) = (Vec::new(), 0, false);
    while at < text.len() {
        let line = text[at..].trim_start_matches([' ', '\t']);
        let (is_commented, is_service) = (line.starts_with(['#', ';']), line.starts_with("ExecStart="));
        let begin = at;
        let Words { mut words, is_excerpt, .. } = command(excerpt, &mut at, most_words, false);
        most_words = most_words.checked_sub(words.len())?;
        let replaces = is_service && std::mem::replace(&mut is_reset, words.iter().all(|word| word.is("")));
        let start = (0..words.len()).find(|&index| starts_command(&words, index));
        if let Some(start) =
            start.or(words.first().filter(|word| is_flag(word) && found.is_empty()).map(|_| 0))
        {
            let words = words.split_off(start);
            // Bare flags may be from a unit, a script or a list.
            let has_program = !is_commented && !is_flag(&words[0]);
            let early_end = has_program.then(|| EarlyEnd::find(excerpt, begin..at)).flatten();
            found.push(ShellCommand { words, is_excerpt, is_commented, is_service, replaces, early_end });
        }
    }
    Some(found)
}

/// Splits a variable's value into words. Stops just past `most_words`.
pub fn words(excerpt: &Excerpt, most_words: usize) -> Vec<Node> {
    let (text, mut words, mut at) = (&*excerpt.text, Vec::new(), 0);
    while words.len() <= most_words {
        at = text.len() - text[at..].trim_start().len();
        if at == text.len() {
            break;
        }
        let start = at;
        let word = word(text, &mut at, false);
        words.extend((!word.is_empty()).then(|| Node::string(excerpt.span(start, at), &word)));
    }
    words
}

/// If the text starts with `$name` or a command in backticks, returns its length and the same as a placeholder.
pub fn substitution(text: &str) -> Option<(usize, String)> {
    match text.as_bytes() {
        [b'$', b'a'..=b'z' | b'1'..=b'9' | b'_', ..] => {
            let name = text[1..].split(|next: char| !next.is_ascii_alphanumeric() && next != '_').next()?;
            Some((1 + name.len(), format!("${{{name}}}")))
        }
        [b'$', all @ (b'@' | b'*'), ..] => Some((2, format!("${{{}}}", *all as char))),
        [b'`', ..] => {
            let (command, _) = text[1..text.floor_char_boundary(LONGEST_PLACEHOLDER)].split_once('`')?;
            (!command.is_empty() && !command.contains('\n'))
                .then(|| (command.len() + 2, format!("$({command})")))
        }
        _ => None,
    }
}

fn with_placeholders(mut rest: &str) -> String {
    let mut text = String::new();
    while let Some(at) = rest.find(['$', '`']) {
        let (length, placeholder) = substitution(&rest[at..]).unwrap_or((1, rest[at..=at].to_owned()));
        text.extend([&rest[..at], &placeholder]);
        rest = &rest[at + length..];
    }
    text + rest
}

fn is_flag(word: &Node) -> bool {
    let text = word.text_or("");
    text.strip_prefix("--").is_some_and(|name| name.starts_with(char::is_alphabetic))
        || text.starts_with("-v")
}

fn starts_command(words: &[Node], index: usize) -> bool {
    let takes_flags = |next: &Node| is_flag(next) || environment::reference(next.text_or("")).is_some();
    Component::run_by(words[index].text_or("")).is_some()
        && is_program(words, index)
        && words.get(index + 1).is_some_and(takes_flags)
}

/// Whether a word is where a program would be. `grep kubelet` and `journalctl -u kubelet --since today` run no kubelet.
pub fn is_program(words: &[Node], index: usize) -> bool {
    let program = words[index].text_or("");
    let before = index.checked_sub(1).map_or("", |before| words[before].text_or(""));
    let is_lead_in = matches!(before, "" | "sudo" | "exec" | "nohup" | "env" | "_" | "--")
        || before.ends_with(['$', '#', '>', '%'])
        || before.ends_with(|last: char| last.is_ascii_digit())
        || before.contains('=');
    // `curl -Lo /usr/bin/kubelet --fail` downloads one.
    let is_output =
        before == "--output" || before.starts_with('-') && before.ends_with(['o', 'O']) && before.len() < 8;
    is_lead_in || program.contains('/') && !is_output
}

/// Reads the words of one command. A line that starts with a flag continues it, because pasted lines often wrap.
///
/// In a script, an operator needs no space before it. `ps` shows no quotes, so there it may be a part of a value.
pub fn command(excerpt: &Excerpt, at: &mut usize, most_words: usize, is_script: bool) -> Words {
    let text = &*excerpt.text;
    let (mut words, mut is_excerpt, mut is_continued) = (Vec::<Node>::new(), false, false);
    let (mut starts, mut has_backslash, mut follows_comment) = (Vec::new(), false, false);
    loop {
        *at = text.len()
            - text[*at..].trim_start_matches(|next: char| next != '\n' && next.is_whitespace()).len();
        let (start, rest) = (*at, &text[*at..]);
        if let Some(after) = rest.strip_prefix('\n') {
            *at += 1;
            let next = after.split('\n').next().unwrap_or_default().trim();
            // systemd skips a comment between continued lines.
            if next.starts_with('#') && !words.is_empty() && (is_continued || is_omission(next)) {
                is_excerpt |= is_omission(next);
                *at += after.find('\n').unwrap_or(after.len());
                follows_comment = true;
                continue;
            }
            let has_ended = std::mem::take(&mut follows_comment) && is_script;
            let starts_with_flag = next.starts_with("--") && !next.starts_with("---")
                || has_backslash && continuation::starts_with_flag(next);
            if std::mem::take(&mut is_continued) && !has_ended
                || !words.is_empty() && (starts_with_flag || is_omission(next))
            {
                continue;
            }
            break;
        }
        if rest.is_empty() || words.len() > most_words {
            break;
        }
        if rest.starts_with(['|', '&', ';']) && !words.is_empty() {
            *at = text.len() - rest.trim_start_matches(['|', '&', ';']).len();
            break;
        }
        let word = match environment::starts_quoted_value(rest) {
            true => environment::word(excerpt, at).text.into_owned(),
            false => word(text, at, is_script),
        };
        is_continued = word.is_empty() && text[start..*at].starts_with('\\');
        has_backslash |= is_continued;
        let typed = &text[start..*at];
        let is_value = placeholder::starts_like_comment(typed)
            && words.last().is_some_and(|last| is_flag(last) && !last.text_or("").contains('='));
        let is_comment = typed.starts_with('#') && !is_value;
        // `systemctl status` adds the exit code to a command.
        if (is_comment || typed.starts_with("(code=")) && !words.is_empty()
            || typed.strip_prefix(is_descriptor).unwrap_or(typed).starts_with('>') && !words.is_empty()
        {
            if is_comment {
                *at += text[*at..].find('\n').unwrap_or(text.len() - *at);
            }
            break;
        } else if is_omission(&word) || is_cut_off(&word, &text[*at..]) {
            is_excerpt = true;
        } else if !is_continued {
            // As in `kubelet --v=2; echo`.
            let is_last = typed.len() > 1 && typed.ends_with(';') && !typed.ends_with("\\;");
            let start = start + typed.len()
                - typed.strip_prefix("ExecStart=").filter(|rest| rest.len() > 1).unwrap_or(typed).len();
            let word = word.strip_prefix("ExecStart=").unwrap_or(&word);
            let word = word.strip_suffix(';').filter(|_| is_last).unwrap_or(word);
            words.push(Node::string(excerpt.span(start, *at - usize::from(is_last)), word));
            starts.push(start);
            if is_last {
                break;
            }
        }
    }
    Words { words, starts, is_excerpt }
}

/// `ps` and `systemctl status` mark where they cut a long line.
fn is_cut_off(word: &str, after: &str) -> bool {
    word.starts_with('-')
        && word.ends_with(['+', '>', '…'])
        && !word.contains('<')
        && after.chars().next().is_none_or(|next| "\r\n".contains(next))
}

/// Whether the text after a part of a word starts with an operator.
fn is_operator(word: &str, rest: &str) -> bool {
    match rest.as_bytes() {
        _ if word.strip_prefix(is_descriptor).unwrap_or(word).is_empty()
            || word.len() > LONGEST_PLACEHOLDER =>
        {
            false
        }
        [b'|', ..] | [b'&', b'&', ..] => true,
        // `etcd-servers-overrides` has both.
        [b';', ..] => !word.contains('#'),
        [b'>', next, ..] => !word.contains('<') && !b"\r\n".contains(next),
        [b')', ..] => !word.contains('('),
        _ => false,
    }
}

/// As in `2>`.
fn is_descriptor(character: char) -> bool {
    character.is_ascii_digit()
}

/// Where a quote is closed on its line. Within double quotes, a backslash continues the line.
fn closing_quote(after: &str, quote: char) -> Option<usize> {
    let is_continued = |at: usize| quote == '"' && after[..at].trim_end_matches('\r').ends_with('\\');
    let (at, found) =
        after.match_indices([quote, '\n']).find(|(at, found)| *found != "\n" || !is_continued(*at))?;
    (found != "\n").then_some(at)
}

/// One word without its quotes. A quote that is not closed on its line is an ordinary character.
fn word(text: &str, at: &mut usize, is_script: bool) -> String {
    let mut word = String::new();
    while let Some(next) = text[*at..].chars().next().filter(|next| !next.is_whitespace()) {
        if is_script && is_operator(&word, &text[*at..]) {
            *at += usize::from(next == ')');
            break;
        }
        let after = &text[*at + next.len_utf8()..];
        let quoted = matches!(next, '"' | '\'').then(|| closing_quote(after, next)).flatten();
        let closer = match after.as_bytes() {
            [b'(', ..] if next == '$' => Some(")"),
            [b'{', ..] if next == '{' => Some("}}"),
            _ => None,
        };
        let placeholder = closer.and_then(|closer| {
            let line = after[..after.floor_char_boundary(LONGEST_PLACEHOLDER)].lines().next()?;
            Some(line.find(closer)? + closer.len())
        });
        if let Some((length, placeholder)) = substitution(&text[*at..]) {
            word += &placeholder;
            *at += length;
            continue;
        }
        *at += next.len_utf8();
        if let Some(end) = placeholder {
            word.push(next);
            word += &after[..end];
            *at += end;
        } else if let Some(end) = quoted {
            let joined = || after[..end].replace("\\\r\n", "").replace("\\\n", "");
            word += &if next == '"' { with_placeholders(&joined()) } else { after[..end].to_owned() };
            *at += end + 1;
        } else if next == '\\' {
            // A here-document doubles the backslash that continues a line.
            let near = &after[..after.floor_char_boundary(64)];
            let continues = near.trim_start_matches(['\\', ' ', '\r']).starts_with('\n');
            let escaped = after.chars().next().filter(|_| !continues);
            if escaped.is_none() && !word.is_empty() {
                *at -= 1;
                break;
            }
            word.extend(escaped);
            *at += escaped.map_or(0, char::len_utf8);
        } else {
            word.push(next);
        }
    }
    word
}
