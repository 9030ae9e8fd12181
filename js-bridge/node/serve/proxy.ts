/** Requests passed on to one server, and to no other. */
import http, { type ClientRequest, type IncomingMessage } from "node:http";
import https from "node:https";
import { type Duplex, pipeline } from "node:stream";
import { describe } from "../../base/problem.ts";
import { plainReply, type Reply } from "./reply.ts";

export interface Upstream {
  target: URL;
  /** Whether to accept any certificate of its. */
  insecure: boolean;
}

const UNTRUSTED = /CERT|SELF_SIGNED|UNABLE_TO_VERIFY/;
const TRUST_CURE = " Its certificate is not trusted. Pass --insecure, or name its authority in NODE_EXTRA_CA_CERTS.";

/** The request decides the path alone: where it goes is always `target`. */
function forward({ target, insecure }: Upstream, request: IncomingMessage, signal?: AbortSignal): ClientRequest {
  const own = `http://${request.headers.host ?? ""}`;
  const headers = { ...request.headers, host: target.host, "accept-encoding": "identity" };
  if (headers.origin === own) headers.origin = target.origin;
  if (headers.referer?.startsWith(`${own}/`)) headers.referer = target.origin + headers.referer.slice(own.length);
  return (target.protocol === "https:" ? https : http).request(target.origin, {
    path: request.url,
    method: request.method,
    headers,
    signal,
    rejectUnauthorized: !insecure,
  });
}

/** `signal` tells that the browser has given up. */
export function replyFromServer(upstream: Upstream, request: IncomingMessage, signal: AbortSignal): Promise<Reply> {
  const { target } = upstream;
  return new Promise((resolve) => {
    const outgoing = forward(upstream, request, signal);
    outgoing.on("error", (error: NodeJS.ErrnoException) => {
      const cause = error.code ?? describe(error);
      const cure = UNTRUSTED.test(cause) ? TRUST_CURE : "";
      resolve(plainReply(502, `elm-impact could not reach ${target.origin} (${cause}).${cure}`));
    });
    outgoing.on("response", (body) => {
      const headers = { ...body.headers };
      if (`${headers.location ?? ""}/`.startsWith(`${target.origin}/`))
        headers.location = `http://${request.headers.host ?? ""}${headers.location!.slice(target.origin.length)}`;
      // A cookie for the target's domain would be refused on loopback.
      if (headers["set-cookie"])
        headers["set-cookie"] = headers["set-cookie"].map((cookie) => cookie.replace(/;\s*domain=[^;]*/i, ""));
      resolve({ status: body.statusCode ?? 502, headers, body });
    });
    request.pipe(outgoing);
  });
}

/** For WebSockets. */
export function tunnel(to: Upstream, request: IncomingMessage, socket: Duplex, head: Buffer): void {
  const startOf = ({ statusCode = 502, statusMessage = "", rawHeaders }: IncomingMessage): string =>
    `HTTP/1.1 ${statusCode} ${statusMessage}\r\n${rawHeaders.map((text, i) => text + (i % 2 ? "\r\n" : ": ")).join("")}\r\n`;
  const outgoing = forward(to, request);
  socket.on("close", () => outgoing.destroy());
  outgoing.on("error", () => socket.destroy());
  outgoing.on("response", (refusal) => socket.end(startOf(refusal.resume())));
  outgoing.on("upgrade", (answer, upstream, early) => {
    socket.write(startOf(answer));
    socket.write(early);
    upstream.write(head);
    pipeline(socket, upstream, socket, () => upstream.destroy());
  });
  outgoing.end();
}
