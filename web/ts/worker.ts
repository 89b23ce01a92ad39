// Runs the core off the main thread. The first message is the compiled module; each later one is a request.

import { initSync, respond } from "kubeargs-wasm";

addEventListener("message", ({ data }: MessageEvent<WebAssembly.Module | string>) => {
  if (typeof data === "string") postMessage(respond(data));
  else initSync({ module: data });
});
