//! Sorts the input's documents into whole configs and patches, and checks each document on its own.

use std::collections::HashMap;

use super::decode::{Check, decode, has_deletion, is_deletion, map_children, only_deletes};
use super::json_patch::{self, Operation};
use super::kinds::{API_VERSION, JSON_PATCH, MAIN, SCHEMA, type_of, version_of};
use super::release::Release;
use crate::base::Span;
use crate::diagnostic::wording::{nearest, quote};
use crate::diagnostic::{Code, Remedy};
use crate::model::{Checked, Context, Document, Rendered};
use crate::syntax::Node;

/// One file: a whole config, a strategic patch or a JSON patch.
pub struct Layer<'a> {
    pub sources: Vec<&'a Document>,
    /// Each document's kind and decoded tree. A JSON patch has one for each operation, in the main document's shape.
    pub trees: Vec<(&'a str, Node)>,
    pub operations: Vec<Operation<'a>>,
    pub release: Release,
    pub is_whole: bool,
}

impl Layer<'_> {
    pub fn place(&self) -> Span {
        self.sources[0].place()
    }

    pub fn contains(&self, span: Span) -> bool {
        let mut roots = self.sources.iter().map(|document| document.root.span);
        roots.any(|root| (root.start..root.end).contains(&span.start))
    }

    /// Whether a patch may be for a config of this role.
    pub fn suits(&self, is_worker: Option<bool>) -> bool {
        self.is_for_worker().zip(is_worker).is_none_or(|(own, other)| own == other)
    }

    /// `None` if it doesn't say.
    pub fn is_for_worker(&self) -> Option<bool> {
        let named = self.trees.iter().rev().find_map(|(_, root)| root.at("machine.type").known_text());
        named
            .map(is_worker_type)
            .or(self.is_whole.then(|| self.trees.iter().all(|(_, root)| root.at("machine.type").is_null())))
    }
}

pub fn is_worker_type(name: &str) -> bool {
    matches!(name, "worker" | "join")
}

/// Patches seldom have a `version`, or a type and both tokens. One that deletes something is a patch even with a
/// `version`, unless it has the node's token.
fn is_whole(document: &Document) -> bool {
    let root = &document.root;
    document.is(&MAIN)
        && !document.partial
        && (root.has_any(&["version"])
            || ["machine.type", "machine.token", "cluster.token"].iter().all(|path| root.has_any(&[path])))
        && root.has_any(&["machine.type", "machine.token"])
        && root.get("cluster").is_map()
        && (!has_deletion(root) || root.has_any(&["machine.token"]))
}

pub fn read_all<'a>(documents: &[&'a Document], context: &mut Context) -> (Vec<Layer<'a>>, Rendered) {
    let assumed = Release::assumed(documents.iter().map(|document| &document.root));
    let mut layers: Vec<Layer> = Vec::new();
    for &document in documents {
        let continues = |layer: &Layer| {
            let first = layer.sources[0];
            first.unit == document.unit
                && !(first.is(&JSON_PATCH)
                    || document.is(&JSON_PATCH)
                    || layer.is_whole && is_whole(document))
        };
        if !layers.last().is_some_and(continues) {
            let (sources, trees, operations) = Default::default();
            layers.push(Layer { sources, trees, operations, release: assumed, is_whole: false });
        }
        if let Some(layer) = layers.last_mut() {
            add(layer, document);
        }
    }
    let named = |layer: &Layer| layer.trees.iter().find_map(|(_, root)| Release::named_by(root));
    let (chosen, of_input) = (Release::chosen(context.options), layers.iter().rev().find_map(named));
    let is_one_config = layers.iter().filter(|layer| layer.is_whole).count() < 2;
    // A patch's install image replaces the config's.
    let patched = [None, Some(false), Some(true)].map(|role| {
        let applies = |layer: &&Layer| !layer.is_whole && (is_one_config || layer.suits(role));
        layers.iter().rev().filter(applies).find_map(named)
    });
    let (mut rendered, mut seen) = (Rendered::default(), HashMap::new());
    for layer in &mut layers {
        let own = if is_one_config { None } else { named(layer) };
        let of_patch = patched[layer.is_for_worker().map_or(0, |is_worker| 1 + usize::from(is_worker))];
        layer.release = chosen.or(of_patch).or(own).or(of_input).unwrap_or(assumed);
        layer.release.report_doubt(layer.place(), layer.is_whole, &mut context.problems);
        check(layer, &mut seen, context);
        rendered.checked.extend(layer.sources.iter().map(|document| {
            let name = match document.kind.name_in(&document.root) {
                _ if document.is(&MAIN) && layer.is_whole => "machine config",
                _ if document.is(&MAIN) => "patch",
                name if version_of(name).is_some() => name,
                _ => "document",
            };
            let target = context.target(document.version_field());
            Checked {
                name: format!("Talos {} {name}", layer.release.version),
                ..Checked::new(document, target)
            }
        }));
    }
    (layers, rendered)
}

fn add<'a>(layer: &mut Layer<'a>, document: &'a Document) {
    layer.sources.push(document);
    layer.is_whole |= is_whole(document);
    if document.is(&JSON_PATCH) {
        layer.operations = document.root.items().iter().filter_map(Operation::of).collect();
        layer.trees = layer.operations.iter().map(|operation| (MAIN.name, operation.tree.clone())).collect();
    } else {
        let kind = document.kind.name_in(&document.root);
        layer.trees.push((kind, decode(&document.root, type_of(kind))));
    }
}

/// `seen` has the place of each document so far, by its file, kind and name.
fn check<'a>(layer: &Layer<'a>, seen: &mut HashMap<(usize, &'a str, &'a str), Span>, context: &mut Context) {
    let release = layer.release;
    if layer.sources[0].is(&JSON_PATCH) {
        return json_patch::check(layer, context);
    }
    for (document, (kind, root)) in layer.sources.iter().zip(&layer.trees) {
        if !document.is(&MAIN) && !check_header(document, kind, release, context) {
            continue;
        }
        let deletes_itself = is_deletion(root) && !document.is(&MAIN);
        let fields = map_children(root, &mut |key, node| {
            (!deletes_itself || !key.starts_with('$')).then(|| node.clone())
        });
        Check { context, release, consumer: release.consumer() }.document(kind, &fields);
        if layer.is_whole {
            report_deletions(root, release, context);
        }
        // From 1.14, a patch may have a document twice.
        if only_deletes(root) || release.has_kube_documents() && !layer.is_whole {
            continue;
        }
        let id = (document.unit, *kind, document.root.get("name").text_or(""));
        if let Some(first) = seen.insert(id, document.place()) {
            let what = if document.is(&MAIN) { "the main document" } else { "this document" };
            let message = format!("{}, because {what} appears twice in one file", release.consumer().rejects);
            let problem = context.problems.add(Code::InvalidValue, document.place(), message);
            problem.related(first, "first here").help("merge the two, or give each its own file");
        }
    }
}

fn report_deletions(node: &Node, release: Release, context: &mut Context) {
    if is_deletion(node) {
        let message =
            format!("{}, because only a patch can have `$patch: delete`", release.consumer().rejects);
        context.problems.at(Code::UnknownField, node.get("$patch").or(node), message);
    }
    node.children().for_each(|child| report_deletions(child, release, context));
}

/// Returns whether the kind is one of Talos's.
fn check_header(document: &Document, kind: &str, release: Release, context: &mut Context) -> bool {
    let (field, api_version) = (document.root.get("kind"), document.root.get("apiVersion"));
    let (problems, rejects) = (&mut context.problems, release.consumer().rejects);
    let Some(version) = version_of(kind).filter(|version| version.name == API_VERSION) else {
        if kind.is_empty() {
            release.reject(problems, api_version, "this document has no `kind`");
        } else if !field.is_unknown() {
            let near = if problems.skips_suggestions() { None } else { nearest(kind, SCHEMA.kinds()) };
            let problem = release.reject(problems, field, &format!("it has no kind {}", quote(kind)));
            problem.help = near.map(|near| format!("did you mean `{near}`?"));
            problem.remedy = near.map(|near| Remedy::replace(field.span, kind, near));
        }
        return false;
    };
    if api_version.is_null() {
        release
            .reject(problems, field, "this document has no `apiVersion`")
            .help("add `apiVersion: v1alpha1`");
    } else if let Some(written) =
        api_version.text().filter(|text| *text != API_VERSION && !api_version.is_unknown())
    {
        let message = format!("{rejects}, because {} is not a version of {kind}", quote(written));
        let problem = problems.at(Code::UnsupportedVersion, api_version, message);
        problem.help("use `v1alpha1`").remedy(Remedy::replace(api_version.span, written, API_VERSION));
    }
    if !version.releases.lists(release.minor) {
        let message =
            format!("{rejects}, because {kind} needs Talos 1.{} or later", version.releases.first());
        problems.at(Code::UnsupportedVersion, field, message).note(release.reason(&context.sources));
    }
    true
}
