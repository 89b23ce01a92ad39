//! The fields of a KubeProxyConfiguration that have a flag or a default, apart from logging.

use crate::rules::settings::field::Field;

pub const FIELDS: &[Field] = &[
    Field::new("bindAddress", "bind-address").if_zero("0.0.0.0"),
    Field::new("bindAddressHardFail", "bind-address-hard-fail"),
    Field::new("clientConnection.burst", "kube-api-burst").if_zero("10"),
    Field::new("clientConnection.contentType", "kube-api-content-type"),
    Field::new("clientConnection.kubeconfig", "kubeconfig"),
    Field::new("clientConnection.qps", "kube-api-qps").if_zero("5"),
    Field::new("clusterCIDR", "cluster-cidr"),
    Field::new("configSyncPeriod", "config-sync-period").if_zero("15m"),
    Field::new("conntrack.maxPerCore", "conntrack-max-per-core"),
    Field::new("conntrack.min", "conntrack-min"),
    Field::new("conntrack.tcpBeLiberal", "conntrack-tcp-be-liberal"),
    Field::new("conntrack.tcpCloseWaitTimeout", "conntrack-tcp-timeout-close-wait"),
    Field::new("conntrack.tcpEstablishedTimeout", "conntrack-tcp-timeout-established"),
    Field::new("conntrack.udpStreamTimeout", "conntrack-udp-timeout-stream"),
    Field::new("conntrack.udpTimeout", "conntrack-udp-timeout"),
    Field::new("detectLocal.bridgeInterface", "pod-bridge-interface"),
    Field::new("detectLocal.interfaceNamePrefix", "pod-interface-name-prefix"),
    Field::new("detectLocalMode", "detect-local-mode"),
    Field::new("enableProfiling", "profiling"),
    Field::new("featureGates", "feature-gates"),
    Field::new("healthzBindAddress", "healthz-bind-address"),
    Field::new("iptables.localhostNodePorts", "iptables-localhost-nodeports"),
    Field::new("iptables.masqueradeAll", "masquerade-all"),
    Field::new("iptables.masqueradeBit", "iptables-masquerade-bit"),
    Field::new("iptables.minSyncPeriod", "iptables-min-sync-period").if_zero("1s"),
    Field::new("iptables.syncPeriod", "iptables-sync-period").if_zero("30s"),
    Field::new("ipvs.excludeCIDRs", "ipvs-exclude-cidrs"),
    Field::new("ipvs.minSyncPeriod", "ipvs-min-sync-period"),
    Field::new("ipvs.scheduler", "ipvs-scheduler"),
    Field::new("ipvs.strictARP", "ipvs-strict-arp"),
    Field::new("ipvs.syncPeriod", "ipvs-sync-period").if_zero("30s"),
    Field::new("ipvs.tcpFinTimeout", "ipvs-tcpfin-timeout"),
    Field::new("ipvs.tcpTimeout", "ipvs-tcp-timeout"),
    Field::new("ipvs.udpTimeout", "ipvs-udp-timeout"),
    Field::new("metricsBindAddress", "metrics-bind-address"),
    Field::new("mode", "proxy-mode"),
    Field::new("nftables.minSyncPeriod", "").if_zero("1s"),
    Field::new("nftables.syncPeriod", "").if_zero("30s"),
    Field::new("nodePortAddresses", "nodeport-addresses"),
    Field::new("oomScoreAdj", "oom-score-adj"),
    Field::new("portRange", "proxy-port-range"),
    Field::new("showHiddenMetricsForVersion", "show-hidden-metrics-for-version"),
];

/// Deprecated flags that set a part of a field, and that field.
pub const PORT_FLAGS: [(&str, &str); 2] =
    [("healthz-port", "healthzBindAddress"), ("metrics-port", "metricsBindAddress")];
