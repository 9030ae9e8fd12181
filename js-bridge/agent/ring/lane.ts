import type { RecordType } from "../../protocol/ring.ts";

const HEAD = 0;
const TAIL = 1;
const LOST = 2;
export const LANE_HEADER_WORDS = 16;
const FIRST_WORDS = 1 << 14;

const float = new Float64Array(1);
const floatWords = new Int32Array(float.buffer);

/**
 * One writer's part of the ring. Head and tail count words and may wrap. A record becomes visible
 * only when committed, so a writer cut short by a stack overflow leaves nothing behind.
 */
export class Lane {
  readonly capacity: number;
  private readonly header: Int32Array;
  private words: Int32Array;
  private mask: number;
  private start = 0;
  private cursor = 0;
  private type = 0;

  /** `capacity` is in words, and a power of two. A lane that is not in `shared` memory grows to it as it needs to. */
  constructor(capacity: number, shared?: Int32Array) {
    this.capacity = capacity;
    this.header = shared?.subarray(0, LANE_HEADER_WORDS) ?? new Int32Array(LANE_HEADER_WORDS);
    this.words = shared?.subarray(LANE_HEADER_WORDS) ?? new Int32Array(Math.min(capacity, FIRST_WORDS));
    this.mask = this.words.length - 1;
  }

  get used(): number {
    return (Atomics.load(this.header, HEAD) - Atomics.load(this.header, TAIL)) | 0;
  }

  get free(): number {
    return this.capacity - this.used;
  }

  /** The caller has checked that the record fits. */
  begin(type: RecordType): this {
    this.type = type;
    this.start = this.header[HEAD]!;
    this.cursor = (this.start + 1) | 0;
    return this;
  }

  i32(value: number): this {
    if (((this.cursor - this.header[TAIL]!) | 0) >= this.mask) this.grow();
    this.words[this.cursor & this.mask] = value;
    this.cursor = (this.cursor + 1) | 0;
    return this;
  }

  all(values: Int32Array): this {
    const end = (this.cursor + values.length) | 0;
    while (((end - this.header[TAIL]!) | 0) > this.mask && this.words.length < this.capacity) this.grow();
    const at = this.cursor & this.mask;
    const beforeWrap = this.words.length - at;
    this.words.set(values.subarray(0, beforeWrap), at);
    if (values.length > beforeWrap) this.words.set(values.subarray(beforeWrap));
    this.cursor = end;
    return this;
  }

  f64(value: number): this {
    float[0] = value;
    return this.i32(floatWords[0]!).i32(floatWords[1]!);
  }

  bytes(bytes: Uint8Array): this {
    for (let i = 0; i < bytes.length; i += 4) {
      this.i32(bytes[i]! | ((bytes[i + 1] ?? 0) << 8) | ((bytes[i + 2] ?? 0) << 16) | ((bytes[i + 3] ?? 0) << 24));
    }
    return this;
  }

  commit(): void {
    this.words[this.start & this.mask] = this.type | ((this.cursor - this.start) << 8);
    Atomics.store(this.header, HEAD, this.cursor);
  }

  countLoss(): void {
    Atomics.add(this.header, LOST, 1);
  }

  /** How many records were left out since the last call. */
  takeLosses(): number {
    return Atomics.exchange(this.header, LOST, 0);
  }

  /** Takes out every committed record. */
  drain(): Int32Array<ArrayBuffer> {
    const count = this.used;
    const tail = this.header[TAIL]!;
    const from = tail & this.mask;
    const beforeWrap = Math.min(count, this.words.length - from);
    const taken = new Int32Array(count);
    taken.set(this.words.subarray(from, from + beforeWrap));
    taken.set(this.words.subarray(0, count - beforeWrap), beforeWrap);
    Atomics.store(this.header, TAIL, (tail + count) | 0);
    return taken;
  }

  discard(): void {
    Atomics.store(this.header, TAIL, Atomics.load(this.header, HEAD));
  }

  /** With the old words in both halves, each is where the wider mask looks for it. */
  private grow(): void {
    const { length } = this.words;
    if (length === this.capacity) return;
    const words = new Int32Array(2 * length);
    words.set(this.words);
    words.set(this.words, length);
    this.words = words;
    this.mask = 2 * length - 1;
  }
}
