import { readFileSync } from "node:fs";
import { gunzipSync, inflateSync } from "node:zlib";
import { encryption, expect, kubeadm, Playground, test } from "./fixtures";

function cases(name: string) {
  return readFileSync(new URL(`../cases/${name}`, import.meta.url), "utf8");
}

/** The link's text, and whatever base64 or gzip in it decodes to. */
function decodeLink(link: string) {
  const { text } = JSON.parse(inflateSync(Buffer.from(link.split("#v1.")[1] ?? "", "base64url")).toString());
  const runs = [...text.matchAll(/(?:[A-Za-z0-9+/=]{24,}\s*)+/g)].map(([run]) => Buffer.from(run, "base64"));
  return [
    text,
    ...runs.map((bytes) => (bytes[0] === 0x1f && bytes[1] === 0x8b ? gunzipSync(bytes) : bytes)),
  ].join("\n");
}

test("a link gives the same result in a fresh profile", async ({ app, page, browser, site }) => {
  await app.paste(kubeadm("scheduler:\n  extraArgs:\n  - {name: nope, value: é😀}\n"));
  await page.getByLabel("Kubernetes").selectOption("1.33.4");
  await expect(app.problems).toContainText("kube-scheduler 1.33");
  expect(page.url()).toBe(site.url);
  const link = await app.share();
  expect(page.url()).toBe(link);
  const other = new Playground(await (await browser.newContext()).newPage());
  await other.open(link);
  await expect(other.flags).toHaveText((await app.flags.textContent()) ?? "");
  await expect(other.problems).toContainText("kube-scheduler 1.33");
  expect(await other.text()).toBe(await app.text());
});

test("no planted secret is in the link or the Markdown", async ({ app, page }) => {
  test.setTimeout(180_000);
  for (const block of cases("secrets.txt").split("=== ").slice(1)) {
    const [name, planted = "", ...lines] = block.split("\n");
    await app.paste(lines.join("\n"));
    await app.button("Share").click();
    await expect(page.getByRole("dialog"), name).toContainText("left out, with a stand-in");
    await app.button("Copy as Markdown").click();
    await expect(page.getByRole("dialog")).toContainText("Copied");
    const shared = decodeLink(await app.link.inputValue()) + (await app.clipboard());
    for (const secret of planted.slice(3).split(" !! ")) expect(shared, name).not.toContain(secret);
    await page.keyboard.press("Escape");
  }
});

const withSecrets = kubeadm(`# first note é😀
apiServer:
  extraEnvs:
  - {name: REGION, value: north-7} # second note
  - {name: LOGIN, value: "<b>hunter2"}
  - {name: PIN, value: "\${PIN}"}
`);

test("the preview is the text in the link, and the address changes only on copying", async ({
  app,
  page,
  site,
}) => {
  await app.paste(withSecrets);
  await app.button("Share").click();
  const preview = page.getByRole("group", { name: "Text in the link" });
  await expect(preview.getByRole("button")).toHaveText([/comment/, /STANDIN/, /comment/, /STANDIN/]);
  await expect(page.getByRole("dialog")).toContainText(/4 items left out.*hosts, URLs and IP addresses/s);
  const link = await app.link.inputValue();
  expect(await preview.textContent()).toBe(decodeLink(link));
  expect(page.url()).toBe(site.url);

  await app.button("Copy as Markdown").click();
  await expect.poll(() => app.clipboard()).toContain(decodeLink(link));
  await app.button("Copy link").click();
  await expect.poll(() => app.clipboard()).toBe(link);
  expect(page.url()).toBe(link);
});

test("one item or all comments can be put back, and never reach the address", async ({ app, page, site }) => {
  const sent = async () => decodeLink(await app.link.inputValue());
  await app.paste(withSecrets);
  await app.button("Share").click();
  await app.button("Put back line 8: value of an environment variable").press("Enter");
  const putBack = app.button("Leave out line 8: value of an environment variable");
  await expect(putBack).toHaveText("<b>hunter2");
  await expect(putBack).toBeFocused();
  await expect.poll(sent).toContain("hunter2");
  expect(await sent()).not.toMatch(/north|note/);

  await page.getByLabel("Put back all comments").check();
  await expect.poll(sent).toMatch(/first note é😀.*second note.*hunter2/s);
  await app.button("Copy link").click();
  await expect.poll(() => app.clipboard()).toBe(await app.link.inputValue());
  expect(page.url()).toBe(site.url);

  await putBack.click();
  await expect.poll(sent).not.toMatch(/north|hunter2/);
  await page.getByLabel("Include secrets").check();
  await expect.poll(sent).toBe(withSecrets);

  await page.keyboard.press("Escape");
  await app.button("Share").click();
  await expect.poll(sent).not.toMatch(/north|note|hunter2/);
});

test("the preview shows a variable's value, which can be put back", async ({ app, page }) => {
  await app.paste(withSecrets);
  await page.locator("summary", { hasText: "Variables" }).click();
  await page.getByLabel("PIN").fill("open-sesame");
  await app.button("Share").click();
  const preview = page.getByRole("group", { name: "Text in the link" });
  await expect(preview).toContainText(/Options\s*PIN=STANDIN/);
  await app.button("Put back variable PIN: value of a variable").click();
  await expect(preview).toContainText("PIN=open-sesame");
});

test("a reload keeps the real text, and nothing is stored permanently", async ({ app, page, context }) => {
  await app.paste(encryption(["one"]));
  await app.share();
  await page.reload();
  await expect.poll(() => app.text()).toBe(encryption(["one"]));
  await expect(app.problems).toContainText("No problems");
  const { cookies, origins } = await context.storageState({ indexedDB: true });
  expect([cookies, origins]).toEqual([[], []]);
});

test("a draft in the first format still opens", async ({ app, page }) => {
  const draft =
    '{"snapshot":{"text":"kube-proxy --v=7","options":{"kubernetes_version":"1.30"}},"fragment":""}';
  await page.addInitScript((stored) => sessionStorage.setItem("kubeargs.draft.v1", stored), draft);
  await page.reload();
  await expect(app.flags).toContainText("--v=7");
  await expect(page.getByLabel("Kubernetes")).toHaveValue("1.30");
});

test("a released link opens with all its options and its comparison", async ({ app, page, site }) => {
  const [, withOptions, withComparison] = cases("links.txt")
    .split("\n")
    .map((line) => line.split(" ")[0]);
  await page.goto(`${site.url}#${withOptions}`);
  await expect.poll(() => app.text()).toContain("é😀");
  await expect(page.getByLabel("Kubernetes")).toHaveValue("1.33.4");
  await expect(page.getByLabel("Read as")).toHaveValue("cluster-api");
  await expect(page.getByLabel("Hostname")).toHaveValue("cp-1");
  await expect(app.flags).toContainText("--v=2");
  await expect(app.flags).toContainText("--advertise-address=192.0.2.10");

  await page.goto(`${site.url}#${withComparison}`);
  await expect(page.getByLabel("Version to compare with")).toHaveValue("1.34");
  await expect(page.getByRole("group", { name: "What changes" })).toContainText(/--v=2.*--v=3/s);
});

test("markup in a flag stays text", async ({ app, page }) => {
  const markup = '<img src=x onerror="document.title=1"><b>`<i>`';
  await app.paste(
    kubeadm(`scheduler:\n  extraArgs:\n  - {name: v, value: '${markup}'}\n  - {name: '<u>a=1', value: b}\n`),
  );
  await expect(app.flags).toContainText(markup);
  await expect(page.locator("#app img:not(.cm-widgetBuffer), #app b, #app i, #app u")).toHaveCount(0);
});
