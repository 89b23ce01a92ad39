//! kind, which generates a kubeadm configuration for each node and applies the user's patches to it.

mod added_file;
mod check;
mod cluster;
mod config;
mod contents;
mod fixes;
mod generated;
mod merge;
mod mounts;
mod other_documents;
mod patch;
mod render;
mod schema;
mod settings;
mod snippet;
mod unused;
mod validate;

use crate::base::{Component, InstallerVersion};
use crate::model::{
    About, Context, Conversion, Document, Fragment, Installer, InstallerId, Keywords, Match, Plan, Rendered,
    Repeats, Site, SnippetRequest, Volume,
};
use crate::schema::{Consumer, Scalars};

pub struct KindInstaller;

const ID: InstallerId = InstallerId("kind");

/// The first release that generates kubeadm's v1beta4, and that merges args and `certSANs` item by item.
const V0_32: InstallerVersion = InstallerVersion::new(0, 32);
const V0_31: InstallerVersion = InstallerVersion::new(0, 31);
const KNOWN_VERSIONS: std::ops::Range<InstallerVersion> = V0_31..InstallerVersion::new(0, 33);

const CONSUMER: Consumer = Consumer {
    strict_merges: false,
    has_fixed_schema: true,
    scalars: Scalars::AsTyped,
    ..Consumer::strict("kind will reject this file")
};

static ABOUT: About = About {
    id: ID,
    input: "a kind Cluster",
    kinds: &[&schema::CLUSTER],
    versions: &[V0_32, V0_31],
    keywords: Keywords {
        of_document: &["kind.x-k8s.io/", "kind.sigs.k8s.io/"],
        of_fragment: &["kubeadmConfigPatches", "extraMounts", "extraPortMappings"],
    },
    snippets: None,
    migration: None,
};

impl Installer for KindInstaller {
    fn about(&self) -> &'static About {
        &ABOUT
    }

    fn recognise(&self, fragment: &Fragment) -> Option<Match> {
        schema::recognise(fragment)
    }

    fn render(&self, documents: &[&Document], context: &mut Context) -> Rendered {
        documents.iter().map(|document| render::render(document, context)).collect()
    }

    /// What it adds to kubeadm's defaults, people also set on other clusters.
    fn default_flags(&self, _: &mut Context) -> Vec<(Component, String)> {
        Vec::new()
    }

    fn plan_mount(&self, volume: &Volume, site: &Site) -> Vec<Plan> {
        Vec::from_iter(fixes::mount(volume, site))
    }

    fn plan_file(&self, volume: &Volume, content: &str, site: &Site) -> Result<Plan, String> {
        added_file::plan(volume, content, site)
    }

    fn patch_naming(&self, _: &Document, _: &[&str]) -> Option<String> {
        None
    }

    fn plan_repeats(&self, repeats: &Repeats) -> Vec<Plan> {
        [repeats.joined(""), fixes::by_json_patch(repeats)].into_iter().flatten().collect()
    }

    fn snippet(&self, request: &SnippetRequest) -> Option<Conversion> {
        Some(snippet::patches(request))
    }
}
