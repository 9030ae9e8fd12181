/** Tells who may read an app's source or open its files through a dev server. */
import type { IncomingMessage } from "node:http";
import { isIP } from "node:net";

/** What a dev server's configuration lets in, besides loopback. */
export interface Allowed {
  /** `.example.test` takes in its subdomains. With `true`, a request may be addressed to any name. */
  hosts: string[] | true;
  /** Pages that may ask from elsewhere. A wildcard names nobody, so it is not among them. */
  origins: (string | RegExp)[];
}

export const ONLY_LOOPBACK: Allowed = { hosts: [], origins: [] };

export const isLoopback = (hostname: string): boolean =>
  /^(127(\.\d+){3}|([\w-]+\.)*localhost|\[::1\])$/.test(hostname);

const parse = (url: string): URL | undefined => (URL.canParse(url) ? new URL(url) : undefined);

/** The name that a request is addressed to, without its port. HTTP/2 has it in another header. */
export function hostnameOf({ headers }: IncomingMessage): string {
  const host = String(headers[":authority"] ?? headers.host ?? "");
  return /^[\w.:[\]-]+$/.test(host) ? (parse(`http://${host}`)?.hostname ?? "") : "";
}

/** The strings in a setting that may be one, a list or something else. */
export const stringsIn = (...settings: unknown[]): string[] => settings.flat().filter((one) => typeof one === "string");

/**
 * The host is checked because any site can make its own name resolve to loopback, and its page then has the same origin
 * as the server. An address cannot be made to do that. The origin is checked because any page can send a POST.
 */
export function isAllowed(request: IncomingMessage, { hosts, origins }: Allowed): boolean {
  const isListed = (name: string): boolean =>
    isLoopback(name) ||
    (hosts !== true && hosts.some((one) => (one.startsWith(".") ? `.${name}`.endsWith(one) : name === one)));
  const [host, origin] = [hostnameOf(request), parse(request.headers.origin ?? "")];
  if (!host || !origin?.protocol.startsWith("http")) return false;
  if (hosts !== true && !isListed(host) && !isIP(host.replace(/^\[|\]$/g, ""))) return false;
  return (
    origin.hostname === host ||
    isListed(origin.hostname) ||
    origins.some((one) =>
      typeof one === "string" ? parse(one)?.origin === origin.origin : origin.origin.search(one) >= 0,
    )
  );
}
