//! The version pickers.

use kubeargs_core::{Evidence, InstallerVersion, Release, Version, VersionSource};
use yew::prelude::*;

use super::Dispatch;
use super::widgets::{Select, value_or_empty};
use crate::place;
use crate::state::Action;
use crate::workspace::OptionChange;

/// `release` is the one that the results are for.
pub fn kubernetes_version_picker(
    chosen: Option<Version>,
    release: Option<&Release>,
    names_files: bool,
    dispatch: &Dispatch,
) -> Html {
    let automatic = match release.filter(|_| chosen.is_none()) {
        Some(Release { version, source: VersionSource::Assumed, .. }) => format!("{version} (assumed)"),
        Some(Release { version, location: Some(location), .. }) => {
            format!("{version} (from {})", place::describe(location, names_files))
        }
        _ => "Detect from the input".to_owned(),
    };
    let on_change = dispatch
        .reform(|value: String| Action::ChangeOption(OptionChange::KubernetesVersion(value.parse().ok())));
    html! {
        <div class="version">
            <label for="version">{"Kubernetes"}</label>
            <Select id="version" value={value_or_empty(chosen)} {on_change}>
                <option value="">{automatic}</option>
                {version_options(chosen)}
            </Select>
            if let Some(release) = release { {evidence_badge(release.evidence)} }
        </div>
    }
}

/// Without a choice, the input decides, or else the installer has a default.
pub fn installer_version_picker(
    installer: &'static str,
    known: &[InstallerVersion],
    chosen: Option<InstallerVersion>,
    dispatch: &Dispatch,
) -> Html {
    let id = format!("{installer}-version");
    // A link can bring a version that isn't in the list.
    let versions = known.iter().copied().chain(chosen.filter(|chosen| !known.contains(chosen)));
    let on_change = dispatch.reform(move |value: String| {
        Action::ChangeOption(OptionChange::InstallerVersion(installer, value.parse().ok()))
    });
    html! {
        <div class="version">
            <label for={id.clone()}>{format!("{installer} version")}</label>
            <Select {id} value={value_or_empty(chosen)} {on_change}>
                <option value="">{"Automatic"}</option>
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
