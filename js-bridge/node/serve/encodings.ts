/** Some servers compress although they were asked not to. */
import { pipeline, Readable, type Transform } from "node:stream";
import zlib from "node:zlib";

/** Node has zstd from 22.15. */
const { createZstdDecompress } = zlib as { createZstdDecompress?: () => Transform };

/** Each is given the first byte. "deflate" should have zlib's header, but often has none. */
const DECODERS: Record<string, ((first: number) => Transform) | undefined> = {
  gzip: () => zlib.createGunzip(),
  "x-gzip": () => zlib.createGunzip(),
  br: () => zlib.createBrotliDecompress(),
  deflate: (first) => ((first & 0x0f) === 8 ? zlib.createInflate() : zlib.createInflateRaw()),
  zstd: createZstdDecompress && (() => createZstdDecompress()),
};

/** Nothing, if this Node cannot read the encoding. */
export function decompressed(body: Readable, encoding = "identity"): Readable | undefined {
  if (encoding === "identity") return body;
  const decoderFor = Object.hasOwn(DECODERS, encoding) ? DECODERS[encoding] : undefined;
  if (!decoderFor) return undefined;
  async function* pieces(): AsyncGenerator<Buffer> {
    const rest = body[Symbol.asyncIterator]() as AsyncIterableIterator<Buffer>;
    const first = await rest.next();
    if (first.done) return;
    const decoder = decoderFor!(first.value[0]!);
    decoder.write(first.value);
    yield* pipeline(rest, decoder, () => undefined) as AsyncIterable<Buffer>;
  }
  return Readable.from(pieces(), { objectMode: false });
}
