//! One generated document while patches are applied to it. It keeps track of the written flags that get lost.

use std::collections::{HashMap, HashSet};

use super::cluster::Cluster;
use super::merge::{Merger, without_duplicates};
use super::patch::Patch;
use super::{CONSUMER, V0_32};
use crate::base::{Component, Cost, Span, limits};
use crate::catalog::{Program, Repeat, Target};
use crate::diagnostic::wording::quote;
use crate::diagnostic::{Code, Problems, Remedy};
use crate::installers::kubeadm::kinds::{ARGS_PATHS, V1BETA4, is_args_key};
use crate::installers::written::Written;
use crate::model::{Arg, Document, DroppedArg};
use crate::schema::{Consumer, Type};
use crate::syntax::patch::json::{self, PatchError};
use crate::syntax::{Entry, Node};

const HOW_TO_REPEAT: &str = "to repeat a flag, append to `extraArgs/-` with a JSON patch, which needs kind 0.32 and Kubernetes 1.36 or later";

/// How kind reads the YAML of a patch.
const PATCH_READER: Consumer = Consumer {
    on_duplicate: Some("kind silently keeps the last one, and kubeadm never sees the first"),
    strict_merges: false,
    how_to_repeat: HOW_TO_REPEAT,
    ..Consumer::strict(CONSUMER.rejects)
};

pub struct Config {
    pub document: Document,
    pub dropped: Vec<(Component, DroppedArg)>,
    /// These matter only on a node that uses the document. What stops kind is reported at once.
    deferred: Problems,
    /// A patch could not be applied, so flags may be missing.
    pub has_gaps: bool,
}

impl Config {
    pub fn new(document: Document, has_gaps: bool) -> Self {
        Self { document, dropped: Vec::new(), deferred: Problems::default(), has_gaps }
    }

    pub fn apply(&mut self, patch: &Patch, cluster: &Cluster, problems: &mut Problems) {
        if !self.try_spend(&patch.body, problems) {
            return;
        }
        self.check_duplicates(patch, cluster.target);
        if patch.body.is_map() {
            return self.merge(patch, cluster);
        }
        for operation in patch.body.items() {
            // kind stops at the first failure, and later operations may fail only because of it.
            if !self.try_spend(operation, problems) || !self.perform(operation, cluster.target, problems) {
                self.has_gaps = true;
                return;
            }
        }
    }

    /// For a document that its node uses. kind removes the `metadata` that it generated, if no patch has changed it.
    pub fn finish(&mut self, problems: &mut Problems) {
        if !problems.is_full() {
            problems.all.append(&mut self.deferred.all);
        }
        let root = &self.document.root;
        let is_generated = |entry: &&Entry| {
            &*entry.name == "metadata"
                && entry.node.entries().len() == 1
                && entry.node.get("name").is("config")
        };
        let entries = root.entries().iter().filter(|entry| !is_generated(entry)).cloned().collect();
        self.document.root = Node { key: root.key, ..Node::of_entries(root.span, entries) };
    }

    /// Each key of a patch may be looked for among all others, and `copy` can double the document.
    fn try_spend(&mut self, patch: &Node, problems: &mut Problems) -> bool {
        let [own, there] = [patch, &self.document.root]
            .map(|tree| tree.weight(limits::NESTING).unwrap_or(limits::RENDERING_STEPS));
        let is_allowed = problems.try_spend(
            Cost::Rendering,
            own + there + own.saturating_mul(own + there) / 256,
            patch.key,
        );
        self.has_gaps |= !is_allowed;
        is_allowed
    }

    /// Everything else is checked on the patched document. Which version's form a patch has is not known here.
    fn check_duplicates(&mut self, patch: &Patch, target: Target) {
        let (kind, mut found) = (self.document.kind, Problems::default());
        let versions =
            kind.schema.filter(|_| patch.body.is_map()).map_or(&[][..], |schema| schema.versions(kind.name));
        let types =
            versions.iter().map(|version| &version.of).chain(versions.is_empty().then_some(Type::ANY));
        types.for_each(|of| {
            Document::new(kind, patch.body.clone()).check_as(of, &mut found, target, PATCH_READER)
        });
        self.deferred.all.extend(found.all.into_iter().filter(|problem| problem.code == Code::DuplicateKey));
    }

    fn merge(&mut self, patch: &Patch, cluster: &Cluster) {
        let mut before = written_flags(&self.document.root);
        for (component, path) in ARGS_PATHS {
            let written = Written::at(&patch.body, path);
            self.dropped.extend(written.dropped.into_iter().map(|dropped| (component, dropped)));
            // One list can name a flag twice. An entry without a value is a deletion.
            let values: HashSet<Span> = patch
                .body
                .at(path)
                .items()
                .iter()
                .map(|item| item.get("value"))
                .filter(|value| !value.is_null())
                .map(|value| value.span)
                .collect();
            before.extend(
                written
                    .args
                    .into_iter()
                    .filter(|arg| values.contains(&arg.value_span))
                    .map(|arg| (component, arg)),
            );
        }
        let merges_lists = cluster.kind_version >= V0_32;
        let mut merger = Merger {
            merges_args_by_name: merges_lists && self.document.root.get("apiVersion").is(V1BETA4),
            appends_cert_sans: merges_lists,
            converts_maps: patch.api_version.is_none(),
            problems: &mut self.deferred,
        };
        let merged = merger.merge(&self.document.root, &patch.body);
        let old = std::mem::replace(&mut self.document.root, merged);
        self.report_replaced_volumes(&old, &patch.body);
        self.report_overridden(before, &patch.body, cluster.target);
    }

    fn report_replaced_volumes(&mut self, old: &Node, patch: &Node) {
        for path in ["apiServer.extraVolumes", "controllerManager.extraVolumes", "scheduler.extraVolumes"] {
            let new = patch.at(path);
            let kept: HashSet<_> = new.items().iter().map(|volume| volume.get("mountPath").text()).collect();
            if new.is_written() && !new.contains_unknown() {
                for lost in old
                    .at(path)
                    .items()
                    .iter()
                    .filter(|volume| !kept.contains(&volume.get("mountPath").text()))
                {
                    let message = "this volume is not mounted, because a later patch replaces the whole `extraVolumes` list";
                    self.deferred
                        .at(Code::FlagOverridden, lost, message)
                        .related(new.key, "this list wins")
                        .help("move the volume to that list");
                }
            }
        }
    }

    /// Whether it applied.
    fn perform(&mut self, operation: &Node, target: Target, problems: &mut Problems) -> bool {
        let (path, before) = (operation.get("path"), written_flags(&self.document.root));
        let mut value = without_duplicates(operation.get("value"));
        // A new key is written in the path, and a new item in the value.
        let is_item = path
            .text_or("")
            .rsplit('/')
            .next()
            .is_some_and(|last| last == "-" || last.parse::<isize>().is_ok());
        value.key = if is_item { value.span } else { path.span };
        match json::perform(&mut self.document.root, operation, value) {
            Ok(()) => self.report_overridden(before, operation, target),
            Err(_)
                if self.has_gaps
                    || ["op", "path", "from"].iter().any(|field| operation.get(field).is_unknown()) =>
            {
                return false;
            }
            Err(error) => {
                let problem = problems.at(
                    Code::InvalidValue,
                    path.or(operation),
                    format!("kind will stop, because this patch does not apply: {error}"),
                );
                if let PatchError::Missing(missing) = error {
                    problem.help(self.advice_on(&missing));
                }
                return false;
            }
        }
        true
    }

    fn advice_on(&self, missing: &str) -> &'static str {
        let (parent, _) = missing.rsplit_once('/').unwrap_or_default();
        let is_in_list = parent.rsplit('/').next().is_some_and(is_args_key)
            && json::get(&self.document.root, parent).is_some_and(Node::is_list);
        if is_in_list {
            "in v1beta4 the flags are a list, so a path can't name one; add `{name: …, value: …}` to `-`"
        } else {
            "`add` doesn't create missing parents, and `replace` and `remove` need the key to exist; a merge patch needs neither"
        }
    }

    fn report_overridden(&mut self, before: Vec<(Component, Arg)>, patch: &Node, target: Target) {
        let after = written_flags(&self.document.root);
        let arrived: HashSet<(Component, &str)> =
            after.iter().map(|(component, arg)| (*component, &*arg.text)).collect();
        let by_name: HashMap<(Component, &str), &Arg> =
            after.iter().map(|(component, arg)| ((*component, arg.name()), arg)).collect();
        for (component, arg) in
            before.iter().filter(|(component, arg)| !arrived.contains(&(*component, &*arg.text)))
        {
            let (winner, is_same_patch) =
                (by_name.get(&(*component, arg.name())), patch.span.contains(arg.name_span));
            let reason = match winner {
                _ if is_same_patch => "kind merges these entries by name, and keeps only the last",
                Some(_) => "a later patch replaces it",
                None => "a later patch removes it",
            };
            let message = format!(
                "this value of {} has no effect, because {reason}",
                quote(&format!("--{}", arg.name()))
            );
            let problem =
                self.deferred.add(Code::FlagOverridden, arg.name_span, message).cause(arg.value_span);
            match winner {
                Some(winner) => problem.related(winner.value_span, "this one wins"),
                None => problem.related(patch.key, "this patch"),
            };
            if is_same_patch {
                let adds_up = Program::new(*component, target.minor())
                    .flag(arg.name())
                    .is_ok_and(|facts| facts.repeat() != Repeat::LastWins);
                problem.remedy(Remedy::KeepAll(arg.name_span)).help(if adds_up {
                    "to keep both, append the second to `extraArgs/-` with a JSON patch"
                } else {
                    "delete this entry"
                });
            } else {
                problem.note("patches apply in this order: the Cluster's merge patches, its JSON patches, then the node's");
            }
            self.dropped.push((*component, arg.clone().dropped(reason)));
        }
    }
}

/// The flags that came from a patch. A JSON patch can write only the value of one of kind's own.
fn written_flags(root: &Node) -> Vec<(Component, Arg)> {
    let all = ARGS_PATHS
        .iter()
        .flat_map(|(component, path)| Written::at(root, path).args.into_iter().map(|arg| (*component, arg)));
    all.map(|(component, arg)| (component, Arg { name_span: arg.name_span.or(arg.value_span), ..arg }))
        .filter(|(_, arg)| !arg.name_span.is_none())
        .collect()
}
