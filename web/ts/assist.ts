// Completion and hover. The core decides what is valid at each position.

import {
  acceptCompletion,
  autocompletion,
  type CompletionContext,
  type CompletionResult,
  moveCompletionSelection,
  type Completion as Option,
  selectedCompletion,
  startCompletion,
} from "@codemirror/autocomplete";
import { type EditorState, type Extension, Prec } from "@codemirror/state";
import { type Command, EditorView, hoverTooltip, keymap } from "@codemirror/view";
import { tooltip } from "./marks";
import { newline } from "./newline";

interface Completion {
  column: number;
  end_column: number;
  text: string;
  cursor: number;
  selected: number;
}

interface Suggestion {
  label: string;
  facts: string[];
  link: string | null;
  completion: Completion | null;
}

interface Suggestions {
  word: string;
  column: number;
  items: Suggestion[];
}

export type Suggest = (text: string, line: number, column: number, reply: (json: string) => void) => void;

/** The core counts characters, and CodeMirror counts UTF-16 units. */
function units(text: string, characters: number): number {
  return [...text].slice(0, characters).join("").length;
}

async function fetchSuggestions(
  suggest: Suggest,
  state: EditorState,
  at: number,
): Promise<Suggestions & { from: number }> {
  const line = state.doc.lineAt(at);
  const before = [...line.text.slice(0, at - line.from)];
  const json = await new Promise<string>((reply) =>
    suggest(state.doc.toString(), line.number, before.length + 1, reply),
  );
  const found: Suggestions = JSON.parse(json);
  return { ...found, from: line.from + units(line.text, found.column - 1) };
}

function describe({ label, facts, link }: Suggestion): HTMLElement {
  const box = tooltip(`\`${label}\` ${facts[0] ?? ""}`, facts.slice(1));
  if (link) {
    const attributes = { href: link, target: "_blank", rel: "noreferrer", textContent: "Upstream reference" };
    box.append(Object.assign(document.createElement("a"), attributes));
  }
  return box;
}

/** `line` is the cursor's line as the core saw it. Since then, only the word at the cursor can have changed. */
function apply(view: EditorView, line: string, completion: Completion): void {
  const { column, end_column, text, cursor, selected } = completion;
  const now = view.state.doc.lineAt(view.state.selection.main.head);
  const from = now.from + units(line, column - 1);
  const to = now.to - (line.length - units(line, end_column - 1));
  const typed = text.slice(0, units(text, cursor));
  view.dispatch({
    changes: { from, to, insert: text },
    selection: { anchor: from + typed.length, head: from + typed.length + selected },
    scrollIntoView: true,
    userEvent: "input.complete",
  });
  // The cursor is where a value starts, so offer that next.
  if (/[\s="[{]$/.test(typed)) startCompletion(view);
}

const acceptFirst: Command = (view) => {
  if (!selectedCompletion(view.state)) moveCompletionSelection(true)(view);
  return acceptCompletion(view);
};

const OPENERS: Record<string, string> = { '"': '"', "'": "'", "]": "[", "}": "{" };

/** Completion writes closing quotes and brackets, so typing one that is already there only moves past it. */
const stepOver = EditorView.inputHandler.of((view, from, to, typed) => {
  const opener = OPENERS[typed];
  if (!opener || from !== to || view.state.sliceDoc(to, to + 1) !== typed) return false;
  const line = view.state.doc.lineAt(to);
  const before = line.text.slice(0, to - line.from).replace(/\\./g, "");
  const count = (text: string, mark: string) => text.split(mark).length - 1;
  const closes =
    opener === typed ? count(before, typed) % 2 === 1 : count(line.text, opener) === count(line.text, typed);
  if (!closes || before.endsWith("\\")) return false;
  view.dispatch({ selection: { anchor: to + 1 }, userEvent: "select" });
  return true;
});

export function assist(suggest: Suggest): Extension {
  async function complete({ explicit, state, pos }: CompletionContext): Promise<CompletionResult | null> {
    const line = state.doc.lineAt(pos);
    if (!explicit && !/(\w[\w./-]*|--|\w[=,])$/.test(line.text.slice(0, pos - line.from).slice(-100)))
      return null;
    const { items, from } = await fetchSuggestions(suggest, state, pos);
    const options = items.flatMap((item): Option | [] => {
      const { label, facts, completion } = item;
      if (!completion) return [];
      return {
        label,
        detail: facts[0] ?? "",
        apply: (view) => apply(view, line.text, completion),
        ...(facts.length > 1 && { info: () => describe(item) }),
      };
    });
    // More letters can show what the document is, so ask again then.
    if (options.length === 0) return null;
    // Deleting what the core has seen, or typing a flag's dashes, changes what has to be written.
    const seen = state.sliceDoc(from, pos);
    // So does starting a new word in front of another.
    if (!seen && /[\w-]/.test(state.sliceDoc(pos, pos + 1))) return { from, options };
    return { from, options, validFor: (typed) => typed.startsWith(seen) && /^(\w[\w./-]*)?$/.test(typed) };
  }

  return [
    autocompletion({
      override: [complete],
      icons: false,
      // Nothing is preselected, so Enter accepts only what the user has selected.
      selectOnOpen: false,
      interactionDelay: 0,
      // Offers that match equally well stay in the core's order.
      compareCompletions: () => 0,
    }),
    Prec.high(
      keymap.of([
        { key: "Tab", run: acceptFirst },
        { key: "Enter", run: newline },
      ]),
    ),
    stepOver,
    hoverTooltip(async (view, at) => {
      const { items, word, from } = await fetchSuggestions(suggest, view.state, at);
      const item = items.find(({ label, facts }) => label === word && facts.length > 0);
      return item ? { pos: from, end: from + word.length, create: () => ({ dom: describe(item) }) } : null;
    }),
  ];
}
