/**
 * `--optimize` leaves only a number of each constructor, which changes from build to build. This gives the app's
 * constructors their names back. An object gets its name under a symbol, which `==`, `for … in` and JSON do not see.
 * A constructor of an enumeration is a bare number, so for those the code is searched for clues.
 */
import type { Clues } from "../protocol/manifest.ts";
import { callOf } from "./code/calls.ts";
import type { Edits } from "./edits.ts";
import { APP_PACKAGE, type ElmName, isConstructor, parseElmName } from "./elm-names.ts";
import { endOf, findAll, nameOf, type Node, soleResult, unwrapFunction } from "./syntax.ts";

/** The number in `3` or `{$: 3, …}`. */
export function tagOf(node: Node | undefined): number | undefined {
  if (node?.type === "Literal") return typeof node.value === "number" ? node.value : undefined;
  const first = node?.type === "ObjectExpression" ? node.properties[0] : undefined;
  return first?.type === "Property" && nameOf(first.key) === "$" ? tagOf(first.value) : undefined;
}

export const noClues = (): Clues => ({ enumerations: [], handlers: [] });

/** For any definition of the app's, in an `--optimize` build. */
export function nameConstructors(name: ElmName, value: Node, edits: Edits): Clues {
  const clues = noClues();
  if (!isConstructor(name)) return { ...clues, handlers: handlersIn(name, value) };
  const fn = unwrapFunction(value);
  const made = fn ? soleResult(fn) : value;
  const tag = tagOf(made);
  if (tag === undefined) return clues;
  if (made?.type === "ObjectExpression") edits.insert(endOf(made.properties.at(-1)!), `,[$$k]:"${name.name}"`);
  else clues.enumerations.push({ name: name.name, module: name.module, tag, isData: false });
  return clues;
}

function ownName(node: Node | undefined): ElmName | undefined {
  const name = parseElmName(nameOf(node) ?? "");
  return name?.package === APP_PACKAGE ? name : undefined;
}

/** The modules of the `update`s, `view`s and the like that are named in a piece of code. */
function partsIn(root: Node): string[] {
  const names = findAll(root, ({ type }) => type === "Identifier").flatMap((node) => ownName(node) ?? []);
  return names.filter(({ name }) => /^(update|view|subscriptions|init)/.test(name)).map(({ module }) => module);
}

function handlersIn(definition: ElmName, value: Node): Clues["handlers"] {
  return findAll(value, ({ type }) => type === "CallExpression" || type === "SwitchStatement").flatMap((node) => {
    if (node.type === "SwitchStatement") {
      // `Basket inner -> Basket.update inner model`, where only the tag is left of the pattern. The last has none.
      const cases = definition.name.startsWith("update") ? node.cases : [];
      return cases.flatMap((one, i) =>
        partsIn(one).map((module) => ({ wrapper: `${tagOf(one.test ?? undefined) ?? i}`, module })),
      );
    }
    // `Html.map Basket (Basket.view model)`
    const [first, ...others] = callOf(node)?.args ?? [];
    const tagger = ownName(callOf(first)?.head ?? first);
    return tagger && isConstructor(tagger)
      ? others.flatMap(partsIn).map((module) => ({ wrapper: tagger.name, module }))
      : [];
  });
}

/**
 * Takes the definitions' clues in the file's order. The compiler writes each use of an enumeration as a number, but
 * still defines the constructor just before its first user. If that is `init` or `update`, it is more likely data.
 */
export function joinClues(definitions: { identifier: string; clues: Clues | undefined }[]): Clues {
  const all = noClues();
  const nextIn = new Map<string, string>();
  for (const { identifier, clues } of definitions.toReversed()) {
    if (!clues) continue;
    const own = parseElmName(identifier)!;
    if (!isConstructor(own)) nextIn.set(own.module, own.name).set("", own.name);
    const isData = /^(init|update)/.test(nextIn.get(own.module) ?? nextIn.get("") ?? "");
    all.enumerations.push(...clues.enumerations.map((one) => ({ ...one, isData })));
    all.handlers.push(...clues.handlers);
  }
  return all;
}
