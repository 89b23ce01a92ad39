//! What survives a reload: the draft, and the workspaces of the tab's other history entries.
//!
//! They may contain secrets, so they go into the tab's session storage and nowhere else.

use gloo::utils::window;
use web_sys::Storage;

use crate::protocol::to_json;
use crate::shared::Shared;
use crate::workspace::{Draft, Workspace};

/// `docs/links.md` describes these. Later releases must still read them.
const ONE_TEXT: &str = "kubeargs.draft.v1";
const SEVERAL_FILES: &str = "kubeargs.draft.v2";
const EARLIER: &str = "kubeargs.earlier.v2";

/// Oldest first, so the draft comes last.
pub fn load() -> Vec<Workspace> {
    let Some(storage) = storage() else { return Vec::new() };
    let mut workspaces = Vec::new();
    for key in [EARLIER, SEVERAL_FILES, ONE_TEXT] {
        let stored = storage.get_item(key).ok().flatten().unwrap_or_default();
        let drafts = serde_json::Deserializer::from_str(&stored).into_iter::<Draft>();
        workspaces.extend(drafts.map_while(Result::ok).map(Workspace::from));
    }
    workspaces
}

/// Returns whether it fits. If not, there is no draft, so that a reload doesn't bring back outdated text.
pub fn save_draft(workspace: &Workspace) -> bool {
    let Some(storage) = storage() else { return false };
    let _ = (storage.remove_item(ONE_TEXT), storage.remove_item(SEVERAL_FILES));
    let key = if workspace.files.len() > 1 { SEVERAL_FILES } else { ONE_TEXT };
    storage.set_item(key, &to_json(&Draft::from(workspace))).is_ok()
}

/// Saves the draft first, and then the newest of the earlier workspaces that still fit.
/// Returns whether the draft is stored, and what Undo would restore.
pub fn save_all(workspace: &Workspace, earlier: &[Shared<Workspace>]) -> bool {
    let Some(storage) = storage() else { return false };
    let _ = storage.remove_item(EARLIER);
    let has_draft = save_draft(workspace);
    let lines: Vec<String> = earlier.iter().map(|one| to_json(&Draft::from(&**one)) + "\n").collect();
    if storage.set_item(EARLIER, &lines.concat()).is_ok() {
        return has_draft;
    }
    let (mut kept, mut has_previous) = (String::new(), true);
    for (line, one) in lines.iter().zip(earlier).rev() {
        let longer = [line, &*kept].concat();
        match storage.set_item(EARLIER, &longer) {
            Ok(()) => kept = longer,
            Err(_) => has_previous &= workspace.entry.previous != Some(one.entry.id),
        }
    }
    has_draft && has_previous
}

fn storage() -> Option<Storage> {
    window().session_storage().ok()?
}
