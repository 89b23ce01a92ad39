//! kubeadm v1beta3 to v1beta4.

use super::kinds::{ARGS_PATHS, CLUSTER, INIT, JOIN, V1BETA3};
use crate::model::{
    ConvertTo, Destination, Document, Kind, Migration, MovedField, Pass, header, new_document,
};
use crate::syntax::edit::spell::nest;
use crate::syntax::edit::{Edit, Text};

pub static TO_V1BETA4: Migration = Migration {
    to: ConvertTo::V1beta4,
    from: &[V1BETA3],
    steps: &[args, copy_health_timeout, copy_discovery_timeout, remove_timeouts, version],
    note_on: |_| None,
    moved_fields,
};

const HEALTH_TIMEOUT: &str = "apiServer.timeoutForControlPlane";
const NEW_HEALTH_TIMEOUT: &str = "timeouts.controlPlaneComponentHealthCheck";
const DISCOVERY_TIMEOUT: &str = "discovery.timeout";
const NEW_DISCOVERY_TIMEOUT: &str = "timeouts.discovery";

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
    documents
        .iter()
        .flat_map(|document| ARGS_PATHS.map(|(_, path)| document.root.at(path)))
        .try_for_each(|args| pass.args_to_list(args, true))
}

fn copy_health_timeout(pass: &mut Pass) -> Option<()> {
    let documents = pass.documents;
    for cluster in documents.iter().filter(|document| !document.root.at(HEALTH_TIMEOUT).is_null()) {
        let timeouts = nest(NEW_HEALTH_TIMEOUT, cluster.root.at(HEALTH_TIMEOUT).clone());
        let nodes =
            documents.iter().filter(|node| node.unit == cluster.unit && (node.is(&INIT) || node.is(&JOIN)));
        nodes.clone().try_for_each(|node| pass.add(&node.root, "", timeouts.clone()))?;
        if !nodes.clone().any(|node| node.is(&INIT)) {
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
    let timed = pass.documents.iter().filter(|document| !document.root.at(DISCOVERY_TIMEOUT).is_null());
    timed.into_iter().try_for_each(|join| {
        pass.add(&join.root, NEW_DISCOVERY_TIMEOUT, join.root.at(DISCOVERY_TIMEOUT).clone())
    })
}

fn remove_timeouts(pass: &mut Pass) -> Option<()> {
    for document in pass.documents {
        let is_all = document.root.get("apiServer").entries().len() == 1
            && document.root.at(HEALTH_TIMEOUT).is_written();
        pass.remove(&document.root, if is_all { "apiServer" } else { HEALTH_TIMEOUT })?;
        pass.remove(&document.root, DISCOVERY_TIMEOUT)?;
    }
    Some(())
}

fn version(pass: &mut Pass) -> Option<()> {
    pass.documents.iter().for_each(|document| pass.set_version(document, "v1beta3", "v1beta4"));
    Some(())
}

/// Moves one document to v1beta4 so that a repeated flag keeps all its values. Each document may have its own version.
pub fn keeping_repeats(text: Text, document: &Document, flag: &str) -> Option<Vec<Edit>> {
    let mut edits = Vec::new();
    for args in ARGS_PATHS.map(|(_, path)| document.root.at(path)).into_iter().filter(|args| args.is_map()) {
        let winners = args.winners();
        edits.extend(
            text.args_to_list(args, |index| winners[index] == index || &*args.entries()[index].name == flag)?,
        );
    }
    let field = header(&document.root, "apiVersion");
    edits.extend(
        field.text().map(|_| text.replace(field.span, &text.of(field.span).replace("v1beta3", "v1beta4"))),
    );
    Some(edits)
}
