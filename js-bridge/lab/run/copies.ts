/** The copies of one file, each made when it is first needed. */
import { sourceOf } from "../../agent/hooks/elm.ts";
import type { ElmFile } from "../../protocol/hooks.ts";
import { Copy } from "./copy.ts";
import { Linker } from "./linker.ts";
import { Meter } from "./meter.ts";
import { inSlices, type Slice } from "./pace.ts";

export class Copies {
  readonly file: ElmFile;
  private prepared: Linker | undefined;
  private timed: Copy | undefined;
  private counted: Copy | undefined;

  constructor(file: ElmFile) {
    this.file = file;
  }

  async linker(slice: Slice): Promise<Linker> {
    if (this.prepared) return this.prepared;
    const source = await sourceOf(this.file);
    const linker = await slice(() => new Linker(this.file, source));
    await inSlices(slice, linker.prepare());
    return (this.prepared ??= linker);
  }

  /** The one to time. */
  async plain(slice: Slice): Promise<Copy> {
    const linker = await this.linker(slice);
    return (this.timed ??= await slice(() => new Copy(linker)));
  }

  /** The one that counts its work, by the engine's `weights`. */
  async counting(slice: Slice, weights: number[]): Promise<Copy> {
    if (this.counted) return this.counted;
    const [linker, meter] = [await this.linker(slice), new Meter(weights)];
    await inSlices(slice, meter.prepare(linker.units));
    return (this.counted = await slice(() => new Copy(linker, meter)));
  }
}
