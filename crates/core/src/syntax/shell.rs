//! Finds components' command lines in `ps` output, shell scripts and systemd units.

use super::lines::{is_omission, lines};
use super::{Excerpt, Node};
use crate::base::Component;

pub struct ShellCommand {
    /// The program first, unless only flags were pasted.
    pub words: Vec<Node>,
    pub is_excerpt: bool,
}

/// Returns an empty list if the text starts like YAML, and `None` if it has more than `most_words` words.
pub fn find(excerpt: &Excerpt, mut most_words: usize) -> Option<Vec<ShellCommand>> {
    let text = &*excerpt.text;
    let first = lines(text)
        .map(|line| line.content.trim_start_matches('\u{feff}'))
        .find(|line| !line.is_empty() && !line.starts_with('#') && !is_omission(line));
    let first = first.unwrap_or_default();
    if first.starts_with("---")
        || first.starts_with(['{', '%'])
        || first.split(' ').next().is_some_and(|word| word == "-" || word.ends_with(':'))
    {
        return Some(Vec::new());
    }
    let (mut found, mut at) = (Vec::new(), if text.starts_with('\u{feff}') { 3 } else { 0 });
    while at < text.len() {
        let (mut words, is_excerpt) = command(excerpt, &mut at, most_words);
        most_words = most_words.checked_sub(words.len())?;
        let start = (0..words.len()).find(|&index| starts_command(&words, index));
        if let Some(start) =
            start.or(words.first().filter(|word| is_flag(word) && found.is_empty()).map(|_| 0))
        {
            found.push(ShellCommand { words: words.split_off(start), is_excerpt });
        }
    }
    Some(found)
}

fn is_flag(word: &Node) -> bool {
    let text = word.text_or("");
    text.strip_prefix("--").is_some_and(|name| name.starts_with(char::is_alphabetic))
        || text.starts_with("-v")
}

/// `grep kubelet` and `journalctl -u kubelet --since today` run no component.
fn starts_command(words: &[Node], index: usize) -> bool {
    let program = words[index].text_or("");
    let before = index.checked_sub(1).map_or("", |before| words[before].text_or(""));
    let is_lead_in = matches!(before, "" | "sudo" | "exec" | "nohup" | "env" | "_" | "--")
        || before.ends_with(['$', '#', '>', '%'])
        || before.ends_with(|last: char| last.is_ascii_digit())
        || before.contains('=');
    Component::run_by(program).is_some()
        && (is_lead_in || program.contains('/'))
        && words.get(index + 1).is_some_and(is_flag)
}

/// Reads the words of one command. A line that starts with a flag continues it, because pasted lines often wrap.
fn command(excerpt: &Excerpt, at: &mut usize, most_words: usize) -> (Vec<Node>, bool) {
    let text = &*excerpt.text;
    let (mut words, mut is_excerpt, mut is_continued) = (Vec::<Node>::new(), false, false);
    loop {
        *at = text.len()
            - text[*at..].trim_start_matches(|next: char| next != '\n' && next.is_whitespace()).len();
        let (start, rest) = (*at, &text[*at..]);
        if let Some(after) = rest.strip_prefix('\n') {
            *at += 1;
            let next = after.split('\n').next().unwrap_or_default().trim();
            if std::mem::take(&mut is_continued)
                || !words.is_empty()
                    && (next.starts_with("--") && !next.starts_with("---") || is_omission(next))
            {
                continue;
            }
            return (words, is_excerpt);
        }
        if rest.is_empty() || words.len() > most_words {
            return (words, is_excerpt);
        }
        let word = word(text, at);
        is_continued = word.is_empty() && text[start..*at].starts_with('\\');
        let typed = &text[start..*at];
        if typed.starts_with(['|', '&', ';', '#']) && !words.is_empty()
            || typed.trim_start_matches(['1', '2']).starts_with('>') && !words.is_empty()
        {
            if typed.starts_with('#') {
                *at += text[*at..].find('\n').unwrap_or(text.len() - *at);
            }
            return (words, is_excerpt);
        } else if is_omission(&word) || is_cut_off(&word, &text[*at..]) {
            is_excerpt = true;
        } else if !is_continued {
            words.push(Node::string(
                excerpt.span(start, *at),
                word.strip_prefix("ExecStart=").unwrap_or(&word),
            ));
        }
    }
}

/// `ps` and `systemctl status` mark where they cut a long line.
fn is_cut_off(word: &str, after: &str) -> bool {
    word.starts_with('-')
        && word.ends_with(['+', '>', '…'])
        && !word.contains('<')
        && after.chars().next().is_none_or(|next| "\r\n".contains(next))
}

/// One word without its quotes. A quote that is not closed on its line is an ordinary character.
fn word(text: &str, at: &mut usize) -> String {
    let mut word = String::new();
    while let Some(next) = text[*at..].chars().next().filter(|next| !next.is_whitespace()) {
        let after = &text[*at + next.len_utf8()..];
        let quoted = matches!(next, '"' | '\'')
            .then(|| after.find([next, '\n']))
            .flatten()
            .filter(|&end| after[end..].starts_with(next));
        let closer =
            if next == '`' { Some('`') } else { (next == '$' && after.starts_with('(')).then_some(')') };
        let substituted = closer.and_then(|closer| {
            after[..after.floor_char_boundary(256)]
                .find([closer, '\n'])
                .filter(|&end| after[end..].starts_with(closer))
        });
        *at += next.len_utf8();
        if let Some(end) = substituted {
            word += &format!("$({})", after[..end].trim_start_matches('('));
            *at += end + 1;
        } else if let Some(end) = quoted {
            word += &after[..end];
            *at += end + 1;
        } else if next == '\\' {
            // A here-document doubles the backslash that continues a line.
            let escaped = after
                .chars()
                .next()
                .filter(|_| !after.trim_start_matches(['\\', ' ', '\r']).starts_with('\n'));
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
