//! The pane with each component's flags, or with the encryption.

use kubeargs_core::{Command, Effective, Location, NodeRole, Report};
use yew::prelude::*;

use super::encryption::Chains;
use super::flag_list::FlagList;
use super::widgets::{CopyButton, Select, prose};
use crate::commands::{self, Selection, is_set_by_user};
use crate::protocol::to_json;
use crate::shared::Shared;
use crate::state::EncryptionResult;

/// A select with more entries than this is unusable, and slow to draw.
const MAX_NODES: usize = 300;

/// The input is not among these, so a keystroke redraws the pane only when its result arrives.
#[derive(PartialEq, Properties)]
pub struct FlagsProps {
    pub report: Option<Shared<Report>>,
    pub selection: Option<Selection>,
    pub encryption: Option<EncryptionResult>,
    pub shows_encryption: bool,
    pub is_loading: bool,
    pub is_stale: bool,
    pub hides_defaults: bool,
    pub cursor_line: usize,
    pub on_select_command: Callback<Selection>,
    pub on_select_encryption: Callback<()>,
    pub on_toggle_defaults: Callback<()>,
    pub on_go_to: Callback<Location>,
}

#[function_component]
pub fn Flags(props: &FlagsProps) -> Html {
    let FlagsProps { report, encryption, on_select_command, on_go_to, .. } = props;
    let FlagsProps { selection, shows_encryption, is_stale, hides_defaults, cursor_line, .. } = *props;
    let nodes: Vec<&[Command]> = report.iter().flat_map(|report| commands::by_node(report)).collect();
    let command = selection.and_then(|selection| selection.command(report.as_ref()?));
    html! {
        <section class={classes!("pane", "flags", is_stale.then_some("stale"))} aria-labelledby="flags-title">
            <div class="pane-head">
                <h2 id="flags-title">{"Flags"}</h2>
                if let Some(selection) = selection {
                    {node_picker(&nodes, selection, on_select_command)}
                    <label class="toggle">
                        <input type="checkbox" checked={hides_defaults} onchange={props.on_toggle_defaults.reform(drop)} />
                        {"Hide defaults"}
                    </label>
                } else if shows_encryption {
                    <span class="muted clipped">{"None in this config. Showing encryption instead."}</span>
                }
            </div>
            if is_stale && !shows_encryption {
                <p class="banner warning"><strong>{"Out of date. "}</strong>{"The config can't be read, so this is the last valid result."}</p>
            }
            if let Some(Selection { node, component }) = selection {
                <div class="tabs" role="group" aria-label="Component">
                    {for nodes[node].iter().map(|command| tab(node, command, command.component == component && !shows_encryption, on_select_command))}
                    if encryption.is_some() {
                        <button aria-pressed={shows_encryption.to_string()} onclick={props.on_select_encryption.reform(drop)}>{"encryption"}</button>
                    }
                </div>
            }
            if let (true, Some(encryption)) = (shows_encryption, encryption) {
                <Chains encryption={encryption.clone()} {on_go_to} />
            } else if let Some(command) = command {
                <p class="ordering">{prose(&command.ordering)}</p>
                <FlagList command={command.clone()} {hides_defaults} {is_stale} {cursor_line} {on_go_to} />
                {effective(command)}
                {copy_bar(command)}
            } else {
                {placeholder(report.as_deref(), props.is_loading)}
            }
        </section>
    }
}

fn node_picker(nodes: &[&[Command]], selection: Selection, on_select: &Callback<Selection>) -> Html {
    let selected = selection.node;
    let option = |(index, commands): (usize, &&[Command])| {
        let role = match commands[0].node {
            NodeRole::ControlPlane => "First control-plane node",
            NodeRole::ControlPlaneJoin => "Joining control-plane node",
            NodeRole::WindowsWorker => "Windows worker",
            _ => "Worker",
        };
        let label = commands[0].group.as_ref().map_or(role.to_owned(), |group| format!("{role} · {group}"));
        html!(<option value={index.to_string()}>{label}</option>)
    };
    let listed = nodes.iter().enumerate().filter(|(index, _)| index.abs_diff(selected) < MAX_NODES);
    let on_change =
        on_select.reform(move |value: String| Selection { node: value.parse().unwrap_or(0), ..selection });
    html!(<Select name="Node" value={selected.to_string()} {on_change}>{for listed.map(option)}</Select>)
}

fn tab(node: usize, command: &Command, is_selected: bool, on_select: &Callback<Selection>) -> Html {
    let component = command.component;
    let has_user_flags =
        !command.dropped.is_empty() || command.flags.iter().any(|flag| is_set_by_user(flag.origin));
    html! {
        <button aria-pressed={is_selected.to_string()} onclick={on_select.reform(move |_| Selection { node, component })}>
            {component.as_str().trim_start_matches("kube-")}{" "}
            <span class={classes!("count", has_user_flags.then_some("own"))}>{command.args.len()}</span>
        </button>
    }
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

fn copy_bar(command: &Command) -> Html {
    let formats =
        [("lines", command.args.join("\n")), ("shell", command.to_shell()), ("JSON", to_json(&command.args))];
    html! {
        <div class="pane-foot">
            <span class="muted">{"Copy all as"}</span>
            {for formats.map(|(label, text)| html!(<CopyButton {label} name={format!("Copy as {label}")} {text} />))}
        </div>
    }
}

fn placeholder(report: Option<&Report>, is_loading: bool) -> Html {
    let text = match report {
        None if is_loading => "Checking…",
        Some(report) if !report.documents.is_empty() => "This config doesn't set flags for any component.",
        _ => {
            "Paste a kubeadm or kind config, Cluster API objects, an RKE cluster.yml, a rancher2_cluster, an EncryptionConfiguration, a static Pod or ps output. Part of a file works too. Nothing leaves your browser."
        }
    };
    html!(<p class="empty">{text}</p>)
}
