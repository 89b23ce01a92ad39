//! Comparisons and releases as a comment on a pull request. The user's text can't add markup, and a flag's value is
//! shown only if a link would keep it.

use kubeargs_core::{ChangeKind, CommandChange, Comparison, Diagnostic, Location, Severity};

use super::releases::Faults;
use super::{count, escape_controls, fleet, public_flag, some_of, unchecked};
use crate::diff::{FleetChange, Verdict};
use crate::releases::Outlook;

/// GitHub refuses a comment of more than 65,536 characters.
const MAX_BYTES: usize = 60_000;

pub fn comparison(comparison: &Comparison) -> String {
    let changes = comparison.commands.iter().map(|command| command.changes.len()).sum();
    let counts = [
        (changes, "changed flag"),
        (comparison.risks.len(), "risk"),
        (comparison.new_problems.len(), "new problem"),
    ];
    let summary = counts.map(|(number, noun)| count(number, noun)).join(", ")
        + &unchecked::summary(&comparison.unchecked);
    let gaps =
        comparison.unchecked.iter().map(|gap| format!("{}: {}", place(&gap.location), prose(&gap.what)));
    shortened(format!(
        "### kubeargs: {summary}\n\n{}{}{}",
        problems("New problems", &comparison.new_problems),
        changes_and_risks(comparison),
        section("Not checked", gaps)
    ))
}

pub fn fleet_change(change: &FleetChange) -> String {
    let mut text = format!("### kubeargs\n\n{}\n\n", fleet::summary(change));
    let verdicts = fleet::by_verdict(change).filter(|(verdict, ..)| *verdict != Verdict::Unchanged);
    text +=
        &section("Clusters", verdicts.map(|(_, word, clusters)| format!("**{word}**: {}", names(&clusters))));
    text += &problems("New problems", &change.new_problems);
    text += &section("Not compared", change.not_compared.iter().map(|item| prose(item)));
    for (clusters, body) in fleet::alike(&change.clusters, changes_and_risks) {
        text += &format!("#### {}\n\n{body}", names(&clusters));
    }
    shortened(text)
}

pub fn outlook(outlook: &Outlook) -> String {
    let mut text = "### kubeargs: every Kubernetes release\n\n".to_owned();
    let prospects = fleet::prospects(&outlook.clusters).into_iter();
    text += &section(
        "Clusters",
        prospects.map(|(clusters, prospect)| format!("{prospect}: {}", names(&clusters))),
    );
    text += &problems("Not checked", &outlook.templates);
    text += "| release | result | where |\n| --- | --- | --- |\n";
    for result in &outlook.releases {
        let faults: Vec<String> = result.errors().chain(result.doubts()).map(problem).collect();
        let in_use = if result.is_current { " (in use)" } else { "" };
        text += &format!(
            "| {}{in_use} | {} | {} |\n",
            result.version,
            result.verdict(),
            faults.join("<br>").replace('|', "\\|")
        );
    }
    shortened(text)
}

fn changes_and_risks(comparison: &Comparison) -> String {
    let mut text = String::new();
    if let Some((before, after)) = comparison
        .before
        .as_ref()
        .zip(comparison.after.as_ref())
        .filter(|(before, after)| before.version != after.version)
    {
        text += &format!("From Kubernetes {} to {}.\n\n", before.version, after.version);
    }
    text += &section(
        "Risks",
        comparison.risks.iter().map(|risk| format!("{}: {}", severity(risk.severity), prose(&risk.message))),
    );
    text.extend(comparison.commands.iter().filter(|command| !command.changes.is_empty()).map(command));
    text + &section("Not compared", comparison.not_compared.iter().map(|item| prose(item)))
}

/// No line in the fence can close it, because each starts with a sign and has its line breaks escaped.
fn command(command: &CommandChange) -> String {
    let group = command.group.as_deref().map(|group| format!(" of {}", code(group))).unwrap_or_default();
    let mut text = format!("{} on {}{group}:\n\n```diff\n", command.component, command.node);
    for change in &command.changes {
        let comment = if change.kind == ChangeKind::Reordered { "  # reordered" } else { "" };
        for (sign, values) in [('-', &change.before), ('+', &change.after)] {
            let flags = values
                .iter()
                .map(|value| public_flag(command.component, &format!("--{}={value}", change.flag)));
            text.extend(flags.map(|flag| format!("{sign} {}{comment}\n", escape_controls(&flag))));
        }
    }
    text + "```\n\n"
}

fn problems(title: &str, all: &[Diagnostic]) -> String {
    let item = |one: &Diagnostic| {
        let help = one.help.as_deref().map(|help| format!("; {}", prose(help))).unwrap_or_default();
        format!("{} {}{help}", severity(one.severity), problem(one))
    };
    section(title, all.iter().map(item))
}

fn problem(one: &Diagnostic) -> String {
    let clusters =
        if one.clusters.is_empty() { String::new() } else { format!(" (affects {})", names(&one.clusters)) };
    format!("{}: {}{clusters}", place(&one.location), prose(&one.message))
}

fn section(title: &str, items: impl Iterator<Item = String>) -> String {
    let list: String = items.map(|item| format!("- {item}\n")).collect();
    if list.is_empty() { list } else { format!("**{title}**\n\n{list}\n") }
}

fn severity(severity: Severity) -> String {
    if severity == Severity::Error { format!("**{severity}**") } else { severity.to_string() }
}

fn place(location: &Location) -> String {
    code(&format!("{}:{}", location.file, location.line))
}

fn names(all: &[impl AsRef<str>]) -> String {
    some_of(&Vec::from_iter(all.iter().map(|name| code(name.as_ref()))))
}

/// A code span, with more backticks around it than the text has in a row.
pub fn code(text: &str) -> String {
    let text = escape_controls(text);
    let longest = text.split(|one| one != '`').map(str::len).max().unwrap_or(0);
    let (ticks, space) = ("`".repeat(longest + 1), if longest > 0 || text.is_empty() { " " } else { "" });
    format!("{ticks}{space}{text}{space}{ticks}")
}

/// Keeps what a message quotes as code, and escapes the rest.
pub fn prose(message: &str) -> String {
    let escape = |character: char| match character {
        // A backslash doesn't stop GitHub from notifying someone.
        '@' => "@\u{200b}".to_owned(),
        '\\' | '*' | '_' | '[' | ']' | '<' | '>' | '&' | '#' | '~' | '$' | '!' => format!("\\{character}"),
        _ => character.to_string(),
    };
    let part = |(index, part): (usize, &str)| match index % 2 {
        1 => code(part),
        // Two spans that touch would be read as one.
        _ if part.is_empty() && index > 0 => " ".to_owned(),
        _ => escape_controls(part).chars().map(escape).collect(),
    };
    message.split('`').enumerate().map(part).collect::<String>().trim_end().to_owned()
}

fn shortened(mut text: String) -> String {
    if text.len() > MAX_BYTES {
        text.truncate(text[..text.floor_char_boundary(MAX_BYTES)].rfind('\n').map_or(0, |end| end + 1));
        if text.lines().filter(|line| line.starts_with("```") && !line.contains(' ')).count() % 2 == 1 {
            text += "```\n";
        }
        text +=
            "\nThe rest is too long for a comment. Run the command without `--format markdown` to see it.\n";
    }
    text
}
