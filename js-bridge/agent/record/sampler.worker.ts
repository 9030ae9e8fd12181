/** The sampler's thread: reads the shadow stack while Elm runs, and sleeps while it does not. */
import { Control, viewMemory } from "../ring/memory.ts";
import { StackWriter } from "../ring/stack-writer.ts";

/** With the system's timer slack this gives about 6,000 samples a second. */
const PAUSE_MS = 0.1;

export interface SamplerStart {
  buffer: SharedArrayBuffer;
  /** The page's `performance.timeOrigin`. */
  timeOrigin: number;
}

function sample({ buffer, timeOrigin }: SamplerStart): never {
  const { control, stack, probeCost, sampler } = viewMemory(buffer);
  const writer = new StackWriter(sampler, stack);
  const offset = performance.timeOrigin - timeOrigin;
  postMessage("ready");
  for (;;) {
    Atomics.wait(control, Control.Active, 0);
    const serial = Atomics.load(control, Control.Serial);
    writer.capture(Atomics.load(control, Control.Base), Atomics.load(stack, 0));
    const time = performance.now() + offset - probeCost[0]!;
    // A stack read across the edge of an exact span belongs to neither side.
    if (serial === Atomics.load(control, Control.Serial)) writer.write(time, serial);
    Atomics.add(control, Control.Heartbeat, 1);
    Atomics.wait(control, Control.Active, 1, PAUSE_MS);
  }
}

onmessage = (event: MessageEvent<SamplerStart>) => sample(event.data);
