// Keeps one release at hand for offline use.
//
// The page is asked of the network first, so a new release shows at once. Every other file has a hash in
// its name, so whichever page is shown gets only its own files.

declare const FILES: string[];
declare const SCRIPT_FILE: string;

// The DOM's types and a service worker's can't be loaded side by side, so these are the parts in use.
interface Extendable extends Event {
  waitUntil(work: Promise<unknown>): void;
  request: Request;
  respondWith(response: Promise<Response>): void;
}
const worker = self as unknown as {
  registration: { scope: string };
  skipWaiting(): Promise<void>;
  clients: { claim(): Promise<void> };
  addEventListener(type: string, listener: (event: Extendable) => void): void;
};

const PREFIX = `kubeargs ${worker.registration.scope} `;
const CACHE = PREFIX + FILES.join(" ");
const PATIENCE_MS = 3000;

async function install(): Promise<void> {
  const cache = await caches.open(CACHE);
  await cache.addAll(["./", ...FILES].map((file) => new Request(file, { cache: "no-cache" })));
  // In the middle of a deployment the host may still give another release's page.
  if (!(await (await cache.match("./"))?.text())?.includes(SCRIPT_FILE)) {
    await caches.delete(CACHE);
    throw new Error("the page is of another release");
  }
  await worker.skipWaiting();
}

async function activate(): Promise<void> {
  // The release before this one stays, as a tab that runs it may yet need a new worker.
  const older = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== CACHE);
  await Promise.all(older.slice(0, -1).map((name) => caches.delete(name)));
  await worker.clients.claim();
}

async function page(request: Request): Promise<Response> {
  const kept = await caches.match("./", { cacheName: CACHE });
  if (!kept) return fetch(request);
  const fresh = fetch("./", { cache: "no-cache", signal: AbortSignal.timeout(PATIENCE_MS) });
  return fresh.then((response) => (response.ok && !response.redirected ? response : kept)).catch(() => kept);
}

worker.addEventListener("install", (event) => event.waitUntil(install()));
worker.addEventListener("activate", (event) => event.waitUntil(activate()));
worker.addEventListener("fetch", (event) => {
  const { request } = event;
  const path = request.url.slice(worker.registration.scope.length).split(/[?#]/)[0];
  if (request.mode !== "navigate") {
    event.respondWith(caches.match(request, { ignoreVary: true }).then((kept) => kept ?? fetch(request)));
  } else if (path === "" || path === "index.html") {
    event.respondWith(page(request));
  }
});
