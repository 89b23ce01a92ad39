//! Splits a shell script into pipelines, commands and words. Nothing is expanded, and control flow is ignored.

use std::ops::Range;

pub type Pipeline = Vec<Command>;

#[derive(Default)]
pub struct Command {
    /// Without their quotes. Variables and command substitutions stay as written.
    pub words: Vec<String>,
    /// The files after `<`.
    pub inputs: Vec<String>,
    /// The files after `>` and `>>`.
    pub outputs: Vec<String>,
    /// Where the body of its here-document is in the script.
    pub here_document: Option<Range<usize>>,
}

/// Words that can come before a program without being one.
const KEYWORDS: [&str; 10] = ["!", "{", "do", "elif", "else", "if", "then", "until", "while", "$"];
/// Programs that run another program, which one of their arguments names.
const WRAPPERS: [&str; 11] =
    ["busybox", "command", "env", "exec", "find", "nohup", "retry", "sudo", "time", "timeout", "xargs"];

impl Command {
    /// If this command runs one of these programs, returns its name and its arguments.
    pub fn runs(&self, programs: &[&str]) -> Option<(&str, &[String])> {
        let is_program = |word: &String| !KEYWORDS.contains(&word.as_str()) && !word.contains('=');
        let words = &self.words[self.words.iter().position(is_program)?..];
        let reach = if WRAPPERS.contains(&base_name(&words[0])) { words.len() } else { 1 };
        let index = words[..reach].iter().position(|word| programs.contains(&base_name(word)))?;
        Some((base_name(&words[index]), &words[index + 1..]))
    }
}

fn base_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// Stops after `most_words` words.
pub fn parse(text: &str, most_words: usize) -> Vec<Pipeline> {
    let mut parser = Parser { text, at: 0, pipelines: vec![vec![Command::default()]], pending: Vec::new() };
    for _ in 0..most_words {
        if parser.step().is_none() {
            break;
        }
    }
    parser.pipelines
}

struct Parser<'a> {
    text: &'a str,
    at: usize,
    pipelines: Vec<Pipeline>,
    /// The here-documents that start on the next line: the closing word, and the pipeline and command that get it.
    pending: Vec<(String, usize, usize)>,
}

impl<'a> Parser<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn take(&mut self, prefix: &str) -> bool {
        let is_next = self.rest().starts_with(prefix);
        self.at += if is_next { prefix.len() } else { 0 };
        is_next
    }

    fn take_char(&mut self) -> Option<char> {
        let next = self.rest().chars().next()?;
        self.at += next.len_utf8();
        Some(next)
    }

    /// Takes the text up to a mark, or all that is left. The mark is skipped.
    fn take_until(&mut self, mark: char) -> &'a str {
        let taken = self.rest().split(mark).next().unwrap_or_default();
        self.at += taken.len();
        self.take_char();
        taken
    }

    fn command(&mut self) -> Option<&mut Command> {
        self.pipelines.last_mut()?.last_mut()
    }

    /// Reads one word or operator. Returns `None` at the end of the text.
    fn step(&mut self) -> Option<()> {
        self.skip_spaces();
        if self.rest().is_empty() {
            return None;
        } else if self.rest().starts_with(['#', '\n']) {
            self.take_until('\n');
            self.read_here_documents();
            // A line that ends in `|` continues.
            if !self.command()?.words.is_empty() {
                self.pipelines.push(vec![Command::default()]);
            }
        } else if self.take("<<<") || self.take(">&") {
            self.word();
        } else if self.take("<<-") || self.take("<<") {
            let closer = self.word();
            self.pending.push((closer, self.pipelines.len() - 1, self.pipelines.last()?.len() - 1));
        } else if self.take("<") {
            let file = self.word();
            self.command()?.inputs.push(file);
        } else if self.take("2>") || self.take("&>") {
            _ = self.take(">") || self.take("&");
            self.word();
        } else if self.take(">>") || self.take(">") {
            let file = self.word();
            self.command()?.outputs.push(file);
        } else if ["||", ";", "&", "(", ")"].iter().any(|separator| self.take(separator)) {
            self.pipelines.push(vec![Command::default()]);
        } else if self.take("|") {
            self.pipelines.last_mut()?.push(Command::default());
        } else {
            let word = self.word();
            self.command()?.words.push(word);
        }
        Some(())
    }

    fn skip_spaces(&mut self) {
        while [" ", "\t", "\r", "\\\n", "\\\r\n"].iter().any(|space| self.take(space)) {}
    }

    fn read_here_documents(&mut self) {
        for (closer, pipeline, command) in std::mem::take(&mut self.pending) {
            let (start, mut end) = (self.at, self.at);
            while !self.rest().is_empty() && self.take_until('\n').trim() != closer {
                end = self.at;
            }
            self.pipelines[pipeline][command].here_document = Some(start..end);
        }
    }

    fn word(&mut self) -> String {
        self.skip_spaces();
        let (mut word, mut is_quoted) = (String::new(), false);
        while is_quoted
            || !self.rest().starts_with([' ', '\t', '\r', '\n', ';', '&', '|', '<', '>', '(', ')'])
        {
            let Some(next) = self.take_char() else { break };
            match next {
                '"' => is_quoted = !is_quoted,
                '\'' if !is_quoted => word += self.take_until('\''),
                '\\' if !is_quoted || self.rest().starts_with(['"', '\\', '$', '`', '\n']) => {
                    word.extend(self.take_char().filter(|escaped| *escaped != '\n'));
                }
                '`' => word.extend(["$(", self.take_until('`'), ")"]),
                '$' if self.rest().starts_with('(') => word.extend(["$", self.take_parentheses()]),
                _ => word.push(next),
            }
        }
        word
    }

    fn take_parentheses(&mut self) -> &'a str {
        let (start, mut depth) = (self.at, 0);
        while let Some(next) = self.take_char() {
            match next {
                '(' => depth += 1,
                ')' if depth == 1 => break,
                ')' => depth -= 1,
                '\'' | '"' => _ = self.take_until(next),
                '\\' => _ = self.take_char(),
                _ => {}
            }
        }
        &self.text[start..self.at]
    }
}
