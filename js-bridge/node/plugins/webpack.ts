import { type Allowed, stringsIn } from "../callers.ts";
import { ISOLATION_HEADERS } from "../isolation.ts";
import { PluginCore, RUNTIME, transformer } from "./core.ts";
import type { PluginOptions } from "./options.ts";

/** As webpack-dev-server has normalised them. */
interface ServerOptions {
  host?: unknown;
  allowedHosts?: unknown;
  allowedOrigins?: unknown;
  client?: false | { webSocketURL?: { hostname?: unknown } };
  headers?: unknown;
}
type SetUp = (middlewares: unknown[], server: { options: ServerOptions }) => unknown[];
interface Compiler {
  options: { mode?: string; devServer?: false | { setupMiddlewares?: SetUp } };
}
interface Response {
  setHeaders: (headers: Map<string, string>) => void;
}

function allowedBy({ host, allowedHosts, allowedOrigins, client, headers }: ServerOptions): Allowed {
  const given = Array.isArray(headers)
    ? (headers as { key: string; value: unknown }[]).map(({ key, value }) => [key, value] as const)
    : Object.entries(headers ?? {});
  const cors = given.filter(([key]) => /^access-control-allow-origin$/i.test(key)).map(([, value]) => value as unknown);
  const listed = Array.isArray(allowedHosts) ? allowedHosts : [];
  return {
    hosts: allowedHosts === "all" || stringsIn(listed, host, client && client.webSocketURL?.hostname),
    origins: stringsIn(allowedOrigins, ...cors),
  };
}

/** Works after elm-webpack-loader, with or without elm-hot-webpack-loader. */
export default function elmImpact(options: PluginOptions = {}): { apply: (compiler: object) => void } {
  const core = new PluginCore(options);
  const isolate = (_request: unknown, response: Response, next: () => void): void => {
    response.setHeaders(new Map(Object.entries(ISOLATION_HEADERS)));
    next();
  };
  return {
    apply(compiler) {
      const config = (compiler as Compiler).options;
      // Without a mode, webpack builds for production.
      if (!(options.enabled ?? (config.mode ?? "production") !== "production")) return;
      (transformer.webpack({ core, prefix: `require("${RUNTIME}");` }) as { apply: (compiler: object) => void }).apply(
        compiler,
      );
      if (config.devServer === false) return;
      const theirs = config.devServer?.setupMiddlewares;
      const setupMiddlewares: SetUp = (middlewares, server) => {
        core.serving = true;
        core.editorRoute.allowed = allowedBy(server.options);
        return [
          ...(options.isolate ? [isolate] : []),
          core.editorRoute.middleware,
          ...(theirs?.(middlewares, server) ?? middlewares),
        ];
      };
      config.devServer = { ...config.devServer, setupMiddlewares };
    },
  };
}

export { elmImpact as "module.exports" };
