variable "issuer" {
  default = "https://oidc.prod.example.com"
}

resource "rancher2_cluster" "prod" {
  name = "prod"

  rke_config {
    kubernetes_version = "v1.31.6-rancher1-1"

    services {
      kube_api {
        extra_args_array {
          name  = "service-account-issuer"
          value = [var.issuer, "rke"]
        }
      }
    }
  }
}
