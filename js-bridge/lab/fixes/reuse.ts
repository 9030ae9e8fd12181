/** Treatments that skip a call whose inputs have been seen: `lazy`, and remembering a result. */
import type { AnyFunction, ElmFunction, Scope } from "../../protocol/hooks.ts";
import { type Binding, contains, freeIn } from "../../rewrite/code/bindings.ts";
import type { CallSite } from "../../rewrite/code/call-sites.ts";
import type { Unit } from "../../rewrite/code/compiled-file.ts";
import { endOf, type Node, startOf } from "../../rewrite/syntax.ts";
import { applyAll, curry } from "../../agent/hooks/elm.ts";
import type { Treating, Treatment } from "../run/treatment.ts";
import { areEqual, ByIdentity } from "../../agent/hooks/values.ts";
import type { MakeLazy } from "../run/view-libraries.ts";
import { redirected, redirector } from "./callees.ts";
import { type Inputs, isDirect } from "./inputs.ts";

/** Gives a result for some inputs, by calling `make` or in another way. */
type Reuse = (inputs: unknown[], make: () => unknown) => unknown;

function spliced(unit: Unit, within: Node, replacements: [Node, string][]): string {
  let [text, at] = ["", startOf(within)];
  for (const [node, replacement] of replacements.sort(([a], [b]) => startOf(a) - startOf(b))) {
    text += unit.text.slice(at, startOf(node)) + replacement;
    at = endOf(node);
  }
  return text + unit.text.slice(at, endOf(within));
}

/**
 * `view(sort(model.rows))` becomes `((model) => helper.reuse([model?.rows], () => view(sort(model.rows))))(model)`.
 * The variables are passed in because a tail call may assign them before the function is called.
 */
function lifted({ unit, node, args, perItem }: CallSite, { kept, paths, moved }: Inputs, helper: string): string {
  const textOf = (one: Node): string => spliced(unit, one, []);
  const outside = args.filter((_, i) => kept[i]);
  // A `let` value that nothing else uses is worked out only when the call is made.
  const inside: Binding[] = [];
  for (const variable of moved.toReversed()) {
    const isInside = (use: Node): boolean =>
      (contains(node, use) && !outside.some((arg) => contains(arg, use))) ||
      [variable, ...inside].some(({ init }) => contains(init!, use));
    const isNested = moved.some(
      ({ init }) => contains(init!, node) || (init !== variable.init && contains(init!, variable.init!)),
    );
    if (!isNested && variable.uses.every(isInside)) inside.unshift(variable);
  }
  const free = [node, ...inside.map(({ init }) => init!)].flatMap((one) => freeIn(unit.bindings, one));
  const names = [...new Set(free)].filter((variable) => !inside.includes(variable)).map(({ name }) => name);
  const passed = outside.map((_, i) => `$$a${i}`);

  const inputs = [...passed, ...paths.map(({ variable, fields }) => [variable.name, ...fields].join("?."))];
  const lets = inside.map(({ name, init }) => `var ${name}=${textOf(init!)};`).join("");
  const make = `function(){${lets}return(${spliced(
    unit,
    node,
    outside.map((arg, i) => [arg, passed[i]!]),
  )})}`;
  const call = `${helper}.${perItem > 0 ? `perItem(${perItem},` : "reuse("}[${inputs.join()}],${make})`;
  const whole = `((${[...names, ...passed].join()})=>${call})(${[...names, ...outside.map(textOf)].join()})`;
  return spliced(unit, unit.root, [[node, whole], ...inside.map(({ init }): [Node, string] => [init!, "undefined"])]);
}

/** Several sites can share results only if their inputs are just their arguments. */
function reusing(sites: CallSite[], inputs: Inputs, start: (scope: Scope) => Treating & { reuse: Reuse }): Treatment {
  return {
    texts: (helper) =>
      isDirect(sites[0]!, inputs)
        ? redirected(sites, helper)
        : new Map([[sites[0]!.unit, lifted(sites[0]!, inputs, helper)]]),
    start(scope) {
      const { reuse, ...treating } = start(scope);
      const perItem = (arity: number, values: unknown[], make: () => unknown): AnyFunction =>
        curry(arity, (...item) => reuse([...values, ...item], () => applyAll(make() as ElmFunction, item)));
      const direct = redirector(
        sites,
        sites.map(() => (args, original) => reuse(args, () => original(args))),
      );
      return { ...treating, helper: { ...direct, reuse, perItem } };
    },
  };
}

export function lazyOn(site: CallSite, inputs: Inputs, lazyIn: (scope: Scope) => MakeLazy): Treatment {
  return reusing([site], inputs, (scope) => {
    const lazy = lazyIn(scope);
    // It stands where `lazy` puts the function, and tells this site's nodes from any other's.
    const identity = (): void => undefined;
    return { reuse: (values, make) => lazy([identity, ...values], make) };
  });
}

interface Results {
  current: ByIdentity<{ result: unknown }>;
  previous?: Results["current"] | undefined;
}

/** Results last until the step ends, until the end of the next one that makes the call, or as a constant does. */
export function remembering(sites: CallSite[], inputs: Inputs, lifetime: "step" | "next-step" | "always"): Treatment {
  return reusing(sites, inputs, () => {
    let results: Results = { current: new ByIdentity() };
    return {
      beginStep(memory) {
        if (lifetime === "always") return undefined;
        const last = lifetime === "next-step" ? (memory as Results | undefined) : undefined;
        return (results = { current: new ByIdentity(), previous: last?.current.size ? last.current : last?.previous });
      },
      reuse(values, make) {
        const known = results.current.get(values);
        if (known) return known.result;
        const entry = results.previous?.get(values) ?? { result: make() };
        results.current.set(values, entry);
        return entry.result;
      },
    };
  });
}

/** A lazy view gets the arguments of the draw before, wherever they are equal to the new ones. */
export function keepingEqual(site: CallSite): Treatment {
  return {
    texts: (helper) => redirected([site], helper),
    start() {
      let calls: { now: unknown[][]; before: unknown[][] } = { now: [], before: [] };
      const keep = (args: unknown[]): unknown[] => {
        const old = calls.before[calls.now.length];
        calls.now.push(old ? args.map((value, i) => (areEqual(value, old[i]) ? old[i] : value)) : args);
        return calls.now.at(-1)!;
      };
      return {
        helper: redirector([site], [(args, original) => original(keep(args))]),
        beginStep(memory) {
          const last = memory as typeof calls | undefined;
          return (calls = { now: [], before: (last?.now.length ? last.now : last?.before) ?? [] });
        },
      };
    },
  };
}
