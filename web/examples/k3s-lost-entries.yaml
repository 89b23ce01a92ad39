# /etc/rancher/k3s/config.yaml
cluster-init: true
write-kubeconfig-mode: 0644
kube-apiserver-arg:
  - enable-admission-plugins=AlwaysPullImages
kubelet-arg:
  - rotate-server-certificates
  - root-dir=/data/kubelet
