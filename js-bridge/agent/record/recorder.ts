import { EventKind, fixedWords, RecordType, Role, TaskKind } from "../../protocol/ring.ts";
import { Control, type Memory } from "../ring/memory.ts";
import { type Clock, now } from "../../base/clock.ts";
import { Flurry } from "./flurry.ts";
import { Names } from "./names.ts";
import { Probes } from "./probes.ts";

/** This share of the lane is kept free of spans and events, so that there is always room to close a task. */
const CLOSING_SHARE = 1 / 32;
const EVENT_WORDS = fixedWords("Event");
const EXIT_WORDS = fixedWords("Exit");

const utf8 = new TextEncoder();

export interface RecorderListener {
  /** The last chance to write records into the task. */
  beforeTaskEnd?: () => void;
  afterTaskEnd?: (sampledMs: number) => void;
  afterEvent?: () => void;
  afterFrame?: () => void;
}

/**
 * Writes tasks, exact spans and events to the main lane. Nothing here throws or blocks: what does
 * not fit in the ring is counted and left out.
 */
export class Recorder {
  readonly names = new Names();
  readonly probes: Probes;
  readonly memory: Memory;
  readonly listeners: RecorderListener[] = [];
  paused = false;
  /** Whether the sampler's thread records the stacks, but for those of a `Flurry`. Otherwise they are polled. */
  useSampler = false;
  /** When the latest task or frame callback ended, or 0 if there is none in the recording. */
  lastEnd = 0;
  /** When the latest task that a person caused began. */
  lastInput = -Infinity;
  /** A name whose origin is the ids of the fixes that are being tried, or 0. Each task is marked with it. */
  fixes = 0;

  /** What is being handled now, if it is a message from another realm: minus its ticket. Otherwise 0. */
  causeNow = (): number => 0;

  /** No task counts as ready before this. Timers that came due while the page was hidden or frozen kept nobody waiting. */
  readySince = 0;
  /** When the latest task of any kind ended, the profiler's own too. */
  recordedUntil = 0;
  /** When the open task began, and whether it has drawn. */
  taskStart = 0;
  hasDrawn = false;

  private readonly flurry = new Flurry();
  private serial = 0;
  private stepsInTask = 0;
  private skippedTask = false;
  /** When the open frame's callbacks, style and layout were done, or 0. */
  private laidOutAt = 0;
  /** Whether the open task is over but for the layout that the browser does after it. */
  private awaitsLayout = false;
  private nesting = 0;
  private owning = false;
  private kind: TaskKind | undefined;
  private recording = false;
  private sampled = false;
  private sampledMs = 0;
  private resumedAt = 0;
  private frameTick = 0;
  /** Whether probes may have been passed outside any recorded task. Such calls are dropped when the next one begins. */
  private strayCalls = true;
  /** For each open exact span, the `Control.Base` to restore when it closes. It is `~base` if the span did not fit in the ring. */
  private readonly bases: number[] = [];

  constructor(memory: Memory, clock: Clock) {
    this.memory = memory;
    this.probes = new Probes(memory, clock);
  }

  /** Whether Elm, or something that it called, is running. */
  get busy(): boolean {
    return this.nesting > 0;
  }

  /** Whether the profiler's own work is running. */
  get isOwning(): boolean {
    return this.owning;
  }

  /** Whether a frame's callbacks are running, or its layout. No other task can come between those. */
  get inFrameCallbacks(): boolean {
    return this.inFrame && this.laidOutAt === 0;
  }

  /** Whether a task is open and going to the ring. */
  get live(): boolean {
    return this.recording;
  }

  get inFrame(): boolean {
    return this.kind === TaskKind.Frame;
  }

  /** Begins a task, unless one is running. Every call needs its `end`. */
  begin(kind: TaskKind, source: number, cause = 0, ready?: number): void {
    if (this.nesting === 0) {
      if (!this.continuesFrame(kind, ready)) this.endFrame();
      if (this.kind === undefined) this.openTask(kind, source, cause || this.causeNow(), ready);
      this.setSampling(true);
    }
    this.nesting++;
    if (this.recording && this.skippedTask) this.event(EventKind.FramesStop, 0);
    this.skippedTask = !this.recording;
  }

  /** A frame stays open after its callbacks, until `endFrame`, to take in the browser's rendering. */
  end(): void {
    if (--this.nesting > 0) return;
    this.setSampling(false);
    this.lastEnd = now();
    if (!this.inFrame && !this.awaitsLayout) this.closeTask(this.lastEnd);
  }

  /** If the running task has drawn, keeps it open as a frame is, and returns true. `endLayout` must then follow. */
  awaitLayout(): boolean {
    return (this.awaitsLayout = this.hasDrawn && this.recording && this.nesting === 1);
  }

  endLayout(): void {
    if (this.awaitsLayout) this.endFrame();
  }

  endFrame(): void {
    const { inFrame, awaitsLayout } = this;
    if (!(inFrame || awaitsLayout) || this.nesting > 0) return;
    const { render, layout, paint } = this.names.phases;
    this.enter(render, Role.Phase, 0, this.lastEnd);
    if (this.laidOutAt > 0 || awaitsLayout) this.enter(layout, Role.Phase, 0, this.lastEnd);
    if (this.laidOutAt > 0) {
      this.exitTo(this.mark - 1, this.laidOutAt);
      this.enter(paint, Role.Phase, 0, this.laidOutAt);
    }
    this.exitTo(0);
    this.awaitsLayout = false;
    this.closeTask((this.lastEnd = now()));
    for (const listener of inFrame ? this.listeners : []) listener.afterFrame?.();
  }

  noteLayout(): void {
    if (this.inFrame) this.laidOutAt = now();
  }

  /** Runs the profiler's own work, and records it as that. */
  own<T>(work: () => T): T {
    if (this.owning) return work();
    if (this.busy) return this.ownInsideTask(work);
    this.endFrame();
    const start = now();
    this.owning = true;
    try {
      return work();
    } finally {
      this.owning = false;
      this.strayCalls = true;
      if (!this.paused && this.nesting === 0 && this.hasRoom(0)) {
        const end = (this.recordedUntil = now());
        this.writeTaskBegin(start, TaskKind.Profiler, 0, 0, start);
        this.memory.main.begin(RecordType.TaskEnd).f64(end).i32(this.advance()).f64(end).commit();
      }
    }
  }

  /** How many exact spans are open: pass it to `exitTo`. */
  get mark(): number {
    return this.bases.length;
  }

  /** Opens an exact span, and returns its serial, or 0 if it is not recorded. */
  enter(name: number, role: Role = Role.Phase, program = 0, wall?: number): number {
    if (!this.recording) return 0;
    const { main, control, stack } = this.memory;
    const base = control[Control.Base]!;
    if (!this.hasRoom(this.bases.length * EXIT_WORDS)) {
      main.countLoss();
      this.bases.push(~base);
      return 0;
    }
    this.hasDrawn ||= role === Role.Draw;
    if (role !== Role.Phase && this.stepsInTask++ > 0) this.ownInsideTask(() => this.writeCalls());
    const time = this.boundary(wall ?? now());
    control[Control.Base] = stack[0]!;
    const serial = this.advance();
    main.begin(RecordType.Enter).f64(time).i32(serial).i32(name).i32(role).i32(program).commit();
    this.bases.push(base);
    return serial;
  }

  /** Closes exact spans until `mark` are open, dropping any stack frames that an exception left in them. */
  exitTo(mark: number, wall?: number): void {
    const { main, control, stack } = this.memory;
    while (this.bases.length > Math.max(0, mark)) {
      const base = this.bases.pop()!;
      if (base < 0) continue;
      const time = this.boundary(wall ?? now());
      stack[0] = control[Control.Base]!;
      control[Control.Base] = base;
      main.begin(RecordType.Exit).f64(time).i32(this.advance()).commit();
    }
  }

  /** Records an instant, and returns its serial, or 0 if it is not recorded. */
  event(kind: EventKind, name: number, details: EventDetails = {}): number {
    if (this.nesting === 0 && !this.continuesFrame(TaskKind.Port)) this.endFrame();
    if (this.kind === undefined ? this.paused : !this.recording) return 0;
    const text = details.text ? utf8.encode(details.text) : undefined;
    const { main, probeCost } = this.memory;
    if (!this.hasRoom(EVENT_WORDS + (text?.length ?? 0) / 4)) {
      main.countLoss();
      return 0;
    }
    const wall = now();
    const time = details.time ?? (this.recording ? wall - probeCost[0]! : wall);
    const serial = ++this.serial;
    main.begin(RecordType.Event).f64(time).i32(serial).i32(kind).i32(name);
    main
      .i32(details.ref ?? 0)
      .f64(details.value ?? wall)
      .i32(text?.length ?? 0);
    if (text) main.bytes(text);
    main.commit();
    if (!this.recording) for (const listener of this.listeners) listener.afterEvent?.();
    return serial;
  }

  /** Records a task that is over already, with its spans one after the other. Returns the serial of the wait that it ends with. */
  past({ kind, source = 0, cause = 0, start, end, spans = [], event, wait }: PastTask): number {
    const { main } = this.memory;
    if (this.paused || this.kind !== undefined || !this.hasRoom(main.capacity * CLOSING_SHARE)) return 0;
    this.writeTaskBegin(start, kind, source, cause, start);
    let time = start;
    for (const { name, ms } of spans) {
      main.begin(RecordType.Enter).f64(time).i32(this.advance()).i32(name).i32(Role.Phase).i32(0).commit();
      main
        .begin(RecordType.Exit)
        .f64(Math.min(end, (time += ms)))
        .i32(this.advance())
        .commit();
    }
    for (const { kind: what, name, value } of [
      ...(event ? [{ ...event, name: 0 }] : []),
      { kind: EventKind.Wait, name: wait, value: end },
    ])
      main.begin(RecordType.Event).f64(end).i32(++this.serial).i32(what).i32(name).i32(0).f64(value).i32(0).commit();
    const waiting = this.serial;
    main.begin(RecordType.TaskEnd).f64(end).i32(this.advance()).f64(end).commit();
    return waiting;
  }

  hasRoom(words: number): boolean {
    const { main } = this.memory;
    return main.free - words > main.capacity * CLOSING_SHARE;
  }

  private ownInsideTask<T>(work: () => T): T {
    const [start, outer] = [now(), this.owning];
    this.owning = true;
    try {
      return work();
    } finally {
      this.owning = outer;
      this.memory.probeCost[0]! += now() - start;
    }
  }

  private continuesFrame(kind: TaskKind, tick?: number): boolean {
    if (!this.inFrame) return false;
    if (kind === TaskKind.Frame) return tick === this.frameTick;
    // Until the layout, a port's message can only come from another callback of this frame.
    return kind === TaskKind.Port && this.inFrameCallbacks;
  }

  private openTask(kind: TaskKind, source: number, cause: number, ready: number | undefined): void {
    const { main, control, stack } = this.memory;
    this.kind = kind;
    if (kind === TaskKind.Input) this.lastInput = ready ?? now();
    this.frameTick = ready ?? 0;
    this.recording = !this.paused && this.hasRoom(main.capacity * CLOSING_SHARE);
    if (!this.paused && !this.recording) main.countLoss();
    this.sampled = this.recording && this.useSampler && (this.inFrame || !this.flurry.goesOnAt(now()));
    this.sampledMs = this.stepsInTask = this.laidOutAt = 0;
    this.hasDrawn = false;
    stack[0] = control[Control.Base] = 0;
    if (this.recording && this.strayCalls) this.probes.takeCalls();
    this.probes.beginTask(this.recording && !this.sampled);
    if (!this.recording) return;
    const start = (this.taskStart = this.boundary(now()));
    const earliest = kind === TaskKind.Frame ? 0 : Math.min(this.readySince, start);
    this.writeTaskBegin(start, kind, source, cause, Math.max(earliest, ready ?? start));
  }

  private writeCalls(): void {
    const { main } = this.memory;
    const calls = this.probes.takeCalls();
    if (main.free - calls.length > main.capacity * (CLOSING_SHARE / 2))
      main.begin(RecordType.Calls).all(calls).commit();
    else main.countLoss();
  }

  private writeTaskBegin(time: number, kind: TaskKind, source: number, cause: number, ready: number): void {
    const lane = this.memory.main.begin(RecordType.TaskBegin).f64(time).i32(this.advance());
    lane.i32(kind).i32(source).i32(cause).f64(ready).i32(Number(this.useSampler)).i32(this.fixes).commit();
  }

  private closeTask(wall: number): void {
    const { main } = this.memory;
    this.exitTo(0);
    for (const listener of this.listeners) listener.beforeTaskEnd?.();
    const time = this.boundary(wall);
    if (this.recording) {
      if (this.useSampler) this.flurry.note(this.taskStart, wall);
      this.writeCalls();
      main.begin(RecordType.TaskEnd).f64(time).i32(this.advance()).f64(now()).commit();
    }
    this.recordedUntil = wall;
    this.probes.polling = false;
    this.strayCalls = !this.recording;
    this.kind = undefined;
    this.recording = false;
    for (const listener of this.listeners) listener.afterTaskEnd?.(this.sampledMs);
  }

  private setSampling(active: boolean): void {
    if (!this.sampled) return;
    const { control } = this.memory;
    Atomics.store(control, Control.Active, Number(active));
    if (active) {
      this.resumedAt = now();
      Atomics.notify(control, Control.Active);
    } else {
      this.sampledMs += now() - this.resumedAt;
    }
  }

  /** The time to write in an exact record: the wall clock's, less what the probes have cost so far in this task. */
  private boundary(wall: number): number {
    this.probes.poller.lastRead = wall;
    return wall - this.memory.probeCost[0]!;
  }

  /** Takes the next serial. The sampler stamps each stack with the latest one, which tells the engine what span it lies in. */
  private advance(): number {
    Atomics.store(this.memory.control, Control.Serial, ++this.serial);
    return this.serial;
  }
}

export interface PastTask {
  kind: TaskKind;
  source?: number;
  cause?: number;
  start: number;
  end: number;
  spans?: { name: number; ms: number }[];
  event?: { kind: EventKind; value: number };
  /** The name of its wait. */
  wait: number;
}

export interface EventDetails {
  ref?: number;
  /** By default, the wall time. */
  value?: number;
  text?: string;
  /** For an event that is reported after it happened. */
  time?: number;
}
