//! Finds the target of a reference: in its own file, then in the same kustomize build, then in the nearest folder.

use std::collections::{HashMap, HashSet};

use super::layout::{Layout, ancestors, parent};
use super::{PieceId, Scan};
use crate::base::Order;
use crate::base::go::text::clean_path;
use crate::model::{Name, Reference, Relation};

/// How many candidates are looked at in one place. Two are enough to show that a reference is ambiguous.
const ENOUGH: usize = 50;

pub enum Outcome {
    /// Empty if the repository has no target.
    Found(Vec<PieceId>),
    Ambiguous(Vec<PieceId>),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Place<'a> {
    /// A file, or a folder with all that is below it.
    Path(&'a str),
    /// All that the kustomization in this folder includes.
    Build(&'a str),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Namespace<'a> {
    Is(Option<&'a str>),
    Any,
}

/// Each name is listed under every place that has it, so that a lookup costs the same in any size of repository.
pub struct Index<'a> {
    scans: &'a [Scan],
    layout: &'a Layout<'a>,
    targets: HashMap<(&'a str, &'a str, Namespace<'a>, Place<'a>), Vec<PieceId>>,
    /// The kind and the name that something in or below a path refers to.
    referrers: HashSet<(&'a str, &'a str, &'a str)>,
    /// The files in each folder that may be identified by their names.
    named_files: HashMap<&'a str, Vec<PieceId>>,
    /// One file of each such folder, by the folder's own name and by each path that it is in.
    folders: HashMap<(&'a str, &'a str), Vec<PieceId>>,
}

impl<'a> Index<'a> {
    pub fn new(scans: &'a [Scan], layout: &'a Layout<'a>) -> Self {
        let (targets, referrers, named_files, folders) = Default::default();
        let mut index = Self { scans, layout, targets, referrers, named_files, folders };
        for (number, scan) in scans.iter().enumerate().filter(|(_, scan)| !layout.stands_alone(scan)) {
            index.add(number, scan);
        }
        index
    }

    fn add(&mut self, number: usize, scan: &'a Scan) {
        let builds = self.layout.builds_of(&scan.path).into_iter().flatten().map(Place::Build);
        let places: Vec<Place> = ancestors(&scan.path).map(Place::Path).chain(builds).collect();
        for (position, piece) in scan.pieces.iter().enumerate() {
            for Name { kind, name, namespace } in &piece.names {
                for namespace in [Namespace::Is(namespace.as_deref()), Namespace::Any] {
                    for place in &places {
                        let found = self.targets.entry((kind, name, namespace, *place)).or_default();
                        found.extend(Some((number, position)).filter(|id| found.last() != Some(id)));
                    }
                }
            }
            for (reference, _) in &piece.references {
                let (kind, name) = (&*reference.to.kind, last_step(reference));
                self.referrers.extend(ancestors(&scan.path).map(|path| (kind, name, path)));
            }
        }
        if scan.may_be_named_file() {
            let folder = parent(&scan.path);
            let files = self.named_files.entry(folder).or_default();
            files.push((number, 0));
            for path in ancestors(folder).filter(|_| files.len() == 1) {
                let name = folder.rsplit('/').next().unwrap_or_default();
                self.folders.entry((name, path)).or_default().push((number, 0));
            }
        }
    }

    /// `from` is the path of the file that has the reference.
    pub fn resolve(&self, reference: &'a Reference, from: &'a str) -> Outcome {
        if reference.relation == Relation::ReadsFolder {
            return self.resolve_folder(reference, from);
        }
        let candidates = |place| self.candidates(&reference.to, place);
        let in_own_file = candidates(Place::Path(from));
        if !in_own_file.is_empty() {
            return Outcome::Found(in_own_file);
        }
        for level in self.layout.builds_of(from) {
            let by_build: Vec<_> = level.into_iter().map(|folder| candidates(Place::Build(folder))).collect();
            let mut found = by_build.concat();
            found.order();
            found.dedup();
            // A base's part is in the cluster of each overlay.
            let is_in_each =
                reference.relation == Relation::BelongsTo && by_build.iter().all(|own| own.len() < 2);
            match found.len() {
                0 => {}
                count if count == 1 || is_in_each => return Outcome::Found(found),
                _ => return Outcome::Ambiguous(found),
            }
        }
        self.nearest(reference, from, |path| candidates(Place::Path(path)))
    }

    /// Those in the reference's namespace, or else those that can be applied to any.
    fn candidates(&self, to: &'a Name, place: Place<'a>) -> Vec<PieceId> {
        let listed = |namespace| self.targets.get(&(&*to.kind, &*to.name, namespace, place));
        let found = match to.namespace.as_deref() {
            None => listed(Namespace::Any),
            own => listed(Namespace::Is(own)).or_else(|| listed(Namespace::Is(None))),
        };
        found.into_iter().flatten().copied().take(ENOUGH).collect()
    }

    /// Takes the candidates of the innermost folder that has any.
    fn nearest(
        &self,
        reference: &'a Reference,
        from: &'a str,
        within: impl Fn(&'a str) -> Vec<PieceId>,
    ) -> Outcome {
        let is_exclusive = matches!(reference.relation, Relation::Owns | Relation::ReadsFolder);
        for folder in ancestors(parent(from)) {
            let has_nearer_referrer = |(scan, _): &PieceId| {
                let mut below =
                    ancestors(&self.scans[*scan].path).take_while(|path| path.len() > folder.len());
                below.any(|path| self.referrers.contains(&(&*reference.to.kind, last_step(reference), path)))
            };
            let mut found = within(folder);
            found.retain(|candidate| !(is_exclusive && has_nearer_referrer(candidate)));
            match found.as_slice() {
                [] => {}
                // It may be a neighbouring overlay's own copy.
                [only] if has_nearer_referrer(only) && within("").len() > 1 => {
                    return Outcome::Ambiguous(within(""));
                }
                [_] => return Outcome::Found(found),
                _ => return Outcome::Ambiguous(found),
            }
        }
        Outcome::Found(Vec::new())
    }

    /// A path on a node says only what the folder is called. A relative one may say where it is.
    fn resolve_folder(&self, reference: &'a Reference, from: &'a str) -> Outcome {
        let files_in = |folder: &str| self.named_files.get(folder).cloned().unwrap_or_default();
        let exact = files_in(&clean_path(&format!("{}/{}", parent(from), reference.to.name)));
        if !exact.is_empty() && !reference.to.name.starts_with('/') {
            return Outcome::Found(exact);
        }
        let called = |path| self.folders.get(&(last_step(reference), path)).into_iter().flatten();
        let mut beside = files_in(parent(from));
        beside.retain(|(scan, _)| self.scans[*scan].is_named_file());
        if !beside.is_empty() && called(parent(from)).next().is_none() {
            return Outcome::Found(beside);
        }
        // Many tools have a folder of that name, so one that is not next to the config must show what it is for.
        let fits = |(scan, _): &PieceId| {
            let folder = parent(&self.scans[*scan].path);
            ancestors(folder).take(2).any(|path| path == parent(from))
                || files_in(folder).iter().any(|(scan, _)| self.scans[*scan].is_named_file())
        };
        match self.nearest(reference, from, |path| called(path).copied().take(ENOUGH).filter(fits).collect())
        {
            Outcome::Found(found) => Outcome::Found(
                found.iter().flat_map(|(scan, _)| files_in(parent(&self.scans[*scan].path))).collect(),
            ),
            ambiguous => ambiguous,
        }
    }
}

/// The name, or the last step of a path.
fn last_step(reference: &Reference) -> &str {
    reference.to.name.trim_end_matches('/').rsplit('/').next().unwrap_or_default()
}
