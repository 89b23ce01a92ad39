import { expect, kubeadm, test } from "./fixtures";

test("a cluster.yml shows the array after the default", async ({ app }) => {
  await app.paste(`nodes: [{address: 192.0.2.10, user: rke, role: [controlplane, etcd, worker]}]
services:
  kube-api:
    extra_args_array:
      service-account-issuer: [https://new.example]
`);
  await expect(app.problems.getByRole("listitem")).toHaveCount(1);
  await expect(app.flags.locator(".effective li")).toHaveText(["rke", "https://new.example"]);
});

test("Terraform is detected and highlighted", async ({ app }) => {
  await app.paste(`resource "rancher2_cluster" "main" {
  rke_config {
    services {
      kube_api { extra_args = { event-ttl = "\${1 + 1}h" } } // two hours
    }
  }
}`);
  await expect(app.flags).toContainText("--event-ttl=2h");
  await expect(app.editor.locator(".tok-comment")).toHaveText("// two hours");
});

test("a variable can be filled in", async ({ app, page }) => {
  await app.paste(kubeadm(`scheduler:\n  extraArgs:\n  - name: v\n    value: "\${LEVEL}"\n`));
  await page.getByText("Variables (1)").click();
  await page.getByLabel("LEVEL").fill("7");
  await expect(app.flags).toContainText("--v=7");
});

test("a fragment shows its detected format, and can be read as another", async ({ app, page }) => {
  await app.paste('apiServer:\n  extraArgs:\n  - {name: v, value: "1"}\n  - {name: v, value: "1"}\n');
  await expect(app.problems).toContainText("ClusterConfiguration");
  await expect(app.problems.locator(".problem.error")).toHaveCount(0);
  await page.getByLabel("Read as").selectOption("cluster-api");
  await expect(app.problems.locator(".problem.error").first()).toBeVisible();
});

test("the node's hostname and address can be set", async ({ app, page }) => {
  await app.paste(kubeadm(""));
  await page.locator("summary", { hasText: "Node" }).click();
  await page.getByLabel("IP address").fill("192.0.2.7");
  await page.getByLabel("Hostname").fill("cp-7");
  await page.keyboard.press("Escape");
  await app.button(/^etcd/).click();
  await expect(app.flags).toContainText("--initial-cluster=cp-7=https://192.0.2.7:2380");
});
