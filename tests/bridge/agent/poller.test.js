/** The poller on a made-up clock, so that the true times are known exactly. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { ProbeRanges } from "../../../js-bridge/agent/record/probe-ranges.ts";
import { Probes } from "../../../js-bridge/agent/record/probes.ts";
import { createMemory } from "../../../js-bridge/agent/ring/memory.ts";
import { assertBetween } from "../../support/suite.js";

const CLOCK = { resolution: 0.1, readCost: 1e-4 };

/** Runs `program` as so many tasks. Returns each probe's polled self time and calls, and the share of the time spent reading. */
function poll(tasks, program) {
  let time = 1;
  const memory = createMemory(false);
  const read = () => Math.floor((time += CLOCK.readCost) / CLOCK.resolution) * CLOCK.resolution;
  const probes = new Probes(memory, CLOCK, read);
  probes.callCost = 0;
  const { enter, exit } = probes.fastPath;
  const call = (probe, ms, inner) => (enter(probe), (time += ms), inner?.(), exit());
  const [self, calls] = [{}, {}];
  for (let task = 0; task < tasks; task++) {
    probes.beginTask(true);
    memory.stack[0] = 0;
    let last = (probes.poller.lastRead = read());
    program(call, task);
    const pairs = probes.takeCalls();
    for (let i = 0; i < pairs.length; i += 2) calls[pairs[i]] = (calls[pairs[i]] ?? 0) + pairs[i + 1];
    const words = memory.main.drain();
    for (let at = 0, stack = []; at < words.length; at += words[at] >> 8) {
      const [until] = new Float64Array(words.slice(at + 1, at + 3).buffer);
      stack = [...stack.slice(0, words[at + 4]), ...words.slice(at + 5, at + (words[at] >> 8))];
      self[stack.at(-1)] = (self[stack.at(-1)] ?? 0) + until - last;
      last = until;
    }
  }
  return { self, calls, reading: (probes.poller.readings * CLOCK.readCost) / time };
}

const times = (count, work) => Array.from({ length: count }, (_, i) => work(i));

test("a long call among many short ones keeps its time", () => {
  const { self, calls } = poll(10, (call) =>
    call(1, 0, () => times(3, () => (times(2000, () => call(2, 1e-4)), call(3, 5)))),
  );
  assertBetween(self[3], 147, 153);
  assert.deepEqual(calls, { 1: 10, 2: 60_000, 3: 30 });
});

test("a function that has always been short is timed when it is long", () => {
  const { self } = poll(50, (call, task) => call(1, 0, () => (call(2, task === 49 ? 40 : 1e-4), call(3, 1e-4))));
  assertBetween(self[2], 39.7, 40.3);
});

test("short calls share the time by their lengths, not by their numbers, for a few percent of it", () => {
  const { self, reading } = poll(40, (call) => call(1, 0, () => times(10_000, () => (call(2, 1e-3), call(3, 3e-3)))));
  assertBetween(self[3] / (self[2] + self[3]), 0.68, 0.82);
  assertBetween(reading, 0, 0.03);
});

test("calls of a few microseconds get their time from the first task on", () => {
  const { self } = poll(1, (call) => call(1, 0, () => times(2400, () => call(2, 1e-4, () => call(3, 0.008)))));
  assertBetween(self[3] / (2400 * 0.008), 0.75, 1.05);
});

test("a task of very many functions is not timed call by call", () => {
  const { reading } = poll(30, (call) => call(1, 0, () => times(10_000, (i) => times(4, () => call(2 + i, 5e-4)))));
  assertBetween(reading, 0, 0.04);
});

test("the probes of replaced code are used again, the oldest first, and those in use never", () => {
  const ranges = new ProbeRanges(2, 100);
  ranges.take(30);
  const bases = times(6, () => {
    const range = ranges.take(30);
    ranges.release(range);
    return range.base;
  });
  assert.deepEqual(bases, [32, 62, 32, 62, 32, 62]);
  assert.throws(() => ranges.take(70), /more than 100 functions.*exclude/);
});
