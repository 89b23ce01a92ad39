//! What a result says nothing about.

use std::collections::HashMap;

use kubeargs_core::{Unchecked, UncheckedKind};

use super::{BOLD, DIM, count, escape_controls};

const MAX_ROWS: usize = 20;
const MAX_LINES_IN_ROW: usize = 4;

/// For each file, one row for each thing that was not checked, with the lines where it occurs.
pub fn list(all: &[Unchecked]) -> String {
    let of_file = |in_file: &[Unchecked]| {
        let mut lines: HashMap<&str, Vec<String>> = HashMap::new();
        in_file
            .iter()
            .for_each(|one| lines.entry(&one.what).or_default().push(one.location.line.to_string()));
        let hidden_rows = lines.len().saturating_sub(MAX_ROWS);
        let rows = in_file.iter().filter_map(|one| {
            let place = describe_lines(&lines.remove(&*one.what)?);
            Some(format!("  {DIM}{place}:{DIM:#} {}\n", escape_controls(&one.what)))
        });
        let mut text = format!("{}\n{}", heading(in_file), rows.take(MAX_ROWS).collect::<String>());
        if hidden_rows > 0 {
            text += &format!("  and {hidden_rows} more, which `--format json` lists\n");
        }
        text + "\n"
    };
    by_file(all).map(of_file).collect()
}

/// One line for each file, which suits a run over a folder.
pub fn counts(all: &[Unchecked]) -> String {
    by_file(all).map(|in_file| format!("{} {}\n\n", heading(in_file), by_kind(in_file))).collect()
}

/// The end of a summary line. It is empty if everything was checked.
pub fn summary(all: &[Unchecked]) -> String {
    if all.is_empty() { String::new() } else { format!("; not checked: {}", by_kind(all)) }
}

pub fn by_file(all: &[Unchecked]) -> impl Iterator<Item = &[Unchecked]> {
    all.chunk_by(|one, next| one.location.file == next.location.file)
}

fn heading(in_file: &[Unchecked]) -> String {
    format!("{BOLD}Not checked in {}:{BOLD:#}", escape_controls(&in_file[0].location.file))
}

fn by_kind(all: &[Unchecked]) -> String {
    let counted = UncheckedKind::ALL.iter().filter_map(|kind| {
        let number = all.iter().filter(|one| one.kind == *kind).count();
        (number > 0).then(|| match kind {
            UncheckedKind::Patch if number > 1 => format!("{number} patches"),
            UncheckedKind::Release => count(number, "version-specific rule"),
            _ => count(number, kind.as_str()),
        })
    });
    counted.collect::<Vec<_>>().join(", ")
}

fn describe_lines(lines: &[String]) -> String {
    match lines.len() {
        1 => format!("line {}", lines[0]),
        ..=MAX_LINES_IN_ROW => format!("lines {}", lines.join(", ")),
        all => format!("lines {} and {} more", lines[..MAX_LINES_IN_ROW].join(", "), all - MAX_LINES_IN_ROW),
    }
}
