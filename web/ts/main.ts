// Starts the page, and provides the functions that web/src/host.rs imports.

import init, { start } from "kubeargs-wasm";
import { download } from "./download";
import { Editor } from "./editor";
import { scrollToCurrentFlag, scrollToCurrentTab } from "./scrolling";
import { enableSplitters } from "./splitters";

declare const WASM_FILE: string;
declare const WORKER_FILE: string;

async function compile(): Promise<WebAssembly.Module> {
  const { ok, status, body } = await fetch(new URL(WASM_FILE, import.meta.url));
  if (!ok || !body) throw new Error(`the server returned ${status} for ${WASM_FILE}`);
  // The media type is set here, as some static hosts send the wrong one.
  return WebAssembly.compileStreaming(
    new Response(body, { headers: { "content-type": "application/wasm" } }),
  );
}

async function main(): Promise<void> {
  const module = await compile();
  const kubeargsHost = {
    Editor,
    download,
    startWorker(): Worker {
      const worker = new Worker(new URL(WORKER_FILE, import.meta.url), { type: "module" });
      worker.postMessage(module);
      return worker;
    },
    copy(text: string, done: (copied: boolean) => void): void {
      // The clipboard is missing on pages that are served without TLS.
      (navigator.clipboard?.writeText(text) ?? Promise.reject()).then(
        () => done(true),
        () => done(false),
      );
    },
    focusLater(id: string): void {
      setTimeout(() => document.getElementById(id)?.focus());
    },
    scrollToCurrentFlag,
    scrollToCurrentTab,
  };
  Object.assign(globalThis, { kubeargsHost });
  await init({ module_or_path: module });
  start();
  enableSplitters();
  // This fails without TLS and in some private windows. The page still works, but not offline.
  navigator.serviceWorker?.register("service-worker.js").catch(() => {});
}

main().catch((error: unknown) => {
  const status = document.querySelector(".loading");
  if (status) status.textContent = `kubeargs could not start: ${String(error)}`;
});
