/** In a worker, the script only records, and only if the worker's page is being profiled. */
import { Agent } from "../agent/agent.ts";
import { acceptInstrumented } from "../agent/hooks/ahead-of-time.ts";
import { ownChannel, reportToPage } from "../agent/realms/workers.ts";
import { createInertApi, markingApi } from "../host/api.ts";
import { DEFAULT_TAPE_MB } from "../host/options.ts";
import type { ElmImpact } from "../protocol/types.ts";

export const IN_WORKER = "WorkerGlobalScope" in globalThis;

/** `intercept` catches Elm code that has not been instrumented ahead of time. */
export function startWorker(intercept?: (agent: Agent) => void): ElmImpact {
  const inert = createInertApi("In a worker, elm-impact only records. Ask the page's ElmImpact.");
  if (!ownChannel()) return inert;
  // A worker's steps are never run again.
  const agent = new Agent({ keptBytes: 0, tapeBytes: DEFAULT_TAPE_MB * 2 ** 20 });
  reportToPage(agent);
  intercept?.(agent);
  const api = { ...inert, ...markingApi(agent) };
  acceptInstrumented(api, agent.runtime, ({ message }) => agent.problems.add(message));
  return api;
}
