// Enter starts a line at the indentation that the next entry needs. It goes by the line alone, which need not parse.

import { EditorSelection, type StateCommand } from "@codemirror/state";

const STEP = 2;
const STRING_OR_COMMENT = /("(?:\\.|[^"\\])*"|'[^']*')|(?:^|\s)(?:#|\/\/).*/g;
const OPENS_BLOCK = /(:|[{[(])$|:\s+(&\S+|[|>][-+]?)$/;
const LAST_QUOTE = /^["'][\s,\]}]*(\s#[^"']*)?$/;
const PLACEHOLDER = /^(true|false|0)$/;

function indentAfter(line: string): number {
  const code = line.replace(STRING_OR_COMMENT, (_, quoted) => (quoted ? '""' : "")).trimEnd();
  const margin = line.search(/\S|$/);
  // The keys of a list item line up after its dash.
  const keys = Math.max(margin, code.search(/(?!- )\S/));
  if (/^\s*(- +)+[[{]$/.test(code)) return keys;
  if (OPENS_BLOCK.test(code)) return keys + STEP;
  return /^([^\s[{]+:\s|[|>][-+]?$)/.test(code.slice(keys)) ? keys : margin;
}

export const newline: StateCommand = ({ state, dispatch }) => {
  const changes = state.changeByRange(({ from, to }) => {
    const [first, last] = [state.doc.lineAt(from), state.doc.lineAt(to)];
    let [before, after] = [first.text.slice(0, from - first.from), last.text.slice(to - last.from)];
    // Completion leaves the cursor inside the quotes of a value, or selects a placeholder. Enter finishes both.
    if (from === to ? LAST_QUOTE.test(after) : PLACEHOLDER.test(state.sliceDoc(from, to))) {
      [before, after] = [first.text, ""];
    }
    const isBlank = before.trim() === "";
    const indent = isBlank ? before + (after.match(/^\s*/)?.[0] ?? "") : " ".repeat(indentAfter(before));
    const isInBrackets = /[{[(]\s*$/.test(before) && /^\s*[}\])]/.test(after);
    const closing = isInBrackets ? `\n${indent.slice(STEP)}` : "";
    const start = first.from + before.trimEnd().length;
    return {
      changes: { from: start, to: last.to - after.trimStart().length, insert: `\n${indent}${closing}` },
      range: EditorSelection.cursor(start + 1 + indent.length),
    };
  });
  dispatch(state.update(changes, { scrollIntoView: true, userEvent: "input" }));
  return true;
};
