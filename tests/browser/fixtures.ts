import { test as base, expect, type Page } from "@playwright/test";
import { type Site, serve } from "./site";

export class Playground {
  constructor(readonly page: Page) {}

  get editor() {
    return this.page.getByRole("textbox", { name: "Configuration", exact: true });
  }

  get problems() {
    return this.page.getByRole("region", { name: "Problems" });
  }

  get flags() {
    return this.page.getByRole("region", { name: "Flags" });
  }

  /** Finds problems by their code, so that tests don't depend on the core's wording. */
  problem(code: string) {
    return this.problems.getByRole("listitem").filter({ has: this.button(`About ${code}`) });
  }

  button(name: string | RegExp) {
    return this.page.getByRole("button", { name, exact: true });
  }

  async open(url: string) {
    await this.page.goto(url);
    await expect(this.problems.locator(".badge").first()).toBeVisible();
  }

  async paste(text: string) {
    await this.editor.focus();
    await this.page.keyboard.press("ControlOrMeta+a");
    await this.editor.evaluate((element, pasted) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData("text/plain", pasted);
      element.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
    }, text);
  }

  async text() {
    return (await this.editor.locator(".cm-line").allTextContents()).join("\n");
  }

  get link() {
    return this.page.getByRole("textbox", { name: "Link" });
  }

  async share() {
    await this.button("Share").click();
    const link = await this.link.inputValue();
    await this.button("Copy link").click();
    await this.page.keyboard.press("Escape");
    return link;
  }

  async choose(menu: string, item: RegExp) {
    await this.page.locator("summary", { hasText: menu }).click();
    await this.page.getByRole("button", { name: item }).click();
  }

  clipboard() {
    return this.page.evaluate(() => navigator.clipboard.readText());
  }
}

export const test = base.extend<{ site: Site; app: Playground }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's dependencies from this pattern
  site: async ({}, use) => {
    const site = await serve();
    await use(site);
    site.close();
  },
  app: async ({ page, site }, use) => {
    const app = new Playground(page);
    await app.open(site.url);
    await use(app);
  },
});

export function kubeadm(body: string, apiVersion = "v1beta4") {
  return `apiVersion: kubeadm.k8s.io/${apiVersion}\nkind: ClusterConfiguration\nkubernetesVersion: v1.34.3\n${body}`;
}

export function encryption(keys: string[]) {
  const items = keys.map((name) => `      - {name: ${name}, secret: ${btoa(name.padEnd(32, "."))}}\n`);
  return `apiVersion: apiserver.config.k8s.io/v1
kind: EncryptionConfiguration
resources:
- resources: [secrets]
  providers:
  - aescbc:
      keys:
${items.join("")}`;
}

export { expect };
