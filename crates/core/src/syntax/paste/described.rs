//! Rebuilds a Pod from the output of `kubectl describe`, or from a part of it.

use std::ops::Range;

use crate::base::{Component, Span, limits};
use crate::syntax::lines::{Line, is_omission, lines};
use crate::syntax::{Excerpt, Node, shell};

/// Each container is a Pod of its own.
pub struct Container {
    pub pod: Node,
    /// Lines were left out, or the text stops before the mounts.
    pub is_excerpt: bool,
}

/// Returns the containers and the rest of the text, or `None` if it describes none.
pub fn take(excerpt: &Excerpt) -> Option<(Vec<Container>, Excerpt<'static>)> {
    let all: Vec<Line> = lines(&excerpt.text).filter(|line| !line.content.is_empty()).collect();
    let (mut found, mut done) = (Vec::<Range<usize>>::new(), 0);
    for index in 0..all.len() {
        if index >= done && is_container_field(&all[index]) {
            let block = siblings(&all, index, done);
            done = block.end;
            found.extend(is_container(&all[block.clone()]).then_some(block));
        }
    }
    if found.is_empty() {
        return None;
    }
    let mut containers = Vec::new();
    let mut volumes = Node::MISSING.clone();
    // A Pod's volumes come after its containers.
    for (index, block) in found.iter().enumerate().rev() {
        let after = &all[block.end..found.get(index + 1).map_or(all.len(), |next| next.start)];
        if let Some(own) = Field::find(after, "Volumes") {
            volumes = host_paths(excerpt, &own);
        }
        containers.push(container(excerpt, &all[block.clone()], &volumes));
    }
    containers.reverse();
    let taken: Vec<_> = found.iter().map(|block| all[block.start].start..all[block.end - 1].end()).collect();
    Some((containers, excerpt.without(&taken)))
}

/// A line such as `Image:  nginx`, with the lines that are indented below it.
struct Field<'a> {
    line: Line<'a>,
    value: &'a str,
    below: &'a [Line<'a>],
}

impl<'a> Field<'a> {
    fn at(lines: &'a [Line<'a>], index: usize) -> Self {
        let (line, rest) = (lines[index], &lines[index + 1..]);
        let count =
            rest.iter().take_while(|below| below.indent > line.indent || is_omission(below.content)).count();
        Self {
            line,
            value: line.content.split_once(':').map_or("", |(_, value)| value.trim()),
            below: &rest[..count],
        }
    }

    fn find(lines: &'a [Line<'a>], name: &str) -> Option<Self> {
        lines.iter().position(|line| name_of(line) == Some(name)).map(|index| Self::at(lines, index))
    }

    fn text(&self, excerpt: &Excerpt) -> Node {
        let end = self.line.content_range().end;
        Node::string(excerpt.span(end - self.value.len(), end), self.value)
    }

    fn items(&self) -> impl Iterator<Item = &Line<'a>> {
        self.below.iter().filter(|line| !is_omission(line.content))
    }
}

fn name_of<'a>(line: &Line<'a>) -> Option<&'a str> {
    let (name, _) = line.content.split_once(':')?;
    (name.starts_with(char::is_uppercase) && name.split(' ').count() <= 3).then_some(name)
}

fn is_container_field(line: &Line) -> bool {
    !line.is_in_block
        && matches!(name_of(line), Some("Container ID" | "Host Port" | "Host Ports" | "Command" | "Args"))
}

/// The fields around this one at the same depth, with all that is below them.
fn siblings(all: &[Line], index: usize, earliest: usize) -> Range<usize> {
    let depth = all[index].indent;
    let is_sibling = |line: &&Line| line.indent == depth && name_of(line).is_some();
    let before = all[earliest..index].iter().rev().take_while(is_sibling).count();
    let is_inside = |line: &&Line| line.indent > depth || is_sibling(line) || is_omission(line.content);
    index - before..index + all[index..].iter().take_while(is_inside).count()
}

fn is_container(block: &[Line]) -> bool {
    let program = Field::find(block, "Command").and_then(|command| command.below.first());
    let is_program = |line: &Line| !line.content.contains(' ') && Component::run_by(line.content).is_some();
    let has = |name| Field::find(block, name).is_some();
    // Other formats have an `Image` and a `Command` too.
    program.is_some_and(is_program)
        || has("Image") && ["Container ID", "State", "Mounts", "Host Port"].into_iter().any(has)
}

fn container(excerpt: &Excerpt, block: &[Line], volumes: &Node) -> Container {
    let span = excerpt.span(block[0].content_range().start, block[block.len() - 1].content_range().end);
    let field = |name| Field::find(block, name);
    let keyed = |field: &Field, node: Node| Node { key: excerpt.span_of(&field.line), ..node };
    let mut entries = Vec::new();
    entries.extend(field("Image").map(|image| ("image", image.text(excerpt))));
    let mut follows_shell = false;
    for (name, key) in [("Command", "command"), ("Args", "args")] {
        if let Some(field) = field(name) {
            entries.push((key, keyed(&field, Node::list(span, words(excerpt, &field, &mut follows_shell)))));
        }
    }
    for (name, key) in
        [("Liveness", "livenessProbe"), ("Readiness", "readinessProbe"), ("Startup", "startupProbe")]
    {
        entries
            .extend(field(name).and_then(|field| Some((key, keyed(&field, http_probe(excerpt, &field)?)))));
    }
    let mounts = field("Mounts");
    if let Some(mounts) = &mounts {
        let items = mounts.items().filter_map(|line| mount(excerpt, line)).collect();
        entries.push(("volumeMounts", keyed(mounts, Node::list(span, items))));
    }
    let place = excerpt.span_of(&field("Command").map_or(block[0], |command| command.line));
    let container = Node { key: place, ..Node::map(span, entries) };
    let spec =
        Node::map(span, [("containers", Node::list(span, vec![container])), ("volumes", volumes.clone())]);
    let header = [("apiVersion", Node::string(place, "v1")), ("kind", Node::string(place, "Pod"))];
    Container {
        pod: Node::map(span, header.into_iter().chain([("spec", spec)])),
        is_excerpt: mounts.is_none() || block.iter().any(|line| is_omission(line.content)),
    }
}

/// Each line is one item, except that all the lines after a shell's `-c` are its script.
fn words(excerpt: &Excerpt, field: &Field, follows_shell: &mut bool) -> Vec<Node> {
    let mut words = Vec::new();
    for line in field.items() {
        if std::mem::take(follows_shell) {
            let script = excerpt.part(line.start..field.below[field.below.len() - 1].end());
            let commands = shell::find(&script, limits::NODES).unwrap_or_default();
            words.extend(commands.into_iter().take(1).flat_map(|command| command.words));
            break;
        }
        *follows_shell = matches!(line.content, "-c" | "-ec" | "-xc");
        if !*follows_shell {
            words.push(Node::string(excerpt.span_of(line), line.content));
        }
    }
    words
}

/// Reads `http-get https://10.0.0.1:6443/livez delay=10s`. The output never shows a probe's headers.
fn http_probe(excerpt: &Excerpt, field: &Field) -> Option<Node> {
    let url = field.value.strip_prefix("http-get ")?.split(' ').next()?;
    let (_, address) = url.split_once("://")?;
    let (span, path) = (field.text(excerpt).span, address.find('/').map_or("/", |at| &address[at..]));
    Some(Node::map(span, [("httpGet", Node::map(span, [("path", Node::string(span, path))]))]))
}

/// Reads `/etc/ssl/certs from ca-certs (ro)`.
fn mount(excerpt: &Excerpt, line: &Line) -> Option<Node> {
    let (path, rest) = line.content.rsplit_once(" from ")?;
    let (span, name) = (excerpt.span_of(line), rest.split(' ').next()?);
    Some(Node::map(span, [("name", Node::string(span, name)), ("mountPath", Node::string(span, path))]))
}

fn host_paths(excerpt: &Excerpt, volumes: &Field) -> Node {
    let depth = volumes.below.first().map(|line| line.indent);
    let volume = |(index, line): (usize, &Line)| {
        let name = line.content.strip_suffix(':').filter(|_| Some(line.indent) == depth)?;
        let path = Field::find(Field::at(volumes.below, index).below, "Path")?.text(excerpt);
        let span = excerpt.span_of(line);
        Some(Node::map(
            span,
            [("name", Node::string(span, name)), ("hostPath", Node::map(span, [("path", path)]))],
        ))
    };
    Node::list(Span::NONE, volumes.below.iter().enumerate().filter_map(volume).collect())
}
