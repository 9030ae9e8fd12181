import type { NameKind, SiteKind } from "./ring.ts";

export interface ProbeSite {
  name: string;
  module: string;
  kind: NameKind;
  /** For a lambda or `let` function, the top-level definition that holds it. */
  owner?: string | undefined;
  /** `mdgriffith/elm-ui`. The app's own code has none. */
  package: string;
  role: SiteKind;
  /** Where the function, or the point-free definition's value, stands in the source. */
  start: number;
  end: number;
  /** How many arguments it takes before its body runs, if that is known. */
  arity: number;
  /** `src/Main.elm:12`, where the project could be seen. */
  source?: string | undefined;
}

/** The arity of a constructor that is a bare number. */
export const ENUMERATION = -1;

export interface Constructor {
  name: string;
  module: string;
  tag: number;
  arity: number;
}

export type BuildMode = "dev" | "debug" | "optimize";

/** What the rewriter found in one compiled Elm file. */
export interface Manifest {
  mode: BuildMode;
  sites: ProbeSite[];
  /** The app's constructors, in an `--optimize` build, where values no longer name them. */
  constructors: Constructor[];
  /** The probes of the definitions that the rewritten code passes to `Hooks.functions`, in order. */
  exported: number[];
  /** Where the program kinds (`Browser.element`…) begin, and expressions for their `init`, `update` and `view` there. */
  programKinds: { at: number; init?: string | undefined; update: string; view: string | undefined }[];
  /** Where each top-level statement begins, in order. */
  statements: number[];
  /** Where the definitions stand in the source, and the expression that holds the programs. */
  body: { start: number; end: number };
  exports: { start: number; end: number };
}

export function addSite(manifest: Manifest, site: ProbeSite): number {
  return manifest.sites.push(site) - 1;
}
