//! What the shell makes of the line that runs the install script.

use crate::diagnostic::wording::quote;
use crate::diagnostic::{Code, Problems};
use crate::syntax::shell::Words;
use crate::syntax::{Entry, Node, environment};

pub fn is_shell(word: &str) -> bool {
    matches!(word.rsplit('/').next(), Some("sh" | "bash" | "zsh" | "ash" | "dash"))
}

/// The arguments of a script that is piped to a shell, from the words after `sh`, as in `sh -s -` and `bash -ex -s --`.
pub fn piped_arguments<'a>(mut words: &'a [Node], problems: &mut Problems) -> &'a [Node] {
    const LONG_OPTIONS: [&str; 5] = ["--login", "--noprofile", "--norc", "--posix", "--verbose"];
    let mut reads_pipe = false;
    while let [first, rest @ ..] = words {
        let text = first.text_or("");
        let letters = text.strip_prefix(['-', '+']).filter(|rest| rest.starts_with(char::is_alphabetic));
        match letters {
            // The next word is a script of its own.
            Some(letters) if letters.contains('c') => return &[],
            // As in `-o pipefail`.
            Some(letters) if letters.ends_with(['o', 'O']) => words = rest.get(1..).unwrap_or_default(),
            Some(_) => words = rest,
            None if LONG_OPTIONS.contains(&text) => words = rest,
            None => break,
        }
        reads_pipe |= letters.is_some_and(|letters| letters.contains('s'));
    }
    let starts_with = |words: &[Node], names: [&str; 2]| {
        words.first().is_some_and(|first| names.iter().any(|name| first.is(name)))
    };
    words = &words[usize::from(starts_with(words, ["-", "--"]))..];
    if starts_with(words, ["/dev/stdin", "/dev/fd/0"]) {
        (words, reads_pipe) = (&words[1..], true);
    }
    words = words.split(|word| word.is(")")).next().unwrap_or_default();
    let is_for_script =
        |word: &&Node| word.text_or("").starts_with("--") || word.is("server") || word.is("agent");
    if let Some(first) = words.first().filter(is_for_script).filter(|_| !reads_pipe) {
        let message =
            "the shell will not run the install script, because it takes arguments for it only after `-s`";
        problems.at(Code::InvalidValue, first, message).help("write `sh -s -` before the arguments");
    }
    words
}

/// Reports the values that the shell takes apart. `text` is what the command was read from.
pub fn check_quoting(command: &Words, text: &str, problems: &mut Problems) {
    let words = &command.words;
    // A quote that is left in a word is escaped, or closes on another line. The words around it are then only a guess.
    if words.iter().any(|word| word.text_or("").matches(['"', '\'']).count() % 2 == 1) {
        return;
    }
    let program = program_index(words).unwrap_or(0);
    for (index, (word, start)) in words.iter().zip(&command.starts).enumerate() {
        let typed = text[*start..].split(char::is_whitespace).next().unwrap_or_default();
        let threshold =
            typed.split_once('<').filter(|(_, after)| after.starts_with(|next: char| next.is_ascii_digit()));
        if threshold.is_some_and(|(before, _)| before.contains('.') && !before.contains(['"', '\'', '\\'])) {
            let message =
                "the install script will not run, because the shell takes this `<` for a redirection";
            problems.at(Code::InvalidValue, word, message).help("put the value in quotes");
        }
        let is_plain_value =
            typed.starts_with("INSTALL_K3S_EXEC=") && !typed.contains(['$', '`']) && index < program;
        if let Some(next) =
            words.get(index + 1).filter(|next| is_plain_value && next.text_or("").starts_with("--"))
        {
            let message = "the install script will not run, because the value of `INSTALL_K3S_EXEC` ends before this option";
            problems.at(Code::InvalidValue, next, message).help("put the whole value in quotes");
        }
    }
}

/// Takes out and reports the variables that are set before `sudo`, which starts with an empty environment.
pub fn take_at_sudo(variables: &mut Vec<Entry>, words: &[Node], problems: &mut Problems) -> Vec<Entry> {
    let lead_in = &words[..program_index(words).unwrap_or(0)];
    let preserves = |word: &Node| {
        let text = word.text_or("");
        text.starts_with("--preserve-env") || text.starts_with('-') && text.contains('E')
    };
    let Some(sudo) = lead_in.iter().find(|word| word.is("sudo")).filter(|_| !lead_in.iter().any(preserves))
    else {
        return Vec::new();
    };
    let lost: Vec<Entry> = variables.extract_if(.., |one| one.node.span.start < sudo.span.start).collect();
    let is_passed_on = |variable: &&Entry| environment::names_in(words).any(|name| name == &*variable.name);
    for variable in lost.iter().filter(|variable| !is_passed_on(variable)) {
        let message = format!(
            "the install script does not get {}, because `sudo` clears the environment",
            quote(&variable.name)
        );
        problems
            .add(Code::IgnoredField, variable.node.key, message)
            .note("this does not apply if `sudoers` keeps the variable")
            .help("use `sudo -E`, or set the variable after `sudo`");
    }
    lost
}

/// Where the shell or the script is among a command's words.
fn program_index(words: &[Node]) -> Option<usize> {
    words
        .iter()
        .map(|word| word.text_or(""))
        .position(|word| is_shell(word) || word.ends_with(".sh") && !word.contains('='))
}
