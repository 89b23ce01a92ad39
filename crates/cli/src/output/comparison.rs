//! A comparison as text.

use kubeargs_core::{ChangeKind, CommandChange, Comparison, Source};

use super::{BOLD, DIM, GREEN, RED, count, describe, diagnostics, visible};

pub fn render(comparison: &Comparison, after: &[Source]) -> String {
    let mut text = String::new();
    if let (Some(before), Some(after)) = (&comparison.before, &comparison.after) {
        text += &format!("{DIM}# from {} to {}{DIM:#}\n\n", describe(before), describe(after));
    }
    text.extend(comparison.commands.iter().map(command));
    text.extend(
        comparison
            .risks
            .iter()
            .map(|risk| format!("{RED}{}{RED:#}: {}\n\n", risk.severity, visible(&risk.message))),
    );
    text += &diagnostics::render(&comparison.new_problems, after);
    if let Some(edits) = &comparison.hand_edits {
        text += &format!(
            "{BOLD}The next upgrade erases these hand edits.{BOLD:#} To keep them, add to the configuration:\n\n"
        );
        let files = edits.files.iter().map(|file| format!("# {}\n{}", file.name(), file.text()));
        let notes = edits.notes.iter().map(|note| format!("note: {note}"));
        for part in [edits.text.clone()].into_iter().chain(files).chain(notes) {
            text.extend(part.lines().chain([""]).map(|line| format!("{}\n", visible(line))));
        }
    }
    let changes = comparison.commands.iter().map(|command| command.changes.len()).sum();
    let (risks, problems) =
        (count(comparison.risks.len(), "risk"), count(comparison.new_problems.len(), "new problem"));
    text + &format!("{}, {risks}, {problems}\n", count(changes, "changed flag"))
}

fn command(command: &CommandChange) -> String {
    let group = command.group.as_deref().map(|group| format!(" of {}", visible(group))).unwrap_or_default();
    let mut text = format!("{BOLD}{}{BOLD:#} on {}{group}\n", command.component, command.node);
    for change in &command.changes {
        let remark = if change.kind == ChangeKind::Reordered {
            format!("  {DIM}# reordered{DIM:#}")
        } else {
            String::new()
        };
        for (style, sign, values) in [(RED, '-', &change.before), (GREEN, '+', &change.after)] {
            text.extend(values.iter().map(|value| {
                format!("{style}{sign} --{}={}{style:#}{remark}\n", visible(&change.flag), visible(value))
            }));
        }
    }
    if command.is_shuffled {
        text += &format!("{DIM}  different flags swap places, which has no effect{DIM:#}\n");
    }
    text + "\n"
}
