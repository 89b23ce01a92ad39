apiVersion: controlplane.cluster.x-k8s.io/v1beta1
kind: KubeadmControlPlaneTemplate
metadata:
  name: prod-control-plane
spec:
  template:
    spec:
      kubeadmConfigSpec:
        clusterConfiguration:
          apiServer:
            extraArgs:
              # Sign with the new issuer, and keep accepting the old one.
              service-account-issuer: https://oidc.prod.example.com
              service-account-issuer: https://kubernetes.default.svc.cluster.local
              profiling: "false"
