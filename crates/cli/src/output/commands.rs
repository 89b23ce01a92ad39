//! Flag lists as text.

use kubeargs_core::{Command, Flag, Origin};

use super::{BOLD, DIM, RED, describe_release, escape_controls};

pub fn render(commands: &[Command]) -> String {
    let mut text = String::new();
    let same_node = |a: &Command, b: &Command| (&a.node_title, &a.release) == (&b.node_title, &b.release);
    for node in commands.chunk_by(same_node) {
        let first = &node[0];
        let is_named = first.node_title.contains(&format!(" with {} ", first.installer));
        let installer = if is_named { String::new() } else { format!("{}, ", first.installer) };
        text += &format!(
            "{BOLD}# {}{BOLD:#}: {installer}{}\n",
            escape_controls(&first.node_title),
            describe_release(&first.release)
        );
        let mut last_ordering = "";
        for command in node {
            if last_ordering != command.ordering {
                last_ordering = &command.ordering;
                text += &format!("{DIM}# {last_ordering}{DIM:#}\n");
            }
            text += &format!("\n{BOLD}{}{BOLD:#}\n", command.component);
            text.extend(command.flags.iter().map(flag));
            if !command.config_file.is_empty() {
                text += &format!("{DIM}# The keys of that file:{DIM:#}\n");
                text.extend(command.config_file.iter().map(flag));
            }
            for dropped in &command.dropped {
                let (arg, reason) = (escape_controls(&dropped.arg), escape_controls(&dropped.reason));
                text += &format!(
                    "{RED}x {arg}{RED:#}  {DIM}# line {}, dropped: {reason}{DIM:#}\n",
                    dropped.location.line
                );
            }
            for effective in &command.effective {
                let (flag, summary) = (&effective.flag, escape_controls(&effective.summary));
                text += &format!("= --{flag}: {summary}\n");
                text.extend(
                    effective.values.iter().map(|value| format!("      {}\n", escape_controls(value))),
                );
            }
        }
        text += "\n";
    }
    text
}

fn flag(flag: &Flag) -> String {
    let (mark, style, prefix) = match flag.origin {
        Origin::Written => ('*', BOLD, "line"),
        Origin::Patch => ('*', BOLD, "patch on line"),
        _ => (' ', anstyle::Style::new(), "from line"),
    };
    let line = flag.location.iter().map(|location| format!("{prefix} {}", location.line));
    let comment = line.chain(flag.notes.iter().cloned()).collect::<Vec<_>>().join("; ");
    let comment =
        if comment.is_empty() { comment } else { format!("  {DIM}# {}{DIM:#}", escape_controls(&comment)) };
    format!("{style}{mark} {}{style:#}{comment}\n", escape_controls(&flag.arg))
}
