import type { ElmExports } from "./hooks/elm.ts";
import { describe, Problem } from "../base/problem.ts";

type Factory = (hooks: object) => (scope: object) => void;

/**
 * Runs a rewritten copy of compiled Elm, and returns its exports. The original has already run,
 * so what the copy's top level would print (`Debug.log`, the dev-mode warning) is held back.
 */
export function evaluateCopy(code: string, hooks: () => object): ElmExports {
  const factory = evaluate(code) as Factory;
  const scope: { Elm?: ElmExports } = {};
  quietly(() => factory(hooks())(scope));
  if (!scope.Elm) throw new Error("the rewritten code exported nothing");
  return scope.Elm;
}

export function evaluate(code: string): unknown {
  try {
    return (0, eval)(code);
  } catch (error) {
    if (error instanceof SyntaxError) throw error;
    if (needsTrustedTypes(error)) {
      throw new Problem(
        "The page requires Trusted Types, which forbids running the rewritten code.",
        "Drop require-trusted-types-for from your dev build's policy, or rewrite the file with `elm-impact instrument`.",
      );
    }
    throw new Problem(
      "The page's Content Security Policy forbids running the rewritten code.",
      "Allow 'unsafe-eval' in script-src for your dev build, or rewrite the file with `elm-impact instrument`.",
    );
  }
}

/** Not every browser's message tells, but then no script can be given its text as a string either. */
function needsTrustedTypes(error: unknown): boolean {
  try {
    document.createElement("script").text = "";
    return /trusted.?type/i.test(describe(error));
  } catch {
    return "trustedTypes" in globalThis;
  }
}

export function quietly<T>(run: () => T): T {
  const { log, warn } = console;
  console.log = console.warn = () => undefined;
  try {
    return run();
  } finally {
    console.log = log;
    console.warn = warn;
  }
}
