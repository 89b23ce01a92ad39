import { expect, Playground, test } from "./fixtures";

test("after one visit a reload works offline", async ({ app, page, site, context }) => {
  await page.waitForFunction(() => navigator.serviceWorker.controller);
  site.close();
  await context.setOffline(true);
  await page.reload();
  await app.paste("kube-scheduler --v=5");
  await expect(app.flags).toContainText("--v=5");
});

test("a new release is picked up whole, and kept for offline use", async ({ app, page, site }) => {
  await page.waitForFunction(() => navigator.serviceWorker.controller);
  site.release = "next";
  const loaded: string[] = [];
  page.on("request", (request) => loaded.push(request.url()));
  await page.reload();
  await expect(app.problem("duplicate-key")).toBeVisible();
  await page.evaluate(async () => {
    const registration = await (await navigator.serviceWorker.ready).update();
    while (registration.installing || registration.waiting)
      await new Promise((later) => setTimeout(later, 50));
  });
  site.close();
  await page.reload();
  await expect(app.problem("duplicate-key")).toBeVisible();
  expect(loaded.length).toBeGreaterThan(6);
  expect(loaded.filter((url) => url !== site.url && !/\/next\.|service-worker/.test(url))).toEqual([]);
});

test("no request leaves the origin, and the policy would stop one", async ({ page, site, context }) => {
  const [asked, errors]: [string[], string[]] = [[], []];
  context.on("request", (request) => asked.push(request.url()));
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  const app = new Playground(page);
  await app.open(site.url);
  await app.choose("Examples", /Terraform/);
  await app.share();
  expect(asked.filter((url) => !url.startsWith(site.url) && !url.startsWith("data:"))).toEqual([]);
  expect(errors).toEqual([]);
  const sameServerOtherOrigin = site.url.replace("127.0.0.1", "localhost");
  await expect(
    page.evaluate((url) => fetch(url, { mode: "no-cors" }), sameServerOtherOrigin),
  ).rejects.toThrow();
  await expect.poll(() => errors.join()).toContain("connect-src");
});

for (const [failure, code, words] of [
  ["crashes", "throw new Error()", "crashed"],
  ["hangs", "for(;;);", "took too long"],
] as const) {
  test(`if the core ${failure}, the page says so and recovers`, async ({ page, site }) => {
    const trap = `addEventListener("message",(e)=>{if(String(e.data).includes("TRAP")){e.stopImmediatePropagation();${code}}});`;
    site.rewrite = (name, body) => (name.startsWith("worker") ? trap + body : body);
    const app = new Playground(page);
    await app.open(site.url);
    await app.paste("kube-scheduler --TRAP");
    await expect(app.problems).toContainText(words, { timeout: 15_000 });
    expect(await app.text()).toBe("kube-scheduler --TRAP");
    await app.paste("kube-scheduler --v=3");
    await expect(app.flags).toContainText("--v=3", { timeout: 15_000 });
  });
}
