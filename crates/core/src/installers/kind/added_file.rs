//! Adds a file for a component. It stays on the user's machine, and `extraMounts` puts it on each node.

use super::fixes;
use crate::base::Source;
use crate::diagnostic::wording::quote;
use crate::installers::host_file::NO_PLACE;
use crate::model::{Plan, Site, Volume};

pub fn plan(volume: &Volume, content: &str, site: &Site) -> Result<Plan, String> {
    let plan = fixes::mount(volume, site).ok_or(NO_PLACE)?;
    let local = format!("./{}", volume.wanted.rsplit('/').next().unwrap_or_default());
    if !plan.edits.iter().any(|edit| edit.text.contains(&local)) {
        return Err(format!("an item of `extraMounts` may already provide {}", quote(volume.wanted)));
    }
    Ok(Plan { file: Some(Source::new(local, content)), ..plan })
}
