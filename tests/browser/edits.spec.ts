import { encryption, expect, kubeadm, test } from "./fixtures";

test("a fix is previewed, applied and undone", async ({ app, page }) => {
  const before = await app.text();
  await app
    .problem("duplicate-key")
    .getByRole("button", { name: /^Fix: / })
    .click();
  const dialog = page.getByRole("dialog");
  await expect(dialog).toContainText("This changes the flags");
  await expect(dialog.locator("ins", { hasText: "op: add" })).toBeVisible();
  await app.button("Apply").click();
  await expect(app.problems).toContainText("No problems");
  await expect(app.flags.locator(".effective")).toContainText("https://oidc.prod.example.com");
  await expect(app.editor).toBeFocused();
  await page.keyboard.press("ControlOrMeta+z");
  await expect(app.problem("duplicate-key")).toBeVisible();
  expect(await app.text()).toBe(before);
});

test("a conversion is applied in place, and a snippet is only shown", async ({ app, page }) => {
  await app.paste(kubeadm('scheduler:\n  extraArgs:\n    v: "2" # loud\n', "v1beta3"));
  await app.choose("Convert", /v1beta4/);
  await app.button("Apply").click();
  await expect.poll(() => app.text()).toContain('- name: v\n      value: "2" # loud');
  await app.choose("Convert", /Terraform/);
  await expect(page.getByRole("dialog")).toContainText('"v" = "2"');
  await expect(app.button("Apply")).toHaveCount(0);
});

test("one config on two versions", async ({ app, page }) => {
  await app.choose("Examples", /the wrong issuer signs/);
  await app.button("Compare").click();
  await page.getByLabel("Version to compare with").selectOption("1.34");
  await expect(page.getByRole("region", { name: "Comparison" }).locator(".banner").first()).toContainText(
    "https://oidc.prod.example.com",
  );
});

for (const [kind, first, second, words] of [
  [
    "two configurations",
    kubeadm(""),
    kubeadm("clusterName: b\noops: 1"),
    /New problems.*oops.*\+ --cluster-name=b/,
  ],
  ["a running command", kubeadm(""), "kube-scheduler --v=4", /manual edits.*name: v\s+value: "4"/s],
  ["a key rotation", encryption(["old"]), encryption(["new", "old"]), /Risks.*new/s],
] as const) {
  test(`comparing with ${kind}`, async ({ app, page }) => {
    await app.paste(first);
    await app.button("Compare").click();
    await app.paste(second, app.secondEditor);
    await expect(page.getByRole("group", { name: "What changes" })).toContainText(words);
  });
}

test("the second side is an editor with its own problems, and closing keeps it @firefox", async ({
  app,
  page,
}) => {
  const second = kubeadm("clustername: a\noops: 1\n");
  await app.paste(kubeadm("clustername: a\n"));
  await app.button("Compare").click();
  await app.paste(second, app.secondEditor);
  await expect(page.getByRole("group", { name: "New config" })).toContainText("2 errors");
  await expect(app.secondEditor.locator(".cm-lintRange-error")).toHaveText(["clustername", "oops"]);
  const changes = page.getByRole("group", { name: "What changes" });
  await expect(changes).toContainText(/New problems.*oops.*both configs have.*clustername/s);
  await changes.getByRole("button", { name: /oops/ }).click();
  await expect(app.secondEditor).toBeFocused();
  await expect(app.secondEditor.locator(".cm-activeLine")).toHaveText("oops: 1");

  await app.button("Back to flags").click();
  await page.reload();
  await app.button("Compare").click();
  await app.expectText(second, app.secondEditor);
});
