/** Writes `dist/`: the npm package's files, and the site. The engine is built first, by CMake. */
import { build } from "esbuild";
import { copyFileSync, cpSync, readdirSync, readFileSync, rmSync } from "node:fs";
import path from "node:path";
import { bundle } from "./bundle.ts";
import { declare } from "./declare.ts";
import { compileElm } from "./elm.ts";
import { inRoot } from "./paths.ts";

rmSync(inRoot("dist"), { recursive: true, force: true });
await bundle();
declare();
copyFileSync(process.env["ELM_GRAMMAR"]!, inRoot("dist/tree-sitter-elm.wasm"));
cpSync(inRoot("web"), inRoot("dist/site"), { recursive: true, filter: (file) => !file.endsWith(".ts") });
const demoFiles = readdirSync(inRoot("demo/src"), { recursive: true, encoding: "utf8" }).filter((file) =>
  file.endsWith(".elm"),
);
const sources = Object.fromEntries(
  demoFiles.map((file) => [`src/${file}`, readFileSync(inRoot("demo/src", file), "utf8")]),
);
await build({
  entryPoints: [inRoot("web/page.ts")],
  outdir: inRoot("dist/site"),
  bundle: true,
  splitting: true,
  format: "esm",
  define: { DEMO_FILES: JSON.stringify(sources) },
  // web-tree-sitter imports these only under Node.
  external: ["fs/promises", "module"],
});
for (const parser of [inRoot("dist/tree-sitter-elm.wasm"), inRoot("node_modules/web-tree-sitter/web-tree-sitter.wasm")])
  copyFileSync(parser, inRoot("dist/site", path.basename(parser)));
copyFileSync(inRoot("dist/elm-impact.js"), inRoot("dist/site/elm-impact.js"));
compileElm(inRoot("demo"), ["src/Main.elm"], inRoot("dist/site/demo.js"));
