// Saves a file.

export function download(name: string, content: Uint8Array<ArrayBuffer>): void {
  // With a text type, browsers would add `.txt` to a name that they don't know.
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  URL.revokeObjectURL(href);
}
