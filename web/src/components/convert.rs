//! The Convert menu, and its preview dialog.

use kubeargs_core::{Conversion, ConvertError, ConvertTo, Snapshot, Source};
use yew::prelude::*;

use super::hooks::use_worker;
use super::widgets::{Dialog, Menu, menu_item, prose};
use super::{Dispatch, changes};
use crate::host;
use crate::protocol::Task;
use crate::shared::Shared;
use crate::state::{Action, Rewrite};

const TARGETS: [(ConvertTo, &str, &str); 9] = [
    (ConvertTo::V1beta4, "To kubeadm v1beta4", "Converts the open file from v1beta3"),
    (ConvertTo::V1beta2, "To Cluster API v1beta2", "Converts the open file from v1beta1"),
    (ConvertTo::AuthenticationConfig, "To an authentication config", "Replaces the OIDC flags with a file"),
    (ConvertTo::Kubeadm, "My flags for kubeadm", "Gives a snippet to copy"),
    (ConvertTo::ClusterApi, "My flags for Cluster API", "Gives a snippet to copy"),
    (ConvertTo::Rke, "My flags for RKE", "Gives a snippet to copy"),
    (ConvertTo::Terraform, "My flags for Terraform", "Gives a snippet to copy"),
    (ConvertTo::Rke2, "My settings for RKE2", "Gives a config.yaml to copy"),
    (ConvertTo::K3s, "My settings for k3s", "Gives a config.yaml to copy"),
];

#[derive(PartialEq, Properties)]
pub struct ConvertMenuProps {
    pub input: Shared<Snapshot>,
    /// The position of the file that is converted in place.
    pub file: usize,
    pub dispatch: Dispatch,
}

#[function_component]
pub fn ConvertMenu(ConvertMenuProps { input, file, dispatch }: &ConvertMenuProps) -> Html {
    let chosen = use_state(|| None);
    let item = |(to, title, detail): (ConvertTo, &'static str, &'static str)| {
        let setter = chosen.setter();
        menu_item(title, detail, Callback::from(move |_| setter.set(Some((to, title)))))
    };
    let setter = chosen.setter();
    let on_close = move |()| {
        setter.set(None);
        // The item that opened the dialog is hidden by now, so the browser can't return to it.
        host::focus_later("convert");
    };
    html! {
        <>
            <Menu id="convert" label="Convert">{for TARGETS.map(item)}</Menu>
            if let Some((to, title)) = *chosen {
                <Preview {input} {to} {title} {file} {dispatch} {on_close} />
            }
        </>
    }
}

#[derive(PartialEq, Properties)]
struct PreviewProps {
    input: Shared<Snapshot>,
    to: ConvertTo,
    title: &'static str,
    file: usize,
    dispatch: Dispatch,
    on_close: Callback<()>,
}

#[function_component]
fn Preview(PreviewProps { input, to, title, file, dispatch, on_close }: &PreviewProps) -> Html {
    let response =
        use_worker::<Result<Conversion, ConvertError>>(Task::Convert(*to, *file), input.clone(), 0);
    let body = match response.latest.as_deref().filter(|_| response.is_current) {
        None => html!(<p class="muted">{"Converting…"}</p>),
        Some(Err(error)) => html!(<p class="banner error">{error.to_string()}</p>),
        Some(Ok(Err(error))) => {
            html!(<p class="banner error">{prose(&format!("Can't convert this config: {error}."))}</p>)
        }
        Some(Ok(Ok(conversion))) => {
            let name = input.sources().get(*file).map(|source| source.name().to_owned()).unwrap_or_default();
            let rewrite = Rewrite {
                note: format!("Converted `{name}`."),
                files: vec![Source::new(name, &conversion.text)],
                new_files: conversion.files.clone(),
            };
            let (dispatch, on_close) = (dispatch.clone(), on_close.clone());
            let apply = move |_| {
                on_close.emit(());
                dispatch.emit(Action::Rewrite(rewrite.clone()));
            };
            html! {
                <>
                    {changes::conversion(conversion)}
                    if matches!(to, ConvertTo::V1beta4 | ConvertTo::V1beta2 | ConvertTo::AuthenticationConfig) {
                        <p class="actions"><button class="primary" onclick={apply}>{"Apply"}</button></p>
                    }
                </>
            }
        }
    };
    html!(<Dialog title={*title} {on_close}>{body}</Dialog>)
}
