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
    /// The names of the files that are unchanged since they were opened.
    as_opened: Vec<String>,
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
            as_opened: workspace
                .files
                .iter()
                .filter(|file| file.is_as_opened)
                .map(|file| file.name.clone())
                .collect(),
            entry: workspace.entry.clone(),
            view: workspace.view.clone(),
        }
    }
}

impl From<Draft> for Workspace {
    fn from(Draft { snapshot, fragment, closed_comparison, as_opened, entry, view }: Draft) -> Self {
        let mut workspace = Self { fragment, entry, view, ..Self::from_snapshot(snapshot) };
        workspace.view.file = workspace.view.file.min(workspace.files.len() - 1);
        workspace.files.iter_mut().for_each(|file| file.is_as_opened = as_opened.contains(&file.name));
        if !workspace.is_comparing {
            workspace.second_side = closed_comparison;
        }
        workspace
    }
}
