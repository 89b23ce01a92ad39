//! Finds the commands that run or install k3s or RKE2, in scripts, systemd units and terminal sessions.
//!
//! Each becomes a document with the fields `program`, `version`, `role`, `words` and `variables`.

use super::kinds::COMMAND;
use super::release::{Distribution, Role};
use crate::base::{Cost, Span};
use crate::diagnostic::wording::quote;
use crate::diagnostic::{Code, Problems};
use crate::model::{Commands, Document};
use crate::syntax::shell::{self, Words};
use crate::syntax::{Entry, Excerpt, Node, environment};

const PREFIXES: [&str; 4] = ["INSTALL_K3S_", "INSTALL_RKE2_", "K3S_", "RKE2_"];

struct Finder<'a> {
    excerpt: &'a Excerpt<'a>,
    problems: &'a mut Problems,
    documents: Vec<Document>,
    /// Those that are set for all later commands.
    variables: Vec<Entry>,
    /// The command before this one downloads the install script, and pipes it here.
    piped: Option<Node>,
}

pub fn find(excerpt: &Excerpt, problems: &mut Problems) -> Commands {
    let text = &*excerpt.text;
    let (mut taken, mut at) = (Vec::new(), 0);
    if !["k3s", "K3S_", "rke2", "RKE2_"].iter().any(|name| text.contains(name)) {
        return (Vec::new(), taken);
    }
    let mut finder = Finder { excerpt, problems, documents: Vec::new(), variables: Vec::new(), piped: None };
    let (mut service, mut is_reset) = (None, false);
    while at < text.len() {
        let (start, line) = (at, text[at..].trim_start_matches([' ', '\t']));
        let command = shell::command(excerpt, &mut at, finder.problems.budget.left(Cost::Nodes));
        let Some(first) = command.words.first() else { continue };
        // A `#` is root's prompt only at the very start of a paste.
        if line.starts_with(['#', ';']) && !text[..start].trim_end().is_empty() {
            continue;
        }
        if !finder.problems.try_spend(Cost::Nodes, command.words.len(), first.span) {
            break;
        }
        let before = finder.documents.len();
        if finder.read(&command, text[..at].ends_with('|')) {
            taken.push(start..at);
        }
        if line.starts_with("ExecStart=") {
            let replaces = std::mem::replace(&mut is_reset, first.is(""));
            if finder.documents.len() > before {
                service.filter(|_| replaces).map(|earlier| finder.documents.swap_remove(earlier));
                service = Some(service.filter(|_| replaces).unwrap_or(before));
            }
        }
    }
    // An environment file may have the options, with no command in sight.
    let options =
        finder.variables.iter().rfind(|one| &*one.name == "INSTALL_K3S_EXEC").map(|one| one.node.key);
    if let Some(span) = options.filter(|_| finder.documents.is_empty()) {
        finder.add_script(Node::string(span, "k3s"), Vec::new(), &[], false);
    }
    if finder.documents.is_empty() {
        taken.clear();
    }
    (finder.documents, taken)
}

impl Finder<'_> {
    /// Returns whether the command concerns k3s or RKE2.
    fn read(&mut self, command: &Words, pipes: bool) -> bool {
        let words = &command.words[..];
        let own: Vec<Entry> = (0..words.len()).filter_map(|index| self.variable(command, index)).collect();
        let text = |index: usize| words.get(index).map_or("", |word| word.text_or(""));
        let is_lead_in = |word: &Node| {
            let word = word.text_or("");
            word.contains('=') && !word.starts_with('-')
                || matches!(word, "sudo" | "-E" | "env" | "export" | "$" | "#")
        };
        let program = words.iter().position(|word| !is_lead_in(word)).unwrap_or(words.len());
        if let Some(script) = self.piped.take() {
            let is_shell = matches!(text(program).rsplit('/').next(), Some("sh" | "bash" | "zsh" | "ash"));
            return is_shell && self.add_script(script, own, &words[program + 1..], command.is_excerpt);
        }
        if let Some(script) = words.iter().find_map(install_script_url).filter(|_| pipes) {
            own.iter().for_each(|variable| self.report_given_to_curl(variable));
            self.piped = Some(script);
            return true;
        }
        if let Some(index) = (0..words.len()).find(|index| starts_program(words, *index)) {
            let command_at = index + 1 + usize::from(text(index + 1) == "--debug");
            let fields = [("version", words[index].clone()), ("role", words[command_at].clone())];
            return self.add(
                words[index].clone(),
                fields,
                own,
                words[command_at + 1..].to_vec(),
                command.is_excerpt,
            );
        }
        if program == words.len() {
            let is_own = !own.is_empty();
            // Only the last of each name counts, and there are few names.
            self.variables.retain(|earlier| own.iter().all(|one| one.name != earlier.name));
            self.variables.extend(own);
            self.variables.truncate(100);
            return is_own;
        }
        // A script that was saved first is known by the variables that it is given.
        let file = program + usize::from(matches!(text(program), "sh" | "bash"));
        let names = own.iter().chain(&self.variables).filter(|one| one.name.starts_with("INSTALL_"));
        let installs = names.filter_map(|one| Distribution::of_version(&one.name.to_lowercase())).next();
        match installs
            .filter(|_| text(file).ends_with(".sh") && (text(file).contains("install") || !own.is_empty()))
        {
            Some(one) => self.add_script(
                Node::string(words[file].span, one.program()),
                own,
                &words[file + 1..],
                command.is_excerpt,
            ),
            None => false,
        }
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

    /// `words` follow the shell's name or the script's.
    fn add_script(&mut self, program: Node, own: Vec<Entry>, mut words: &[Node], is_excerpt: bool) -> bool {
        let all = Node::of_entries(Span::NONE, [&self.variables[..], &own].concat());
        while let [first, rest @ ..] = words
            && matches!(first.text_or(""), "-s" | "-" | "--" | "-x" | "-xs" | "-sx")
        {
            words = rest;
            if first.is("-") || first.is("--") {
                break;
            }
        }
        let variable =
            |name: &str| all.get(&format!("INSTALL_{}_{name}", program.text_or("").to_uppercase()));
        let version = variable("VERSION").or(variable("CHANNEL")).clone();
        if program.is("rke2") {
            // RKE2's script only installs files. It takes no options, and passes on no variables.
            let role = variable("TYPE").or(variable("EXEC")).clone();
            let variables = std::mem::take(&mut self.variables);
            self.add(program, [("version", version), ("role", role)], Vec::new(), Vec::new(), false);
            self.variables = variables;
            return true;
        }
        let mut words = [variable("EXEC").items(), words].concat();
        let role = match words.first().and_then(Node::text).and_then(Role::of_command) {
            Some(_) => words.remove(0),
            None if words.first().is_some_and(Node::is_unknown) => Node::MISSING.clone(),
            None if all.get("K3S_URL").set_text().is_some() => Node::string(Span::NONE, "agent"),
            None => Node::string(Span::NONE, "server"),
        };
        self.add(program, [("version", version), ("role", role)], own, words, is_excerpt)
    }

    fn add(
        &mut self,
        program: Node,
        fields: [(&str, Node); 2],
        own: Vec<Entry>,
        words: Vec<Node>,
        partial: bool,
    ) -> bool {
        if words.iter().any(|word| matches!(word.text_or(""), "--help" | "-h")) {
            return false;
        }
        let variables = Node::of_entries(Span::NONE, [&self.variables[..], &own].concat());
        self.problems.try_spend(Cost::Nodes, variables.weight(3).unwrap_or(0), program.span);
        let end = words.iter().map(|word| word.span.end).fold(program.span.end, usize::max);
        let (place, span) = (program.span, Span::new(program.span.start, end));
        let rest = [("program", program), ("words", Node::list(span, words)), ("variables", variables)];
        let root = Node { key: place, ..Node::map(span, fields.into_iter().chain(rest)) };
        self.documents.push(Document { is_command_line: true, partial, ..Document::new(&COMMAND, root) });
        true
    }
}

/// The program that a word such as `https://get.k3s.io` installs.
fn install_script_url(word: &Node) -> Option<Node> {
    let url = word.text_or("").trim_end_matches('/');
    let is_script =
        url.ends_with("get.k3s.io") || url.ends_with("get.rke2.io") || url.ends_with("install.sh");
    Some(Node::string(word.span, Distribution::of_version(url).filter(|_| is_script)?.program()))
}

/// Whether the words from here on are `k3s server` or the like, and not a sentence about it.
fn starts_program(words: &[Node], index: usize) -> bool {
    let text = |index: usize| words.get(index).map_or("", |word| word.text_or(""));
    let (path, command_at) = (text(index), index + 1 + usize::from(text(index + 1) == "--debug"));
    // It may be a container's image, with its tag.
    let name = path.rsplit('/').next().and_then(|name| name.split(':').next());
    let next = text(command_at + 1);
    matches!(name, Some("k3s" | "rke2"))
        && Role::of_command(text(command_at)).is_some()
        && shell::is_program(words, index)
        && (next.starts_with(['-', '$']) || next.is_empty() && path.contains('/'))
}
