import { NameKind } from "../ring/layout.ts";
import { MAX_PROBES } from "../ring/memory.ts";

export interface Name {
  text: string;
  kind: NameKind;
  /** The id of its module, or 0. */
  module: number;
}

/** A place in the code that pushes a frame. */
export interface Probe {
  name: number;
  /** For a lambda or `let` function, the top-level definition that holds it; otherwise 0. */
  owner: number;
  /** Whether entering it is a call of `name`. Entering a lambda is not. */
  counted: boolean;
}

/** A probe that no function has, as probe 0 is. Calls outside a task are never recorded. */
export const CALIBRATION_PROBE = 1;
const NO_FUNCTION: Probe = { name: 0, owner: 0, counted: false };

const MAX_NAME_LENGTH = 200;
/** Labels and URLs come from running code, so there is no natural end to them. */
const MAX_OPEN_ENDED_NAMES = 10_000;

/** Gives ids to names and probes. The ring carries the ids, and the engine is sent these tables. */
export class Names {
  readonly names: Name[] = [{ text: "", kind: NameKind.Label, module: 0 }];
  readonly probes: Probe[] = [NO_FUNCTION, NO_FUNCTION];
  /** Files and lines that the engine has not been told yet, by the ids of their functions. */
  readonly sources = new Map<number, string>();
  private readonly ids = new Map<NameKind, Map<string, number>>();

  id(kind: NameKind, text: string, module = ""): number {
    let ids = this.ids.get(kind);
    if (!ids) this.ids.set(kind, (ids = new Map<string, number>()));
    const known = ids.get(text);
    if (known !== undefined) return known;

    const openEnded = kind === NameKind.Label || kind === NameKind.Wait;
    if (openEnded && text.length > MAX_NAME_LENGTH) return this.id(kind, text.slice(0, MAX_NAME_LENGTH));
    if (openEnded && ids.size >= MAX_OPEN_ENDED_NAMES && text !== "(other)") return this.id(kind, "(other)");
    const moduleId = module ? this.id(NameKind.Module, module) : 0;
    ids.set(text, this.names.length);
    return this.names.push({ text, kind, module: moduleId }) - 1;
  }

  get freeProbes(): number {
    return MAX_PROBES - this.probes.length;
  }
}
