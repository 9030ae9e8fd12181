/** What the kernel will read of a request, a file dialog, a file reader or an image, when that calls back. */
import type { EntryOf, Sparse } from "../../protocol/tape.ts";
import { isObject } from "../hooks/elm.ts";
import { routeOf } from "./data.ts";
import { lettersOf, type Snapshots } from "./snapshots.ts";

type Reply = Sparse<EntryOf<"reply">>;

const page = globalThis as { document?: Document; location?: Location };

const isBuffer = (value: unknown): value is ArrayBuffer => isObject(value) && "byteLength" in value;

/** One that has not been redirected answers with its own URL. That is left out, since its query may be what was typed. */
function redirectionOf({ responseURL }: XMLHttpRequest, url: string): string | undefined {
  const asked = new URL(url, page.document?.baseURI ?? page.location?.href ?? responseURL);
  asked.hash = "";
  return asked.href === responseURL ? undefined : responseURL;
}

function fieldsOf(source: object, kind: string, url: string, event: Event): Record<string, unknown> {
  if (kind === "files") return { files: (source as HTMLInputElement).files };
  if (kind === "reader") return { result: (source as FileReader).result };
  if (kind === "image")
    return { width: (source as HTMLImageElement).width, height: (source as HTMLImageElement).height };
  const { loaded, total, lengthComputable } = event as ProgressEvent;
  if (event.type !== "load") return { loaded, total, lengthComputable };
  const xhr = source as XMLHttpRequest;
  const [{ status, statusText }, redirection] = [xhr, redirectionOf(xhr, url)];
  const headers = xhr.getAllResponseHeaders();
  return { status, statusText, headers, response: xhr.response, ...(redirection !== undefined && { redirection }) };
}

export class Replies {
  private readonly snapshots: Snapshots;
  private readonly charge: (bytes: number) => void;
  private readonly sources = new WeakMap<object, { kind: string; url: string; reply: Reply }>();
  private readonly counts = new Map<string, number>();

  constructor(snapshots: Snapshots, charge: (bytes: number) => void) {
    this.snapshots = snapshots;
    this.charge = charge;
  }

  begin(source: object, kind: string, url: string): void {
    const route = routeOf(kind, url);
    const nth = this.counts.get(route) ?? 0;
    this.counts.set(route, nth + 1);
    this.charge(route.length);
    this.sources.set(source, { kind, url, reply: { type: "reply", route, nth } });
    const { upload } = source as Partial<XMLHttpRequest>;
    if (upload) this.sources.set(upload, { kind, url, reply: { type: "reply", route, nth, upload: true } });
  }

  /** Nothing for an event whose source is not known, as from a stand-in for `XMLHttpRequest` that sets none. */
  replyTo(event: Event | undefined): (() => Reply) | undefined {
    const source = event?.currentTarget ?? event?.target;
    const { kind = "", url = "", reply } = (source && this.sources.get(source)) ?? {};
    if (!reply) return undefined;
    return () => {
      const fields = fieldsOf(source!, kind, url, event!);
      for (const [key, value] of Object.entries(fields)) {
        if (isBuffer(value)) this.charge(value.byteLength);
        fields[key] = isBuffer(value) ? lettersOf(value) : this.snapshots.take(value);
      }
      return { ...reply, event: event!.type, fields };
    };
  }
}
