import { expect, kubeadm, test } from "./fixtures";

test("the first screen says what the page is, and shows both issuers @firefox", async ({ app, page }) => {
  await page.setViewportSize({ width: 1440, height: 860 });
  const issuers = [app.flags.locator(".dropped"), app.flags.locator(".flag", { hasText: "signs tokens" })];
  const words = [
    /errors and exact flags.*stays in your browser/,
    /^Example\./,
    /Paste your own kubeadm/,
    /Not checked: 0/,
  ];
  for (const shown of [...issuers, ...words.map((text) => page.getByText(text).first())]) {
    await expect(shown).toBeInViewport({ ratio: 1 });
  }
  expect(await page.evaluate(() => document.documentElement.scrollHeight)).toBe(860);

  await page.setViewportSize({ width: 375, height: 812 });
  for (const issuer of issuers) await expect(issuer).toBeInViewport({ ratio: 0.5 });
});

test("a config that is pasted into the example replaces it, but a line doesn't", async ({ app, page }) => {
  const example = await app.text();
  await app.editor.getByText("profiling").click();
  await app.insert(kubeadm(""));
  await app.expectText(kubeadm(""));
  await page.keyboard.press("ControlOrMeta+z");
  await app.expectText(example);
  await app.editor.press("ControlOrMeta+End");
  await app.insert("# a note");
  await app.expectText(`${example}# a note`);
});

test("a new tab says that the example is checked with it, and can take it out", async ({ app }) => {
  await app.button("New file").click();
  await app.paste(kubeadm(""));
  await app.button("Take the example out").click();
  await app.expectText(kubeadm(""));
  await expect(app.problems).toContainText("No problems");
});

test("defaults are folded in place, and open one run or all at once", async ({ app }) => {
  const port = app.flags.getByText("--secure-port");
  await expect(port).toBeHidden();
  await app.flags.getByText("26 defaults").click();
  await expect(port).toBeVisible();
  await app.flags.getByText("26 defaults").click();
  await app.flags.getByLabel("Fold defaults").uncheck();
  await expect(port).toBeVisible();
});

test("the row of releases shows where the config breaks, and chooses one", async ({ app, page }) => {
  await app.choose("Examples", /what breaks on upgrade/);
  const releases = page.getByRole("group", { name: "Releases" });
  await expect(releases.getByRole("button", { pressed: true })).toHaveAccessibleName(
    /^1\.3\d\.\d+: no errors/,
  );
  await releases.getByRole("button", { name: "1.36: 2 errors" }).click();
  await expect(app.version).toHaveValue("1.36");
  await expect(app.problems).toContainText("2 errors");
  await expect(releases.getByRole("button", { pressed: true })).toHaveText(/1\.36/);
});

test("Help opens, no menu shows a backtick, and Start empty clears the example", async ({ app, page }) => {
  await app.button("Help").click();
  await expect(page.getByRole("dialog")).toContainText("What to paste");
  expect(await page.locator("#app").textContent()).not.toContain("`");
  await page.keyboard.press("Escape");
  await app.button("Start empty").click();
  await app.expectText("");
  await expect(app.editor).toBeFocused();
  await expect(app.flags).toContainText("Paste a kubeadm");
});
