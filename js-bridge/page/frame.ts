/** In a frame whose page is being profiled, the tag only records. The page has the engine and the overlay. */
import { version } from "../../package.json";
import { Agent } from "../agent/agent.ts";
import { acceptInstrumented } from "../agent/hooks/ahead-of-time.ts";
import { watchWorkers, type WorkerHost } from "../agent/realms/workers.ts";
import { timeOrigin } from "../base/clock.ts";
import type { Problem } from "../base/problem.ts";
import { markingApi } from "../host/api.ts";
import type { Options } from "../host/options.ts";
import { Lab } from "../lab/lab.ts";
import type { ElmImpact } from "../protocol/types.ts";
import { catchElm } from "./catch-elm.ts";
import { startOwnWorker } from "./own-workers.ts";
import { Root } from "./overlay/root.ts";

/** The key of `ElmImpact` under which a page takes in its frames, if they have the same version. */
export const HOST = `$$host ${version}`;

export interface FrameHost {
  /** Returns what to do when the frame goes. */
  addFrame: (frame: Lab, timeOrigin: number) => () => void;
  workers: WorkerHost;
  onKey: (event: KeyboardEvent, agent: Agent) => void;
  complain: (problem: Problem) => void;
}

type HostingApi = ElmImpact & Record<string, FrameHost | undefined>;

/** The outermost page of this origin that takes frames in. */
export function findHost(): HostingApi | undefined {
  let found: HostingApi | undefined;
  for (let at: Window = window; at !== at.parent; at = at.parent) {
    try {
      const api = (at.parent as { ElmImpact?: HostingApi }).ElmImpact;
      if (api?.[HOST]) found = api;
    } catch {
      // It is of another origin.
    }
  }
  return found;
}

export function startFrame(page: HostingApi, options: Options): ElmImpact {
  const host = page[HOST]!;
  const agent = new Agent(options);
  const lab = new Lab(agent);
  let root: Root | undefined;
  lab.page = {
    stageParent: () => ((root ??= new Root()).attach(), root.shadow),
    startWorker: () => startOwnWorker("lab"),
  };
  const leave = host.addFrame(lab, timeOrigin);
  addEventListener("pagehide", (event) => event.persisted || leave());
  for (const type of ["keydown", "keyup"] as const) addEventListener(type, (event) => host.onKey(event, agent), true);
  watchWorkers(agent, host.workers);

  const attached = new Promise((resolve) => agent.runtime.attachListeners.push(resolve));
  // A failure to load has been told already.
  Promise.all([attached, page.ready])
    .then(() => agent.calibration.start())
    .catch(() => undefined);
  catchElm(agent, options, { isOff: () => false, complain: host.complain });
  const api = { ...page, ...markingApi(agent) };
  acceptInstrumented(api, agent.runtime, host.complain);
  return api;
}
