/** Treatments that skip a call whose inputs have been seen: `lazy`, and remembering a result. */
import type { Scope } from "../../protocol/hooks.ts";
import { type Binding, contains, freeIn } from "../../rewrite/code/bindings.ts";
import type { CallSite } from "../../rewrite/code/call-sites.ts";
import type { Unit } from "../../rewrite/code/compiled-file.ts";
import { itemName } from "../../rewrite/code/terms.ts";
import { endOf, type Node, startOf } from "../../rewrite/syntax.ts";
import type { Splice, Treating, Treatment } from "../run/treatment.ts";
import { areEqual, ByIdentity } from "../../agent/hooks/values.ts";
import type { MakeLazy } from "../run/view-libraries.ts";
import { redirected, redirector } from "./callees.ts";
import { distinct, type Inputs, insideOfMaybe, isDirect } from "./inputs.ts";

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
function enclosed(site: CallSite, { kept, paths, moved, lifts, fused }: Inputs, helper: string): Splice[] {
  const { unit, node, args, perItem } = site;
  const feeder = fused ? [site.feeder!] : [];
  const textOf = (one: Node): string => spliced(unit, one, []);
  const outside = args.filter((_, i) => kept[i]);
  // A `let` value that nothing else uses is worked out only when the call is made.
  const inside: Binding[] = [];
  for (const variable of moved.toReversed()) {
    const isInside = (use: Node): boolean =>
      ([node, ...feeder].some((one) => contains(one, use)) && !outside.some((arg) => contains(arg, use))) ||
      [variable, ...inside].some(({ init }) => contains(init!, use));
    const isNested = moved.some(
      ({ init }) => contains(init!, node) || (init !== variable.init && contains(init!, variable.init!)),
    );
    const isLifted = lifts.some(({ term }) => term.variables.has(variable));
    if (!isNested && !isLifted && variable.uses.every(isInside)) inside.unshift(variable);
  }
  const free = [node, ...feeder, ...inside.map(({ init }) => init!)].flatMap((one) => freeIn(unit.bindings, one));
  const names = [...new Set(free)].filter((variable) => !inside.includes(variable)).map(({ name }) => name);
  const passed = outside.map((_, i) => `$$a${i}`);

  const inputs = [
    ...passed,
    ...paths.map(({ variable, fields }) => [variable.name, ...fields].join("?.")),
    ...distinct(lifts).map(({ term, valueType }) =>
      valueType === "Maybe" ? `${helper}.inside(${term.text})` : term.text,
    ),
  ];
  const items = [...Array(perItem).keys()].map(itemName);
  const given = items.map((item, i) => (fused && i === perItem - 1 ? `(${textOf(feeder[0]!)})(${item})` : item));
  const lets = inside.map(({ name, init }) => `var ${name}=${textOf(init!)};`).join("");
  const view = spliced(
    unit,
    node,
    outside.map((arg, i) => [arg, passed[i]!]),
  );
  const result = perItem === 0 ? view : perItem === 1 ? `(${view})(${given.join()})` : `A2(${view},${given.join()})`;
  const reuse = `${helper}.reuse([${[...inputs, ...items].join()}],function(){${lets}return(${result})})`;
  const call = perItem === 0 ? reuse : `${perItem > 1 ? "F2" : ""}(function(${items.join()}){return ${reuse}})`;
  const whole = `((${[...names, ...passed].join()})=>${call})(${[...names, ...outside.map(textOf)].join()})`;
  const over = (one: Node, text: string): Splice => ({ unit, start: startOf(one), end: endOf(one), text });
  // If another fix deferred a `let` value that is an input here, its name would mean something else.
  const named = site.variables.flatMap(({ init }) =>
    init && !inside.some((one) => contains(one.init!, init))
      ? [{ unit, start: startOf(init), end: startOf(init), text: "" }]
      : [],
  );
  return [
    ...named,
    over(node, whole),
    ...feeder.map((one) => over(one, "function(item){return item}")),
    ...inside.map(({ init }) => over(init!, "undefined")),
  ];
}

/** Several sites can share results only if their inputs are just their arguments. */
function reusing(sites: CallSite[], inputs: Inputs, start: (scope: Scope) => Treating & { reuse: Reuse }): Treatment {
  return {
    splices: (helper) =>
      isDirect(sites[0]!, inputs) ? redirected(sites, helper) : enclosed(sites[0]!, inputs, helper),
    start(scope) {
      const { reuse, ...treating } = start(scope);
      const direct = redirector(
        sites,
        sites.map(() => (args, original) => reuse(args, () => original(args))),
      );
      return { ...treating, helper: { ...direct, reuse, inside: insideOfMaybe } };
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
    splices: (helper) => redirected([site], helper),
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
