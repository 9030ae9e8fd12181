/** Writes calls of the hooks. A wrong name, or a wrong number of arguments, fails to compile. */
import type { Edits } from "./edits.ts";
import type { Hooks } from "../protocol/hooks.ts";
import type { Node } from "./syntax.ts";

export type HookName = { [K in keyof Hooks]: Hooks[K] extends (...args: never) => unknown ? K : never }[keyof Hooks];
type Each<List, T> = { [I in keyof List]: T };
type Arguments<K extends HookName, T> = Each<Parameters<Hooks[K]>, T> & unknown[];

/** Stands for the wrapped node among the arguments of `wrapInHook`. */
export const NODE = Symbol();

export const hookMember = (name: keyof Hooks): string => `$$.${name}`;

export const callHook = <K extends HookName>(name: K, ...args: Arguments<K, string>): string =>
  `${hookMember(name)}(${args.join()})`;

export function wrapInHook<K extends HookName>(
  edits: Edits,
  node: Node,
  name: K,
  ...args: Arguments<K, string | typeof NODE>
): void {
  const at = args.indexOf(NODE);
  edits.wrap(
    node,
    `${hookMember(name)}(${[...args.slice(0, at), ""].join()}`,
    `${["", ...args.slice(at + 1)].join()})`,
  );
}

/** A pattern that gives members of the hooks local names. */
export const bindHooks = (names: Partial<Record<keyof Hooks, string>>): string =>
  `{${Object.entries(names)
    .map((pair) => pair.join(":"))
    .join()}}=$$`;
