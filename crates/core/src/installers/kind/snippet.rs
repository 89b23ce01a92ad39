//! Writes flags as `kubeadmConfigPatches`.

use crate::installers::kubeadm::kinds::{CLUSTER, INIT, JOIN};
use crate::installers::kubeadm::snippet::{Args, Settings};
use crate::model::{Conversion, SnippetRequest};
use crate::syntax::edit::spell::{self, list, nest, string};

/// A map of args in a patch without `apiVersion` fits every version that kind generates.
pub fn patches(request: &SnippetRequest) -> Conversion {
    let no_envs = "only v1beta4 has `extraEnvs`, and which version kind generates depends on its release";
    let Settings { tree, files, mut notes } = Settings::new(request, Args::Map, Some(no_envs));
    if !files.is_empty() {
        notes.push("each control-plane node needs the patch files in its `extraMounts`".to_owned());
    }
    let sections =
        [(&CLUSTER, "clusterConfiguration"), (&INIT, "initConfiguration"), (&JOIN, "joinConfiguration")];
    let present =
        sections.into_iter().map(|(kind, key)| (kind, tree.get(key))).filter(|(_, body)| !body.is_null());
    let patches =
        list(present.map(|(kind, body)| string(&format!("kind: {}\n{}", kind.name, spell::block(body, 0)))));
    Conversion { text: spell::block(&nest("kubeadmConfigPatches", patches), 0), files, notes }
}
