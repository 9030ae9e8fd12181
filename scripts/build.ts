/** Writes `dist/`: the script for the tag, and the demo's site. The engine is built first, by CMake. */
import { build } from "esbuild";
import { copyFileSync, cpSync } from "node:fs";
import { bundle } from "./bundle.ts";
import { compileElm } from "./elm.ts";
import { inRoot } from "./paths.ts";

await bundle();
cpSync(inRoot("web"), inRoot("dist/site"), { recursive: true, filter: (file) => !file.endsWith(".ts") });
await build({ entryPoints: [inRoot("web/outcome.ts")], bundle: true, outdir: inRoot("dist/site") });
copyFileSync(inRoot("dist/elm-impact.js"), inRoot("dist/site/elm-impact.js"));
compileElm(inRoot("demo"), ["src/Main.elm"], inRoot("dist/site/demo.js"));
