//! The version pickers.

use kubeargs_core::{Evidence, InstallerVersion, Release, Version, VersionSource};
use yew::prelude::*;

use super::widgets::{Select, value_or_empty};

#[derive(PartialEq, Properties)]
pub struct KubernetesVersionPickerProps {
    pub chosen: Option<Version>,
    /// The release that the results are for.
    pub release: Option<Release>,
    pub on_change: Callback<Option<Version>>,
}

#[function_component]
pub fn KubernetesVersionPicker(props: &KubernetesVersionPickerProps) -> Html {
    let KubernetesVersionPickerProps { chosen, release, on_change } = props;
    let automatic = match release.as_ref().filter(|_| chosen.is_none()) {
        Some(Release { version, source: VersionSource::Assumed, .. }) => {
            format!("{version} (no version in the input)")
        }
        Some(Release { version, location: Some(location), .. }) => {
            format!("{version} (from line {})", location.line)
        }
        _ => "Detect from the input".to_owned(),
    };
    html! {
        <div class="version">
            <label for="version">{"Kubernetes"}</label>
            <Select id="version" value={value_or_empty(*chosen)} on_change={on_change.reform(|value: String| value.parse().ok())}>
                <option value="">{automatic}</option>
                {version_options(*chosen)}
            </Select>
            if let Some(release) = release { {evidence_badge(release.evidence)} }
        </div>
    }
}

#[derive(PartialEq, Properties)]
pub struct InstallerVersionPickerProps {
    pub installer: &'static str,
    /// The first one is the default.
    pub known: &'static [InstallerVersion],
    pub chosen: Option<InstallerVersion>,
    pub on_change: Callback<Option<InstallerVersion>>,
}

#[function_component]
pub fn InstallerVersionPicker(props: &InstallerVersionPickerProps) -> Html {
    let InstallerVersionPickerProps { installer, known, chosen, on_change } = props;
    let id = format!("{installer}-version");
    // A link can bring a version that isn't in the list.
    let versions = known.iter().copied().chain(chosen.filter(|chosen| !known.contains(chosen)));
    html! {
        <div class="version">
            <label for={id.clone()}>{format!("{installer} version")}</label>
            <Select {id} value={value_or_empty(*chosen)} on_change={on_change.reform(|value: String| value.parse().ok())}>
                if let Some(newest) = known.first() { <option value="">{format!("{newest} (default)")}</option> }
                {for versions.map(|version| html!(<option value={version.to_string()}>{version.to_string()}</option>))}
            </Select>
        </div>
    }
}

/// The known Kubernetes versions, and the chosen one if a link brought another.
pub fn version_options(chosen: Option<Version>) -> Html {
    let mut versions = Version::known();
    versions.extend(chosen.filter(|chosen| !versions.contains(chosen)));
    let option = |version: Version| {
        let value = version.to_string();
        let has_patch = value.split('.').count() > 2;
        let label = if has_patch { value.clone() } else { format!("{value} (latest patch)") };
        html!(<option {value}>{label}</option>)
    };
    versions.into_iter().map(option).collect()
}

fn evidence_badge(evidence: Evidence) -> Html {
    let (class, label, title) = match evidence {
        Evidence::Measured => {
            ("badge", "tested", "The data for this minor version comes from running its real binaries.")
        }
        Evidence::Documented => (
            "badge",
            "from source",
            "The data for this minor version was read from its source code, not tested against its binaries.",
        ),
        _ => {
            ("badge warning", "no data", "kubeargs has no data for this version, so it uses the closest one.")
        }
    };
    html!(<span {class} {title}>{label}</span>)
}
