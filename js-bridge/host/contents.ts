/** From a file's bytes to what the engine reads: decompressed, and if it is text, UTF-8 without a BOM. */
import type { Bytes } from "../base/bytes.ts";
import { type Shared, sharedInPage } from "./sharing.ts";

export interface Source {
  stream: ReadableStream<Bytes>;
  /** As stored, if that is known. */
  size?: number | undefined;
}

export const MAX_FILE_BYTES = 2e9;
const TOO_LARGE = "It is larger than 2 GB, stored or decompressed, which is the limit.";
/** Small enough for the engine to read in a few milliseconds. */
const PIECE_BYTES = 1 << 17;

const isPage = (head: Uint8Array): boolean => /^<!do/i.test(String.fromCharCode(...head));
const isGzip = (head: Uint8Array): boolean => head[0] === 0x1f && head[1] === 0x8b;

export async function sourceOf(blob: Blob): Promise<Source> {
  const bytesAt = async (start: number, end?: number): Promise<ArrayBuffer> => blob.slice(start, end).arrayBuffer();
  // A gzip file ends with its size. One that is cut short ends with anything, so the size must be possible too.
  if (blob.size > 18 && isGzip(new Uint8Array(await bytesAt(0, 2)))) {
    const stated = new DataView(await bytesAt(blob.size - 4)).getUint32(0, true);
    const MOST_COMPRESSION = 1032;
    if (stated > MAX_FILE_BYTES && stated < blob.size * MOST_COMPRESSION) throw new RangeError(TOO_LARGE);
  }
  return { stream: blob.stream(), size: blob.size };
}

/** `onProgress` is given the share of the stored bytes that has been read, and `onPage` all that a saved page holds. */
export async function* contentsOf(
  { stream, size }: Source,
  onProgress: (share: number) => void,
  onPage?: (shared: Shared) => void,
): AsyncGenerator<Bytes> {
  let stored = 0;
  let pieces = limited(
    piecesOf(stream),
    size ?? 0,
    (count) => size && onProgress(Math.min(1, (stored = count) / size)),
  );
  let head: Uint8Array;
  [head, pieces] = await peek(pieces);
  if (isGzip(head)) {
    const broken = (): string => `Its gzip data is damaged or cut short${stored ? `, by byte ${stored}` : ""}.`;
    [head, pieces] = await peek(limited(gunzip(pieces, broken), 0));
  }
  const encoding = encodingOf(head);
  if (encoding) [head, pieces] = await peek(asUtf8(pieces, encoding));
  yield* isPage(head) ? profileInPage(pieces, onPage) : pieces;
}

/** A page that was saved with a profile in it opens as that profile. */
async function* profileInPage(pieces: AsyncGenerator<Bytes>, onPage?: (shared: Shared) => void): AsyncGenerator<Bytes> {
  const parts: Bytes[] = [];
  for await (const piece of pieces) parts.push(piece);
  const shared = sharedInPage(await new Blob(parts).text());
  const { profile } = shared;
  if (!profile) throw new Error("It is a web page, but not one that elm-impact saved.");
  onPage?.(shared);
  yield* contentsOf(await sourceOf(new Blob([profile])), () => undefined);
}

async function* asUtf8(pieces: AsyncGenerator<Bytes>, encoding: string): AsyncGenerator<Bytes> {
  const [decoder, encoder] = [new TextDecoder(encoding), new TextEncoder()];
  for await (const piece of pieces) yield encoder.encode(decoder.decode(piece, { stream: true }));
}

/** Nothing for bytes that need no change. */
function encodingOf([a, b, c, d]: Uint8Array): string | undefined {
  if (a === 0xef && b === 0xbb && c === 0xbf) return "utf-8";
  if ((a === 0xff && b === 0xfe) || (a && b === 0 && c && d === 0)) return "utf-16le";
  if ((a === 0xfe && b === 0xff) || (a === 0 && b && c === 0 && d)) return "utf-16be";
  return undefined;
}

async function* piecesOf(stream: ReadableStream<Bytes>): AsyncGenerator<Bytes> {
  const reader = stream.getReader();
  try {
    for (let read = await reader.read(); !read.done; read = await reader.read()) {
      for (let at = 0; at < read.value.length; at += PIECE_BYTES) yield read.value.subarray(at, at + PIECE_BYTES);
    }
  } finally {
    reader.cancel().catch(() => undefined);
  }
}

async function* limited(
  pieces: AsyncGenerator<Bytes>,
  stated: number,
  onRead?: (count: number) => unknown,
): AsyncGenerator<Bytes> {
  let count = 0;
  for await (const piece of pieces) {
    if (Math.max(stated, (count += piece.length)) > MAX_FILE_BYTES) throw new RangeError(TOO_LARGE);
    onRead?.(count);
    yield piece;
  }
}

/** The first four bytes, and all of the pieces again. */
async function peek(pieces: AsyncGenerator<Bytes>): Promise<[Uint8Array, AsyncGenerator<Bytes>]> {
  const taken: Bytes[] = [];
  const head: number[] = [];
  for (let next; head.length < 4 && !(next = await pieces.next()).done;) {
    taken.push(next.value);
    head.push(...next.value.subarray(0, 4));
  }
  async function* again(): AsyncGenerator<Bytes> {
    try {
      yield* taken;
      yield* pieces;
    } finally {
      await pieces.return(undefined);
    }
  }
  return [Uint8Array.from(head), again()];
}

async function* gunzip(pieces: AsyncGenerator<Bytes>, describeBreak: () => string): AsyncGenerator<Bytes> {
  // In small parts, because each can grow a thousandfold before anything gets to see it.
  const PART_BYTES = 1 << 13;
  const compressed = new ReadableStream<BufferSource>({
    async pull(controller) {
      const next = await pieces.next();
      if (next.done) return controller.close();
      for (let at = 0; at < next.value.length; at += PART_BYTES)
        controller.enqueue(next.value.subarray(at, at + PART_BYTES));
    },
    async cancel() {
      await pieces.return(undefined);
    },
  });
  try {
    yield* piecesOf(compressed.pipeThrough(new DecompressionStream("gzip")));
  } catch (error) {
    throw error instanceof RangeError ? error : new Error(describeBreak());
  }
}
