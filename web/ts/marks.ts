// Shows the core's diagnostics in the text.

import { forEachDiagnostic, type Diagnostic as Mark } from "@codemirror/lint";
import type { EditorState, Text } from "@codemirror/state";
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
      message: [message, label, ...notes, help].filter(Boolean).join(" "),
      source: place.code,
      renderMessage: () => tooltip(message, [label, ...notes, help]),
    }),
    ...related.flatMap((other) =>
      mark(other.location, {
        severity: "hint",
        message: `${other.label} ${message}`,
        renderMessage: () => tooltip(other.label, [message]),
      }),
    ),
  ]);
}

/** Most edits change no mark, and setting them again would redraw the editor. */
export function areShown(marks: Mark[], state: EditorState): boolean {
  const key = ({ severity, message }: Mark, from: number, to: number) =>
    `${from} ${to} ${severity} ${message}`;
  const shown: string[] = [];
  forEachDiagnostic(state, (mark, from, to) => shown.push(key(mark, from, to)));
  const wanted = marks.map((mark) => key(mark, mark.from, mark.to));
  return shown.sort().join("\n") === wanted.sort().join("\n");
}
