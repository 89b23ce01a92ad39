//! One command's flags, in order.

use std::collections::HashMap;

use kubeargs_core::{Command, Dropped, Flag, Location, Origin};
use yew::prelude::*;

use super::links::Links;
use super::widgets::prose;
use crate::commands::{Cursor, is_set_by_user};

pub struct FlagList<'a> {
    pub command: &'a Command,
    pub folds_defaults: bool,
    pub cursor: &'a Cursor,
    /// The line numbers of a stale result refer to an older text, so it has no links.
    pub links: Option<&'a Links>,
}

pub enum Row<'a> {
    /// With its position in the command.
    Flag(usize, &'a Flag),
    Dropped(&'a Dropped),
    /// A key of the config file that the command names.
    FileKey(&'a Flag),
}

/// A dropped value goes above the flag with the same name, or at the top if there is none.
pub fn rows(command: &Command) -> Vec<Row<'_>> {
    let first: HashMap<&str, usize> =
        command.flags.iter().enumerate().rev().map(|(index, flag)| (split(&flag.arg).0, index)).collect();
    let mut above: Vec<Vec<Row>> = (0..=command.flags.len()).map(|_| Vec::new()).collect();
    for dropped in &command.dropped {
        above[first.get(split(&dropped.arg).0).copied().unwrap_or(0)].push(Row::Dropped(dropped));
    }
    for (index, flag) in command.flags.iter().enumerate() {
        above[index].push(Row::Flag(index + 1, flag));
    }
    // Few of the file's keys are the user's, so those come first.
    let keys = |is_own| command.config_file.iter().filter(move |key| is_set_by_user(key.origin) == is_own);
    above.into_iter().flatten().chain(keys(true).chain(keys(false)).map(Row::FileKey)).collect()
}

impl Row<'_> {
    /// Its position, if it is a default with nothing to remark on.
    fn plain_default(&self) -> Option<usize> {
        match self {
            Self::Flag(position, flag) if flag.origin == Origin::Default && flag.notes.is_empty() => {
                Some(*position)
            }
            _ => None,
        }
    }
}

impl FlagList<'_> {
    pub fn draw(&self, rows: &[Row]) -> Html {
        // With nothing else in the list, the defaults are what the user came to see.
        let is_open = !self.folds_defaults || rows.iter().all(|row| row.plain_default().is_some());
        let run = |run: &[Row]| {
            let items: Html = run.iter().map(|row| self.item(row)).collect();
            let (Some(first), false) = (run[0].plain_default(), is_open || run.len() == 1) else {
                return items;
            };
            html! {
                <li class="folded">
                    <details>
                        <summary>
                            <span class="position">{format!("{first}–{}", first + run.len() - 1)}</span>
                            {format!("{} defaults", run.len())}
                        </summary>
                        <ul>{items}</ul>
                    </details>
                </li>
            }
        };
        let runs = rows.chunk_by(|a, b| a.plain_default().is_some() && b.plain_default().is_some());
        let key = format!("{} {}", self.command.node_title, self.command.component);
        html!(<ul {key}>{for runs.map(run)}</ul>)
    }

    fn item(&self, row: &Row) -> Html {
        let (class, position, arg, tag, location, notes): (_, _, _, _, Option<&Location>, &[String]) =
            match row {
                Row::Dropped(Dropped { arg, location, reason, .. }) => (
                    "mine dropped",
                    "✕".to_owned(),
                    arg,
                    "dropped",
                    Some(location),
                    std::slice::from_ref(reason),
                ),
                Row::Flag(_, flag) | Row::FileKey(flag) => {
                    let position = if let Row::Flag(position, _) = row {
                        position.to_string()
                    } else {
                        "↳".to_owned()
                    };
                    let (class, tag) = match flag.origin {
                        Origin::Written => ("mine written", "set by you"),
                        Origin::Patch => ("mine written", "patch"),
                        Origin::Setting => ("derived", "from a setting"),
                        _ => ("default", "default"),
                    };
                    (class, position, &flag.arg, tag, flag.location.as_ref(), &flag.notes)
                }
            };
        let link = self.links.zip(location);
        let is_current = link.is_some_and(|(_, location)| self.cursor.is_in(location));
        let (name, value) = split(arg);
        let content = html! {
            <>
                <span class="position">{position}</span>
                <code class="arg"><span class="name">{name}</span>{value}</code>
                <span class="tag">{link.map_or(tag.to_owned(), |(links, location)| format!("{tag} · {}", links.label(location)))}</span>
                {for notes.iter().map(|note| html!(<span class="flag-note">{prose(note)}</span>))}
            </>
        };
        html! {
            <li class={classes!("flag", class, is_current.then_some("current"))} aria-current={is_current.then_some("true")}>
                if let Some((links, location)) = link {
                    <button class="row" onclick={links.go_to(location)}>{content}</button>
                } else {
                    <div class="row">{content}</div>
                }
            </li>
        }
    }
}

fn split(arg: &str) -> (&str, &str) {
    let mark = if arg.starts_with('-') { '=' } else { ':' };
    arg.split_at(arg.find(mark).unwrap_or(arg.len()))
}
