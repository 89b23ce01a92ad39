apiVersion: controlplane.cluster.x-k8s.io/v1beta2
kind: KubeadmControlPlaneTemplate
metadata:
  name: prod
spec:
  template:
    spec:
      kubeadmConfigSpec:
        files:
          - path: /etc/kubernetes/audit/policy.yaml
            content: |
              apiVersion: audit.k8s.io/v1
              kind: Policy
              rules:
                - level: None
                  user: [system:kube-proxy]
                - level: Metadata
        clusterConfiguration:
          apiServer:
            extraArgs:
              - name: audit-policy-file
                value: /etc/kubernetes/audit/policy.yaml
              - name: audit-log-path
                value: "-"
