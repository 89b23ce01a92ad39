//! Turns a Jinja template into one of its possible outputs: each `if` takes its first branch, each loop runs once,
//! and each expression stays as a placeholder.

use std::collections::BTreeMap;
use std::ops::Range;

use super::Excerpt;
use crate::base::{Span, limits};

const EXTENSION: &str = ".j2";
/// How far the end of a statement is looked for on its own line.
const LONGEST_LINE: usize = 2000;

#[derive(Default)]
pub struct Flattened {
    pub text: Excerpt<'static>,
    /// In order, and without overlaps.
    pub conditional: Vec<Conditional>,
    /// The statements whose output is missing from `text`, each with a noun phrase for it.
    pub left_out: Vec<(Span, &'static str)>,
    pub has_statements: bool,
}

/// Text that only some outputs have.
#[derive(Clone, Copy)]
pub struct Conditional {
    pub span: Span,
    pub depends_on_version: bool,
}

/// A statement that has not ended yet.
#[derive(Clone, Copy, Default)]
struct Block {
    is_hidden: bool,
    is_conditional: bool,
    depends_on_version: bool,
}

struct Tag<'a> {
    range: Range<usize>,
    /// `%` for a statement, `{` for an expression and `#` for a comment.
    mark: u8,
    content: &'a str,
}

pub fn is_template(name: &str) -> bool {
    name.ends_with(EXTENSION)
}

/// The name of the file that a template produces. Any other name is returned as it is.
pub fn output_name(name: &str) -> &str {
    name.strip_suffix(EXTENSION).unwrap_or(name)
}

/// The text without Jinja's comments. Their line breaks stay.
pub fn without_comments(text: &str) -> String {
    let (mut kept, mut done) = (String::new(), 0);
    while let Some(tag) = next_tag(text, done) {
        kept += &text[done..tag.range.start];
        done = tag.range.end;
        kept.extend(text[tag.range].chars().filter(|next| tag.mark != b'#' || *next == '\n'));
    }
    kept + &text[done..]
}

/// An expression that is only the name of one of the `variables` gets its value.
pub fn flatten(template: &Excerpt, variables: &BTreeMap<String, String>) -> Flattened {
    let text = &*template.text;
    let (mut flat, mut blocks, mut done) = (Flattened::default(), Vec::<Block>::new(), 0);
    while let Some(tag) = next_tag(text, done) {
        let block = blocks.last().copied().unwrap_or_default();
        let span = template.span(tag.range.start, tag.range.end);
        let before = text[done..tag.range.start].trim_end_matches([' ', '\t']);
        let starts_line = done + before.len() == 0 || text[..done + before.len()].ends_with('\n');
        let ends_line = text[tag.range.end..].trim_start_matches([' ', '\t']).starts_with(['\r', '\n']);
        let is_alone = tag.mark != b'{' && starts_line && ends_line;
        flat.copy(template, done..if is_alone { done + before.len() } else { tag.range.start }, block);
        done = tag.range.end;
        // Ansible also removes the line break after such a tag.
        if is_alone {
            done += text[done..].find('\n').map_or(0, |at| at + 1);
        }
        flat.has_statements |= tag.mark == b'%';

        match (tag.mark, tag.keyword()) {
            (b'#', _) => {}
            (b'{', _) => match variables.get(tag.content) {
                Some(value) if !block.is_hidden && flat.text.text.len() < limits::INPUT_BYTES => {
                    flat.text.push(value, span, false)
                }
                _ => flat.copy(template, tag.range, block),
            },
            (_, "raw") => {
                let mut later = std::iter::successors(next_statement(text, done), |tag| {
                    next_statement(text, tag.range.end)
                });
                let end = later.find(|tag| tag.keyword() == "endraw");
                let end = end.map_or(text.len()..text.len(), |tag| tag.range);
                flat.copy(template, done..end.start, block);
                done = end.end;
            }
            _ if tag.opens_block() => match end_on_same_line(text, &tag).filter(|_| !starts_line) {
                Some(end) => {
                    if !block.is_hidden {
                        flat.text.push("{{ ... }}", template.span(tag.range.start, end), false);
                    }
                    done = end;
                }
                None => blocks.push(block.inside(&tag)),
            },
            (_, "elif" | "else") => {
                flat.leave_out(span, "a later branch of a Jinja `if`", block);
                blocks.last_mut().into_iter().for_each(|block| block.is_hidden = true);
            }
            (_, "include" | "extends") => flat.leave_out(span, "a template that Jinja includes", block),
            (_, keyword) if keyword.starts_with("end") => _ = blocks.pop(),
            _ => {}
        }
    }
    flat.copy(template, done..text.len(), blocks.last().copied().unwrap_or_default());
    // Like a file for cloud-init, it gets its values before its consumer reads it.
    flat.text.is_inner = true;
    flat
}

impl Flattened {
    fn copy(&mut self, template: &Excerpt, range: Range<usize>, block: Block) {
        if block.is_hidden || range.is_empty() {
            return;
        }
        if block.is_conditional {
            let span = template.span(range.start, range.end);
            self.conditional.push(Conditional { span, depends_on_version: block.depends_on_version });
        }
        self.text.append(template, range);
    }

    fn leave_out(&mut self, span: Span, what: &'static str, block: Block) {
        self.left_out.extend((!block.is_hidden).then_some((span, what)));
    }
}

impl Block {
    fn inside(self, tag: &Tag) -> Self {
        let keyword = tag.keyword();
        Self {
            is_hidden: self.is_hidden || matches!(keyword, "macro" | "call" | "set"),
            is_conditional: self.is_conditional || matches!(keyword, "if" | "for"),
            depends_on_version: self.depends_on_version || tag.mentions_version(),
        }
    }
}

impl Tag<'_> {
    fn keyword(&self) -> &str {
        self.content.split(|next: char| !next.is_ascii_alphabetic()).next().unwrap_or_default()
    }

    /// As in `kube_version` and `kubeVersion`, but not `conversion`.
    fn mentions_version(&self) -> bool {
        let mut words = self.content.split(|next: char| !next.is_ascii_alphabetic());
        words.any(|word| word.to_ascii_lowercase().starts_with("version") || word.contains("Version"))
    }

    fn opens_block(&self) -> bool {
        self.mark == b'%'
            && match self.keyword() {
                "set" => !self.content.contains('='),
                keyword => matches!(keyword, "if" | "for" | "macro" | "call" | "filter" | "block" | "with"),
            }
    }
}

/// A tag that is never closed ends the search, which keeps it linear.
fn next_tag(text: &str, from: usize) -> Option<Tag<'_>> {
    let mut braces = memchr::memchr_iter(b'{', &text.as_bytes()[from..]).map(|at| from + at);
    tag_at(text, braces.find(|at| matches!(text.as_bytes().get(at + 1), Some(b'%' | b'{' | b'#')))?)
}

fn next_statement(text: &str, from: usize) -> Option<Tag<'_>> {
    tag_at(text, from + text[from..].find("{%")?)
}

fn tag_at(text: &str, start: usize) -> Option<Tag<'_>> {
    let mark = text.as_bytes()[start + 1];
    let closing = match mark {
        b'%' => "%}",
        b'#' => "#}",
        _ => "}}",
    };
    let (content, _) = text[start + 2..].split_once(closing)?;
    let range = start..start + content.len() + 4;
    Some(Tag { range, mark, content: content.trim_matches(['-', '+']).trim() })
}

/// Where a block ends, if that is on the line where it opens.
fn end_on_same_line(text: &str, opening: &Tag) -> Option<usize> {
    let near = &text[..text.floor_char_boundary(opening.range.end + LONGEST_LINE)];
    let line = &near[..opening.range.end
        + near[opening.range.end..].find('\n').unwrap_or(near.len() - opening.range.end)];
    let (mut depth, mut end) = (1, opening.range.end);
    while depth > 0 {
        let tag = next_statement(line, end)?;
        depth += i32::from(tag.opens_block()) - i32::from(tag.keyword().starts_with("end"));
        end = tag.range.end;
    }
    Some(end)
}
