/** Messages that left the model as it was. Their results were kept, so none is run again. */
import type { Idle } from "../../protocol/evidence.ts";
import type { ElmObject } from "../../agent/hooks/elm.ts";
import type { Step } from "../../agent/steps/kept-steps.ts";
import type { Linker } from "../run/linker.ts";
import { areEqual } from "../../agent/hooks/values.ts";
import { effectsIn } from "../compare/effects.ts";
import { MODEL_BUDGET } from "../fixes/draws.ts";
import { asCallee } from "../fixes/treatments.ts";
import { senderOf } from "./senders.ts";
import { NO_RECIPE, type TracedSteps } from "./traced-steps.ts";

export function* gatherIdle(traced: TracedSteps, messages: Step[], linker: Linker, idle: Idle[]): Generator<void> {
  const results: ElmObject[] = [];
  for (const step of messages) {
    if (step.kind === "update" && areEqual(step.model, (step.result as ElmObject)["a"], MODEL_BUDGET))
      results.push(step.result as ElmObject);
    yield;
  }
  const runs = traced.runs.filter(
    ({ step }) => step.kind === "draw" && step.previous && areEqual(step.previous.model, step.model, MODEL_BUDGET),
  );
  const message = messages[0]?.message;
  if (message === undefined || results.length === 0 || runs.length === 0) return;
  const holder = senderOf(linker, messages[0]!) ?? message;
  const recipe = { ...NO_RECIPE, edit: "skip-draws" as const, holder, callee: asCallee(message) };
  const candidate = traced.candidate(holder, recipe, runs, { removes: "draw" });
  // It is timed only where it acts. The rule scales that by how often it would.
  const calls = traced.setting.candidates[candidate.key]!;
  calls.steps = calls.steps.filter(({ step }) => runs.some((run) => run.step === step));
  idle.push({
    candidate,
    total: messages.length,
    unchanged: results.length,
    commanding: results.filter((result) => effectsIn(result["b"]).length > 0).length,
  });
}
