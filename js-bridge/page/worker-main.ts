/** The small script that `serve` puts in front of a worker's code. It has no engine and no rewriter. */
import type { ElmImpact } from "../protocol/types.ts";
import { IN_WORKER, startWorker } from "./worker.ts";

try {
  if (IN_WORKER) (globalThis as { ElmImpact?: ElmImpact }).ElmImpact ??= startWorker();
} catch {
  // The worker runs unprofiled.
}
