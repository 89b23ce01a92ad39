// A thin bridge to CodeMirror. It holds the text; everything else is decided in Rust.

import { defaultKeymap, history, historyKeymap, isolateHistory, undo } from "@codemirror/commands";
import { yamlLanguage } from "@codemirror/lang-yaml";
import { indentUnit, syntaxHighlighting } from "@codemirror/language";
import { diagnosticCount, lintGutter, nextDiagnostic, setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { Annotation, Compartment, EditorState, type Extension, type StateEffect } from "@codemirror/state";
import {
  EditorView,
  highlightActiveLine,
  highlightActiveLineGutter,
  highlightSpecialChars,
  keymap,
  lineNumbers,
  placeholder,
  type ViewUpdate,
} from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import { assist, type Suggest } from "./assist";
import { hclLanguage } from "./hcl";
import { toMarks } from "./marks";
import { type Location, Positions } from "./positions";

/** Marks a change that came from Rust, and so is not reported back. */
const FROM_PAGE = Annotation.define<true>();

export class Editor {
  private readonly view: EditorView;
  private readonly extensions: Extension;
  private readonly language = new Compartment();
  /** Each file that is not shown keeps its cursor, its undo history and its scroll position here. */
  private readonly hidden = new Map<number, { state: EditorState; scroll: StateEffect<unknown> }>();
  private fileId = -1;

  constructor(
    parent: Element,
    label: string,
    hint: string,
    private readonly onEdit: (fileId: number, text: string, replacesAll: boolean) => void,
    private readonly onCursor: (line: number) => void,
    onUndo: () => void,
    suggest: Suggest,
  ) {
    const undoAnything = (view: EditorView): boolean => {
      if (!undo(view)) onUndo();
      return true;
    };
    this.extensions = [
      lineNumbers(),
      lintGutter(),
      history(),
      placeholder(hint),
      highlightActiveLine(),
      highlightActiveLineGutter(),
      highlightSpecialChars({ addSpecialChars: /\u00a0/g }),
      indentUnit.of("  "),
      this.language.of(yamlLanguage),
      assist(suggest),
      syntaxHighlighting(classHighlighter),
      keymap.of([
        { key: "Mod-z", run: undoAnything },
        { key: "F8", run: nextDiagnostic },
      ]),
      keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap]),
      EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
      EditorView.updateListener.of((update) => this.report(update)),
    ];
    this.view = new EditorView({ parent });
  }

  show(fileId: number, text: string): void {
    if (fileId !== this.fileId) {
      this.hidden.set(this.fileId, { state: this.view.state, scroll: this.view.scrollSnapshot() });
      const kept = this.hidden.get(fileId);
      this.fileId = fileId;
      this.view.setState(kept?.state ?? EditorState.create({ doc: text, extensions: this.extensions }));
      this.view.dispatch({ effects: kept?.scroll ?? EditorView.scrollIntoView(0) });
    }
    this.setText(text);
  }

  setLanguage(name: "yaml" | "hcl"): void {
    const language = name === "hcl" ? hclLanguage : yamlLanguage;
    if (this.language.get(this.view.state) !== language) {
      this.view.dispatch({ effects: this.language.reconfigure(language) });
    }
  }

  setDiagnostics(json: string, file: string): void {
    const { state } = this.view;
    const marks = toMarks(JSON.parse(json), file, state.doc);
    if (marks.length > 0 || diagnosticCount(state) > 0) this.view.dispatch(setDiagnostics(state, marks));
  }

  focus(locationJson: string): void {
    const location: Location | null = JSON.parse(locationJson);
    if (location) {
      const { from } = new Positions(this.view.state.doc).range(location);
      this.view.dispatch({
        selection: { anchor: from },
        effects: EditorView.scrollIntoView(from, { y: "center" }),
      });
    }
    // A closing dialog still has the focus.
    if (location) this.view.focus();
    else setTimeout(() => this.view.focus());
  }

  destroy(): void {
    this.view.destroy();
  }

  /** Replaces only what differs, as a single undo step. */
  private setText(text: string): void {
    const [old, next] = [this.view.state.doc.toString(), this.view.state.toText(text).toString()];
    if (old === next) return;
    const shorter = Math.min(old.length, next.length);
    let [head, tail] = [0, 0];
    while (head < shorter && old[head] === next[head]) head++;
    while (tail < shorter - head && old.at(-1 - tail) === next.at(-1 - tail)) tail++;
    this.view.dispatch({
      changes: { from: head, to: old.length - tail, insert: next.slice(head, next.length - tail) },
      selection: { anchor: next.slice(0, head).lastIndexOf("\n") + 1 },
      annotations: [isolateHistory.of("full"), FROM_PAGE.of(true)],
      scrollIntoView: true,
    });
  }

  private report(update: ViewUpdate): void {
    const { docChanged, selectionSet, state, transactions } = update;
    if (transactions.some((transaction) => transaction.annotation(FROM_PAGE))) return;
    const fileId = this.fileId;
    // Deferred, because the Rust side may call back, and CodeMirror doesn't allow nested updates.
    queueMicrotask(() => {
      if (docChanged) this.onEdit(fileId, state.doc.toString(), replacesAll(update));
      if (docChanged || selectionSet) this.onCursor(state.doc.lineAt(state.selection.main.head).number);
    });
  }
}

/** A selection by hand often misses a line, and the browser may report only the part of it that changed. */
function replacesAll({ startState, changes }: ViewUpdate): boolean {
  const { from, to } = startState.selection.main;
  let removed = 0;
  changes.iterChangedRanges((start, end) => {
    removed += end - start;
  });
  const isIndenting = removed === 0 || removed < 0.2 * (to - from);
  return !isIndenting && Math.max(removed, to - from) > 0.8 * startState.doc.length;
}
