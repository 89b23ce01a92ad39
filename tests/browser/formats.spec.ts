import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, kubeadm, test } from "./fixtures";
import { ROOT } from "./inputs";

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

test("several files open as one set, in UTF-8 or UTF-16", async ({ app, page }) => {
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

test("the same file can be opened twice", async ({ app, page }) => {
  for (const level of [4, 5]) {
    await app.paste(`kube-proxy --v=${level}`);
    await expect(app.flags).toContainText(`--v=${level}`);
    const chooser = page.waitForEvent("filechooser");
    await app.button("Open").click();
    await (await chooser).setFiles(join(ROOT, "web/examples/static-pod.yaml"));
    await expect.poll(() => app.text()).toContain("kind: Pod");
  }
});

test("a dropped file replaces the text, and can be downloaded", async ({ app, page }) => {
  const text = 'resource "rancher2_cluster" "a" {\n  rke_config {}\n}';
  const dataTransfer = await page.evaluateHandle((content) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([content], "main.tf"));
    return transfer;
  }, text);
  await app.editor.dispatchEvent("drop", { dataTransfer });
  await expect(page.locator(".notice")).toContainText("Opened 1 file.");
  await expect(page.getByTitle("rancher2_cluster")).toBeVisible();
  expect(await app.text()).toBe(text);
  const downloading = page.waitForEvent("download");
  await app.button("Download").click();
  const download = await downloading;
  expect([download.suggestedFilename(), readFileSync(await download.path(), "utf8")]).toEqual([
    "cluster.tf",
    text,
  ]);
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
