//! What kustomizations and Helm charts say about the files around them.

use std::collections::{HashMap, HashSet};

use super::Scan;
use crate::base::go::text::clean_path;
use crate::base::{Source, limits};
use crate::diagnostic::Problems;
use crate::syntax::{Excerpt, Node, yaml};

/// How many levels of kustomizations that include each other are followed.
const LEVELS: usize = 10;

/// All paths are absolute and clean.
#[derive(Default)]
pub struct Kustomization {
    resources: Vec<String>,
    patches: Vec<String>,
}

impl Kustomization {
    /// `None` if the file has another name. One that can't be read lists nothing.
    pub fn read(source: &Source, path: &str) -> Option<Self> {
        let (folder, "kustomization.yaml" | "kustomization.yml" | "Kustomization") = path.rsplit_once('/')?
        else {
            return None;
        };
        let text = Some(source.text()).filter(|text| text.len() <= limits::INPUT_BYTES).unwrap_or_default();
        let documents = yaml::parse(&Excerpt::copy(text, 0), &mut Problems::default()).documents;
        let root = documents.first().unwrap_or(Node::MISSING);
        let paths = |keys: &[&str]| {
            let entries = keys.iter().flat_map(|key| root.get(key).items());
            let written = entries.filter_map(|entry| entry.get("path").or(entry).text());
            written.map(|path| clean_path(&format!("{folder}/{path}"))).collect()
        };
        Some(Self {
            resources: paths(&["resources", "bases", "components"]),
            patches: paths(&["patches", "patchesStrategicMerge"]),
        })
    }
}

#[derive(Default)]
pub struct Layout<'a> {
    /// For a file or a folder, the folders of the kustomizations that list it.
    listed_by: HashMap<&'a str, Vec<&'a str>>,
    patches: HashSet<&'a str>,
    charts: HashSet<&'a str>,
}

impl<'a> Layout<'a> {
    pub fn of(scans: &'a [Scan]) -> Self {
        let mut layout = Self::default();
        for scan in scans {
            let folder = parent(&scan.path);
            layout.charts.extend(scan.is_chart().then_some(folder));
            let Some(kustomization) = &scan.kustomization else { continue };
            layout.patches.extend(kustomization.patches.iter().map(String::as_str));
            for resource in &kustomization.resources {
                layout.listed_by.entry(resource).or_default().push(folder);
            }
        }
        layout
    }

    /// A patch looks like a whole object, but may omit required fields.
    pub fn is_patch(&self, scan: &Scan) -> bool {
        self.patches.contains(&*scan.path)
    }

    /// If the file is a template of a Helm chart, its path below the chart's folder.
    pub fn path_in_chart<'s>(&self, scan: &'s Scan) -> Option<&'s str> {
        scan.template.as_ref()?;
        let mut starts = scan.path.rmatch_indices("/templates/").map(|(at, _)| at);
        starts.find(|&at| self.charts.contains(&scan.path[..at])).map(|at| &scan.path[at + 1..])
    }

    /// Patches and templates are not what the cluster gets, so they neither refer to others nor are referred to.
    pub fn stands_alone(&self, scan: &Scan) -> bool {
        self.is_patch(scan) || self.path_in_chart(scan).is_some()
    }

    /// The folders of the kustomizations that list a file, then of those that list these, and so on.
    pub fn builds_of(&self, path: &'a str) -> Vec<Vec<&'a str>> {
        let (mut levels, mut seen) = (vec![vec![path]], HashSet::new());
        while let Some(last @ [_, ..]) = levels.last().filter(|_| levels.len() <= LEVELS).map(Vec::as_slice) {
            let next = last.iter().filter_map(|path| self.listed_by.get(path)).flatten().copied();
            levels.push(next.filter(|folder| seen.insert(*folder)).collect());
        }
        levels.split_off(1)
    }
}

pub fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// The path itself, then each folder that it is in. The last is empty.
pub fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |path| (!path.is_empty()).then(|| parent(path)))
}
