import type { ProbeSite } from "../../protocol/manifest.ts";
import { Phase } from "../../protocol/phases.ts";
import { NameKind, SiteKind } from "../../protocol/ring.ts";

export interface Name {
  text: string;
  kind: NameKind;
  /** The id of its module, or 0. */
  module: number;
  /** Its package, which tells it from others of its text. */
  origin: string;
}

/** A site, as the engine is told of it. */
export interface Probe {
  name: number;
  /** The top-level definition that holds it, or 0 if it is one. */
  owner: number;
  role: SiteKind;
  /** Its place among the sites of that role in the function. */
  ordinal: number;
  line: number;
  brief: boolean;
  givenTo?: string | undefined;
}

/** The probe that `calibrate.ts` times. It runs outside any task, so its calls never reach a profile. */
export const CALIBRATION_PROBE = 1;
/** Elm runs the bodies of lazy views inside diff and patch. While this probe is on the stack, the time is view's. */
export const LAZY_PROBE = 2;
const NO_FUNCTION: Probe = { name: 0, owner: 0, role: SiteKind.Lambda, ordinal: 0, line: 0, brief: false };

const ROLES = Object.keys(SiteKind).length;
const MAX_NAME_LENGTH = 200;
/** Labels and URLs come from running code, so there is no natural end to them. */
const MAX_OPEN_ENDED_NAMES = 10_000;

/** Gives ids to names and probes. The ring carries the ids, and the engine is sent these tables. */
export class Names {
  readonly names: Name[] = [{ text: "", kind: NameKind.Label, module: 0, origin: "" }];
  /** Files and lines that the engine has not been told yet, by the ids of their functions. */
  readonly sources = new Map<number, string>();
  private readonly ids = new Map<NameKind, Map<string, number>>();

  readonly phases = Object.fromEntries(Phase.words.map((word) => [word, this.id(NameKind.Phase, word)])) as Record<
    Phase,
    number
  >;
  readonly probes: Probe[] = [NO_FUNCTION, NO_FUNCTION, { ...NO_FUNCTION, name: this.phases.view }];
  /** The probes that the engine has not been told yet, as runs of numbers. */
  readonly untold = [{ base: 0, count: this.probes.length }];

  id(kind: NameKind, text: string, module = "", origin = ""): number {
    const key = origin ? `${origin} ${text}` : text;
    let ids = this.ids.get(kind);
    if (!ids) this.ids.set(kind, (ids = new Map<string, number>()));
    const known = ids.get(key);
    if (known !== undefined) return known;

    const openEnded = kind === NameKind.Label || kind === NameKind.Wait;
    if (openEnded && text.length > MAX_NAME_LENGTH) return this.id(kind, text.slice(0, MAX_NAME_LENGTH));
    if (openEnded && ids.size >= MAX_OPEN_ENDED_NAMES && text !== "(other)") return this.id(kind, "(other)");
    const moduleId = module ? this.id(NameKind.Module, module, "", origin) : 0;
    ids.set(key, this.names.length);
    return this.names.push({ text, kind, module: moduleId, origin }) - 1;
  }

  setProbes(base: number, sites: ProbeSite[]): void {
    const ordinals = new Map<number, number>();
    sites.forEach(({ name: text, module, package: origin, kind, owner, role, source, brief, givenTo }, i) => {
      const isCall = role === SiteKind.Call;
      const name = isCall ? this.id(NameKind.Kernel, text, "Basics", "elm/core") : this.id(kind, text, module, origin);
      const key = name * ROLES + role;
      const ordinal = isCall ? 0 : (ordinals.get(key) ?? 0);
      ordinals.set(key, ordinal + 1);
      if (source && role !== SiteKind.Lambda) this.sources.set(name, source);
      const line = Number(source?.split(":").at(-1) ?? 0);
      const ownerId = owner ? this.id(kind, owner, module, origin) : 0;
      this.probes[base + i] = { name, owner: ownerId, role, ordinal, line, brief, givenTo };
    });
    this.untold.push({ base, count: sites.length });
  }
}
