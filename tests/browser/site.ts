// Serves the release site on loopback, under a sub-path, as a plain static host would.

import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { extname } from "node:path";

const PREFIX = "/tools/kubeargs/";
const TYPES: Record<string, string> = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

export interface Site {
  url: string;
  /** Changes a file on its way out. */
  rewrite?: (name: string, body: Buffer) => Buffer | string;
  close(): void;
}

export async function serve(): Promise<Site> {
  const server = createServer(async (request, response) => {
    const path = request.url ?? "";
    const name = path.slice(PREFIX.length).split("?")[0] || "index.html";
    const body = await readFile(new URL(`../../dist/${name}`, import.meta.url)).catch(() => undefined);
    if (!path.startsWith(PREFIX) || !body) return response.writeHead(404).end();
    response.writeHead(200, { "content-type": TYPES[extname(name)] }).end(site.rewrite?.(name, body) ?? body);
  });
  await new Promise<void>((listening) => server.listen(0, "127.0.0.1", listening));
  const site: Site = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}${PREFIX}`,
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
  return site;
}
