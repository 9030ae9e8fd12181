/** What `(==)` is used on. */
import { isObject } from "./elm.ts";

const MAX_SAMPLE_DEPTH = 4;

export class Equalities {
  private sampled = 0;
  private ofChars = 0;

  /** An estimate of the share of the timed comparisons that were of `Char`s, which dev builds box. */
  get charShare(): number {
    return this.ofChars / Math.max(1, this.sampled);
  }

  /** Goes by the first item of a list, tuple or constructor. */
  sample(value: unknown): void {
    for (let depth = 0; depth < MAX_SAMPLE_DEPTH && isObject(value) && "a" in value; depth++) value = value["a"];
    this.sampled++;
    if (value instanceof String) this.ofChars++;
  }
}
