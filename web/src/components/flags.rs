use kubeargs_core::{Command, Effective, NodeRole};
use yew::prelude::*;

use super::Page;
use super::encryption::Chains;
use super::flag_list::FlagList;
use super::widgets::{CopyButton, prose, selected_value};
use crate::protocol::to_json;
use crate::state::{Action, State, is_mine};

/// A select with more entries than this is of no use, and slow to draw.
const MOST_NODES: usize = 300;

#[derive(Properties)]
pub struct FlagsProps {
    pub page: Page,
    /// A copy to compare, as the page's own handle always gives the newest state.
    pub state: State,
}

/// Nothing here reads the input, so a keystroke is drawn once, when its result arrives.
impl PartialEq for FlagsProps {
    fn eq(&self, other: &Self) -> bool {
        self.page.editor == other.page.editor && self.state.is_same_but_for_input(&other.state)
    }
}

#[function_component]
pub fn Flags(FlagsProps { page, state }: &FlagsProps) -> Html {
    let (nodes, selection) = (state.nodes(), state.selection());
    let shows_encryption = state.shows_encryption();
    html! {
        <section class={classes!("pane", "flags", state.is_stale().then_some("stale"))} aria-labelledby="flags-title">
            <div class="pane-head">
                <h2 id="flags-title">{"Flags"}</h2>
                if shows_encryption && selection.is_none() { <span class="muted clipped">{"None here. This is what encrypts what."}</span> }
                if let Some((node, command)) = selection {
                    {node_picker(page, &nodes, node, command)}
                    <label class="toggle">
                        <input type="checkbox" checked={state.only_mine} onchange={page.on(|_| Action::ToggleOnlyMine)} />
                        {"Only mine"}
                    </label>
                }
            </div>
            if state.is_stale() && !shows_encryption {
                <p class="banner warning"><strong>{"Stale. "}</strong>{"The text can't be read, so this is the last valid result."}</p>
            }
            if let Some((node, command)) = selection {
                <div class="tabs" role="group" aria-label="Component">
                    {for nodes[node].iter().map(|one| tab(page, node, one, one.component == command.component && !shows_encryption))}
                    if !state.encryption().0.is_empty() {
                        <button aria-pressed={shows_encryption.to_string()} onclick={page.on(|_| Action::SelectEncryption)}>{"encryption"}</button>
                    }
                </div>
            }
            if shows_encryption {
                <Chains page={page.clone()} />
            } else if let Some((_, command)) = selection {
                <p class="ordering">{prose(&command.ordering)}</p>
                <FlagList page={page.clone()} />
                {effective(command)}
                {copy_bar(command)}
            } else {
                {empty(page)}
            }
        </section>
    }
}

fn node_picker(page: &Page, nodes: &[&[Command]], selected: usize, command: &Command) -> Html {
    let option = |(index, commands): (usize, &&[Command])| {
        let role = match commands[0].node {
            NodeRole::ControlPlane => "First control-plane node",
            NodeRole::ControlPlaneJoin => "Joining control-plane node",
            NodeRole::WindowsWorker => "Windows worker",
            _ => "Worker",
        };
        let label = commands[0].group.as_ref().map_or(role.to_owned(), |group| format!("{role} · {group}"));
        html!(<option value={index.to_string()} selected={index == selected}>{label}</option>)
    };
    let listed = nodes.iter().enumerate().filter(|(index, _)| index.abs_diff(selected) < MOST_NODES);
    let component = command.component;
    let onchange =
        page.on(move |event| Action::Select(selected_value(&event).parse().unwrap_or(0), component));
    html!(<select aria-label="Node" {onchange}>{for listed.map(option)}</select>)
}

fn tab(page: &Page, node: usize, command: &Command, is_selected: bool) -> Html {
    let component = command.component;
    let has_own = !command.dropped.is_empty() || command.flags.iter().any(|flag| is_mine(flag.origin));
    html! {
        <button aria-pressed={is_selected.to_string()} onclick={page.on(move |_| Action::Select(node, component))}>
            {component.as_str().trim_start_matches("kube-")}{" "}
            <span class={classes!("count", has_own.then_some("own"))}>{command.args.len()}</span>
        </button>
    }
}

fn effective(command: &Command) -> Html {
    const MOST: usize = 50;
    let entry = |one: &Effective| {
        html! {
            <>
                <p><code>{format!("--{}", one.flag)}</code>{": "}{prose(&one.summary)}</p>
                <ul>
                    {for one.values.iter().take(MOST).map(|value| html!(<li><code>{value}</code></li>))}
                    if one.values.len() > MOST { <li>{"…"}</li> }
                </ul>
            </>
        }
    };
    html! {
        if !command.effective.is_empty() {
            <div class="effective" tabindex="0" role="group" aria-label="What takes effect">
                <h3>{"What takes effect"}</h3>
                {for command.effective.iter().take(MOST).map(entry)}
            </div>
        }
    }
}

fn copy_bar(command: &Command) -> Html {
    let forms =
        [("lines", command.args.join("\n")), ("shell", command.to_shell()), ("JSON", to_json(&command.args))];
    html! {
        <div class="pane-foot">
            <span class="muted">{"Copy all as"}</span>
            {for forms.map(|(label, text)| html!(<CopyButton {label} name={format!("Copy as {label}")} {text} />))}
        </div>
    }
}

fn empty(page: &Page) -> Html {
    let state = &page.state;
    let text = match state.shown() {
        None if state.failure.is_none() => "Checking…",
        Some(report) if !report.documents.is_empty() => "This configuration adds no flags to any component.",
        _ => {
            "Paste a kubeadm configuration, Cluster API objects, an RKE cluster.yml, a rancher2_cluster, an EncryptionConfiguration, a static Pod or a ps line. A fragment is fine. Nothing leaves your browser."
        }
    };
    html!(<p class="empty">{text}</p>)
}
