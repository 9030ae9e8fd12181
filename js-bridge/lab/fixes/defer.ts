/** Treatments that work a value out only if it is used. */
import type { ElmFunction } from "../../protocol/hooks.ts";
import type { CallSite } from "../../rewrite/code/call-sites.ts";
import type { Unit } from "../../rewrite/code/compiled-file.ts";
import type { Deferrable, Deferrals, Deferrer } from "../../rewrite/code/deferral.ts";
import type { Handler } from "../../rewrite/code/handlers.ts";
import { Edits } from "../../rewrite/edits.ts";
import { nameOf } from "../../rewrite/syntax.ts";
import { splicesOf, type Treatment } from "../run/treatment.ts";
import type { Cons } from "../../agent/hooks/values.ts";
import { redirected, redirector, type Replacement } from "./callees.ts";

/** How often a value was asked for, and how often it was used. */
export interface Counts {
  made: number;
  used: number;
}

function deferrer(counts: Counts): Deferrer {
  return {
    later(make, isSubject) {
      let made: { value: unknown } | undefined;
      if (isSubject) counts.made++;
      return () => {
        if (!made && isSubject) counts.used++;
        return (made ??= { value: make() }).value;
      };
    },
    holding: (field, whole) => Object.defineProperty(whole, field, { get: whole[field] as () => unknown }),
  };
}

export function deferring(
  deferrals: Deferrals,
  unit: Unit,
  subject: Deferrable,
  counts = { made: 0, used: 0 },
): Treatment {
  return {
    splices: (name) => splicesOf(unit, deferrals.edits(unit, subject, name)),
    start: () => ({ helper: deferrer(counts) }),
  };
}

/** `map` is a `List.map`, whose items are made when they are read. Elm's own `List.drop` would read those that it drops. */
export function deferringItems(map: CallSite, drops: CallSite[], counts = { made: 0, used: 0 }): Treatment {
  const helper = deferrer(counts);
  const mapLater: Replacement = ([fn, list], original) => {
    const first = original([(item: unknown) => helper.later(() => (fn as ElmFunction)(item), true), list]) as Cons;
    for (let cell = first; cell.b; cell = cell.b) helper.holding("a", cell as unknown as Record<string, unknown>);
    return first;
  };
  const drop: Replacement = ([count, list]) => {
    let cell = list as Cons;
    for (let left = count as number; left > 0 && cell.b; left--) cell = cell.b;
    return cell;
  };
  return {
    splices: (name) => redirected([map, ...drops], name),
    start: () => ({ helper: redirector([map, ...drops], [mapLater, ...drops.map(() => drop)]) }),
  };
}

/** What goes into a handler is worked out when its event comes, and anew for each. */
export function deferringHandler(unit: Unit, handler: Handler, counts = { made: 0, used: 0 }): Treatment {
  const { node, head, args, isPartial, event } = handler;
  return {
    splices(helper) {
      const edits = new Edits();
      const [made, used] = [`${helper}.made(),`, `${helper}.used();`];
      const later = `(${made}A2(_Json_andThen,function(){${used}return _Json_succeed(`;
      const on = `${nameOf(head)!.replace(/[^$]+$/, "on")}("${event ?? ""}")`;
      if (isPartial) edits.wrap(node, `(${made}function($$event){${used}return(`, ")($$event)})");
      else edits.wrap(head, "(", `,${event ? on : "function(decoder){return decoder}"})`);
      if (!isPartial) edits.wrap(args[0]!, later, ")},_Json_succeed(0)))");
      return splicesOf(unit, edits);
    },
    start: () => ({ helper: { made: () => counts.made++, used: () => counts.used++ } }),
  };
}
