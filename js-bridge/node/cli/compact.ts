/** `report --compact`: the first few of each list in a report, which the engine has ranked. */
import type { Report } from "../../protocol/types.ts";

const MAX_ACTIONS = 5;
const MAX_OF_EACH = 3;
const MAX_FUNCTIONS = 10;

export function compactReport({
  crashes,
  actions,
  findings,
  verifications,
  lazy,
  functions,
  warnings,
}: Report): object {
  const sourceOf = (wanted: unknown): string | undefined =>
    functions.find(({ name, label = name }) => label === wanted)?.source;
  return {
    crashes,
    actions: actions.slice(0, MAX_ACTIONS).map((action) => ({ ...action, source: sourceOf(action.function) })),
    findings: findings.slice(0, MAX_OF_EACH),
    verifications,
    lazy: lazy.filter(({ misses }) => misses > 0).slice(0, MAX_OF_EACH),
    functions: functions.slice(0, MAX_FUNCTIONS).map((one) => ({ ...one, sites: undefined })),
    warnings,
  };
}
