/** Makes the values of a tape into what Elm was given. One of the page's objects knows only what was read of it. */
import { isObject } from "../../agent/hooks/elm.ts";
import { AS_JSON, FILE_FIELDS, forEachHost, KEYS, type Special } from "../../agent/tape/data.ts";
import type { Seams } from "../../protocol/hooks.ts";
import { type Cues, nearest } from "./cues.ts";

/** `(==)` goes through the keys of two objects. Those that were never listed have this one, which tells them apart. */
const IDENTITY = "$id";

/** What a file is an instance of. */
export class PlayedFile {
  readonly name?: string;
}

interface Host {
  id: number;
  kind: "file" | "live" | undefined;
  /** For the kernel and the hooks, which use an event without a decoder. */
  extras: Record<string | symbol, unknown>;
}

const isAbsent = (value: unknown): boolean => isObject(value) && value["$"] === "absent";

export class Hosts {
  /** The number of the input whose reads count. */
  now = 0;
  private readonly cues: Cues;
  private readonly notOnTape: (key: string) => void;
  private readonly proxies = new Map<number, WeakRef<object>>();
  private readonly hosts = new WeakMap<object, Host>();

  constructor(cues: Cues, notOnTape: (key: string) => void) {
    this.cues = cues;
    this.notOnTape = notOnTape;
  }

  revive(data: unknown): unknown {
    if (!isObject(data)) return data;
    if (Array.isArray(data)) return data.map((item) => this.revive(item));
    if (!("$" in data)) return this.objectOf(Object.entries(data));
    const special = data as Special;
    switch (special.$) {
      case "object":
        return this.objectOf(special.entries);
      case "number":
        return Number(special.text);
      case "bytes":
        return Uint8Array.from(special.text, (letter) => letter.charCodeAt(0)).buffer;
      case "host":
        return this.hostOf(special.id, special.kind);
      case "unknown":
        return this.hostOf(-1);
      case "function":
        return () => undefined;
      default:
        return undefined;
    }
  }

  event(id: number, extras: Host["extras"]): object {
    const event = this.hostOf(id);
    this.hosts.get(event)!.extras = extras;
    return event;
  }

  /** A decoder must not fail for what the recorded build never read. */
  seams(): Pick<Seams, "absent" | "listing" | "encoding"> {
    const demand = (holder: object, key: string, name = key): void => {
      const host = this.hosts.get(holder);
      if (host && !this.readOf(host, key)) this.notOnTape(name);
    };
    return {
      absent: (isThere, holder, key) => (demand(holder, key), isThere),
      listing: (holder) => (demand(holder, KEYS, "all fields"), holder),
      encoding: (value) => {
        const isHost = (part: object): boolean => this.hosts.has(part);
        if (this.proxies.size > 0) forEachHost(value, isHost, (host) => demand(host, AS_JSON, "the JSON"));
        return value;
      },
    };
  }

  private objectOf(entries: [string, unknown][]): object {
    return Object.fromEntries(entries.map(([key, value]) => [key, this.revive(value)]));
  }

  private readOf({ id, kind }: Host, key: string | symbol): { value: unknown } | undefined {
    const read = typeof key === "string" ? nearest(this.cues.reads.get(`${id} ${key}`), this.now) : undefined;
    return kind === "live" && read?.at !== this.now ? undefined : read;
  }

  private hostOf(id: number, kind?: Host["kind"]): object {
    const known = this.proxies.get(id)?.deref();
    if (known) return known;
    const host: Host = { id, kind, extras: {} };
    const valueOf = (key: string | symbol): unknown => this.revive(this.readOf(host, key)?.value);
    const keys = (): string[] => (kind === "file" ? FILE_FIELDS : ((valueOf(KEYS) ?? [IDENTITY]) as string[]));
    const methods: Host["extras"] = {
      [IDENTITY]: id,
      hasOwnProperty: () => true,
      toJSON: () => valueOf(AS_JSON) ?? `the page's object ${id}`,
    };
    const proxy = new Proxy<object>(kind === "file" ? new PlayedFile() : {}, {
      has: (_, key) => !isAbsent((this.readOf(host, key) ?? { value: { $: "absent" } }).value),
      get: (_, key) => (this.readOf(host, key) ? valueOf(key) : (host.extras[key] ?? methods[key])),
      ownKeys: keys,
      getOwnPropertyDescriptor: () => ({ enumerable: true, configurable: true }),
    });
    this.proxies.set(id, new WeakRef(proxy));
    this.hosts.set(proxy, host);
    return proxy;
  }
}
