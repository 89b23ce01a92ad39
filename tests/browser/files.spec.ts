import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, INIT_WITH_PATCHES, kubeadm, Playground, patch, test } from "./fixtures";
import { ROOT } from "./inputs";

const PATCH = "kube-apiserver0+json.yaml";
const CONFIG = `${INIT_WITH_PATCHES}---\n${kubeadm("")}`;

test("files together give the CLI's result @firefox", async ({ app }, info) => {
  const files = {
    "kubeadm.yaml": CONFIG,
    [PATCH]: patch("--event-ttl=7d"),
    "ps.txt": "root 1 0.0 kube-proxy --v=loud\n",
    "README.md": "# Notes\n\nRun this:\n\n```sh\nkubelet --max-pod=3\n```\n",
  };
  for (const [name, text] of Object.entries(files)) writeFileSync(info.outputPath(name), text);
  const args = ["render", "--together", "--format=json", ...Object.keys(files)];
  const cli = spawnSync(join(ROOT, "target/debug/kubeargs"), args, { cwd: info.outputDir, encoding: "utf8" });
  const { diagnostics, commands } = JSON.parse(cli.stdout);
  const errors = diagnostics.filter(({ severity }) => severity === "error");
  expect(errors.map(({ file }) => file).sort()).toEqual(["README.md", PATCH, "ps.txt"]);

  await app.openFiles(files);
  await expect(app.tabs).toHaveText(Object.keys(files));
  await app.checked();
  const places = await app.problems.locator(".place").allTextContents();
  expect(places.sort()).toEqual(
    diagnostics.map(({ file, line, column }) => `${file}:${line}:${column}`).sort(),
  );
  await expect(app.flags.locator(".flag:not(.dropped) .arg")).toHaveText(commands[0].args);
});

test("a problem and a flag lead to their file and line, and marks stay in their file @firefox", async ({
  app,
}) => {
  await app.openFiles({ "kubeadm.yaml": `${CONFIG}oops: 1\n`, [PATCH]: patch("--event-ttl=7d") });
  const marks = app.editor.locator(".cm-lintRange-error");
  await expect(marks).toHaveText(["oops"]);
  await app.flags.getByRole("button", { name: /--event-ttl.*kube-apiserver0\+json.yaml:3/ }).click();
  await expect(app.tab(PATCH)).toHaveAttribute("aria-selected", "true");
  await expect(app.editor.locator(".cm-activeLine")).toContainText("--event-ttl=7d");
  await expect(marks).toHaveText([/7d/]);
  await app
    .problem("unknown-field")
    .getByRole("button", { name: /kubeadm.yaml:8:1/ })
    .click();
  await expect(app.editor.locator(".cm-activeLine")).toHaveText("oops: 1");
});

test("a new tab becomes a patch by its name, and each tab has its own undo", async ({ app, page }) => {
  const rename = async (from: string, to: string) => {
    await app.button(`Rename ${from}`).click();
    await page.getByLabel("File name").fill(to);
    await page.getByLabel("File name").press("Enter");
  };
  await app.paste(CONFIG);
  await app.button("New file").click();
  await app.paste(patch("--event-ttl=2h"));
  await rename("untitled-2", "untitled");
  await expect(app.notices).toContainText("already open");
  await rename("untitled-2", PATCH);
  await expect(app.tabs).toHaveText(["untitled", PATCH]);
  await expect(app.flags).toContainText("--event-ttl=2h");

  await app.tab("untitled").click();
  await app.tab(PATCH).click();
  await app.editor.press("ControlOrMeta+z");
  await app.expectText("");
  await app.tab("untitled").click();
  await app.expectText(CONFIG);
});

test("a fix that needs a patch file makes its tab, and Undo takes it away @firefox", async ({ app }) => {
  await app.choose("Examples", /the wrong issuer signs/);
  await app.button(/^Fix: /).click();
  await app.button("Apply").click();
  await expect(app.tabs).toHaveText(["example.yaml", /^kube-apiserver.*\+json\.yaml$/]);
  await expect(app.problems).toContainText("No problems");
  await expect(app.flags.getByRole("listitem").filter({ hasText: "signs" })).toContainText("oidc.prod");
  await expect(app.editor).toBeFocused();
  await app.editor.press("ControlOrMeta+z");
  await expect(app.tabs).toHaveText(["example.yaml"]);
  await expect(app.editor).not.toContainText("patches");
});

test("a fix applies to its own file, whichever is shown", async ({ app }) => {
  await app.openFiles({
    "init.yaml": INIT_WITH_PATCHES,
    "b.yaml": kubeadm("clustername: a\n").replaceAll("\n", "\r\n"),
  });
  await app.button(/^Fix: /).click();
  await app.button("Apply").click();
  await app.expectText(kubeadm("clusterName: a\n"));
  expect(String((await app.download())["b.yaml"])).toBe(kubeadm("clusterName: a\n").replaceAll("\n", "\r\n"));
});

// Not in Firefox, whose downloads Playwright doesn't see.
test("each file comes back under its name, byte for byte", async ({ app, page }) => {
  const files = {
    "init.yaml": Buffer.from(`\ufeff${INIT_WITH_PATCHES}localAPIEndpoint: {bindPort: 7443}\r\n`, "utf16le"),
    "cluster.yml": Buffer.from(`# caf\xe9\r\n${kubeadm("networking: {dnsDomain: corp}")}`, "latin1"),
    "main.tf": Buffer.from('\ufeffresource "rancher2_cluster" "a" {\r\n  rke_config {}\r\n}\r\n\r\n'),
    kubelet: Buffer.from("kubelet --v=2"),
  };
  await app.openFiles(files);
  await app.node.selectOption("First control-plane node");
  await app.button(/^apiserver/).click();
  await expect(app.flags).toContainText("--secure-port=7443");
  await expect(app.flags).toContainText("kubernetes.default.svc.corp");
  expect(await app.download("Download all", 4)).toEqual(files);

  await app.tab("main.tf").click();
  await app.editor.press("ControlOrMeta+End");
  await page.keyboard.insertText("# end");
  expect(String((await app.download())["main.tf"])).toMatch(/^resource.*\r\n.*\r\n}\r\n\r\n# end$/);
});

test("pasted text is downloaded with the extension of its language", async ({ app, page }) => {
  await app.paste('resource "rancher2_cluster" "a" {\n  rke_config {}\n}');
  await expect(page.getByTitle("rancher2_cluster")).toBeVisible();
  expect(Object.keys(await app.download())).toEqual(["untitled.tf"]);
});

test("a dropped file joins the user's text", async ({ app }) => {
  await app.paste(CONFIG);
  await app.drop(PATCH, patch("--v=4"));
  await expect(app.tabs).toHaveText(["untitled", PATCH]);
  await expect(app.flags).toContainText("--v=4");
});

test("a file that is too large or is not text is refused by name", async ({ app }) => {
  await app.paste("kube-proxy --v=1");
  await app.openFiles({
    "dump.yaml": "a: 1\n".repeat(4_600_000),
    "large.yaml": "a: 1\n".repeat(2_200_000),
    "logo.png": Buffer.from("89504e470d0a1a0a0000000d49484452", "hex"),
    "fine.yaml": kubeadm(""),
  });
  await expect(app.notices.first()).toContainText(
    /dump.yaml.*10 MiB.*large.yaml.*10 MiB.*logo.png.*not a text file/,
  );
  await expect(app.tabs).toHaveText(["untitled", "fine.yaml"]);
});

test("several files make a link and a draft of format 2, and one text of format 1 @firefox", async ({
  app,
  page,
  browser,
}) => {
  const drafts = () =>
    page.evaluate(() => Object.keys(sessionStorage).filter((key) => key.includes("draft")));
  await app.openFiles({
    "kubeadm.yaml": CONFIG,
    [PATCH]: patch("--event-ttl=2h"),
    "notes.txt": "password: hunter2",
  });
  const link = await app.share();
  expect(link).toContain("#v2.");
  expect(await drafts()).toEqual(["kubeargs.draft.v2"]);
  const other = new Playground(await (await browser.newContext()).newPage());
  await other.open(link);
  await expect(other.tabs).toHaveText(["kubeadm.yaml", PATCH, "notes.txt"]);
  await expect(other.flags).toContainText("--event-ttl=2h");
  await other.tab("notes.txt").click();
  await expect(other.editor).toContainText("STANDIN");

  await page.reload();
  for (const name of [PATCH, "notes.txt"]) {
    await app.tab(name).click();
    await app.button(`Remove ${name}`).click();
  }
  expect(await app.share()).toContain("#v1.");
  expect(await drafts()).toEqual(["kubeargs.draft.v1"]);
});

test("a double click renames, wherever it lands on the name", async ({ app, page }) => {
  await app.openFiles({ "kubeadm.yaml": CONFIG, [PATCH]: patch("--v=2") });
  const width = (await app.tab(PATCH).boundingBox())?.width ?? 0;
  await app.tab(PATCH).dblclick({ position: { x: width - 8, y: 15 } });
  await expect(page.getByLabel("File name")).toHaveValue(PATCH);
});

test("many files are all downloaded, and update their tabs when opened after a reload", async ({
  app,
  page,
}) => {
  const files = (text: string) =>
    Object.fromEntries([..."abcdefghijkl"].map((name) => [`${name}.txt`, text]));
  await app.openFiles(files("old"));
  await app.download("Download all", 12);
  await page.reload();
  await app.openFiles(files("new"));
  await app.expectText("new");
  await expect(app.tabs).toHaveCount(12);
});

test("a file that is dropped on the comparison becomes the new config", async ({ app }) => {
  await app.paste(kubeadm(""));
  await app.button("Compare").click();
  await app.drop("new.yaml", kubeadm("clusterName: b"), app.secondEditor);
  await app.expectText(kubeadm("clusterName: b"), app.secondEditor);
  await expect(app.tabs).toHaveCount(1);
  await app.button("Back to flags").click();
  await expect(app.button("Compare")).toBeFocused();
});

test("a fix that spans two files shows and changes both", async ({ app, page }) => {
  const issuers = ["z", "a"].map(
    (host) => `  - {name: service-account-issuer, value: "https://${host}.example"}\n`,
  );
  await app.openFiles({
    "cluster.yaml": kubeadm(`apiServer:\n  extraArgs:\n${issuers.join("")}`),
    "init.yaml": "apiVersion: kubeadm.k8s.io/v1beta4\nkind: InitConfiguration\n",
  });
  await app
    .button(/^Fix: Keep all/)
    .first()
    .click();
  await expect(page.getByRole("dialog")).toContainText(/Changes to cluster.yaml.*Changes to init.yaml/s);
  await app.button("Apply").click();
  await expect(app.tabs).toHaveCount(3);
  await expect(app.flags.locator(".effective li")).toHaveText(["https://z.example", "https://a.example"]);
});

test("a token in a file's name is left out of the link, and can be put back", async ({ app, page }) => {
  await app.openFiles({ "bootstrap-token-abcdef.0123456789abcdef.yaml": kubeadm("") });
  await app.button("Share").click();
  const preview = page.getByRole("group", { name: "Text in the link" });
  await expect(preview.getByRole("heading")).not.toContainText("0123456789abcdef");
  await app.button(/^Put back the name/).click();
  await expect(preview.getByRole("heading")).toContainText("0123456789abcdef");
});
