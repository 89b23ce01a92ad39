use kubeargs_core::{Evidence, SecondSide, Variable, Version, VersionSource};
use yew::prelude::*;

use super::convert::Convert;
use super::share::Share;
use super::widgets::{Menu, selected_value, typed_value};
use super::{Page, PageProps};
use crate::examples::{EXAMPLES, Example};
use crate::state::Action;

#[function_component]
pub fn Toolbar(PageProps { page }: &PageProps) -> Html {
    let is_comparing = page.state.input.comparison.is_some();
    html! {
        <header>
            <h1>{"kube"}<span>{"args"}</span></h1>
            <Menu label="Examples">{for EXAMPLES.iter().map(|one| example(page, one))}</Menu>
            {version_picker(page)}
            <Menu label="Node">{node_settings(page)}</Menu>
            {variables(page)}
            <span class="spacer" />
            <button aria-pressed={is_comparing.to_string()} onclick={page.on(move |_| Action::SetComparison((!is_comparing).then(SecondSide::default)))}>{"Compare"}</button>
            <Convert page={page.clone()} />
            <Share page={page.clone()} />
        </header>
    }
}

fn example(page: &Page, example: &'static Example) -> Html {
    let page = page.clone();
    html! {
        <button class="menu-item" onclick={move |_| page.replace(example.snapshot(), example.lesson)}>
            <strong>{example.title}</strong>
            <span class="muted">{example.lesson}</span>
        </button>
    }
}

fn version_picker(page: &Page) -> Html {
    let chosen = page.state.input.options.kubernetes_version;
    let release = page.state.release();
    let automatic = match release.filter(|_| chosen.is_none()) {
        Some(release) if release.source == VersionSource::Assumed => format!("{} (assumed)", release.version),
        Some(release) => {
            format!("{} (line {})", release.version, release.location.as_ref().map_or(1, |place| place.line))
        }
        None => "As the input says".to_owned(),
    };
    let onchange =
        page.set_option(|options, event| options.kubernetes_version = selected_value(&event).parse().ok());
    html! {
        <div class="version">
            <label for="version">{"Kubernetes"}</label>
            <select id="version" {onchange}>
                <option value="" selected={chosen.is_none()}>{automatic}</option>
                {version_options(chosen)}
            </select>
            {release.map(|release| evidence(release.evidence)).unwrap_or_default()}
        </div>
    }
}

pub fn version_options(chosen: Option<Version>) -> Html {
    let mut versions = Version::known();
    versions.extend(chosen.filter(|chosen| !versions.contains(chosen)));
    let option = |version: Version| {
        let value = version.to_string();
        let label =
            if value.matches('.').count() == 1 { format!("{value}, newest patch") } else { value.clone() };
        html!(<option {value} selected={chosen == Some(version)}>{label}</option>)
    };
    versions.into_iter().map(option).collect()
}

fn evidence(evidence: Evidence) -> Html {
    let (class, label, title) = match evidence {
        Evidence::Measured => {
            ("badge", "measured", "The facts come from running binaries of this minor release.")
        }
        Evidence::Documented => (
            "badge warning",
            "documented only",
            "The facts come from source and reference pages, and have gaps.",
        ),
        _ => ("badge warning", "not known", "There are no facts on this release. The nearest one stands in."),
    };
    html!(<span {class} {title}>{label}</span>)
}

fn node_settings(page: &Page) -> Html {
    let options = &page.state.input.options;
    let typed =
        |event: InputEvent| Some(typed_value(&event).trim().to_owned()).filter(|text| !text.is_empty());
    let on_name = page.set_option(move |options, event| options.node_name = typed(event));
    let on_ip = page.set_option(move |options, event| options.node_ip = typed(event));
    html! {
        <div class="form">
            <p class="muted">{"These stand in where the configuration names neither."}</p>
            <label>{"Host name"}<input placeholder="<node-name>" value={options.node_name.clone()} oninput={on_name} /></label>
            <label>{"IP address"}<input placeholder="<node-ip>" value={options.node_ip.clone()} oninput={on_ip} /></label>
        </div>
    }
}

fn variables(page: &Page) -> Html {
    const MOST: usize = 200;
    let found = page.state.shown().map_or(&[][..], |report| &report.variables);
    let field = |variable: &Variable| {
        let (name, value) =
            (variable.name.clone(), page.state.input.options.variables.get(&variable.name).cloned());
        let oninput = page.set_option(move |options, event| match typed_value(&event) {
            text if text.is_empty() => _ = options.variables.remove(&name),
            text => _ = options.variables.insert(name.clone(), text),
        });
        let placeholder = variable.default.clone().unwrap_or_else(|| "not set".to_owned());
        html!(<label key={variable.name.clone()}><code>{&variable.name}</code><input {placeholder} {value} {oninput} /></label>)
    };
    html! {
        if !found.is_empty() {
            <Menu label={format!("Variables ({})", found.len())}>
                <div class="form">{for found.iter().take(MOST).map(field)}</div>
            </Menu>
        }
    }
}
