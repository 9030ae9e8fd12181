/** Fetches the published Elm programs that tests run, and compiles the fixtures. */
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, renameSync, statSync } from "node:fs";
import path from "node:path";
import { compileElm } from "../../scripts/elm.ts";
import { inRoot } from "../../scripts/paths.ts";
import { DOC_PREVIEW, FIXTURES, MORPHIR } from "./site.js";

/** Only their compiled files are wanted, so they are unpacked and not installed. */
function unpack(target) {
  if (existsSync(target)) return;
  const folder = path.dirname(target);
  const staging = path.join(folder, "staging");
  mkdirSync(staging, { recursive: true });
  const spec = path.basename(folder).replace(/-(?=[\d.]+$)/, "@");
  const archive = execFileSync("npm", ["pack", "--silent", spec], { cwd: staging, encoding: "utf8" }).trim();
  execFileSync("tar", ["-xzf", archive], { cwd: staging });
  renameSync(path.join(staging, "package"), target);
}

for (const target of [MORPHIR, DOC_PREVIEW]) unpack(target);

const project = inRoot("tests/fixtures");
const sources = readdirSync(path.join(project, "src"), { recursive: true }).filter((file) => file.endsWith(".elm"));
const changed = Math.max(...sources.map((file) => statSync(path.join(project, "src", file)).mtimeMs));
/** `--optimize` refuses programs that use `Debug`. */
const modesOf = (name) => (name === "Noisy" ? ["dev"] : ["dev", "debug", "optimize"]);

for (const file of sources.filter((source) => !source.includes(path.sep))) {
  const name = path.basename(file, ".elm");
  for (const mode of modesOf(name)) {
    const output = path.join(FIXTURES, `${name}.${mode}.js`);
    if (!existsSync(output) || statSync(output).mtimeMs < changed) compileElm(project, [`src/${file}`], output, mode);
  }
}
