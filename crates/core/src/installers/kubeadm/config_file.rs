//! The file that kubeadm's `--config` names, as a whole: which documents may share it, and which have no effect.

use std::collections::{HashMap, HashSet};

use super::kinds::{self, CLUSTER, INIT, JOIN};
use crate::base::Span;
use crate::diagnostic::{Code, Problems};
use crate::model::{Context, Document, group_of, header, identify};
use crate::rules::files::component_config::{self, KUBELET, PROXY};
use crate::syntax::{Node, stream};

pub fn check(context: &mut Context, documents: &[&Document]) {
    let (mut seen, mut seen_files) = (HashSet::new(), HashSet::new());
    for document in documents.iter().filter(|document| seen.insert(document.unit)) {
        let Some((roots, _)) = &document.stream else { continue };
        let known = || kinds::ALL.iter().chain(component_config::KINDS).copied();
        let members: Vec<Document> = roots.iter().filter_map(|root| identify(root, known())).collect();
        // The document may be an item of a `List`, or a fragment.
        if !members.iter().any(|member| kinds::ALL.contains(&member.kind)) {
            continue;
        }
        without_effect(&members, &mut context.problems);
        if !document.partial {
            repeated_kinds(&members, &mut context.problems);
        }
        if !document.partial && members[0].root.span == roots[0].span {
            core_objects(roots, &mut context.problems);
        }
        let file_start = context.sources.file_at(roots[0].span.start).map(|file| file.start);
        if seen_files.insert(file_start) && !document.partial && members.len() == roots.len() {
            empty_documents(&roots[0], context);
        }
    }
}

fn without_effect(members: &[Document], problems: &mut Problems) {
    let first = |kind| members.iter().find(|member| member.is(kind));
    // A file with these kinds too may serve both `kubeadm init` and `kubeadm join`.
    let Some(join) = first(&JOIN).filter(|_| first(&INIT).or(first(&CLUSTER)).is_none()) else { return };
    for member in members.iter().filter(|member| component_config::KINDS.contains(&member.kind)) {
        let (outcome, help) = match member.kind {
            kind if *kind == KUBELET => (
                "the node gets the cluster's, from the `kubelet-config` ConfigMap",
                "for this node alone, put the settings in a patch `kubeletconfiguration+merge.yaml`, and name \
                its folder in `patches.directory`",
            ),
            kind if *kind == PROXY => (
                "all nodes share the one in the `kube-proxy` ConfigMap",
                "edit that ConfigMap, or put this document in the file for `kubeadm init`",
            ),
            _ => (
                "the scheduler reads only the file that its `config` flag names",
                "save it on the node, and set that flag in the ClusterConfiguration",
            ),
        };
        let message = format!("`kubeadm join` will ignore this {}: {outcome}", member.kind.name);
        problems
            .add(Code::IgnoredField, member.place(), message)
            .related(join.place(), "this makes it a file for `kubeadm join`")
            .help(help);
    }
}

fn repeated_kinds(members: &[Document], problems: &mut Problems) {
    let mut seen = HashMap::new();
    for member in members.iter().filter(|member| !member.partial) {
        if let Some(earlier) = seen.insert(member.kind.name, member.place()) {
            let message =
                format!("kubeadm will reject this file, because it contains {} twice", member.kind.name);
            problems.add(Code::InvalidValue, member.place(), message).related(earlier, "first here");
        }
    }
}

/// Only a warning, because these are often separate files that were pasted together.
fn core_objects(roots: &[Node], problems: &mut Problems) {
    let is_core = |root: &&Node| {
        header(root, "apiVersion").known_text().is_some_and(|version| group_of(version).is_empty())
            && matches!(header(root, "kind").text(), Some(kind) if !kind.ends_with("Configuration"))
    };
    for root in roots.iter().filter(is_core) {
        let message = "kubeadm rejects a file that also contains an object of the core API group";
        problems
            .at(Code::SuspiciousValue, header(root, "apiVersion"), message)
            .help("keep this object in a file of its own");
    }
}

fn empty_documents(first: &Node, context: &mut Context) {
    let Some(file) = context.sources.file_at(first.span.start) else { return };
    let text = file.source.text();
    // Other text before the first document shows that the file is only a part of a paste.
    if !text.get(..first.span.start - file.start).is_some_and(stream::has_no_content) {
        return;
    }
    for empty in stream::empty_documents(text) {
        let span = Span::new(file.start + empty.separator.start, file.start + empty.separator.end);
        let message = "kubeadm will reject this file, because this `---` makes an empty document";
        context
            .problems
            .add(Code::InvalidValue, span, message)
            .note("kubeadm takes comments and blank lines for a document, if nothing else is beside them")
            .help("remove this `---`");
    }
}
