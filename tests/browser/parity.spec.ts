// The release wasm, in its real worker, against the native CLI.

import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { Page } from "@playwright/test";
import { expect, test } from "./fixtures";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));

function filesBelow(folder: string, pattern: RegExp) {
  const names = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((name) =>
    pattern.test(name),
  );
  return names.map((name) => readFileSync(join(folder, name), "utf8"));
}

function blocks(pattern: RegExp) {
  return filesBelow(join(ROOT, "tests/cases"), pattern).flatMap((file) => file.split(/^=== /m).slice(1));
}

/** Gives a function that sends one text to a worker, as the page does. */
async function analyser(page: Page) {
  const worker = await page.evaluateHandle(() =>
    (globalThis as unknown as { kubeargsHost: { startWorker(): Worker } }).kubeargsHost.startWorker(),
  );
  return (text: string) =>
    worker.evaluate(
      (own, sent) =>
        new Promise<string>((answered, failed) => {
          own.onmessage = ({ data }) => answered(data);
          own.onerror = ({ message }) => failed(new Error(message));
          own.postMessage(JSON.stringify(["Analyze", { text: sent }]));
        }),
      text,
    );
}

test("native and wasm give identical reports", async ({ app }) => {
  test.slow();
  const own = blocks(/\.cases$/).map(
    (block) => block.slice(block.indexOf("\n") + 1).split(/^(=>|>>>) /m)[0] ?? "",
  );
  const shared = (process.env.KUBEARGS_INPUTS?.split(":") ?? []).flatMap((folder) =>
    filesBelow(folder, /(?<!expect)\.(yaml|tf|json)$/),
  );
  const analyse = await analyser(app.page);
  expect(own.length).toBeGreaterThan(40);
  for (const text of [...own, ...shared].filter((one) => !one.includes("\0"))) {
    const native = spawnSync(join(ROOT, "target/debug/kubeargs"), ["render", "--format=json"], {
      input: text,
      encoding: "utf8",
    });
    expect(JSON.parse(await analyse(text))).toEqual(
      JSON.parse(native.stdout.replaceAll('"<stdin>"', '"config"')),
    );
  }
});

test("hostile inputs end in an answer within wasm's stack", async ({ app }) => {
  test.setTimeout(240_000);
  const analyse = await analyser(app.page);
  for (const block of blocks(/hostile/)) {
    const title = block.slice(0, block.indexOf("\n"));
    const text = block
      .slice(title.length + 1)
      .replace(/«(\d+):([^»]*)»/g, (_, count: string, body: string) => {
        const round = (_: unknown, index: number) =>
          body.replaceAll("§", `${index}`).replaceAll("¶", `${index + 1}`);
        return /[§¶]/.test(body)
          ? Array.from({ length: Number(count) }, round).join("")
          : body.repeat(Number(count));
      });
    const isLimited = (await analyse(text)).includes('"limit-exceeded"');
    if (!title.endsWith("any")) expect(isLimited, title).toBe(title.endsWith("limit"));
  }
});
