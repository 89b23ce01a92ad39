//! Finds the files that are kustomize patches. They look like whole objects, but may omit required fields.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use serde_yaml::Value;

use crate::input;

pub struct Patches(HashSet<PathBuf>);

impl Patches {
    /// Reads the kustomizations in the folders of these files, and in their parent folders.
    pub fn find<'a>(files: impl Iterator<Item = &'a PathBuf>) -> Self {
        let parents: BTreeSet<&Path> =
            files.filter(|file| !input::is_stdin(file)).filter_map(|file| file.parent()).collect();
        let parents: Vec<PathBuf> =
            parents.into_iter().filter_map(|parent| parent.join(".").canonicalize().ok()).collect();
        let folders: BTreeSet<&Path> = parents.iter().flat_map(|parent| parent.ancestors().take(2)).collect();
        Self(folders.into_iter().filter_map(listed_in).flatten().collect())
    }

    pub fn contains(&self, file: &Path) -> bool {
        !self.0.is_empty() && file.canonicalize().is_ok_and(|file| self.0.contains(&file))
    }
}

fn listed_in(folder: &Path) -> Option<Vec<PathBuf>> {
    let names = ["kustomization.yaml", "kustomization.yml", "Kustomization"];
    let file = names.iter().map(|name| folder.join(name)).find(|file| file.is_file())?;
    let root: Value =
        serde_yaml::from_str(input::read(&file).ok()?.text().trim_start_matches('\u{feff}')).ok()?;
    let entries =
        ["patches", "patchesStrategicMerge"].into_iter().filter_map(|key| root[key].as_sequence()).flatten();
    let paths = entries.filter_map(|entry| entry.as_str().or(entry["path"].as_str()));
    Some(paths.filter_map(|path| folder.join(path).canonicalize().ok()).collect())
}
