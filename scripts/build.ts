/** Writes `dist/`: the npm package's files, and the site. The engine is built first, by CMake. */
import { build } from "esbuild";
import { copyFileSync, cpSync, rmSync } from "node:fs";
import { bundle } from "./bundle.ts";
import { declare } from "./declare.ts";
import { compileElm } from "./elm.ts";
import { inRoot } from "./paths.ts";

rmSync(inRoot("dist"), { recursive: true, force: true });
await bundle();
declare();
cpSync(inRoot("web"), inRoot("dist/site"), { recursive: true, filter: (file) => !file.endsWith(".ts") });
await build({ entryPoints: [inRoot("web/page.ts")], bundle: true, outdir: inRoot("dist/site") });
copyFileSync(inRoot("dist/elm-impact.js"), inRoot("dist/site/elm-impact.js"));
compileElm(inRoot("demo"), ["src/Main.elm"], inRoot("dist/site/demo.js"));
