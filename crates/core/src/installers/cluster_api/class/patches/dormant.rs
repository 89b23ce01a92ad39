//! Finds what is wrong with patches that no Cluster in the input enables.

use super::webhook::Refused;
use super::{
    LIST_HELP, PARENT_HELP, calls_extension, is_flag_entry, lost_items, operations_for, preserved_field,
};
use crate::base::go::text::below;
use crate::base::{Cost, Order, Span, limits};
use crate::catalog::Target;
use crate::diagnostic::wording::{nearest, quote};
use crate::diagnostic::{Code, Problems};
use crate::installers::cluster_api::class::Group;
use crate::installers::cluster_api::kinds::{self, SCHEMA};
use crate::installers::cluster_api::{CONSUMER, template};
use crate::model::{Document, header};
use crate::schema::{Checker, Consumer, Shape, Type};
use crate::syntax::Node;
use crate::syntax::patch::json::{self, Operation};

const NEVER: &str = "this patch can never apply, and a cluster that enables it will not be created";

/// Checks each operation against the schema of the kind that it selects. That needs no template.
pub fn check_paths(class: &Document, refused: &Refused, target: Target, problems: &mut Problems) {
    let reported = Reported::within(class, problems);
    for definition in
        class.root.at("spec.patches").items().iter().flat_map(|patch| patch.get("definitions").items())
    {
        let selector = definition.get("selector");
        if reported.0.binary_search(&selector.key).is_ok() {
            // Its `apiVersion` may be what is wrong.
            continue;
        }
        let kind = selector.get("kind").text_or("");
        let Some(root) = SCHEMA.root(kind, selector.get("apiVersion").text_or("")) else { continue };
        for operation in definition.get("jsonPatches").items() {
            let field = operation.get("path");
            let Some(path) = field.known_text().filter(|_| !refused.contains(&operation.span)) else {
                continue;
            };
            if let Some(own) = preserved_field(path).filter(|_| kind == kinds::CONTROL_PLANE_TEMPLATE.name) {
                let message = format!("this patch has no effect, because Cluster API sets `{own}` itself");
                problems
                    .at(Code::IgnoredField, field, message)
                    .help("set it in the Cluster's `spec.topology`");
            } else if !reported.covers(operation) {
                match type_at(root, path) {
                    Ok(of) => check_value(operation, of, target, problems),
                    Err((reason, help)) => {
                        problems.at(Code::SuspiciousValue, field, format!("{NEVER}: {reason}")).help = help
                    }
                }
            }
        }
    }
}

/// Fails with a reason and advice.
fn type_at(root: &'static Type, path: &str) -> Result<&'static Type, (String, Option<String>)> {
    let (mut of, mut parent) = (root, "");
    for step in path.split('/').skip(1) {
        of = match &of.shape {
            Shape::Any | Shape::Embedded => return Ok(Type::ANY),
            Shape::Map(value) => value,
            Shape::List(item) if matches!(step, "-" | "0") => item,
            Shape::List(_) => {
                let help =
                    if is_flag_entry(path) { LIST_HELP } else { "append with `-`, or prepend with `0`" };
                return Err((format!("{} is a list", quote(parent)), Some(help.to_owned())));
            }
            Shape::Object(name) => {
                let fields = SCHEMA.fields(name);
                &fields
                    .iter()
                    .find(|field| field.name == step)
                    .ok_or_else(|| {
                        let near = nearest(step, fields.iter().map(|field| field.name));
                        let reason = format!("{} is not a field of {}", quote(step), quote(parent));
                        (reason, near.map(|near| format!("did you mean `{near}`?")))
                    })?
                    .of
            }
            _ => return Err((format!("{} has no fields or items", quote(parent)), None)),
        };
        parent = step;
    }
    if path.ends_with("xtraArgs/-") && matches!(of.shape, Shape::String) {
        let help = "in v1beta1 `extraArgs` is a map, so end the path with the flag's name";
        return Err(("its path ends in `-`, but leads into a map".to_owned(), Some(help.to_owned())));
    }
    Ok(of)
}

fn check_value(operation: &Node, of: &'static Type, target: Target, problems: &mut Problems) {
    let name = operation.get("path").text_or("").rsplit('/').find(|step| !matches!(*step, "-" | "0"));
    let (consumer, mut found) = (Consumer { rejects: NEVER, ..CONSUMER }, Problems::default());
    // A later operation may add what the value lacks.
    let partial = true;
    Checker {
        schema: &SCHEMA,
        consumer,
        args_at: |_, _| None,
        target,
        partial,
        problems: &mut found,
        path: Vec::new(),
    }
    .check(name.unwrap_or_default(), operation.get("value"), of);
    let is_refusal = |code| matches!(code, Code::WrongType | Code::UnknownField | Code::InvalidValue);
    if let Some(first) = found.all.into_iter().find(|problem| is_refusal(problem.code)) {
        problems.add(Code::SuspiciousValue, first.span, first.message).help = first.help;
    }
}

/// Applies every patch to a template, and finds paths that are missing whichever of them are enabled.
pub fn try_all(
    class: &Document,
    group: &Group,
    template: &Document,
    refused: &Refused,
    problems: &mut Problems,
) {
    let version = header(&template.root, "apiVersion").text_or("");
    if class.partial || template.partial || !group.reference().get("apiVersion").is(version) {
        return;
    }
    let reported = Reported::within(class, problems);
    let (mut root, mut failed) = (super::stored::root(template), Vec::<&str>::new());
    for patch in class.root.at("spec.patches").items().iter().take_while(|patch| !calls_extension(patch)) {
        let is_optional = !patch.get("enabledIf").is_null();
        for operation in operations_for(patch, group) {
            let field = operation.get("path");
            let Some(path) = field.known_text().filter(|_| !refused.contains(&operation.span)) else {
                return;
            };
            let siblings =
                json::get(&root, super::parent_of(path)).map_or(0, |parent| parent.entries().len());
            if !problems.try_spend(Cost::Rendering, 1 + (siblings + failed.len()) / 64, field.key) {
                return;
            }
            let is_new = !reported.covers(operation) && preserved_field(path).is_none();
            let value = operation.get("value");
            if is_new && is_optional && !operation.get("op").is("remove") {
                lost_items::check(&template.root, operation, value, problems);
            }
            let Err(reason) = try_operation(&mut root, operation, is_optional) else { continue };
            let follows_failure = failed.iter().any(|earlier| below(path, earlier).is_some());
            failed.push(path);
            if is_new && !follows_failure && !template::look_up(&root, &path.replace('/', ".")).is_unknown() {
                let problem = problems.at(Code::SuspiciousValue, field, format!("{NEVER}: {reason}"));
                problem.related(template.place(), "in this template").help(PARENT_HELP);
            }
        }
    }
}

/// What an optional operation overwrites or removes may still be there, so it becomes unknown.
fn try_operation(root: &mut Node, operation: &Node, is_optional: bool) -> Result<(), json::PatchError> {
    let (path, written) = (operation.get("path").text_or(""), operation.get("value"));
    let is_too_deep = written.weight(limits::NESTING.saturating_sub(path.matches('/').count())).is_none();
    let is_unknown = written.is_null() || is_too_deep || is_optional && json::get(root, path).is_some();
    let value = if is_unknown { Node::string(Span::NONE, "<not known>") } else { written.clone() };
    let change = match operation.get("op").text_or("") {
        "add" => Operation::Add(value),
        "remove" if !is_optional => Operation::Remove,
        _ => Operation::Replace(value),
    };
    json::apply(root, path, change)
}

/// Where a class already has errors and warnings, in order.
struct Reported(Vec<Span>);

impl Reported {
    fn within(class: &Document, problems: &Problems) -> Self {
        let faults = problems.all.iter().filter(|problem| problem.code != Code::Unresolved);
        let mut spans: Vec<Span> =
            faults.map(|problem| problem.span).filter(|span| class.root.span.contains(*span)).collect();
        spans.order();
        Self(spans)
    }

    fn covers(&self, operation: &Node) -> bool {
        let next = self.0.get(self.0.partition_point(|span| span.start < operation.span.start));
        next.is_some_and(|span| span.start < operation.span.end)
    }
}
