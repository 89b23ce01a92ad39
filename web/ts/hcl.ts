// Just enough HCL for syntax highlighting.

import { StreamLanguage } from "@codemirror/language";

interface State {
  /** The marker that ends the current heredoc or comment. */
  until: string;
}

const TOKENS: [RegExp, string][] = [
  [/^(#|\/\/).*/, "comment"],
  [/^"(\\.|\$\{[^}]*\}|[^"\\])*"?/, "string"],
  [/^(true|false|null)\b/, "bool"],
  [/^\d[\d.]*/, "number"],
  [/^(for|in|if)\b(?![\w-]|\s*=)/, "keyword"],
  [/^[\w-]+(?=\s*=[^=]|\s*=$|\s*\{|\s+")/, "propertyName"],
  [/^[\w-]+/, "variableName"],
];

export const hclLanguage = StreamLanguage.define<State>({
  startState: () => ({ until: "" }),
  token(stream, state) {
    if (state.until === "*/" || (!state.until && stream.match("/*"))) {
      state.until = stream.match(/^.*?\*\//) ? "" : "*/";
      if (state.until) stream.skipToEnd();
      return "comment";
    }
    if (state.until) {
      if (stream.string.trim() === state.until) state.until = "";
      stream.skipToEnd();
      return "string";
    }
    if (stream.match(/^<<-?\w+$/)) {
      state.until = stream.current().replace(/^<<-?/, "");
      return "string";
    }
    const found = TOKENS.find(([pattern]) => stream.match(pattern));
    if (!found) stream.next();
    return found?.[1] ?? null;
  },
});
