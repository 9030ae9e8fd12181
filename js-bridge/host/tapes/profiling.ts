/** Plays a tape on a build with probes, for a profile and its findings. */
import type { Agent } from "../../agent/agent.ts";
import type { Bytes } from "../../base/bytes.ts";
import { now } from "../../base/clock.ts";
import { loaderOf } from "../../lab/tape/builds.ts";
import type { Cues, InputEntry } from "../../lab/tape/cues.ts";
import { type Build, NO_LOSS, Player } from "../../lab/tape/player.ts";
import type { ElmFile } from "../../protocol/hooks.ts";
import type { ProbeSite } from "../../protocol/manifest.ts";
import type { Growths } from "../../protocol/results.ts";
import { EventKind, NameKind, TaskKind } from "../../protocol/ring.ts";
import { Edits } from "../../rewrite/edits.ts";
import { rewrite } from "../../rewrite/index.ts";
import { readPiecemeal } from "../../rewrite/piecemeal.ts";
import { exportsProgram, findElmScopes } from "../../rewrite/scope.ts";
import { endOf, startOf } from "../../rewrite/syntax.ts";
import { readOptions } from "../options.ts";
import { Session } from "../session.ts";
import { buildsOf, type Compiled, matchRuns } from "./playing.ts";

const PLAYED =
  "This profile was made by playing a tape without a browser. It has no layout or painting, and changing the DOM takes less time than in a page. Nothing is waited for, so a timer or a reply is an action of its own, but for the replies of the start-up.";

/** With no display, the tasks that a page's events and frames would be are opened here. */
function asTasks({ recorder, runtime }: Agent): NonNullable<Build["around"]> {
  let gesture = { atMs: NaN, ready: 0 };
  const inTask = (kind: TaskKind, source: number, ready: number, run: () => void): void => {
    recorder.begin(kind, source, 0, ready);
    run();
    recorder.end();
    recorder.endFrame();
  };
  return (entry: InputEntry, player, run) => {
    const { waits } = player;
    let hasDrawn = false as boolean;
    const listener = {
      beforeTaskEnd: () => {
        hasDrawn = recorder.hasDrawn && !recorder.inFrame;
        // Elm asks for one more frame than it needs. With no waits between them, those would look like an animation.
        if (hasDrawn || (waits.wantsFrame && player.hasSentMessage)) recorder.event(EventKind.FrameRequest, 0);
      },
    };
    recorder.listeners.push(listener);
    if (entry.type === "frame") inTask(TaskKind.Frame, 0, now(), run);
    // As part of its cause's action, it would seem to have been waited for as long as the inputs between took.
    else if (entry.type === "timer" && !entry.repeats && entry.delay > 0) inTask(TaskKind.Sleep, 0, now(), run);
    else if (entry.type === "reply" && gesture.ready > 0) inTask(TaskKind.Http, 0, now(), run);
    else if (entry.type !== "event") run();
    else {
      if (entry.ms !== gesture.atMs && entry.event !== "input") gesture = { atMs: entry.ms, ready: now() };
      const type = recorder.names.id(NameKind.Label, runtime.vocabulary.eventType(entry.event));
      runtime.startUp.noteEvent(entry.event);
      inTask(TaskKind.Input, type, entry.ms === gesture.atMs ? gesture.ready : now(), run);
    }
    recorder.listeners.splice(recorder.listeners.indexOf(listener), 1);
    // What is drawn at once is shown by a frame that Elm does not ask for.
    if (hasDrawn) inTask(TaskKind.Frame, 0, now(), () => undefined);
  };
}

function probedBuild(agent: Agent, script: string, locate: (sites: ProbeSite[]) => void): Build {
  const reuse = readPiecemeal(script, {});
  const [scope, edits] = [reuse?.scope ?? findElmScopes(script)[0]!, new Edits()];
  const manifest = rewrite(script, scope, edits, { reuse });
  locate(manifest.sites);
  const file: ElmFile = { manifest, source: script, isPlayed: true };
  const load = loaderOf(edits.apply(script, startOf(scope.first), endOf(scope.last)));
  return {
    has: (module) => exportsProgram(scope.exports, module.split(".")),
    hooks: agent.runtime.attach(file),
    load(globals, hooks) {
      // A copy that runs `init` again reads the URL.
      file.surroundings ??= () => ({ document: { location: globals["location"] } });
      load(globals, hooks);
    },
    // The profile has the names.
    nameOf: () => "Msg",
    around: asTasks(agent),
    crashed: (error) => agent.runtime.crashes.noteError(error),
  };
}

/** `locate` gives functions their files and lines. A build that loses its way has the profile of what it played. */
export async function profileTape(
  runs: Cues[],
  compiled: Compiled,
  locate: (sites: ProbeSite[]) => void,
  growths: Growths = { all: [] },
): Promise<Bytes> {
  const options = readOptions({ tapeMb: "0", memoryMb: "256" }, () => undefined);
  const session = new Session(options, { changed: () => undefined, failed: () => undefined });
  const { agent } = session;
  await session.ready;
  const builds = buildsOf(compiled, (script) => probedBuild(agent, script, locate));
  for (const {
    run,
    builds: [build],
  } of matchRuns(runs, [{ name: compiled.name, builds }]).matched) {
    const player = new Player(build!, run);
    // A request is named by its route, from the page's own origin.
    Object.defineProperty(globalThis, "location", { get: () => new URL(player.page.href), configurable: true });
    while (player.loss === NO_LOSS && player.next()) if (agent.isUrgent) await session.access();
  }
  session.warn(PLAYED);
  const { module, engine } = await session.access();
  module.setGrowths(engine, growths);
  // Why a point could not be inspected is saved with the profile.
  await session.findings.make({}).catch(() => undefined);
  return session.export("elm-impact");
}
