/** Where in the code a Msg comes from. */
import type { Step } from "../../agent/steps/kept-steps.ts";
import type { Recipe } from "../../protocol/results.ts";
import { mentionsOf } from "../../rewrite/code/call-sites.ts";
import type { Unit } from "../../rewrite/code/compiled-file.ts";
import { parseElmName } from "../../rewrite/elm-names.ts";
import { stoppersIn } from "../fixes/propagate.ts";
import type { Linker } from "../run/linker.ts";
import { reachOf } from "./reach.ts";
import { NO_RECIPE } from "./traced-steps.ts";

type Message = Pick<Step, "message" | "path">;

const constructorsOf = ({ message }: Message): string[] => message.split(".").at(-1)!.split("|");

/** The definitions that use the Msg's innermost constructor. A `case` on it does not count, since it compares tags. */
function sendersOf(linker: Linker, step: Message): [string, Unit][] {
  // Another program of the file may have a Msg of the same name.
  const inProgram = reachOf(linker.file, linker.file.ownDefinitions().get(`${step.path}.main`)?.text ?? "");
  return [...linker.file.ownDefinitions()]
    .filter(([name, unit]) => inProgram.has(unit) && constructorsOf(step).includes(name.split(".").at(-1)!))
    .flatMap(([, unit]) => linker.usersOf(unit.declares[0]!).filter((user) => user !== unit))
    .flatMap((user): [string, Unit][] => {
      const name = parseElmName(user.declares[0] ?? "");
      return name ? [[`${name.module}.${name.name}`, user]] : [];
    });
}

export function senderOf(linker: Linker, step: Message): string | undefined {
  const names = sendersOf(linker, step).map(([name]) => name);
  return names.find((name) => /subscriptions/i.test(name)) ?? names[0];
}

/** Nothing if several handlers make the Msg and stop their events, since the recording does not tell them apart. */
export function stopperOf(linker: Linker, step: Message): Recipe | undefined {
  const recipes = sendersOf(linker, step).flatMap(([holder, unit]) =>
    stoppersIn(unit).flatMap(({ node, callee, ordinal }): Recipe[] => {
      const mentions = mentionsOf({ node, unit }, false);
      const makesIt = constructorsOf(step).some((name) => mentions.includes(name));
      return makesIt ? [{ ...NO_RECIPE, edit: "propagate", holder, callee, ordinal, mentions }] : [];
    }),
  );
  return recipes.length === 1 ? recipes[0] : undefined;
}
