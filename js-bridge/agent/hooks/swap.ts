/** The one way to give a file's running programs another `update` and `view`, and to give them their own back. */
import type { ElmFunction, Program } from "../../protocol/hooks.ts";

/** A program's own functions, as its `main` names them. */
export interface Parts {
  init?: ElmFunction;
  update: ElmFunction;
  view?: ElmFunction;
  subscriptions?: ElmFunction;
}

export interface Swap {
  /** Given a program's module. Without it, the programs use their own parts. */
  partsOf: ((path: string) => Parts) | undefined;
  /**
   * Reshapes the tree that is shown to have lazy nodes and keys where the new parts' tree has them. Otherwise Elm would
   * build those elements anew, and they would lose their focus and scroll position.
   */
  align: (shown: unknown, next: unknown) => unknown;
}

export class Swapper {
  private inForce: { partsOf: (path: string) => Parts; made: WeakMap<Program, Parts> } | undefined;
  /** Only during the draws that follow a swap. */
  private aligning: { align: Swap["align"]; trees: Map<unknown, unknown> } | undefined;

  get isRedrawing(): boolean {
    return this.aligning !== undefined;
  }

  /** `redraw` draws each program once. */
  swap({ partsOf, align }: Swap, redraw: () => void): void {
    this.inForce = partsOf && { partsOf, made: new WeakMap() };
    this.aligning = { align, trees: new Map() };
    try {
      redraw();
    } finally {
      this.aligning = undefined;
    }
  }

  partsFor(program: Program): Parts | undefined {
    const { inForce } = this;
    if (inForce?.made.has(program) === false) inForce.made.set(program, inForce.partsOf(program.path));
    return inForce?.made.get(program);
  }

  /** The tree to diff `next` against. */
  forDiff(shown: unknown, next: unknown): unknown {
    this.aligning?.trees.set(shown, this.aligning.align(shown, next));
    return this.forPatch(shown);
  }

  /** The same tree again, since patches find their nodes by their places in it. */
  forPatch(shown: unknown): unknown {
    return this.aligning?.trees.get(shown) ?? shown;
  }
}
