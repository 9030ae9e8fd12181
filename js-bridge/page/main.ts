/** What the script tag runs. Nothing that goes wrong here may reach the page. */
import { createInertApi } from "../host/api.ts";
import { createApi } from "./api.ts";
import { acceptInstrumented } from "../agent/hooks/ahead-of-time.ts";
import { readOptions } from "../host/options.ts";
import { Badge } from "./overlay/badge.ts";
import { Root } from "./overlay/root.ts";
import { describe, Problem } from "../base/problem.ts";
import { Profiler } from "./profiler.ts";
import { loadSettings } from "./settings.ts";
import type { ElmImpact } from "../protocol/types.ts";
import { PURPOSE, serve } from "./own-workers.ts";
import { startViewer } from "./viewer.ts";
import type { Agent } from "../agent/agent.ts";
import { catchElm } from "./catch-elm.ts";
import { findHost, HOST, startFrame } from "./frame.ts";
import { IN_WORKER, startWorker } from "./worker.ts";
import { now, timeOrigin } from "../base/clock.ts";
import { joined, toBase64 } from "../base/bytes.ts";
import { SETTLED, SNAPSHOT, type Snapshot, TAPE_NOW, WHOLE_TAPE } from "../protocol/hooks.ts";

/** From a bundler's plugin, in place of the tag's attributes. The build declares it. */
declare const givenData: DOMStringMap | undefined;

function catchInWorker(agent: Agent): void {
  const complain = ({ message }: Problem): void => void agent.problems.add(message);
  catchElm(agent, readOptions(givenData ?? {}, console.warn), { isOff: () => false, complain });
}

function start(): ElmImpact {
  if (IN_WORKER && givenData?.[PURPOSE]) serve(givenData[PURPOSE]);
  if (IN_WORKER) return startWorker(catchInWorker);
  const complaints: string[] = [];
  const options = readOptions(givenData ?? document.currentScript?.dataset ?? {}, (message) =>
    complaints.push(message),
  );
  const host = options.standalone ? undefined : findHost();
  if (host) return startFrame(host, options);
  const settings = loadSettings();
  const root = new Root();
  if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", () => root.attach());
  else root.attach();

  if (options.standalone) settings.off = false;
  if (settings.off) {
    // Always visible: it holds the only way to turn the profiler on again.
    new Badge(root, settings, true, { toggle: () => undefined, turnedOff: () => undefined });
    return createInertApi("elm-impact is turned off. Turn it on with its badge, and reload.");
  }
  const profiler = new Profiler(root, settings, options);
  for (const complaint of complaints) {
    console.warn(`elm-impact: ${complaint}`);
    profiler.session.warn(complaint);
  }
  if (options.standalone) startViewer(profiler);
  else if (options.open) profiler.setOpen(true);
  const api = createApi(profiler);
  acceptInstrumented(api, profiler.session.runtime, (problem) => profiler.complain(problem));
  if (options.standalone) return api;
  const { session } = profiler;
  const snapshot = (): Snapshot => {
    const start = now();
    const slices = session.slicesNow();
    const base64 = session.recorder.own(() => toBase64(joined([...slices])));
    return { timeOrigin, name: session.agent.name, hasElm: session.hasElm, base64, costMs: now() - start };
  };
  return Object.defineProperties(api, {
    [HOST]: { value: profiler.frameHost() },
    [SNAPSHOT]: { value: snapshot },
    [SETTLED]: { value: () => session.realms.settled() },
    [TAPE_NOW]: { value: () => session.realms.tapesAtHand() },
    [WHOLE_TAPE]: { value: () => session.realms.tapes() },
  });
}

const page = globalThis as { ElmImpact?: ElmImpact };
try {
  // A second tag does nothing.
  page.ElmImpact ??= start();
} catch (error) {
  const reason =
    error instanceof Problem
      ? error.message
      : `it could not start (${describe(error)}). It needs a page in a current Chrome, Edge, Firefox or Safari.`;
  console.warn(`elm-impact: ${reason}`);
  page.ElmImpact = createInertApi(`elm-impact: ${reason}`);
}
