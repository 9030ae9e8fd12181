const FRAMES_NEEDED = 40;

/** The stack trace here, deep enough to reach Elm's export whatever limit the page has set. */
export function currentStack(): string {
  const errors = Error as { stackTraceLimit?: number };
  const limit = errors.stackTraceLimit;
  if (limit !== undefined) errors.stackTraceLimit = FRAMES_NEEDED;
  const { stack } = new Error();
  if (limit !== undefined) errors.stackTraceLimit = limit;
  return typeof stack === "string" ? stack : "";
}
