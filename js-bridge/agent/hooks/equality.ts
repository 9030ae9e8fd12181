/** The probe of `(==)`. */
import type { FastPath, Hooks } from "../../protocol/hooks.ts";
import { isObject } from "./elm.ts";

/** One comparison in so many is looked into. */
const SAMPLE_MASK = 255;
const MAX_SAMPLE_DEPTH = 4;

export class Equalities {
  private sampled = 0;
  private ofChars = 0;

  /** An estimate of the share of the timed comparisons that were of `Char`s, which dev builds box. */
  get charShare(): number {
    return this.ofChars / Math.max(1, this.sampled);
  }

  hookFor({ enter, exit }: FastPath, base: number): Hooks["equality"] {
    const timed = new Int32Array(1);
    return (equal) => (a, b, site) => {
      if ((timed[0]!++ & SAMPLE_MASK) === 0) this.sample(a);
      enter(base + site);
      return exit(equal(a, b));
    };
  }

  /** Goes by the first item of a list, tuple or constructor. */
  private sample(value: unknown): void {
    for (let depth = 0; depth < MAX_SAMPLE_DEPTH && isObject(value) && "a" in value; depth++) value = value["a"];
    this.sampled++;
    if (value instanceof String) this.ofChars++;
  }
}
