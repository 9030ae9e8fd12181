/** Copies what enters Elm. Plain data is copied whole. Of any other object, only what Elm reads of it is. */
import type { EntryOf, Sparse } from "../../protocol/tape.ts";
import { isObject } from "../hooks/elm.ts";
import { AS_JSON, FILE_FIELDS, forEachHost, KEYS, type Special } from "./data.ts";
import type { Run } from "./tape.ts";

/** Anything deeper is not saved. A file may nest three times as deep, since a `Special` takes three levels. */
const MAX_DEPTH = 300;
/** About what a value takes in memory, without its text. */
const VALUE_BYTES = 24;

/** Its copy and its size are known once it is whole. */
interface Part {
  copy: unknown;
  bytes: number;
}

const isMistakable = (key: string): boolean => key === "$" || key === "__proto__";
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
  /** While a value is copied, its parts so far. */
  private readonly seen = new Map<object, Part>();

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

    const before = this.seen.get(value);
    if (before?.copy) return ((this.bytes += before.bytes), before.copy);
    // An object that holds itself is read field by field from there on.
    if (before || depth >= MAX_DEPTH) return isList ? special({ $: "unknown" }) : this.hostOf(value);
    const part: Part = { copy: undefined, bytes: -this.bytes };
    this.seen.set(value, part);
    part.copy = isList ? this.copyItems(value, depth + 1) : this.copyFields(value, depth + 1);
    part.bytes += this.bytes;
    return part.copy;
  }

  private copyItems(items: unknown[], depth: number): unknown[] {
    const copy = new Array<unknown>(items.length);
    for (let i = 0; i < copy.length; i++) copy[i] = this.copy(items[i], depth);
    return copy;
  }

  private copyFields(object: object, depth: number): unknown {
    const keys = Object.keys(object);
    const entries: [string, unknown][] | undefined = keys.some(isMistakable) ? [] : undefined;
    const copy: Record<string, unknown> = {};
    for (const key of keys) {
      const field = Object.getOwnPropertyDescriptor(object, key)!;
      // A getter is the page's code, which must not run more often because of us.
      if (field.get) return this.hostOf(object);
      this.bytes += key.length;
      if (entries) entries.push([key, this.copy(field.value, depth)]);
      else copy[key] = this.copy(field.value, depth);
    }
    return entries ? special({ $: "object", entries }) : copy;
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
