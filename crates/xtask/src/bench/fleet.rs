//! Times the CLI on generated repositories of two sizes.

use std::fs;
use std::process::Command;

use anyhow::{Result, ensure};
use tempfile::TempDir;

use super::measure::{kubeargs, peak_megabytes, time_both};
use crate::process::Run;

const CLASS: &str = "\
apiVersion: cluster.x-k8s.io/v1beta1
kind: ClusterClass
metadata: {name: standard}
spec:
  infrastructure:
    ref: {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: DockerClusterTemplate, name: standard}
  controlPlane:
    ref: {apiVersion: controlplane.cluster.x-k8s.io/v1beta1, kind: KubeadmControlPlaneTemplate, name: standard}
  variables:
  - {name: audience, required: true, schema: {openAPIV3Schema: {type: string}}}
  patches:
  - name: audience
    definitions:
    - selector:
        apiVersion: controlplane.cluster.x-k8s.io/v1beta1
        kind: KubeadmControlPlaneTemplate
        matchResources: {controlPlane: true}
      jsonPatches:
      - op: add
        path: /spec/template/spec/kubeadmConfigSpec/clusterConfiguration/apiServer/extraArgs/api-audiences
        valueFrom: {variable: audience}
---
apiVersion: controlplane.cluster.x-k8s.io/v1beta1
kind: KubeadmControlPlaneTemplate
metadata: {name: standard}
spec: {template: {spec: {kubeadmConfigSpec: {clusterConfiguration: {apiServer: {extraArgs: {event-ttl: 2h}}}}}}}
";

const CLUSTER: &str = "\
apiVersion: cluster.x-k8s.io/v1beta1
kind: Cluster
metadata: {name: NAME}
spec:
  topology: {class: standard, version: v1.33.4, variables: [{name: audience, value: NAME}]}
";

pub fn run() -> Result<()> {
    for (task, count) in [("check", 5000), ("render", 10_000)] {
        let (small, large) = (repository(count / 10)?, repository(count)?);
        let call = |folder: &TempDir| -> Command {
            let mut call = kubeargs(task);
            call.arg(folder.path());
            call
        };
        let (passed, output) = call(&large).capture()?;
        ensure!(
            passed && output.contains(&format!("Files: {} checked", count + 1)),
            "`{task}` left out some clusters"
        );
        let memory = peak_megabytes(&call(&large))?;
        let [tenth, all] = time_both(5, [call(&small), call(&large)])?;
        println!(
            "`{task}` on {count} Clusters of one class: {all:.1} s, which is {:.1} times as long as on a tenth, target 12; {memory:.0} MB, target 512",
            all / tenth
        );
    }
    Ok(())
}

fn repository(clusters: usize) -> Result<TempDir> {
    let folder = TempDir::new()?;
    fs::write(folder.path().join("class.yaml"), CLASS)?;
    for name in (0..clusters).map(|number| format!("c{number}")) {
        fs::write(folder.path().join(format!("{name}.yaml")), CLUSTER.replace("NAME", &name))?;
    }
    Ok(folder)
}
