//! kustomize is not run, so a change to its patches has an effect that can't be shown.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use kubeargs_core::Source;
use serde_yaml::Value;

use crate::input;
use crate::repository::Repository;
use crate::repository::walk::KUSTOMIZATIONS;

const PATCH_LISTS: [&str; 3] = ["patches", "patchesJson6902", "patchesStrategicMerge"];

/// A noun phrase for each file whose patches may apply to a cluster, and differ between the two folders.
pub fn changed_patches(sides: [&Repository; 2], folders: [&Path; 2]) -> Vec<String> {
    let [old, new] = [0, 1].map(|age| patches_by_file(sides[age], folders[age]));
    let changed: BTreeSet<&PathBuf> =
        old.keys().chain(new.keys()).filter(|path| old.get(*path) != new.get(*path)).collect();
    let describe = |path: &PathBuf| {
        format!(
            "the patches in `{}`; compare the output of `kustomize build` to see their effect",
            path.display()
        )
    };
    changed.into_iter().map(describe).collect()
}

/// The text of each kustomization that may patch a cluster, and of its patch files. Paths are relative to the folder.
fn patches_by_file(repository: &Repository, folder: &Path) -> BTreeMap<PathBuf, String> {
    let mut found = BTreeMap::new();
    for (source, _) in repository.sources() {
        let Ok(path) = Path::new(source.name()).strip_prefix(folder) else { continue };
        if !KUSTOMIZATIONS.iter().any(|name| path.ends_with(name)) || !source.text().contains("patch") {
            continue;
        }
        let mut patches_cluster = names_cluster_kind(source.text());
        for (file, target) in patch_files(source) {
            let file = path.with_file_name(file);
            let patch = Some(folder.join(&file))
                .filter(|file| file.is_file())
                .and_then(|file| input::read(&file).ok());
            if let Some(patch) =
                patch.filter(|patch| names_cluster_kind(target.as_deref().unwrap_or(patch.text())))
            {
                found.insert(file, patch.text().to_owned());
                patches_cluster = true;
            }
        }
        found.extend(patches_cluster.then(|| (path.to_owned(), source.text().to_owned())));
    }
    found
}

/// Each path, with the kind that it is applied to, if the kustomization says that.
fn patch_files(kustomization: &Source) -> Vec<(String, Option<String>)> {
    let root: Value = serde_yaml::from_str(kustomization.text()).unwrap_or_default();
    let file = |item: &Value| {
        let path = item["path"].as_str().or(item.as_str())?;
        Some((path.to_owned(), item["target"]["kind"].as_str().map(str::to_owned)))
    };
    PATCH_LISTS.iter().filter_map(|name| root[name].as_sequence()).flatten().filter_map(file).collect()
}

/// A ClusterRole or a ClusterIP does not count.
fn names_cluster_kind(text: &str) -> bool {
    let is_own = |word: &str| {
        matches!(word, "Cluster" | "ClusterClass" | "MachineDeployment" | "MachinePool")
            || ["Kubeadm", "RKE2", "KThrees"].iter().any(|start| word.starts_with(start))
            || word.ends_with("ControlPlane")
    };
    text.split(|next: char| !next.is_ascii_alphanumeric()).any(is_own)
}
