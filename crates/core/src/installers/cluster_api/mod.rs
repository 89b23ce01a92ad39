//! Cluster API's kubeadm providers, with ClusterClass.

mod added_file;
mod class;
pub mod contents;
pub mod files;
pub mod kinds;
pub mod links;
mod migration;
mod moves;
mod neighbours;
pub mod node_files;
mod patch_files;
pub mod render;
mod template;
pub mod unchecked;
mod webhook;

use crate::base::Component;
use crate::installers::kubeadm;
use crate::model::{
    About, Context, Conversion, ConvertTo, Document, Fragment, Installer, InstallerId, Keywords, Match, Plan,
    Rendered, Repeats, Site, SnippetRequest, Snippets, Volume,
};
use crate::schema::Consumer;

pub struct ClusterApi;

const ID: InstallerId = InstallerId("Cluster API");

pub const CONSUMER: Consumer = Consumer {
    on_duplicate: Some("kubectl silently keeps the last, even with `--validate=strict`"),
    strict_merges: false,
    has_fixed_schema: true,
    is_often_patched: true,
    how_to_repeat: "add the second one with a kubeadm patch in `files`; no API version accepts a repeated name",
    ..Consumer::strict("the management cluster will reject this object")
};

static ABOUT: About = About {
    id: ID,
    input: "Cluster API objects",
    kinds: kinds::ALL,
    versions: &[],
    keywords: Keywords {
        of_document: &[
            "controlplane.cluster.x-k8s.io/",
            "bootstrap.cluster.x-k8s.io/",
            "apiVersion: cluster.x-k8s.io/",
        ],
        of_fragment: &["xtraArgs"],
    },
    snippets: Some(Snippets::of_flags(ConvertTo::ClusterApi)),
    migration: Some(&migration::TO_V1BETA2),
};

impl Installer for ClusterApi {
    fn about(&self) -> &'static About {
        &ABOUT
    }

    fn recognise(&self, fragment: &Fragment) -> Option<Match> {
        kubeadm::recognise::with_args_key(fragment).matching(&kinds::CLUES)
    }

    fn render(&self, documents: &[&Document], context: &mut Context) -> Rendered {
        render::render_all(context, documents, &render::KUBEADM)
    }

    /// Its defaults are kubeadm's.
    fn default_flags(&self, _: &mut Context) -> Vec<(Component, String)> {
        Vec::new()
    }

    fn plan_mount(&self, volume: &Volume, site: &Site) -> Vec<Plan> {
        Vec::from_iter(kubeadm::fixes::extra_volume(volume, site))
    }

    fn plan_file(&self, volume: &Volume, content: &str, site: &Site) -> Result<Plan, String> {
        added_file::plan(volume, content, site)
    }

    fn patch_naming(&self, document: &Document, flags: &[&str]) -> Option<String> {
        added_file::patch_naming(document, flags)
    }

    fn plan_repeats(&self, repeats: &Repeats) -> Vec<Plan> {
        [repeats.joined(""), patch_files::plan(repeats)].into_iter().flatten().collect()
    }

    fn snippet(&self, request: &SnippetRequest) -> Option<Conversion> {
        Some(patch_files::snippet(request))
    }
}
