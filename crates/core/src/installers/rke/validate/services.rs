//! The settings under `services`.

use super::Validator;
use crate::base::Component;
use crate::base::go::text::decode_base64;
use crate::diagnostic::Code;
use crate::installers::rke::SERVICES;
use crate::syntax::Node;

impl Validator<'_> {
    pub(super) fn services(&mut self) {
        self.external_etcd();
        self.s3_backups(self.cluster.service(Component::Etcd).at("backup_config.s3backupconfig"));
        if !self.cluster.is_terraform() {
            self.pod_security();
            self.without_effect();
        }
    }

    fn external_etcd(&mut self) {
        let etcd = self.cluster.service(Component::Etcd);
        let urls = etcd.get("external_urls");
        if urls.items().is_empty() || self.cluster.partial {
            return;
        }
        for field in ["ca_cert", "cert", "key", "path"]
            .into_iter()
            .filter(|field| etcd.get(field).set_text().is_none())
        {
            self.reject(urls, &format!("`external_urls` needs `{field}`"));
        }
    }

    fn s3_backups(&mut self, s3: &Node) {
        for field in ["endpoint", "bucket_name"] {
            if self.lacks(s3, field) {
                self.reject(s3, &format!("`s3backupconfig` needs `{field}`"));
            }
        }
        let ca = s3.get("custom_ca");
        if let Some(text) = ca.known_text().filter(|text| !text.contains("-----BEGIN CERTIFICATE-----")) {
            let is_encoded = decode_base64(text).is_some_and(|bytes| bytes.starts_with(b"-----BEGIN"));
            let help =
                if is_encoded { "decode it from base64" } else { "paste the certificate itself, not a path" };
            self.reject(ca, "`custom_ca` must be a certificate in PEM format").help(help);
        }
    }

    /// RKE sets a level unless the user has an admission file, and a level needs RBAC.
    fn pod_security(&mut self) {
        let (api_server, mode) =
            (self.cluster.service(Component::ApiServer), self.cluster.root.at("authorization.mode"));
        let level = api_server.get("pod_security_configuration");
        self.one_of(level, "`pod_security_configuration`", &["privileged", "restricted"]);
        let args = api_server.get("extra_args");
        let has_own_admission = args.get("admission-control-config-file").is_written() || args.is_unknown();
        let has_level = level.set_text().is_some() || !has_own_admission && self.cluster.target.minor() >= 23;
        if has_level && mode.known_text().is_some_and(|mode| mode != "rbac") {
            self.reject(mode, "`authorization.mode` must be `rbac`")
                .note("RKE configures Pod Security admission, which needs RBAC");
        }
    }

    fn without_effect(&mut self) {
        for (component, ..) in SERVICES {
            let service = self.cluster.service(component);
            let runs_on_windows = matches!(component, Component::Kubelet | Component::Proxy);
            for field in service.entries().iter().filter(|field| field.name.starts_with("win_extra_args")) {
                if !runs_on_windows && !field.node.entries().is_empty() {
                    let message =
                        format!("`{}` has no effect, because {component} never runs on Windows", field.name);
                    self.problems.at(Code::IgnoredField, &field.node, message);
                }
            }
            let (image, name) =
                (service.get("image"), if component == Component::Etcd { "etcd" } else { "kubernetes" });
            if image.set_text().is_some_and(|own| !self.cluster.root.get("system_images").get(name).is(own)) {
                let message = format!(
                    "`image` has no effect, because RKE always runs {component} from its system image"
                );
                self.problems
                    .at(Code::IgnoredField, image, message)
                    .help(format!("set `system_images.{name}` instead"));
            }
        }
    }
}
