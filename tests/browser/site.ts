// Serves the release site on loopback, under a sub-path, as a plain static host would.

import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { extname } from "node:path";

const PREFIX = "/tools/kubeargs/";
const HASHED = /\b(main|worker|page|kubeargs-web)-\w+\.(js|css|wasm)/;
const TYPES: Record<string, string> = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
  // Some static hosts don't know this type, and the page must still load.
  ".wasm": "application/octet-stream",
};

export interface Site {
  url: string;
  /** Changes a file on its way out. */
  rewrite?: (name: string, body: Buffer) => Buffer | string;
  /** Serves the site as another release, in which every hashed name starts with this word. */
  release?: string;
  close(): void;
}

export async function serve(): Promise<Site> {
  const server = createServer(async (request, response) => {
    const path = request.url ?? "";
    const name = path.slice(PREFIX.length).split("?")[0] || "index.html";
    const prefix = site.release ? `${site.release}.` : "";
    const isGone = !path.startsWith(PREFIX) || (HASHED.test(name) && !name.startsWith(prefix));
    const body = await readFile(new URL(`../../dist/${name.replace(prefix, "")}`, import.meta.url)).catch(
      () => undefined,
    );
    if (isGone || !body) return response.writeHead(404).end();
    const renamed =
      prefix && extname(name) !== ".wasm"
        ? String(body).replace(new RegExp(HASHED, "g"), `${prefix}$&`)
        : body;
    response
      .writeHead(200, { "content-type": TYPES[extname(name)] })
      .end(site.rewrite?.(name, body) ?? renamed);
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
