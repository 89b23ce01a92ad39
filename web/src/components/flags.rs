//! The pane with each component's flags, or with the encryption.

use kubeargs_core::{Code, Command, Effective, Report};
use yew::prelude::*;

use super::Dispatch;
use super::encryption::Chains;
use super::flag_list::{FlagList, rows};
use super::help::FORMATS;
use super::hooks::use_paging;
use super::links::Links;
use super::widgets::{CopyButton, Select, prose};
use crate::commands::{self, Cursor, Selection};
use crate::host;
use crate::protocol::to_json;
use crate::state::{Action, Shown};

/// A select with more entries than this is unusable, and slow to draw.
const MAX_NODES: usize = 300;

/// The input is not among these, so a keystroke redraws the pane only when its result arrives.
#[derive(PartialEq, Properties)]
pub struct FlagsProps {
    pub shown: Option<Shown>,
    pub selection: Option<Selection>,
    pub encryption: Option<Shown>,
    pub shows_encryption: bool,
    pub is_loading: bool,
    pub unfolds_defaults: bool,
    pub cursor: Cursor,
    pub links: Links,
}

#[function_component]
pub fn Flags(props: &FlagsProps) -> Html {
    let FlagsProps { shown, selection, encryption, cursor, links, .. } = props;
    let FlagsProps { shows_encryption, unfolds_defaults, .. } = *props;
    let (report, dispatch) = (shown.as_ref().map(|shown| &*shown.report), &links.dispatch);
    let is_stale = shown.as_ref().is_some_and(|shown| shown.is_stale);
    let command = report.and_then(|report| commands::nearest(report, selection.as_ref(), &|_| true));
    let rows = command.map(rows).unwrap_or_default();
    let (limit, more) = use_paging(rows.len());
    use_effect_with((selection.clone(), cursor.clone()), |_| host::scroll_to_current_flag());
    html! {
        <section class={classes!("pane", "flags", is_stale.then_some("stale"))} aria-labelledby="flags-title">
            <div class="pane-head">
                <h2 id="flags-title">{"Flags"}</h2>
                if let Some((report, command)) = report.zip(command) {
                    {node_picker(report, command, dispatch)}
                    <label class="toggle">
                        <input type="checkbox" checked={!unfolds_defaults} onchange={dispatch.reform(|_| Action::ToggleDefaults)} />
                        {"Fold defaults"}
                    </label>
                } else if shows_encryption {
                    <span class="muted clipped">{"None in this config. Showing encryption instead."}</span>
                }
            </div>
            if is_stale && command.is_some() {
                <p class="banner warning"><strong>{"Out of date. "}</strong>{"These flags are from an earlier text, because the current one can't be read."}</p>
            } else if command.is_some() && report.is_some_and(|report| report.unreadable) {
                <p class="banner warning"><strong>{"Incomplete. "}</strong>{format!("Part of {} can't be read, so flags may be missing.", unreadable_part(report, links))}</p>
            }
            if let Some((report, command)) = report.zip(command) {
                <div class="tabs" role="group" aria-label="Component">
                    {tabs(report, command, shows_encryption, dispatch)}
                    if encryption.is_some() {
                        <button aria-pressed={shows_encryption.to_string()} onclick={dispatch.reform(|_| Action::SelectEncryption)}>{"encryption"}</button>
                    }
                </div>
            }
            if let (true, Some(encryption)) = (shows_encryption, encryption) {
                <Chains encryption={encryption.clone()} {links} />
            } else if let Some(command) = command {
                <div class="scrollable flag-list" tabindex="0" role="group" aria-label="Command line">
                    {FlagList { command, folds_defaults: !unfolds_defaults, cursor, links: (!is_stale).then_some(links) }.draw(&rows[..limit.min(rows.len())])}
                    if rows.is_empty() { <p class="empty">{"This component gets no flags."}</p> }
                    {more}
                    <p class="ordering">{prose(&command.ordering)}</p>
                </div>
                {effective(command)}
                {copy_bar(command, is_stale)}
            } else {
                {placeholder(report, props.is_loading)}
            }
        </section>
    }
}

fn unreadable_part<'a>(report: Option<&'a Report>, links: &Links) -> &'a str {
    let mut problems =
        report.filter(|_| links.names_files).into_iter().flat_map(|report| &report.diagnostics);
    problems.find(|one| one.code == Code::Syntax).map_or("the text", |one| &one.location.file)
}

fn node_picker(report: &Report, shown: &Command, dispatch: &Dispatch) -> Html {
    let nodes = commands::nodes(report);
    let selected = nodes.iter().position(|title| *title == shown.node_title).unwrap_or(0);
    let listed = nodes.iter().skip(selected.saturating_sub(MAX_NODES)).take(2 * MAX_NODES);
    let option = |title: &&str| html!(<option value={title.to_string()}>{*title}</option>);
    let component = shown.component;
    let on_change = dispatch.reform(move |node| Action::SelectCommand(Selection { node, component }));
    html!(<Select name="Node" value={shown.node_title.clone()} {on_change}>{for listed.map(option)}</Select>)
}

fn tabs(report: &Report, shown: &Command, shows_encryption: bool, dispatch: &Dispatch) -> Html {
    let tab = |command: &Command| {
        let (selection, is_pressed) =
            (Selection::of(command), command.component == shown.component && !shows_encryption);
        html! {
            <button aria-pressed={is_pressed.to_string()} onclick={dispatch.reform(move |_| Action::SelectCommand(selection.clone()))}>
                {command.component.as_str().trim_start_matches("kube-")}{" "}
                <span class={classes!("count", commands::has_user_flags(command).then_some("own"))}>{command.args.len()}</span>
            </button>
        }
    };
    report.commands.iter().filter(|command| command.node_title == shown.node_title).map(tab).collect()
}

fn effective(command: &Command) -> Html {
    const MAX_ITEMS: usize = 50;
    let entry = |effective: &Effective| {
        html! {
            <>
                <p><code>{format!("--{}", effective.flag)}</code>{": "}{prose(&effective.summary)}</p>
                <ul>
                    {for effective.values.iter().take(MAX_ITEMS).map(|value| html!(<li><code>{value}</code></li>))}
                    if effective.values.len() > MAX_ITEMS { <li>{"…"}</li> }
                </ul>
            </>
        }
    };
    html! {
        if !command.effective.is_empty() {
            <div class="effective" tabindex="0" role="group" aria-label="What takes effect">
                <h3>{"What takes effect"}</h3>
                {for command.effective.iter().take(MAX_ITEMS).map(entry)}
            </div>
        }
    }
}

fn copy_bar(command: &Command, is_stale: bool) -> Html {
    let formats =
        [("lines", command.args.join("\n")), ("shell", command.to_shell()), ("JSON", to_json(&command.args))];
    let caveat = if is_stale { ", out of date" } else { "" };
    html! {
        <div class="pane-foot">
            if is_stale { <span class="badge warning">{"Out of date"}</span> }
            <span class="muted">{"Copy all as"}</span>
            {for formats.map(|(label, text)| html!(<CopyButton {label} name={format!("Copy as {label}{caveat}")} {text} />))}
        </div>
    }
}

fn placeholder(report: Option<&Report>, is_loading: bool) -> Html {
    let text = match report {
        None if is_loading => "Checking…",
        None => "There is no result for this text.",
        Some(report) if report.unreadable => "The text can't be read, so there are no flags to show.",
        Some(report) if !report.documents.is_empty() => "This config doesn't set flags for any component.",
        _ => &format!("Paste a {FORMATS}. Part of a file works too. Nothing leaves your browser."),
    };
    html!(<p class="empty">{prose(text)}</p>)
}
