/** Something that keeps the profiler from working, with what the user can do about it. */
export class Problem extends Error {
  constructor(cause: string, cure: string) {
    super(`${cause} ${cure}`);
    this.name = "ElmImpactProblem";
  }
}

export function describe(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
