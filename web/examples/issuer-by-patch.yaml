apiVersion: controlplane.cluster.x-k8s.io/v1beta2
kind: KubeadmControlPlane
metadata:
  name: prod-control-plane
spec:
  replicas: 3
  version: v1.34.3
  machineTemplate:
    spec:
      infrastructureRef:
        apiGroup: infrastructure.cluster.x-k8s.io
        kind: DockerMachineTemplate
        name: prod-control-plane
  kubeadmConfigSpec:
    clusterConfiguration:
      apiServer:
        extraArgs:
        - name: service-account-issuer
          value: https://oidc.prod.example.com
    initConfiguration:
      patches:
        directory: /etc/kubernetes/patches
    files:
    - path: /etc/kubernetes/patches/kube-apiserver0+json.yaml
      content: |
        - op: add
          path: /spec/containers/0/command/-
          value: --service-account-issuer=https://kubernetes.default.svc.cluster.local
