//! Which of RKE's fields a link may keep, in `cluster.yml` and in Terraform.

use crate::model::Content::{Document, Environment, Flags, Harmless, Secret};
use crate::model::{Contents, OBJECT};
use crate::rules::files::kinds::{ADMISSION, AUDIT_POLICY, ENCRYPTION, EVENT_RATE_LIMIT};

/// The settings of cloud and network providers are left out, because many of them are credentials.
pub static CONTENTS: Contents = Contents::new(&[
    OBJECT,
    &[
        (Flags, "extra_args extra_args_array win_extra_args win_extra_args_array"),
        (Environment, "extra_env win_extra_env extra_envs agent_env_vars"),
        (Secret, "etcd.key ssh_key apic_user_key kafka_client_key kube_config"),
        (Document(&ENCRYPTION), "custom_config"),
        (Document(&AUDIT_POLICY), "policy"),
        (Document(&ADMISSION), "admission_configuration plugins.configuration"),
        (Document(&EVENT_RATE_LIMIT), "event_rate_limit.configuration"),
        (
            Harmless,
            "address api_version cache_timeout cluster_cidr cluster_dns_server cluster_domain cluster_name creation \
             cri_dockerd_stream_server_address cri_dockerd_stream_server_port dns_policy docker_root_dir \
             docker_socket effect external_urls extra_binds format hostname_override iface image \
             infra_container_image internal_address ip_address kubernetes_version max_unavailable_controlplane \
             max_unavailable_worker mode network_mode nodeName node_selector.* operator path plugin \
             pod_security_configuration port prefix_path private_registries.url provider retention reversecidrs \
             reverse_cidrs role rotate_certificates.services sans service_cluster_ip_range service_node_port_range \
             snapshot_name ssh_cert_path ssh_key_path strategy stubdomains.* system_images.* taints.key \
             taints.value tolerations.key tolerations.value upstreamnameservers upstream_nameservers nodes.user \
             bastion_host.user win_extra_binds win_prefix_path",
        ),
    ],
]);
