import type { IncomingMessage, ServerResponse } from "node:http";
import { ISOLATION_HEADERS } from "../isolation.ts";
import { PluginCore, RUNTIME, transformer } from "./core.ts";
import type { PluginOptions } from "./options.ts";

interface DevServer {
  middlewares: {
    use: (handle: (request: IncomingMessage, response: ServerResponse, next: () => void) => void) => void;
  };
}

/** Works with vite-plugin-elm and vite-plugin-elm-watch, in any order. */
export default function elmImpact(options: PluginOptions = {}): { name: string } {
  const core = new PluginCore(options);
  const plugin = {
    ...(transformer.vite({ core, prefix: `import "${RUNTIME}";` }) as { name: string }),
    // After the Elm plugin has loaded the file, and before Vite resolves its imports.
    enforce: undefined,
    apply: (_config: unknown, { command }: { command: string }) => options.enabled ?? command === "serve",
    config: () => (options.isolate ? { server: { headers: ISOLATION_HEADERS } } : undefined),
    configureServer({ middlewares }: DevServer) {
      middlewares.use(core.editorRoute.middleware);
      core.serving = true;
    },
  };
  return plugin;
}
