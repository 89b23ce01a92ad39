import { AxeBuilder } from "@axe-core/playwright";
import type { Locator } from "@playwright/test";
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
    for (const opener of [/^Fix: /, /^Share$/, /^Help$/]) {
      await expect(app.button(opener).first()).toBeEnabled();
      expect(await serious()).toEqual([]);
      await app.button(opener).first().click();
      expect(await serious()).toEqual([]);
      await page.keyboard.press("Escape");
    }
    for (const [example, shown] of [
      [/plain text/, ".chain"],
      [/manual edit/, ".result"],
      [/overrides a flag/, ".effective"],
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

test("the keyboard alone adds, renames, switches, removes and restores files @firefox", async ({
  app,
  page,
}) => {
  const { keyboard } = page;
  const reach = async (target: Locator, key = "Tab") => {
    for (let presses = 0; !(await target.evaluate((own) => own === document.activeElement)); presses++) {
      expect(presses).toBeLessThan(40);
      await keyboard.press(key);
    }
  };
  await reach(app.button("New file"));
  await keyboard.press("Enter");
  await expect(app.editor).toBeFocused();
  await keyboard.insertText("kube-proxy --v=3");
  await reach(app.tab("untitled"), "Shift+Tab");
  await keyboard.press("F2");
  await expect(page.getByLabel("File name")).toBeFocused();
  await keyboard.type("ps.txt");
  await keyboard.press("Enter");
  await expect(app.tab("ps.txt")).toBeFocused();
  await keyboard.press("ArrowLeft");
  await expect(app.tab("example.yaml")).toBeFocused();
  await keyboard.press("ArrowRight");
  await expect(app.tab("ps.txt")).toBeFocused();
  await keyboard.press("Delete");
  await expect(app.tabs).toHaveText(["example.yaml"]);
  await expect(app.editor).toBeFocused();
  await keyboard.press("ControlOrMeta+z");
  await app.expectText("kube-proxy --v=3");
});
