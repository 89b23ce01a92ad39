use std::collections::HashMap;

use kubeargs_core::{Command, Dropped, Flag, Location, Origin};
use yew::prelude::*;

use super::hooks::use_paging;
use super::widgets::prose;
use super::{Page, PageProps};
use crate::host;
use crate::state::{covers, is_mine};

enum Row<'a> {
    /// With its position in the command.
    Flag(usize, &'a Flag),
    Dropped(&'a Dropped),
}

#[function_component]
pub fn FlagList(PageProps { page }: &PageProps) -> Html {
    let state = &page.state;
    let selection = state.selection();
    let rows = selection.map(|(_, command)| rows(command, state.only_mine)).unwrap_or_default();
    let (limit, more) = use_paging(rows.len());
    let shown = selection.map(|(node, command)| (node, command.component, command.release.version));
    use_effect_with((shown, state.cursor_line), |_| host::scroll_to_lit_flag());
    html! {
        <div class="scrolls flag-list" tabindex="0" role="group" aria-label="Command line">
            <ul>{for rows.iter().take(limit).map(|one| row(page, one))}</ul>
            if rows.is_empty() {
                <p class="empty">{if state.only_mine { "You set no flag of this component." } else { "This component gets no flags." }}</p>
            }
            {more}
        </div>
    }
}

/// A dropped value stands above the flag of its name, or else at the top.
fn rows(command: &Command, only_mine: bool) -> Vec<Row<'_>> {
    let first: HashMap<&str, usize> =
        command.flags.iter().enumerate().rev().map(|(index, flag)| (split(&flag.arg).0, index)).collect();
    let dropped = command
        .dropped
        .iter()
        .map(|one| (first.get(split(&one.arg).0).copied().unwrap_or(0), Row::Dropped(one)));
    let flags = command.flags.iter().enumerate().filter(|(_, flag)| !only_mine || is_mine(flag.origin));
    let mut rows: Vec<_> =
        dropped.chain(flags.map(|(index, flag)| (index, Row::Flag(index + 1, flag)))).collect();
    rows.sort_by_key(|(index, _)| *index);
    rows.into_iter().map(|(_, row)| row).collect()
}

fn split(arg: &str) -> (&str, &str) {
    arg.split_at(arg.find('=').unwrap_or(arg.len()))
}

fn row(page: &Page, row: &Row) -> Html {
    let (class, position, arg, tag, location, notes): (_, _, _, _, Option<&Location>, &[String]) = match row {
        Row::Dropped(one) => (
            "mine dropped",
            "✕".to_owned(),
            &one.arg,
            "dropped",
            Some(&one.location),
            std::slice::from_ref(&one.reason),
        ),
        Row::Flag(position, flag) => {
            let (class, tag) = match flag.origin {
                Origin::Written => ("mine written", "written"),
                Origin::Patch => ("mine written", "patch"),
                Origin::Setting => ("derived", "from setting"),
                _ => ("default", "default"),
            };
            (class, position.to_string(), &flag.arg, tag, flag.location.as_ref(), &flag.notes)
        }
    };
    // A stale result's lines are those of an older text.
    let location = location.filter(|_| !page.state.is_stale());
    let is_lit = location.is_some_and(|location| covers(location, page.state.cursor_line));
    let (name, value) = split(arg);
    let content = html! {
        <>
            <span class="position">{position}</span>
            <code class="arg"><span class="name">{name}</span>{value}</code>
            <span class="tag">{tag}{location.map(|location| format!(" · line {}", location.line)).unwrap_or_default()}</span>
            {for notes.iter().map(|note| html!(<span class="remark">{prose(note)}</span>))}
        </>
    };
    html! {
        <li class={classes!("flag", class, is_lit.then_some("lit"))} aria-current={is_lit.then_some("true")}>
            if let Some(location) = location {
                <button class="row" onclick={page.go_to(location)}>{content}</button>
            } else {
                <div class="row">{content}</div>
            }
        </li>
    }
}
