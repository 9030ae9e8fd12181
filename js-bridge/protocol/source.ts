/** An Elm file, with the places in it that can have figures beside them. */
import { Recipe } from "./results.ts";
import { choice, flag, integer, list, type Of, struct, text } from "./shapes.ts";

export const PlaceKind = choice("PlaceKind", ["function", "lambda", "branch", "call"]);

export const SourcePlace = struct("SourcePlace", {
  kind: PlaceKind,
  /** From 1. */
  line: integer,
  /** The index of the place that holds it, which comes before it, or -1. */
  parent: integer,
  /** For a function, its full Elm name. */
  name: text,
  /** For a call, its index in the request's `calls`, and whether it is made once each time that its parent is reached. */
  call: integer,
  once: flag,
});
export type SourcePlace = Of<typeof SourcePlace>;

/** Asks for one patch of some recipes, which takes as long as compiling it does. A bare recipe asks only for its place. */
export interface PatchRequest {
  patchOf: Recipe[];
}

export const ListingRequest = struct("ListingRequest", { module: text, calls: list(Recipe) });
export type ListingRequest = Of<typeof ListingRequest>;

/** `file` is empty where the source cannot be read. */
export const Listing = struct("Listing", { module: text, file: text, lines: list(text), places: list(SourcePlace) });
export type Listing = Of<typeof Listing>;
