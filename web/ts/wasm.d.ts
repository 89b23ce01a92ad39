// The bindings that wasm-bindgen generates for web/src/lib.rs.
declare module "kubeargs-wasm" {
  export default function init(options: { module_or_path: WebAssembly.Module }): Promise<unknown>;
  export function initSync(options: { module: WebAssembly.Module }): unknown;
  export function start(): void;
  export function respond(request: string): string;
}
