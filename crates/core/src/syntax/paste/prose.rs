//! Finds YAML that has no fence, between sentences, prompts, commands and log lines.
//!
//! A line that could be a mistake in the YAML stays in its document, so that it is still a syntax error.

use super::{Piece, Split, Wrapper, is_prompt, log};
use crate::base::{Span, limits};
use crate::syntax::lines::{Line, is_omission, lines};
use crate::syntax::{Excerpt, yaml};

pub struct Prose {
    pub split: Split,
    /// The first line that can't be YAML.
    pub first_line: Span,
    /// It starts with a shell prompt, so it is not the content of a file.
    pub is_session: bool,
    /// Some YAML in it has an `apiVersion` or a `kind`.
    pub has_header: bool,
}

/// What a line looks like.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Look {
    /// A key or an item, possibly a broken one.
    Yaml,
    /// A prompt or a log line.
    Terminal,
    /// A sentence, Markdown or a command.
    Text,
    /// `Logs:` or `Thanks`, which could also be a key with the wrong case.
    Label,
    Unclear,
}

/// Consecutive lines of YAML.
struct Run<'a> {
    first: Line<'a>,
    margin: usize,
    has_header: bool,
}

/// Returns `None` if the text is only YAML, sound or broken.
pub fn split_prose(excerpt: &Excerpt) -> Option<Prose> {
    let text = &*excerpt.text;
    let mut finder = Finder::default();
    let is_content = |line: &Line| !line.is_blank() && !line.is_in_block && !is_omission(line.content);
    let mut all = lines(text).filter(is_content).peekable();
    let is_session = all.peek().is_some_and(|line| is_prompt(line.content));
    while finder.found.len() <= limits::WRAPPED_PIECES
        && let Some(line) = all.next()
    {
        let next = all.peek().filter(|next| next.start == line.end());
        finder.take(line, next, &text[..line.start]);
    }
    finder.end_run(text.len());
    let Finder { found, first_text, saw_yaml, .. } = finder;
    if saw_yaml && first_text.is_none() || !found.is_empty() && yaml::is_only_maps(text) {
        return None;
    }
    let ranges: Vec<_> = found.iter().map(|(run, end)| run.first.start..*end).collect();
    let piece = |(run, end): &(Run, usize)| Piece {
        wrapper: Wrapper::Prose,
        place: excerpt.span_of(&run.first),
        body: excerpt.part(run.first.start..*end),
        is_partial: false,
    };
    Some(Prose {
        split: Split { pieces: found.iter().map(piece).collect(), rest: excerpt.without(&ranges) },
        first_line: first_text.map_or(Span::NONE, |line| excerpt.span_of(&line)),
        is_session,
        has_header: found.iter().any(|(run, _)| run.has_header),
    })
}

#[derive(Default)]
struct Finder<'a> {
    run: Option<Run<'a>>,
    /// Each finished run, with its end.
    found: Vec<(Run<'a>, usize)>,
    first_text: Option<Line<'a>>,
    saw_yaml: bool,
}

impl<'a> Finder<'a> {
    /// `next` is the line directly below, and `before` is all the text above.
    fn take(&mut self, line: Line<'a>, next: Option<&Line>, before: &str) {
        if self.run.as_ref().is_some_and(|run| line.indent > run.margin && !is_header(&line)) {
            return;
        }
        let look = look_of(&line);
        if self.run.as_ref().is_some_and(|run| self.ends(run, &line, look, next, before)) {
            self.end_run(line.start);
        }
        if self.run.is_none() && look == Look::Yaml {
            self.run = Some(Run { first: line, margin: line.indent, has_header: false });
        }
        match &mut self.run {
            Some(run) => {
                run.margin = run.margin.min(line.indent);
                run.has_header |= is_header(&line);
            }
            None if matches!(look, Look::Terminal | Look::Text) => _ = self.first_text.get_or_insert(line),
            None => {}
        }
        self.saw_yaml |= look == Look::Yaml;
    }

    fn ends(&self, run: &Run, line: &Line, look: Look, next: Option<&Line>, before: &str) -> bool {
        let above = before.lines().next_back().unwrap_or_default().trim();
        let is_apart = above.is_empty() || above == "---";
        let below = next.filter(|next| look_of(next) == Look::Yaml && !is_header(next));
        let is_in_prose = self.first_text.is_some();
        match look {
            Look::Terminal => true,
            Look::Text if is_in_prose => is_apart || below.is_none_or(|next| next.indent <= run.margin),
            Look::Text if line.content.ends_with(':') => is_apart || below.is_none(),
            Look::Text => below.is_none() && (is_apart || line.content.starts_with(char::is_uppercase)),
            Look::Label => is_apart && below.is_none(),
            // A document can directly follow a bulleted list, or another document and a Markdown heading.
            Look::Yaml if is_in_prose && is_header(line) && line.indent <= run.margin => {
                let follows_heading = || before.trim_end().lines().next_back().is_some_and(is_heading);
                run.first.is_item() || run.has_header && follows_heading()
            }
            Look::Yaml | Look::Unclear => false,
        }
    }

    fn end_run(&mut self, end: usize) {
        // The output of `systemctl status` and the like has keys too, but they start with a capital.
        let is_config = |run: &Run| run.has_header || !run.first.content.starts_with(char::is_uppercase);
        self.found.extend(self.run.take().filter(is_config).map(|run| (run, end)));
    }
}

fn is_heading(line: &str) -> bool {
    line.starts_with('#') && line.trim_start_matches('#').starts_with(' ')
}

fn is_header(line: &Line) -> bool {
    line.entry()
        .is_some_and(|(key, _)| key.eq_ignore_ascii_case("apiVersion") || key.eq_ignore_ascii_case("kind"))
}

fn look_of(line: &Line) -> Look {
    let content = line.content;
    let first = content.split([' ', '\t', '\u{a0}']).next().unwrap_or_default();
    let name = first.trim_end_matches([':', ',', '.', '!', '?']);
    let is_word = name.chars().skip(1).all(|next| !next.is_uppercase());
    let is_capitalised = is_word && name.starts_with(char::is_uppercase);
    if is_prompt(content) || log::recognise(content).is_some() {
        Look::Terminal
    } else if content.starts_with('\u{a0}') {
        Look::Yaml
    } else if is_markup(content) || first == content && is_file_name(name) {
        Look::Text
    } else if line.is_item() {
        if content[1..].trim_start().starts_with(char::is_uppercase) { Look::Label } else { Look::Yaml }
    } else if let Some((_, value)) = line.entry().filter(|(key, _)| key.is_ascii()) {
        if is_capitalised && (value.is_empty() || value.contains(' ')) { Look::Label } else { Look::Yaml }
    } else if first.starts_with('{') || matches!(first, "[" | "kind") || first.starts_with("[{") {
        Look::Yaml
    } else if is_command(first, content) {
        Look::Text
    } else if !is_word && name.starts_with(char::is_lowercase) {
        Look::Yaml
    } else if is_sentence(content) {
        Look::Text
    } else if is_capitalised {
        Look::Label
    } else {
        Look::Unclear
    }
}

fn is_markup(content: &str) -> bool {
    let is_rule =
        content.len() > 3 && ['=', '-', '_'].iter().any(|mark| content.trim_matches(*mark).is_empty());
    let after_number = content.trim_start_matches(|next: char| next.is_ascii_digit());
    is_rule
        || after_number.len() < content.len() && after_number.starts_with(". ")
        || ["**", "* ", "`", "<details", "</details", "<summary", "<!--"]
            .iter()
            .any(|mark| content.starts_with(mark))
}

fn is_file_name(word: &str) -> bool {
    word.starts_with('/') || [".yaml", ".yml", ".json", ".env"].iter().any(|end| word.ends_with(end))
}

/// An assignment, or a line with a flag.
fn is_command(first: &str, content: &str) -> bool {
    let is_flag =
        |word: &str| word.starts_with('-') && word.trim_start_matches('-').starts_with(char::is_alphabetic);
    let assigns = first.split_once('=').is_some_and(|(name, _)| name.starts_with(char::is_uppercase));
    assigns || !first.contains(':') && !first.starts_with('"') && content.split_whitespace().any(is_flag)
}

/// A key has no spaces, and one that lacks its colon has a single word after it.
fn is_sentence(content: &str) -> bool {
    let head = content.split(':').next().unwrap_or_default();
    let ends_sentence = content.ends_with([':', '.', '?', '!', ',']);
    let is_cased = content.starts_with(char::is_lowercase);
    content.starts_with(char::is_alphabetic)
        && match head.split_whitespace().take(3).count() {
            1 => !is_cased && head == content && ends_sentence || !content.is_ascii() && !is_cased,
            2 => !is_cased || ends_sentence,
            _ => true,
        }
}
