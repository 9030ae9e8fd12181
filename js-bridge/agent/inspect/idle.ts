/** Messages that left the model as it was. Their results were kept, so none is run again. */
import type { Idle } from "../../protocol/evidence.ts";
import { parseElmName } from "../../rewrite/elm-names.ts";
import type { ElmObject } from "../hooks/elm.ts";
import type { Step } from "../rerun/kept-steps.ts";
import type { Linker } from "../rerun/linker.ts";
import { areEqual, type Cons, itemsOf } from "../rerun/values.ts";
import { droppingDraws, MODEL_BUDGET } from "../treat/draws.ts";
import { NO_RECIPE, type Scene } from "./scene.ts";

const Bag = { Leaf: 1, Batch: 2 } as const;

/** A `Cmd` is one command, a batch of them in `m`, or a mapped one in `o`. */
function hasCommand(bag: ElmObject): boolean {
  if (bag["$"] === Bag.Leaf) return true;
  return (bag["$"] === Bag.Batch ? itemsOf(bag["m"] as Cons) : [bag["o"]]).some((inner) =>
    hasCommand(inner as ElmObject),
  );
}

/** The definition that uses the Msg's innermost constructor. A `case` on it does not count, since it compares tags. */
function senderOf(linker: Linker, message: string): string | undefined {
  const constructors = message.split(".").at(-1)!.split("|");
  const senders = [...linker.file.ownDefinitions()]
    .filter(([name]) => constructors.includes(name.split(".").at(-1)!))
    .flatMap(([, unit]) => linker.usersOf(unit.declares[0]!).filter((user) => user !== unit))
    .flatMap(({ declares }) => parseElmName(declares[0] ?? "") ?? [])
    .map(({ module, name }) => `${module}.${name}`);
  return senders.find((name) => /subscriptions/i.test(name)) ?? senders[0];
}

export function* gatherIdle(
  scene: Scene,
  messages: Step[],
  linker: Linker,
  nameOf: (msg: unknown) => string,
  idle: Idle[],
): Generator<void> {
  const results: ElmObject[] = [];
  for (const step of messages) {
    if (step.kind === "update" && areEqual(step.model, (step.result as ElmObject)["a"], MODEL_BUDGET))
      results.push(step.result as ElmObject);
    yield;
  }
  const runs = scene.runs.filter(
    ({ step }) => step.kind === "draw" && step.previous && areEqual(step.previous.model, step.model, MODEL_BUDGET),
  );
  const message = messages[0]?.message;
  if (message === undefined || results.length === 0 || runs.length === 0) return;
  const holder = senderOf(linker, message) ?? message;
  const treatment = droppingDraws((msg) => nameOf(msg) === message);
  const subject = scene.subject(holder, { ...NO_RECIPE, holder, callee: message.replaceAll("|", "-") }, runs, {
    treatment,
    removes: "draw",
  });
  // It is timed only where it acts. The rule scales that by how often it would.
  const lead = scene.setting.leads[subject.key]!;
  lead.steps = lead.steps.filter(({ step }) => runs.some((run) => run.step === step));
  idle.push({
    subject,
    total: messages.length,
    unchanged: results.length,
    commanding: results.filter((result) => hasCommand(result["b"] as ElmObject)).length,
  });
}
