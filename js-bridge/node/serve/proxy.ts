/** Requests passed on to one server, and to no other. */
import type { IncomingHttpHeaders, IncomingMessage, ServerResponse } from "node:http";
import type { Socket } from "node:net";
import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { promisify } from "node:util";
import { inflate, inflateRaw } from "node:zlib";
import decompressResponse from "decompress-response";
import { createProxyServer, type ProxyServer, type ProxyServerOptions } from "httpxy";
import { describe } from "../../base/problem.ts";
import { plainReply, type Reply } from "./reply.ts";

const UNTRUSTED = /CERT|SELF_SIGNED|UNABLE_TO_VERIFY/;
const TRUST_CURE = " Its certificate is not trusted. Pass --insecure, or name its authority in NODE_EXTRA_CA_CERTS.";

/** Servers send "deflate" with zlib's header or without, and the library does not always tell which. */
async function* inflated(answer: IncomingMessage): AsyncGenerator<Buffer> {
  const bytes = await buffer(answer);
  if (bytes.length > 0) yield await promisify(inflate)(bytes).catch(() => promisify(inflateRaw)(bytes));
}

/** Some servers compress although they were asked not to. */
function decoded(answer: IncomingMessage): { body: Readable; headers: IncomingHttpHeaders } {
  if (answer.headers["content-encoding"] === "deflate") {
    const kept = Object.entries(answer.headers).filter(([name]) => !/^content-(encoding|length)$/.test(name));
    return { body: Readable.from(inflated(answer), { objectMode: false }), headers: Object.fromEntries(kept) };
  }
  const body = decompressResponse(answer);
  return { body, headers: { ...body.headers } };
}

export class Upstream {
  private readonly origin: string;
  private readonly proxy: ProxyServer;
  private readonly waiting = new WeakMap<object, (answer: IncomingMessage) => void>();

  /** With `insecure`, any certificate of the target's is accepted. */
  constructor(target: URL, insecure: boolean) {
    this.origin = target.origin;
    this.proxy = createProxyServer({
      target: this.origin,
      changeOrigin: true,
      secure: !insecure,
      selfHandleResponse: true,
    });
    this.proxy.on("proxyRes", (answer, request) => this.waiting.get(request)?.(answer));
  }

  /** The request is given up when `response` closes. Nothing is written to that. */
  reply(request: IncomingMessage, response: ServerResponse): Promise<Reply> {
    return new Promise((resolve) => {
      this.waiting.set(request, (answer) => resolve(this.asOwn(answer, request)));
      this.proxy.web(request, response, this.optionsFor(request)).catch((error: unknown) => {
        const cause = (error as NodeJS.ErrnoException).code ?? describe(error);
        const cure = UNTRUSTED.test(cause) ? TRUST_CURE : "";
        resolve(plainReply(502, `elm-impact could not reach ${this.origin} (${cause}).${cure}`));
      });
    });
  }

  /** For WebSockets. */
  tunnel(request: IncomingMessage, socket: Socket, head: Buffer): void {
    this.proxy.ws(request, socket, this.optionsFor(request), head).catch(() => socket.destroy());
  }

  /** A server that checks where a request comes from must see its own pages. */
  private optionsFor({ headers: { host = "", origin, referer } }: IncomingMessage): ProxyServerOptions {
    const own = `http://${host}`;
    const headers: Record<string, string> = { "accept-encoding": "identity" };
    if (origin === own) headers["origin"] = this.origin;
    if (referer?.startsWith(`${own}/`)) headers["referer"] = this.origin + referer.slice(own.length);
    return { headers };
  }

  private asOwn(answer: IncomingMessage, request: IncomingMessage): Reply {
    const { body, headers } = decoded(answer);
    if (`${headers.location ?? ""}/`.startsWith(`${this.origin}/`))
      headers.location = `http://${request.headers.host ?? ""}${headers.location!.slice(this.origin.length)}`;
    // A cookie for the target's domain would be refused on loopback.
    if (headers["set-cookie"])
      headers["set-cookie"] = headers["set-cookie"].map((cookie) => cookie.replace(/;\s*domain=[^;]*/i, ""));
    return { status: answer.statusCode ?? 502, headers, body };
  }
}
