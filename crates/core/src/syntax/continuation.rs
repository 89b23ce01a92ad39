//! Finds the line at which a shell or systemd ends a command, although more of its flags follow.

use std::ops::Range;

use super::Excerpt;
use super::lines::{Line, is_omission, lines};
use crate::base::Span;
use crate::diagnostic::{Code, Problems};

pub const ENDS_EARLY: &str = "the command ends on this line, so it does not get the flags below";
/// How far into a text a Dockerfile's `FROM` is looked for.
const HEAD_BYTES: usize = 1000;

#[derive(Clone, Copy)]
pub struct EarlyEnd {
    /// The end of the line, because the rest of it may be a secret.
    span: Span,
    help: &'static str,
}

impl EarlyEnd {
    /// `command` is all that was read as one command, with the lines that only seem to continue it.
    pub fn find(excerpt: &Excerpt, command: Range<usize>) -> Option<Self> {
        let (text, start) = (&*excerpt.text, command.start);
        let is_unit = is_unit_command(&text[command.clone()]);
        let head = &text[..text.floor_char_boundary(HEAD_BYTES)];
        let skips_comments = is_unit || head.starts_with("FROM ") || head.contains("\nFROM ");
        let has_line_break = text[command.end..].starts_with('\n');
        let own = &text[start..command.end + usize::from(has_line_break)];
        let (mut is_continued, mut quote) = (false, None);
        let last = lines(own).filter(|line| line.raw.ends_with('\n')).find(|line| {
            // systemd and Docker skip a comment between continued lines.
            if line.is_comment() && quote.is_none() {
                return !(skips_comments && is_continued);
            }
            quote = open_quote(line, quote).filter(|_| !is_unit);
            is_continued |= continues(line);
            quote.is_none() && !continues(line)
        })?;
        let rest = lines(&text[start + last.end()..]);
        let next = rest.take_while(|line| !is_omission(line.content)).find(|line| !line.is_blank())?;
        if !starts_with_flag(next.content) || may_be_generated(&last) || last.is_comment() && !is_continued {
            return None;
        }
        if is_enclosed(&text[start + last.end()..]) {
            return None;
        }
        let code = last.without_comment();
        // Pasted lines also wrap, and `ps` shows no backslashes. So something has to show that this text is run.
        let is_run =
            is_continued || code.ends_with('\\') || continues(&next) || is_unit || text.starts_with("#!");
        // A flag at the margin may be the rest of a wrapped line or, after a blank line, the start of a sentence.
        let may_be_other_text = next.indent == 0 && !continues(&next) && (next.start > 0 || !is_continued);
        let help = match code.strip_suffix('\\') {
            _ if last.is_comment() => "move this comment out of the command",
            _ if code.is_empty() => "remove this blank line",
            _ if code.len() < last.content.len() => {
                "move the comment out of the command, and end the line with `\\`"
            }
            Some(_) => "remove the space after the `\\`",
            None if may_be_other_text => return None,
            None => "end this line with `\\`",
        };
        let end = start + last.content_range().end;
        is_run.then(|| Self { span: excerpt.span(end, end), help })
    }

    pub fn report(self, problems: &mut Problems) {
        problems.add(Code::InvalidValue, self.span, ENDS_EARLY).help(self.help);
    }
}

/// Whether a line starts with a long flag, which may be in quotes.
pub fn starts_with_flag(line: &str) -> bool {
    line.trim_start_matches(['"', '\''])
        .strip_prefix("--")
        .is_some_and(|name| name.starts_with(char::is_alphabetic))
}

/// Whether the flags that start the text are followed by the end of an array or a string, in which lines need no `\`.
fn is_enclosed(text: &str) -> bool {
    for line in lines(text).filter(|line| !line.is_blank()) {
        let code = line.without_comment();
        if code.matches(')').count() > code.matches('(').count() || open_quote(&line, None).is_some() {
            return true;
        } else if !code.trim_start_matches(['"', '\'']).starts_with(['-', '$']) {
            break;
        }
    }
    false
}

/// As in `ExecStart=` and `ExecStartPre =`.
fn is_unit_command(command: &str) -> bool {
    let rest = command.trim_start().strip_prefix("Exec");
    rest.is_some_and(|rest| rest.trim_start_matches(char::is_alphabetic).trim_start().starts_with('='))
}

fn continues(line: &Line) -> bool {
    line.raw.trim_end_matches(['\r', '\n']).ends_with('\\') && !has_shell_comment(line)
}

/// A `#` after a quote or a bracket may be inside it, and so does not count.
fn has_shell_comment(line: &Line) -> bool {
    let code = line.without_comment();
    code.len() < line.content.len() && !code.contains(['"', '\'', '`', '('])
}

/// The quote that is open at the end of a line, given the one that was open at its start.
fn open_quote(line: &Line, mut quote: Option<char>) -> Option<char> {
    let code = if quote.is_none() && has_shell_comment(line) { line.without_comment() } else { line.content };
    let mut characters = code.chars();
    while let Some(next) = characters.next() {
        match (quote, next) {
            (None | Some('"'), '\\') => _ = characters.next(),
            (None, '"' | '\'') => quote = Some(next),
            (Some(open), _) if open == next => quote = None,
            _ => {}
        }
    }
    quote
}

/// A template's statement may remove the line or give it a backslash, and so may the text that an excerpt leaves out.
/// An expression that is only a flag's value does neither.
fn may_be_generated(line: &Line) -> bool {
    const STATEMENTS: [&str; 7] = ["{%", "%{", "{{-", "-}}", "{{ end", "{{end", "{{ ... }}"];
    STATEMENTS.iter().any(|mark| line.content.contains(mark))
        || ["${", "{{"].iter().any(|mark| line.content.starts_with(mark))
        || is_omission(line.content)
}
