//! kubeadm v1beta3 to v1beta4.

use super::kinds::{ARGS_PATHS, INIT, JOIN, V1BETA3};
use crate::model::{ConvertTo, Document, Migration, Pass, header};
use crate::syntax::Node;
use crate::syntax::edit::spell::{self, map, nest, string};
use crate::syntax::edit::{Edit, Text};

pub static TO_V1BETA4: Migration = Migration {
    to: ConvertTo::V1beta4,
    from: &[V1BETA3],
    steps: &[args, copy_health_timeout, copy_discovery_timeout, remove_timeouts, version],
    note_on: |_| None,
};

const HEALTH_TIMEOUT: &str = "apiServer.timeoutForControlPlane";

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
        let timeouts =
            nest("timeouts.controlPlaneComponentHealthCheck", cluster.root.at(HEALTH_TIMEOUT).clone());
        let nodes =
            documents.iter().filter(|node| node.unit == cluster.unit && (node.is(&INIT) || node.is(&JOIN)));
        nodes.clone().try_for_each(|node| pass.add(&node.root, "", timeouts.clone()))?;
        if !nodes.clone().any(|node| node.is(&INIT)) {
            pass.edits.push(new_init(pass.text, cluster, V1BETA3, &timeouts));
            pass.notes.push(
                "`timeoutForControlPlane` now belongs to each node, so an InitConfiguration was added for it"
                    .to_owned(),
            );
        }
    }
    Some(())
}

fn copy_discovery_timeout(pass: &mut Pass) -> Option<()> {
    let timed = pass.documents.iter().filter(|document| !document.root.at("discovery.timeout").is_null());
    timed.into_iter().try_for_each(|join| {
        pass.add(&join.root, "timeouts.discovery", join.root.at("discovery.timeout").clone())
    })
}

fn remove_timeouts(pass: &mut Pass) -> Option<()> {
    for document in pass.documents {
        let is_all = document.root.get("apiServer").entries().len() == 1
            && document.root.at(HEALTH_TIMEOUT).is_written();
        pass.remove(&document.root, if is_all { "apiServer" } else { HEALTH_TIMEOUT })?;
        pass.remove(&document.root, "discovery.timeout")?;
    }
    Some(())
}

fn version(pass: &mut Pass) -> Option<()> {
    pass.documents.iter().for_each(|document| pass.set_version(document, "v1beta3", "v1beta4"));
    Some(())
}

/// Inserts an InitConfiguration after a document.
pub fn new_init(text: Text, after: &Document, api_version: &str, fields: &Node) -> Edit {
    let indent = text.lead(after.root.key.start).len() * usize::from(!text.is_flow(&after.root));
    let head = map([("apiVersion", string(api_version)), ("kind", string("InitConfiguration"))]);
    let lines =
        format!("{}---\n{}{}", " ".repeat(indent), spell::block(&head, indent), spell::block(fields, indent));
    text.lines_after(text.before(after.root.span.end).trim_end().len(), &lines)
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
