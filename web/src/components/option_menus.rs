//! The menus that supply values which the config leaves open.

use kubeargs_core::{Options, Variable};
use yew::prelude::*;

use super::Dispatch;
use super::widgets::{Menu, typed_value};
use crate::state::Action;
use crate::workspace::{OptionChange, is_ip};

const MAX_VARIABLES: usize = 200;

pub fn node_menu(Options { node_name, node_ip, .. }: &Options, dispatch: &Dispatch) -> Html {
    let on_input = |change: fn(Option<String>) -> OptionChange| {
        dispatch.reform(move |event| Action::ChangeOption(change(non_empty(typed_value(&event).trim()))))
    };
    let is_invalid = node_ip.as_deref().is_some_and(|ip| !is_ip(ip));
    let label = match (node_name, node_ip) {
        _ if is_invalid => "Node: invalid IP".to_owned(),
        (Some(name), Some(ip)) => format!("Node: {name}, {ip}"),
        (Some(value), None) | (None, Some(value)) => format!("Node: {value}"),
        (None, None) => "Node".to_owned(),
    };
    html! {
        <Menu {label}>
            <div class="form">
                <p class="muted">{"Used when the config doesn't set them."}</p>
                <label>{"Hostname"}<input placeholder="<node-name>" value={node_name.clone().unwrap_or_default()} oninput={on_input(OptionChange::NodeName)} /></label>
                <label>{"IP address"}<input placeholder="<node-ip>" aria-invalid={is_invalid.to_string()} value={node_ip.clone().unwrap_or_default()} oninput={on_input(OptionChange::NodeIp)} /></label>
                <p class="invalid" role="status">{if is_invalid { "This is not an IP address, so it isn't used." } else { "" }}</p>
            </div>
        </Menu>
    }
}

/// Lists the config's variables, and then any other that still has a value.
pub fn variables_menu(variables: &[Variable], options: &Options, dispatch: &Dispatch) -> Html {
    let field = |name: &String, default: Option<&String>| {
        let (value, own) = (options.variables.get(name).cloned().unwrap_or_default(), name.clone());
        let oninput = dispatch.reform(move |event| {
            Action::ChangeOption(OptionChange::Variable(own.clone(), non_empty(&typed_value(&event))))
        });
        let placeholder = default.map_or("not set", String::as_str).to_owned();
        html!(<label key={name.as_str()}><code>{name}</code><input {placeholder} {value} {oninput} /></label>)
    };
    let used = variables.iter().map(|variable| (&variable.name, variable.default.as_ref()));
    let unused = options.variables.keys().filter(|name| variables.iter().all(|own| own.name != **name));
    let all: Vec<_> = used.chain(unused.map(|name| (name, None))).collect();
    let set = if options.variables.is_empty() {
        String::new()
    } else {
        format!(", {} set", options.variables.len())
    };
    html! {
        if !all.is_empty() {
            <Menu label={format!("Variables ({}{set})", all.len())}>
                <div class="form">{for all.iter().take(MAX_VARIABLES).map(|(name, default)| field(name, *default))}</div>
            </Menu>
        }
    }
}

fn non_empty(text: &str) -> Option<String> {
    (!text.is_empty()).then(|| text.to_owned())
}
