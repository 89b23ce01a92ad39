# shellcheck shell=bash
# Functions that write the objects of a repository. Each appends one document to the file that it is given first.

put() {
  mkdir -p "$(dirname "$1")"
  [ ! -s "$1" ] || echo --- >>"$1"
  cat >>"$1"
}

# FILE NAME FLAGS: a class, and its template with the API server's flags as a flow map.
class() {
  put "$1" <<YAML
apiVersion: cluster.x-k8s.io/v1beta1
kind: ClusterClass
metadata: {name: $2}
spec:
  infrastructure:
    ref: {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: DockerClusterTemplate, name: $2}
  controlPlane:
    ref: {apiVersion: controlplane.cluster.x-k8s.io/v1beta1, kind: KubeadmControlPlaneTemplate, name: $2}
---
apiVersion: controlplane.cluster.x-k8s.io/v1beta1
kind: KubeadmControlPlaneTemplate
metadata: {name: $2}
spec:
  template:
    spec:
      kubeadmConfigSpec:
        clusterConfiguration:
          apiServer:
            extraArgs: {$3}
YAML
}

# FILE NAME CLASS VERSION [NAMESPACE]
cluster() {
  put "$1" <<YAML
apiVersion: cluster.x-k8s.io/v1beta1
kind: Cluster
metadata: {name: $2${5:+, namespace: $5}}
spec:
  topology: {class: $3, version: v$4}
YAML
}

# FILE VERSION [LINE…]
kubeadm() {
  printf '%s\n' 'apiVersion: kubeadm.k8s.io/v1beta4' 'kind: ClusterConfiguration' "kubernetesVersion: v$2" "${@:3}" | put "$1"
}

# TITLE FLAG: in the JSON in `out`, a node whose title has this text gets the flag.
gets() { report "any('$1' in c['node_title'] and '$2' in c['args'] for c in r['commands'])"; }

never_gets() { report "not any('$1' in c['node_title'] and '$2' in c['args'] for c in r['commands'])"; }
