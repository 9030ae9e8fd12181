import type { Budgets } from "../agent/hooks/index.ts";
import type { ModuleFilter } from "../rewrite/elm-names.ts";

export interface Options extends ModuleFilter, Budgets {
  /** Whether to sample where the page allows it. */
  sample: boolean;
  profileBytes: number;
  portPairs: [request: string, reply: string][];
  badge: boolean;
  open: boolean;
  /** Whether the page is a viewer, with no app. */
  standalone: boolean;
  /** Whether a plugin has put the profiler in front of the Elm code, where it cannot be too late. */
  inBundle: boolean;
  /** The address of a viewer, for links. */
  viewer: string | undefined;
}

/** The part of the memory budget that is for the models of kept steps. The rest is the profile's. */
const KEPT_SHARE = 1 / 4;
const DEFAULT_MEMORY_MB = 128;
export const DEFAULT_TAPE_MB = 32;
/** The file of a larger tape could be past the limit of one that is played. */
export const MAX_TAPE_MB = 128;
/** A larger recording could be saved, but would be past the limits of a file that is opened. */
const MAX_MEMORY_MB = 256;

/** Reads the tag's `data-*` attributes. A bad value is reported, and the default is used. */
export function readOptions(data: DOMStringMap, complain: (message: string) => void): Options {
  const reject = (attribute: string, value: string, expected: string): void =>
    complain(`data-${attribute}="${value}" is ignored: it must be ${expected}.`);
  const list = (value: string | undefined): string[] | undefined => value?.split(/[\s,]+/).filter(Boolean);
  const choice = (attribute: string, choices: string[]): string | undefined => {
    const value = data[attribute];
    if (value === undefined || choices.includes(value)) return value;
    reject(attribute, value, choices.filter(Boolean).join(" or "));
    return undefined;
  };
  const flag = (attribute: string): boolean => (choice(attribute, ["", "true", "false"]) ?? "false") !== "false";

  const bytes = (name: string, usual: number, least: number, most: number): number => {
    const given = data[`${name}Mb`];
    const megabytes = given?.trim() === "" ? NaN : Number(given ?? usual);
    if (megabytes >= least && megabytes <= most) return megabytes * 2 ** 20;
    reject(`${name}-mb`, given ?? "", `a number from ${least} to ${most}`);
    return usual * 2 ** 20;
  };
  const memoryBytes = bytes("memory", DEFAULT_MEMORY_MB, 1, MAX_MEMORY_MB);
  const portPairs = (list(data["portPairs"]) ?? []).flatMap((pair): Options["portPairs"] => {
    const [request, reply, extra] = pair.split(":");
    if (request && reply && extra === undefined) return [[request, reply]];
    reject("port-pairs", pair, "two port names, as in request:reply");
    return [];
  });

  return {
    include: list(data["include"]),
    exclude: list(data["exclude"]),
    sample: choice("capture", ["auto", "polled"]) !== "polled",
    profileBytes: memoryBytes * (1 - KEPT_SHARE),
    keptBytes: memoryBytes * KEPT_SHARE,
    tapeBytes: bytes("tape", DEFAULT_TAPE_MB, 0, MAX_TAPE_MB),
    portPairs,
    badge: choice("badge", ["true", "false"]) !== "false",
    open: flag("open"),
    standalone: flag("standalone"),
    inBundle: flag("inBundle"),
    viewer: data["viewer"],
  };
}
