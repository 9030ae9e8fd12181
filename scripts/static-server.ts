/** A plain file server, which adds nothing to what it serves. */
import { realpath } from "node:fs/promises";
import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { replyFromFolder } from "../js-bridge/node/serve/folder.ts";

export async function sendFile(folder: string, pathname: string, response: ServerResponse): Promise<void> {
  const { status, headers, body } = await replyFromFolder(await realpath(folder), pathname, false);
  response.writeHead(status, headers);
  if (typeof body === "string") response.end(body);
  else body.pipe(response);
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
