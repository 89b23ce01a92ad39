import { expect, kubeadm, test } from "./fixtures";

const ARGS = "apiServer:\n  extraArgs:\n";

test("a repeated flag shows what takes effect", async ({ app }) => {
  await app.paste(kubeadm(`${ARGS}  - {name: v, value: "4"}\n  - {name: v, value: "10"}\n`));
  await expect(app.flags.locator(".effective")).toContainText("--v:");
  await expect(app.flags.locator(".effective li")).toHaveText("4");
});

test("a code explains itself with samples", async ({ app }) => {
  await app.paste(kubeadm(`${ARGS}  - {name: event-ttl, value: 7d}\n`));
  await app.problems.getByText("About invalid-flag-value").click();
  await expect(app.problems.locator("pre").last()).toContainText("24h");
});

test("flag names complete, and describe themselves on hover", async ({ app, page }) => {
  await app.paste(kubeadm(`${ARGS}  - name: `));
  await page.keyboard.type("event-t");
  await page.getByRole("option", { name: /^event-ttl/ }).click();
  await expect(app.flags).toContainText("--event-ttl=");
  await page.keyboard.insertText("\n    value: 2h");
  await expect(app.problems).toContainText("No problems");
  const line = app.editor.locator(".cm-line", { hasText: "event-ttl" });
  await line.hover({ position: { x: 110, y: 10 } });
  await expect(page.locator(".cm-tooltip-hover")).toContainText("default 1h0m0s");
});
