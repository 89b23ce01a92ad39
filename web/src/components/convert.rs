//! The Convert menu, and its preview dialog.

use kubeargs_core::{Conversion, ConvertError, ConvertTo, Snapshot, Source};
use yew::prelude::*;

use super::changes;
use super::hooks::use_worker;
use super::widgets::{Dialog, Menu, prose};
use crate::protocol::Task;
use crate::shared::Shared;
use crate::state::Replacement;

const TARGETS: [(ConvertTo, &str, &str); 7] = [
    (ConvertTo::V1beta4, "To kubeadm v1beta4", "Converts the whole config from v1beta3"),
    (ConvertTo::V1beta2, "To Cluster API v1beta2", "Converts the whole config from v1beta1"),
    (ConvertTo::AuthenticationConfig, "To an authentication config", "Replaces the OIDC flags with a file"),
    (ConvertTo::Kubeadm, "My flags for kubeadm", "Gives a snippet to copy"),
    (ConvertTo::ClusterApi, "My flags for Cluster API", "Gives a snippet to copy"),
    (ConvertTo::Rke, "My flags for RKE", "Gives a snippet to copy"),
    (ConvertTo::Terraform, "My flags for Terraform", "Gives a snippet to copy"),
];

#[derive(PartialEq, Properties)]
pub struct ConvertMenuProps {
    pub input: Shared<Snapshot>,
    pub on_apply: Callback<Replacement>,
}

#[function_component]
pub fn ConvertMenu(ConvertMenuProps { input, on_apply }: &ConvertMenuProps) -> Html {
    let chosen = use_state(|| None);
    let item = |(to, title, detail): (ConvertTo, &'static str, &'static str)| {
        let setter = chosen.setter();
        html!(<button class="menu-item" onclick={move |_| setter.set(Some((to, title)))}><strong>{title}</strong><span class="muted">{detail}</span></button>)
    };
    let setter = chosen.setter();
    html! {
        <>
            <Menu label="Convert">{for TARGETS.map(item)}</Menu>
            if let Some((to, title)) = *chosen {
                <Preview {input} {to} {title} {on_apply} on_close={move |()| setter.set(None)} />
            }
        </>
    }
}

#[derive(PartialEq, Properties)]
struct PreviewProps {
    input: Shared<Snapshot>,
    to: ConvertTo,
    title: &'static str,
    on_apply: Callback<Replacement>,
    on_close: Callback<()>,
}

#[function_component]
fn Preview(PreviewProps { input, to, title, on_apply, on_close }: &PreviewProps) -> Html {
    let response = use_worker::<Result<Conversion, ConvertError>>(Task::Convert(*to), input.clone(), 0);
    let body = match response.latest.as_deref() {
        None => html!(<p class="muted">{"Converting…"}</p>),
        Some(Err(error)) => html!(<p class="banner error">{error.to_string()}</p>),
        Some(Ok(Err(error))) => {
            html!(<p class="banner error">{prose(&format!("Can't convert this config: {error}."))}</p>)
        }
        Some(Ok(Ok(conversion))) => {
            let (text, on_apply, on_close) = (conversion.text.clone(), on_apply.clone(), on_close.clone());
            let reminder =
                |file: &Source| format!(" It also needs `{}`, which isn't in the editor.", file.name());
            let notice = format!("Converted.{}", conversion.files.iter().map(reminder).collect::<String>());
            let apply = move |_| {
                on_close.emit(());
                on_apply.emit(Replacement::text_only(text.clone(), notice.clone()));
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
