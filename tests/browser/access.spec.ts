import { AxeBuilder } from "@axe-core/playwright";
import { expect, test } from "./fixtures";

for (const colorScheme of ["light", "dark"] as const) {
  test(`axe finds nothing serious in the ${colorScheme} theme`, async ({ app, page }) => {
    test.slow();
    await page.emulateMedia({ colorScheme });
    const serious = async () => {
      const { violations } = await new AxeBuilder({ page }).analyze();
      const found = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
      return found.flatMap(({ id, nodes }) => nodes.map(({ target }) => `${id}: ${target}`));
    };
    for (const opener of [/^Fix: /, /^Share$/]) {
      await expect(app.button(opener).first()).toBeEnabled();
      expect(await serious()).toEqual([]);
      await app.button(opener).first().click();
      expect(await serious()).toEqual([]);
      await page.keyboard.press("Escape");
    }
    for (const [example, shown] of [
      [/plain text/, ".chain"],
      [/manual edit/, ".result"],
    ] as const) {
      await app.choose("Examples", example);
      await expect(page.locator(shown)).toBeVisible();
      expect(await serious()).toEqual([]);
    }
  });
}

test("every example shows a mistake, and fits 360 px", async ({ page, app }) => {
  await page.setViewportSize({ width: 360, height: 700 });
  const examples = page.locator(".menu").first().locator(".menu-item");
  expect(await examples.count()).toBeGreaterThanOrEqual(12);
  for (const example of await examples.all()) {
    await page.locator("summary", { hasText: "Examples" }).click();
    await example.click();
    await expect(
      page.locator(".problem.error, .problem.warning, .compare .banner.error, .compare ins").first(),
    ).toBeAttached();
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(360);
  }
  await app.button("Undo").click();
  await expect.poll(() => app.text()).toContain("extra_args_array:");
});

test("the keyboard reaches past the editor, and moves a splitter", async ({ app, page }) => {
  await app.editor.focus();
  await page.keyboard.press("Tab");
  await page.keyboard.press("ArrowUp");
  await expect(page.getByRole("separator", { name: "Editor height" })).toHaveAttribute("aria-valuenow", "57");
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await expect(page.locator(".cm-activeLine")).toContainText("service-account-issuer");
});
