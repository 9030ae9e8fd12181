/** What the plugins for all bundlers do. */
import type { SourceMap } from "magic-string";
import { createUnplugin } from "unplugin";
import { findCompiler } from "../compile.ts";
import { editorLink, EditorRoute } from "../editor.ts";
import { Instrumenter, needsProbes } from "../instrument.ts";
import { loadParser, Project } from "../project.ts";
import { profilerScript } from "../script.ts";
import { describe } from "../../base/problem.ts";
import type { PluginOptions } from "./options.ts";

/** The module that starts the profiler. Each instrumented file imports it first. */
export const RUNTIME = "elm-impact-runtime";
export const ELM_FILE = /\.elm($|\?)/;

const TAG_OPTIONS = [
  "include",
  "exclude",
  "capture",
  "memoryMb",
  "tapeMb",
  "portPairs",
  "badge",
  "open",
  "viewer",
] as const;

export class PluginCore {
  readonly editorRoute: EditorRoute;
  /** Whether `editorRoute` is being served. */
  serving = false;
  private readonly options: PluginOptions;
  private readonly instrumenter: Instrumenter;

  constructor(options: PluginOptions) {
    this.options = options;
    this.editorRoute = new EditorRoute(findCompiler(options.compiler));
    const editor = (project: Project): string =>
      this.serving && !options.editor ? this.editorRoute.template(project) : editorLink(project, options.editor);
    this.instrumenter = new Instrumenter({
      include: options.include,
      exclude: options.exclude,
      verifiable: true,
      editor,
      locator: (project) => (this.serving ? this.editorRoute.locator(project) : undefined),
    });
  }

  runtime(): string {
    const given = TAG_OPTIONS.filter((key) => this.options[key] !== undefined);
    return `globalThis.ElmImpact || ${profilerScript({ ...Object.fromEntries(given.map((key) => [key, String(this.options[key])])), inBundle: "" })}`;
  }

  /** `place` is a file or folder of the Elm project. Code that cannot be rewritten is left as it is, with a warning. */
  transform(
    code: string,
    id: string,
    place: string,
    prefix: string,
  ): { code: string; map: () => SourceMap } | undefined {
    try {
      return needsProbes(code) ? this.instrumenter.instrument(code, id, Project.around(place), prefix) : undefined;
    } catch (error) {
      console.warn(`elm-impact: ${id} is not profiled. ${describe(error)}`);
      return undefined;
    }
  }
}

/** For the bundlers that let one plugin transform what another has loaded. `prefix` loads `RUNTIME`. */
export const transformer = createUnplugin(({ core, prefix }: { core: PluginCore; prefix: string }) => ({
  name: "elm-impact",
  enforce: "post",
  resolveId: { filter: { id: new RegExp(`^${RUNTIME}$`) }, handler: () => `\0${RUNTIME}` },
  load: {
    filter: { id: new RegExp(`^\0${RUNTIME}$`) },
    handler: () => ({ code: core.runtime(), map: { version: 3, sources: [], names: [], mappings: "" } }),
  },
  transform: {
    filter: { id: ELM_FILE },
    async handler(code, id) {
      await loadParser();
      const file = id.split("?")[0]!;
      const result = core.transform(code, id.replace(/[?&]t=\d+/, ""), file, prefix);
      return result && { code: result.code, map: result.map() };
    },
  },
}));
