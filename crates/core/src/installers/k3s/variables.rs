//! The shell variables that k3s, RKE2 and their install scripts read.

use crate::base::Cost;
use crate::diagnostic::{Code, Problems};
use crate::syntax::shell::{self, Words};
use crate::syntax::{Entry, Excerpt, Node, environment};

const PREFIXES: [&str; 4] = ["INSTALL_K3S_", "INSTALL_RKE2_", "K3S_", "RKE2_"];
/// The programs read far fewer.
const MOST: usize = 50;

/// Those that earlier commands of a script have set.
#[derive(Default)]
pub struct Variables {
    /// Each with whether it is exported.
    set: Vec<(Entry, bool)>,
    /// `set -a` is in effect.
    exports_all: bool,
}

impl Variables {
    /// Returns whether the command does nothing but set, export or unset variables.
    pub fn follow(&mut self, words: &[&str], own: &[Entry]) -> bool {
        let is_named = |entry: &Entry| words.contains(&&*entry.name);
        match words {
            ["set", "-a", ..] => self.exports_all = true,
            ["unset", ..] => self.set.retain(|(entry, _)| !is_named(entry)),
            ["export", ..] => {
                self.set.iter_mut().for_each(|(entry, is_exported)| *is_exported |= is_named(entry))
            }
            _ if words.iter().all(|word| word.contains('=') && !word.starts_with('-')) => {}
            _ => return false,
        }
        for entry in own.iter().take(MOST) {
            let was_exported =
                self.set.extract_if(.., |(earlier, _)| earlier.name == entry.name).any(|(_, was)| was);
            self.set.push((entry.clone(), was_exported || self.exports_all || words[0] == "export"));
        }
        self.set.drain(..self.set.len().saturating_sub(MOST));
        true
    }

    /// What a command gets. A unit's environment needs no `export`.
    pub fn with(&self, own: &[Entry], needs_export: bool) -> Vec<Entry> {
        let inherited =
            self.set.iter().filter(|(_, is_exported)| *is_exported || !needs_export).map(|(entry, _)| entry);
        let inherited = inherited.filter(|earlier| own.iter().all(|one| one.name != earlier.name));
        inherited.chain(own.iter().take(MOST)).cloned().collect()
    }

    pub fn unexported(&self) -> impl Iterator<Item = &Entry> {
        self.set.iter().filter(|(_, is_exported)| !is_exported).map(|(entry, _)| entry)
    }

    pub fn weight(&self) -> usize {
        self.set.iter().filter_map(|(entry, _)| entry.node.weight(2)).sum()
    }
}

/// The words such as `K3S_URL=…`. The value of `INSTALL_K3S_EXEC` is a list of words.
pub fn assigned_in(command: &Words, excerpt: &Excerpt, problems: &mut Problems) -> Vec<Entry> {
    let assignment = |(word, start): (&Node, &usize)| {
        let text = word.text_or("");
        let (name, value) = text.strip_prefix("Environment=").unwrap_or(text).split_once('=')?;
        if !PREFIXES.iter().any(|prefix| name.starts_with(prefix)) || name.ends_with('+') {
            return None;
        }
        if name != "INSTALL_K3S_EXEC" {
            return Some(Entry::new(name, Node::string(word.span, value)));
        }
        let whole = environment::word(excerpt, &mut start.clone());
        let value = whole.part(whole.text.find("EXEC=")? + "EXEC=".len()..whole.text.len());
        let words = shell::words(&value, problems.budget.left(Cost::Nodes));
        problems.try_spend(Cost::Nodes, words.len(), word.span);
        report_inner_quotes(&value, problems);
        Some(Entry::new(name, Node::list(word.span, words)))
    };
    command.words.iter().zip(&command.starts).filter_map(assignment).take(MOST).collect()
}

/// The script escapes punctuation before it evaluates the value, and quotes keep those backslashes.
fn report_inner_quotes(value: &Excerpt, problems: &mut Problems) {
    let mut start = 0;
    for (index, part) in value.text.split(['"', '\'']).enumerate() {
        if index % 2 == 1
            && part.contains(|next| "[]!#%&()*;<=>?_`|}".contains(next))
            && !part.contains(['$', '{'])
        {
            let message = "the install script puts a backslash before the punctuation in these inner quotes, \
                and it is not known what systemd makes of that";
            let problem = problems.add(Code::Unverified, value.span(start, start + part.len()), message);
            problem.help("remove the inner quotes, or pass the option after `sh -s -`");
        }
        start += part.len() + 1;
    }
}
