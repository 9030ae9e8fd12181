/** Reads Elm's names back from JavaScript's, and decides which modules get probes. */

export interface ElmName {
  /** `elm/core`. The app's own is `author/project`. */
  package: string;
  module: string;
  name: string;
}

export interface ModuleFilter {
  /** Patterns to probe. By default, everything but the `elm/*` packages. */
  include?: string[] | undefined;
  exclude?: string[] | undefined;
}

export const APP_PACKAGE = "author/project";

/** `$author$project$Page$Home$view`, or `$author$project$Page$Home$cyclic$view`. Lamdera's compiler ends a function's direct form with `$`. */
const ELM_NAME = /^\$([^$]+)\$([^$]+)\$(.+?)(?:\$cyclic)?\$([^$]+)\$?$/;

export function parseElmName(identifier: string): ElmName | undefined {
  const match = ELM_NAME.exec(identifier);
  if (!match) return undefined;
  return { package: `${match[1]!}/${match[2]!}`, module: match[3]!.replaceAll("$", "."), name: match[4]! };
}

export function isConstructor({ name }: ElmName): boolean {
  return /^[\p{Lu}\p{Lt}]/u.test(name);
}

/** A pattern names modules (`Page.*`) or, with a slash, packages (`elm/core`). */
export function moduleTest({ include, exclude = [] }: ModuleFilter): (name: ElmName) => boolean {
  const named = patternTest(include ?? []);
  // Packages are added to what is probed anyway. Any other pattern says all that is to be.
  const adds =
    (include ?? []).every((pattern) => pattern.includes("/")) && !named({ package: APP_PACKAGE, module: "", name: "" });
  const included = (name: ElmName): boolean => named(name) || (adds && !name.package.startsWith("elm/"));
  const excluded = patternTest(exclude);
  // The debugger's cost is shown as one phase.
  const isDebugger = (name: ElmName): boolean => name.package === "elm/browser" && name.module.startsWith("Debugger.");
  return (name) => included(name) && !excluded(name) && !isDebugger(name);
}

function patternTest(patterns: string[]): (name: ElmName) => boolean {
  const tests = patterns.map((pattern) => {
    // The compiler writes a package's dashes as underscores.
    const literal = pattern.replaceAll("-", "_").replace(/[^\p{L}\p{N}_*]/gu, "\\$&");
    const expression = new RegExp(`^${literal.replaceAll("*", ".*")}$`);
    return (name: ElmName) => expression.test(pattern.includes("/") ? name.package : name.module);
  });
  return (name) => tests.some((test) => test(name));
}
