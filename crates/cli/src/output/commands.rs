//! Flag lists as text.

use kubeargs_core::{Command, Flag, Origin};

use super::{BOLD, DIM, RED, describe, visible};

pub fn render(commands: &[Command]) -> String {
    let mut text = String::new();
    let same_node =
        |a: &Command, b: &Command| (a.node, &a.group, &a.release) == (b.node, &b.group, &b.release);
    for node in commands.chunk_by(same_node) {
        let first = &node[0];
        let group = first.group.as_deref().map(|group| format!(" of {}", visible(group))).unwrap_or_default();
        text += &format!(
            "{BOLD}# {}{group}{BOLD:#}: {}, {}\n",
            first.node,
            first.installer,
            describe(&first.release)
        );
        let mut said = "";
        for command in node {
            if said != command.ordering {
                said = &command.ordering;
                text += &format!("{DIM}# {said}{DIM:#}\n");
            }
            text += &format!("\n{BOLD}{}{BOLD:#}\n", command.component);
            text.extend(command.flags.iter().map(flag));
            for dropped in &command.dropped {
                let (arg, reason) = (visible(&dropped.arg), visible(&dropped.reason));
                text += &format!(
                    "{RED}x {arg}{RED:#}  {DIM}# line {}, dropped: {reason}{DIM:#}\n",
                    dropped.location.line
                );
            }
            for effective in &command.effective {
                let (flag, summary) = (&effective.flag, visible(&effective.summary));
                text += &format!("= --{flag}: {summary}\n");
                text.extend(effective.values.iter().map(|value| format!("      {}\n", visible(value))));
            }
        }
        text += "\n";
    }
    text
}

fn flag(flag: &Flag) -> String {
    let (mark, style, place) = match flag.origin {
        Origin::Written => ('*', BOLD, "line"),
        Origin::Patch => ('*', BOLD, "patch on line"),
        _ => (' ', anstyle::Style::new(), "from line"),
    };
    let place = flag.location.iter().map(|location| format!("{place} {}", location.line));
    let remarks = place.chain(flag.notes.iter().cloned()).collect::<Vec<_>>().join("; ");
    let remarks = if remarks.is_empty() { remarks } else { format!("  {DIM}# {}{DIM:#}", visible(&remarks)) };
    format!("{style}{mark} {}{style:#}{remarks}\n", visible(&flag.arg))
}
