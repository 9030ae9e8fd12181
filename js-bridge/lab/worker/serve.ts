/** The lab's side in its worker. */
import { quietly } from "../../agent/evaluate.ts";
import { sourceOf } from "../../agent/hooks/elm.ts";
import { connect } from "../../base/calls.ts";
import { measureClock, yieldToPage } from "../../base/clock.ts";
import type { ElmFile } from "../../protocol/hooks.ts";
import { Inspection, type Surroundings } from "../inspect/inspection.ts";
import { inSlices, type Slice } from "../run/pace.ts";
import type { OfPage, OfWorker } from "./contract.ts";
import { Follower } from "./follower.ts";

export function serveLab(port: Parameters<typeof connect>[0], cutOf: Promise<Surroundings["cutOf"]>): void {
  const clock = measureClock();
  let [file, follower, inspection]: [ElmFile?, Follower?, Inspection?] = [];
  let begun = 0;

  const mine: OfWorker = {
    async load({ manifest, letters, ...packed }, head) {
      const whole = (file = { manifest, letters, source: await sourceOf(packed) });
      follower = quietly(() => new Follower(whole, head));
    },
    addSites: (sites) => void file!.manifest.sites.push(...sites),
    addEntries: (entries) => follower!.take(entries),
    async begin(job, sketches, turns, hasPage) {
      const own = ++begun;
      const slice: Slice = async (work) => {
        await yieldToPage();
        if (own !== begun) throw new Error("The inspection has ended.");
        return quietly(work);
      };
      const { copies, nameOf } = follower!;
      const [page, onProgress] = [hasPage ? theirs : undefined, (share: number): void => void theirs.progress(share)];
      const steps = await inSlices(slice, follower!.reach(sketches, turns, onProgress));
      inspection = await Inspection.of(job, {
        copies,
        nameOf,
        steps,
        slice,
        clock,
        cutOf: await cutOf,
        page,
        onProgress,
      });
    },
    gather: () => inspection!.gather(),
    check: (members, steps) => inspection!.check(members, steps),
    time: (members, steps) => inspection!.time(members, steps),
    conclude: () => inspection!.conclude(),
    end() {
      begun++;
      inspection = undefined;
    },
  };
  const { theirs } = connect<OfPage>(port, { ...mine });
}
