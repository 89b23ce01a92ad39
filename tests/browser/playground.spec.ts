import { execFileSync } from "node:child_process";
import { expect, kubeadm, test } from "./fixtures";

const SCHEDULER = kubeadm(`scheduler:
  extraArgs:
  - name: v
    value: "2"
  - name: contention-profiling
    value: "false"
`);

test("typing updates problems, marks and flags @firefox", async ({ app, page }) => {
  await app.paste(kubeadm(""));
  await expect(app.problems).toContainText("No problems");
  await page.keyboard.type("clustername: prod");
  await expect(app.editor.locator(".cm-lintRange-error")).toHaveText("clustername");
  await app.editor.locator(".cm-lintRange-error").hover();
  await expect(page.locator(".cm-tooltip-lint")).toContainText("clusterName");
  await page.keyboard.press("Shift+Home");
  await page.keyboard.type("clusterName: prod");
  await expect(app.editor.locator(".cm-lintRange-error")).toHaveCount(0);
  await app.button(/controller-manager/).click();
  await expect(app.flags).toContainText("--cluster-name=prod");
});

test("a mark stays on its word after wide characters", async ({ app }) => {
  await app.paste(kubeadm('dns: {imageTag: "😀é", oops: 1}\n'));
  await expect(app.editor.locator(".cm-lintRange-error")).toHaveText("oops");
});

test("the order follows the release", async ({ app, page }) => {
  await app.paste(SCHEDULER);
  const names = app.flags.locator(".name");
  await expect(names.nth(3)).toHaveText("--contention-profiling");
  await expect(page.getByLabel("Kubernetes").locator("option:checked")).toHaveText("1.34.3 (from line 3)");
  await page.getByLabel("Kubernetes").selectOption("1.34");
  await expect(app.flags.locator(".mine .name")).toHaveText(["--v", "--contention-profiling"]);
});

test("problems and flags go to their line, and the cursor highlights its flag", async ({ app, page }) => {
  await app.problem("duplicate-key").getByRole("button").first().click();
  await expect(page.locator(".cm-activeLine")).toContainText("kubernetes.default.svc");
  await expect(app.editor).toBeFocused();
  await app.flags.getByRole("button", { name: /--profiling/ }).click();
  await expect(page.locator(".cm-activeLine")).toContainText("profiling");
  await page.keyboard.press("ArrowUp");
  await expect(app.flags.locator(".current")).toContainText("kubernetes.default.svc");
});

test("flags copy as lines, shell and JSON", async ({ app }) => {
  await app.paste(kubeadm(`scheduler:\n  extraArgs:\n  - {name: master, value: "it's $(x) y"}\n`));
  await expect(app.flags).toContainText("--master");
  await app.button("Copy as shell").click();
  await expect.poll(() => app.clipboard()).toMatch(/^kube-scheduler \\\n/);
  const printArgs = (await app.clipboard()).replace("kube-scheduler", "printf '[%s]'");
  expect(execFileSync("sh", ["-c", printArgs], { encoding: "utf8" })).toContain("[--master=it's $(x) y]");
  await app.button("Copy as JSON").click();
  await expect.poll(() => app.clipboard()).toContain(`,"--master=it's $(x) y"]`);
  await app.button("Copy as lines").click();
  await expect.poll(() => app.clipboard()).toContain("\n--master=it's $(x) y");
});

test("other kinds are counted", async ({ app, page }) => {
  await app.paste("apiVersion: v1\nkind: Service\n");
  await expect(page.getByText("1 skipped")).toBeVisible();
  await expect(app.problem("nothing-recognised")).toBeVisible();
});

test("what was not checked is counted and listed", async ({ app }) => {
  await app.paste(
    kubeadm("apiServer:\n  extraArgs:\n  - {name: token-auth-file, value: /etc/kubernetes/pki/t}\n"),
  );
  await expect(app.problems.getByText("Not checked: 1")).toBeVisible();
  await expect(app.problems.getByRole("listitem")).toHaveText(/line 6: .*--token-auth-file/);
  await app.paste(kubeadm(""));
  await expect(app.problems.locator(".badge")).toHaveText(["No problems", "Not checked: 0"]);
});
