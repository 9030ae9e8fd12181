/** Bundles the bridge and the built engine: `dist/elm-impact.js` for pages, and the modules for Node. */
import { gzipAsync } from "@gfx/zopfli";
import { build, type BuildOptions, type Plugin } from "esbuild";
import { chmodSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dependencies } from "../package.json";
import { inRoot } from "./paths.ts";

const COMMON = {
  bundle: true,
  format: "iife",
  target: "es2022",
  minify: true,
  charset: "ascii",
} satisfies BuildOptions;
export const PLUGINS = ["vite", "webpack", "esbuild", "elm-watch"];
const NODE_ENTRIES = {
  cli: "node/cli/main.ts",
  register: "node/register.ts",
  "tape-thread": "node/tape/thread.ts",
  "signal-thread": "node/register/signal-thread.ts",
  ...Object.fromEntries(PLUGINS.map((name) => [name, `node/plugins/${name}.ts`])),
};
const BANNER =
  "/*! elm-impact (MIT). Includes Dear ImGui, {fmt}, RapidJSON, unordered_dense and Emscripten's runtime (MIT), noble-hashes (MIT), meriyah (ISC) and Inter and JetBrains Mono (OFL-1.1). */";

/**
 * Emscripten's code sees our own `window` and `document`, which become the overlay's iframe, a clock that the page
 * cannot replace, and no module system, so that it leaves the page's globals and its AMD loader alone.
 */
const glue = (code: string): string => `
let window = globalThis.window, document = globalThis.document;
const performance = { now: globalThis.performance.now.bind(globalThis.performance) };
export function setWindow(inner) { window = inner; document = inner.document; }
export const createEngine = (function (module, exports, define) { ${code}; return createEngine; })();`;

let packed: Promise<Uint8Array> | undefined;

const engine: Plugin = {
  name: "engine",
  setup(bundler) {
    bundler.onResolve({ filter: /^engine:/ }, ({ path }) => ({ path, namespace: "engine" }));
    bundler.onLoad({ filter: /wasm$/, namespace: "engine" }, async () => ({
      contents: await (packed ??= gzipAsync(readFileSync(inRoot("build/wasm/engine.wasm")), { numiterations: 4 })),
      loader: "base64",
    }));
    bundler.onLoad({ filter: /glue$/, namespace: "engine" }, () => ({
      contents: glue(readFileSync(inRoot("build/wasm/engine.js"), "utf8")),
    }));
  },
};

/** So that the lines of a file that it is put in front of keep their numbers. */
const oneLine = (script: string): string => `${script.trim().replaceAll("\n", " ")}\n`;

export async function bundle(): Promise<void> {
  const sampler = await build({
    ...COMMON,
    entryPoints: [inRoot("js-bridge/agent/record/sampler.worker.ts")],
    write: false,
  });
  const define = { SAMPLER_SOURCE: JSON.stringify(sampler.outputFiles[0]!.text) };
  const { outputFiles } = await build({
    ...COMMON,
    entryPoints: [inRoot("js-bridge/page/main.ts")],
    write: false,
    supported: { "template-literal": false },
    // As a function, the script can copy itself into an exported page, and take options without a tag.
    banner: { js: `(function elmImpact(givenData){${BANNER}` },
    footer: { js: "})();" },
    define,
    plugins: [engine],
  });
  mkdirSync(inRoot("dist"), { recursive: true });
  writeFileSync(inRoot("dist/elm-impact.js"), oneLine(outputFiles[0]!.text));
  const worker = await build({
    ...COMMON,
    entryPoints: [inRoot("js-bridge/page/worker-main.ts")],
    write: false,
    supported: { "template-literal": false },
    // In a function, so that its strictness is not that of the script that it is put in front of.
    banner: { js: "globalThis.WorkerGlobalScope&&function(){" },
    footer: { js: "}();" },
    define,
  });
  writeFileSync(inRoot("dist/worker-agent.js"), oneLine(worker.outputFiles[0]!.text));
  await build({
    entryPoints: Object.entries(NODE_ENTRIES).map(([out, source]) => ({ out, in: inRoot("js-bridge", source) })),
    outdir: inRoot("dist"),
    chunkNames: "part-[hash]",
    bundle: true,
    splitting: true,
    format: "esm",
    platform: "node",
    target: "node20",
    external: Object.keys(dependencies),
    define,
    plugins: [engine],
  });
  chmodSync(inRoot("dist/cli.js"), 0o755);
}
