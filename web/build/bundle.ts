// Trunk's last step: bundles the scripts and styles next to the wasm module, and links them from the page.
// Every name contains a hash of its content, so no cache can mix two releases.

import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { buildSync, transformSync } from "esbuild";
import { orderFunctions } from "./order";

const site = process.env.TRUNK_STAGING_DIR ?? "dist";

function built(suffix: string): string {
  const name = readdirSync(site).find((file) => file.startsWith("kubeargs-web") && file.endsWith(suffix));
  if (name === undefined) throw new Error(`Trunk wrote no ${suffix} file`);
  return name;
}

// The page and its worker share wasm-bindgen's glue, so that it is downloaded once.
const glue = built(".js");
writeFileSync(join(site, glue), transformSync(readFileSync(join(site, glue)), { minify: true }).code);

function bundle(
  entry: string,
  constants: Record<string, unknown> = {},
  entryNames = "[name]-[hash]",
): string {
  const { metafile } = buildSync({
    entryPoints: [entry],
    entryNames,
    outdir: site,
    bundle: true,
    minify: true,
    format: "esm",
    target: "es2022",
    metafile: true,
    alias: { "kubeargs-wasm": `./${glue}` },
    external: [`./${glue}`],
    define: Object.fromEntries(Object.entries(constants).map(([key, value]) => [key, JSON.stringify(value)])),
  });
  return basename(Object.keys(metafile.outputs)[0] ?? "");
}

const wasm = built(".wasm");
if (process.env.TRUNK_PROFILE === "release") orderFunctions(join(site, wasm));
const [worker, styles] = [bundle("web/ts/worker.ts"), bundle("web/styles/page.css")];
const script = bundle("web/ts/main.ts", { WASM_FILE: wasm, WORKER_FILE: worker });
bundle(
  "web/ts/service-worker.ts",
  { FILES: [script, worker, glue, styles, wasm], SCRIPT_FILE: script },
  "[name]",
);
const links = [
  `<link rel="stylesheet" href="${styles}">`,
  `<link rel="preload" href="${wasm}" as="fetch" crossorigin>`,
  `<link rel="modulepreload" href="${glue}">`,
  `<script type="module" src="${script}"></script>`,
];
const page = join(site, "index.html");
writeFileSync(page, readFileSync(page, "utf8").replace("</head>", `${links.join("\n")}\n</head>`));
