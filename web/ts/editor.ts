// A thin bridge to CodeMirror. It holds the text; everything else is decided in Rust.

import { defaultKeymap, history, historyKeymap, isolateHistory, undo } from "@codemirror/commands";
import { yamlLanguage } from "@codemirror/lang-yaml";
import { indentUnit, syntaxHighlighting } from "@codemirror/language";
import { lintGutter, nextDiagnostic, setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { Compartment, EditorState, type Extension, type StateEffect } from "@codemirror/state";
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
import { areShown, toMarks } from "./marks";
import { type Location, Positions } from "./positions";

export class Editor {
  private readonly view: EditorView;
  private readonly extensions: Extension;
  private readonly language = new Compartment();
  /** Each file that is not shown keeps its cursor, its undo history and its scroll position here. */
  private readonly hidden = new Map<number, { state: EditorState; scroll: StateEffect<unknown> }>();
  private fileId = -1;
  /** A change that comes from Rust is not reported back. */
  private isShowing = false;

  constructor(
    parent: Element,
    label: string,
    hint: string,
    private readonly onEdit: (fileId: number, text: string, replacesAll: boolean, pasted: string) => void,
    private readonly onCursor: (line: number) => void,
    undoStep: () => boolean,
    suggest: Suggest,
  ) {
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
        { key: "Mod-z", run: undoStep },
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
    this.isShowing = true;
    this.setText(text);
    this.isShowing = false;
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
    if (!areShown(marks, state)) this.view.dispatch(setDiagnostics(state, marks));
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
    // If the page undid a step, the editor's history follows, or its next undo would bring the step back.
    undo({
      state: this.view.state,
      dispatch: (undone) => undone.newDoc.toString() === next && this.view.dispatch(undone),
    });
    if (this.view.state.doc.toString() === next) return;
    const shorter = Math.min(old.length, next.length);
    let [head, tail] = [0, 0];
    while (head < shorter && old[head] === next[head]) head++;
    while (tail < shorter - head && old.at(-1 - tail) === next.at(-1 - tail)) tail++;
    this.view.dispatch({
      changes: { from: head, to: old.length - tail, insert: next.slice(head, next.length - tail) },
      selection: { anchor: next.slice(0, head).lastIndexOf("\n") + 1 },
      annotations: isolateHistory.of("full"),
      scrollIntoView: true,
    });
  }

  private report(update: ViewUpdate): void {
    const { docChanged, selectionSet, state } = update;
    if (this.isShowing) return;
    const fileId = this.fileId;
    // Deferred, because the Rust side may call back, and CodeMirror doesn't allow nested updates.
    queueMicrotask(() => {
      if (docChanged) this.onEdit(fileId, state.doc.toString(), replacesAll(update), pasted(update));
      if (docChanged || selectionSet) this.onCursor(state.doc.lineAt(state.selection.main.head).number);
    });
  }
}

/** A selection by hand often misses a line, and the browser may report only the part of it that changed. */
function replacesAll({ startState, changes, transactions }: ViewUpdate): boolean {
  if (transactions.some((one) => one.isUserEvent("undo") || one.isUserEvent("redo"))) return false;
  const { from, to } = startState.selection.main;
  let removed = 0;
  changes.iterChangedRanges((start, end) => {
    removed += end - start;
  });
  const isIndenting = removed === 0 || removed < 0.2 * (to - from);
  return !isIndenting && Math.max(removed, to - from) > 0.8 * startState.doc.length;
}

function pasted({ changes, transactions }: ViewUpdate): string {
  let text = "";
  if (transactions.some((one) => one.isUserEvent("input.paste"))) {
    changes.iterChanges((_from, _to, _newFrom, _newTo, inserted) => {
      text += inserted.toString();
    });
  }
  return text;
}
