//! Finds YAML that has no fence, between sentences, prompts, commands and log lines.
//!
//! A line that could be a mistake in the YAML stays in its document, so that it is still a syntax error.

use super::look::{Look, continuation, follows_heading, is_apart, is_bullet, is_header, look_in_context};
use super::{Piece, Split, Wrapper, is_field, is_prompt};
use crate::base::{Span, limits};
use crate::syntax::lines::{Line, is_omission, lines};
use crate::syntax::{Excerpt, yaml};

pub struct Prose {
    pub split: Split,
    /// The first line that can't be YAML. In a session, only one that follows YAML counts.
    pub first_text: Option<Span>,
    /// It starts with a shell prompt, so it is not the content of a file.
    pub is_session: bool,
    /// Some YAML in it has a header or nested lines, so it is more than a sentence with a colon.
    pub has_document: bool,
}

/// Consecutive lines of YAML.
struct Run<'a> {
    first: Line<'a>,
    margin: usize,
    has_header: bool,
    has_nesting: bool,
}

impl Run<'_> {
    /// The output of `systemctl status` and the like has keys too, but they start with a capital.
    fn is_config(&self) -> bool {
        self.has_header || !self.first.content.starts_with(char::is_uppercase)
    }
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
    let Finder { found, first_text, first_break, saw_yaml, .. } = finder;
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
        first_text: if is_session { first_break } else { first_text }.map(|line| excerpt.span_of(&line)),
        is_session,
        has_document: found.iter().any(|(run, _)| run.has_header || run.has_nesting),
    })
}

/// Whether unfenced text is clearly YAML. A Markdown list can look the same, and name the same components.
pub fn is_more_than_a_list(text: &str) -> bool {
    let content = || lines(text).filter(|line| !line.is_blank());
    let is_flag = |line: Line| line.content.starts_with("- --") && !is_bullet(&line);
    let starts_with_field = content().next().is_some_and(|first| is_field(&first));
    content().any(is_flag) && !content().any(|line| is_bullet(&line))
        || starts_with_field && content().skip(1).any(|line| !line.is_item() || is_flag(line))
        || content().any(|line| is_header(&line))
}

/// Whether the text has a Markdown list, and nothing that makes it clearly YAML.
pub fn is_only_markdown(text: &str) -> bool {
    lines(text).any(|line| is_bullet(&line)) && !is_more_than_a_list(text)
}

#[derive(Default)]
struct Finder<'a> {
    run: Option<Run<'a>>,
    /// Each finished run, with its end.
    found: Vec<(Run<'a>, usize)>,
    first_text: Option<Line<'a>>,
    /// The first text that ends a document.
    first_break: Option<Line<'a>>,
    /// There was text since the last prompt, so the next text is hardly a mistake in a file.
    is_in_prose: bool,
    saw_yaml: bool,
}

impl<'a> Finder<'a> {
    fn take(&mut self, line: Line<'a>, next: Option<&Line>, before: &str) {
        if let Some(run) = self.run.as_mut().filter(|run| line.indent > run.margin) {
            run.has_header |= is_header(&line);
            run.has_nesting = true;
            return;
        }
        let look = look_in_context(&line, next, before);
        if let Some(run) = self.run.as_ref().filter(|run| self.ends(run, &line, look, next, before)) {
            if run.is_config() && look != Look::Terminal {
                self.first_break.get_or_insert(line);
            }
            self.end_run(line.start);
        }
        if self.run.is_none() && look == Look::Yaml {
            self.run = Some(Run { first: line, margin: line.indent, has_header: false, has_nesting: false });
        }
        match &mut self.run {
            Some(run) => {
                run.margin = run.margin.min(line.indent);
                run.has_header |= is_header(&line);
            }
            None if look == Look::Unclear => {}
            // `Networking:` with lines below it is a key with the wrong case.
            None if look == Look::Label && (line.is_item() || continuation(next).is_some()) => {}
            None => {
                self.first_text.get_or_insert(line);
                self.is_in_prose = !is_prompt(line.content);
            }
        }
        self.saw_yaml |= look == Look::Yaml;
    }

    fn ends(&self, run: &Run, line: &Line, look: Look, next: Option<&Line>, before: &str) -> bool {
        let (is_apart, below) = (is_apart(before), continuation(next));
        let is_in_prose = self.is_in_prose;
        match look {
            Look::Terminal => true,
            _ if is_in_prose && is_apart && !run.first.is_item() && is_bullet(line) => true,
            Look::Text if is_in_prose => is_apart || below.is_none_or(|next| next.indent <= run.margin),
            Look::Text if line.content.ends_with(':') => below.is_none() || is_apart && !run.has_header,
            Look::Text => below.is_none() && (is_apart || line.content.starts_with(char::is_uppercase)),
            Look::Label => is_apart && below.is_none(),
            Look::Unclear => is_in_prose && is_apart && below.is_none(),
            // A document can directly follow a bulleted list, or another document and a Markdown heading.
            Look::Yaml => {
                let follows_list = run.first.is_item() && (is_header(line) || is_apart && is_field(line));
                is_in_prose && (follows_list || is_header(line) && run.has_header && follows_heading(before))
            }
        }
    }

    fn end_run(&mut self, end: usize) {
        self.found.extend(self.run.take().filter(Run::is_config).map(|run| (run, end)));
    }
}
