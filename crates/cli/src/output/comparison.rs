//! A comparison as text.

use kubeargs_core::{ChangeKind, CommandChange, Comparison, Source};

use super::{BOLD, DIM, GREEN, RED, count, describe_release, escape_controls, unchecked};

/// What is particular to one cluster of a folder.
pub fn changes_and_limits(comparison: &Comparison) -> String {
    changes_and_risks(comparison) + &items("Not compared", &comparison.not_compared)
}

fn changes_and_risks(comparison: &Comparison) -> String {
    let mut text = String::new();
    if let (Some(before), Some(after)) = (&comparison.before, &comparison.after) {
        text +=
            &format!("{DIM}# from {} to {}{DIM:#}\n\n", describe_release(before), describe_release(after));
    }
    text.extend(comparison.commands.iter().map(command));
    text.extend(
        comparison
            .risks
            .iter()
            .map(|risk| format!("{RED}{}{RED:#}: {}\n\n", risk.severity, escape_controls(&risk.message))),
    );
    text
}

pub fn render(comparison: &Comparison, after: &[Source]) -> String {
    let mut text = changes_and_risks(comparison)
        + &super::diagnostics::render(&comparison.new_problems, &Vec::from_iter(after));
    if let Some(edits) = &comparison.hand_edits {
        text += &format!(
            "{BOLD}The next upgrade will overwrite these manual edits.{BOLD:#} To keep them, add this to the config:\n\n"
        );
        let files = edits.files.iter().map(|file| format!("# {}\n{}", file.name(), file.text()));
        let notes = edits.notes.iter().map(|note| format!("note: {note}"));
        for part in [edits.text.clone()].into_iter().chain(files).chain(notes) {
            text.extend(part.lines().chain([""]).map(|line| format!("{}\n", escape_controls(line))));
        }
    }
    let changes = comparison.commands.iter().map(|command| command.changes.len()).sum();
    let (risks, problems) =
        (count(comparison.risks.len(), "risk"), count(comparison.new_problems.len(), "new problem"));
    text += &items("Compared", &comparison.compared);
    text += &items("Not compared", &comparison.not_compared);
    text += &unchecked::list(&comparison.unchecked);
    let unchecked = unchecked::summary(&comparison.unchecked);
    text + &format!("{}, {risks}, {problems}{unchecked}\n", count(changes, "changed flag"))
}

pub fn items(title: &str, items: &[String]) -> String {
    let lines: String = items.iter().map(|item| format!("  {}\n", escape_controls(item))).collect();
    if lines.is_empty() { lines } else { format!("{BOLD}{title}:{BOLD:#}\n{lines}\n") }
}

fn command(command: &CommandChange) -> String {
    let group =
        command.group.as_deref().map(|group| format!(" of {}", escape_controls(group))).unwrap_or_default();
    let mut text = format!("{BOLD}{}{BOLD:#} on {}{group}\n", command.component, command.node);
    for change in &command.changes {
        let comment = if change.kind == ChangeKind::Reordered {
            format!("  {DIM}# reordered{DIM:#}")
        } else {
            String::new()
        };
        for (style, sign, values) in [(RED, '-', &change.before), (GREEN, '+', &change.after)] {
            text.extend(values.iter().map(|value| {
                format!(
                    "{style}{sign} --{}={}{style:#}{comment}\n",
                    escape_controls(&change.flag),
                    escape_controls(value)
                )
            }));
        }
    }
    if command.is_shuffled {
        text += &format!("{DIM}  some flags change position, which has no effect{DIM:#}\n");
    }
    text + "\n"
}
