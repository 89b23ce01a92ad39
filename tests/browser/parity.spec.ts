// The release wasm, in its real worker, against the native CLI.

import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "./fixtures";
import { analyser, blocks, filesBelow, hostileInputs, ROOT } from "./inputs";

test("native and wasm give identical reports", async ({ app }) => {
  test.setTimeout(240_000);
  const cases = blocks(/\.cases$/).map(
    (block) => block.slice(block.indexOf("\n") + 1).split(/^(=>|>>>) /m)[0] ?? "",
  );
  const shared = (process.env.KUBEARGS_INPUTS?.split(":") ?? []).flatMap((folder) =>
    filesBelow(folder, /(?<!expect)\.(yaml|tf|json)$/),
  );
  const analyse = await analyser(app.page);
  expect(cases.length).toBeGreaterThan(40);
  for (const text of [...cases, ...shared].filter((one) => !one.includes("\0"))) {
    const native = spawnSync(join(ROOT, "target/debug/kubeargs"), ["render", "--format=json"], {
      input: text,
      encoding: "utf8",
    });
    expect(JSON.parse(await analyse(text))).toEqual(JSON.parse(native.stdout.replaceAll('"<stdin>"', '""')));
  }
});

test("hostile inputs don't overflow the wasm stack", async ({ app }) => {
  test.setTimeout(240_000);
  const analyse = await analyser(app.page);
  for (const { title, text } of hostileInputs()) {
    const isLimited = (await analyse(text)).includes('"limit-exceeded"');
    if (!title.endsWith("any")) expect(isLimited, title).toBe(title.endsWith("limit"));
  }
});
