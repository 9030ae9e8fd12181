/** A `postprocess` for elm-watch. Its one optional argument is the plugins' options, as JSON. */
import { loadParser } from "../project.ts";
import { PluginCore } from "./core.ts";
import type { PluginOptions } from "./options.ts";

export interface Build {
  code: string;
  targetName: string;
  runMode: "hot" | "make";
  argv: string[];
}

await loadParser();
let core: PluginCore | undefined;

export default function postprocess({ code, targetName, runMode, argv }: Build): string {
  const options = JSON.parse(argv[2] ?? "{}") as PluginOptions;
  if (!(options.enabled ?? runMode === "hot")) return code;
  core ??= new PluginCore(options);
  // The output is a whole script, so the profiler comes along in it.
  return core.transform(code, targetName, process.cwd(), core.runtime())?.code ?? code;
}
