import assert from "node:assert/strict";
import { test } from "node:test";
import { Lane, LANE_HEADER_WORDS } from "../../../js-bridge/agent/ring/lane.ts";
import { RecordType } from "../../../js-bridge/protocol/ring.ts";
import { StackWriter } from "../../../js-bridge/agent/ring/stack-writer.ts";

const laneOf = (capacity, counters = 0) =>
  new Lane(capacity, new Int32Array(LANE_HEADER_WORDS + capacity).fill(counters, 0, 2));
const drained = (lane) => [...lane.drain()];

/** Each stack record's time, kept frames and new frames. */
function stacksIn(words) {
  const stacks = [];
  for (let at = 0; at < words.length; at += words[at] >> 8) {
    const [time] = new Float64Array(Int32Array.from(words.slice(at + 1, at + 3)).buffer);
    stacks.push({ time, keep: words[at + 4], frames: words.slice(at + 5, at + (words[at] >> 8)) });
  }
  return stacks;
}

for (const [what, counters] of [
  ["the lane's end", 0],
  ["the counters' sign", 2 ** 31 - 10],
  ["the counters' zero", -10],
]) {
  test(`records survive wrapping around ${what}`, () => {
    const lane = laneOf(8, counters);
    for (let i = 0; i < 20; i++) {
      lane
        .begin(RecordType.Calls)
        .i32(i)
        .i32(-i - 1)
        .commit();
      assert.equal(lane.free, 5);
      assert.deepEqual(drained(lane), [RecordType.Calls + 3 * 256, i, -i - 1]);
    }
  });
}

test("a record that is never committed leaves nothing", () => {
  const lane = laneOf(8);
  lane.begin(RecordType.Calls).i32(1).i32(2);
  lane.begin(RecordType.Exit).i32(3).commit();
  assert.deepEqual(drained(lane), [RecordType.Exit + 2 * 256, 3]);
});

test("a stack is written as its difference from the one before", () => {
  const lane = laneOf(1024);
  const stack = Int32Array.of(0, 7, 8, 9);
  const writer = new StackWriter(lane, stack);
  const write = (time, depth, serial) => (writer.capture(0, depth), writer.write(time, serial));
  write(1, 3, 1);
  stack[3] = 5;
  write(2, 3, 1);
  write(3, 2, 2);
  assert.deepEqual(stacksIn(drained(lane)), [
    { time: 1, keep: 0, frames: [7, 8, 9] },
    { time: 2, keep: 2, frames: [5] },
    { time: 3, keep: 0, frames: [7, 8] },
  ]);
});

test("recursion deeper than the shadow stack keeps each function that it holds", () => {
  const lane = laneOf(4096);
  const stack = new Int32Array(1000).fill(4).fill(6, 500, 501);
  const writer = new StackWriter(lane, stack);
  writer.capture(0, 50_000);
  writer.write(1, 1);
  assert.deepEqual(stacksIn(drained(lane))[0].frames, [...Array(160).fill(4), 6, 4]);
});

test("a lane that nothing drains covers the whole task, counts what it leaves out, and keeps room", () => {
  const lane = laneOf(1 << 12);
  const writer = new StackWriter(lane, Int32Array.of(0, 1, 2));
  const writes = 100_000;
  for (let i = 1; i <= writes; i++) {
    writer.capture(0, 1 + (i % 2));
    writer.write(i / 10, 1);
  }
  assert.ok(lane.free >= lane.capacity / 8);
  const stacks = stacksIn(drained(lane));
  assert.equal(stacks.length + lane.takeLosses(), writes);
  assert.ok(stacks.at(-1).time > (0.9 * writes) / 10);
});

test("a lane of its own grows as it fills, and keeps the order of records that wrap", () => {
  const lane = new Lane(1 << 17);
  const write = (count, from) => {
    const values = Array.from({ length: count }, (_, i) => from + i);
    lane.begin(RecordType.Calls).all(Int32Array.from(values)).commit();
    return [RecordType.Calls | ((count + 1) << 8), ...values];
  };
  write(10_000, 0);
  lane.drain();
  const expected = [write(9000, 1e6), write(70_000, 2e6)].flat();
  assert.deepEqual(drained(lane), expected);
});
