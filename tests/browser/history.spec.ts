import { deflateSync } from "node:zlib";
import { expect, kubeadm, linkTo, test } from "./fixtures";

const [MINE, THEIRS] = ["kube-proxy --v=1", "kube-scheduler --v=2"];

test("Back and Forward bring back each entry's own text @firefox", async ({ app, page, site }) => {
  await app.paste(MINE);
  await page.goto(linkTo(site, THEIRS));
  await app.expectText(THEIRS);
  await app.paste(`${THEIRS}2`);
  await page.goBack();
  await app.expectText(MINE);
  await expect(app.flags).toContainText("--v=1");
  await page.reload();
  await page.goForward();
  await app.expectText(`${THEIRS}2`);
});

test("text survives a visit to another page, and a link that is opened from there", async ({
  app,
  page,
  site,
}) => {
  await app.paste(MINE);
  await page.goto("about:blank");
  await app.open(linkTo(site, THEIRS));
  await app.expectText(THEIRS);
  await page.goBack();
  await page.goBack();
  await app.expectText(MINE);
});

for (const what of ["a link", "an example"]) {
  test(`after ${what} and a reload, Undo brings back the user's text`, async ({ app, page, site }) => {
    await app.paste(MINE);
    await (what === "a link" ? page.goto(linkTo(site, THEIRS)) : app.choose("Examples", /Terraform/));
    await expect(app.editor).not.toContainText(MINE);
    await page.reload();
    await app.button("Undo").click();
    await app.expectText(MINE);
  });
}

test("Back after sharing returns the real text, with what was typed since", async ({ app, page, site }) => {
  const text =
    "apiVersion: kubeadm.k8s.io/v1beta4\nkind: InitConfiguration\nbootstrapTokens:\n- token: abcdef.0123456789abcdef\n";
  await app.paste(text);
  await app.share();
  await app.editor.focus();
  await page.keyboard.type("#more");
  await page.goto(linkTo(site, THEIRS));
  await app.expectText(THEIRS);
  await page.goBack();
  await app.expectText(`${text}#more`);
});

test("Undo restores every setting, and no notice displaces it", async ({ app, page }) => {
  const text = kubeadm(`scheduler:\n  extraArgs:\n  - {name: v, value: "\${LEVEL}"}\n`);
  await app.paste(text);
  await app.version.selectOption("1.33.4");
  await app.menu("Variables").click();
  await page.getByLabel("LEVEL").fill("7");
  await page.keyboard.press("Escape");
  await app.button("Compare").click();
  await app.paste(THEIRS, app.secondEditor);
  await app.choose("Examples", /replaced in one step/);
  await expect(app.version).toHaveValue("");
  await app.openFiles({ "logo.png": "\0" });

  await app.button("Undo").click();
  await app.expectText(text);
  await app.expectText(THEIRS, app.secondEditor);
  await expect(app.version).toHaveValue("1.33.4");
  await expect(page.getByLabel("LEVEL")).toHaveValue("7");
});

test("what Undo or Back left behind can be restored", async ({ app, page, site }) => {
  await page.goto(linkTo(site, THEIRS));
  await app.expectText(THEIRS);
  await app.paste(MINE);
  await page.goBack();
  await app.choose("Examples", /Terraform/);
  await app.choose("Earlier", /kube-proxy/);
  await app.expectText(MINE);
});

test("the address bar has a link only while the page shows it @firefox", async ({ app, page, site }) => {
  const link = linkTo(site, THEIRS);
  for (const change of [
    () => app.paste(MINE),
    () => app.version.selectOption("1.31.4"),
    () => app.button("New file").click(),
  ]) {
    await page.goto(link);
    await expect(app.notices).toContainText("Opened the shared link");
    await app.expectText(THEIRS);
    await expect(app.version).toHaveValue("");
    await expect(page).toHaveURL(link);
    await change();
    await expect(page).toHaveURL(site.url);
  }
});

test("a link that fails says so after a reload too, and never shows the example @firefox", async ({
  app,
  page,
  site,
}) => {
  const cutOff = linkTo(site, kubeadm("")).slice(0, -9);
  await page.goto(cutOff);
  await page.reload();
  await expect(app.notices).toContainText("cut off");
  await app.expectText("");

  await app.paste(MINE);
  for (const [link, advice] of [
    [cutOff, "Ask the sender"],
    [`${site.url}#v9.AAAA`, "Reload to update"],
    [`${site.url}#v1.!!!!`, "damaged"],
  ] as const) {
    await page.goto(link);
    await expect(app.notices).toContainText(advice);
    await page.reload();
    await expect(app.notices).toContainText(new RegExp(`${advice}.*your own`));
    await app.expectText(MINE);
  }
});

test("a link that the first release found too new opens after the update", async ({ app, page, site }) => {
  const json = JSON.stringify({ name: "a", text: THEIRS, other_files: [{ name: "b", text: "" }] });
  const fragment = `v2.${deflateSync(json).toString("base64url")}`;
  await page.goto("about:blank");
  await page.addInitScript(
    (draft) => {
      sessionStorage.clear();
      sessionStorage.setItem("kubeargs.draft.v1", draft);
    },
    JSON.stringify({ snapshot: { text: MINE }, fragment }),
  );
  await app.open(`${site.url}#${fragment}`);
  await expect(app.tabs).toHaveText(["a", "b"]);
  await app.button("Undo").click();
  await app.expectText(MINE);
});

test("text that the browser can't store gets a warning, and Back still has it", async ({ app, page }) => {
  await app.paste(MINE);
  await app.openFiles({ "large.yaml": `# ${"a".repeat(70)}\n`.repeat(80_000) });
  await expect(app.notices.first()).toContainText("a reload would lose");
  await app.choose("Examples", /Terraform/);
  await page.goBack();
  await expect(app.tabs).toHaveText(["untitled", "large.yaml"]);
  // This reloads the tab, because Chromium can crash if a context is closed just after a tab asked to close.
  const asked = page.waitForEvent("dialog");
  const reloaded = page.reload();
  const dialog = await asked;
  expect(dialog.type()).toBe("beforeunload");
  await dialog.accept();
  await reloaded;
  await app.checked();
});

test("text that was pasted over comes back after a reload", async ({ app, page }) => {
  await app.paste(MINE);
  await app.paste(THEIRS);
  await page.reload();
  await app.button("Undo").click();
  await app.expectText(MINE);
});

test("the undo key brings back a removed file, and leaves the others alone", async ({ app }) => {
  await app.paste(MINE);
  await app.button("New file").click();
  await app.paste(THEIRS);
  await app.button("Remove untitled-2").click();
  await app.editor.press("ControlOrMeta+z");
  await app.expectText(THEIRS);
  await app.tab("untitled").click();
  await app.expectText(MINE);
});
