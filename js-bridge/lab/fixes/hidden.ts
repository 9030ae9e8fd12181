/** The treatment that builds an element's children only while it is displayed. */
import type { CallSite } from "../../rewrite/code/call-sites.ts";
import { Edits } from "../../rewrite/edits.ts";
import { splicesOf, type Treatment } from "../run/treatment.ts";
import type { Facts, Parent } from "../run/virtual-dom.ts";
import { redirector, type Replacement } from "./callees.ts";

export function classesOf({ d: facts }: Parent): string | undefined {
  return (facts["className"] ?? (facts["a3"] as Facts | undefined)?.["class"]) as string | undefined;
}

/** By its own attributes, whatever its classes do. */
export function isPlainlyHidden({ d: facts }: Parent): boolean {
  const [styles, attributes] = [facts["a1"], facts["a3"]] as (Facts | undefined)[];
  return facts["hidden"] === true || attributes?.["hidden"] !== undefined || styles?.["display"] === "none";
}

/** `site` makes the element from attributes and children. `hiding` are the values of `class` that hide it. */
export function omittingHidden(site: CallSite, hiding: string[]): Treatment {
  const empties = (element: Parent): boolean => isPlainlyHidden(element) || hiding.includes(classesOf(element)!);
  return {
    intends: { empties },
    splices(helper) {
      const edits = new Edits();
      edits.wrap(site.head, `${helper}.callee(0,`, ")");
      edits.wrap(site.args.at(-1)!, "function(){return(", ")}");
      return splicesOf(site.unit, edits);
    },
    start(scope) {
      const made: Replacement = (args, original) => {
        const [given, children] = [args.slice(0, -1), args.at(-1) as () => unknown];
        const empty = original([...given, scope["_List_Nil"]]) as Parent;
        return empties(empty) ? empty : original([...given, children()]);
      };
      return { helper: redirector([site], [made]) };
    },
  };
}
