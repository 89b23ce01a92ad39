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
    ensure_same(&kubeadm.render(config)?, &kubeadm.render(&converted)?, &converted)
}
