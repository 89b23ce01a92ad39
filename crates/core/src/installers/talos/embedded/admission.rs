//! The entries of `admissionControl`, or their documents, as one AdmissionConfiguration.

use super::{Files, list_under, with_header};
use crate::diagnostic::{Code, UncheckedKind};
use crate::installers::talos::decode::{has_deletion, is_deletion, map_children};
use crate::rules::files::REJECTS;
use crate::rules::files::kinds::{ADMISSION, POD_SECURITY};
use crate::syntax::Node;

impl Files<'_, '_> {
    pub fn admission(&mut self) {
        let config = self.config;
        let entries = config.at("cluster.apiServer.admissionControl").items().iter();
        let entries: Vec<&Node> = entries.chain(config.all("KubeAdmissionControlConfig")).collect();
        if let Some(entry) =
            entries.iter().find(|entry| !config.is_whole && entry.get("name").is("PodSecurity"))
        {
            self.check_exemptions(entry);
        }
        let plugins: Vec<Node> = entries.into_iter().map(|entry| self.plugin(entry)).collect();
        let enabled =
            config.at("KubeAPIServerConfig cluster.apiServer").at("extraArgs.enable-admission-plugins");
        let place = plugins.first().unwrap_or(enabled).key;
        let is_partial = !config.is_whole || config.at("cluster.apiServer.admissionControl").is_unknown();
        // An enabled plugin may need an entry.
        let is_default_file = self.flag_for(&ADMISSION).is_some_and(|(_, flag)| !flag.is_own());
        if !plugins.is_empty() || !is_partial && enabled.is_written() && is_default_file {
            let file = (&ADMISSION, "apiserver.config.k8s.io/v1");
            self.of_server(&with_header(&list_under("plugins", plugins, place), file, is_partial), None);
        }
    }

    /// A patch's PodSecurity entry is merged into that of the generated config.
    fn plugin(&mut self, entry: &Node) -> Node {
        let is_merged = !self.config.is_whole && entry.get("name").is("PodSecurity");
        if !entry.get("name").is_written() && entry.span.is_none() {
            let what = "this change, because the input does not show which admission plugin it is for";
            self.context.problems.not_checked(UncheckedKind::Value, entry.key, what);
        }
        map_children(entry, &mut |name, node| match name {
            "configuration" if is_merged && node.is_map() && !node.has_any(&["apiVersion"]) => Some(
                with_header(node, (&POD_SECURITY, "pod-security.admission.config.k8s.io/v1alpha1"), true)
                    .root,
            ),
            "configuration" if node.is_map() => Some(node.clone()),
            "name" => Some(node.clone()),
            _ => None,
        })
    }

    /// A generated config already exempts `kube-system`. An input with the cluster's secrets is a part of that config.
    fn check_exemptions(&mut self, entry: &Node) {
        let exempt = entry.at("configuration.exemptions.namespaces").items();
        let mut again = exempt.iter().filter(|namespace| namespace.is("kube-system"));
        let is_strategic = self.config.layers.iter().all(|layer| layer.operations.is_empty());
        let deletes = |(_, root): &(&str, Node)| {
            is_deletion(root) || has_deletion(root.at("cluster.apiServer.admissionControl"))
        };
        if let (Some(namespace), None) = (again.next(), again.next())
            && is_strategic
            && !self.config.main.has_any(&["cluster.ca", "cluster.token"])
            && !self.config.layers.iter().flat_map(|layer| &layer.trees).any(deletes)
        {
            let message =
                format!("{REJECTS} if this patches a generated config, which already exempts `kube-system`");
            let problem = self.context.problems.at(Code::SuspiciousValue, namespace, message);
            problem
                .note("the two lists are joined, and a namespace may appear only once")
                .help("leave it out");
        }
    }
}
