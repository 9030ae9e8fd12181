/** What the stack tells of the script whose call of `_Platform_export` is running. */

const FRAMES_NEEDED = 40;

export interface ExportCall {
  /** Empty for code that came from `eval`. */
  file: string;
  line: number;
  /** Only V8 tells these: where the call stands in the script's text, and for a script that the page may read, its SHA-256. */
  offset: number | undefined;
  sha256: string | undefined;
}

interface CallSite {
  getPosition: () => number;
  getScriptHash?: () => string;
  toString: () => string;
}

/** Reads the stack with these settings of `Error`, and puts the page's own back. */
function stackWith(settings: Record<string, unknown>): unknown {
  const before = Object.keys(settings).map((key) => [key, Reflect.getOwnPropertyDescriptor(Error, key)] as const);
  for (const [key] of before) Reflect.defineProperty(Error, key, { value: settings[key], configurable: true });
  const { stack } = new Error();
  for (const [key, own] of before) {
    if (own) Reflect.defineProperty(Error, key, own);
    else Reflect.deleteProperty(Error, key);
  }
  return stack;
}

/** Nothing if no function has that name, as in minified code. */
export function exportCall(): ExportCall | undefined {
  const stack = stackWith({
    stackTraceLimit: FRAMES_NEEDED,
    prepareStackTrace: (_: Error, sites: CallSite[]) => sites,
  });
  const frames = Array.isArray(stack) ? (stack as CallSite[]) : String(stack).split("\n");
  const at = frames.findIndex((frame) => String(frame).includes("_Platform_export"));
  const caller = frames[at + 1];
  if (at < 0 || caller === undefined) return undefined;
  const [, file = "", line = 0] = /((?:blob:)?\w[\w+.-]*:\/\/\S*):(\d+):\d+\)?$/.exec(String(caller)) ?? [];
  const site = typeof caller === "string" ? undefined : caller;
  return { file, line: Number(line), offset: site?.getPosition(), sha256: site?.getScriptHash?.() || undefined };
}
