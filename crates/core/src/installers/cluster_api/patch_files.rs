//! Fixes and snippets. No API version accepts a repeated flag, so both use a kubeadm patch in `files`.

use super::kinds::config_spec_path;
use crate::base::Component;
use crate::installers::kubeadm::fixes::{move_to_patch, patch_folder, patch_folder_field};
use crate::installers::kubeadm::snippet::{Args, Settings};
use crate::installers::snippet::put;
use crate::model::{Conversion, Kubelets, Plan, Repeats, SnippetRequest};
use crate::syntax::Node;
use crate::syntax::edit::spell::{self, list, map, nest, string};

pub fn plan(repeats: &Repeats) -> Option<Plan> {
    let site = repeats.site;
    let spec = site.document.root.at(config_spec_path(site.document)?);
    let (patch, mut edits) = move_to_patch(repeats)?;
    let sections = ["initConfiguration", "joinConfiguration"];
    let mut folders = sections.map(|section| patch_folder(spec.get(section))).to_vec();
    folders.dedup();
    let files =
        list(folders.iter().map(|folder| file_item(&format!("{folder}/{}", patch.name()), patch.text())));
    let additions =
        sections.map(|section| (section, patch_folder_field())).into_iter().chain([("files", files)]);
    edits.extend(site.text.add(spec, &map(additions))?);
    Some(Plan::new("with a kubeadm patch in `files`", edits))
}

pub fn snippet(request: &SnippetRequest) -> Conversion {
    let args = if request.takes_list == Some(false) { Args::Map } else { Args::ListOfUniqueNames };
    let no_envs =
        (request.version.minor < 31).then_some("`extraEnvs` needs Kubernetes 1.31; use a kubeadm patch");
    let Settings { mut tree, files, mut notes } = Settings::new(request, args, no_envs);
    if request.flags.iter().any(|(component, _)| *component == Component::Kubelet) {
        notes.extend(match request.kubelets {
            Kubelets::All => Some("also copy `joinConfiguration` into each KubeadmConfigTemplate"),
            Kubelets::Workers => Some("`joinConfiguration` is for workers: put it under a KubeadmConfigTemplate's `spec.template.spec`"),
            Kubelets::ControlPlane => None,
        }.map(str::to_owned));
    }
    put(&mut tree, "files", list(files.iter().map(|file| file_item(file.name(), file.text()))));
    Conversion { text: spell::block(&nest("kubeadmConfigSpec", tree), 0), files: Vec::new(), notes }
}

fn file_item(path: &str, content: &str) -> Node {
    map([("path", string(path)), ("content", string(content))])
}
