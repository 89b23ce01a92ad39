//! The files that settings name. One is shown only if it is known to be harmless; the user copies any other.

use super::Writer;
use crate::base::{Source, limits};
use crate::diagnostic::wording::quote;
use crate::secrets;
use crate::syntax::Node;
use crate::syntax::edit::spell;

fn is_harmless(name: &str, text: &str) -> bool {
    let lacks = |words: &[&str]| !words.iter().any(|word| text.to_lowercase().contains(word));
    let is_of_harmless_kind = match name {
        "encryption.yaml" => lacks(&["secret:", "aescbc", "aesgcm", "secretbox"]),
        "flannel-conf" => lacks(&["psk"]),
        _ => matches!(name, "admission.yaml" | "audit-policy.yaml") || name.ends_with(".crt"),
    };
    is_of_harmless_kind && secrets::find(text).is_empty()
}

impl Writer<'_> {
    /// Returns its path.
    pub fn add_file(&mut self, setting: &str, name: &str, content: &Node) -> String {
        let path = format!("{}/{name}", self.folder());
        let text = match content.text() {
            Some(text) => format!("{}\n", text.trim_end()),
            None if content.weight(limits::NESTING).is_some_and(|weight| weight < 100_000) => {
                spell::block(content, 0)
            }
            None => String::new(),
        };
        if name == "admission.yaml"
            && self.config.release.is_rke2()
            && text.contains("PodSecurity")
            && !text.contains("tigera-operator")
        {
            self.notes.push(
                "`admission.yaml` replaces RKE2's own file, whose restricted form exempts `kube-system`, \
                 `tigera-operator` (for Calico) and `compliance-operator-system` (formerly `cis-operator-system`); \
                 exempt those that you use"
                    .to_owned(),
            );
        }
        let (shown, nodes) = (quote(&path), if self.is_for_agents(setting) { "node" } else { "server" });
        let is_complete = !content.is_unknown() && !text.trim().is_empty();
        // Rancher can take a file from a Secret.
        if content.is_null() || text.starts_with("secret://") {
            self.notes
                .push(format!("the input lacks the content of {shown}, so create that file on each {nodes}"));
        } else if is_complete && is_harmless(name, &text) {
            self.notes.extend((nodes == "node").then(|| format!("agents need {shown} too")));
            self.files.push(Source::new(&path, text));
        } else {
            let reason = if is_complete { "may contain a secret" } else { "can't be built from the input" };
            let mut note = format!("{shown} {reason}, so copy its content from your config to each {nodes}");
            // RKE adds these itself.
            if let [Some(version), Some(kind)] = ["apiVersion", "kind"].map(|field| content.get(field).text())
            {
                note += &format!("; it needs the lines `apiVersion: {version}` and `kind: {kind}`");
            }
            self.notes.push(note);
        }
        path
    }
}
