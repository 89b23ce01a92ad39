// Files in and out. Decoding them is left to the core.

type Opened = (names: string[], contents: Uint8Array[]) => void;

/** Enough for the core to see that its own limit is passed, even in UTF-16. */
const MOST_BYTES = 21 << 20;

async function read(list: FileList | null, opened: Opened): Promise<void> {
  const files = [...(list ?? [])];
  const buffers = await Promise.all(
    files.map((file) =>
      file
        .slice(0, MOST_BYTES)
        .arrayBuffer()
        .catch(() => null),
    ),
  );
  const readable = files.flatMap((file, index) => {
    const buffer = buffers[index];
    return buffer ? [{ name: file.name, bytes: new Uint8Array(buffer) }] : [];
  });
  if (files.length > 0) {
    opened(
      readable.map(({ name }) => name),
      readable.map(({ bytes }) => bytes),
    );
  }
}

export function chooseFiles(opened: Opened): void {
  const input = Object.assign(document.createElement("input"), { type: "file", multiple: true });
  input.addEventListener("change", () => read(input.files, opened));
  input.click();
}

export function onDrop(opened: Opened): void {
  for (const type of ["dragover", "drop"] as const) {
    const listener = (event: DragEvent) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      event.stopPropagation();
      if (type === "drop") void read(event.dataTransfer.files, opened);
    };
    // In the capture phase, or the editor would insert the files where they fall.
    addEventListener(type, listener, true);
  }
}

export function download(name: string, text: string): void {
  const href = URL.createObjectURL(new Blob([text], { type: "text/plain" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  URL.revokeObjectURL(href);
}
