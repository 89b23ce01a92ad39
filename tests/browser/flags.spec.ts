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
