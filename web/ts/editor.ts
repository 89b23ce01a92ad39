// A thin bridge to CodeMirror. It holds the text; everything else is decided in Rust.

import { defaultKeymap, history, historyKeymap, isolateHistory } from "@codemirror/commands";
import { yamlLanguage } from "@codemirror/lang-yaml";
import { indentUnit, syntaxHighlighting } from "@codemirror/language";
import { diagnosticCount, lintGutter, nextDiagnostic, setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { Compartment } from "@codemirror/state";
import {
  EditorView,
  highlightActiveLine,
  highlightActiveLineGutter,
  highlightSpecialChars,
  keymap,
  lineNumbers,
  placeholder,
} from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import { assist, type Suggest } from "./assist";
import { hclLanguage } from "./hcl";
import { toMarks } from "./marks";
import { Positions } from "./positions";

export class Editor {
  private readonly view: EditorView;
  private readonly language = new Compartment();

  constructor(
    parent: Element,
    text: string,
    onEdit: (text: string) => void,
    onCursor: (line: number) => void,
    suggest: Suggest,
  ) {
    this.view = new EditorView({
      parent,
      doc: text,
      extensions: [
        lineNumbers(),
        lintGutter(),
        history(),
        placeholder("Paste a config here, or drop files."),
        highlightActiveLine(),
        highlightActiveLineGutter(),
        highlightSpecialChars({ addSpecialChars: /\u00a0/g }),
        indentUnit.of("  "),
        this.language.of(yamlLanguage),
        assist(suggest),
        syntaxHighlighting(classHighlighter),
        keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap, { key: "F8", run: nextDiagnostic }]),
        EditorView.contentAttributes.of({ "aria-label": "Configuration", tabindex: "0" }),
        EditorView.updateListener.of(({ docChanged, selectionSet, state }) => {
          // Deferred, because the Rust side may call back, and CodeMirror doesn't allow nested updates.
          queueMicrotask(() => {
            if (docChanged) onEdit(state.doc.toString());
            if (docChanged || selectionSet) onCursor(state.doc.lineAt(state.selection.main.head).number);
          });
        }),
      ],
    });
  }

  /** Replaces only what differs, as a single undo step. */
  setText(text: string): void {
    const [old, next] = [this.view.state.doc.toString(), this.view.state.toText(text).toString()];
    const shorter = Math.min(old.length, next.length);
    let [head, tail] = [0, 0];
    while (head < shorter && old[head] === next[head]) head++;
    while (tail < shorter - head && old.at(-1 - tail) === next.at(-1 - tail)) tail++;
    this.view.dispatch({
      changes: { from: head, to: old.length - tail, insert: next.slice(head, next.length - tail) },
      selection: { anchor: next.lastIndexOf("\n", head - 1) + 1 },
      annotations: isolateHistory.of("full"),
      scrollIntoView: true,
    });
  }

  /** Deferred, because a closing dialog still has the focus. */
  focus(): void {
    setTimeout(() => this.view.focus());
  }

  setLanguage(name: "yaml" | "hcl"): void {
    this.view.dispatch({ effects: this.language.reconfigure(name === "hcl" ? hclLanguage : yamlLanguage) });
  }

  setDiagnostics(json: string): void {
    const { state } = this.view;
    const marks = toMarks(JSON.parse(json), state.doc);
    if (marks.length > 0 || diagnosticCount(state) > 0) this.view.dispatch(setDiagnostics(state, marks));
  }

  reveal(locationJson: string): void {
    const { from } = new Positions(this.view.state.doc).range(JSON.parse(locationJson));
    this.view.dispatch({
      selection: { anchor: from },
      effects: EditorView.scrollIntoView(from, { y: "center" }),
    });
    this.view.focus();
  }
}
