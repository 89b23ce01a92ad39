//! One command that runs or installs k3s or RKE2, as a document.

use super::kinds::COMMAND;
use super::release::{Distribution, Role};
use crate::base::Span;
use crate::model::Document;
use crate::syntax::{Entry, Node};

pub struct Command {
    pub distribution: Distribution,
    /// The word that names the binary, the image, the install script or the unit.
    pub program: Node,
    /// `server` or `agent`, if it says which.
    pub role: Node,
    pub version: Node,
    pub words: Vec<Node>,
    pub variables: Vec<Entry>,
    /// They are set, but the program does not get them.
    pub lost_variables: Vec<Entry>,
    pub is_excerpt: bool,
    /// It only says which role the machine has, so it means nothing without the machine's files.
    pub is_hint: bool,
}

impl Command {
    pub fn new(distribution: Distribution, program: &Node, variables: Vec<Entry>) -> Self {
        let (role, version) = (Node::MISSING.clone(), Node::MISSING.clone());
        let (program, words, lost_variables) = (program.clone(), Vec::new(), Vec::new());
        Self {
            distribution,
            program,
            role,
            version,
            words,
            variables,
            lost_variables,
            is_excerpt: false,
            is_hint: false,
        }
    }

    /// The command that the install script sets up. `words` are the script's arguments.
    pub fn installed(mut self, words: &[Node]) -> Self {
        let prefix = format!("INSTALL_{}_", self.distribution.program().to_uppercase());
        let all = Node::of_entries(Span::NONE, self.variables.clone());
        let variable = |name: &str| all.get(&[&prefix, name].concat());
        self.version = variable("VERSION").or(variable("CHANNEL")).clone();
        if self.distribution == Distribution::Rke2 {
            // RKE2's script only installs files. It takes no options, and passes on no variables.
            self.lost_variables.extend(self.variables.extract_if(.., |one| !one.name.starts_with(&prefix)));
            return Self { role: variable("TYPE").or(variable("EXEC")).clone(), ..self };
        }
        self.words = [variable("EXEC").items(), words].concat();
        self.role = match self.words.first().and_then(Node::text).and_then(Role::of_command) {
            Some(_) => self.words.remove(0),
            None if self.words.first().is_some_and(Node::is_unknown) => Node::MISSING.clone(),
            None if all.get("K3S_URL").set_text().is_some() => Node::string(Span::NONE, "agent"),
            None => Node::string(Span::NONE, "server"),
        };
        self
    }

    pub fn into_document(self) -> Document {
        let place = self.program.span;
        let span =
            Span::new(place.start, self.words.iter().map(|word| word.span.end).fold(place.end, usize::max));
        let fields = [
            ("distribution", Node::string(Span::NONE, self.distribution.program())),
            ("hint", if self.is_hint { self.program.clone() } else { Node::MISSING.clone() }),
            ("program", self.program),
            ("role", self.role),
            ("version", self.version),
            ("words", Node::list(span, self.words)),
            ("variables", Node::of_entries(Span::NONE, self.variables)),
            ("lost_variables", Node::of_entries(Span::NONE, self.lost_variables)),
        ];
        let root = Node { key: place, ..Node::map(span, fields) };
        Document { is_command_line: true, partial: self.is_excerpt, ..Document::new(&COMMAND, root) }
    }
}
