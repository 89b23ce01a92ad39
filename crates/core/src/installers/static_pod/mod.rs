//! A Pod that runs one of the components, as in `/etc/kubernetes/manifests`, or a bare command line.

mod contents;
pub mod pod;
mod render;

use crate::base::Component;
use crate::installers::host_file::copied_by_user;
use crate::model::{
    About, Context, Conversion, Document, Fragment, Installer, InstallerId, Keywords, Match, Plan, Rendered,
    Repeats, Site, SnippetRequest, Volume,
};
use crate::schema::Consumer;
use crate::syntax::edit::spell::{list, map, string};

pub use pod::POD;

pub struct StaticPod;

const ID: InstallerId = InstallerId("a static Pod");

const CONSUMER: Consumer = Consumer {
    on_unknown: Some("the kubelet will silently ignore it"),
    on_duplicate: Some("the kubelet silently keeps the last"),
    strict_merges: false,
    ..Consumer::strict("the kubelet will not run this Pod")
};

static ABOUT: About = About {
    id: ID,
    input: "a static Pod",
    kinds: &[&pod::POD],
    versions: &[],
    keywords: Keywords {
        of_document: &["- kube-apiserver", "- kube-controller-manager", "- kube-scheduler"],
        of_fragment: &[],
    },
    snippets: None,
    migration: None,
};

impl Installer for StaticPod {
    fn about(&self) -> &'static About {
        &ABOUT
    }

    fn recognise(&self, fragment: &Fragment) -> Option<Match> {
        pod::recognise(fragment)
    }

    fn render(&self, documents: &[&Document], context: &mut Context) -> Rendered {
        render::render_all(context, documents)
    }

    fn default_flags(&self, _: &mut Context) -> Vec<(Component, String)> {
        Vec::new()
    }

    fn plan_mount(&self, volume: &Volume, site: &Site) -> Vec<Plan> {
        Vec::from_iter(host_path_volume(volume, site))
    }

    fn plan_file(&self, volume: &Volume, content: &str, site: &Site) -> Result<Plan, String> {
        copied_by_user(volume, content, host_path_volume(volume, site))
    }

    fn patch_naming(&self, _: &Document, _: &[&str]) -> Option<String> {
        None
    }

    fn plan_repeats(&self, repeats: &Repeats) -> Vec<Plan> {
        Vec::from_iter(repeats.joined(&format!("--{}=", repeats.name)))
    }

    fn snippet(&self, _: &SnippetRequest) -> Option<Conversion> {
        None
    }
}

fn host_path_volume(volume: &Volume, site: &Site) -> Option<Plan> {
    let (container, spec) = (site.up(site.flag_level() + 2)?, site.document.root.get("spec"));
    let host_path = map([("path", string(volume.path)), ("type", string(volume.path_type))]);
    let item = map([("name", string(volume.name)), ("hostPath", host_path)]);
    let mut edits = site.text.add(container, &map([("volumeMounts", list([map(volume.mount_fields())]))]))?;
    edits.extend(site.text.add(spec, &map([("volumes", list([item]))]))?);
    Some(Plan::new("", edits))
}
