//! A machine config with its patches applied.

use std::collections::HashMap;

use super::decode::is_deletion;
use super::kinds::{COMPONENT_KEYS, ComponentKeys, MAIN, type_of, version_of};
use super::layer::{Layer, is_worker_type};
use super::merge::{Merge, settled};
use super::release::Release;
use crate::base::{Component, Cost, Span};
use crate::catalog::Target;
use crate::diagnostic::{Problems, UncheckedKind};
use crate::model::Context;
use crate::syntax::Node;
use crate::syntax::edit::spell::map;

pub struct Config<'a> {
    /// What it was made from, in order.
    pub layers: Vec<&'a Layer<'a>>,
    pub main: Node,
    /// The other documents, each with its kind.
    pub documents: Vec<(&'a str, Node)>,
    pub release: Release,
    /// The input has the config itself, and not only patches for it.
    pub is_whole: bool,
    /// Lines are left out, so nothing is reported as missing.
    pub is_excerpt: bool,
    /// Why patches fail on it. They may be meant for another config of the input, so `fit` decides what to report.
    pub misfits: Problems,
    pub place: Span,
}

/// Applies the patches, in order, to each whole config. A role that only patches name gets an empty config, unless
/// there is just one whole config, whose role they then change.
pub fn assemble<'a>(layers: &'a [Layer<'a>], context: &mut Context) -> Vec<Config<'a>> {
    let (wholes, patches): (Vec<&Layer>, Vec<&Layer>) = layers.iter().partition(|layer| layer.is_whole);
    let mut bases: Vec<_> = wholes.iter().map(|layer| (Some(*layer), layer.is_for_worker())).collect();
    let mut unmatched = Vec::new();
    for role in [Some(false), Some(true), None] {
        let is_needed = match role {
            Some(_) => wholes.len() != 1 && bases.iter().all(|(_, own)| *own != role),
            None => bases.is_empty(),
        };
        if let Some(patch) = patches.iter().find(|patch| is_needed && patch.is_for_worker() == role) {
            bases.push((None, role));
            unmatched.push(patch);
        }
    }
    let first = if wholes.is_empty() { patches.first() } else { unmatched.first().copied() };
    if let Some(first) = first.filter(|first| first.sources[0].within.is_none()) {
        let what = format!(
            "the rest of the machine config, for which the defaults of Talos {} are assumed",
            first.release.version
        );
        context.problems.not_checked(UncheckedKind::Document, first.place(), what);
    }
    let mut configs = Vec::new();
    for (base, role) in &bases {
        let applies = |patch: &&Layer| bases.len() == 1 || patch.suits(*role);
        let layers: Vec<&Layer> =
            base.iter().copied().chain(patches.iter().copied().filter(applies)).collect();
        let mut config = Config {
            main: map([]),
            documents: Vec::new(),
            release: layers[0].release,
            is_whole: base.is_some(),
            is_excerpt: layers.iter().flat_map(|layer| &layer.sources).any(|document| document.partial),
            misfits: Problems::default(),
            place: layers[0].place(),
            layers,
        };
        for layer in config.layers.clone() {
            if !config.apply(layer, context) {
                return configs;
            }
        }
        configs.push(config);
    }
    configs
}

impl<'a> Config<'a> {
    /// Returns false once the budget is spent.
    fn apply(&mut self, layer: &'a Layer, context: &mut Context) -> bool {
        if !layer.operations.is_empty() {
            return self.apply_operations(layer, context);
        }
        let mut merge = Merge { replaces_flags: self.release.takes_lists(), missed: Vec::new() };
        let name_of = |root: &Node| root.get("name").text_or("").to_owned();
        let mut places: HashMap<_, _> =
            self.documents.iter().map(|(kind, root)| (*kind, name_of(root))).zip(0..).collect();
        for (kind, root) in &layer.trees {
            if !version_of(kind).is_some_and(|version| version.releases.lists(self.release.minor)) {
                continue;
            }
            let target = if *kind == MAIN.name {
                &mut self.main
            } else {
                let at = *places.entry((*kind, name_of(root))).or_insert(self.documents.len());
                self.documents.extend((at == self.documents.len()).then(|| (*kind, Node::MISSING.clone())));
                &mut self.documents[at].1
            };
            if !context.may_render(&[root, target]) {
                return false;
            }
            let is_replaced = *kind != "KubeAdmissionControlConfig" && root.get("configuration").is_map();
            match is_deletion(root) {
                true if *kind != MAIN.name => *target = Node::MISSING.clone(),
                _ if is_replaced && *kind != MAIN.name => *target = settled(root),
                _ => merge.apply(target, "", root, type_of(kind)),
            }
        }
        self.documents.retain(|(_, root)| root.is_map());
        for node in merge.missed.iter().filter(|_| self.is_whole && !layer.is_whole) {
            self.release.reject(&mut self.misfits, node, "the config does not have what this deletes");
        }
        context.problems.try_spend(Cost::Rendering, places.len(), layer.place())
    }

    fn apply_operations(&mut self, layer: &Layer, context: &mut Context) -> bool {
        if self.is_whole
            && let Some((_, other)) = self.documents.first()
        {
            let reason = "a JSON patch can't be applied to a config that has several documents";
            self.release
                .reject(&mut self.misfits, &layer.sources[0].root, reason)
                .related(other.get("kind").key, "a second document")
                .help("write it as a strategic patch");
        }
        for operation in &layer.operations {
            if let Err(error) = operation.apply(&mut self.main, self.is_whole) {
                self.release.reject(
                    &mut self.misfits,
                    operation.item,
                    &format!("this operation fails: {error}"),
                );
            }
            if !context.may_render(&[operation.item, &self.main]) {
                return false;
            }
        }
        true
    }

    pub fn all(&self, kind: &str) -> impl Iterator<Item = &Node> {
        self.documents.iter().filter(move |(own, _)| *own == kind).map(|(_, root)| root)
    }

    /// The first of these dotted paths that is set. A path starts with a kind, or else in the main document.
    pub fn at(&self, paths: &str) -> &Node {
        let follow = |path: &str| match path.split_once('.').unwrap_or((path, "")) {
            (kind, rest) if kind.starts_with(char::is_uppercase) => {
                self.all(kind).next().unwrap_or(Node::MISSING).at(rest)
            }
            _ => self.main.at(path),
        };
        let mut found = paths.split_whitespace().map(follow);
        found.find(|node| !node.is_null() && !node.is("")).unwrap_or(Node::MISSING)
    }

    pub fn is_on(&self, paths: &str) -> bool {
        self.at(paths).boolean() == Some(true)
    }

    /// A whole config without a type is a worker's.
    pub fn is_worker(&self) -> bool {
        self.at("machine.type").text().map_or(self.is_whole, is_worker_type)
    }

    /// The component's own document, or else its section.
    pub fn settings(&self, keys: &ComponentKeys) -> &Node {
        self.at(keys.document).or(self.at(keys.section))
    }

    pub fn endpoint(&self) -> &Node {
        self.at("KubeClusterConfig.endpoint cluster.controlPlane.endpoint")
    }

    pub fn host_name(&self) -> &Node {
        self.at("HostnameConfig.hostname machine.network.hostname")
    }

    /// The release in the component's image, or else in another's.
    pub fn target(&self, component: Component, context: &Context) -> Target {
        let own = COMPONENT_KEYS.iter().filter(|keys| keys.component == component);
        let components = own.chain(&COMPONENT_KEYS).filter(|keys| keys.component != Component::Etcd);
        let mut images = components.map(|keys| self.settings(keys).get("image"));
        context.target(images.find(|image| Target::named_by(image).is_some()).unwrap_or(Node::MISSING))
    }
}
