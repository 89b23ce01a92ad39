// The project's cases, and a way to send them directly to a worker.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { Page } from "@playwright/test";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));

export function filesBelow(folder: string, pattern: RegExp) {
  const names = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((name) =>
    pattern.test(name),
  );
  return names.map((name) => readFileSync(join(folder, name), "utf8"));
}

export function blocks(pattern: RegExp) {
  return filesBelow(join(ROOT, "tests/cases"), pattern).flatMap((file) => file.split(/^=== /m).slice(1));
}

/** Returns a function that sends one text to a worker, as the page does. */
export async function analyser(page: Page) {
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

export function* hostileInputs() {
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
    yield { title, text };
  }
}
