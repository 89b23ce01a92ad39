//! Finds the commands that run or install k3s or RKE2, in scripts, systemd units and terminal sessions.

use super::command::Command;
use super::install_line::{self, is_shell};
use super::kinds;
use super::release::{Distribution, Role};
use super::variables::{self, Variables};
use crate::base::{Cost, Span};
use crate::diagnostic::wording::quote;
use crate::diagnostic::{Code, Problems, UncheckedKind};
use crate::model::Commands;
use crate::syntax::continuation::EarlyEnd;
use crate::syntax::shell::Words;
use crate::syntax::{Entry, Excerpt, Node, shell};

struct Finder<'a> {
    text: &'a str,
    problems: &'a mut Problems,
    variables: Variables,
    /// The URL of the install script, if the command before this one pipes it here, and that command's variables.
    piped: Option<(Distribution, Node, Vec<Entry>)>,
    /// The line that last saved the install script to a file.
    download: Option<(Distribution, &'a str)>,
}

/// One command of the text.
struct Line<'w, 'a> {
    command: &'w Words,
    /// The variables among the words.
    own: Vec<Entry>,
    /// Its text, with any redirection.
    typed: &'a str,
    /// A `|` follows it.
    pipes: bool,
}

pub fn find(excerpt: &Excerpt, problems: &mut Problems) -> Commands {
    const LONGEST_REDIRECTION: usize = 256;
    let text = &*excerpt.text;
    let (mut found, mut taken, mut at) = (Vec::<Command>::new(), Vec::new(), 0);
    if !["k3s", "K3S_", "rke2", "RKE2_"].iter().any(|name| text.contains(name)) {
        return Commands::default();
    }
    let mut finder = Finder { text, problems, variables: Variables::default(), piped: None, download: None };
    let mut is_reset = false;
    while at < text.len() {
        let start = text.len() - text[at..].trim_start_matches([' ', '\t']).len();
        let is_service = text[start..].starts_with("ExecStart=");
        let command = shell::command(excerpt, &mut at, finder.problems.budget.left(Cost::Nodes), !is_service);
        let Some(first) = command.words.first() else { continue };
        // A `#` is root's prompt only at the very start of a paste.
        if text[start..].starts_with(['#', ';']) && !text[..start].trim_end().is_empty() {
            continue;
        }
        if !finder.problems.try_spend(
            Cost::Nodes,
            command.words.len() + finder.variables.weight(),
            first.span,
        ) {
            break;
        }
        let near = &text[at..text.floor_char_boundary(at + LONGEST_REDIRECTION)];
        let is_redirected = text[..at].rsplit(' ').next().is_some_and(|last| last.ends_with('>'));
        let typed = &text[start..at + if is_redirected { near.find('\n').unwrap_or(near.len()) } else { 0 }];
        let own = variables::assigned_in(&command, excerpt, finder.problems);
        let line = Line { command: &command, own, typed, pipes: text[..at].ends_with('|') };
        let read = finder.read(&line, is_service);
        taken.extend((!line.own.is_empty() || read.is_some()).then_some(start..at));
        // An empty `ExecStart=` makes the next one replace the unit's command.
        let replaces = is_service && std::mem::replace(&mut is_reset, first.is(""));
        if let Some(read) = read {
            let is_run = !read.is_hint && !text[start..].starts_with('#');
            EarlyEnd::find(excerpt, start..at).filter(|_| is_run).inspect(|end| end.report(finder.problems));
            found.pop_if(|earlier| replaces && earlier.program.text() == read.program.text());
            found.push(Command { is_excerpt: command.is_excerpt, ..read });
        }
    }
    // An environment file may have the options, with no command in sight.
    let left = finder.variables.with(&[], false);
    if let Some(options) =
        left.iter().find(|one| &*one.name == "INSTALL_K3S_EXEC").filter(|_| found.is_empty())
    {
        found.push(
            Command::new(Distribution::K3s, &Node::string(options.node.key, ""), left.clone()).installed(&[]),
        );
    }
    found.retain(|command| !command.words.iter().any(|word| word.is("--help") || word.is("-h")));
    (found.into_iter().map(Command::into_document).collect(), taken)
}

impl<'a> Finder<'a> {
    fn read(&mut self, line: &Line<'_, 'a>, is_service: bool) -> Option<Command> {
        let words = &line.command.words;
        let texts = Vec::from_iter(words.iter().map(|word| word.text_or("")));
        let prompt = usize::from(texts[0].ends_with(['$', '#']) && texts.len() > 1);
        if let Some((distribution, url, of_download)) = self.piped.take() {
            let Some(shell) = texts.iter().position(|word| is_shell(word)) else { return self.skip(line) };
            let arguments = install_line::piped_arguments(&words[shell + 1..], self.problems);
            let mut command = self.install(distribution, &url, line, arguments);
            command.lost_variables.extend(of_download);
            return Some(command);
        }
        if let Some((index, distribution)) =
            texts.iter().enumerate().find_map(|(index, url)| Some((index, installed_by(url)?)))
        {
            // As in `bash <(curl https://get.k3s.io) server`.
            if texts[..index].iter().any(|word| word.starts_with("<(")) {
                return Some(self.install(distribution, &words[index], line, &words[index + 1..]));
            } else if line.pipes {
                line.own.iter().for_each(|variable| self.report_given_to_curl(variable));
                self.piped = Some((distribution, words[index].clone(), line.own.clone()));
            } else {
                self.download = Some((distribution, line.typed));
            }
            return None;
        }
        if let Some((distribution, index, role)) = (0..words.len()).find_map(|index| binary_at(words, index))
        {
            let command =
                Command::new(distribution, &words[index], self.variables.with(&line.own, !is_service));
            let (version, words, role) =
                (words[index].clone(), words[role + 1..].to_vec(), words[role].clone());
            return Some(Command { version, words, role, ..command });
        }
        if texts.contains(&"systemctl")
            && ["enable", "restart", "start"].iter().any(|verb| texts.contains(verb))
        {
            return words.iter().find_map(unit);
        }
        if !line.typed.contains("EXEC+=") && self.variables.follow(&texts[prompt..], &line.own) {
            return None;
        }
        self.saved_script(line, &texts[prompt..], &words[prompt..]).or_else(|| self.skip(line))
    }

    /// An install script in a file is known by its download, or by the variables that it is given.
    fn saved_script(&mut self, line: &Line, texts: &[&str], words: &[Node]) -> Option<Command> {
        let is_lead_in = |word: &str| {
            word.contains('=') || word.starts_with('-') || is_shell(word) || matches!(word, "sudo" | "env")
        };
        let file = texts.iter().position(|word| !is_lead_in(word))?;
        let name = texts[file].rsplit('/').next().filter(|name| name.ends_with(".sh"))?;
        let installs =
            |one: &Entry| Distribution::of_version(&one.name.strip_prefix("INSTALL_")?.to_lowercase());
        let saved = self.download.filter(|(_, typed)| {
            typed.split([' ', '/', '>', '"', '\'', '\r', '\n']).any(|word| word == name)
        });
        let inherited = self.variables.with(&[], true);
        let offline =
            inherited.iter().filter(|one| one.name.ends_with("SKIP_DOWNLOAD") && name == "install.sh");
        let distribution = line.own.iter().chain(offline).find_map(installs).or(saved.map(|(one, _)| one))?;
        Some(self.install(distribution, &words[file], line, &words[file + 1..]))
    }

    fn install(
        &mut self,
        distribution: Distribution,
        program: &Node,
        line: &Line,
        words: &[Node],
    ) -> Command {
        for variable in
            self.variables.unexported().filter(|one| line.own.iter().all(|own| own.name != one.name))
        {
            // It may only be a part of another value.
            let uses = [format!("${}", variable.name), format!("${{{}", variable.name)];
            if variable.name.starts_with("INSTALL_") && !uses.iter().any(|one| self.text.contains(one)) {
                let message = format!(
                    "the install script does not get {}, because it is not exported",
                    quote(&variable.name)
                );
                self.problems
                    .add(Code::IgnoredField, variable.node.key, message)
                    .help("put `export` before it");
            }
        }
        install_line::check_quoting(line.command, self.text, self.problems);
        let mut variables = self.variables.with(&line.own, true);
        let mut lost_variables =
            install_line::take_at_sudo(&mut variables, &line.command.words, self.problems);
        lost_variables.extend(self.variables.unexported().cloned());
        Command { lost_variables, ..Command::new(distribution, program, variables) }.installed(words)
    }

    fn report_given_to_curl(&mut self, variable: &Entry) {
        let message = format!(
            "{} has no effect, because it is set for the download and not for the script",
            quote(&variable.name)
        );
        self.problems.add(Code::IgnoredField, variable.node.key, message).help("move it after the `|`");
    }

    /// Lists a command as not checked, if it may change the settings in a way that is not followed here.
    fn skip(&mut self, line: &Line) -> Option<Command> {
        let has = |marks: &[&str]| marks.iter().any(|mark| line.typed.contains(mark));
        let writes = has(&["config.yaml"])
            && kinds::owner_of(line.typed).is_some()
            && has(&[" >", "tee ", "sed ", "yq "]);
        let has_options = has(&["INSTALL_K3S_EXEC", "-arg=", "-arg "]) && has(&["--"])
            || has(&["get.k3s.io", "get.rke2.io"]) && has(&["|"]);
        if writes || has_options {
            let what = "a command that may change the settings of k3s or RKE2";
            self.problems.not_checked(UncheckedKind::Document, line.command.words[0].span, what);
        }
        None
    }
}

/// The program that the script at a URL such as `https://get.k3s.io` installs.
fn installed_by(url: &str) -> Option<Distribution> {
    let url = url.trim_end_matches('/');
    let is_copy = url.ends_with("install.sh")
        && ["/k3s-io/k3s/", "/rancher/rke2/", "/k3s/k3s-", "/rke2/install"]
            .iter()
            .any(|part| url.contains(part));
    let is_script =
        (url.ends_with("get.k3s.io") || url.ends_with("get.rke2.io") || is_copy && url.contains("://"))
            && !url.contains(' ');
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
    let next = text(role + 1);
    let is_command = !next.trim_matches('-').is_empty() && next.starts_with(['-', '$'])
        || next.is_empty() && path.contains('/');
    let is_sentence = words[role..]
        .iter()
        .take(20)
        .any(|word| matches!(word.text_or(""), "the" | "to" | "is" | "and" | "with"));
    (is_command && !is_sentence && shell::is_program(words, index)).then_some((distribution, index, role))
}
