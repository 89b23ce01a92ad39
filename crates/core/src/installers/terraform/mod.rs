//! Terraform's `rancher2_cluster`, which Rancher passes on to RKE.

pub mod array_blocks;
mod resource;
mod snippet;

use super::rke;
use crate::base::Component;
use crate::installers::host_file::copied_by_user;
use crate::model::{
    About, Context, Conversion, ConvertTo, Document, Fragment, Installer, InstallerId, Keywords, Match, Plan,
    Rendered, Repeats, Site, SnippetRequest, Snippets, Volume,
};
use crate::schema::{Consumer, Scalars};

pub struct Terraform;

const ID: InstallerId = InstallerId("Terraform");

const CONSUMER: Consumer = Consumer {
    rejects: "Terraform will reject this file",
    on_unknown: None,
    on_duplicate: Some("Terraform silently keeps the last"),
    on_duplicate_map: None,
    scalars: Scalars::Hcl,
    ..rke::CONSUMER
};

static ABOUT: About = About {
    id: ID,
    input: "Terraform's `rancher2_cluster`",
    kinds: &[&resource::RESOURCE],
    versions: &[],
    keywords: Keywords { of_document: &["\"rancher2_cluster\""], of_fragment: &["extra_args", "rke_config"] },
    snippets: Some(Snippets::of_flags(ConvertTo::Terraform)),
    migration: None,
};

impl Installer for Terraform {
    fn about(&self) -> &'static About {
        &ABOUT
    }

    fn recognise(&self, fragment: &Fragment) -> Option<Match> {
        resource::recognise(fragment)
    }

    fn render(&self, documents: &[&Document], context: &mut Context) -> Rendered {
        resource::render_all(context, documents)
    }

    /// Its defaults are RKE's.
    fn default_flags(&self, _: &mut Context) -> Vec<(Component, String)> {
        Vec::new()
    }

    fn plan_mount(&self, volume: &Volume, site: &Site) -> Vec<Plan> {
        Vec::from_iter(rke::fixes::extra_bind(volume, site))
    }

    fn plan_file(&self, volume: &Volume, content: &str, site: &Site) -> Result<Plan, String> {
        copied_by_user(volume, content, rke::fixes::extra_bind(volume, site))
    }

    fn patch_naming(&self, _: &Document, _: &[&str]) -> Option<String> {
        None
    }

    fn plan_repeats(&self, repeats: &Repeats) -> Vec<Plan> {
        rke::fixes::keep_all(repeats)
    }

    fn snippet(&self, request: &SnippetRequest) -> Option<Conversion> {
        Some(snippet::rke_config(request))
    }
}
