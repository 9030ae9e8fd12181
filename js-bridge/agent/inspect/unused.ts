/** Costly values that a branch may not need. Deferring one, and running the steps, shows whether it did. */
import type { Unused } from "../../protocol/evidence.ts";
import { elmNameOf, isTemporary } from "../../rewrite/code/bindings.ts";
import { fullNameOf } from "../../rewrite/code/calls.ts";
import { Deferrals } from "../../rewrite/code/deferral.ts";
import type { Node } from "../../rewrite/syntax.ts";
import { type Copy, Rerun } from "../rerun/copy.ts";
import type { Slice } from "../rerun/pace.ts";
import { deferring } from "../treat/defer.ts";
import type { Scene } from "./scene.ts";

const LEAST_SHARE = 0.04;
const MAX_TRIED = 5;

export async function gatherUnused(scene: Scene, copy: Copy, slice: Slice, unused: Unused[]): Promise<void> {
  const deferrals = new Deferrals(scene.setting.file);
  const tried = new Set<Node>();
  for (const site of scene.costly) {
    const calls = scene.callsOf(site);
    const value = await slice(() =>
      scene.shareOf(calls) >= LEAST_SHARE ? deferrals.around(site.unit, site.node) : undefined,
    );
    if (!value || tried.has(value.node) || tried.size === MAX_TRIED) continue;
    tried.add(value.node);

    const counts = { made: 0, used: 0 };
    const version = await slice(() => copy.treated(deferring(deferrals, site.unit, value, counts)));
    const runs = scene.runsOf([site]);
    // One run that uses it mostly is enough to let it go.
    for (const { step } of runs)
      if (counts.used <= counts.made / 2) await slice(() => new Rerun(version, step).check());
    if (counts.made === 0) continue;

    const moved = "variable" in value && !isTemporary(value.variable) ? [elmNameOf(value.variable)] : [];
    const consumer = "call" in value ? (fullNameOf(value.call.head) ?? "") : "";
    const subject = scene.subject(
      scene.dominantCallee(site).callee,
      scene.recipeFor(site, { edit: "defer", moved, inputs: consumer ? [consumer] : [] }),
      runs,
      { treatment: deferring(deferrals, site.unit, value), removes: calls },
      scene.shareOf(calls) * (1 - counts.used / counts.made),
    );
    unused.push({ subject, ...counts, consumer });
  }
}
