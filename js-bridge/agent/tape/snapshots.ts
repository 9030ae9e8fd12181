/** Copies what enters Elm. Plain data is copied whole. Of any other object, only what Elm reads of it is. */
import type { EntryOf, Sparse } from "../../protocol/tape.ts";
import { isObject } from "../hooks/elm.ts";
import { AS_JSON, FILE_FIELDS, forEachHost, KEYS, type Special } from "./data.ts";
import type { Run } from "./tape.ts";

/** Anything deeper is not saved. A file may nest three times as deep, since a `Special` takes three levels. */
const MAX_DEPTH = 300;
/** About what a value takes in memory, without its text. */
const VALUE_BYTES = 24;

const special = (value: Special): Special => value;
const tagOf = (value: object): string => Object.prototype.toString.call(value).slice("[object ".length, -1);

function isPlain(value: object): boolean {
  const prototype = Object.getPrototypeOf(value) as object | null;
  // It may come from another frame, which has its own `Object`.
  return prototype === Object.prototype || prototype === null || Object.getPrototypeOf(prototype) === null;
}

export function lettersOf(buffer: ArrayBuffer): Special {
  const PART = 8192;
  const bytes = new Uint8Array(buffer);
  let text = "";
  for (let at = 0; at < bytes.length; at += PART) text += String.fromCharCode(...bytes.subarray(at, at + PART));
  return { $: "bytes", text };
}

export class Snapshots {
  /** Whether one of the page's objects may have become part of a `Json.Value`. */
  private isLoose = false;
  private readonly run: Run;
  private readonly fieldOf: (host: object) => number;
  private readonly ids = new WeakMap<object, number>();
  private count = 0;
  private bytes = 0;
  /** The reads of the input that is running, by host. */
  private readonly reads = new Map<number, Record<string, unknown>>();
  /** While a value is copied: its parts so far, each with its copy and size once that is whole. */
  private readonly seen = new Map<object, { copy: unknown; bytes: number } | undefined>();

  /** `fieldOf` gives the number of a text field, and 0 for anything else. */
  constructor(run: Run, fieldOf: (host: object) => number) {
    this.run = run;
    this.fieldOf = fieldOf;
  }

  isHost(value: object): boolean {
    return this.ids.has(value);
  }

  idOf(host: object): number {
    if (!this.ids.has(host)) this.ids.set(host, ++this.count);
    return this.ids.get(host)!;
  }

  beginInput(): void {
    if (this.reads.size > 0) this.reads.clear();
  }

  /** For what a port or the flags hand over. */
  take(value: unknown): unknown {
    const hosts = this.count;
    const copy = this.copyWhole(value);
    this.isLoose ||= this.count > hosts;
    return copy;
  }

  noteKept(value: unknown): void {
    this.isLoose ||= isObject(value) && (this.isHost(value) || this.reads.size > 0);
  }

  noteRead(host: object, key: string, value: unknown): void {
    const fields = this.readsOf(host);
    if (!(key in fields)) fields[key] = this.copyWhole(value);
  }

  noteAbsent(host: object, key: string): void {
    this.readsOf(host)[key] ??= special({ $: "absent" });
  }

  noteKeys(host: object): void {
    this.noteRead(host, KEYS, Object.keys(host));
  }

  noteEncoding(value: unknown): void {
    if (!isObject(value) || !(this.isLoose || this.isHost(value))) return;
    forEachHost(
      value,
      (part) => this.isHost(part),
      (host) => this.noteRead(host, AS_JSON, asJson(host)),
    );
  }

  private readsOf(host: object): Record<string, unknown> {
    const id = this.idOf(host);
    if (!this.reads.has(id)) {
      const fields = Object.create(null) as Record<string, unknown>;
      this.reads.set(id, fields);
      this.run.add<Sparse<EntryOf<"read">>>({ type: "read", host: id, fields, field: this.fieldOf(host) });
    }
    return this.reads.get(id)!;
  }

  private copyWhole(value: unknown): unknown {
    try {
      return this.copy(value, 0);
    } catch {
      // Such as a window of another origin. Elm cannot read that either.
      return special({ $: "unknown" });
    } finally {
      this.run.charge(this.bytes);
      this.bytes = 0;
      if (this.seen.size > 0) this.seen.clear();
    }
  }

  private copy(value: unknown, depth: number): unknown {
    this.bytes += VALUE_BYTES + (typeof value === "string" ? value.length : 0);
    if (value === null || typeof value === "string" || typeof value === "boolean") return value;
    if (typeof value === "number") {
      const isJson = Number.isFinite(value) && !Object.is(value, -0);
      return isJson ? value : special({ $: "number", text: value === 0 ? "-0" : String(value) });
    }
    if (!isObject(value)) return special({ $: value === undefined ? "undefined" : "function" });
    const isList = Array.isArray(value);
    if (!isList && (!isPlain(value) || this.isHost(value))) return this.hostOf(value);

    const { seen, bytes } = this;
    const before = seen.get(value);
    if (before) return ((this.bytes += before.bytes), before.copy);
    // An object that holds itself is read field by field from there on.
    if (seen.has(value) || depth >= MAX_DEPTH) return isList ? special({ $: "unknown" }) : this.hostOf(value);
    seen.set(value, undefined);
    const copy = isList ? Array.from(value, (item) => this.copy(item, depth + 1)) : this.copyFields(value, depth);
    seen.set(value, { copy, bytes: this.bytes - bytes });
    return copy;
  }

  private copyFields(object: object, depth: number): unknown {
    const entries: [string, unknown][] = [];
    let isMistakable = false;
    for (const key of Object.keys(object)) {
      const field = Object.getOwnPropertyDescriptor(object, key)!;
      // A getter is the page's code, which must not run more often because of us.
      if (field.get) return this.hostOf(object);
      isMistakable ||= key === "$" || key === "__proto__";
      this.bytes += key.length;
      entries.push([key, this.copy(field.value, depth + 1)]);
    }
    return isMistakable ? special({ $: "object", entries }) : Object.fromEntries(entries);
  }

  private hostOf(value: object): unknown {
    const tag = tagOf(value);
    if (tag === "String") return String.prototype.valueOf.call(value);
    if (tag === "FileList") return Array.from(value as FileList, (file) => this.hostOf(file));
    const id = this.idOf(value);
    if (tag !== "File")
      return special({ $: "host", id, ...(/Element$|Document$|^Window$/.test(tag) && { kind: "live" }) });
    // elm/file reads these without a decoder.
    for (const key of FILE_FIELDS) this.readsOf(value)[key] = Reflect.get(value, key);
    return special({ $: "host", id, kind: "file" });
  }
}

function asJson(host: object): unknown {
  try {
    return JSON.parse(JSON.stringify(host));
  } catch {
    // Elm is about to meet the same error.
    return undefined;
  }
}
