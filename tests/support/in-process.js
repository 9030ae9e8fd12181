/** Runs compiled Elm in this process, plain or with the real probes and hooks. */
import { acceptInstrumented } from "../../js-bridge/agent/hooks/ahead-of-time.ts";
import { Runtime } from "../../js-bridge/agent/hooks/index.ts";
import { measureClock } from "../../js-bridge/base/clock.ts";
import { Recorder } from "../../js-bridge/agent/record/recorder.ts";
import { createMemory } from "../../js-bridge/agent/ring/memory.ts";

/** `profiled` is whether instrumented code finds a profiler. */
export function load(code, profiled) {
  const recorder = new Recorder(createMemory(false), measureClock());
  const page = Object.create(globalThis);
  const runtime = new Runtime(recorder, { keptBytes: 2 ** 20, tapeBytes: 2 ** 20 });
  if (profiled) {
    acceptInstrumented((page.ElmImpact = {}), runtime, (problem) => {
      throw problem;
    });
  }
  const scope = {};
  new Function("globalThis", "console", code).call(scope, page, { warn: () => undefined, log: () => undefined });
  return { ...scope, recorder, attach: (file) => runtime.attach(file) };
}

/** Sends a value to a port, and resolves with the first that any port sends back, as JSON. */
export function exchange({ ports }, port, value, answering = /./) {
  return new Promise((resolve) => {
    for (const [name, { subscribe }] of Object.entries(ports)) {
      if (answering.test(name)) subscribe?.((answer) => resolve(JSON.stringify([name, answer])));
    }
    ports[port].send(value);
  });
}
