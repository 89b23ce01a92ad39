// Completion and hover. The core decides what is valid at each position.

import { autocompletion, type CompletionContext, type CompletionResult } from "@codemirror/autocomplete";
import type { EditorState, Extension } from "@codemirror/state";
import { hoverTooltip } from "@codemirror/view";
import { tooltip } from "./marks";

interface Suggestion {
  label: string;
  facts: string[];
  link: string | null;
}

interface Suggestions {
  word: string;
  column: number;
  items: Suggestion[];
}

export type Suggest = (text: string, line: number, column: number, reply: (json: string) => void) => void;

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
  return { ...found, from: line.from + before.slice(0, found.column - 1).join("").length };
}

function describe({ label, facts, link }: Suggestion): HTMLElement {
  const box = tooltip(`\`${label}\` ${facts[0] ?? ""}`, facts.slice(1));
  if (link) {
    const attributes = { href: link, target: "_blank", rel: "noreferrer", textContent: "Upstream reference" };
    box.append(Object.assign(document.createElement("a"), attributes));
  }
  return box;
}

export function assist(suggest: Suggest): Extension {
  async function complete(context: CompletionContext): Promise<CompletionResult | null> {
    if (!context.explicit && !context.matchBefore(/\w[\w-]*$/)) return null;
    const { items, from } = await fetchSuggestions(suggest, context.state, context.pos);
    const options = items.map((item) => ({
      label: item.label,
      detail: item.facts[0] ?? "",
      ...(item.facts.length > 1 && { info: () => describe(item) }),
    }));
    return { from, options, validFor: /^[\w./-]*$/ };
  }

  return [
    // Nothing is preselected, so Enter after a finished word still starts a new line.
    autocompletion({ override: [complete], icons: false, selectOnOpen: false }),
    hoverTooltip(async (view, at) => {
      const { items, word, from } = await fetchSuggestions(suggest, view.state, at);
      const item = items.find(({ label, facts }) => label === word && facts.length > 0);
      return item ? { pos: from, end: from + word.length, create: () => ({ dom: describe(item) }) } : null;
    }),
  ];
}
