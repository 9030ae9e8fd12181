/** Writes the package's type declarations. */
import { readFileSync, writeFileSync } from "node:fs";
import typescript from "typescript";
import { PLUGINS } from "./bundle.ts";
import { inRoot } from "./paths.ts";

const GLOBAL = '\ndeclare global {\n  var ElmImpact: import("./index.js").ElmImpact;\n}\n';

export function declare(): void {
  const write = (name: string, source: string, extra = ""): void => {
    const { outputText } = typescript.transpileDeclaration(readFileSync(inRoot("js-bridge", source), "utf8"), {});
    writeFileSync(inRoot("dist", `${name}.d.ts`), outputText.replaceAll('.ts";', '.js";') + extra);
  };
  write("index", "protocol/types.ts", GLOBAL);
  for (const name of [...PLUGINS, "options"]) write(name, `node/plugins/${name}.ts`);
}
