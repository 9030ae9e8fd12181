import { readFile } from "node:fs/promises";
import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import path from "node:path";

const TYPES: Record<string, string> = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".css": "text/css",
  ".json": "application/json",
  ".svg": "image/svg+xml",
};

/** With these a page is cross-origin isolated, and can be sampled. */
export const ISOLATION_HEADERS = {
  "Cross-Origin-Opener-Policy": "same-origin",
  "Cross-Origin-Embedder-Policy": "require-corp",
};

export function typeOf(file: string): string {
  return TYPES[path.extname(file)] ?? "application/octet-stream";
}

export async function sendFile(folder: string, pathname: string, response: ServerResponse): Promise<void> {
  try {
    // Made absolute first, so that `..` cannot climb out of the folder.
    const file = path.join(folder, path.posix.resolve("/", decodeURIComponent(pathname).replace(/\/$/, "/index.html")));
    const body = await readFile(file);
    response.writeHead(200, { "Content-Type": typeOf(file), "Cache-Control": "no-cache" }).end(body);
  } catch {
    response.writeHead(404).end("Not found");
  }
}

/** Listens on loopback. Port 0 is any free one. */
export function listen(
  port: number,
  handle: (url: URL, response: ServerResponse, request: IncomingMessage) => unknown,
): Promise<{ server: Server; origin: string }> {
  const server = createServer(
    (request, response) => void handle(new URL(`http://localhost${request.url ?? "/"}`), response, request),
  );
  return new Promise((resolve, reject) => {
    server.once("error", reject);
    server.listen(port, "127.0.0.1", () =>
      resolve({ server, origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}` }),
    );
  });
}
