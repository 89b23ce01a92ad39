// Time and memory of the hostile inputs in wasm, each in a fresh worker.

import { Playground, test } from "./fixtures";
import { analyser, hostileInputs } from "./inputs";

// Replies with the time and memory used, instead of the report.
const METER = `let memory, began;
const post = postMessage;
WebAssembly.Instance = new Proxy(WebAssembly.Instance, {
  construct(Real, parts) { const made = new Real(...parts); memory = made.exports.memory; return made; },
});
addEventListener("message", () => { began = performance.now(); });
self.postMessage = () => post(JSON.stringify([performance.now() - began, memory.buffer.byteLength]));`;

test("hostile inputs in wasm", async ({ page, site }) => {
  test.setTimeout(300_000);
  await new Playground(page).open(site.url);
  await page.evaluate(async () => {
    await navigator.serviceWorker.ready;
    for (const name of await caches.keys()) await caches.delete(name);
  });
  site.rewrite = (name, body) => (name.startsWith("worker") ? `{${METER}}${body}` : body);
  const costs = [];
  for (const { title, text } of hostileInputs()) {
    const [milliseconds, bytes] = JSON.parse(await (await analyser(page))(text));
    costs.push({ name: title.split(":")[0], seconds: milliseconds / 1000, megabytes: bytes >> 20 });
    await page.workers().at(-1)?.evaluate("close()");
  }
  const slowest = costs.toSorted((a, b) => b.seconds - a.seconds).slice(0, 3);
  const [largest] = costs.toSorted((a, b) => b.megabytes - a.megabytes);
  const times = slowest.map((one) => `${one.seconds.toFixed(2)} s (${one.name})`).join(", ");
  console.log(
    `${costs.length} hostile inputs in wasm: slowest ${times}; most memory ${largest?.megabytes} MB (${largest?.name})`,
  );
});
