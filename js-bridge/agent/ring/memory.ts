import { Lane, LANE_HEADER_WORDS } from "./lane.ts";

export const MAX_PROBES = 1 << 19;
const STACK_WORDS = 1 << 16;
const CONTROL_WORDS = 32;
const DEFAULT_LANE_WORDS = 1 << 21;

/** Slots of `Memory.control`. */
export const Control = {
  /** 1 while Elm runs and the sampler should sample. */
  Active: 0,
  /** The serial of the latest exact record. */
  Serial: 1,
  /** The depth of the shadow stack where the innermost exact span began. */
  Base: 2,
  /** Counts the sampler's samples. */
  Heartbeat: 3,
} as const;

/** The shadow stack and the ring's two lanes. All but the main lane is shared with the sampler, if there is one. */
export interface Memory {
  buffer: ArrayBufferLike;
  control: Int32Array;
  /** One slot: the milliseconds that probes have cost in the current task. */
  probeCost: Float64Array;
  /** Slot 0 is the depth, and probes follow from slot 1. Frames past its end go unrecorded. */
  stack: Int32Array;
  main: Lane;
  sampler: Lane;
}

export function createMemory(shared: boolean, laneWords = DEFAULT_LANE_WORDS): Memory {
  const bytes = (CONTROL_WORDS + STACK_WORDS + (shared ? LANE_HEADER_WORDS + laneWords : 0)) * 4;
  return viewMemory(shared ? new SharedArrayBuffer(bytes) : new ArrayBuffer(bytes), laneWords);
}

export function viewMemory(buffer: ArrayBufferLike, laneWords = DEFAULT_LANE_WORDS): Memory {
  const rest = new Int32Array(buffer, (CONTROL_WORDS + STACK_WORDS) * 4);
  return {
    buffer,
    control: new Int32Array(buffer, 0, CONTROL_WORDS / 2),
    probeCost: new Float64Array(buffer, CONTROL_WORDS * 2, 1),
    stack: new Int32Array(buffer, CONTROL_WORDS * 4, STACK_WORDS),
    main: new Lane(laneWords),
    sampler: rest.length > 0 ? new Lane(rest.length - LANE_HEADER_WORDS, rest) : new Lane(laneWords),
  };
}
