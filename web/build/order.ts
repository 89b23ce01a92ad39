// gzip sees only 32 KB at a time, so the module is smaller if each function follows those that it resembles.

import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";

const WINDOW = 24_000;
/** Functions are compared by their runs of this many bytes. */
const RUN = 6;
/** A run that more functions have is in the window anyway. */
const MOST_USERS = 60;
const [CUSTOM_SECTION, CODE_SECTION, FUNCTION_NAMES] = [0, 10, 1];

type Body = { size: number; runs: Run[]; likeness: number; rank?: number };
type Run = { users: Body[]; usersInWindow: number };

export function orderFunctions(path: string): void {
  const module = readFileSync(path);
  const imports = WebAssembly.Module.imports(new WebAssembly.Module(module));
  const first = imports.filter(({ kind }) => kind === "function").length;
  const bodies = withRuns(functionsOf(module));
  rank(bodies);
  // wasm-opt can order functions by name, so each is named after its rank.
  const names = bodies.flatMap(({ rank }, index) => [
    encode(first + index),
    sized(Buffer.from(String(rank).padStart(6, "0"))),
  ]);
  const list = sized(encode(bodies.length), ...names);
  const section = sized(sized(Buffer.from("name")), encode(FUNCTION_NAMES), list);
  writeFileSync(path, Buffer.concat([module, encode(CUSTOM_SECTION), section]));
  const options = ["--reorder-functions-by-name", "--shrink-level=2", "--optimize-level=2"];
  execFileSync("wasm-opt", [path, "--output", path, ...options]);
}

function withRuns(functions: Buffer[]): Body[] {
  const runs = new Map<number, Run>();
  return functions.map((bytes) => {
    const body: Body = { size: bytes.length, runs: [], likeness: 0 };
    for (let at = 0; at + RUN <= bytes.length; at++) {
      const key = bytes.readUIntLE(at, RUN);
      const run = runs.get(key) ?? { users: [], usersInWindow: 0 };
      if (run.users.at(-1) === body) continue;
      runs.set(key, run);
      run.users.push(body);
      body.runs.push(run);
    }
    return body;
  });
}

/** Always takes next the function that has the most in common with the window, for its size. */
function rank(bodies: Body[]): void {
  const [waiting, window] = [new Set(bodies), [] as Body[]];
  const score = (body: Body) => body.likeness / Math.sqrt(body.size + 20);
  while (waiting.size > 0) {
    const next = [...waiting].reduce((best, body) => (score(body) > score(best) ? body : best));
    next.rank = bodies.length - waiting.size;
    waiting.delete(next);
    window.push(next);
    count(next, 1);
    while (window.slice(1).reduce((sum, body) => sum + body.size, 0) > WINDOW) count(window.shift(), -1);
  }
}

/** Notes that a function enters or leaves the window. */
function count(body: Body | undefined, change: 1 | -1): void {
  for (const run of body?.runs.filter(({ users }) => users.length <= MOST_USERS) ?? []) {
    const wasAbsent = run.usersInWindow === 0;
    run.usersInWindow += change;
    if (wasAbsent || run.usersInWindow === 0) for (const user of run.users) user.likeness += change;
  }
}

function functionsOf(module: Buffer): Buffer[] {
  let at = 8;
  const decode = (): number => {
    const byte = module.readUInt8(at++);
    return byte < 128 ? byte : byte - 128 + 128 * decode();
  };
  const take = (length: number) => {
    at += length;
    return module.subarray(at - length, at);
  };
  while (decode() !== CODE_SECTION) take(decode());
  decode();
  return Array.from({ length: decode() }, () => take(decode()));
}

/** In LEB128. */
function encode(value: number): Buffer {
  return Buffer.from(value < 128 ? [value] : [128 + (value % 128), ...encode(value >> 7)]);
}

function sized(...parts: Buffer[]): Buffer {
  const whole = Buffer.concat(parts);
  return Buffer.concat([encode(whole.length), whole]);
}
