/**
 * Carries the rewriter's results over a reload, so that a script that has not changed is not parsed again.
 * Only `sessionStorage` can be read before Elm starts. Its quota is the app's, so the entry is there only between two
 * pages: it is written as one goes, and taken out as the next begins.
 */
import type { Manifest } from "../../protocol/manifest.ts";
import type { NameKind, SiteKind } from "../../protocol/ring.ts";

/** A hash of the rewriter's own code. The build puts it in. */
declare const BUILD: string;

/** All that is needed to make a script's copy. */
export interface Rewritten {
  manifest: Manifest;
  /** The part of the source that is copied, the call that exports its programs, and what is inserted where. */
  start: number;
  end: number;
  exportsAt: number;
  offsets: number[];
  texts: string[];
}

const KEY = "elm-impact-memo";

export class Memo {
  /** One line for each script: a key, its hash, and JSON, with tabs between them. */
  private readonly earlier = takeStored().split("\n");
  private readonly current = new Map<string, string | (() => string)>();

  constructor() {
    addEventListener("pagehide", () => this.store());
    addEventListener("pageshow", (event) => event.persisted && takeStored());
  }

  /** `about` is whatever else the result depends on. */
  recall(source: string, about: unknown, make: () => Rewritten): Rewritten {
    const key = `${JSON.stringify([BUILD, about, source.length])}\t`;
    const headOf = (): string => `${key}${hashOf(source)}\t`;
    const line = this.earlier.find((one) => one.startsWith(key) && one.startsWith(headOf()));
    const rewritten = line ? unpack(line.slice(line.indexOf("\t", key.length) + 1)) : make();
    this.current.set(key, line ?? (() => headOf() + pack(rewritten)));
    return rewritten;
  }

  /** Does the writing that would otherwise hold up the next load. Call it once the app has started. */
  prepare(): string[] {
    for (const [key, line] of this.current) if (typeof line !== "string") this.current.set(key, line());
    return [...this.current.values()] as string[];
  }

  private store(): void {
    try {
      if (this.current.size > 0) sessionStorage.setItem(KEY, this.prepare().join("\n"));
    } catch {
      // There is no room, or no storage. The next page parses the script.
    }
  }
}

function takeStored(): string {
  try {
    const stored = sessionStorage.getItem(KEY);
    sessionStorage.removeItem(KEY);
    return stored ?? "";
  } catch {
    return "";
  }
}

/** Sites are most of it, and as rows they are a third of the size. */
function pack({ manifest, ...rest }: Rewritten): string {
  const rows = manifest.sites.map((site) => [
    site.name,
    site.module,
    site.kind,
    site.owner ?? "",
    site.package,
    site.role,
    site.start,
    site.end,
    site.arity,
    Number(site.brief),
  ]);
  return JSON.stringify([{ ...rest, manifest: { ...manifest, sites: [] } }, rows]);
}

function unpack(json: string): Rewritten {
  type Row = [string, string, NameKind, string, string, SiteKind, number, number, number, number];
  const [rewritten, rows] = JSON.parse(json) as [Rewritten, Row[]];
  rewritten.manifest.sites = rows.map((row) => ({
    name: row[0],
    module: row[1],
    kind: row[2],
    owner: row[3] || undefined,
    package: row[4],
    role: row[5],
    start: row[6],
    end: row[7],
    arity: row[8],
    brief: row[9] === 1,
  }));
  return rewritten;
}

/** Two multiplicative hashes of 32 bits, over two characters at a time. `crypto.subtle` answers too late. */
function hashOf(text: string): string {
  const padded = text.length % 2;
  let a = padded ? text.charCodeAt(0) : 1;
  let b = 2;
  for (let i = padded; i < text.length; i += 2) {
    const word = text.charCodeAt(i) | (text.charCodeAt(i + 1) << 16);
    a = Math.imul(a ^ word, 0x9e3779b1);
    a ^= a >>> 15;
    b = Math.imul((b + word) | 0, 0x85ebca6b);
    b ^= b >>> 13;
  }
  return `${a},${b}`;
}
