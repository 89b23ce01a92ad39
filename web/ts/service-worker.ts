// Caches the site for offline use.
//
// The HTML is fetched from the network first, so a new release shows up immediately. Every other file has a
// hash in its name, so files from two releases never mix.

declare const FILES: string[];
declare const SCRIPT_FILE: string;

// The DOM's types and a service worker's can't be loaded side by side, so these are the parts in use.
interface ExtendableEvent extends Event {
  waitUntil(work: Promise<unknown>): void;
  request: Request;
  respondWith(response: Promise<Response>): void;
}
const worker = self as unknown as {
  registration: { scope: string };
  skipWaiting(): Promise<void>;
  clients: { claim(): Promise<void> };
  addEventListener(type: string, listener: (event: ExtendableEvent) => void): void;
};

const PREFIX = `kubeargs ${worker.registration.scope} `;
const CACHE = PREFIX + FILES.join(" ");
const NETWORK_TIMEOUT_MS = 3000;

async function install(): Promise<void> {
  const cache = await caches.open(CACHE);
  await cache.addAll(["./", ...FILES].map((file) => new Request(file, { cache: "no-cache" })));
  // In the middle of a deployment the host may still serve another release's HTML.
  if (!(await (await cache.match("./"))?.text())?.includes(SCRIPT_FILE)) {
    await caches.delete(CACHE);
    throw new Error("index.html belongs to another release");
  }
  await worker.skipWaiting();
}

async function activate(): Promise<void> {
  // Keep the previous release, because a tab that still runs it may need to restart its worker.
  const older = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== CACHE);
  await Promise.all(older.slice(0, -1).map((name) => caches.delete(name)));
  await worker.clients.claim();
}

async function page(request: Request): Promise<Response> {
  const cached = await caches.match("./", { cacheName: CACHE });
  if (!cached) return fetch(request);
  const fresh = fetch("./", { cache: "no-cache", signal: AbortSignal.timeout(NETWORK_TIMEOUT_MS) });
  return fresh
    .then((response) => (response.ok && !response.redirected ? response : cached))
    .catch(() => cached);
}

worker.addEventListener("install", (event) => event.waitUntil(install()));
worker.addEventListener("activate", (event) => event.waitUntil(activate()));
worker.addEventListener("fetch", (event) => {
  const { request } = event;
  const path = request.url.slice(worker.registration.scope.length).split(/[?#]/)[0];
  if (request.mode !== "navigate") {
    event.respondWith(caches.match(request, { ignoreVary: true }).then((cached) => cached ?? fetch(request)));
  } else if (path === "" || path === "index.html") {
    event.respondWith(page(request));
  }
});
