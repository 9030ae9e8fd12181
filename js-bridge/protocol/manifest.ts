import type { NameKind, SiteKind } from "./ring.ts";

export interface ProbeSite {
  name: string;
  module: string;
  kind: NameKind;
  /** For all but a definition, the top-level definition that holds it. A call has that one's module, kind and package. */
  owner?: string | undefined;
  /** `mdgriffith/elm-ui`. The app's own code has none. */
  package: string;
  role: SiteKind;
  /** Where the function, or the point-free definition's value, stands in the source. */
  start: number;
  end: number;
  /** How many arguments it takes before its body runs, if that is known. */
  arity: number;
  /** Whether its calls are only counted, and their time is the caller's. */
  brief: boolean;
  /** For a lambda, the function that it is handed to. That may have no probe, and yet be why a recursion is no loop. */
  givenTo?: string | undefined;
  /** `src/Main.elm:12`, where the project could be seen. */
  source?: string | undefined;
}

/** What tells which constructor a bare number is, when it is a Msg of an `--optimize` build. */
export interface Clues {
  /** `isData` is whether it seems to be part of a model, and so not a Msg. */
  enumerations: { name: string; module: string; tag: number; isData: boolean }[];
  /** A module that handles the Msgs inside a wrapper. That is a constructor's name, or its tag. */
  handlers: { wrapper: string; module: string }[];
}

export type BuildMode = "dev" | "debug" | "optimize";

/** What the rewriter found in one compiled Elm file. */
export interface Manifest {
  mode: BuildMode;
  /** Whether it has elm-safe-virtual-dom, which diffs as it patches, and whose nodes have other fields. */
  diffsInPatch: boolean;
  sites: ProbeSite[];
  clues: Clues;
  /** The probes of the definitions that the rewritten code passes to `Hooks.functions`, in order. */
  exported: number[];
  /** Where the program kinds (`Browser.element`…) begin, and expressions for their own functions there. */
  programKinds: {
    at: number;
    init?: string | undefined;
    update: string;
    view: string | undefined;
    subscriptions?: string | undefined;
  }[];
  /** Where each top-level statement begins, in order. */
  statements: number[];
  /** Where the definitions stand in the source, and the expression that holds the programs. */
  body: { start: number; end: number };
  exports: { start: number; end: number };
}

export function addSite(manifest: Manifest, site: ProbeSite): number {
  return manifest.sites.push(site) - 1;
}

/**
 * A page keeps the script of every hot reload, and most of a site's values are another's too. So a script has each value
 * once, and for each field the places of its values.
 */
export interface PackedSites {
  values: unknown[];
  fields: Record<string, number[]>;
}

export function packSites(sites: ProbeSite[]): PackedSites {
  const places = new Map<unknown, number>();
  const placeOf = (value: unknown): number => places.get(value) ?? places.set(value, places.size).size - 1;
  const names = new Set<keyof ProbeSite>();
  for (const site of sites) for (const name in site) names.add(name as keyof ProbeSite);
  const fields = [...names].map((name): [string, number[]] => [name, sites.map((site) => placeOf(site[name]))]);
  return { values: [...places.keys()], fields: Object.fromEntries(fields) };
}

export function unpackSites({ values, fields }: PackedSites): ProbeSite[] {
  const sites: Record<string, unknown>[] = [];
  for (const [name, places] of Object.entries(fields))
    places.forEach((place, i) => ((sites[i] ??= {})[name] = values[place] ?? undefined));
  return sites as unknown as ProbeSite[];
}
