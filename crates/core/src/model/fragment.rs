//! Text without a header, and the clues by which an installer recognises it as its own.

use indoc::indoc;

use super::{Document, Kind, ReadAs};
use crate::base::Component;
use crate::catalog::{self, Program};
use crate::diagnostic::{Code, Explanation, Problems};
use crate::syntax::Node;

#[derive(Clone)]
pub struct Fragment {
    pub root: Node,
    pub read_as: Option<ReadAs>,
}

pub struct Clues {
    /// The kind to use for each `ReadAs` choice.
    pub choices: &'static [(ReadAs, &'static Kind)],
    /// Paths that identify a kind. The first kind with a path in the text wins.
    pub paths: &'static [(&'static Kind, &'static [&'static str])],
    /// How confident a match on one of those paths is.
    pub confidence: Confidence,
    /// The keys that flags are written under.
    pub args_keys: &'static [&'static str],
}

/// The most confident match wins. In a tie, the first one does.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Confidence {
    /// A whole document that other programs could have too. It counts only next to a surer one of its installer.
    Doubtful,
    Possible,
    /// Other formats contain these fields too.
    Likely,
    Certain,
    /// The user chose this format.
    Chosen,
    /// This is a whole document of a kind that has no header.
    Whole,
}

pub struct Match {
    pub confidence: Confidence,
    /// More than one if several documents were pasted as one.
    pub parts: Vec<(&'static Kind, Node)>,
    /// The component that the flags belong to, if their section is not shown.
    pub component: Option<Component>,
}

impl Fragment {
    /// Wraps a bare list in the key that it belongs under.
    pub fn under(&self, key: &str) -> Self {
        Self { root: Node::map(self.root.key, [(key, self.root.clone())]), ..*self }
    }

    pub fn first_item(&self) -> &Node {
        self.root.items().first().unwrap_or(Node::MISSING)
    }

    pub fn matching(&self, clues: &Clues) -> Option<Match> {
        let chosen =
            clues.choices.iter().find(|(choice, _)| Some(*choice) == self.read_as && self.root.is_map());
        let (kind, confidence) = match chosen {
            Some((_, kind)) => (*kind, Confidence::Chosen),
            None => (clues.paths.iter().find(|(_, paths)| self.root.has_any(paths))?.0, clues.confidence),
        };
        Some(self.as_part_of(kind, confidence, clues.args_keys))
    }

    pub fn as_part_of(&self, kind: &'static Kind, confidence: Confidence, args_keys: &[&str]) -> Match {
        let args = self.root.entries().iter().find(|entry| args_keys.contains(&&*entry.name));
        let component = self.read_as.and_then(ReadAs::component).or_else(|| guess_component(&args?.node));
        Match { confidence, parts: vec![(kind, self.root.clone())], component }
    }
}

/// The component that accepts the most of these flags.
pub fn guess_component(args: &Node) -> Option<Component> {
    let in_list = args.items().iter().filter_map(|item| item.get("name").or(item).text());
    let names: Vec<&str> = (args
        .entries()
        .iter()
        .map(|entry| &*entry.name)
        .chain(in_list)
        .chain(args.get("name").text())
        .take(200))
    .map(|text| text.trim_start_matches('-').split('=').next().unwrap_or_default())
    .collect();
    let known = |component: Component| {
        let program = Program::new(component, catalog::newest_measured());
        names.iter().filter(|name| program.flag(name).is_ok()).count()
    };
    Component::ALL
        .iter()
        .copied()
        .rev()
        .max_by_key(|component| known(*component))
        .filter(|component| known(*component) > 0)
}

/// `whole` completes "this is read as …".
pub fn report(document: &Document, whole: &str, problems: &mut Problems) {
    let message = match &document.within {
        Some(within) => format!("this is a fragment, so it is read as {within} {whole}"),
        None => format!("there is no `apiVersion`, so this is read as {whole}"),
    };
    problems.add(Code::Fragment, document.place(), message).note("missing fields are not reported");
}

pub const EXPLANATION: Explanation = Explanation {
    text: "The text has no `apiVersion` or `kind`, so kubeargs says what it read it as. Fields that a \
        fragment leaves out are not reported as missing.",
    bad: indoc! {"
        kind: ClusterConfiguration
    "},
    good: indoc! {"
        apiVersion: kubeadm.k8s.io/v1beta4
        kind: ClusterConfiguration
    "},
};
