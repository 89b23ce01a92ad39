// Shows the core's diagnostics in the text.

import type { Diagnostic as Mark } from "@codemirror/lint";
import type { Text } from "@codemirror/state";
import { type Location, Positions } from "./positions";

export interface Diagnostic extends Location {
  code: string;
  severity: "error" | "warning" | "note";
  message: string;
  label: string | null;
  related: { location: Location; label: string }[];
  notes: string[];
  help: string | null;
}

/** Text between backticks is code. Nothing is ever read as markup. */
export function prose(text: string, className = ""): HTMLElement {
  const paragraph = Object.assign(document.createElement("p"), { className });
  text.split("`").forEach((part, index) => {
    paragraph.append(index % 2 ? Object.assign(document.createElement("code"), { textContent: part }) : part);
  });
  return paragraph;
}

export function tooltip(title: string, details: (string | null)[]): HTMLElement {
  const box = Object.assign(document.createElement("div"), { className: "tooltip" });
  box.append(prose(title), ...details.flatMap((detail) => (detail ? [prose(detail, "detail")] : [])));
  return box;
}

export function toMarks(diagnostics: Diagnostic[], file: string, doc: Text): Mark[] {
  const positions = new Positions(doc);
  const mark = (place: Location, rest: Omit<Mark, "from" | "to">): Mark[] =>
    place.file === file ? [{ ...positions.range(place), ...rest }] : [];
  return diagnostics.flatMap(({ message, label, notes, help, related, ...place }): Mark[] => [
    ...mark(place, {
      severity: place.severity === "note" ? "info" : place.severity,
      message,
      source: place.code,
      renderMessage: () => tooltip(message, [label, ...notes, help]),
    }),
    ...related.flatMap((other) =>
      mark(other.location, {
        severity: "hint",
        message: other.label,
        renderMessage: () => tooltip(other.label, [message]),
      }),
    ),
  ]);
}
