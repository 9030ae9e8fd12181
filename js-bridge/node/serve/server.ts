/** Serves a folder or another server's pages on loopback, with the tag added and their Elm rewritten. */
import { isUtf8 } from "node:buffer";
import { realpathSync, statSync } from "node:fs";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { pipeline, Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { brotliDecompressSync, unzipSync } from "node:zlib";
import { EditorRoute } from "../editor.ts";
import { Instrumenter, needsProbes } from "../instrument.ts";
import { ISOLATION_HEADERS } from "../isolation.ts";
import { Project } from "../project.ts";
import { profilerScript } from "../script.ts";
import { describe } from "../../base/problem.ts";
import type { ModuleFilter } from "../../rewrite/elm-names.ts";
import { replyFromFolder } from "./folder.ts";
import { addProfiler } from "./html.ts";
import { replyFromServer, tunnel } from "./proxy.ts";
import { plainReply, type Reply } from "./reply.ts";

const SCRIPT_ROUTE = "/@elm-impact/elm-impact.js";
const LOOPBACK_HOST = /^(127\.0\.0\.1|(?:[\w-]+\.)*localhost|\[::1\])(:\d+)?$/i;
/** They describe the body as it was. */
const STALE_HEADERS = [
  "content-length",
  "content-encoding",
  "transfer-encoding",
  "etag",
  "last-modified",
  "content-security-policy",
];

export interface ServeOptions extends ModuleFilter {
  port: number;
  isolate?: boolean | undefined;
  /** A folder of the Elm project. By default, the served folder or else the current one. */
  project?: string | undefined;
  /** In place of the tag's attributes. */
  data?: Record<string, string>;
}

export async function serve(
  what: string,
  options: ServeOptions,
): Promise<{ url: string; project: Project | undefined; close: () => void }> {
  const target = /^https?:\/\//i.test(what) ? new URL(what) : undefined;
  if (!target && !statSync(what, { throwIfNoEntry: false })?.isDirectory())
    throw new Error(`${what} is not a folder, nor a URL that begins with http:// or https://.`);
  const root = target ? "" : realpathSync(what);
  const project = Project.around(options.project ?? root) ?? (options.project ? undefined : Project.around("."));
  if (options.project && !project) throw new Error(`There is no elm.json in or above ${options.project}.`);
  const editorRoute = new EditorRoute();
  const instrumenter = new Instrumenter({
    include: options.include,
    exclude: options.exclude,
    verifiable: true,
    editor: editorRoute.template,
    locator: editorRoute.locator,
  });

  function rewrite(script: string, id: string): string {
    try {
      return needsProbes(script) ? instrumenter.instrument(script, id, project).code : script;
    } catch (error) {
      console.warn(`elm-impact: ${id} is served as it is. ${describe(error)}`);
      return script;
    }
  }

  async function answer(request: IncomingMessage): Promise<Reply> {
    const pathname = request.url!.split("?")[0]!;
    const { "sec-fetch-dest": use, accept = "" } = request.headers;
    const isPage = use ? /^(document|i?frame)$/.test(use) : accept.includes("text/html");
    if (pathname === SCRIPT_ROUTE)
      return { status: 200, headers: { "content-type": "text/javascript" }, body: profilerScript(options.data ?? {}) };
    const reply = await (target ? replyFromServer(target, request) : replyFromFolder(root, pathname, isPage));
    const type = String(reply.headers["content-type"]);
    const isHtml = isPage && type.startsWith("text/html");
    if (
      typeof reply.body === "string" ||
      request.method === "HEAD" ||
      reply.status === 206 ||
      !(isHtml || type.includes("javascript"))
    )
      return reply;

    const bytes = decompressed(await buffer(reply.body), reply.headers["content-encoding"]);
    const encoding = isUtf8(bytes) ? "utf8" : "latin1";
    const text = bytes.toString(encoding);
    const changed = isHtml
      ? addProfiler(text, `<script src="${SCRIPT_ROUTE}"></script>`, (script, i) => rewrite(script, `${pathname}:${i}`))
      : rewrite(text, pathname);
    const headers = Object.fromEntries(Object.entries(reply.headers).filter(([name]) => !STALE_HEADERS.includes(name)));
    if (changed !== text) headers["cache-control"] = "no-store";

    return { status: reply.status, headers, body: Readable.from([Buffer.from(changed, encoding)]) };
  }

  function send(response: ServerResponse, { status, headers, body }: Reply): void {
    for (const [name, value] of Object.entries({ ...headers, ...(options.isolate && ISOLATION_HEADERS) }))
      response.setHeader(name, value!);
    response.writeHead(status);
    if (typeof body === "string") return void response.end(body);
    // A stream of events may stay silent for a long time.
    response.flushHeaders();
    pipeline(body, response, () => undefined);
  }

  // A name that only resolves to loopback would let a site on the web read the answers.
  const isOwn = ({ headers, url = "" }: IncomingMessage): boolean =>
    LOOPBACK_HOST.test(headers.host ?? "") && url.startsWith("/");
  const server = createServer((request, response) => {
    if (!isOwn(request))
      return send(response, plainReply(403, "elm-impact answers only to localhost, and only for paths."));
    editorRoute.middleware(request, response, () => {
      answer(request)
        .catch((error: unknown) => plainReply(502, `elm-impact could not pass this on (${describe(error)}).`))
        .then((reply) => send(response, reply))
        .catch(() => response.destroy());
    });
  });
  server.on("upgrade", (request: IncomingMessage, socket, head: Buffer) => {
    socket.on("error", () => socket.destroy());
    if (target && isOwn(request)) tunnel(target, request, socket, head);
    else socket.end("HTTP/1.1 403 Forbidden\r\n\r\n");
  });
  await new Promise<void>((resolve, reject) => server.once("error", reject).listen(options.port, "127.0.0.1", resolve));
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}${target ? target.pathname + target.search + target.hash : "/"}`,
    project,
    close: () => server.close().closeAllConnections(),
  };
}

/** Some servers compress although they were asked not to. */
function decompressed(bytes: Buffer, encoding: unknown): Buffer {
  if (bytes.length === 0 || encoding === undefined || encoding === "identity") return bytes;
  return encoding === "br" ? brotliDecompressSync(bytes) : unzipSync(bytes);
}
