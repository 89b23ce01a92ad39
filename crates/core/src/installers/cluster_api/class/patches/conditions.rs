//! An `enabledIf` that no Cluster can make true.

use std::cell::LazyCell;

use super::{names_infrastructure, names_role};
use crate::diagnostic::wording::quote;
use crate::diagnostic::{Code, Problems, UncheckedKind};
use crate::installers::cluster_api::class::{Role, variables};
use crate::installers::cluster_api::template::{self, Budget, Data};
use crate::model::Document;
use crate::syntax::scalar::{self, Scalar};
use crate::syntax::{Node, placeholder};

pub fn check(class: &Document, budget: &Budget, problems: &mut Problems) {
    let roles = Role::ALL.map(Some).into_iter().chain([None]);
    let possible = LazyCell::new(|| {
        Vec::from_iter(roles.map(|role| (role, Data::new(variables::all_possible(class, role)))))
    });
    for patch in class.root.at("spec.patches").items() {
        let field = patch.get("enabledIf");
        let Some(source) = field.set_text() else { continue };
        let selectors =
            || patch.get("definitions").items().iter().map(|definition| definition.get("selector"));
        let is_selected = |role: Option<Role>| {
            selectors().any(|selector| {
                role.map_or(names_infrastructure(selector), |role| names_role(selector, role))
            })
        };
        let selected: Vec<&Data> =
            possible.iter().filter(|(role, _)| is_selected(*role)).map(|(_, data)| data).collect();
        let (reason, help) = if never_prints_true(source) {
            let help = "write it as `{{ if .name }}true{{ end }}`, without quotes around `true`";
            ("`enabledIf` never gives `true`".to_owned(), help.to_owned())
        } else if !variables::may_omit_declarations(class)
            && let Some(path) = selected.first().and_then(|data| template::first_unset(source, data, budget))
            && selected
                .iter()
                .all(|data| template::render(source, data, budget).is_ok_and(|text| is_off(&text)))
        {
            (
                format!("`enabledIf` depends on {}, which is never set", quote(&path)),
                advice(&path, &selected[0].node),
            )
        } else if budget.is_spent() {
            let what = "whether this patch can ever be enabled";
            problems.not_checked(UncheckedKind::Expression, field.key, what);
            continue;
        } else {
            continue;
        };
        problems
            .at(Code::IgnoredField, field, format!("this patch will never apply, because {reason}"))
            .help(help);
    }
}

/// A plain `false` turns a patch off on purpose.
fn never_prints_true(source: &str) -> bool {
    scalar::resolve(source.trim()) != Scalar::Bool(false)
        && template::fixed_texts(source).is_some_and(|texts| texts.iter().all(|text| is_off(text)))
}

fn is_off(output: &str) -> bool {
    let mut values = output.lines().map(|line| line.split('#').next().unwrap_or_default().trim());
    !placeholder::is_in(output) && !values.any(|value| scalar::resolve(value) == Scalar::Bool(true))
}

fn advice(path: &str, data: &Node) -> String {
    let mut parent = data;
    for step in path.split('.') {
        if !parent.get(step).is_null() {
            parent = parent.get(step);
        } else if let Some(near) =
            variables::nearest_declared(step, parent.entries().iter().map(|entry| &*entry.name))
        {
            return format!("did you mean {}?", quote(near));
        } else {
            break;
        }
    }
    if path.starts_with("builtin.") {
        "a template gets the builtins of the cluster, and those of its own control plane or worker group"
            .to_owned()
    } else {
        "declare it in the ClusterClass's `variables`".to_owned()
    }
}
