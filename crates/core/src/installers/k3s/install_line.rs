//! What the shell makes of the line that runs the install script.

use crate::diagnostic::wording::quote;
use crate::diagnostic::{Code, Problems};
use crate::syntax::shell::Words;
use crate::syntax::{Entry, Node};

pub fn is_shell(word: &str) -> bool {
    matches!(word.rsplit('/').next(), Some("sh" | "bash" | "zsh" | "ash" | "dash"))
}

/// The arguments of a script that is piped to a shell, from the words after `sh`, as in `sh -s -` and `bash -ex -s --`.
pub fn piped_arguments<'a>(words: &'a [Node], problems: &mut Problems) -> &'a [Node] {
    let is_own = |word: &&Node| {
        word.text_or("").strip_prefix('-').is_some_and(|rest| rest.starts_with(char::is_alphabetic))
    };
    let (own, rest) = words.split_at(words.iter().take_while(is_own).count());
    let rest = &rest[usize::from(rest.first().is_some_and(|word| word.is("-") || word.is("--")))..];
    let reads_pipe = own.iter().any(|word| word.text_or("").contains('s'));
    match rest.split_first() {
        Some((first, others)) if first.is("/dev/stdin") => return others,
        // A variable may be empty.
        Some((first, _)) if !reads_pipe && !first.is_unknown() => {
            let message = "the shell will not run the install script, because it takes arguments for it only after `-s`";
            problems.at(Code::InvalidValue, first, message).help("write `sh -s -` before the arguments");
        }
        _ => {}
    }
    rest
}

/// Reports the values that the shell takes apart. `text` is what the command was read from.
pub fn check_quoting(command: &Words, text: &str, problems: &mut Problems) {
    for (index, (word, start)) in command.words.iter().zip(&command.starts).enumerate() {
        let typed = text[*start..].split(char::is_whitespace).next().unwrap_or_default();
        let before_sign =
            typed.split_once('<').filter(|(_, after)| after.starts_with(|next: char| next.is_ascii_digit()));
        if before_sign.is_some_and(|(before, _)| before.contains('.') && !before.contains(['"', '\'', '\\']))
        {
            let message =
                "the install script will not run, because the shell takes this `<` for a redirection";
            problems.at(Code::InvalidValue, word, message).help("put the value in quotes");
        }
        let next = command.words.get(index + 1).filter(|next| next.text_or("").starts_with("--"));
        let is_before_program = || {
            command.words[index..]
                .iter()
                .any(|word| is_shell(word.text_or("")) || word.text_or("").ends_with(".sh"))
        };
        if let Some(next) =
            next.filter(|_| index < 50 && typed.starts_with("INSTALL_K3S_EXEC=") && is_before_program())
        {
            let message = "the install script will not run, because the value of `INSTALL_K3S_EXEC` ends before this option";
            problems.at(Code::InvalidValue, next, message).help("put the whole value in quotes");
        }
    }
}

/// Reports and removes the variables that are set before `sudo`, which starts with an empty environment.
pub fn drop_at_sudo(variables: &mut Vec<Entry>, words: &[Node], problems: &mut Problems) {
    let Some(index) = words.iter().position(|word| word.is("sudo")) else { return };
    let options = words[index + 1..].iter().map(|word| word.text_or("")).take_while(|word| !is_shell(word));
    let preserves =
        |word: &str| word.starts_with("--preserve-env") || word.starts_with('-') && word.contains('E');
    if options.clone().any(preserves) {
        return;
    }
    for lost in variables.extract_if(.., |one| one.node.span.start < words[index].span.start) {
        let message = format!(
            "the install script does not get {}, because `sudo` clears the environment",
            quote(&lost.name)
        );
        problems
            .add(Code::IgnoredField, lost.node.key, message)
            .note("that is so unless `sudoers` keeps the variable")
            .help("use `sudo -E`, or set the variable after `sudo`");
    }
}
