//! Checks with the real kubeadm that fixes and conversions have the effect that kubeargs claims.

use anyhow::{Result, ensure};

use super::kubeadm::Kubeadm;
use super::{ensure_same, kubeargs};

/// Every order of three issuers, in a map and, where the release supports it, in a list.
pub const REPEATS: u64 = 12;

pub fn repeated_flag(kubeadm: &Kubeadm, seed: u64, version: &str, minor: u16) -> Result<()> {
    let mut issuers =
        ["https://a.example", "https://kubernetes.default.svc.cluster.local", "https://z.example"];
    issuers.rotate_left(seed as usize % 3);
    issuers[1..].rotate_left(seed as usize / 3 % 2);
    let is_list = seed >= 6 && minor >= 31;
    let entry = |issuer: &&str| match is_list {
        true => format!("  - name: service-account-issuer\n    value: {issuer}\n"),
        false => format!("    service-account-issuer: {issuer}\n"),
    };
    let (api_version, args) =
        (if is_list { "v1beta4" } else { "v1beta3" }, issuers.iter().map(entry).collect::<String>());
    let folder = kubeadm.scratch.path().join(format!("patches-{seed}"));
    std::fs::create_dir(&folder)?;
    let config = format!(
        "apiVersion: kubeadm.k8s.io/{api_version}\nkind: InitConfiguration\nlocalAPIEndpoint: {{advertiseAddress: 192.0.2.10}}\n\
         nodeRegistration: {{criSocket: \"unix:///run/c.sock\"}}\npatches: {{directory: {}}}\n---\n\
         apiVersion: kubeadm.k8s.io/{api_version}\nkind: ClusterConfiguration\nkubernetesVersion: v{version}\napiServer:\n  extraArgs:\n{args}",
        folder.display()
    );
    kubeargs(kubeadm, &["fix", "--unsafe", "--write"], &config)?;
    let fixed = std::fs::read_to_string(kubeadm.scratch.path().join("config.yaml"))?;
    // kubeargs writes the patch next to the config, and the user has to move it into the patches folder.
    let patch = "kube-apiserver-service-account-issuer+json.yaml";
    if kubeadm.scratch.path().join(patch).exists() {
        std::fs::rename(kubeadm.scratch.path().join(patch), folder.join(patch))?;
    }
    let commands = kubeadm.render(&fixed)?;
    let got: Vec<&str> = commands["kube-apiserver"]
        .iter()
        .filter_map(|arg| arg.strip_prefix("--service-account-issuer="))
        .collect();
    ensure!(got == issuers, "kubeadm gives {got:?} for\n{fixed}");
    Ok(())
}

pub fn conversion(kubeadm: &Kubeadm, config: &str) -> Result<()> {
    let converted = kubeargs(kubeadm, &["convert", "--to", "v1beta4"], config)?;
    ensure!(
        converted.contains("v1beta4") && !converted.contains("v1beta3"),
        "the config was not converted:\n{config}"
    );
    let commands = kubeadm.render(&converted)?;
    ensure_same(&kubeadm.render(config)?, &commands, &converted)?;
    ensure_same(&kubeadm.render(&kubeadm.migrate(config)?)?, &commands, &converted)
}

/// Fields of a ClusterConfiguration with a fault, and the same fields as they were meant.
pub const FAULTS: [(&str, &str); 5] = [
    (
        "apiServer:\n  extraArgs:\n    v: '2'\napiServer:\n    extraArgs:\n        event-ttl: 2h\n",
        "apiServer: {extraArgs: {v: '2', event-ttl: 2h}}\n",
    ),
    (
        "scheduler:\n  extraArgs: {v: '2'}\n  extraArgs:\n    profiling: 'false'\n  extraArgs: {v: '2'}\n",
        "scheduler: {extraArgs: {v: '2', profiling: 'false'}}\n",
    ),
    (
        "networking: {podSubnet: 10.244.0.0/16}\nnetworking: {dnsDomain: corp.local}\n",
        "networking: {podSubnet: 10.244.0.0/16, dnsDomain: corp.local}\n",
    ),
    (
        "apiServer:\n  extraArgs:\n    enable-admission-plugins:\n    - NodeRestriction\n    - PodSecurity\n",
        "apiServer: {extraArgs: {enable-admission-plugins: 'NodeRestriction,PodSecurity'}}\n",
    ),
    ("apiServer: {extraArgs: {event-ttl: [2h]}}\n", "apiServer: {extraArgs: {event-ttl: 2h}}\n"),
];

pub fn mended(kubeadm: &Kubeadm, seed: u64, version: &str) -> Result<()> {
    let (faulty, meant) = FAULTS[seed as usize];
    let fixed = kubeargs(kubeadm, &["fix", "--unsafe"], &v1beta3(version, faulty))?;
    ensure_same(&kubeadm.render(&v1beta3(version, meant))?, &kubeadm.render(&fixed)?, &fixed)
}

/// `kubeadm config migrate` is no guide here: it keeps only the last value.
pub fn repeated_key(kubeadm: &Kubeadm, seed: u64, version: &str) -> Result<()> {
    let entries = ["a", "z"].map(|host| format!("service-account-issuer: 'https://{host}.example'"));
    let args = match seed {
        0 => format!("\n    {}", entries.join("\n    ")),
        _ => format!(" {{{}}}", entries.join(", ")),
    };
    let config = v1beta3(version, &format!("apiServer:\n  extraArgs:{args}\n"));
    let converted = kubeargs(kubeadm, &["convert", "--to", "v1beta4"], &config)?;
    let commands = kubeadm.render(&converted)?;
    let got: Vec<&str> = commands["kube-apiserver"]
        .iter()
        .filter_map(|arg| arg.strip_prefix("--service-account-issuer="))
        .collect();
    ensure!(got == ["https://a.example", "https://z.example"], "kubeadm gives {got:?} for\n{converted}");
    Ok(())
}

fn v1beta3(version: &str, cluster_fields: &str) -> String {
    format!(
        "apiVersion: kubeadm.k8s.io/v1beta3\nkind: InitConfiguration\nlocalAPIEndpoint: {{advertiseAddress: 192.0.2.10}}\n\
         nodeRegistration: {{criSocket: \"unix:///run/c.sock\"}}\n---\n\
         apiVersion: kubeadm.k8s.io/v1beta3\nkind: ClusterConfiguration\nkubernetesVersion: v{version}\n{cluster_fields}"
    )
}
