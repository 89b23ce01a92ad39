//! The ingress controller and the DNS provider.

use super::Validator;
use crate::diagnostic::Code;

impl Validator<'_> {
    pub(super) fn ingress(&mut self) {
        let ingress = self.cluster.root.get("ingress");
        let (mode, policies) =
            (ingress.get("network_mode"), ["ClusterFirst", "ClusterFirstWithHostNet", "Default", "None"]);
        self.one_of(ingress.get("provider"), "the ingress `provider`", &["nginx", "none"]);
        self.one_of(ingress.get("dns_policy"), "`dns_policy`", &policies);
        self.one_of(mode, "`network_mode`", &["hostNetwork", "hostPort", "none"]);
        if mode.text_or("hostPort") != "hostPort" {
            return;
        }
        let [http, https] = [("http_port", 80), ("https_port", 443)].map(|(name, default)| {
            let field = ingress.get(name);
            let port = if field.is_null() { Some(0) } else { self.cluster.scalars.integer(field) };
            if port.is_some_and(|port| !(0..=65535).contains(&port)) {
                self.reject(
                    field,
                    &format!("`{name}` must be between 1 and 65535, or 0 for the default of {default}"),
                );
                return None;
            }
            port.map(|port| if port == 0 { default } else { port })
        });
        if let Some(port) = http.filter(|_| http == https) {
            let field = ingress.get("https_port").or(ingress.get("http_port"));
            self.reject(field, &format!("HTTP and HTTPS can't both use port {port}"));
        }
    }

    pub(super) fn dns(&mut self) {
        let field = self.cluster.root.at("dns.provider");
        if field.known_text().is_some_and(|name| !matches!(name, "coredns" | "kube-dns" | "none")) {
            let message = "the cluster will have no DNS, because RKE skips a provider that it doesn't know";
            self.problems
                .at(Code::SuspiciousValue, field, message)
                .help("write `coredns`, `kube-dns` or `none`");
        }
    }
}
