/** Counts, in one visit that is run again, who calls whom and what becomes of each view function's nodes. */
import type { Census } from "../../protocol/results.ts";
import { type Copy, Rerun } from "../run/copy.ts";
import type { Step } from "../../agent/steps/kept-steps.ts";
import type { Slice } from "../run/pace.ts";
import type { VirtualNode } from "../run/virtual-dom.ts";
import { countingVersion } from "./counter.ts";
import { viewWorkOf } from "./view-work.ts";

/** `functions` are those that ran in the `steps`, of which the latest of each kind is taken. */
export async function takeCensus(
  point: string,
  copy: Copy,
  steps: Step[],
  functions: string[],
  slice: Slice,
): Promise<Census> {
  const { file } = copy.linker;
  const wanted = new Set(functions);
  const units = new Set(
    file.manifest.sites.filter(({ name }) => wanted.has(name)).map(({ start }) => file.unitAt(start)),
  );
  const { version, counter } = await countingVersion(copy, units, slice);
  const makers = { get: (node: VirtualNode) => counter.signatures.of(node)[0] };

  const census: Census = { point, nodes: 0, calls: [], views: [], costs: [] };
  for (const step of new Map(steps.map((one) => [one.kind, one])).values()) {
    const rerun = new Rerun(version, step);
    counter.counting = false;
    await slice(() => rerun.prime());
    counter.counting = true;
    const output = await slice(() => rerun.run());
    if (step.kind === "draw" && !file.manifest.diffsInPatch)
      Object.assign(census, await slice(() => viewWorkOf(rerun.before, output as VirtualNode, rerun.patches, makers)));
  }
  return { ...census, calls: counter.calls() };
}
