import { readFileSync } from "node:fs";
import { deflateSync } from "node:zlib";
import { test as base, type Download, expect, type Page } from "@playwright/test";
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
    await this.checked();
  }

  get secondEditor() {
    return this.page.getByRole("textbox", { name: "Config to compare with" });
  }

  get tabs() {
    return this.page.getByRole("tab");
  }

  get notices() {
    return this.page.locator(".notice");
  }

  get version() {
    return this.page.getByLabel("Kubernetes", { exact: true });
  }

  get node() {
    return this.page.getByRole("combobox", { name: "Node" });
  }

  /** The component whose tab is pressed. */
  get component() {
    return this.page.getByRole("group", { name: "Component" }).getByRole("button", { pressed: true });
  }

  tab(name: string) {
    return this.page.getByRole("tab", { name, exact: true });
  }

  /** Waits until the flags and the problems are for the current text and options. */
  async checked() {
    await expect(this.page.locator(".checking")).toHaveAttribute("data-checking", "false");
  }

  async openFiles(files: Record<string, string | Buffer>) {
    const chooser = this.page.waitForEvent("filechooser");
    await this.button("Open").click();
    await (await chooser).setFiles(
      Object.entries(files).map(([name, content]) => ({
        name,
        mimeType: "application/octet-stream",
        buffer: typeof content === "string" ? Buffer.from(content) : content,
      })),
    );
    await expect(this.notices.first()).toContainText(/opened/i);
  }

  async drop(name: string, content: string, editor = this.editor) {
    const dataTransfer = await this.page.evaluateHandle(
      (file) => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([file.content], file.name));
        return transfer;
      },
      { name, content },
    );
    await editor.dispatchEvent("drop", { dataTransfer });
  }

  async download(button = "Download", count = 1) {
    const files: Record<string, Buffer> = {};
    const save = async (download: Download) => {
      files[download.suggestedFilename()] = readFileSync(await download.path());
    };
    this.page.on("download", save);
    await this.button(button).click();
    await expect.poll(() => Object.keys(files)).toHaveLength(count);
    this.page.off("download", save);
    return files;
  }

  async paste(text: string, editor = this.editor) {
    await editor.focus();
    await this.page.keyboard.press("ControlOrMeta+a");
    await this.insert(text, editor);
  }

  /** Pastes at the cursor. */
  async insert(text: string, editor = this.editor) {
    await editor.evaluate((element, pasted) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData("text/plain", pasted);
      // Firefox empties the data of a ClipboardEvent that a script makes.
      element.dispatchEvent(
        Object.assign(new Event("paste", { bubbles: true, cancelable: true }), { clipboardData }),
      );
    }, text);
  }

  async text(editor = this.editor) {
    if (await editor.locator(".cm-placeholder").count()) return "";
    return (await editor.locator(".cm-line").allTextContents()).join("\n");
  }

  async expectText(text: string, editor = this.editor) {
    await expect.poll(() => this.text(editor)).toBe(text);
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

  menu(label: string) {
    return this.page.locator(".menu > summary", { hasText: label });
  }

  async choose(menu: string, item: RegExp) {
    await this.menu(menu).click();
    await this.page.locator(".menu[open]").getByRole("button", { name: item }).click();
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

export const INIT_WITH_PATCHES = `apiVersion: kubeadm.k8s.io/v1beta4
kind: InitConfiguration
patches: {directory: /etc/kubernetes/patches}
`;

export function patch(arg: string) {
  return `- op: add\n  path: /spec/containers/0/command/-\n  value: ${arg}\n`;
}

/** A link of the first format. */
export function linkTo(site: Site, text: string) {
  return `${site.url}#v1.${deflateSync(JSON.stringify({ text })).toString("base64url")}`;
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
