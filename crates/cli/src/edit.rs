//! `kubeargs fix` and `kubeargs convert`.

use std::io::{self, IsTerminal};
use std::path::Path;

use kubeargs_core::{ConvertTo, Fix, Options, Severity, Source, analyze, fixes, next_fix};
use similar::TextDiff;

use crate::args::{ConvertArgs, EditArgs, FixArgs};
use crate::error::{Error, Result};
use crate::original::Original;
use crate::{Status, input, output};

const MAX_FIXES: usize = 2000;

pub fn fix(args: &FixArgs) -> Result<Status> {
    let (original, options) = (open(&args.path, &args.output)?, args.analysis.options());
    let (mut source, mut files) = (original.source.clone(), Vec::new());
    let is_allowed = |fix: &Fix| fix.is_safe || args.is_unsafe;
    for _ in 0..MAX_FIXES {
        let Some(fix) = next_fix(&source, &options, is_allowed) else { break };
        let Some(text) = fix.apply(source.text()) else { break };
        output::print_note(&format!("fixed {} on line {}: {}", fix.code, fix.location.line, fix.title));
        source = Source::new(source.name(), text);
        files.extend(fix.file);
    }
    for fix in fixes(&source, &options) {
        let reason = if is_allowed(&fix) {
            "run `kubeargs fix` again to apply it"
        } else {
            "it changes how the cluster runs, so it needs --unsafe"
        };
        output::print_note(&format!(
            "did not fix {} on line {}: {} ({reason})",
            fix.code, fix.location.line, fix.title
        ));
    }
    emit_extra_files(&original, &files, &args.output)?;
    emit_text(&original, source.text(), &args.output)?;
    Ok(check_result(&[&[source][..], &files].concat(), &options))
}

pub fn convert(args: &ConvertArgs) -> Result<Status> {
    let is_snippet = !matches!(args.to, ConvertTo::V1beta4 | ConvertTo::V1beta2);
    if is_snippet && (args.output.write || args.output.diff) {
        return Err(Error::SnippetInPlace);
    }
    let (original, options) = (open(&args.path, &args.output)?, args.analysis.options());
    let conversion = match kubeargs_core::convert(&original.source, &options, args.to) {
        Ok(conversion) => conversion,
        Err(error) => {
            output::print_error(&error);
            return Ok(Status::ProblemsFound);
        }
    };
    emit_extra_files(&original, &conversion.files, &args.output)?;
    if is_snippet {
        print_text(&conversion.text, conversion.text.as_bytes())?;
    } else {
        emit_text(&original, &conversion.text, &args.output)?;
    }
    conversion.notes.iter().for_each(|note| output::print_note(&format!("note: {note}")));
    Ok(check_result(&[Source::new("", conversion.text)], &options))
}

fn open<'a>(path: &'a Path, args: &EditArgs) -> Result<Original<'a>> {
    if args.write && input::is_stdin(path) {
        return Err(Error::NeedsFile("--write"));
    }
    Original::read(path)
}

fn emit_extra_files(original: &Original, files: &[Source], args: &EditArgs) -> Result<()> {
    for file in files {
        let name = file.name();
        output::print_note(&if args.write {
            format!(
                "wrote {}; copy it to {name} on each control-plane node, and pass its folder to `kubeadm upgrade --patches`",
                original.write_sibling(file)?.display()
            )
        } else {
            format!("Each control-plane node also needs this file at {name}:\n{}", file.text())
        });
    }
    Ok(())
}

fn emit_text(original: &Original, text: &str, args: &EditArgs) -> Result<()> {
    if args.write {
        original.overwrite(text)?;
    }
    if args.diff {
        let name = original.source.name();
        let diff =
            TextDiff::from_lines(original.source.text(), text).unified_diff().header(name, name).to_string();
        print_text(&diff, diff.as_bytes())?;
    } else if !args.write {
        print_text(text, &original.encode(text))?;
    }
    Ok(())
}

/// A terminal gets the text with control characters escaped. A pipe or a file gets the exact bytes.
fn print_text(text: &str, bytes: &[u8]) -> io::Result<()> {
    if !io::stdout().is_terminal() {
        return output::print_bytes(bytes).map(drop);
    }
    let line = |line: &str| output::escape_controls(&line.replace('\t', "    ")).into_owned() + "\n";
    output::print(&text.lines().map(line).collect::<String>())
}

fn check_result(sources: &[Source], options: &Options) -> Status {
    let errors = analyze(sources, options).count(Severity::Error);
    if errors == 0 {
        return Status::Clean;
    }
    output::print_note(&format!(
        "the result has {}; run `kubeargs check` on it for details",
        output::count(errors, "error")
    ));
    Status::ProblemsFound
}
