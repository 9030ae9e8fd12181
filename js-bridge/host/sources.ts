/** Asks the dev server, which can read the Elm source. Everything works without its answer. */
import type { Located, Patched } from "../protocol/evidence.ts";
import { type ElmFile, type PageSources, type SourceQuestion, SOURCES } from "../protocol/hooks.ts";
import type { Recipe } from "../protocol/results.ts";
import type { Listing, ListingRequest } from "../protocol/source.ts";

const NOWHERE: Located = { file: "", line: 0, inputs: [], wrapper: "", isMechanical: false };
const TIMEOUT_MS = 5000;
/** A large app takes a minute to compile from nothing. */
const PATCH_TIMEOUT_MS = 300_000;
const fetchOwn = globalThis.fetch.bind(globalThis);

/** The server that a file came from is not the page's, where a back end serves that. */
export function onServerOf({ loadedAt = "" }: ElmFile, path: string): URL {
  return new URL(path, /https?:\/\/[^/\s]+/.exec(loadedAt)?.[0] ?? location.origin);
}

async function ask(file: ElmFile | undefined, question: SourceQuestion): Promise<object | undefined> {
  try {
    if (!file?.locator) return await (globalThis as { [SOURCES]?: PageSources })[SOURCES]?.(question);
    const answer = await fetchOwn(onServerOf(file, file.locator), {
      method: "POST",
      body: JSON.stringify(question),
      signal: AbortSignal.timeout("patchOf" in question ? PATCH_TIMEOUT_MS : TIMEOUT_MS),
    });
    return answer.ok ? ((await answer.json()) as object) : undefined;
  } catch {
    return undefined;
  }
}

export const locate = async (file: ElmFile, recipe: Recipe): Promise<Located> => ({
  ...NOWHERE,
  ...(recipe.holder ? await ask(file, recipe) : undefined),
});

export const patch = async (file: ElmFile, recipes: Recipe[]): Promise<Patched> => ({
  located: NOWHERE,
  patch: "",
  trouble: "none",
  ...(await ask(file, { patchOf: recipes })),
});

/** A module that ran only in a worker is asked of the first file's server. */
export async function list(files: ElmFile[], request: ListingRequest): Promise<Listing> {
  const { module } = request;
  const file = files.find(({ manifest }) => manifest.sites.some((site) => site.module === module)) ?? files[0];
  return { module, file: "", lines: [], places: [], ...(await ask(file, request)) };
}
