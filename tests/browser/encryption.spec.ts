import { encryption, expect, test } from "./fixtures";

test("valid, typo, valid keeps the last valid chain in between", async ({ app }) => {
  await app.paste(encryption(["old"]));
  await expect(app.flags.locator("dd").first()).toHaveText("aescbc old");
  await app.paste(encryption(["new", "old"]).replace("aescbc", "aesbcb"));
  await expect(app.problem("unknown-field")).toContainText("aescbc");
  await expect(app.flags).toContainText("a restart would fail");
  await expect(app.flags.locator("dd").first()).toHaveText("aescbc old");
  await app.paste(encryption(["new", "old"]));
  await expect(app.flags.locator("dd").first()).toHaveText("aescbc new");
  await expect(app.flags).not.toContainText("Last valid");
});

test("any resource can be looked up", async ({ app }) => {
  await app.paste(encryption(["old"]));
  await app.flags.getByLabel("Look up a resource").fill("configmaps");
  await expect(app.flags).toContainText("not matched by any entry");
  await expect(app.flags.locator("dd").first()).toHaveText("plain text");
});
