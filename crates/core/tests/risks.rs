//! Each row is a change, and the risks that it must give: none, or the worst one's severity and some of its words.

use kubeargs_core::{Comparison, Options, Source, compare};

fn between(before: &str, after: &str) -> Comparison {
    let options = Options::default();
    compare((&[Source::new("a", before)], &options), (&[Source::new("b", after)], &options))
}

/// A row is `old | new | expected`, and `config` turns its first two columns into inputs.
fn check(table: &str, config: impl Fn(&str) -> String) {
    let mut faults = Vec::new();
    for row in table.lines().map(str::trim).filter(|row| !row.is_empty()) {
        let [old, new, expected] = row.split('|').map(str::trim).collect::<Vec<_>>()[..] else {
            panic!("{row}")
        };
        let risks = between(&config(old), &config(new)).risks;
        let worst = risks.iter().map(|risk| risk.severity).max();
        let is_right = match expected.split_once(": ") {
            Some((severity, words)) => risks.iter().any(|risk| {
                Some(risk.severity) == worst
                    && risk.severity.to_string() == severity
                    && risk.message.contains(words)
            }),
            None => risks.is_empty(),
        };
        if !is_right {
            faults.push(format!("{row}\n    {risks:?}"));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

fn args(flags: &str) -> String {
    let items = flags.split_whitespace().filter_map(|flag| flag.split_once('='));
    let items: Vec<String> =
        items.map(|(name, value)| format!("{{name: {name}, value: '{value}'}}")).collect();
    format!("extraArgs: [{}]", items.join(", "))
}

fn kubeadm(fields: &str) -> String {
    format!(
        "apiVersion: kubeadm.k8s.io/v1beta4\nkind: ClusterConfiguration\nkubernetesVersion: v1.34.4\n{fields}\n"
    )
}

#[test]
fn flags_of_the_api_server() {
    let table = "
        | etcd-prefix=registry/ storage-media-type=application/json secure-port=6443 bind-address=:: | none
        | etcd-prefix=/other | error: cluster will look empty
        etcd-prefix=${A} | etcd-prefix=${B} | warning: not known
        etcd-prefix=${A} | etcd-prefix=${A} v=2 | none
        | etcd-servers=https://localhost:2379/,https://192.0.2.1:2379 | none
        | etcd-servers=https://192.0.2.1:2379 | warning: no server stays
        | etcd-servers=http://127.0.0.1:2379 | warning: scheme
        | etcd-servers-overrides=/events#https://192.0.2.1:2379 | warning: another etcd
        etcd-servers-overrides=/secrets#https://192.0.2.1:2379 | | error: another etcd
        encryption-provider-config=/etc/kubernetes/pki/e | | error: can't be read
        | encryption-provider-config=/etc/kubernetes/pki/e | warning: `identity`
        encryption-provider-config=/etc/kubernetes/pki/e | encryption-provider-config=/etc/kubernetes/pki//e | none
        encryption-provider-config=/etc/kubernetes/pki/e | encryption-provider-config=/etc/kubernetes/pki/f | warning: not known
        service-account-issuer=a | service-account-issuer=a service-account-issuer=b | none
        service-account-issuer=a service-account-issuer=b | service-account-issuer=a | warning: tokens from `b`
        service-account-issuer=a | service-account-issuer=b | error: stops working
        service-account-issuer=a | service-account-issuer=a api-audiences=b,a | none
        service-account-issuer=a | service-account-issuer=a api-audiences=b | error: audience
        api-audiences=a,b | api-audiences=b | warning: audience
        api-audiences=a | | error: audience
        | service-account-key-file=/etc/kubernetes/pki/b.pub | error: no longer verifies
        | service-account-key-file=/etc/kubernetes/pki/sa.key | none
        | service-account-key-file=/etc/kubernetes/pki/b.pub service-account-key-file=/etc/kubernetes/pki/sa.pub | none
        | service-account-signing-key-file=/etc/kubernetes/pki/b.key | warning: matching public key
        | service-cluster-ip-range=10.96.0.1/11,fd00::/108 | none
        | service-cluster-ip-range=10.96.0.0/16 | warning: outside the new range
        | service-cluster-ip-range=10.0.0.0/8 | warning: another address
        | service-cluster-ip-range=10.200.0.0/16 | error: old range
        | service-cluster-ip-range=fd00::/108,10.96.0.0/12 | error: primary IP family
        service-cluster-ip-range=10.96.0.0/12,fd00::/108 | | warning: second IP family
        | service-node-port-range=30000+2767 | none
        | service-node-port-range=31000-40000 | warning: node port
        | authorization-mode=RBAC,Node,Webhook | none
        | authorization-mode=Node | error: `RBAC` is removed
        | authorization-mode=Node,Webhook,RBAC | warning: before `RBAC`
        | authorization-config=/etc/kubernetes/pki/z | warning: not known
        | client-ca-file=/etc/kubernetes/pki/other.crt | warning: old CA
        | client-ca-file= | error: every client certificate
        | requestheader-allowed-names= tls-min-version=VersionTLS12 anonymous-auth=true | none
        | requestheader-allowed-names=other | warning: front proxy
        | tls-min-version=VersionTLS13 | warning: can't connect
        | bind-address=127.0.0.1 | warning: old address
        | anonymous-auth=false | warning: anonymous
        | enable-bootstrap-token-auth=false | warning: bootstrap token
        token-auth-file=/t | | warning: tokens in that file
        | runtime-config=batch/v1=false | warning: `batch/v1`
        runtime-config=api/all=true | | warning: `api/beta`
        | runtime-config=api/alpha=false,batch/v1=true | none
        | oidc-issuer-url=https://a oidc-client-id=k | none
        oidc-issuer-url=https://a oidc-client-id=k | | error: lose access
        oidc-issuer-url=https://a oidc-client-id=k | oidc-issuer-url=https://a oidc-client-id=l | error: client `k`
        oidc-issuer-url=https://a | oidc-issuer-url=https://a oidc-username-prefix=https://a# | none
        oidc-issuer-url=https://a | oidc-issuer-url=https://a oidc-username-prefix=- | error: another prefix
    ";
    check(table, |flags| kubeadm(&format!("apiServer: {{{}}}", args(flags))));
}

#[test]
fn fields_of_the_cluster() {
    let table = "
        networking: {podSubnet: 10.244.0.0/16} | networking: {podSubnet: 10.244.0.0/15} | none
        networking: {podSubnet: 10.244.0.0/16} | networking: {podSubnet: 10.1.0.0/16} | error: every node
        | certificatesDir: /srv/pki | warning: no longer verifies
        | networking: {dnsDomain: cluster.local} | none
        | networking: {dnsDomain: other.local} | error: stops working
        controlPlaneEndpoint: a.example | controlPlaneEndpoint: 'A.example:6443' | none
        controlPlaneEndpoint: a.example | controlPlaneEndpoint: b.example | warning: endpoint
        apiServer: {certSANs: [a, b]} | apiServer: {certSANs: [c, B, a]} | none
        apiServer: {certSANs: [a, b]} | apiServer: {certSANs: [a]} | warning: lack `b`
        | etcd: {local: {dataDir: /var/lib/etcd/}} | none
        | etcd: {local: {dataDir: /data}} | error: find its data
        | etcd: {local: {imageTag: 3.5.21-0}} | warning: from 3.6 to 3.5
        | etcd: {local: {extraArgs: [{name: listen-client-urls, value: 'https://0.0.0.0:2379'}]}} | none
    ";
    check(table, kubeadm);
}

/// A control plane with these flags, and a file at `/etc/kubernetes/pki/f` after ` + `.
fn template(name: &str, column: &str) -> String {
    let (flags, file) = column.split_once("+ ").unwrap_or((column, ""));
    let file = file
        .replace("ENCRYPTS", "kind: EncryptionConfiguration, resources")
        .replace("KEY", &format!("{{aescbc: {{keys: [{{name: a, secret: {}}}]}}}}", "b".repeat(32)))
        .replace("JWT", "kind: AuthenticationConfiguration, jwt");
    format!(
        "---
apiVersion: controlplane.cluster.x-k8s.io/v1beta2
kind: KubeadmControlPlane
metadata: {{name: {name}}}
spec:
  version: v1.34.4
  kubeadmConfigSpec:
    clusterConfiguration: {{apiServer: {{{}}}}}
    files:
    - path: /etc/kubernetes/pki/f
      content: |
        # A comment, so that this is not read as JSON.
        {{apiVersion: apiserver.config.k8s.io/v1, {file}}}
",
        args(&flags.replace("=F", "=/etc/kubernetes/pki/f").replace("E=", "encryption-provider-config="))
    )
}

#[test]
fn files_in_a_template() {
    let table = "
        | + ENCRYPTS: [{resources: [secrets], providers: [KEY]}] | none
        | E=F + ENCRYPTS: [{resources: [secrets], providers: [KEY]}] | error: keep `identity` last
        | E=F + ENCRYPTS: [{resources: [secrets], providers: [{identity: {}}, KEY]}] | none
        | E=F + ENCRYPTS: [{resources: [secrets], providers: [KEY, {identity: {}}]}] | warning: several servers
        E=F + ENCRYPTS: [{resources: [secrets], providers: [{identity: {}}, KEY]}] | | warning: rewritten
        E=F + ENCRYPTS: [{resources: [secrets], providers: [KEY]}] | E=F2 + ENCRYPTS: [{resources: [secrets], providers: [KEY]}] | warning: not known
        E=F + ENCRYPTS: [{resources: [secrets, pods], providers: [KEY]}] | E=F + ENCRYPTS: [{resources: [secrets], providers: [KEY]}] | error: `pods`: no longer covered
        E=F + ENCRYPTS: [{resources: [secrets], providers: [{kms: {apiVersion: v2, name: a, endpoint: 'unix:///a'}}]}] | E=F + ENCRYPTS: [{resources: [secrets], providers: [{kms: {apiVersion: v2, name: b, endpoint: 'unix:///a'}}]}] | error: `kms v2 a` is removed
        oidc-issuer-url=https://a oidc-client-id=k | authentication-config=F + JWT: [{issuer: {url: 'https://a', audiences: [k]}, claimMappings: {username: {claim: sub, prefix: 'https://a#'}}}] | none
        oidc-issuer-url=https://a oidc-client-id=k | authentication-config=F + JWT: [{issuer: {url: 'https://a', audiences: [k]}, claimMappings: {username: {claim: sub, prefix: ''}}}] | error: another prefix
        client-ca-file=F + a: b | client-ca-file=F + a: c | warning: the file behind
        service-account-key-file=F + a: b | service-account-key-file=F + a: c | error: no longer verifies
        service-account-key-file=F + a: '${A}' | service-account-key-file=F + a: '${B}' | warning: not known
        | authorization-config=F + kind: AuthorizationConfiguration, authorizers: [{type: Node, name: node}, {type: RBAC, name: rbac}] | none
        | authorization-config=F + kind: AuthorizationConfiguration, authorizers: [{type: RBAC, name: rbac}] | error: `Node` is removed
    ";
    check(table, |column| template("one", column));
}

#[test]
fn naming_the_nodes_address_is_no_risk() {
    let init = "---\napiVersion: kubeadm.k8s.io/v1beta4\nkind: InitConfiguration\n";
    check("| localAPIEndpoint: {advertiseAddress: 192.0.2.1} | none", |fields| {
        kubeadm(&format!("{init}{fields}"))
    });
}

#[test]
fn encryption_in_rke() {
    let table = "
        enabled: false | enabled: true | none
        enabled: true | enabled: false | warning: plain text
        enabled: true | enabled: true, custom_config: {resources: [{resources: [secrets], providers: [{identity: {}}]}]} | warning: not known
    ";
    check(table, |fields| format!("services:\n  kube-api:\n    secrets_encryption_config: {{{fields}}}\n"));
}

#[test]
fn controllers_that_nodes_and_pods_depend_on() {
    let table = "
        | controllers=*,bootstrapsigner,tokencleaner,-ttl | none
        | controllers=*,bootstrapsigner,tokencleaner,-csrsigning | warning: signs them
        controllers=* | controllers=*,-certificatesigningrequest-approving-controller | warning: approves them
        controllers=*,-csrsigning | controllers=*,-csrsigning,-ttl | none
        controllers=* | controllers=deployment | warning: ServiceAccount
    ";
    check(table, |flags| kubeadm(&format!("controllerManager: {{{}}}", args(flags))));
}

#[test]
fn an_authorization_webhook() {
    let table = "
        failurePolicy: Deny | failurePolicy: NoOpinion, timeout: 1s | none
        failurePolicy: NoOpinion | failurePolicy: Deny | warning: while the webhook is down
        connectionInfo: {kubeConfigFile: /a} | connectionInfo: {kubeConfigFile: /b} | warning: another webhook
        | matchConditions: [{expression: 'true'}] | warning: `matchConditions` of the authorizer `w`
    ";
    let file = |fields: &str| {
        format!(
            "kind: AuthorizationConfiguration, authorizers: [{{type: Webhook, name: w, webhook: {{{fields}}}}}]"
        )
    };
    check(table, |fields| template("one", &format!("authorization-config=F + {}", file(fields))));
    check(table, |fields| format!("{{apiVersion: apiserver.config.k8s.io/v1, {}}}", file(fields)));
}

#[test]
fn the_prefix_of_rke() {
    let table = "
        | prefix_path: / | none
        prefix_path: /opt/rke | prefix_path: /opt/rke/ | none
        | prefix_path: /opt/rke | error: `/opt/rke/var/lib/etcd`
    ";
    check(table, |fields| {
        format!("nodes: [{{address: a, user: u, role: [controlplane, etcd]}}]\n{fields}\n")
    });
}

#[test]
fn a_file_that_kind_mounts() {
    let table = "
        hostPath: ./a, containerPath: PKI/e | hostPath: a, containerPath: PKI/e, readOnly: true | none
        hostPath: ./a, containerPath: PKI/e | hostPath: ./b, containerPath: PKI/e | warning: not known
        hostPath: ./a, containerPath: PKI | hostPath: ./b, containerPath: PKI | warning: not known
    ";
    let patch = "kind: ClusterConfiguration\\napiServer: {extraArgs: {encryption-provider-config: PKI/e}}";
    check(table, |mount| {
        let node =
            format!("role: control-plane, extraMounts: [{{{mount}}}], kubeadmConfigPatches: [\"{patch}\"]");
        format!("kind: Cluster\napiVersion: kind.x-k8s.io/v1alpha4\nnodes: [{{{node}, image: 'kindest/node:v1.34.0'}}]\n")
            .replace("PKI", "/etc/kubernetes/pki/own")
    });
}

#[test]
fn clusters_are_matched_by_name() {
    let [one, two, three] =
        ["one", "two", "three"].map(|name| template(name, &format!("etcd-prefix=/{name}")));
    let swapped = between(&format!("{one}{two}"), &format!("{two}{one}"));
    assert_eq!((swapped.risks, swapped.commands), (vec![], vec![]));

    let replaced = between(&format!("{one}{two}"), &format!("{one}{three}"));
    assert!(matches!(&replaced.risks[..], [risk] if risk.message.contains("no flags for the cluster `two`")));
    assert!(replaced.compared[0].ends_with("in `one`"));
    assert!(replaced.not_compared[0].ends_with("in `three`, which only the new input has"));
}

#[test]
fn an_upgrade_is_checked_on_each_release() {
    let table = "
        1.31.4 | 1.37.0 | none
        1.34.3 | 1.33.4 | warning: downgrade
        1.33.4 experimental-watch-progress-notify-interval=9s | 1.36.0 watch-progress-notify-interval=9s | none
        1.32.3 experimental-watch-progress-notify-interval=9s | 1.36.0 experimental-watch-progress-notify-interval=9s | none
    ";
    let config = |column: &str| {
        let (version, flags) = column.split_once(' ').unwrap_or((column, ""));
        kubeadm(&format!("etcd: {{local: {{{}}}}}", args(flags))).replace("1.34.4", version)
    };
    check(table, config);
    let flag = "experimental-watch-progress-notify-interval=9s";
    let problems =
        between(&config(&format!("1.32.3 {flag}")), &config(&format!("1.36.0 {flag}"))).new_problems;
    assert!(problems.iter().flat_map(|one| &one.notes).any(|note| note.ends_with("at Kubernetes 1.34")));
}

/// The settings are separated by semicolons.
fn config_yaml(program: &str, settings: &str) -> String {
    format!(
        "# /etc/rancher/{program}/config.yaml\nwrite-kubeconfig-mode: '0600'\n{}\n",
        settings.replace("; ", "\n")
    )
}

#[test]
fn settings_of_k3s() {
    let table = "
        | secrets-encryption: true | none
        secrets-encryption: true | | error: can't be read
        secrets-encryption: true | kube-apiserver-arg: [encryption-provider-config=/e] | warning: every old key
        | cluster-cidr: 10.42.0.0/15 | none
        | cluster-cidr: 10.50.0.0/16 | error: every node has a range
        | service-cidr: 10.50.0.0/16 | error: every Service
        | cluster-domain: example.local | error: stops working
        | cluster-dns: 10.43.0.11 | warning: old address
        | data-dir: /var/lib/rancher/k3s/ | none
        | data-dir: /data | error: the data directory changes
        | cluster-init: true | note: from SQLite to etcd
        cluster-init: true | | warning: goes on using it
        | datastore-endpoint: mysql://a:b@tcp(db)/k3s | error: will look empty
        datastore-endpoint: postgres://a:b@db/k3s | datastore-endpoint: postgres://a:c@db/k3s?sslmode=require | none
        datastore-endpoint: postgres://a:b@db/k3s | datastore-endpoint: postgres://a:b@db/other | warning: same data
        datastore-endpoint: https://a:2379 | datastore-endpoint: https://a:2379,https://b:2379 | none
        datastore-endpoint: https://a:2379 | datastore-endpoint: https://b:2379 | warning: no server stays
        | kube-apiserver-arg: [service-account-issuer+=https://a.example] | none
        | kube-apiserver-arg: [service-account-issuer-=https://a.example] | warning: existing tokens stay valid
        | kube-apiserver-arg: [service-account-issuer=https://a.example] | error: stops working
        tls-san: [a, b] | tls-san: a | warning: will lack `b`
    ";
    check(table, |settings| config_yaml("k3s", settings));
}

#[test]
fn settings_of_rke2() {
    let table = "
        secrets-encryption: true | | none
        | etcd-arg: [snapshot-count=5000]; node-label: a=b | none
        | profile: cis | warning: never reload their token
        etcd-arg: [quota-backend-bytes=8589934592] | | warning: refuse writes
        | etcd-arg: [data-dir=/etcd] | error: will not find its data
        | etcd-arg: [force-new-cluster=true] | warning: removes every other member
    ";
    check(table, |settings| config_yaml("rke2", settings));
    assert_eq!(between(&config_yaml("rke2", ""), &config_yaml("rke2", "data-dir: /data")).risks.len(), 1);
}

#[test]
fn a_move_from_rke_to_rke2_has_only_the_risks_of_a_new_cluster() {
    let rke = "nodes: [{address: 192.0.2.1, user: a, role: [controlplane, etcd, worker]}]\n\
        authentication: {sans: [a.example]}\nservices:\n  kube-controller: {cluster_cidr: 10.50.0.0/16}\n  \
        kube-api:\n    audit_log: {enabled: true}\n    extra_args: {oidc-issuer-url: 'https://a.example', oidc-client-id: a}\n";
    let converted =
        kubeargs_core::convert(&Source::new("", rke), &Options::default(), kubeargs_core::ConvertTo::Rke2);
    let always = ["does not take over", "instead of `rke`"];
    let lost = ["no audit log", "https://a.example", "will lack `a.example`", "firewall rules"];
    for (new, words) in
        [(converted.unwrap().text, always.to_vec()), (config_yaml("rke2", ""), [&always[..], &lost].concat())]
    {
        let risks = between(rke, &new).risks;
        assert_eq!(risks.len(), words.len(), "{risks:#?}");
        assert!(risks.iter().zip(words).all(|(risk, words)| risk.message.contains(words)), "{risks:#?}");
    }
}
