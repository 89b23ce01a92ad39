//! The menus that supply values which the config leaves open.

use std::collections::BTreeMap;

use kubeargs_core::Variable;
use yew::prelude::*;

use super::widgets::{Menu, typed_value};
use crate::state::OptionChange;

const MAX_VARIABLES: usize = 200;

#[derive(PartialEq, Properties)]
pub struct NodeMenuProps {
    pub name: Option<String>,
    pub ip: Option<String>,
    pub on_change: Callback<OptionChange>,
}

#[function_component]
pub fn NodeMenu(NodeMenuProps { name, ip, on_change }: &NodeMenuProps) -> Html {
    let on_name = on_change.reform(|event| OptionChange::NodeName(non_empty(typed_value(&event).trim())));
    let on_ip = on_change.reform(|event| OptionChange::NodeIp(non_empty(typed_value(&event).trim())));
    html! {
        <Menu label="Node">
            <div class="form">
                <p class="muted">{"Used when the config doesn't set them."}</p>
                <label>{"Hostname"}<input placeholder="<node-name>" value={name.clone()} oninput={on_name} /></label>
                <label>{"IP address"}<input placeholder="<node-ip>" value={ip.clone()} oninput={on_ip} /></label>
            </div>
        </Menu>
    }
}

#[derive(PartialEq, Properties)]
pub struct VariablesMenuProps {
    pub variables: Vec<Variable>,
    pub values: BTreeMap<String, String>,
    pub on_change: Callback<OptionChange>,
}

#[function_component]
pub fn VariablesMenu(VariablesMenuProps { variables, values, on_change }: &VariablesMenuProps) -> Html {
    let field = |variable: &Variable| {
        let name = variable.name.clone();
        let value = values.get(&name).cloned();
        let oninput = on_change
            .reform(move |event| OptionChange::Variable(name.clone(), non_empty(&typed_value(&event))));
        let placeholder = variable.default.clone().unwrap_or_else(|| "not set".to_owned());
        html!(<label key={variable.name.clone()}><code>{&variable.name}</code><input {placeholder} {value} {oninput} /></label>)
    };
    html! {
        <Menu label={format!("Variables ({})", variables.len())}>
            <div class="form">{for variables.iter().take(MAX_VARIABLES).map(field)}</div>
        </Menu>
    }
}

fn non_empty(text: &str) -> Option<String> {
    (!text.is_empty()).then(|| text.to_owned())
}
