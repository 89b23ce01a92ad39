//! `kubeargs fix` and `kubeargs convert`, and what they do with their result.

mod convert;
mod fix;
mod original;
mod transaction;

use std::io::{self, IsTerminal};
use std::path::Path;

use kubeargs_core::{Code, Options, Severity, Source, analyze};
use similar::TextDiff;

pub use convert::convert;
pub use fix::fix;
use original::Original;
use transaction::Transaction;
pub use transaction::WriteFailure;

use crate::args::EditArgs;
use crate::error::{Error, Result};
use crate::{Status, input, output};

/// What a command made of one file.
struct Edited<'a> {
    original: Original<'a>,
    text: String,
    /// Files that the text needs, named by their paths on the node.
    files: Vec<Source>,
    /// Printed only once the result is written, so that they never describe a change that was not made.
    notes: Vec<String>,
}

fn open<'a>(path: &'a Path, args: &EditArgs) -> Result<Original<'a>> {
    if args.write && input::is_stdin(path) {
        return Err(Error::NeedsFile("--write"));
    }
    Original::read(path)
}

/// Writes or prints the results. `advice` ends the note on each added file that is written.
fn emit(results: &[Edited], args: &EditArgs, advice: &str, options: &Options) -> Result<Status> {
    if args.write {
        write_all(results)?;
    }
    let mut status = Status::Clean;
    for Edited { original, text, files, notes } in results {
        let name = original.source.name();
        let label = if results.len() > 1 { format!("{name}: ") } else { String::new() };
        notes.iter().for_each(|note| output::print_note(&format!("{label}{note}")));
        for file in files {
            let note = if args.write { written(original, file, advice) } else { needed(file) };
            output::print_note(&format!("{label}{note}"));
        }
        if args.diff {
            let diff = TextDiff::from_lines(original.source.text(), text)
                .unified_diff()
                .header(name, name)
                .to_string();
            print_text(&diff, diff.as_bytes())?;
        } else if !args.write {
            print_text(text, &original.encode(text))?;
        }
        let sources = [&[Source::new(name, text)][..], files].concat();
        status = status.max(check_result(&label, &sources, options, text != original.source.text()));
    }
    Ok(status)
}

/// Whether the installer reads the file from the user's machine, and not from the node.
fn is_local(file: &Source) -> bool {
    file.name().starts_with("./")
}

fn needed(file: &Source) -> String {
    let who = if is_local(file) { "The config" } else { "Each control-plane node" };
    format!("{who} also needs this file at {}:\n{}", file.name(), file.text())
}

fn written(original: &Original, file: &Source, advice: &str) -> String {
    let path = original.path_beside(file);
    if is_local(file) {
        return format!("wrote {}; create the cluster from its folder", path.display());
    }
    format!("wrote {}; copy it to {} on each control-plane node{advice}", path.display(), file.name())
}

fn write_all(results: &[Edited]) -> Result<()> {
    let mut transaction = Transaction::default();
    for Edited { original, text, files, .. } in results {
        for file in files {
            transaction.create(&original.path_beside(file), file.text().as_bytes())?;
        }
        transaction.replace(original.path, &original.bytes, &original.encode(text))?;
    }
    transaction.commit()
}

/// A terminal gets the text with control characters escaped. A pipe or a file gets the exact bytes.
fn print_text(text: &str, bytes: &[u8]) -> io::Result<()> {
    if !io::stdout().is_terminal() {
        return output::print_bytes(bytes).map(drop);
    }
    let line = |line: &str| output::escape_controls(&line.replace('\t', "    ")).into_owned() + "\n";
    output::print(&text.lines().map(line).collect::<String>())
}

fn check_result(label: &str, sources: &[Source], options: &Options, is_changed: bool) -> Status {
    let report = analyze(sources, options);
    let errors = report.count(Severity::Error);
    // Some kinds, such as MachineDeployment, are converted but not checked.
    let has_nothing_to_check = report.diagnostics.iter().all(|one| one.code == Code::NothingRecognised);
    if errors == 0 || is_changed && has_nothing_to_check {
        return Status::Clean;
    }
    output::print_note(&format!(
        "{label}the result has {}; run `kubeargs check` on it for details",
        output::count(errors, "error")
    ));
    Status::ProblemsFound
}
