//! A document after the Cluster. People put kubeadm's documents there, but kind reads only the first.

use super::generated::PATCHABLE;
use super::schema::CLUSTER;
use crate::base::Sources;
use crate::diagnostic::{Code, Problems};
use crate::model::{Document, identify};
use crate::syntax::lines::lines;
use crate::syntax::{Excerpt, Node, yaml};

pub fn check(cluster: &Document, sources: &Sources, problems: &mut Problems) {
    // Other kinds are more likely to be separate files that were pasted together.
    let kinds = PATCHABLE.into_iter().chain([&CLUSTER]);
    let Some(next) = next_root(&cluster.root, sources).and_then(|root| identify(&root, kinds)) else {
        return;
    };
    let message =
        "kind reads only the first document in a file, so this one has no effect on the cluster above";
    let problem = problems.add(Code::IgnoredField, next.place(), message);
    if !next.is(&CLUSTER) {
        problem.help("move it into the Cluster's `kubeadmConfigPatches`");
    }
}

fn next_root(root: &Node, sources: &Sources) -> Option<Node> {
    let file = sources.file_at(root.span.end)?;
    let rest = file.source.text().get(root.span.end - file.start..)?;
    let mut content = lines(rest).filter(|line| !line.content.is_empty() && !line.content.starts_with('#'));
    let start = content.next().filter(|line| line.content.starts_with("---"))?.end();
    let end = content.find(|line| line.raw.starts_with("---")).map_or(rest.len(), |line| line.start);
    let excerpt = Excerpt::copy(&rest[start..end], root.span.end + start);
    // Its own problems were reported when it was first read.
    yaml::parse(&excerpt, &mut Problems::default()).documents.into_iter().next()
}
