//! The page's header.

use kubeargs_core::{InstallerVersion, Release, Report, SecondSide, Snapshot, installer_versions};
use yew::prelude::*;

use super::convert::ConvertMenu;
use super::option_menus::{NodeMenu, VariablesMenu};
use super::share::Share;
use super::versions::{InstallerVersionPicker, KubernetesVersionPicker};
use super::widgets::{Menu, prose};
use crate::commands::uses_installer;
use crate::examples::{EXAMPLES, Example};
use crate::shared::Shared;
use crate::state::{OptionChange, Replacement};

#[derive(PartialEq, Properties)]
pub struct ToolbarProps {
    pub input: Shared<Snapshot>,
    pub report: Option<Shared<Report>>,
    pub release: Option<Release>,
    pub on_option: Callback<OptionChange>,
    pub on_comparison: Callback<Option<SecondSide>>,
    pub on_load: Callback<Replacement>,
    pub on_apply: Callback<Replacement>,
}

#[function_component]
pub fn Toolbar(props: &ToolbarProps) -> Html {
    let ToolbarProps { input, report, release, on_option, on_comparison, on_load, on_apply } = props;
    let options = &input.options;
    let is_comparing = input.comparison.is_some();
    let installer_picker = |(installer, known): (&'static str, &'static [InstallerVersion])| {
        let chosen = options.installer_versions.get(installer).copied();
        let is_used = report.as_ref().is_some_and(|report| uses_installer(report, installer));
        let on_change = on_option.reform(move |version| OptionChange::InstallerVersion(installer, version));
        // A choice stays visible even if it has no effect, so that the user can clear it.
        html!(if is_used || chosen.is_some() { <InstallerVersionPicker {installer} {known} {chosen} {on_change} /> })
    };
    html! {
        <header>
            <h1>{"kube"}<span>{"args"}</span></h1>
            <Menu label="Examples">{for EXAMPLES.iter().map(|example| example_item(example, on_load))}</Menu>
            <KubernetesVersionPicker
                chosen={options.kubernetes_version}
                release={release.clone()}
                on_change={on_option.reform(OptionChange::KubernetesVersion)}
            />
            {for installer_versions().into_iter().map(installer_picker)}
            <NodeMenu name={options.node_name.clone()} ip={options.node_ip.clone()} on_change={on_option} />
            if let Some(report) = report.as_ref().filter(|report| !report.variables.is_empty()) {
                <VariablesMenu variables={report.variables.clone()} values={options.variables.clone()} on_change={on_option} />
            }
            <span class="spacer" />
            <button aria-pressed={is_comparing.to_string()} onclick={on_comparison.reform(move |_| (!is_comparing).then(SecondSide::default))}>{"Compare"}</button>
            <ConvertMenu {input} {on_apply} />
            <Share {input} />
        </header>
    }
}

fn example_item(example: &'static Example, on_load: &Callback<Replacement>) -> Html {
    html! {
        <button class="menu-item" onclick={on_load.reform(|_| Replacement::all(example.snapshot(), example.description))}>
            <strong>{example.title}</strong>
            <span class="muted">{prose(example.description)}</span>
        </button>
    }
}
