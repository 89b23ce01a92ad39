//! One command's flags, in order.

use std::collections::HashMap;

use kubeargs_core::{Command, Dropped, Flag, Location, Origin};
use yew::prelude::*;

use super::hooks::use_paging;
use super::widgets::{go_to, prose};
use crate::commands::{contains_line, is_set_by_user};
use crate::host;

#[derive(PartialEq, Properties)]
pub struct FlagListProps {
    pub command: Command,
    pub hides_defaults: bool,
    pub is_stale: bool,
    pub cursor_line: usize,
    pub on_go_to: Callback<Location>,
}

enum Row<'a> {
    /// With its position in the command.
    Flag(usize, &'a Flag),
    Dropped(&'a Dropped),
}

#[function_component]
pub fn FlagList(props: &FlagListProps) -> Html {
    let FlagListProps { command, hides_defaults, cursor_line, .. } = props;
    let rows = rows(command, *hides_defaults);
    let (limit, more) = use_paging(rows.len());
    let identity = (command.node, command.group.clone(), command.component, command.release.version);
    use_effect_with((identity, *cursor_line), |_| host::scroll_to_current_flag());
    html! {
        <div class="scrollable flag-list" tabindex="0" role="group" aria-label="Command line">
            <ul>{for rows.iter().take(limit).map(|row| list_item(row, props))}</ul>
            if rows.is_empty() {
                <p class="empty">{if *hides_defaults { "You haven't set any flags for this component." } else { "This component gets no flags." }}</p>
            }
            {more}
        </div>
    }
}

/// A dropped value goes above the flag with the same name, or at the top if there is none.
fn rows(command: &Command, hides_defaults: bool) -> Vec<Row<'_>> {
    let first: HashMap<&str, usize> =
        command.flags.iter().enumerate().rev().map(|(index, flag)| (split(&flag.arg).0, index)).collect();
    let dropped = command
        .dropped
        .iter()
        .map(|dropped| (first.get(split(&dropped.arg).0).copied().unwrap_or(0), Row::Dropped(dropped)));
    let flags =
        command.flags.iter().enumerate().filter(|(_, flag)| !hides_defaults || is_set_by_user(flag.origin));
    let mut rows: Vec<_> =
        dropped.chain(flags.map(|(index, flag)| (index, Row::Flag(index + 1, flag)))).collect();
    rows.sort_by_key(|(index, _)| *index);
    rows.into_iter().map(|(_, row)| row).collect()
}

fn split(arg: &str) -> (&str, &str) {
    arg.split_at(arg.find('=').unwrap_or(arg.len()))
}

fn list_item(row: &Row, props: &FlagListProps) -> Html {
    let (class, position, arg, tag, location, notes): (_, _, _, _, Option<&Location>, &[String]) = match row {
        Row::Dropped(dropped) => (
            "mine dropped",
            "✕".to_owned(),
            &dropped.arg,
            "dropped",
            Some(&dropped.location),
            std::slice::from_ref(&dropped.reason),
        ),
        Row::Flag(position, flag) => {
            let (class, tag) = match flag.origin {
                Origin::Written => ("mine written", "set by you"),
                Origin::Patch => ("mine written", "patch"),
                Origin::Setting => ("derived", "from a setting"),
                _ => ("default", "default"),
            };
            (class, position.to_string(), &flag.arg, tag, flag.location.as_ref(), &flag.notes)
        }
    };
    // The line numbers of a stale result refer to an older text, so it has no links.
    let location = if props.is_stale { None } else { location };
    let is_current = location.is_some_and(|location| contains_line(location, props.cursor_line));
    let (name, value) = split(arg);
    let content = html! {
        <>
            <span class="position">{position}</span>
            <code class="arg"><span class="name">{name}</span>{value}</code>
            <span class="tag">{tag}{location.map(|location| format!(" · line {}", location.line)).unwrap_or_default()}</span>
            {for notes.iter().map(|note| html!(<span class="flag-note">{prose(note)}</span>))}
        </>
    };
    html! {
        <li class={classes!("flag", class, is_current.then_some("current"))} aria-current={is_current.then_some("true")}>
            if let Some(location) = location {
                <button class="row" onclick={go_to(location, &props.on_go_to)}>{content}</button>
            } else {
                <div class="row">{content}</div>
            }
        </li>
    }
}
