/** Bundles the bridge and the built engine into `dist/elm-impact.js`. */
import { build, type BuildOptions, type Plugin } from "esbuild";
import { readFileSync } from "node:fs";
import { inRoot } from "./paths.ts";

const COMMON = {
  bundle: true,
  format: "iife",
  target: "es2022",
  minify: true,
  charset: "ascii",
} satisfies BuildOptions;
const BANNER =
  "/*! elm-impact (MIT). Includes Dear ImGui, {fmt}, JSON for Modern C++, unordered_dense and Emscripten's runtime (MIT), meriyah (ISC) and Inter (OFL-1.1). */";

/**
 * Emscripten's code sees our own `window` and `document`, which become the overlay's iframe, and no
 * module system, so that it leaves the page's globals and its AMD loader alone.
 */
const glue = (code: string): string => `
let window = globalThis.window, document = globalThis.document;
export function setWindow(inner) { window = inner; document = inner.document; }
export const createEngine = (function (module, exports, define) { ${code}; return createEngine; })();`;

const engine: Plugin = {
  name: "engine",
  setup(bundler) {
    bundler.onResolve({ filter: /^engine:/ }, ({ path }) => ({ path, namespace: "engine" }));
    bundler.onLoad({ filter: /wasm$/, namespace: "engine" }, () => ({
      contents: readFileSync(inRoot("build/wasm/engine.wasm")),
      loader: "base64",
    }));
    bundler.onLoad({ filter: /glue$/, namespace: "engine" }, () => ({
      contents: glue(readFileSync(inRoot("build/wasm/engine.js"), "utf8")),
    }));
  },
};

export async function bundle(): Promise<void> {
  const sampler = await build({ ...COMMON, entryPoints: [inRoot("js-bridge/record/sampler.worker.ts")], write: false });
  await build({
    ...COMMON,
    entryPoints: [inRoot("js-bridge/main.ts")],
    outfile: inRoot("dist/elm-impact.js"),
    banner: { js: BANNER },
    define: { SAMPLER_SOURCE: JSON.stringify(sampler.outputFiles[0]!.text) },
    plugins: [engine],
  });
}
