/** Serves the built demo. Usage: serve-demo.ts [--port N] [--isolate] */
import type { ServerResponse } from "node:http";
import { parseArgs } from "node:util";
import { ISOLATION_HEADERS } from "../js-bridge/node/isolation.ts";
import { inRoot } from "./paths.ts";
import { listen, sendFile } from "./static-server.ts";

const DEFAULT_PORT = 8000;
const { values } = parseArgs({ options: { port: { type: "string" }, isolate: { type: "boolean" } } });

function handle(url: URL, response: ServerResponse): Promise<void> {
  if (values.isolate) response.setHeaders(new Map(Object.entries(ISOLATION_HEADERS)));
  return sendFile(inRoot("dist/site"), url.pathname, response);
}

const { origin } = await (values.port === undefined
  ? listen(DEFAULT_PORT, handle).catch(() => listen(0, handle))
  : listen(Number(values.port), handle));
console.log(`The demo is at ${origin}/ (Ctrl+C stops it)`);
