/** Puts treatments into the running app, and takes them out again. */
import type { Scope } from "../../protocol/hooks.ts";
import { Unit } from "../../rewrite/code/compiled-file.ts";
import { probeDefinition } from "../../rewrite/index.ts";
import { PROBE_BINDINGS } from "../../rewrite/probe-text.ts";
import { briefTest } from "../../rewrite/workload.ts";
import { apply2, curry } from "../../agent/hooks/elm.ts";
import type { RunningFile } from "../../agent/hooks/index.ts";
import type { Parts } from "../../agent/hooks/swap.ts";
import type { Linker } from "./linker.ts";
import { textsWith, together, type Treating, type Treatment } from "./treatment.ts";

/**
 * The definitions that the treatments touch, and those that use them, are evaluated again beside the app's own, with
 * probes. Nothing of the app's is changed: its programs are only handed another `update` and `view`.
 */
export function treatedParts(running: RunningFile, linker: Linker, treatments: Treatment[]): (path: string) => Parts {
  const scope = running.scope();
  const texts = textsWith(...treatments.map(({ splices }, i) => splices(`$$fix${i}`)));
  const given: Scope = {};
  const treatings = treatments.map((treatment, i) => {
    const treating = treatment.start(scope);
    given[`$$fix${i}`] = treating.helper;
    return treating;
  });

  // In reverse, so that each unit is left with its first site, which is the definition's own.
  const probed = new Map(
    running.file.manifest.sites.toReversed().map((site) => [linker.file.unitAt(site.start), site]),
  );
  for (const [i, unit] of linker.affectedBy(texts.keys()).entries()) {
    if (!probed.has(unit) || !unit.text.startsWith("var $")) continue;
    // If the definition that it stands in for is brief, so is all that it calls.
    const isBrief = briefTest(() => (probed.get(unit)!.brief ? { nodes: 0, calls: [] } : undefined));
    const { text, sites } = probeDefinition(new Unit(texts.get(unit) ?? unit.text, 0), isBrief);
    given[`$$hooks${i}`] = running.hooksFor(sites);
    // A block gives this definition's probes their own numbers.
    texts.set(unit, `{const $$=$$hooks${i},${PROBE_BINDINGS};${text}\n}`);
  }
  const version = linker.link(scope, { texts, given });
  const treating = together(treatings);
  return (path) => withSteps(treating.wrap(version.partsOf(path)), treating);
}

function withSteps({ update, view }: Parts, { beginStep }: Treating): Parts {
  const beginner = (): (() => void) => {
    let memory: unknown;
    return () => void (memory = beginStep?.(memory));
  };
  const [beginUpdate, beginDraw] = [beginner(), beginner()];
  return {
    update: curry(2, (msg, model) => (beginUpdate(), apply2(update, msg, model))),
    ...(view && { view: (model: unknown) => (beginDraw(), view(model)) }),
  };
}
