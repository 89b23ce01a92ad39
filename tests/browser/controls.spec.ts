// Every control shows the state that the result came from.

import { encryption, expect, kubeadm, test } from "./fixtures";

const RKE = `nodes:
- {address: 192.0.2.10, user: rke, role: [controlplane]}
- {address: 192.0.2.11, user: rke, role: [etcd]}
- {address: 192.0.2.12, user: rke, role: [worker]}
services:
  kube-api:
    extra_args:
      event-ttl: 2h
`;
const SCHEDULER = kubeadm('scheduler:\n  extraArgs:\n  - {name: v, value: "2"}\n');

test("the node picker names each node, and follows the flags that are shown @firefox", async ({ app }) => {
  await app.paste(RKE);
  await expect(app.node.locator("option")).toHaveText([
    /^Control plane.*\.10$/,
    /^etcd.*\.11$/,
    /^Worker.*\.12$/,
  ]);
  for (const index of [2, 0, 2]) await app.node.selectOption({ index });
  await expect(app.flags).toContainText("192.0.2.12");
  await app.editor.getByText("event-ttl").click();
  await expect(app.component).toContainText("apiserver");
  await expect(app.node.locator("option:checked")).toHaveText(/^Control plane/);
});

test("a new version keeps the node and the component, and Open keeps the version", async ({ app }) => {
  await app.paste(RKE);
  await app.editor.getByText("event-ttl").click();
  await app.node.selectOption({ index: 2 });
  await app.button(/^proxy/).click();
  await app.version.selectOption("1.30.3");
  await app.checked();
  await expect(app.node.locator("option:checked")).toHaveText(/^Worker/);
  await expect(app.component).toContainText("proxy");
  await app.openFiles({ "ps.txt": "kubelet --v=2" });
  await expect(app.version).toHaveValue("1.30.3");
});

test("an example shows its own settings, and pasted text gets none of them", async ({ app, page }) => {
  await app.paste(kubeadm(`clusterName: \${NAME}\n`));
  await app.version.selectOption("1.33.4");
  await app.menu("Variables").click();
  await page.getByLabel("NAME", { exact: true }).fill("prod");
  await app.menu("Node").click();
  await page.getByLabel("IP address").fill("192.0.2.7");

  await app.choose("Examples", /plain text/);
  await expect(app.version).toHaveValue("1.30.3");
  await expect(page.getByLabel("IP address")).toHaveValue("");
  await expect(app.menu("Variables")).toHaveCount(0);
  await app.paste(kubeadm(""));
  await expect(app.version.locator("option:checked")).toHaveText("1.34.3 (from line 3)");
  await expect(page.locator(".example")).toHaveCount(0);

  await app.choose("Examples", /^kind:/);
  await page.getByLabel("kind version").selectOption("0.31.0");
  await app.paste(kubeadm(""));
  await expect(page.getByLabel("kind version")).toHaveCount(0);
});

test("a node IP that is no address is marked, and not used", async ({ app, page }) => {
  await app.paste(kubeadm(""));
  await app.menu("Node").click();
  await page.getByLabel("IP address").fill("banana");
  await expect(app.menu("Node")).toHaveText("Node: invalid IP");
  await app.checked();
  await expect(app.flags).toContainText("--advertise-address=<node-ip>");
  await page.getByLabel("IP address").fill("2001:db8::7");
  await expect(app.flags).toContainText("--advertise-address=2001:db8::7");
});

test("a stale result is marked, also on Copy, and never stands under another version @firefox", async ({
  app,
  page,
}) => {
  await app.paste(SCHEDULER);
  await expect(app.flags).toContainText("--v=2");
  await page.keyboard.type("[");
  await expect(app.flags).toContainText(/Out of date.*--v=2.*Out of date/s);
  await expect(app.problems).not.toContainText("Not checked: 0");
  await expect(app.button("Copy as shell, out of date")).toBeVisible();
  await expect(page.getByRole("group", { name: "Releases" }).getByRole("button")).toHaveCount(0);
  await page.keyboard.press("Backspace");
  await expect(app.flags).not.toContainText("Out of date");

  await page.keyboard.type("[");
  await app.version.selectOption("1.31.4");
  await expect(app.flags).toContainText("can't be read");
  await expect(app.flags).not.toContainText("--v=2");
});

test("another kind of document drops the old result", async ({ app }) => {
  for (const end of ["", "spec: ["]) {
    await app.paste(encryption(["old"]));
    await expect(app.flags).toContainText("aescbc old");
    await app.paste(`apiVersion: v1\nkind: Service\n${end}`);
    await expect(app.flags).not.toContainText("aescbc old");
  }
});

test("a slow result is announced as out of date", async ({ app, page, site }) => {
  const delay =
    'addEventListener("message",(e)=>{const t=Date.now();while(String(e.data).includes("v=9")&&Date.now()-t<2000);});';
  site.rewrite = (name, body) => (name.startsWith("worker") ? delay + body : body);
  await page.evaluate(async () => {
    await navigator.serviceWorker.ready;
    for (const name of await caches.keys()) await caches.delete(name);
  });
  await page.reload();
  await app.checked();
  await app.paste("kube-proxy --v=9");
  await expect(page.getByText("What you see is out of date")).toBeVisible();
  await expect(app.flags).toContainText("--v=9");
  await expect(page.getByText("What you see is out of date")).toBeHidden();
});

test("an issuer signs if it is the only one, but not if a repeat stops the server", async ({ app }) => {
  await app.paste(kubeadm(""));
  const issuers = app.flags.locator(".flag", { hasText: "--service-account-issuer" });
  await expect(issuers).toHaveCount(1);
  await expect(issuers).not.toContainText("accepted");
  await app.choose("Examples", /default issuer repeated/);
  await expect(app.flags).toContainText(/start/);
  await expect(app.flags).not.toContainText("signs");
});
