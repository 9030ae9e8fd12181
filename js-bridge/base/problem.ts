/** The cure wherever a tag cannot reach the Elm code. */
export const ROUTES =
  "Use the plugin for your bundler (elm-impact/vite, elm-impact/webpack or elm-impact/esbuild), or open the app through `npx elm-impact serve URL`.";

/** Something that keeps the profiler from working, with what the user can do about it. */
export class Problem extends Error {
  constructor(cause: string, cure: string) {
    super(`${cause} ${cure}`);
    this.name = "ElmImpactProblem";
  }

  /** Anything else that is thrown while `doing` is a bug. */
  static of(error: unknown, doing: string): Problem {
    return error instanceof Problem
      ? error
      : new Problem(
          `${doing} (${describe(error)}).`,
          "The app runs unprofiled. This is a bug in elm-impact: please report it.",
        );
  }
}

export function describe(error: unknown): string {
  // An error from a frame is no instance of this realm's class.
  const message = (error as Partial<Error> | null | undefined)?.message;
  return typeof message === "string" ? message : String(error);
}

/** `RangeError`. For a profile, which must not hold the text: `Debug.todo` and `JSON.parse` quote the app's data in it. */
export function classOf(error: unknown): string {
  const name = (error as Partial<Error> | null | undefined)?.name;
  return typeof name === "string" && /^\w*Error$/.test(name) ? name : "Error";
}
