/** Checks that the includes in `src` point down its layers. clang-tidy looks for cycles within one. */
import { readdirSync, readFileSync } from "node:fs";
import { inRoot } from "./paths.ts";

/** From the top. A folder may include itself and those in later rows, but not one beside it. */
const LAYERS = [
  ["wasm"],
  ["ui/shell"],
  ["ui/panels"],
  ["ui/widgets"],
  ["render"],
  ["workspace"],
  ["report"],
  ["advice"],
  ["analysis/compare"],
  ["analysis"],
  ["analysis/totals", "analysis/timeline", "analysis/work"],
  ["analysis/causal"],
  ["capture", "formats"],
  ["profile"],
  ["base"],
  ["protocol"],
];
/** The layers that may include a platform's headers. All but `wasm` and the GL of `render` build natively, for the tests. */
const PLATFORMS: [header: RegExp, layers: RegExp][] = [
  [/^emscripten/, /^wasm$/],
  [/^GL/, /^(wasm|render)$/],
  [/^imgui/, /^(wasm|ui\/|render$)/],
];

function layerOf(file: string): { name: string; rank: number } | undefined {
  const matches = LAYERS.flatMap((row, rank) => row.map((name) => ({ name, rank })));
  return matches.filter(({ name }) => file.startsWith(`${name}/`)).sort((a, b) => b.name.length - a.name.length)[0];
}

function faultsOf(file: string): string[] {
  const own = layerOf(file);
  if (!own) return ["it is in no layer"];
  return [...readFileSync(inRoot("src", file), "utf8").matchAll(/^#include ["<](.*)[">]/gm)].flatMap(
    ([, header = ""]) => {
      const other = layerOf(header);
      const isForbidden = PLATFORMS.some(([platform, layers]) => platform.test(header) && !layers.test(own.name));
      const allowed = other ? other.name === own.name || other.rank > own.rank : !isForbidden;
      return allowed ? [] : [`${own.name} must not include ${header}`];
    },
  );
}

for (const entry of readdirSync(inRoot("src"), { recursive: true, encoding: "utf8" })) {
  for (const fault of /\.[ch]pp$/.test(entry) ? faultsOf(entry) : []) {
    console.error(`src/${entry}: ${fault}`);
    process.exitCode = 1;
  }
}
