//! kubeadm: its own files, and the rendering that other installers build on.

mod config_file;
pub mod contents;
mod defaults;
mod documents;
pub mod fixes;
mod gates;
pub mod kinds;
mod machine;
mod migration;
mod mounts;
mod patches;
pub mod recognise;
mod render;
pub mod snippet;
pub mod validate;

use crate::base::Component;
use crate::installers::host_file::copied_by_user;
use crate::model::{
    About, Context, Conversion, ConvertTo, Document, Fragment, Installer, InstallerId, Keywords, Match, Plan,
    Rendered, Repeats, Site, SnippetRequest, Snippets, Volume,
};
use crate::schema::Consumer;
use crate::syntax::edit::spell::map;

pub use machine::{Host, Machine, Network, Section};
pub use render::{keeps_written_order, render};

pub struct Kubeadm;

pub const ID: InstallerId = InstallerId("kubeadm");

pub const CONSUMER: Consumer = Consumer {
    on_unknown: Some("kubeadm will ignore it and continue"),
    on_duplicate: Some("kubeadm only warns, and keeps the last"),
    how_to_repeat: "move to v1beta4, where this is a list, then check the order of the flags",
    ..Consumer::strict("kubeadm will reject this file")
};

static ABOUT: About = About {
    id: ID,
    input: "a kubeadm configuration",
    kinds: kinds::ALL,
    versions: &[],
    keywords: Keywords { of_document: &["kubeadm.k8s.io/"], of_fragment: &["xtraArgs"] },
    snippets: Some(Snippets {
        generated: &[
            ("/etc/kubernetes/pki/", "apiserver. apiserver- ca. etcd/ front-proxy- sa."),
            ("/etc/kubernetes/", "controller-manager.conf kubelet.conf scheduler.conf"),
        ],
        ..Snippets::of_flags(ConvertTo::Kubeadm)
    }),
    migration: Some(&migration::TO_V1BETA4),
};

impl Installer for Kubeadm {
    fn about(&self) -> &'static About {
        &ABOUT
    }

    fn recognise(&self, fragment: &Fragment) -> Option<Match> {
        recognise::recognise(fragment)
    }

    fn render(&self, documents: &[&Document], context: &mut Context) -> Rendered {
        documents::render_all(context, documents)
    }

    fn default_flags(&self, context: &mut Context) -> Vec<(Component, String)> {
        let empty = Document::new(&kinds::CLUSTER, map([]));
        self.render(&[&empty], context).flags()
    }

    fn plan_mount(&self, volume: &Volume, site: &Site) -> Vec<Plan> {
        Vec::from_iter(fixes::extra_volume(volume, site))
    }

    fn plan_file(&self, volume: &Volume, content: &str, site: &Site) -> Result<Plan, String> {
        copied_by_user(volume, content, fixes::extra_volume(volume, site))
    }

    fn patch_naming(&self, _: &Document, _: &[&str]) -> Option<String> {
        None
    }

    fn plan_repeats(&self, repeats: &Repeats) -> Vec<Plan> {
        [repeats.joined(""), fixes::as_list(repeats), fixes::by_patch_file(repeats)]
            .into_iter()
            .flatten()
            .collect()
    }

    fn snippet(&self, request: &SnippetRequest) -> Option<Conversion> {
        Some(snippet::documents(request))
    }
}
