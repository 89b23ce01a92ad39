//! Reads the patches of a Cluster or of one of its nodes.

use super::CONSUMER;
use super::cluster::Cluster;
use super::generated::{self, PATCHABLE};
use crate::base::Span;
use crate::diagnostic::{Code, Problems, UncheckedKind};
use crate::model::{Context, Kind, header};
use crate::rules::files::component_config::PROXY;
use crate::syntax::{Excerpt, Node, yaml};

pub struct Patch {
    /// A map for a merge patch, and a list of operations for a JSON patch.
    pub body: Node,
    /// The field that names the kind of document to patch.
    pub kind: Node,
    /// Without one, it matches every version.
    pub api_version: Option<(String, Span)>,
    pub place: Span,
}

#[derive(Default)]
pub struct Patches {
    /// In the order in which they apply: the merge patches, then the JSON patches.
    pub all: Vec<Patch>,
    /// A patch is hidden by a placeholder, or can't be read.
    pub has_gaps: bool,
}

impl Patch {
    /// The kind of the generated document that it matches.
    pub fn target(&self, cluster: &Cluster) -> Option<&'static Kind> {
        let kind = PATCHABLE
            .into_iter()
            .find(|kind| self.kind.is(kind.name) && (**kind != PROXY || cluster.runs_kube_proxy()))?;
        self.api_version
            .as_ref()
            .is_none_or(|(version, _)| version == generated::api_version(cluster, kind))
            .then_some(kind)
    }
}

impl Patches {
    pub fn of(owner: &Node, context: &mut Context) -> Self {
        let mut patches = Self::default();
        let [merge_list, json_list] =
            ["kubeadmConfigPatches", "kubeadmConfigPatchesJSON6902"].map(|name| owner.get(name));
        for text in merge_list.items() {
            for body in patches.parse(text, context) {
                patches.add_merge_patch(body, &mut context.problems);
            }
        }
        for item in json_list.items() {
            if let Some(body) = patches.parse(item.get("patch"), context).into_iter().next() {
                patches.add_json_patch(item, body, &mut context.problems);
            }
        }
        for hidden in
            [merge_list, json_list].into_iter().chain(json_list.items()).filter(|node| node.is_unknown())
        {
            patches.report_hidden(hidden, &mut context.problems);
        }
        patches
    }

    fn parse(&mut self, text: &Node, context: &mut Context) -> Vec<Node> {
        if text.text().is_none() {
            return Vec::new();
        }
        let parsed = yaml::parse(&Excerpt::inside(text, &context.sources), &mut context.problems);
        self.has_gaps |= !parsed.whole || !parsed.omissions.is_empty();
        parsed.documents
    }

    fn add_merge_patch(&mut self, body: Node, problems: &mut Problems) {
        if !body.is_map() {
            return self.report_wrong_shape(
                &body,
                "a patch in `kubeadmConfigPatches` must be a YAML map with a `kind`",
                problems,
            );
        }
        let (kind, version) = (header(&body, "kind").clone(), header(&body, "apiVersion"));
        if let Some(hidden) = [&kind, version].into_iter().find(|field| field.is_unknown()) {
            return self.report_hidden(hidden, problems);
        }
        if let Some(field) = [&kind, version].into_iter().find(|field| field.is_list() || field.is_map()) {
            return self.report_wrong_shape(
                field,
                "a patch's `kind` and `apiVersion` must be text",
                problems,
            );
        }
        let api_version = version.set_text().map(|text| (text.to_owned(), version.key));
        self.all.push(Patch { place: kind.key.or(body.key), kind, api_version, body });
    }

    fn add_json_patch(&mut self, item: &Node, body: Node, problems: &mut Problems) {
        let [group, version, kind] = ["group", "version", "kind"].map(|name| item.get(name));
        if !body.is_list() || !body.items().iter().all(Node::is_map) {
            return self.report_wrong_shape(&body, "a JSON patch must be a list of operations", problems);
        }
        if let Some(hidden) = [group, version, kind].into_iter().find(|field| field.is_unknown()) {
            return self.report_hidden(hidden, problems);
        }
        let api_version = match group.set_text() {
            Some(group) => Some(format!("{group}/{}", version.text_or(""))),
            None => version.set_text().map(str::to_owned),
        };
        let api_version = api_version.map(|text| (text, version.key.or(group.key)));
        self.all.push(Patch { place: kind.key.or(item.key), kind: kind.clone(), api_version, body });
    }

    fn report_wrong_shape(&mut self, body: &Node, reason: &str, problems: &mut Problems) {
        if body.is_unknown() || body.items().iter().any(Node::is_unknown) {
            return self.report_hidden(body, problems);
        }
        self.has_gaps = true;
        problems.at(Code::WrongType, body, format!("{}, because {reason}", CONSUMER.rejects));
    }

    fn report_hidden(&mut self, node: &Node, problems: &mut Problems) {
        self.has_gaps = true;
        problems
            .at(
                Code::Unresolved,
                node,
                "a placeholder hides this patch or its target, so the real flags may differ",
            )
            .hides(UncheckedKind::Patch, "a patch that a placeholder hides");
    }
}
