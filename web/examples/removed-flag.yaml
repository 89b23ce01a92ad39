apiVersion: kubeadm.k8s.io/v1beta4
kind: ClusterConfiguration
kubernetesVersion: v1.32.3
apiServer:
  extraArgs:
    - name: cloud-provider
      value: external
    - name: feature-gates
      value: WatchBookmark=true
