//! The network plugin.

use super::Validator;
use crate::base::Component;
use crate::diagnostic::wording::{list, quote};
use crate::syntax::Node;

const PLUGINS: [&str; 6] = ["canal", "calico", "flannel", "weave", "aci", "none"];

/// The fields that `aci_network_provider` needs. Those with a second name may be in `options` under it instead.
const ACI_FIELDS: [(&str, &str); 21] = [
    ("aep", "aci_aep"),
    ("apic_hosts", ""),
    ("apic_user_crt", "aci_apic_user_crt"),
    ("apic_user_key", "aci_apic_user_key"),
    ("apic_user_name", "aci_apic_user_name"),
    ("encap_type", "aci_encap_type"),
    ("extern_dynamic", "aci_dynamic_external_subnet"),
    ("extern_static", "aci_static_external_subnet"),
    ("infra_vlan", "aci_infra_vlan"),
    ("kube_api_vlan", "aci_kubeapi_vlan"),
    ("l3out", "aci_l3out"),
    ("l3out_external_networks", ""),
    ("mcast_range_end", "aci_mcast_range_end"),
    ("mcast_range_start", "aci_mcast_range_start"),
    ("node_subnet", "aci_node_subnet"),
    ("node_svc_subnet", "aci_service_graph_subnet"),
    ("service_vlan", "aci_service_vlan"),
    ("system_id", "aci_system_identifier"),
    ("token", "aci_token"),
    ("vrf_name", "aci_vrf_name"),
    ("vrf_tenant", "aci_vrf_tenant"),
];

/// The fields of `aci_network_provider` for ACI in a cloud, which must keep these values.
const ACI_CLOUD_FIELDS: [(&str, &str); 13] = [
    ("capic", "false"),
    ("ep_registry", ""),
    ("gbp_pod_subnet", ""),
    ("kafka_client_crt", ""),
    ("kafka_client_key", ""),
    ("opflex_mode", ""),
    ("opflex_server_port", ""),
    ("overlay_vrf_name", ""),
    ("run_gbp_container", "false"),
    ("run_opflex_server_container", "false"),
    ("subnet_domain_name", ""),
    ("use_host_netns_volume", "false"),
    ("use_opflex_server_volume", "false"),
];

impl Validator<'_> {
    pub(super) fn network(&mut self) {
        let network = self.cluster.root.get("network");
        let (plugin, mtu) = (network.get("plugin"), network.get("mtu"));
        self.one_of(plugin, "the network `plugin`", &PLUGINS);
        if plugin.is("flannel") && self.cluster.scalars.integer(mtu).is_some_and(|mtu| mtu != 0) {
            self.reject(mtu, "`mtu` can't be set for flannel");
        }
        if plugin.is("weave") && self.cluster.target.minor() >= 30 {
            self.reject(plugin, "it has no Weave from Kubernetes 1.30 on").help("choose another plugin");
        }
        if plugin.is("aci") {
            self.aci(network);
        }
        let is_default = plugin.set_text().is_none() && !network.is_unknown() && !self.cluster.partial;
        if is_default || matches!(plugin.text(), Some("canal" | "flannel" | "weave" | "none")) {
            self.single_stack(plugin);
        }
    }

    fn single_stack(&mut self, plugin: &Node) {
        let ranges = [
            self.cluster.service(Component::ApiServer).get("service_cluster_ip_range"),
            self.cluster.service(Component::ControllerManager).get("cluster_cidr"),
        ];
        if let Some(field) =
            ranges.into_iter().find(|field| field.known_text().is_some_and(|text| text.contains(',')))
        {
            let reason =
                format!("the network plugin `{}` does not support dual stack", plugin.text_or("canal"));
            self.reject(field, &reason)
                .related(plugin.key, "the plugin")
                .help("set `network.plugin` to `calico` or `aci`");
        }
    }

    fn aci(&mut self, network: &Node) {
        let (provider, options) = (network.get("aci_network_provider"), network.get("options"));
        if self.lacks(network, "aci_network_provider") {
            self.reject(network.get("plugin"), "the plugin `aci` needs `aci_network_provider`");
            return;
        }
        let is_missing = |(name, option): &(&str, &str)| {
            self.lacks(provider, name) && options.get(option).is_null() && !provider.get(name).is_list()
        };
        let missing: Vec<String> =
            ACI_FIELDS.into_iter().filter(is_missing).map(|(name, _)| quote(name)).collect();
        if !missing.is_empty() {
            self.reject(provider, &format!("`aci_network_provider` needs {}", list(missing, "and")));
        }
        for (name, off) in ACI_CLOUD_FIELDS {
            if provider.get(name).known_text().is_some_and(|text| text != off) {
                self.reject(
                    provider.get(name),
                    &format!("`{name}` is for ACI in a cloud, which it doesn't support"),
                );
            }
        }
    }
}
