/** Costly top-level constants that the first screen does not use. */
import type { Step } from "../../agent/steps/kept-steps.ts";
import type { Eager } from "../../protocol/evidence.ts";
import { Edits } from "../../rewrite/edits.ts";
import { findAll, nameOf } from "../../rewrite/syntax.ts";
import { type Copy, Rerun } from "../run/copy.ts";
import type { Slice } from "../run/pace.ts";
import { splicesOf, type Treatment } from "../run/treatment.ts";
import { NO_RECIPE } from "./traced-steps.ts";

/** Their keys must differ from those of the candidates that were traced. */
const FIRST_KEY = 1_000_000;

/** Another constant that is made from it counts as a use, since that is worked out at start-up too. */
async function isUsed(copy: Copy, identifier: string, steps: Step[], slice: Slice): Promise<boolean> {
  let uses = 0;
  const noting: Treatment = {
    splices: (helper) =>
      copy.linker
        .usersOf(identifier)
        .filter(({ declares }) => !declares.includes(identifier))
        .flatMap((unit) => {
          const edits = new Edits();
          for (const use of findAll(unit.root, (node) => nameOf(node) === identifier))
            edits.wrap(use, `(${helper}.note(),`, ")");
          return splicesOf(unit, edits);
        }),
    start: () => ({ helper: { note: () => uses++ } }),
  };
  const version = await slice(() => copy.treated(noting));
  for (const step of steps) if (uses === 0) await slice(() => new Rerun(version, step).behaviour());
  return uses > 0;
}

export async function gatherEager(copy: Copy, constants: string[], steps: Step[], slice: Slice): Promise<Eager[]> {
  const own = copy.linker.file.ownDefinitions();
  const eager: Eager[] = [];
  for (const name of constants.filter((one) => own.has(one))) {
    if (await isUsed(copy, own.get(name)!.declares[0]!, steps, slice)) continue;
    const recipe = { ...NO_RECIPE, holder: name, callee: "constant" };
    const unproven = { step: 0, steps: steps.length, share: 0, within: [], treatable: false, hazard: "none" as const };
    eager.push({
      candidate: { key: FIRST_KEY + eager.length, function: name, recipe, isIndirect: false, ...unproven },
    });
  }
  return eager;
}
