/** Sets many steps against one that does the work of them all: one draw for a frame, or one Msg with a list. */
import { apply2, applyAll, curry, type ElmObject } from "../../agent/hooks/elm.ts";
import type { Step } from "../../agent/steps/kept-steps.ts";
import type { AnyFunction, ElmFunction, Scope } from "../../protocol/hooks.ts";
import { effectsIn } from "../compare/effects.ts";
import { Rerun, type Treated } from "../run/copy.ts";
import type { Contender, Match } from "../run/pairs.ts";

type Draw = Extract<Step, { kind: "draw" }>;
type Update = Extract<Step, { kind: "update" }>;

/** The steps are all draws or all updates, in their order. */
export function matchOfBurst(version: Treated, steps: Step[]): Match {
  const [control, treated] =
    steps[0]!.kind === "draw" ? oneDraw(version, steps as Draw[]) : oneMessage(version, steps as Update[]);
  return { step: steps.at(-1)!.serial, control, treated };
}

/** The last draw as it was, and as it would be after none of the others. */
function oneDraw(version: Treated, draws: Draw[]): [Contender, Contender] {
  const after = ({ previous }: Draw): Contender => {
    const rerun = new Rerun(version, { ...draws.at(-1)!, previous });
    rerun.prime();
    rerun.check();
    return { rerun, run: () => rerun.run() };
  };
  return [after(draws.at(-1)!), after(draws[0]!)];
}

/** Each is what Elm's `sendToApp` does: for every Msg, or once after all their updates. */
function oneMessage({ scope, partsOf }: Treated, updates: Update[]): [Contender, Contender] {
  const { update, subscriptions } = partsOf(updates[0]!.path);
  const resultOf = ({ msg, model }: Update): ElmObject => apply2(update, msg, model) as ElmObject;
  const effects = updates.map(resultOf).flatMap(({ a, b }) => [...effectsIn(b), ...effectsIn(subscriptions!(a))]);
  const dispatch = inertEffects(
    scope,
    effects.map(({ home }) => home as string),
  );
  const finish = (model: unknown, commands: unknown): void => dispatch(commands, subscriptions!(model));
  const each = (): void => updates.map(resultOf).forEach(({ a, b }) => finish(a, b));
  const once = (): void => {
    const results = updates.map(resultOf);
    const commands = applyAll(scope["_List_fromArray"] as ElmFunction, [results.map(({ b }) => b)]);
    finish(results.at(-1)!["a"], (scope["_Platform_batch"] as AnyFunction)(commands));
  };
  return [
    { rerun: { diffCost: 0 }, run: each },
    { rerun: { diffCost: 0 }, run: once },
  ];
}

/** Hands effects to the copy's ports and effect managers, in Elm's own way, after making each of those do nothing. A copy has its ports, but none of the managers that are `used`. */
function inertEffects(scope: Scope, used: string[]): (commands: unknown, subscriptions: unknown) => void {
  const kernel = (name: string): AnyFunction => scope[name] as AnyFunction;
  const done = kernel("_Scheduler_succeed")(0);
  const [ignore, keep] = [curry(4, () => done), curry(2, (_, effect) => effect)];
  const [homes, running] = [scope["_Platform_effectManagers"] as Scope, {}];
  for (const home of new Set([...Object.keys(homes), ...used]))
    homes[home] = kernel("_Platform_createManager")(done, ignore, 0, keep, keep);
  kernel("_Platform_setupEffects")(running, () => undefined);
  return (commands, subscriptions) => void kernel("_Platform_dispatchEffects")(running, commands, subscriptions);
}
