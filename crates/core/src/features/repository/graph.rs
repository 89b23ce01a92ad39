//! Follows the references from each cluster, and makes an input of all that it reaches.

use std::collections::{HashMap, HashSet};

use super::input_set::{InputSet, Member};
use super::layout::Layout;
use super::resolve::{Index, Outcome};
use super::{PieceId, Scan};
use crate::api::Diagnostic;
use crate::base::{Location, Order, limits};
use crate::diagnostic::wording::list;
use crate::diagnostic::{Code, Severity};
use crate::model::{Reference, Relation};
use crate::syntax::placeholder;

const LISTED_FILES: usize = 5;

/// Returns one set for each cluster, and one for each file or object that no cluster uses. They are in the order of
/// the scans. If `together` is set, all files are one set, unless they have more objects than one input is sure to hold.
pub fn input_sets(scans: &[Scan], together: bool) -> Vec<InputSet<'_>> {
    let layout = Layout::of(scans);
    let whole = |number: usize| Member::new(scans, &layout, number, 0..scans[number].pieces.len());
    let objects: usize = scans.iter().map(Scan::objects).sum();
    let mut sets: Vec<InputSet> = if together && objects <= limits::OBJECTS_IN_ONE_INPUT {
        (0..scans.len()).map(|number| InputSet::new(vec![whole(number)], Vec::new())).collect()
    } else {
        Graph::new(scans, &layout).sets()
    };
    if together {
        let is_free = |set: &mut InputSet| {
            !set.is_template()
                && !set.only_describes_layout()
                && (objects <= limits::OBJECTS_IN_ONE_INPUT || !set.has_objects())
        };
        let free: Vec<InputSet> = sets.extract_if(.., is_free).collect();
        sets.splice(..0, InputSet::merge(free));
    }
    InputSet::tell_apart(&mut sets);
    sets
}

struct Graph<'a, 'l> {
    scans: &'a [Scan],
    layout: &'l Layout<'a>,
    /// What each piece brings into its input.
    needs: HashMap<PieceId, Vec<PieceId>>,
    needed: HashSet<PieceId>,
    /// The files that are read for their names, because their folder is referred to.
    named_files: HashSet<usize>,
    ambiguities: HashMap<PieceId, Vec<Diagnostic>>,
}

impl<'a, 'l> Graph<'a, 'l> {
    fn new(scans: &'a [Scan], layout: &'l Layout<'a>) -> Self {
        let (needs, needed, named_files, ambiguities) = Default::default();
        let mut graph = Self { scans, layout, needs, needed, named_files, ambiguities };
        let (index, mut used_elsewhere) = (Index::new(scans, layout), HashSet::new());
        for id in graph.pieces().filter(|(number, _)| !layout.stands_alone(&scans[*number])) {
            for (reference, location) in &scans[id.0].pieces[id.1].references {
                let targets = match index.resolve(reference, &scans[id.0].path) {
                    Outcome::Found(targets) => targets,
                    Outcome::Ambiguous(candidates) => {
                        graph.ambiguities.entry(id).or_default().push(ambiguity(
                            scans,
                            reference,
                            location,
                            &candidates,
                        ));
                        continue;
                    }
                };
                for target in targets.into_iter().filter(|target| *target != id) {
                    let (user, used) =
                        if reference.relation == Relation::BelongsTo { (target, id) } else { (id, target) };
                    graph.add(user, used);
                    used_elsewhere.extend((user.0 != used.0).then_some(used.0));
                    graph.named_files.extend((reference.relation == Relation::ReadsFolder).then_some(used.0));
                }
            }
        }
        for (number, scan) in scans.iter().enumerate() {
            let clusters: usize = scan.pieces.iter().map(|piece| piece.clusters.len()).sum();
            let is_cut = used_elsewhere.contains(&number)
                || clusters > 1
                || scan.objects() > limits::OBJECTS_IN_ONE_INPUT;
            match is_cut && !layout.stands_alone(scan) {
                true => graph.keep_version(number),
                false => graph.keep_whole(number),
            }
        }
        graph
    }

    fn pieces(&self) -> impl Iterator<Item = PieceId> + use<'a> {
        self.scans
            .iter()
            .enumerate()
            .flat_map(|(number, scan)| (0..scan.pieces.len()).map(move |piece| (number, piece)))
    }

    fn add(&mut self, user: PieceId, used: PieceId) {
        self.needs.entry(user).or_default().push(used);
        self.needed.insert(used);
    }

    fn keep_whole(&mut self, number: usize) {
        self.needed.remove(&(number, 0));
        (1..self.scans[number].pieces.len()).for_each(|piece| self.add((number, 0), (number, piece)));
    }

    /// An object that nothing refers to stays with the first in its file that names a version, as it does on the page.
    fn keep_version(&mut self, number: usize) {
        let pieces = &self.scans[number].pieces;
        let Some(owner) = pieces.iter().position(|piece| piece.names_version) else { return };
        let is_left_over = |index: &usize| {
            let piece = &pieces[*index];
            let stands_alone = piece.names_version || !piece.clusters.is_empty();
            piece.has_documents && !stands_alone && !self.needed.contains(&(number, *index))
        };
        let left_over: Vec<usize> = (0..pieces.len()).filter(is_left_over).collect();
        if left_over.len() <= limits::OBJECTS_IN_ONE_INPUT {
            left_over.into_iter().for_each(|piece| self.add((number, owner), (number, piece)));
        }
    }

    fn sets(&self) -> Vec<InputSet<'a>> {
        let (mut sets, mut covered, mut used_files) = (Vec::new(), HashSet::new(), HashSet::new());
        let is_filler = |id: &PieceId| !self.scans[id.0].pieces[id.1].has_documents;
        let may_be_root = |id: &PieceId| {
            !is_filler(id) || self.needs.contains_key(id) || self.scans[id.0].pieces.len() == 1
        };
        // The second round finds what only refers to itself, in a circle.
        let roots = self.pieces().filter(|id| !self.needed.contains(id));
        for root in roots.chain(self.pieces()).filter(may_be_root) {
            if covered.contains(&root) {
                continue;
            }
            let mut reached = self.reached_from(root);
            // Only the first set that uses a file gets its unchecked documents, so that they are read once.
            for number in
                Vec::from_iter(reached.iter().map(|id| id.0).filter(|number| used_files.insert(*number)))
            {
                reached.extend(
                    (0..self.scans[number].pieces.len()).map(|piece| (number, piece)).filter(is_filler),
                );
            }
            // The root's own file comes first, because the first version in an input is the default for the rest.
            reached.order_by_key(|id| (id.0 != root.0, *id));
            reached.dedup();
            sets.push(self.set_of(&reached));
            covered.extend(reached);
        }
        sets
    }

    fn reached_from(&self, root: PieceId) -> Vec<PieceId> {
        let (mut reached, mut seen, mut done) = (vec![root], HashSet::from([root]), 0);
        while let Some(id) = reached.get(done) {
            reached.extend(self.needs.get(id).into_iter().flatten().filter(|next| seen.insert(**next)));
            done += 1;
        }
        reached
    }

    fn set_of(&self, pieces: &[PieceId]) -> InputSet<'a> {
        let runs = pieces.chunk_by(|one, next| (one.0, one.1 + 1) == *next);
        let member = |run: &[PieceId]| {
            let (number, first) = run[0];
            let mut member = Member::new(self.scans, self.layout, number, first..first + run.len());
            member.is_named_file = self.named_files.contains(&number);
            member
        };
        let ambiguities = pieces.iter().filter_map(|id| self.ambiguities.get(id)).flatten().cloned();
        InputSet::new(runs.map(member).collect(), ambiguities.collect())
    }
}

fn ambiguity(
    scans: &[Scan],
    reference: &Reference,
    location: &Location,
    candidates: &[PieceId],
) -> Diagnostic {
    let (what, help) = match reference.relation {
        Relation::ReadsFolder => ("folders of patches", "keep each folder next to its own configuration"),
        _ => (
            "files",
            "keep the right one nearer to this file than the others, or list both in one kustomization",
        ),
    };
    let message =
        format!("this reference is ambiguous: several {what} match it equally well, so none is used");
    let mut files: Vec<&str> =
        candidates.iter().map(|(number, _)| scans[*number].sources[0].name()).collect();
    files.dedup();
    let others = (files.len() > LISTED_FILES).then_some("others");
    // Templates often use the same placeholder for different things.
    let severity = if placeholder::is_in(&reference.to.name) { Severity::Note } else { Severity::Warning };
    Diagnostic {
        notes: vec![format!(
            "the candidates are in {}",
            list(files.into_iter().take(LISTED_FILES).chain(others), "and")
        )],
        help: Some(help.to_owned()),
        ..Diagnostic::new(Code::Unresolved, severity, location.clone(), message)
    }
}
