//! Finds the variables that contain a component's flags, in environment files, systemd units and scripts.

use std::ops::Range;

use super::lines::lines;
use super::{Excerpt, Node, placeholder, shell};
use crate::base::{Component, Span};

const PREFIXES: [(&str, Component); 8] = [
    ("KUBELET_", Component::Kubelet),
    ("KUBE_API_", Component::ApiServer),
    ("KUBE_APISERVER_", Component::ApiServer),
    ("KUBE_CONTROLLER_MANAGER_", Component::ControllerManager),
    ("KUBE_SCHEDULER_", Component::Scheduler),
    ("KUBE_PROXY_", Component::Proxy),
    ("KUBEPROXY_", Component::Proxy),
    ("ETCD_", Component::Etcd),
];

pub struct Assignment {
    pub name: String,
    pub name_span: Span,
    pub words: Vec<Node>,
    pub form: Form,
    /// Flags after an `Environment=` without quotes, which systemd does not take as part of the value.
    pub stray: Option<Span>,
    /// A comment after the value in what may be an environment file, where systemd takes it as part of the value.
    pub comment: Option<Span>,
}

/// In ascending order of precedence.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Form {
    /// `Environment=` in a unit.
    Unit,
    /// An indented or echoed assignment, which a script may or may not reach.
    Script,
    /// A line of an environment file.
    File,
}

impl Assignment {
    /// The component that the variable is named after.
    pub fn component(&self) -> Option<Component> {
        PREFIXES.iter().find(|(prefix, _)| self.name.starts_with(prefix)).map(|(_, component)| *component)
    }
}

/// Whether a variable's name says that it contains flags.
pub fn names_flags(name: &str) -> bool {
    ["ARGS", "OPTS", "OPTIONS", "FLAGS"].iter().any(|end| name.rsplit('_').next() == Some(end))
}

/// The name in a word that is only `$NAME` or `${NAME}`.
pub fn reference(word: &str) -> Option<&str> {
    let name = word.strip_prefix('$')?;
    let name = name.strip_prefix('{').and_then(|name| name.strip_suffix('}')).unwrap_or(name);
    (!name.is_empty() && name.chars().all(is_name_part)).then_some(name)
}

/// The variables that any part of these words refers to.
pub fn names_in(words: &[Node]) -> impl Iterator<Item = &str> {
    let after_dollars = words.iter().flat_map(|word| word.text_or("").split('$').skip(1));
    after_dollars.filter_map(|rest| rest.trim_start_matches('{').split(|next| !is_name_part(next)).next())
}

/// Returns the assignments and the rest of the text, or `None` if they have more than `most_words` words.
pub fn take(excerpt: &Excerpt, mut most_words: usize) -> Option<(Vec<Assignment>, Excerpt<'static>)> {
    let text = &*excerpt.text;
    let (mut found, mut taken, mut done) = (Vec::new(), Vec::new(), 0);
    let first = lines(text)
        .find(|line| line.content.starts_with(|first: char| first.is_alphabetic() || first == '['));
    let margin = first.map_or(0, |line| line.indent);
    let is_script = text.trim_start().starts_with("#!");
    for line in lines(text) {
        if line.start < done || line.is_blank() {
            continue;
        }
        let Range { start, end } = line.content_range();
        let content = without_lead_in(line.content);
        let start = start.max(end - content.len());
        let before = found.len();
        if let Some(rest) = content.strip_prefix("Environment=") {
            done = end - rest.len();
            found.extend(in_unit(excerpt, &mut done, most_words));
        } else if let Some(rest) = content.strip_prefix("echo ") {
            done = end - rest.trim_start().len();
            let echoed = value(excerpt, &mut done, Extent::Word);
            found.extend(assignment(&echoed, &mut 0, Form::Script, most_words));
        } else {
            done = start;
            let form = if start <= line.start + margin { Form::File } else { Form::Script };
            let is_for_shell = is_script || line.indent > margin || line.content.starts_with("export ");
            let one = assignment(excerpt, &mut done, form, most_words);
            let comment = comment_at(excerpt, done).filter(|_| !is_for_shell);
            found.extend(one.map(|one| Assignment { comment, ..one }));
        }
        if found.len() > before {
            most_words =
                most_words.checked_sub(found[before..].iter().map(|one| 1 + one.words.len()).sum())?;
            taken.push(line.start..done.max(end));
        }
    }
    Some((found, excerpt.without(&taken)))
}

fn comment_at(excerpt: &Excerpt, at: usize) -> Option<Span> {
    let rest = excerpt.text[at..].lines().next()?;
    let comment = rest.trim_start();
    comment.starts_with('#').then(|| excerpt.span(at + rest.len() - comment.len(), at + rest.len()))
}

/// Strips a prompt, `export`, or the file name that `grep` prints.
fn without_lead_in(content: &str) -> &str {
    let after_prompt =
        content.split_once(" echo ").filter(|(lead, _)| lead.ends_with(['$', '#']) || *lead == "sudo");
    let content = after_prompt.map_or(content, |(lead, _)| &content[lead.len() + 1..]);
    let after_path = content.split_once(':').filter(|(path, _)| path.starts_with('/') && !path.contains(' '));
    let content = after_path.map_or(content, |(_, rest)| rest);
    content.strip_prefix("export ").unwrap_or(content)
}

fn is_name_part(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

/// Reads `NAME=value`, if the value is flags.
fn assignment(excerpt: &Excerpt, at: &mut usize, form: Form, most_words: usize) -> Option<Assignment> {
    let rest = &excerpt.text[*at..];
    let name = &rest[..rest.len() - rest.trim_start_matches(is_name_part).len()];
    let after = rest[name.len()..].strip_prefix('=').filter(|_| name.starts_with(char::is_uppercase))?;
    if !names_flags(name) && !after.trim_start_matches(['"', '\'', ' ']).starts_with("--") {
        return None;
    }
    let name_span = excerpt.span(*at, *at + name.len());
    *at += name.len() + 1;
    let value = match form {
        Form::Unit => excerpt.part(*at..excerpt.text.len()),
        _ => value(excerpt, at, Extent::Line),
    };
    let words = shell::words(&value, most_words);
    Some(Assignment { name: name.to_owned(), name_span, words, form, stray: None, comment: None })
}

/// `Environment=` takes several assignments, each of which is one word.
fn in_unit(excerpt: &Excerpt, at: &mut usize, most_words: usize) -> Vec<Assignment> {
    let (text, mut found) = (&*excerpt.text, Vec::<Assignment>::new());
    while found.len() <= most_words {
        let rest = text[*at..].trim_start_matches([' ', '\t', '\r']);
        *at = text.len() - after_continuation(rest).unwrap_or(rest).len();
        if after_continuation(rest).is_some() {
            continue;
        }
        if rest.is_empty() || rest.starts_with(['\n', '#']) {
            break;
        }
        let start = *at;
        let word = value(excerpt, at, Extent::Word);
        match found.last_mut() {
            Some(last) if word.text.starts_with("--") => {
                _ = last.stray.get_or_insert(excerpt.span(start, *at))
            }
            _ => found.extend(assignment(&word, &mut 0, Form::Unit, most_words)),
        }
    }
    found
}

fn after_continuation(text: &str) -> Option<&str> {
    text.strip_prefix('\\')?.trim_start_matches([' ', '\r']).strip_prefix('\n')
}

/// Reads one word of an assignment without its quotes, which may span lines.
pub fn word(excerpt: &Excerpt, at: &mut usize) -> Excerpt<'static> {
    value(excerpt, at, Extent::Word)
}

/// Whether the text starts like `NAME="`.
pub fn starts_quoted_value(text: &str) -> bool {
    let after = text.trim_start_matches(is_name_part);
    text.starts_with(char::is_uppercase)
        && (after.starts_with("=\"") || after.starts_with("='"))
        && !text.starts_with("ExecStart")
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Extent {
    Word,
    /// An environment file takes the rest of the line, with any quotes in the middle of it.
    Line,
}

/// Reads a value without its quotes or a comment after it.
fn value(excerpt: &Excerpt, at: &mut usize, extent: Extent) -> Excerpt<'static> {
    let text = &*excerpt.text;
    let (mut value, mut quote, start) = (Excerpt::default(), None, *at);
    let is_word = extent == Extent::Word;
    let ends = |next: char| next == '\n' || is_word && matches!(next, ' ' | '\t' | '\r');
    let may_quote = |at: usize| at == start || is_word || text[..at].ends_with(['"', '\'']);
    while let Some(next) = text[*at..].chars().next() {
        let (rest, mut kept) = (&text[*at..], *at..*at + next.len_utf8());
        *at = kept.end;
        if let Some(after) = after_continuation(rest) {
            *at = text.len() - after.len();
            value.push(if is_word { " " } else { "" }, excerpt.span(kept.start, *at), false);
            continue;
        }
        match quote {
            Some(open) if next == open => {
                quote = None;
                // What follows the closing quote in a script is another command.
                let after = rest[1..].trim_start_matches(' ');
                if !is_word
                    && (after.starts_with(';')
                        || after.len() < rest.len() - 1 && !after.starts_with(['-', '"']))
                {
                    break;
                }
                continue;
            }
            Some('"') if rest.starts_with("\\\"") || rest.starts_with("\\\\") || rest.starts_with("\\$") => {
                (kept, *at) = (*at..*at + 1, *at + 1);
            }
            Some(_) if next == '\n' && !continues_quote(&rest[1..]) => quote = None,
            Some(_) => {}
            None if matches!(next, '"' | '\'') && may_quote(kept.start) => {
                quote = Some(next);
                continue;
            }
            None => {}
        }
        let starts_comment = matches!(rest.as_bytes(), [b' ' | b'\t', b'#', ..])
            && !placeholder::starts_like_comment(&rest[1..]);
        if quote.is_none() && (ends(next) || starts_comment) {
            *at = kept.start;
            break;
        }
        value.append(excerpt, kept);
    }
    value
}

/// A quote that is never closed must not swallow the lines after the value.
fn continues_quote(below: &str) -> bool {
    below.trim_start_matches([' ', '\t']).starts_with(['-', '$', '"', '\'', '\r', '\n'])
}
