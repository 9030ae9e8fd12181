import type { Unit } from "../../rewrite/code/compiled-file.ts";
import type { Deferrable, Deferrals, Deferrer } from "../../rewrite/code/deferral.ts";
import type { Treatment } from "../rerun/treatment.ts";

/** Works a value out only if it is used. `counts` are of how often it was asked for, and how often used. */
export function deferring(
  deferrals: Deferrals,
  unit: Unit,
  subject: Deferrable,
  counts = { made: 0, used: 0 },
): Treatment {
  const helper: Deferrer = {
    later(make, isSubject) {
      let made: { value: unknown } | undefined;
      if (isSubject) counts.made++;
      return () => {
        if (!made && isSubject) counts.used++;
        return (made ??= { value: make() }).value;
      };
    },
  };
  return { texts: (name) => new Map([[unit, deferrals.text(unit, subject, name)]]), start: () => ({ helper }) };
}
