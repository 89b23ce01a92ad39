// The core counts lines and characters from 1; CodeMirror counts UTF-16 units from 0.

import type { Text } from "@codemirror/state";

export interface Location {
  file: string;
  line: number;
  column: number;
  end_line: number;
  end_column: number;
}

const SURROGATE = /[\ud800-\udbff]/;

export class Positions {
  private readonly plainLines = new Map<number, boolean>();

  constructor(private readonly doc: Text) {}

  range(location: Location): { from: number; to: number } {
    const from = this.offset(location.line, location.column);
    return { from, to: Math.max(from, this.offset(location.end_line, location.end_column)) };
  }

  private offset(lineNumber: number, column: number): number {
    const line = this.doc.line(Math.min(Math.max(lineNumber, 1), this.doc.lines));
    const plain = this.plainLines.get(line.number) ?? !SURROGATE.test(line.text);
    this.plainLines.set(line.number, plain);
    const units = plain ? column - 1 : [...line.text].slice(0, column - 1).join("").length;
    return Math.min(line.from + units, line.to);
  }
}
