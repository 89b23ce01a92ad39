//! kubeadm v1beta3 to v1beta4.

use super::kinds::{ARGS_PATHS, CLUSTER, INIT, JOIN, V1BETA3};
use crate::base::go;
use crate::model::{ConvertTo, Destination, Document, Kind, Migration, MovedField, Pass, Plan, new_document};
use crate::syntax::Node;
use crate::syntax::edit::spell::nest;
use crate::syntax::edit::{Departure, Text};

pub static TO_V1BETA4: Migration = Migration {
    to: ConvertTo::V1beta4,
    from: &[V1BETA3],
    also_edits: |_| false,
    keeps_flags: false,
    patches: |_| &[],
    steps: &[args, copy_health_timeout, copy_discovery_timeout, remove_timeouts, version],
    note_on,
    moved_fields,
};

const HEALTH_TIMEOUT: &str = "apiServer.timeoutForControlPlane";
const NEW_HEALTH_TIMEOUT: &str = "timeouts.controlPlaneComponentHealthCheck";
const DISCOVERY_TIMEOUT: &str = "discovery.timeout";
const NEW_DISCOVERY_TIMEOUT: &str = "timeouts.discovery";

fn note_on(document: &Document) -> Option<&'static str> {
    let mut owners = [&document.root].into_iter().chain(document.root.get("nodes").items());
    owners.any(|owner| owner.has_any(&["kubeadmConfigPatches", "kubeadmConfigPatchesJSON6902"])).then_some(
        "the patches in a kind Cluster are left as they are, because kind chooses kubeadm's API version itself; \
         `kubeargs check` reports a patch that doesn't match it",
    )
}

fn moved_fields(document: &Document) -> Vec<MovedField<'_>> {
    static OF_NODES: [&Kind; 2] = [&INIT, &JOIN];
    static OF_CLUSTER: [&Kind; 1] = [&CLUSTER];
    let field = |path, version, to| MovedField::new(&document.root, path, version, to);
    let mut fields = Vec::new();
    if document.is(&CLUSTER) {
        let to = Destination::Documents { kinds: &OF_NODES, path: NEW_HEALTH_TIMEOUT, may_add: true };
        fields.push(field(HEALTH_TIMEOUT, "v1beta3", to));
    }
    if OF_NODES.contains(&document.kind) {
        // `kubeadm join` would ignore a ClusterConfiguration in its file.
        let to =
            Destination::Documents { kinds: &OF_CLUSTER, path: HEALTH_TIMEOUT, may_add: document.is(&INIT) };
        fields.push(field(NEW_HEALTH_TIMEOUT, "v1beta4", to));
    }
    if document.is(&JOIN) {
        fields.push(field(DISCOVERY_TIMEOUT, "v1beta3", Destination::Paths(vec![NEW_DISCOVERY_TIMEOUT])));
        fields.push(field(NEW_DISCOVERY_TIMEOUT, "v1beta4", Destination::Paths(vec![DISCOVERY_TIMEOUT])));
    }
    fields
}

fn args(pass: &mut Pass) -> Option<()> {
    let documents = pass.documents;
    documents.iter().flat_map(args_maps).try_for_each(|args| pass.args_to_list(args, true))
}

/// Includes those in a block that a duplicate key hides.
fn args_maps(document: &Document) -> Vec<&Node> {
    let all_at = |path: &'static str| {
        path.split('.').fold(vec![&document.root], |nodes, name| {
            nodes.into_iter().flat_map(|node| node.all(name)).collect()
        })
    };
    ARGS_PATHS.iter().flat_map(|(_, path)| all_at(path)).filter(|args| args.is_map()).collect()
}

fn is_duration(node: &Node) -> bool {
    node.is_unknown() || node.text().is_some_and(|text| text.contains('$') || go::duration(text).is_some())
}

/// Whether a timeout can go to this place without replacing another value.
fn fits(timeout: &Node, place: &Node) -> bool {
    is_duration(timeout) && (place.is_null() || place.text() == timeout.text())
}

fn nodes_of<'a>(cluster: &Document, documents: &'a [Document]) -> Vec<&'a Document> {
    documents.iter().filter(|node| node.unit == cluster.unit && (node.is(&INIT) || node.is(&JOIN))).collect()
}

fn health_timeout_moves(cluster: &Document, documents: &[Document]) -> bool {
    let timeout = cluster.root.at(HEALTH_TIMEOUT);
    is_duration(timeout)
        && nodes_of(cluster, documents).iter().all(|node| fits(timeout, node.root.at(NEW_HEALTH_TIMEOUT)))
}

fn discovery_timeout_moves(join: &Document) -> bool {
    fits(join.root.at(DISCOVERY_TIMEOUT), join.root.at(NEW_DISCOVERY_TIMEOUT))
}

fn copy_health_timeout(pass: &mut Pass) -> Option<()> {
    let documents = pass.documents;
    for cluster in documents.iter().filter(|one| one.is(&CLUSTER) && health_timeout_moves(one, documents)) {
        let timeouts = nest(NEW_HEALTH_TIMEOUT, cluster.root.at(HEALTH_TIMEOUT).clone());
        let nodes = nodes_of(cluster, documents);
        nodes.iter().try_for_each(|node| pass.add(&node.root, "", timeouts.clone()))?;
        if !nodes.iter().any(|node| node.is(&INIT)) {
            let added = new_document(pass.text, cluster, V1BETA3, &INIT, &timeouts);
            let outcome = match added {
                Some(_) => "an InitConfiguration was added for it".to_owned(),
                None => format!("it is left out: set `{NEW_HEALTH_TIMEOUT}` in each node's own file"),
            };
            pass.edits.extend(added);
            pass.notes.push(format!("`timeoutForControlPlane` now belongs to each node, so {outcome}"));
        }
    }
    Some(())
}

fn copy_discovery_timeout(pass: &mut Pass) -> Option<()> {
    let documents = pass.documents;
    documents.iter().filter(|one| one.is(&JOIN) && discovery_timeout_moves(one)).try_for_each(|join| {
        pass.add(&join.root, NEW_DISCOVERY_TIMEOUT, join.root.at(DISCOVERY_TIMEOUT).clone())
    })
}

/// A timeout that was not copied stays where it is, for the user to see.
fn remove_timeouts(pass: &mut Pass) -> Option<()> {
    let documents = pass.documents;
    for document in documents {
        let root = &document.root;
        let (old, new, has_moved) = match document.is(&CLUSTER) {
            true => (HEALTH_TIMEOUT, NEW_HEALTH_TIMEOUT, health_timeout_moves(document, documents)),
            false => (
                DISCOVERY_TIMEOUT,
                NEW_DISCOVERY_TIMEOUT,
                document.is(&JOIN) && discovery_timeout_moves(document),
            ),
        };
        let timeout = root.at(old);
        if !timeout.is_written() {
            continue;
        }
        if !has_moved && !timeout.is_null() {
            pass.notes.push(format!(
                "`{old}` is left in place, because it is not a duration or conflicts with `{new}`. \
                 v1beta4 ignores it, so set `{new}` instead"
            ));
            continue;
        }
        pass.departures.push(Departure::respelt(timeout.key));
        if document.is(&CLUSTER) && nodes_of(document, documents).is_empty() {
            pass.departures.push(Departure::gone(timeout.span, "v1beta4 sets it in each node's own file"));
        }
        // Deleting the last of two `apiServer` blocks would bring the first into effect.
        let is_all = old == HEALTH_TIMEOUT
            && root.get("apiServer").entries().len() == 1
            && root.all("apiServer").count() == 1;
        pass.departures.extend(is_all.then(|| Departure::respelt(root.get("apiServer").key)));
        pass.remove(root, if is_all { "apiServer" } else { old })?;
    }
    Some(())
}

fn version(pass: &mut Pass) -> Option<()> {
    pass.documents.iter().for_each(|document| pass.set_version(document, "v1beta3", "v1beta4"));
    Some(())
}

/// Moves one document to v1beta4 so that a repeated flag keeps all its values. Each document may have its own version.
pub fn keeping_repeats(text: Text, document: &Document) -> Option<Plan> {
    let mut pass = Pass {
        text,
        documents: &[],
        edits: Vec::new(),
        departures: Vec::new(),
        notes: &mut Vec::new(),
        refusal: None,
    };
    // v1beta4 would silently ignore these.
    if document.root.has_any(&[HEALTH_TIMEOUT, DISCOVERY_TIMEOUT]) {
        return None;
    }
    args_maps(document).into_iter().try_for_each(|args| pass.args_to_list(args, true))?;
    pass.set_version(document, "v1beta3", "v1beta4");
    Some(Plan { departures: pass.departures, ..Plan::new("by moving to v1beta4", pass.edits) })
}
