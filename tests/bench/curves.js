/** All curves of a point with 3,000 functions, over 10,000 tasks. The tasks are written to the engine as the bridge would. */
import { createRequire } from "node:module";
import { readFileSync } from "node:fs";
import { createMemory } from "../../js-bridge/agent/ring/memory.ts";
import { EventKind, NameKind, RealmKind, RecordType, Role, SiteKind, TaskKind } from "../../js-bridge/protocol/ring.ts";
import { inRoot } from "../../scripts/paths.ts";
import { median, spread, timed, verdict } from "./figures.js";

const FUNCTIONS = 3000;
const TASKS = 10_000;
const SAMPLES_IN_MESSAGE = 10;
const DEPTH = 4;
const [MESSAGE, DRAW, FIRST_FUNCTION] = [1, 2, 3];

function loadEngine() {
  const createEngine = new Function(
    "require",
    `let window, document; ${readFileSync(inRoot("build/wasm/engine.js"))}; return createEngine;`,
  )(createRequire(import.meta.url));
  const compiled = new WebAssembly.Module(readFileSync(inRoot("build/wasm/engine.wasm")));
  return createEngine({ instantiateWasm: (imports, done) => done(new WebAssembly.Instance(compiled, imports)) });
}

/** Half of the tasks are messages that each run some 20 of the functions, and half are the frames that show them. */
function record(engine) {
  engine.addName("Typed", NameKind.Message, 0, "");
  engine.addName("draw", NameKind.Phase, 0, "");
  for (let i = 0; i < FUNCTIONS; i++) {
    engine.addName(`f${i}`, NameKind.Function, 0, "");
    engine.setProbe(0, i, FIRST_FUNCTION + i, FIRST_FUNCTION + i, SiteKind.Definition, 0, 0, false);
  }
  const lane = createMemory(false).main;
  let serial = 0;
  for (let task = 0; task < TASKS; task++) {
    const isFrame = task % 2 === 1;
    let time = 50 * (task >> 1) + (isFrame ? 3 : 0);
    lane
      .begin(RecordType.TaskBegin)
      .f64(time)
      .i32(++serial)
      .i32(isFrame ? TaskKind.Frame : TaskKind.Input)
      .i32(0)
      .i32(0)
      .f64(time)
      .i32(0)
      .i32(0)
      .commit();
    lane
      .begin(RecordType.Enter)
      .f64(time)
      .i32(++serial)
      .i32(isFrame ? DRAW : MESSAGE)
      .i32(isFrame ? Role.Draw : Role.Message)
      .i32(1)
      .commit();
    for (let sample = 0; sample < (isFrame ? 0 : SAMPLES_IN_MESSAGE); sample++) {
      lane
        .begin(RecordType.Stack)
        .f64((time += 0.2))
        .i32(serial)
        .i32(0);
      for (let depth = 0; depth < DEPTH; depth++)
        lane.i32((task * 31 + depth * 701 + (sample >> (DEPTH - 1 - depth)) * 17) % FUNCTIONS);
      lane.commit();
    }
    lane
      .begin(RecordType.Exit)
      .f64((time += 0.1))
      .i32(++serial)
      .commit();
    if (!isFrame)
      lane
        .begin(RecordType.Event)
        .f64(time)
        .i32(++serial)
        .i32(EventKind.FrameRequest)
        .i32(0)
        .i32(0)
        .f64(time)
        .i32(0)
        .commit();
    lane.begin(RecordType.TaskEnd).f64(time).i32(++serial).f64(time).commit();
  }
  const words = lane.drain();
  engine.laneBuffer(0, 0, words.length).set(words);
  engine.ingest(0);
}

export default async function () {
  const module = await loadEngine();
  const request = { points: ["Typed"], top: FUNCTIONS, self: false, together: [] };
  const totals = [];
  const slices = [];
  let curves;
  for (let round = -1; round < 7; round++) {
    const engine = new module.Engine(2 ** 30, 0.1, 0, RealmKind.Page);
    record(engine);
    const times = [];
    for (let ready = false; !ready;) times.push(timed(() => (ready = engine.prepareReport(request, 8))));
    if (round >= 0) {
      totals.push(times.reduce((a, b) => a + b));
      slices.push(Math.max(...times));
    }
    curves ??= JSON.parse(engine.report(request).json).points[0].impacts.length;
    engine.delete();
  }
  console.log(
    `${curves} curves over ${TASKS} tasks: ${spread(totals, " ms", 0)}, ${verdict(median(totals), 200)}; longest slice ${spread(slices, " ms", 1)}`,
  );
}
