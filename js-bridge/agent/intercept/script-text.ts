/** Reads an external script again, and makes sure that the text is the one that the browser ran. */
import { sha256, sha384, sha512 } from "@noble/hashes/sha2.js";
import { bytesToHex, utf8ToBytes } from "@noble/hashes/utils.js";
import { toBase64 } from "../../base/bytes.ts";
import { ownPerformance } from "../../base/clock.ts";
import { Problem } from "../../base/problem.ts";
import type { ExportCall } from "./export-call.ts";

/** Taken at start-up, so that a mock server that the page installs later does not get our request. */
const { XMLHttpRequest: OwnRequest } = globalThis;
const DIGESTS = { sha256, sha384, sha512 };
const OTHER_WAYS = "use a plugin or `elm-impact serve`.";

/** A worker's script has no element. */
export type ScriptElement = Pick<HTMLScriptElement, "src"> & Partial<HTMLScriptElement>;

/** Synchronous, because the app's next statement may start Elm. */
function request(url: string, charset?: string): XMLHttpRequest {
  const xhr = new OwnRequest();
  try {
    xhr.open("GET", url, false);
    if (charset) xhr.overrideMimeType(`text/javascript; charset=${charset}`);
    xhr.send();
    if (xhr.status === 200) return xhr;
  } catch {
    // Reported below, as a bad status is.
  }
  throw new Problem(
    "The Elm script could not be read.",
    url.startsWith("file:")
      ? "Serve the page over HTTP, for example with `npx elm-impact serve FOLDER`."
      : "Serve it from the page's own origin, or with CORS headers, and allow it in connect-src.",
  );
}

/** Where the server names no encoding, a request takes UTF-8, but a script takes its element's or else its page's. */
function read(script: ScriptElement): string {
  const xhr = request(script.src);
  const fallback = script.getAttribute?.("charset") ?? script.ownerDocument?.characterSet ?? "utf-8";
  const isSettled = /^utf-?8$/i.test(fallback) || /charset=/i.test(xhr.getResponseHeader("Content-Type") ?? "");
  return (isSettled || !/[^\0-\x7f]/.test(xhr.responseText) ? xhr : request(script.src, fallback)).responseText;
}

function matchesIntegrity(text: string, integrity: string): boolean {
  const bytes = utf8ToBytes(text);
  return Object.entries(DIGESTS).some(
    ([name, digest]) => integrity.includes(name) && integrity.includes(`${name}-${toBase64(digest(bytes))}`),
  );
}

/** Whether the page's request and ours got as many bytes. Another origin's sizes read as 0. */
function sizesAgree(url: string): boolean {
  const timings = ownPerformance.getEntriesByName(url, "resource") as PerformanceResourceTiming[];
  const [page, own] = [false, true].map(
    (isOurs) =>
      timings.findLast(({ initiatorType }) => (initiatorType === "xmlhttprequest") === isOurs)?.decodedBodySize,
  );
  return Boolean(page) && page === own;
}

/**
 * A digest settles it. Without one, the text must have the length of the one that ran: a file would then have had to
 * change, and keep its length, in the moment between two requests. That does not hold behind a service worker, which
 * can give the page a build of any age, and which our request may pass by.
 */
function isSame(text: string, script: ScriptElement, call: ExportCall, hasServiceWorker: boolean): boolean {
  if (call.sha256) return bytesToHex(sha256(utf8ToBytes(text))) === call.sha256;
  if (script.integrity) return matchesIntegrity(text, script.integrity);
  if (hasServiceWorker) return false;
  return call.offset === undefined ? sizesAgree(script.src) : text.startsWith("_Platform_export", call.offset);
}

export function textThatRan(script: ScriptElement, call: ExportCall): string {
  const text = read(script);
  const hasServiceWorker = controlledByServiceWorker();
  if (isSame(text, script, call, hasServiceWorker)) return text;
  if (hasServiceWorker)
    throw new Problem(
      "A service worker serves this page, and the Elm script that the tag read may not be the one that ran.",
      `Bypass or unregister the service worker, or ${OTHER_WAYS}`,
    );
  throw new Problem(
    "The Elm script has changed since the page loaded it, or a loader ran it, or the browser does not tell.",
    `Reload the page. If it stays so, load one unchanging file with a plain script tag from the page's origin, or ${OTHER_WAYS}`,
  );
}

function controlledByServiceWorker(): boolean {
  try {
    return navigator.serviceWorker.controller !== null;
  } catch {
    // An insecure page has none, and a sandboxed one may not ask.
    return false;
  }
}
