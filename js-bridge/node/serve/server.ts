/** Serves a folder or another server's pages on loopback, with the tag added and their Elm rewritten. */
import { realpathSync, statSync } from "node:fs";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo, Socket } from "node:net";
import { PassThrough, pipeline, Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { hostnameOf, isLoopback } from "../callers.ts";
import { EditorRoute } from "../editor.ts";
import { asText, Instrumenter, needsProbes } from "../instrument.ts";
import { ISOLATION_HEADERS } from "../isolation.ts";
import { loadParser, Project } from "../project.ts";
import { profilerScript, workerAgent } from "../script.ts";
import { describe } from "../../base/problem.ts";
import { REWRITING } from "../../protocol/hooks.ts";
import type { ModuleFilter } from "../../rewrite/elm-names.ts";
import { replyFromFolder } from "./folder.ts";
import { profilerAdder } from "./html.ts";
import { Upstream } from "./proxy.ts";
import { plainReply, type Reply } from "./reply.ts";

const SCRIPT_ROUTE = "/@elm-impact/elm-impact.js";
const VIEWER_ROUTE = "/@elm-impact/viewer.html";
const VIEWER = `<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1"><title>elm-impact viewer</title><script src="${SCRIPT_ROUTE}?standalone"></script>`;
/** A script stays strict only if it still begins so. */
const STRICT = /^(?:\s|\/\/.*\n|\/\*(?:[^*]|\*(?!\/))*\*\/)*(["'])use strict\1/;
/** They describe the body as it was. */
const STALE_HEADERS = ["content-length", "transfer-encoding", "etag", "last-modified", "content-security-policy"];

export interface ServeOptions extends ModuleFilter {
  port: number;
  isolate?: boolean | undefined;
  insecure?: boolean | undefined;
  /** A folder of the Elm project. By default, the served folder or else the current one. */
  project?: string | undefined;
  /** The path of the compiler that checks patches. */
  compiler?: string | undefined;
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
  const upstream = target && new Upstream(target, options.insecure ?? false);
  if (project) await loadParser();
  const editorRoute = new EditorRoute(options.compiler);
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

  function ownFile(url: string): Reply | undefined {
    const [pathname, query] = url.split("?");
    const data = { viewer: VIEWER_ROUTE, ...options.data, ...(query === "standalone" && { standalone: "" }) };
    if (pathname === VIEWER_ROUTE) return { status: 200, headers: { "content-type": "text/html" }, body: VIEWER };
    if (pathname !== SCRIPT_ROUTE) return undefined;
    return { status: 200, headers: { "content-type": "text/javascript" }, body: profilerScript(data) };
  }

  async function answer(request: IncomingMessage, response: ServerResponse): Promise<Reply> {
    const pathname = request.url!.split("?")[0]!;
    const { "sec-fetch-dest": use, accept = "" } = request.headers;
    // A navigation that a service worker passes on has lost its destination, but not this other header.
    const isNavigation = request.headers["upgrade-insecure-requests"] !== undefined;
    const isPage = use ? isNavigation || /^(document|i?frame)$/.test(use) : accept.includes("text/html");
    const reply =
      ownFile(request.url!) ??
      (await (upstream ? upstream.reply(request, response) : replyFromFolder(root, pathname, isPage)));
    const { status, body } = reply;
    const type = String(reply.headers["content-type"]);
    const isHtml = isPage && type.startsWith("text/html");
    if (typeof body === "string" || request.method === "HEAD" || status === 206) return reply;
    if (!isHtml && !type.includes("javascript")) return reply;
    const encoding = reply.headers["content-encoding"] ?? "identity";
    if (encoding !== "identity") {
      console.warn(`elm-impact: ${pathname} is served as it is, because this Node cannot read ${encoding}.`);
      return reply;
    }

    const headers = Object.fromEntries(Object.entries(reply.headers).filter(([name]) => !STALE_HEADERS.includes(name)));
    if (isHtml) {
      const adder = profilerAdder(`<script src="${SCRIPT_ROUTE}"></script>`, (script, i) =>
        asText(Buffer.from(script, "latin1"), (text) => rewrite(text, `${pathname}:${i}`)).toString("latin1"),
      );
      // The rewriter flows from the start, so what follows it must be there to take its first bytes.
      const bytes = new PassThrough({ defaultEncoding: "latin1" });
      pipeline(body.setEncoding("latin1"), adder, bytes, () => undefined);
      return { status, headers: { ...headers, "cache-control": "no-store" }, body: bytes };
    }
    const before = await buffer(body);
    const began = performance.now();
    const after = asText(before, (text) => {
      const script = rewrite(text, pathname);
      // A module's imports run before it does, so any Elm file may be the first thing that a worker runs.
      return use === "worker" || script !== text ? withWorkerAgent(script) : script;
    });
    if (after.equals(before)) return { ...reply, body: Readable.from([before]) };
    const timings = [headers["server-timing"] ?? [], `${REWRITING};dur=${performance.now() - began}`].flat().join(", ");
    const fresh = { ...headers, "cache-control": "no-store", "server-timing": timings };
    return { status, headers: fresh, body: Readable.from([after]) };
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
  const isOwn = (request: IncomingMessage): boolean => isLoopback(hostnameOf(request)) && request.url!.startsWith("/");
  const server = createServer((request, response) => {
    if (!isOwn(request))
      return send(response, plainReply(403, "elm-impact answers only to localhost, and only for paths."));
    editorRoute.middleware(request, response, () => {
      answer(request, response)
        .catch((error: unknown) => plainReply(502, `elm-impact could not pass this on (${describe(error)}).`))
        .then((reply) => send(response, reply))
        .catch(() => response.destroy());
    });
  });
  server.on("upgrade", (request: IncomingMessage, socket: Socket, head: Buffer) => {
    socket.on("error", () => socket.destroy());
    if (upstream && isOwn(request)) upstream.tunnel(request, socket, head);
    else socket.end("HTTP/1.1 403 Forbidden\r\n\r\n");
  });
  await new Promise<void>((resolve, reject) => server.once("error", reject).listen(options.port, "127.0.0.1", resolve));
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}${target ? target.pathname + target.search + target.hash : "/"}`,
    project,
    close: () => server.close().closeAllConnections(),
  };
}

function withWorkerAgent(script: string): string {
  const [start = ""] = /^\ufeff?(#!.*\n)?/.exec(script)!;
  const rest = script.slice(start.length);
  return `${start}${STRICT.test(rest) ? '"use strict";' : ""}${workerAgent()}${rest}`;
}
