//! Talos, which builds every component's flags on the node, from a machine config and the patches that went into it.

mod commands;
mod config;
mod contents;
mod decode;
mod defaults;
mod embedded;
mod extra_args;
mod fit;
mod fixes;
mod hints;
mod json_patch;
mod kinds;
mod layer;
mod merge;
mod pods;
mod recognise;
mod release;
mod validate;

use crate::base::Component;
use crate::model::{
    About, Context, Conversion, Document, Fragment, Installer, InstallerId, Keywords, Match, Plan, Rendered,
    Repeats, Site, SnippetRequest, Volume,
};

pub struct Talos;

const ID: InstallerId = InstallerId("Talos");

static ABOUT: About = About {
    id: ID,
    input: "a Talos machine config or patch",
    kinds: kinds::ALL,
    versions: &release::KNOWN,
    keywords: Keywords {
        of_document: &["apiVersion: v1alpha1", "secretboxEncryptionSecret", "aggregatorCA"],
        of_fragment: &[
            "machine:",
            "admissionControl",
            "advertisedSubnets",
            "extraConfig",
            "/cluster/",
            "/machine/",
        ],
    },
    snippets: None,
    migration: None,
};

impl Installer for Talos {
    fn about(&self) -> &'static About {
        &ABOUT
    }

    fn recognise(&self, fragment: &Fragment) -> Option<Match> {
        recognise::recognise(fragment)
    }

    fn render(&self, documents: &[&Document], context: &mut Context) -> Rendered {
        let (layers, mut rendered) = layer::read_all(documents, context);
        let mut configs = config::assemble(&layers, context);
        fit::check(&mut configs, context);
        for config in configs {
            validate::check(&config, context);
            let mut own = Rendered::from(commands::all(&config, context));
            pods::check(&config, &own.invocations, &mut context.problems);
            embedded::check(&config, &mut own, context);
            rendered.append(own);
        }
        rendered
    }

    /// Only its own paths. What else it sets, people also set on other clusters.
    fn default_flags(&self, _: &mut Context) -> Vec<(Component, String)> {
        defaults::with_own_paths()
    }

    fn plan_mount(&self, volume: &Volume, site: &Site) -> Vec<Plan> {
        Vec::from_iter(fixes::mount(volume, volume.path, site))
    }

    fn plan_file(&self, volume: &Volume, content: &str, site: &Site) -> Result<Plan, String> {
        fixes::add_file(volume, content, site)
    }

    fn patch_naming(&self, _: &Document, _: &[&str]) -> Option<String> {
        None
    }

    fn plan_repeats(&self, repeats: &Repeats) -> Vec<Plan> {
        [repeats.joined(""), fixes::as_list(repeats)].into_iter().flatten().collect()
    }

    fn snippet(&self, _: &SnippetRequest) -> Option<Conversion> {
        None
    }
}
