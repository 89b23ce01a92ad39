// Runs the core off the page's thread. The first message is the compiled module; each later one is a request.

import { answer, initSync } from "kubeargs-wasm";

addEventListener("message", ({ data }: MessageEvent<WebAssembly.Module | string>) => {
  if (typeof data === "string") postMessage(answer(data));
  else initSync({ module: data });
});
