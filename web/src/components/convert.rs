use kubeargs_core::{Conversion, ConvertError, ConvertTo};
use yew::prelude::*;

use super::hooks::use_answer;
use super::widgets::{Dialog, Menu, prose};
use super::{Page, PageProps, changes};
use crate::protocol::Task;

const TARGETS: [(ConvertTo, &str, &str); 6] = [
    (ConvertTo::V1beta4, "To kubeadm v1beta4", "In place, from v1beta3"),
    (ConvertTo::V1beta2, "To Cluster API v1beta2", "In place, from v1beta1"),
    (ConvertTo::Kubeadm, "My flags for kubeadm", "As a snippet"),
    (ConvertTo::ClusterApi, "My flags for Cluster API", "As a snippet"),
    (ConvertTo::Rke, "My flags for RKE", "As a snippet"),
    (ConvertTo::Terraform, "My flags for Terraform", "As a snippet"),
];

#[function_component]
pub fn Convert(PageProps { page }: &PageProps) -> Html {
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
                <Preview page={page.clone()} {to} {title} on_close={move |()| setter.set(None)} />
            }
        </>
    }
}

#[derive(PartialEq, Properties)]
struct PreviewProps {
    page: Page,
    to: ConvertTo,
    title: &'static str,
    on_close: Callback<()>,
}

#[function_component]
fn Preview(PreviewProps { page, to, title, on_close }: &PreviewProps) -> Html {
    let (answer, _) =
        use_answer::<Result<Conversion, ConvertError>>(Task::Convert(*to), page.state.input.clone(), 0);
    let body = match answer.as_deref() {
        None => html!(<p class="muted">{"Converting…"}</p>),
        Some(Err(failure)) => html!(<p class="banner error">{failure.to_string()}</p>),
        Some(Ok(Err(error))) => {
            html!(<p class="banner error">{prose(&format!("Nothing was converted: {error}."))}</p>)
        }
        Some(Ok(Ok(conversion))) => {
            let (page, text, on_close) = (page.clone(), conversion.text.clone(), on_close.clone());
            let apply = move |_| {
                on_close.emit(());
                page.replace_text(text.clone(), "Converted.");
                page.editor.iter().for_each(|editor| editor.focus());
            };
            html! {
                <>
                    {changes::conversion(conversion)}
                    if matches!(to, ConvertTo::V1beta4 | ConvertTo::V1beta2) {
                        <p class="actions"><button class="primary" onclick={apply}>{"Apply"}</button></p>
                    }
                </>
            }
        }
    };
    html!(<Dialog title={*title} {on_close}>{body}</Dialog>)
}
