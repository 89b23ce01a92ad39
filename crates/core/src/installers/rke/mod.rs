//! RKE's `cluster.yml`, and the rendering that Terraform's `rancher2_cluster` builds on.

mod cluster;
mod cluster_yml;
pub mod contents;
pub mod default_kept;
mod files;
pub mod fixes;
pub mod kinds;
mod nodes;
mod portable;
mod render;
mod settings;
pub mod snippet;
pub mod validate;

use crate::base::Component;
use crate::installers::host_file::copied_by_user;
use crate::model::{
    About, Context, Conversion, ConvertTo, Document, Fragment, Installer, InstallerId, Keywords, Match, Plan,
    Rendered, Repeats, Site, SnippetRequest, Snippets, Volume,
};
use crate::schema::{Consumer, Scalars};
use crate::syntax::edit::spell::map;

pub use cluster::{Cluster, target_of};
pub use kinds::SERVICES;

pub struct Rke;

const ID: InstallerId = InstallerId("RKE");

pub const CONSUMER: Consumer = Consumer {
    on_unknown: Some("RKE silently drops it"),
    on_duplicate: Some("RKE silently keeps the last"),
    on_duplicate_map: Some("RKE merges the two, but keeps only the last once the file has a `custom_config`"),
    strict_merges: false,
    has_fixed_schema: true,
    scalars: Scalars::AsTyped,
    how_to_repeat: "keep the first one here, and put the others into `extra_args_array`",
    ..Consumer::strict("RKE will reject this file")
};

static ABOUT: About = About {
    id: ID,
    input: "RKE's `cluster.yml`",
    kinds: &[&kinds::CLUSTER_YML],
    versions: &[],
    keywords: Keywords { of_document: &["kube-api:"], of_fragment: &["extra_args"] },
    snippets: Some(Snippets {
        generated: &[("/etc/kubernetes/ssl/", "kube- kubecfg-")],
        ..Snippets::of_flags(ConvertTo::Rke)
    }),
    migration: None,
};

impl Installer for Rke {
    fn about(&self) -> &'static About {
        &ABOUT
    }

    fn recognise(&self, fragment: &Fragment) -> Option<Match> {
        kinds::recognise(fragment)
    }

    fn render(&self, documents: &[&Document], context: &mut Context) -> Rendered {
        cluster_yml::render_all(context, documents)
    }

    /// Only its own paths count. A value such as `profiling=false` is the user's own on a kubeadm node.
    fn default_flags(&self, context: &mut Context) -> Vec<(Component, String)> {
        let empty = Document::new(&kinds::CLUSTER_YML, map([]));
        let mut flags = self.render(&[&empty], context).flags();
        flags.retain(|(_, flag)| flag.contains(settings::SSL));
        flags
    }

    fn plan_mount(&self, volume: &Volume, site: &Site) -> Vec<Plan> {
        Vec::from_iter(fixes::extra_bind(volume, site))
    }

    fn plan_file(&self, volume: &Volume, content: &str, site: &Site) -> Result<Plan, String> {
        copied_by_user(volume, content, fixes::extra_bind(volume, site))
    }

    fn patch_naming(&self, _: &Document, _: &[&str]) -> Option<String> {
        None
    }

    fn plan_repeats(&self, repeats: &Repeats) -> Vec<Plan> {
        fixes::keep_all(repeats)
    }

    fn snippet(&self, request: &SnippetRequest) -> Option<Conversion> {
        Some(snippet::cluster_yml(request))
    }
}
