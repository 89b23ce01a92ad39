//! Finds the commands that run or install k3s or RKE2, in scripts, systemd units and terminal sessions.

use super::command::Command;
use super::release::{Distribution, Role};
use crate::base::{Cost, Span};
use crate::diagnostic::wording::quote;
use crate::diagnostic::{Code, Problems};
use crate::model::Commands;
use crate::syntax::shell::{self, Words};
use crate::syntax::{Entry, Excerpt, Node, environment};

const PREFIXES: [&str; 4] = ["INSTALL_K3S_", "INSTALL_RKE2_", "K3S_", "RKE2_"];
/// The programs read far fewer.
const MOST_VARIABLES: usize = 50;

struct Finder<'a> {
    excerpt: &'a Excerpt<'a>,
    problems: &'a mut Problems,
    /// Those that are set for all later commands.
    variables: Vec<Entry>,
    /// The URL of the install script, if the command before this one pipes it here.
    piped: Option<(Distribution, Node)>,
    /// An earlier command saved the install script to a file.
    downloaded: Option<Distribution>,
}

pub fn find(excerpt: &Excerpt, problems: &mut Problems) -> Commands {
    let text = &*excerpt.text;
    let (mut found, mut taken, mut at) = (Vec::<Command>::new(), Vec::new(), 0);
    if !["k3s", "K3S_", "rke2", "RKE2_"].iter().any(|name| text.contains(name)) {
        return Commands::default();
    }
    let mut finder = Finder { excerpt, problems, variables: Vec::new(), piped: None, downloaded: None };
    let mut is_reset = false;
    while at < text.len() {
        let (start, line) = (at, text[at..].trim_start_matches([' ', '\t']));
        let words = shell::command(excerpt, &mut at, finder.problems.budget.left(Cost::Nodes));
        let Some(first) = words.words.first() else { continue };
        // A `#` is root's prompt only at the very start of a paste.
        if line.starts_with(['#', ';']) && !text[..start].trim_end().is_empty() {
            continue;
        }
        let weight =
            words.words.len() + finder.variables.iter().filter_map(|one| one.node.weight(2)).sum::<usize>();
        if !finder.problems.try_spend(Cost::Nodes, weight, first.span) {
            break;
        }
        let own: Vec<Entry> =
            (0..words.words.len()).filter_map(|index| finder.variable(&words, index)).collect();
        let has_variables = !own.is_empty();
        let command = finder.read(&words.words, own, text[..at].ends_with('|'));
        taken.extend((has_variables || command.is_some()).then_some(start..at));
        // An empty `ExecStart=` makes the next one replace the unit's command.
        let replaces = line.starts_with("ExecStart=") && std::mem::replace(&mut is_reset, first.is(""));
        if let Some(command) = command {
            found.pop_if(|earlier| replaces && earlier.program.text() == command.program.text());
            found.push(Command { is_excerpt: words.is_excerpt, ..command });
        }
    }
    // An environment file may have the options, with no command in sight.
    let options = finder.variables.iter().rfind(|one| &*one.name == "INSTALL_K3S_EXEC");
    if let Some(options) = options.filter(|_| found.is_empty()) {
        let program = Node::string(options.node.key, "");
        found.push(Command::new(Distribution::K3s, &program, finder.variables.clone()).installed(&[]));
    }
    found.retain(|command| !command.words.iter().any(|word| word.is("--help") || word.is("-h")));
    (found.into_iter().map(Command::into_document).collect(), taken)
}

impl Finder<'_> {
    /// `own` are the variables among the words. `pipes` says whether a `|` follows them.
    fn read(&mut self, words: &[Node], own: Vec<Entry>, pipes: bool) -> Option<Command> {
        let text = |index: usize| words.get(index).map_or("", |word| word.text_or(""));
        let program = words.iter().position(|word| !is_lead_in(word.text_or(""))).unwrap_or(words.len());
        let is_shell = matches!(text(program).rsplit('/').next(), Some("sh" | "bash" | "zsh" | "ash"));
        let mut variables = self.variables.clone();
        variables.retain(|earlier| own.iter().all(|one| one.name != earlier.name));
        variables.extend(own.iter().take(MOST_VARIABLES).cloned());
        if let Some((distribution, url)) = self.piped.take() {
            return is_shell
                .then(|| Command::new(distribution, &url, variables).installed(&words[program + 1..]));
        }
        if let Some((index, distribution)) =
            words.iter().enumerate().find_map(|(index, word)| Some((index, installed_by(word)?)))
        {
            // As in `bash <(curl https://get.k3s.io) server`.
            if is_shell && text(index).ends_with(')') {
                return Some(
                    Command::new(distribution, &words[index], variables).installed(&words[index + 1..]),
                );
            } else if pipes {
                own.iter().for_each(|variable| self.report_given_to_curl(variable));
                self.piped = Some((distribution, words[index].clone()));
                return None;
            } else if text(index).contains("://") {
                self.downloaded = Some(distribution);
                return None;
            }
        }
        if let Some((distribution, index, role)) = (0..words.len()).find_map(|index| binary_at(words, index))
        {
            let command = Command::new(distribution, &words[index], variables);
            let (version, words, role) =
                (words[index].clone(), words[role + 1..].to_vec(), words[role].clone());
            return Some(Command { version, words, role, ..command });
        }
        if program == words.len() {
            self.variables = variables.split_off(variables.len().saturating_sub(MOST_VARIABLES));
            return None;
        }
        if text(program) == "systemctl" {
            return words.iter().find_map(unit);
        }
        // A script that was saved first is known by its name, or by the variables that it is given.
        let file = program + usize::from(is_shell);
        let installs =
            |one: &Entry| Distribution::of_version(&one.name.strip_prefix("INSTALL_")?.to_lowercase());
        let distribution = variables.iter().rev().find_map(installs).or(self.downloaded)?;
        let name = text(file).rsplit('/').next()?;
        let is_named = name == "install.sh"
            || name.contains(distribution.program())
                && name.contains("install")
                && !name.contains("uninstall");
        let is_script = name.ends_with(".sh") && (is_named || own.iter().any(|one| installs(one).is_some()));
        is_script.then(|| Command::new(distribution, &words[file], variables).installed(&words[file + 1..]))
    }

    /// A word such as `K3S_URL=…`. The value of `INSTALL_K3S_EXEC` is a list of words.
    fn variable(&mut self, command: &Words, index: usize) -> Option<Entry> {
        let word = &command.words[index];
        let text = word.text_or("");
        let (name, value) = text.strip_prefix("Environment=").unwrap_or(text).split_once('=')?;
        if !PREFIXES.iter().any(|prefix| name.starts_with(prefix)) {
            return None;
        }
        if name != "INSTALL_K3S_EXEC" {
            return Some(Entry::new(name, Node::string(word.span, value)));
        }
        let assignment = environment::word(self.excerpt, &mut command.starts[index].clone());
        let start = assignment.text.find(name).map_or(0, |at| at + name.len() + 1).min(assignment.text.len());
        let value = assignment.part(start..assignment.text.len());
        let words = shell::words(&value, self.problems.budget.left(Cost::Nodes));
        self.problems.try_spend(Cost::Nodes, words.len(), word.span);
        self.report_inner_quotes(&value);
        Some(Entry::new(name, Node::list(word.span, words)))
    }

    /// The script escapes punctuation before it evaluates the value, and quotes keep those backslashes.
    fn report_inner_quotes(&mut self, value: &Excerpt) {
        let mut start = 0;
        for (index, part) in value.text.split(['"', '\'']).enumerate() {
            if index % 2 == 1
                && part.contains(|next| "[]!#%&()*;<=>?_`{|}".contains(next))
                && !part.contains(['$', '{'])
            {
                let message = "the install script puts a backslash before the punctuation in these inner quotes, \
                    and it is not known what systemd makes of that";
                let problem =
                    self.problems.add(Code::Unverified, value.span(start, start + part.len()), message);
                problem.help("remove the inner quotes, or pass the option after `sh -s -`");
            }
            start += part.len() + 1;
        }
    }

    fn report_given_to_curl(&mut self, variable: &Entry) {
        let message = format!(
            "{} has no effect, because it is set for the download and not for the script",
            quote(&variable.name)
        );
        self.problems.add(Code::IgnoredField, variable.node.key, message).help("move it after the `|`");
    }
}

/// A prompt, a variable, or a word that only runs the next one.
fn is_lead_in(word: &str) -> bool {
    word.contains('=') && !word.starts_with('-')
        || word.ends_with(['$', '#'])
        || matches!(word, "sudo" | "-E" | "env" | "export")
}

/// The program that the script at a URL such as `https://get.k3s.io` installs.
fn installed_by(word: &Node) -> Option<Distribution> {
    let url = word.text_or("").trim_end_matches([')', '/']);
    let is_script = ["get.k3s.io", "get.rke2.io", "install.sh"].iter().any(|end| url.ends_with(end));
    is_script.then(|| Distribution::of_version(url))?
}

/// RKE2 has a unit for each role.
fn unit(word: &Node) -> Option<Command> {
    let role = Role::of_command(word.text()?.trim_end_matches(".service").strip_prefix("rke2-")?)?;
    let command = Command::new(Distribution::Rke2, word, Vec::new());
    Some(Command { role: Node::string(Span::NONE, role.command()), is_hint: true, ..command })
}

/// For `k3s server` and the like: the program, and where it and its role are. A sentence about it does not count.
fn binary_at(words: &[Node], index: usize) -> Option<(Distribution, usize, usize)> {
    let text = |index: usize| words.get(index).map_or("", |word| word.text_or(""));
    let (path, role) = (text(index), index + 1 + usize::from(text(index + 1) == "--debug"));
    Role::of_command(text(role))?;
    // It may be a container's image, with its tag.
    let name = path.rsplit('/').next()?.split(':').next()?;
    let distribution = Distribution::ALL.into_iter().find(|one| one.program() == name)?;
    let is_command =
        text(role + 1).starts_with(['-', '$']) || text(role + 1).is_empty() && path.contains('/');
    (is_command && shell::is_program(words, index)).then_some((distribution, index, role))
}
