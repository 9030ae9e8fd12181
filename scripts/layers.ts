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
  ["report"],
  ["advice"],
  ["analysis/compare"],
  ["analysis"],
  ["analysis/totals", "analysis/timeline"],
  ["analysis/causal"],
  ["capture", "formats"],
  ["profile"],
  ["base"],
  ["protocol"],
];
/** The layers from here down build natively, for the tests. */
const FIRST_NATIVE = LAYERS.findIndex(([name]) => name === "report");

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
      const isPlatform = /^(emscripten|imgui|GL)/.test(header);
      const allowed = other ? other.name === own.name || other.rank > own.rank : !isPlatform || own.rank < FIRST_NATIVE;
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
