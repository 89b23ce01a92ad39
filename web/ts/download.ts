// Saves a file.

/** Chromium silently drops a page's downloads beyond ten in a second. */
const GAP_MS = 150;
let nextAt = 0;

export function download(name: string, content: Uint8Array<ArrayBuffer>): void {
  // With a text type, browsers would add `.txt` to a name that they don't know.
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  const wait = Math.max(nextAt - performance.now(), 0);
  nextAt = performance.now() + wait + GAP_MS;
  setTimeout(() => {
    Object.assign(document.createElement("a"), { href, download: name }).click();
    URL.revokeObjectURL(href);
  }, wait);
}
