//! The edits that mount a path, or add a file, in a provider's object.

use super::config_spec;
use crate::diagnostic::wording::quote;
use crate::installers::cluster_api::kinds::configures_control_plane;
use crate::installers::host_file::{HostFile, NO_PLACE};
use crate::model::{Plan, Site, Volume};
use crate::syntax::edit::spell::{list, map, string};

/// For an entry of the RKE2 provider's `extraArgs`.
pub fn extra_mount(volume: &Volume, site: &Site) -> Option<Plan> {
    let component = site.up(2).filter(|owner| owner.get("extraArgs").is_list())?;
    let mounts = map([("extraMounts", map([(volume.path, string(volume.path))]))]);
    Some(Plan::new("", site.text.add(component, &mounts)?))
}

/// `None` if the site is not in a provider's control plane.
pub fn added_file(volume: &Volume, content: &str, site: &Site) -> Option<Result<Plan, String>> {
    let mut documents = site.checked.iter().map(|one| &one.document);
    let place = site.path.last()?.span;
    let spec =
        config_spec(documents.find(|one| configures_control_plane(one) && one.root.span.contains(place))?);
    if HostFile::all(spec.get("files")).iter().any(|file| file.path == volume.wanted) {
        return Some(Err(format!("`files` already has {}", quote(volume.wanted))));
    }
    let item = map([("path", string(volume.wanted)), ("content", string(content))]);
    let edits = site.text.add(spec, &map([("files", list([item]))]));
    Some(edits.map(|edits| Plan::new("", edits)).ok_or(NO_PLACE.to_owned()))
}
