//! Points a ClusterClass at its converted templates: their references, and the patches that select them.

use std::collections::HashMap;

use super::contents::Contents;
use super::operations::Converter;
use super::upgrade::{self, Log};
use super::values::Values;
use super::{emptiness, prune, raise_version, rules, tree};
use crate::diagnostic::wording::quote;
use crate::installers::cluster_api::class::{Group, groups_in, selects};
use crate::syntax::edit::Departure;
use crate::syntax::edit::spell::{list, map, string};
use crate::syntax::{Entry, Node};

const TEMPLATE_KINDS: [&str; 2] = ["KubeadmControlPlaneTemplate", "KubeadmConfigTemplate"];

const REFERENCES: [&str; 3] = [
    "spec/controlPlane/templateRef",
    "spec/workers/machineDeployments/*/bootstrap/templateRef",
    "spec/workers/machinePools/*/bootstrap/templateRef",
];

/// The v1beta1 objects of the input, by kind and name.
pub struct Templates<'a>(HashMap<(&'a str, &'a str), Vec<&'a Node>>);

impl<'a> Templates<'a> {
    pub fn new(objects: &[(&'static str, &'a Node)]) -> Self {
        let mut all: HashMap<_, Vec<_>> = HashMap::new();
        for &(kind, root) in objects {
            all.entry((kind, root.at("metadata.name").text_or(""))).or_default().push(root);
        }
        Self(all)
    }

    /// What the referenced template contains once it is converted.
    fn contents(&self, reference: &Node, class: &Node) -> Option<Contents> {
        let kind = reference.get("kind").text()?;
        let namespace = |root: &'_ Node| root.at("metadata.namespace").known_text().map(str::to_owned);
        let is_near =
            |root: &&&Node| namespace(root).zip(namespace(class)).is_none_or(|(one, other)| one == other);
        let old = self.0.get(&(kind, reference.get("name").text()?))?.iter().find(is_near)?;
        let mut new = upgrade::object(kind, old, &mut Log::default()).ok()?;
        prune::within(&mut new, prune::type_at(kind, ""), &mut Log::default());
        let mut contents = Contents::default();
        contents.set("spec", new.get("spec"), true);
        Some(contents)
    }
}

/// Whether a reference or a selector names a Kubeadm template in v1beta1.
fn is_old(reference: &Node) -> bool {
    TEMPLATE_KINDS.contains(&reference.get("kind").text_or(""))
        && reference.get("apiVersion").text_or("").ends_with("/v1beta1")
}

/// One use of a template. Its contents are `None` if it is not in the input.
struct Target<'a> {
    group: Group<'a>,
    contents: Option<Contents>,
}

pub fn convert(class: &mut Node, templates: &Templates, log: &mut Log) -> Result<(), String> {
    let old = class.clone();
    let mut targets: Vec<Target> = groups_in(&old)
        .into_iter()
        .filter(|group| is_old(group.reference()))
        .map(|group| Target { contents: templates.contents(group.reference(), &old), group })
        .collect();
    let mut patches = Vec::new();
    for patch in old.at("spec.patches").items() {
        let name = quote(patch.get("name").text_or(""));
        let converted = convert_patch(patch, &old, &mut targets, log);
        patches.extend(converted.map_err(|reason| format!("the patch {name} can't be converted: {reason}"))?);
    }
    match tree::at_mut(class, "spec/patches").filter(|field| field.is_list()) {
        Some(_) if patches.is_empty() => tree::remove(class, "spec/patches"),
        Some(field) => field.value = list(patches).value,
        None => {}
    }
    let is_missing = |name: &&str| old.get("spec").get(name).is_null() && old.get("apiVersion").is_written();
    if let Some(name) = ["controlPlane", "infrastructure"].into_iter().find(is_missing) {
        return Err(format!("a ClusterClass has no `spec.{name}`, which v1beta2 requires; add it first"));
    }
    for path in REFERENCES {
        tree::each(class, path, &mut |reference| raise(reference, log));
    }
    Ok(())
}

fn raise(reference: &mut Node, log: &mut Log) {
    if is_old(reference)
        && let Some(version) = tree::at_mut(reference, "apiVersion")
    {
        raise_version(version, log);
    }
}

/// The patch, after any patches that it needs to make its parents. It is left out if nothing is left for it to do.
fn convert_patch(
    old: &Node,
    class: &Node,
    targets: &mut [Target],
    log: &mut Log,
) -> Result<Vec<Node>, String> {
    if old.at("external.generatePatchesExtension").is_written() && !targets.is_empty() {
        return Err("it calls a runtime extension, which may not handle v1beta2 templates".to_owned());
    }
    enter(old, targets);
    let restricted = disabled_when_empty(old, class, targets, log);
    let old = restricted.as_ref().unwrap_or(old);
    enter(old, targets);
    let (mut patches, mut definitions) = (Vec::new(), Vec::new());
    for definition in old.get("definitions").items() {
        let mut new = definition.clone();
        if is_old(definition.get("selector")) {
            let (operations, preparations) = convert_definition(definition, class, targets, log)?;
            tree::each(&mut new, "selector", &mut |selector| raise(selector, log));
            for (condition, operation) in preparations {
                let name = format!("{}-parent-{}", old.get("name").text_or(""), patches.len() + 1);
                let definition =
                    map([("selector", new.get("selector").clone()), ("jsonPatches", list([operation]))]);
                patches.push(map([
                    ("name", string(&name)),
                    ("enabledIf", string(&condition)),
                    ("definitions", list([definition])),
                ]));
            }
            if operations.is_empty() {
                log.departures.push(Departure::respelt(definition.span));
                continue;
            }
            tree::each(&mut new, "jsonPatches", &mut |field| field.value = list(operations.clone()).value);
        }
        definitions.push(new);
    }
    let mut new = old.clone();
    if !definitions.is_empty() {
        tree::each(&mut new, "definitions", &mut |field| field.value = list(definitions.clone()).value);
    } else if !old.get("definitions").items().is_empty() {
        log.departures.push(Departure::gone(
            old.span,
            "its patch only sets or removes empty values, which v1beta2 rejects",
        ));
        return Ok(patches);
    }
    patches.push(new);
    Ok(patches)
}

/// What follows applies under this patch's condition.
fn enter(patch: &Node, targets: &mut [Target]) {
    let condition = patch.get("enabledIf").text().map(|text| text.trim().into());
    for contents in targets.iter_mut().filter_map(|target| target.contents.as_mut()) {
        contents.condition.clone_from(&condition);
    }
}

/// The patch with a stricter `enabledIf`, if its only operation sets nothing while a variable is empty.
fn disabled_when_empty(patch: &Node, class: &Node, targets: &[Target], log: &mut Log) -> Option<Node> {
    let [definition] = patch.get("definitions").items() else { return None };
    let [operation] = definition.get("jsonPatches").items() else { return None };
    let selector = Some(definition.get("selector")).filter(|selector| is_old(selector))?;
    let kind = selector.get("kind").text()?;
    let values = Values { kind, rules: &rules::of(kind), variables: class.at("spec.variables").items() };
    let selected = targets.iter().filter(|target| selects(selector, &target.group));
    let needed =
        selected.map(|target| emptiness::needed_variable(operation, &values, target.contents.as_ref()?));
    let variable = needed.collect::<Option<Vec<_>>>()?.pop()?;
    let own = patch.get("enabledIf").text().map(str::trim);
    if own.is_some_and(|own| emptiness::requires(own, &variable)) {
        return None;
    }
    let (condition, mut new) = (string(&emptiness::requiring(&variable, own)?), patch.clone());
    match tree::at_mut(&mut new, "enabledIf") {
        Some(field) => {
            log.departures.push(Departure::respelt(field.span));
            field.value = condition.value;
        }
        None => tree::entries_mut(&mut new)?.push(Entry::new("enabledIf", condition)),
    }
    log.notes.push(format!(
        "the patch {} is now disabled while {} is empty, because v1beta2 doesn't drop an empty value",
        quote(patch.get("name").text_or("")),
        quote(variable.trim_start_matches('.'))
    ));
    Some(new)
}

type Converted = (Vec<Node>, Vec<(String, Node)>);

fn convert_definition(
    definition: &Node,
    class: &Node,
    targets: &mut [Target],
    log: &mut Log,
) -> Result<Converted, String> {
    let selector = definition.get("selector");
    let kind = selector.get("kind").text_or("");
    let (rules, mut agreed) = (rules::of(kind), None::<Converted>);
    for Target { group, contents } in targets.iter_mut().filter(|target| selects(selector, &target.group)) {
        let name = quote(group.reference().get("name").text_or(""));
        let contents = contents
            .as_mut()
            .ok_or_else(|| format!("it needs the v1beta1 {kind} {name}, which is not in the input"))?;
        let values = Values { kind, rules: &rules, variables: class.at("spec.variables").items() };
        let mut converter =
            Converter { values, contents, log, operations: Vec::new(), preparations: Vec::new() };
        definition
            .get("jsonPatches")
            .items()
            .iter()
            .try_for_each(|operation| converter.convert(operation))?;
        let own = (converter.operations, converter.preparations);
        if agreed.as_ref().is_some_and(|other| !tree::is_same(&as_tree(other), &as_tree(&own))) {
            return Err("the templates that it selects need different operations; give each worker class its own definition".to_owned());
        }
        agreed = Some(own);
    }
    agreed.ok_or_else(|| "its selector matches none of the class's templates".to_owned())
}

fn as_tree((operations, preparations): &Converted) -> Node {
    let preparations =
        preparations.iter().flat_map(|(condition, operation)| [string(condition), operation.clone()]);
    list(operations.iter().cloned().chain(preparations))
}
