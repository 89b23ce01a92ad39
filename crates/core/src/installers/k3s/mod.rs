//! k3s and RKE2: `config.yaml` with its drop-ins, their command lines, and the tools that wrap them.

mod command;
mod config;
mod contents;
mod defaults;
mod entries;
mod etcd;
mod file;
mod fixes;
mod hints;
mod hosts;
mod install_line;
mod kinds;
mod kubelet;
mod labels;
mod machine;
mod mounts;
mod network;
mod options;
mod recognise;
mod release;
mod render;
mod script;
mod settings;
mod setup;
mod snippet;
mod validate;
mod variables;
mod wrappers;

use crate::base::{Component, Span};
use crate::installers::host_file::copied_by_user;
use crate::model::{
    About, Context, Conversion, ConvertTo, Document, Fragment, Installer, Keywords, Match, Plan, Rendered,
    Repeats, Site, SnippetRequest, Snippets, Volume,
};
use crate::syntax::Node;
use config::Config;
use machine::Machine;
pub use release::Distribution;
use release::{RELEASES, Release, Role};

const GENERATED_FILES: &str = "server/tls/ server/cred/ agent/client- agent/serving-";

static K3S: About = About {
    id: Distribution::K3s.id(),
    input: "k3s's `config.yaml` or command line",
    kinds: &[&kinds::CONFIG, &kinds::COMMAND],
    versions: &[],
    keywords: Keywords {
        of_document: &[
            "kube-apiserver-arg",
            "kube-controller-manager-arg",
            "kubelet-arg",
            "write-kubeconfig-mode",
        ],
        of_fragment: &["etcd-arg", "kube-proxy-arg", "kube-scheduler-arg", "tls-san"],
    },
    snippets: Some(Snippets {
        target: ConvertTo::K3s,
        generated: &[("/var/lib/rancher/k3s/", GENERATED_FILES)],
        lacks_settings: Some(&["profile", "cloud-provider-config"]),
    }),
    migration: None,
};

/// Which program a document is for is known only once all have been read. So k3s takes the files and commands of both,
/// and RKE2 takes the wrappers of both.
static RKE2: About = About {
    id: Distribution::Rke2.id(),
    input: "RKE2's `config.yaml`, Rancher's clusters",
    kinds: wrappers::kinds::ALL,
    keywords: wrappers::kinds::KEYWORDS,
    snippets: Some(Snippets {
        target: ConvertTo::Rke2,
        generated: &[("/var/lib/rancher/rke2/", GENERATED_FILES)],
        lacks_settings: Some(&[]),
    }),
    ..K3S
};

impl Installer for Distribution {
    fn about(&self) -> &'static About {
        if *self == Self::K3s { &K3S } else { &RKE2 }
    }

    fn recognise(&self, fragment: &Fragment) -> Option<Match> {
        (*self == Self::K3s)
            .then(|| wrappers::recognise(fragment).or_else(|| recognise::fragment(fragment)))?
    }

    fn render(&self, documents: &[&Document], context: &mut Context) -> Rendered {
        if *self == Self::K3s {
            render::all(documents, context)
        } else {
            wrappers::render(documents, context)
        }
    }

    /// Only its own paths count. A value such as `profiling=false` is the user's own on a kubeadm node.
    fn default_flags(&self, context: &mut Context) -> Vec<(Component, String)> {
        let target = context.target_up_to(Node::MISSING, *RELEASES.end());
        let config = Config::new(Release { distribution: *self, role: Role::Server, target });
        let folder = format!("/rancher/{}/", self.program());
        let mut flags = Machine::new(config, Span::NONE).install(context).flags();
        flags.retain(|(_, flag)| flag.contains(&folder));
        flags
    }

    fn plan_mount(&self, volume: &Volume, site: &Site) -> Vec<Plan> {
        Vec::from_iter(wrappers::extra_mount(volume, site).or_else(|| fixes::extra_mount(volume, site)))
    }

    /// Neither needs a mount for a file that a flag names.
    fn plan_file(&self, volume: &Volume, content: &str, site: &Site) -> Result<Plan, String> {
        wrappers::added_file(volume, content, site)
            .unwrap_or_else(|| copied_by_user(volume, content, Some(Plan::new("", Vec::new()))))
    }

    fn patch_naming(&self, _: &Document, _: &[&str]) -> Option<String> {
        None
    }

    fn plan_repeats(&self, repeats: &Repeats) -> Vec<Plan> {
        fixes::keep_all(repeats)
    }

    fn snippet(&self, request: &SnippetRequest) -> Option<Conversion> {
        Some(snippet::config_yaml(*self, request))
    }
}
