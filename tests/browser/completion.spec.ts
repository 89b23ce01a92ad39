import type { Page } from "@playwright/test";
import { expect, kubeadm, test } from "./fixtures";

const ARGS = "apiServer:\n  extraArgs:\n";

function option(page: Page, label: string) {
  return page.getByRole("listbox").getByRole("option", { name: new RegExp(`^${label}`) });
}

async function accept(page: Page, typed: string, label: string) {
  await page.keyboard.type(typed);
  await expect(page.getByRole("listbox").getByRole("option").first()).toContainText(label);
  await page.keyboard.press("Tab");
}

test("flag names complete, and describe themselves on hover", async ({ app, page }) => {
  await app.paste(kubeadm(`${ARGS}  - name: `));
  await page.keyboard.type("event-t");
  await option(page, "event-ttl").click();
  await page.keyboard.type("2h");
  await expect(app.flags).toContainText("--event-ttl=2h");
  await expect(app.problems).toContainText("No problems");
  const line = app.editor.locator(".cm-line", { hasText: "event-ttl" });
  await line.hover({ position: { x: 110, y: 10 } });
  await expect(page.locator(".cm-tooltip-hover")).toContainText("default 1h0m0s");
});

test("Tab and Enter write a valid list of flags", async ({ app, page }) => {
  await app.paste(kubeadm(""));
  await accept(page, "apiSer", "apiServer");
  await page.keyboard.press("Enter");
  await accept(page, "extraAr", "extraArgs");
  await page.keyboard.press("Enter");
  await accept(page, "profil", "profiling");
  await accept(page, "f", "false");
  await page.keyboard.press("Enter");
  await accept(page, "feature-g", "feature-gates");
  await accept(page, "ImageVol", "ImageVolume");
  await accept(page, "t", "true");
  const pair = (name: string, value: string) => `    - name: ${name}\n      value: "${value}"`;
  const pairs = `${pair("profiling", "false")}\n${pair("feature-gates", "ImageVolume=true")}`;
  expect(await app.text()).toBe(kubeadm(ARGS + pairs));
  await expect(app.problems).toContainText("No problems");
});

test("the whole word is replaced, also after an emoji", async ({ app, page }) => {
  const line = (name: string) => kubeadm(`${ARGS}  - {value: "😀", name: ${name}}`);
  await app.paste(line("audit-log-maxage"));
  for (const _ of "age}") await page.keyboard.press("ArrowLeft");
  await accept(page, "si", "audit-log-maxsize");
  expect(await app.text()).toBe(line("audit-log-maxsize"));
});

test("Enter accepts only an offer that is selected", async ({ app, page }) => {
  await app.paste(kubeadm(`${ARGS}  - name: `));
  await page.keyboard.type("v");
  await expect(option(page, "vmodule")).toBeVisible();
  await page.keyboard.press("Enter");
  await page.keyboard.type("val");
  await expect(option(page, "value")).toBeVisible();
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  expect(await app.text()).toBe(kubeadm(`${ARGS}  - name: v\n    value: ""`));
});

test("Enter indents in YAML and in HCL", async ({ app, page }) => {
  for (const [line, indent] of [
    ["  key: # why", 4],
    ["  key: 'a #:'", 2],
    ["  - name: x", 4],
    ["  - aescbc:", 6],
    ["  - --flag=a:b", 2],
    ["  - {name: x}", 2],
    ["  - |", 4],
    ["  content: |-", 4],
    ["  services {", 4],
    ['  name = "a"', 2],
  ] as const) {
    await app.paste(line);
    await page.keyboard.press("Enter");
    expect(await app.text()).toBe(`${line}\n${" ".repeat(indent)}`);
  }
  await app.paste("  services {}");
  await page.keyboard.press("ArrowLeft");
  await page.keyboard.press("Enter");
  expect(await app.text()).toBe("  services {\n    \n  }");
});

test("Tab leaves the editor when no list is open", async ({ app, page }) => {
  await app.paste(kubeadm(""));
  await page.keyboard.press("Tab");
  await expect(app.editor).not.toBeFocused();
  expect(await app.text()).toBe(kubeadm(""));
});

test("a name that is typed in front of another keeps it", async ({ app, page }) => {
  const line = (value: string) => kubeadm(`${ARGS}  - name: authorization-mode\n    value: ${value}`);
  await app.paste(line("RBAC"));
  for (const _ of "RBAC") await page.keyboard.press("ArrowLeft");
  await page.keyboard.press("Control+Space");
  await expect(option(page, "Webhook")).toBeVisible();
  await page.keyboard.type("No");
  await expect(page.getByRole("listbox").getByRole("option")).toHaveText(["Node"]);
  await page.keyboard.press("Tab");
  expect(await app.text()).toBe(line("Node,RBAC"));
});

test("typing replaces a placeholder, and Enter keeps it", async ({ app, page }) => {
  const start = 'resource "rancher2_cluster" "a" {\n rke_config {\n  services {\n   kube_api {\n    ';
  await app.paste(start);
  await accept(page, "always", "always_pull_images");
  await page.keyboard.type("true");
  expect(await app.text()).toBe(`${start}always_pull_images = true`);
  await app.paste(start);
  await accept(page, "always", "always_pull_images");
  await page.keyboard.press("Enter");
  expect(await app.text()).toBe(`${start}always_pull_images = false\n    `);
});

test("a closing quote or bracket is not written twice", async ({ app, page }) => {
  const start = kubeadm(`${ARGS}    `, "v1beta3");
  await app.paste(start);
  await accept(page, "audit-log-pa", "audit-log-path");
  await page.keyboard.type('/var/log/a"\n');
  expect(await app.text()).toBe(`${start}audit-log-path: "/var/log/a"\n    `);
  for (const [before, after, typed, expected] of [
    ['a: [{b: "', '"}]', 'c"}]', 'a: [{b: "c"}]'],
    ['a: "', '"', '\\"b\\""', 'a: "\\"b\\""'],
    ["a: [", '"b"]', '"', 'a: [""b"]'],
    ["a: [", "]", "[b]", "a: [[b]]"],
    ['a: "\\"', '"', "\n", 'a: "\\""\n'],
    ['a: "b', '" # why', "\n", 'a: "b" # why\n'],
    ['"a": "b', '",', "\n", '"a": "b",\n'],
  ] as const) {
    await app.paste(before + after);
    for (const _ of after) await page.keyboard.press("ArrowLeft");
    await page.keyboard.type(typed);
    expect(await app.text()).toBe(expected);
  }
});

test("offers that match equally well keep the core's order", async ({ app, page }) => {
  for (const typed of ["C", "Clu", "ClusterC"]) {
    await app.paste("# new\n");
    await accept(page, typed, "ClusterConfiguration");
    expect(await app.text()).toContain("kind: ClusterConfiguration");
  }
});
