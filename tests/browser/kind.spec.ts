import { expect, test } from "./fixtures";

const CLUSTER = `kind: Cluster
apiVersion: kind.x-k8s.io/v1alpha4
nodes:
- image: kindest/node:v1.36.1
kubeadmConfigPatches:
- |
  apiVersion: kubeadm.k8s.io/v1beta4
  kind: ClusterConfiguration
  apiServer:
    extraArgs:
    - {name: event-ttl, value: 4h}
`;

test("the kind version decides whether a patch matches, and is kept in a link", async ({ app, page }) => {
  const picker = page.getByLabel("kind version");
  await expect(picker).toHaveCount(0);
  await app.paste(CLUSTER);
  await expect(app.flags).toContainText("--event-ttl=4h");

  await picker.selectOption("0.31.0");
  await expect(app.problem("ignored-field")).toHaveCount(1);
  await expect(app.flags).not.toContainText("--event-ttl=4h");

  const link = await app.share();
  await page.evaluate(() => localStorage.clear());
  await page.goto("about:blank");
  await app.open(link);
  await expect(picker).toHaveValue("0.31.0");
  await expect(app.problem("ignored-field")).toHaveCount(1);
});

test("the kind example shows the lost gate and the unused patch", async ({ app }) => {
  await app.choose("Examples", /^kind:/);
  await expect(app.problem("flag-overridden")).toHaveCount(1);
  await expect(app.problem("ignored-field")).toHaveCount(1);
  await expect(app.flags).toContainText("--feature-gates=MutatingAdmissionPolicy=true");
});
