//! What the scripts of one node do to files.

use std::collections::HashMap;

use super::edits::{Edit, Editor};
use super::value::Value;
use crate::base::{Span, limits};
use crate::syntax::Excerpt;
use crate::syntax::script::{self, Command, Pipeline};

const SHELLS: [&str; 5] = ["sh", "bash", "dash", "su", "ssh"];
/// How deep `sh -c` and here-documents are followed.
const NESTING: usize = 3;
/// Each edit keeps a copy of the paths that kubeadm has read.
const LONGEST_PATH: usize = 256;

#[derive(Default)]
pub struct Scripts {
    /// Each with the config files that it comes too late for.
    editors: Vec<(Editor, Vec<String>)>,
    /// Pairs of a file, and one that is made from it.
    copies: Vec<(String, String)>,
    /// Each here-document, with the files that it is written to.
    pub here_documents: Vec<(Span, Vec<String>)>,
    /// The texts of the here-documents, and of the node's other files.
    pub bodies: Vec<Excerpt<'static>>,
    /// Every word, to tell which files are run, with how many of `consumed` come before it first appears.
    words: HashMap<String, usize>,
    /// The config files that kubeadm has read by now.
    consumed: Vec<String>,
    /// How many of `consumed` come before each open `{`. A function may be called at any later time.
    blocks: Vec<usize>,
    edits: usize,
}

/// Stands for the text of a here-document, where a command takes it as its input.
fn here_document_name(span: Span) -> String {
    format!("/<<{}", span.start)
}

impl Scripts {
    pub fn add(&mut self, script: &Excerpt) {
        self.add_nested(script, NESTING);
    }

    /// Adds a script that starts where a command first names its path, or else before every command.
    pub fn add_separate(&mut self, script: &Excerpt, path: &str) {
        let all = self.consumed.clone();
        self.consumed.truncate(self.words.get(path).copied().unwrap_or(0));
        self.add(script);
        self.consumed = all;
    }

    /// Adds a command that no shell reads.
    pub fn add_words(&mut self, words: Vec<String>) {
        self.add_pipeline(&vec![Command { words, ..Command::default() }], &Excerpt::default(), NESTING);
    }

    pub fn mention(&self, path: &str) -> bool {
        self.words.contains_key(path)
    }

    pub fn edit_anything(&self) -> bool {
        self.edits > 0
    }

    /// How many edits select a value by its path.
    pub fn tree_edits(&self) -> usize {
        let edits = self.editors.iter().flat_map(|(editor, _)| &editor.edits);
        edits.filter(|edit| matches!(edit, Edit::OfTree(_))).count()
    }

    /// The program that changes a value in time, in a file that has one of these paths.
    pub fn editor_of(&self, paths: &[&str], value: &Value) -> Option<&str> {
        let mut paths = paths.to_vec();
        for (from, to) in &self.copies {
            if paths.iter().any(|path| may_name(from, path)) {
                paths.push(to);
            }
        }
        let edits_file = |editor: &&Editor| {
            editor
                .files
                .iter()
                .any(|file| paths.iter().any(|path| may_name(file, path) || may_name(path, file)))
        };
        let is_own = |config: &String| paths.iter().any(|path| is_same_file(config, path));
        let in_time = self.editors.iter().filter(|(_, missed)| !missed.iter().any(is_own));
        let mut editors = in_time.map(|(editor, _)| editor).filter(edits_file);
        let found = editors.find(|editor| editor.edits.iter().any(|edit| edit.changes(value)))?;
        Some(&found.program)
    }

    /// A measure of the work that one call of `editor_of` takes.
    pub fn weight(&self) -> usize {
        let files = self.copies.len()
            + self.editors.iter().map(|(editor, missed)| editor.files.len() + missed.len()).sum::<usize>();
        1 + 256 * self.edits + files * (1 + self.copies.len()) / 8
    }

    fn add_nested(&mut self, script: &Excerpt, depth: usize) {
        let Some(depth) = depth.checked_sub(1) else { return };
        for pipeline in script::parse(&script.text, limits::SCRIPT_WORDS) {
            self.add_pipeline(&pipeline, script, depth);
        }
    }

    fn add_pipeline(&mut self, pipeline: &Pipeline, script: &Excerpt, depth: usize) {
        let outputs: Vec<String> = pipeline.iter().flat_map(outputs_of).take(limits::SCRIPT_FILES).collect();
        let feeds_kubeadm = pipeline.iter().any(|command| command.runs(&["kubeadm"]).is_some());
        let mut inputs = Vec::new();
        for command in pipeline {
            for word in &command.words {
                self.words.entry(word.clone()).or_insert(self.consumed.len());
            }
            self.follow_blocks(command);
            inputs.extend(command.inputs.iter().cloned().chain(operands(command, &["cat"])));
            let shell = command.runs(&SHELLS);
            if let Some(range) = command.here_document.clone() {
                let span = script.span(range.start, range.end);
                inputs.push(here_document_name(span));
                self.here_documents
                    .push((span, outputs.iter().cloned().chain([here_document_name(span)]).collect()));
                let is_script = script.text[range.clone()].starts_with("#!")
                    || outputs.iter().any(|file| file.ends_with(".sh"));
                let (body, consumed) = (script.part(range), self.consumed.len());
                if shell.is_some() || is_script {
                    self.add_nested(&body, depth);
                }
                if shell.is_none() {
                    // A script that is only written here runs later.
                    self.consumed.truncate(consumed);
                }
                self.bodies.push(body);
            } else if let Some((_, [.., inline])) = shell {
                self.add_nested(
                    &Excerpt::standing_for(inline.clone(), script.span(0, script.text.len())),
                    depth,
                );
            }
            inputs.truncate(limits::SCRIPT_FILES);
            if let [.., from, to] = &operands(command, &["cp", "mv", "install"])[..] {
                self.copies.push((from.clone(), to.clone()));
            }
            if let Some(mut editor) = Editor::of(command, limits::SCRIPT_EDITS - self.edits) {
                if editor.files.is_empty() {
                    // Without a file, an edit in place gets its files from `xargs`.
                    editor.files = if editor.is_in_place { vec!["*".to_owned()] } else { inputs.clone() };
                }
                if !editor.edits.is_empty() && (editor.is_in_place || !outputs.is_empty() || feeds_kubeadm) {
                    self.edits += editor.edits.len();
                    self.editors.push((editor, self.consumed.clone()));
                }
            }
            if let Some(config) = config_of(command) {
                self.consume(config);
            }
        }
        self.copies.extend(inputs.into_iter().zip(outputs));
    }

    fn follow_blocks(&mut self, command: &Command) {
        let (first, last) = (command.words.first(), command.words.last());
        if [first, last].into_iter().flatten().any(|word| word == "{") {
            self.blocks.push(self.consumed.len());
        } else if first.is_some_and(|word| word == "}")
            && let Some(before) = self.blocks.pop()
        {
            self.consumed.truncate(before);
        }
    }

    /// An edit between two runs of kubeadm is in time, because the first may be in another branch.
    fn consume(&mut self, config: &str) {
        self.editors.iter_mut().for_each(|(_, missed)| missed.retain(|file| file != config));
        if self.consumed.len() < limits::SCRIPT_FILES {
            self.consumed.push(config.to_owned());
        }
    }
}

/// The config file of a whole `kubeadm init` or `kubeadm join`.
fn config_of(command: &Command) -> Option<&str> {
    let (_, arguments) = command.runs(&["kubeadm"])?;
    let has = |word: &str| arguments.iter().any(|argument| argument == word);
    if !(has("init") || has("join")) || has("phase") || has("--dry-run") {
        return None;
    }
    let mut from_flag = arguments.iter().skip_while(|argument| !argument.starts_with("--config"));
    let config =
        from_flag.next()?.strip_prefix("--config=").or_else(|| from_flag.next().map(String::as_str))?;
    (config.len() <= LONGEST_PATH).then(|| config.trim_start_matches("./"))
}

/// Unlike `may_name`, this takes a variable to stand only for itself.
fn is_same_file(one: &str, other: &str) -> bool {
    one == other
        || !one.contains('$') && !other.contains('$') && (may_name(one, other) || may_name(other, one))
}

fn outputs_of(command: &Command) -> impl Iterator<Item = String> {
    let files = command.outputs.iter().cloned().chain(operands(command, &["tee", "sponge"]));
    files.filter(|file| !file.starts_with("/dev/"))
}

fn operands(command: &Command, programs: &[&str]) -> Vec<String> {
    let arguments = command.runs(programs).map_or(&[][..], |(_, arguments)| arguments);
    arguments.iter().filter(|argument| !argument.starts_with('-')).cloned().collect()
}

/// Whether a word can name a path. The word may be relative, or have a part that is filled in later.
fn may_name(word: &str, path: &str) -> bool {
    let word = word.trim_start_matches("./");
    let Some(open) = word.find(['*', '?', '[', '{', '$', '~']) else {
        let is_relative = |folder: &str| folder.is_empty() || folder.ends_with('/') && !word.starts_with('/');
        return path.strip_suffix(word).is_some_and(is_relative);
    };
    let last_variable = word.rfind('$').map_or(0, |at| {
        at + 1
            + word[at + 1..].bytes().take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'_').count()
    });
    let close =
        word.rfind(['*', '?', ']', '}', ')', '~']).map_or(0, |at| at + 1).max(last_variable).max(open + 1);
    (!word.starts_with('/') || path.starts_with(&word[..open])) && path.ends_with(&word[close..])
}
