/** Messages that left the model as it was. Their results were kept, so none is run again. */
import type { Idle } from "../../protocol/evidence.ts";
import { parseElmName } from "../../rewrite/elm-names.ts";
import type { ElmObject } from "../../agent/hooks/elm.ts";
import type { Step } from "../../agent/steps/kept-steps.ts";
import type { Linker } from "../run/linker.ts";
import { areEqual } from "../../agent/hooks/values.ts";
import { effectsIn } from "../compare/effects.ts";
import { MODEL_BUDGET } from "../fixes/draws.ts";
import { asCallee } from "../fixes/treatments.ts";
import { reachOf } from "./reach.ts";
import { NO_RECIPE, type TracedSteps } from "./traced-steps.ts";

/** The definition that uses the Msg's innermost constructor. A `case` on it does not count, since it compares tags. */
export function senderOf(linker: Linker, { message, path }: Pick<Step, "message" | "path">): string | undefined {
  // Another program of the file may have a Msg of the same name.
  const inProgram = reachOf(linker.file, linker.file.ownDefinitions().get(`${path}.main`)?.text ?? "");
  const constructors = message.split(".").at(-1)!.split("|");
  const senders = [...linker.file.ownDefinitions()]
    .filter(([name, unit]) => inProgram.has(unit) && constructors.includes(name.split(".").at(-1)!))
    .flatMap(([, unit]) => linker.usersOf(unit.declares[0]!).filter((user) => user !== unit))
    .flatMap(({ declares }) => parseElmName(declares[0] ?? "") ?? [])
    .map(({ module, name }) => `${module}.${name}`);
  return senders.find((name) => /subscriptions/i.test(name)) ?? senders[0];
}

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
