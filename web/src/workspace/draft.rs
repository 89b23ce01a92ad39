//! The stored form of a workspace. `docs/links.md` describes it, and later releases must still read it.

use kubeargs_core::{SecondSide, Snapshot};
use serde::{Deserialize, Serialize};

use super::{Entry, View, Workspace};

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Draft {
    snapshot: Snapshot,
    fragment: String,
    closed_comparison: SecondSide,
    entry: Entry,
    view: View,
}

impl From<&Workspace> for Draft {
    fn from(workspace: &Workspace) -> Self {
        let mut snapshot = workspace.snapshot();
        // Unlike a link, a draft keeps a half-typed IP address.
        snapshot.options = workspace.options.clone();
        Self {
            snapshot,
            fragment: workspace.fragment.clone(),
            closed_comparison: if workspace.is_comparing {
                SecondSide::default()
            } else {
                workspace.second_side.clone()
            },
            entry: workspace.entry.clone(),
            view: workspace.view.clone(),
        }
    }
}

impl From<Draft> for Workspace {
    fn from(Draft { snapshot, fragment, closed_comparison, entry, view }: Draft) -> Self {
        let mut workspace = Self { fragment, entry, view, ..Self::from_snapshot(snapshot) };
        workspace.view.file = workspace.view.file.min(workspace.files.len() - 1);
        if !workspace.is_comparing {
            workspace.second_side = closed_comparison;
        }
        workspace
    }
}
