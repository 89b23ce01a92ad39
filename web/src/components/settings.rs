//! The controls that say what the config is checked against.

use kubeargs_core::{InstallerVersion, Options, Release, Variable, installer_versions};
use yew::prelude::*;

use super::Dispatch;
use super::convert::ConvertMenu;
use super::option_menus::{node_menu, variables_menu};
use super::versions::{installer_version_picker, kubernetes_version_picker};
use crate::commands::uses_installer;
use crate::state::{Action, State};

pub fn settings(state: &State, dispatch: &Dispatch) -> Html {
    let (workspace, report) = (&state.workspace, state.results.flags.as_ref().map(|shown| &shown.report));
    // A choice stays visible even if it has no effect, so that the user can clear it.
    let is_relevant = |installer: &str| {
        workspace.options.installer_versions.contains_key(installer)
            || report.is_some_and(|report| uses_installer(report, installer))
    };
    let is_stale = state.results.flags.as_ref().is_some_and(|shown| shown.is_stale);
    let mut installers = installer_versions();
    installers.retain(|(installer, _)| is_relevant(installer));
    html! {
        <div class="settings" role="group" aria-label="Settings">
            <Pickers
                options={workspace.options.clone()}
                release={state.release().filter(|_| !is_stale).cloned()}
                names_files={workspace.files.len() > 1}
                {installers}
                variables={report.map(|report| report.variables.clone()).unwrap_or_default()}
                {dispatch}
            />
            <div class="tools">
                <button id="compare" aria-pressed={workspace.is_comparing.to_string()} onclick={dispatch.reform(|_| Action::ToggleComparison)}>{"Compare"}</button>
                <ConvertMenu input={&state.input} file={workspace.view.file} {dispatch} />
            </div>
        </div>
    }
}

#[derive(PartialEq, Properties)]
struct PickersProps {
    options: Options,
    /// The release that the results are for.
    release: Option<Release>,
    names_files: bool,
    installers: Vec<(&'static str, &'static [InstallerVersion])>,
    variables: Vec<Variable>,
    dispatch: Dispatch,
}

#[function_component]
fn Pickers(
    PickersProps { options, release, names_files, installers, variables, dispatch }: &PickersProps,
) -> Html {
    let installer_picker = |(installer, known): &(&'static str, &[InstallerVersion])| {
        installer_version_picker(
            installer,
            known,
            options.installer_versions.get(*installer).copied(),
            dispatch,
        )
    };
    html! {
        <>
            {kubernetes_version_picker(options.kubernetes_version, release.as_ref(), *names_files, dispatch)}
            {installers.iter().map(installer_picker).collect::<Html>()}
            {node_menu(options, dispatch)}
            {variables_menu(variables, options, dispatch)}
        </>
    }
}
