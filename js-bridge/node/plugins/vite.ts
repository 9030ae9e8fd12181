import type { IncomingMessage, ServerResponse } from "node:http";
import { type Allowed, stringsIn } from "../callers.ts";
import { ISOLATION_HEADERS } from "../isolation.ts";
import { PluginCore, RUNTIME, transformer } from "./core.ts";
import type { PluginOptions } from "./options.ts";

interface ServerConfig {
  host?: unknown;
  allowedHosts?: unknown;
  origin?: unknown;
  hmr?: boolean | { host?: unknown };
  cors?: boolean | { origin?: unknown };
}

function allowedBy({ host, allowedHosts, origin, hmr, cors }: ServerConfig): Allowed {
  const own = stringsIn(origin).flatMap((url) => (URL.canParse(url) ? new URL(url).hostname : []));
  const origins: unknown[] = typeof cors === "object" ? [cors.origin].flat() : [];
  return {
    hosts: allowedHosts === true || stringsIn(allowedHosts, host, own, typeof hmr === "object" && hmr.host),
    origins: origins.filter((one) => typeof one === "string" || one instanceof RegExp),
  };
}

interface DevServer {
  config: { server: ServerConfig };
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
    configureServer({ middlewares, config }: DevServer) {
      core.editorRoute.allowed = allowedBy(config.server);
      middlewares.use(core.editorRoute.middleware);
      core.serving = true;
    },
  };
  return plugin;
}
