import assert from "node:assert/strict";
import { test } from "node:test";
import { Tasks } from "../../../js-bridge/agent/hooks/tasks.ts";

test("an interval that drifts, or has a fraction, is not late", async () => {
  const lateness = [];
  const recorder = { names: { id: () => 1 }, end: () => undefined };
  recorder.begin = (_kind, _source, _cause, due) => lateness.push(Math.max(0, performance.now() - due));
  // Node counts each interval from its last firing, so these fall further and further behind any grid.
  await new Promise((resolve) => {
    const id = new Tasks(recorder).setInterval(setInterval)(
      () => lateness.length === 40 && resolve(clearInterval(id)),
      1000 / 60,
    );
  });
  assert.ok(lateness.sort((a, b) => a - b)[20] < 3, lateness.join());
});
