//! Finds values that a command on the node replaces before anything reads them, such as `sed -i s/@@NAME@@/a/`.
//!
//! The command must belong to the same node as the value, edit the file that contains it, match it, and run before
//! kubeadm reads it.

mod edits;
mod scripts;
mod value;
mod yq;

use std::ops::Range;

use scripts::Scripts;
use value::Value;

use super::cloud_init;
use crate::base::{Sources, Span, limits};
use crate::diagnostic::{Problem, Problems};
use crate::installers::host_file::HostFile;
use crate::model::{Checked, NodeSetup};
use crate::syntax::lines::lines;
use crate::syntax::{Excerpt, Node, paste, yaml};

/// A longer value is no word to be replaced, and a longer line is cut to this much on each side of the value.
const LONGEST_VALUE: usize = 200;

pub struct Rewrites {
    nodes: Vec<NodeScripts>,
    steps: usize,
}

/// The scripts of one node, and the parts of the input that become its files.
struct NodeScripts {
    scripts: Scripts,
    /// Each with the paths that it may have.
    files: Vec<(Span, Vec<String>)>,
    /// The documents in those files, if an edit needs them, and their total weight.
    trees: Vec<Node>,
    weight: usize,
}

impl Rewrites {
    pub fn find(sources: &Sources, checked: &[Checked]) -> Self {
        // Whatever is wrong with a file has been reported already.
        let problems = &mut Problems::default();
        let mut setups: Vec<NodeSetup> =
            checked.iter().filter_map(|one| (one.document.kind.node_setup)(&one.document)).collect();
        let mut nodes = Vec::new();
        for file in sources.files() {
            for part in between_fences(file.source.text()) {
                let text = Excerpt::copy(&file.source.text()[part.clone()], file.start + part.start);
                setups.extend(user_data(&text, sources, problems));
                if text.text.contains("<<") && !paste::is_yaml_stream(&text.text) {
                    let node = NodeScripts::of_shell_script(&text, problems);
                    for (span, _) in &node.files {
                        setups.extend(user_data(
                            &Excerpt::copy(sources.text(*span), span.start),
                            sources,
                            problems,
                        ));
                    }
                    nodes.push(node);
                }
            }
        }
        nodes.extend(setups.iter().map(|setup| NodeScripts::of_setup(setup, sources, problems)));
        nodes.retain(|node| node.scripts.edit_anything());
        Self { nodes, steps: 0 }
    }

    /// The program that replaces the value that a problem is about.
    pub fn editor_of(&mut self, problem: &Problem, sources: &Sources) -> Option<&str> {
        // What comes before this lists the values that are allowed.
        let fault = problem.message.rsplit_once(", not `").map_or(0, |(before, _)| before.len());
        let quoted: Vec<&str> = problem.message[fault..]
            .split('`')
            .skip(1)
            .step_by(2)
            .filter(|text| !text.starts_with("--"))
            .collect();
        let mut candidates = vec![line_around(problem.cause, sources)?];
        if problem.cause == problem.span {
            // The value may come from a decoded file or a template. Then only the message has its text.
            candidates.extend(quoted.iter().map(|text| (*text, 0..text.len())));
        }
        self.nodes.iter().find_map(|node| {
            self.steps += 1 + node.files.len() / 64;
            if self.steps > limits::EVALUATION_STEPS {
                return None;
            }
            let containing = node.files.iter().filter(|(span, _)| span.contains(problem.cause));
            let paths: Vec<&str> = containing
                .flat_map(|(_, paths)| paths)
                .map(String::as_str)
                .take(limits::SCRIPT_FILES)
                .collect();
            if paths.is_empty() {
                return None;
            }
            self.steps += node.scripts.weight() + node.weight * (1 + node.scripts.tree_edits());
            if self.steps > limits::EVALUATION_STEPS {
                return None;
            }
            let place = node.trees.iter().find_map(|root| Some((root, scalar_at(root, problem.cause)?)));
            candidates.iter().find_map(|(line, part)| {
                node.scripts.editor_of(&paths, &Value { line, part: part.clone(), quoted: &quoted, place })
            })
        })
    }
}

impl NodeScripts {
    fn new(
        mut scripts: Scripts,
        files: Vec<(Span, Vec<String>)>,
        mut trees: Vec<Node>,
        problems: &mut Problems,
    ) -> Self {
        let bodies = std::mem::take(&mut scripts.bodies);
        if scripts.tree_edits() == 0 {
            return Self { scripts, files, trees: Vec::new(), weight: 0 };
        }
        // A decoded file has no place of its own for each value.
        for body in bodies.iter().filter(|body| body.is_copied()) {
            trees.extend(yaml::parse(body, problems).documents);
        }
        let weight = trees.iter().filter_map(|tree| tree.weight(2 * limits::NESTING)).sum();
        Self { scripts, files, trees, weight }
    }

    fn of_shell_script(script: &Excerpt, problems: &mut Problems) -> Self {
        let mut scripts = Scripts::default();
        scripts.add(script);
        let files = std::mem::take(&mut scripts.here_documents);
        Self::new(scripts, files, Vec::new(), problems)
    }

    fn of_setup(setup: &NodeSetup, sources: &Sources, problems: &mut Problems) -> Self {
        let mut scripts = Scripts::default();
        for command in &setup.commands {
            match command.text() {
                Some(_) => scripts.add(&Excerpt::inside(command, sources)),
                None => {
                    scripts.add_words(command.items().iter().filter_map(Node::text).map(Into::into).collect())
                }
            }
        }
        setup.units.iter().filter_map(Node::text).for_each(|unit| add_unit(&mut scripts, unit, ""));
        let mut files = Vec::new();
        for file in HostFile::all(&setup.files) {
            let content = file.read(sources, problems, false).unwrap_or_default();
            if file.path.contains("/systemd/") {
                add_unit(&mut scripts, &content.text, &file.path);
            } else if content.text.starts_with("#!")
                || file.path.ends_with(".sh")
                || scripts.mention(&file.path)
            {
                scripts.add_separate(&content, &file.path);
            } else {
                scripts.bodies.push(content);
            }
            let content = file.item.get("content");
            files.extend([content.key, content.span].map(|span| (span, vec![file.path.clone()])));
        }
        files.append(&mut scripts.here_documents);
        let mut values = Vec::new();
        setup.config.iter().for_each(|section| collect_values(section, &mut values));
        let paths: Vec<String> = setup.config_paths.iter().map(|path| (*path).to_owned()).collect();
        files
            .extend(values.into_iter().filter(|_| scripts.edit_anything()).map(|span| (span, paths.clone())));
        Self::new(scripts, files, setup.config.clone(), problems)
    }
}

fn scalar_at(node: &Node, span: Span) -> Option<&Node> {
    match node.text() {
        Some(_) => (node.span.contains(span) || node.key == span).then_some(node),
        None => node.children().find_map(|child| scalar_at(child, span)),
    }
}

/// A patched section has values from several places in the input, so its own span does not cover them.
fn collect_values(node: &Node, spans: &mut Vec<Span>) {
    spans.extend(node.text().map(|_| node.span));
    node.children().for_each(|child| collect_values(child, spans));
}

/// Adds the commands of a systemd unit.
fn add_unit(scripts: &mut Scripts, unit: &str, path: &str) {
    for line in unit.replace("\\\n", " ").lines() {
        if let Some(("ExecStart" | "ExecStartPre", command)) = line.trim_start().split_once('=') {
            let command = command.trim_start_matches(['-', '+']).to_owned();
            scripts.add_separate(&Excerpt::standing_for(command, Span::NONE), path);
        }
    }
}

fn user_data(text: &Excerpt, sources: &Sources, problems: &mut Problems) -> Vec<NodeSetup> {
    // This only saves parsing other texts again.
    if !text.text.contains("runcmd") && !text.text.contains("write_files") {
        return Vec::new();
    }
    let roots = yaml::parse(text, problems).documents;
    roots
        .iter()
        .filter(|root| cloud_init::is_user_data(root))
        .map(|root| cloud_init::setup(root, sources))
        .collect()
}

/// Each Markdown fence is a script of its own, and the prose between them must not open a quote.
fn between_fences(text: &str) -> Vec<Range<usize>> {
    let (mut parts, mut start) = (Vec::new(), 0);
    let fences =
        lines(text).filter(|line| line.content.starts_with("```") || line.content.starts_with("~~~"));
    for fence in fences.take(2 * limits::WRAPPED_PIECES) {
        parts.push(start..fence.start);
        start = fence.end();
    }
    parts.push(start..text.len());
    parts
}

/// The line that contains a value, and where the value is in it.
fn line_around<'a>(value: Span, sources: &Sources<'a>) -> Option<(&'a str, Range<usize>)> {
    let file = sources.file_at(value.start)?;
    let (text, start, end) = (file.source.text(), value.start - file.start, value.end - file.start);
    let written =
        text.get(start..end).filter(|written| written.len() <= LONGEST_VALUE && !written.contains('\n'))?;
    let before =
        text[text.floor_char_boundary(start.saturating_sub(LONGEST_VALUE))..start].rsplit('\n').next()?;
    let after = text[end..text.floor_char_boundary(end + LONGEST_VALUE)].split(['\r', '\n']).next()?;
    Some((&text[start - before.len()..end + after.len()], before.len()..before.len() + written.len()))
}
