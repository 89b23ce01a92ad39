//! Finds and reads a `rancher2_cluster` that configures RKE.

use super::{CONSUMER, ID, array_blocks};
use crate::diagnostic::wording::nearest;
use crate::installers::rke::contents::CONTENTS;
use crate::installers::rke::kinds::{ARGS_KEYS, HINTS, args_at};
use crate::installers::rke::{Cluster, SERVICES, target_of, validate};
use crate::model::{Confidence, Context, Document, Format, Fragment, Hints, Kind, Match, Rendered};
use crate::schema::{Scalars, Schema};
use crate::syntax::hcl::Item;

static SCHEMA: Schema = Schema::new(include_str!("../../../data/schemas/terraform.tsv"));

pub static RESOURCE: Kind = Kind {
    format: Format::Resource(|body| body.iter().any(configures_rke)),
    args_at,
    hints: Hints { version_field: |root| root.at("rke_config.kubernetes_version"), ..HINTS },
    ..Kind::new("rancher2_cluster", "", &SCHEMA, &CONTENTS)
};

/// A misspelt `rke_config` counts too, so that the typo is reported.
fn configures_rke(item: &Item) -> bool {
    let label = item.block().and_then(|(labels, _)| labels.first()).unwrap_or(&item.name);
    nearest(label, ["rke_config"]).is_some() && label != "rke2_config" && label != "oke_config"
}

pub fn recognise(fragment: &Fragment) -> Option<Match> {
    let is_clue = |name: &str| {
        name.starts_with("extra_args")
            || ["rke_config", "services", "secrets_encryption_config"].contains(&name)
            || SERVICES.iter().any(|(.., own)| *own == name)
    };
    let has_clue = fragment.root.entries().iter().any(|entry| is_clue(&entry.name));
    has_clue.then(|| fragment.as_part_of(&RESOURCE, Confidence::Certain, ARGS_KEYS))
}

pub fn render_all(context: &mut Context, documents: &[&Document]) -> Rendered {
    let mut rendered = Rendered::default();
    for document in documents {
        let root = document.root.get("rke_config");
        let target = target_of(context, root.get("kubernetes_version"));
        rendered.checked.push(document.check(context, target, CONSUMER));
        let windows = document.root.get("windows_prefered_cluster");
        let name = document.root.get("name").known_text().or(document.label.as_deref());
        let cluster = Cluster {
            installer: ID,
            root,
            scalars: Scalars::Hcl,
            target,
            name,
            partial: document.partial,
            encoded: &document.encoded,
            has_windows: windows.is("true"),
        };
        if root.is_map() {
            validate::check(&cluster, &mut context.problems);
            SERVICES.iter().for_each(|(component, ..)| {
                array_blocks::check(cluster.service(*component), &mut context.problems)
            });
            rendered.append(cluster.install(context));
        }
    }
    rendered
}
