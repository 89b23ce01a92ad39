apiVersion: kubeadm.k8s.io/v1beta4
kind: ClusterConfiguration
kubernetesVersion: v1.34.3
apiServer:
  extraArgs:
    # The first issuer signs, and the second is still accepted.
    - name: service-account-issuer
      value: https://oidc.prod.example.com
    - name: service-account-issuer
      value: https://kubernetes.default.svc.cluster.local
