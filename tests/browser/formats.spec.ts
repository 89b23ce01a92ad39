import { expect, kubeadm, test } from "./fixtures";

test("a cluster.yml shows the array behind the default", async ({ app }) => {
  await app.paste(`nodes: [{address: 192.0.2.10, user: rke, role: [controlplane, etcd, worker]}]
services:
  kube-api:
    extra_args_array:
      service-account-issuer: [https://new.example]
`);
  await expect(app.problems).toContainText("goes on signing");
  await expect(app.flags.locator(".effective")).toContainText("rke signs new tokens");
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

test("a fragment says what it was taken for, and can be read otherwise", async ({ app, page }) => {
  await app.paste('apiServer:\n  extraArgs:\n  - {name: v, value: "1"}\n  - {name: v, value: "1"}\n');
  await expect(app.problems).toContainText("ClusterConfiguration");
  await page.getByLabel("Read as").selectOption("cluster-api");
  await expect(app.problems).toContainText("stands twice");
});

test("several files open as one set, in any encoding", async ({ app, page }) => {
  const init =
    "\ufeffapiVersion: kubeadm.k8s.io/v1beta4\r\nkind: InitConfiguration\r\nlocalAPIEndpoint: {bindPort: 7443}";
  const chooser = page.waitForEvent("filechooser");
  await app.button("Open").click();
  await (await chooser).setFiles([
    { name: "init.yaml", mimeType: "text/plain", buffer: Buffer.from(init, "utf16le") },
    {
      name: "cluster.yaml",
      mimeType: "text/plain",
      buffer: Buffer.from(kubeadm("networking: {dnsDomain: corp}")),
    },
  ]);
  await expect(app.flags).toContainText("--secure-port=7443");
  await expect(app.flags).toContainText("kubernetes.default.svc.corp");
});
