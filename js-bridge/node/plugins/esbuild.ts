import type { OnLoadResult, Plugin, PluginBuild } from "esbuild";
import { loadParser } from "../project.ts";
import { ELM_FILE, PluginCore, RUNTIME } from "./core.ts";
import type { PluginOptions } from "./options.ts";

const NAME = "elm-impact";

/** esbuild has no transforms: a file belongs to the one plugin that loads it. So this one goes first, and wraps the others. */
export default function elmImpact(options: PluginOptions = {}): Plugin {
  const core = new PluginCore(options);

  const transformed = (
    loaded: OnLoadResult | null | undefined,
    file: string,
    mapped: boolean,
  ): OnLoadResult | null | undefined => {
    if (!loaded?.contents || !ELM_FILE.test(file)) return loaded;
    const result = core.transform(Buffer.from(loaded.contents).toString(), file, file, `require("${RUNTIME}");`);
    return result
      ? { ...loaded, contents: result.code + (mapped ? `\n//# sourceMappingURL=${result.map().toUrl()}` : "") }
      : loaded;
  };

  function setup(build: PluginBuild): void {
    const { minify, define, sourcemap, plugins = [] } = build.initialOptions;
    const forProduction =
      Boolean(minify) ||
      process.env["NODE_ENV"] === "production" ||
      define?.["process.env.NODE_ENV"] === '"production"';
    if (!(options.enabled ?? !forProduction)) return;
    const place = plugins.findIndex(({ name }) => name === NAME);
    if (plugins.slice(0, place).some(({ name }) => /\belm\b/i.test(name)))
      throw new Error("Put elm-impact before the Elm plugin in the list of plugins.");

    build.onStart(async () => {
      await loadParser();
    });
    build.onResolve({ filter: new RegExp(`^${RUNTIME}$`) }, () => ({ path: "runtime", namespace: NAME }));
    build.onLoad({ filter: /./, namespace: NAME }, () => ({ contents: core.runtime() }));
    for (const plugin of plugins.slice(place + 1)) {
      const theirs = plugin.setup;
      plugin.setup = (inner) => {
        // For this build alone: the same plugin may be in a production build next.
        plugin.setup = theirs;
        const onLoad: PluginBuild["onLoad"] = (filter, load) =>
          inner.onLoad(filter, async (file) => transformed(await load(file), file.path, Boolean(sourcemap)));
        return theirs.call(plugin, { ...inner, onLoad });
      };
    }
  }
  return { name: NAME, setup };
}

export { elmImpact as "module.exports" };
