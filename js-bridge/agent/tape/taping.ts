/** The hooks by which one compiled file's inputs get onto the tape. Each goes inside the profiling hook of its name. */
import { timeOfEvent } from "../../base/clock.ts";
import { classOf } from "../../base/problem.ts";
import type { AnyFunction, ElmFile, Hooks, Seams, SetTimer } from "../../protocol/hooks.ts";
import type { EntryOf, Listening, Sparse } from "../../protocol/tape.ts";
import { appMessageIn, isTimeTravel } from "../hooks/debugger.ts";
import { isObject, programsOf } from "../hooks/elm.ts";
import type { Recorder } from "../record/recorder.ts";
import { type FirstNode, LINK_FIELDS, mapMeasures, startedWithin } from "./data.ts";
import { type Input, Inputs } from "./inputs.ts";
import { Replies } from "./replies.ts";
import { RELOAD, type Tape } from "./tape.ts";

type Profiling = Omit<Hooks, keyof Seams>;
type Handle = (event: Event) => void;

const UNKNOWN_WAY =
  "A Msg came by a way that a tape does not know, such as kernel code of the app's own or a stand-in for XMLHttpRequest. Record without that.";
const TIME_TRAVEL = `Elm's debugger has gone back in time, which no other build can follow. ${RELOAD}`;
const HTML = "http://www.w3.org/1999/xhtml";

/** Elm replaces all texts and attributes in its first draw, so only the shape is taken. The rest could hold secrets. */
function shapeOf(node: Node): FirstNode {
  if (node.nodeType !== node.ELEMENT_NODE) return node.nodeType;
  const { localName, namespaceURI, childNodes } = node as Element;
  const attributes = (node as Element).getAttributeNames();
  return [localName, namespaceURI === HTML ? "" : (namespaceURI ?? ""), attributes, Array.from(childNodes, shapeOf)];
}

class Taping {
  readonly inputs: Inputs;
  private readonly tape: Tape;
  private readonly recorder: Recorder;
  private programs = 0;

  constructor(tape: Tape, file: ElmFile, recorder: Recorder) {
    this.tape = tape;
    this.recorder = recorder;
    this.inputs = new Inputs(tape.begin(file));
  }

  /** Whether there is an input for a read or an answer to belong to. */
  get isInInput(): boolean {
    return this.inputs.open !== undefined && this.tape.isOn;
  }

  /** A fault of ours costs the tape, and never reaches the app. */
  safely<T>(work: () => T): T | undefined {
    try {
      return work();
    } catch (error) {
      this.tape.stop(`Something that entered the app could not be saved (${classOf(error)}). ${RELOAD}`);
      return undefined;
    }
  }

  input<T>(make: () => Input, work: () => T, latest?: Input): T {
    if (!this.tape.isOn) return work();
    return this.inputs.during(() => this.safely(make) ?? { type: "timer" }, work, latest);
  }

  /** Copying a large value is the profiler's time, and not the app's. */
  asOwnTime<T>(work: () => T): T {
    return this.recorder.busy ? this.recorder.own(work) : work();
  }

  answer(question: string, value: unknown): void {
    if (this.isInInput) this.inputs.run.add({ type: "answer", question, value }, question.length);
  }

  starts(base: Profiling): Pick<Hooks, "exports" | "firstNode" | "sendToApp" | "patch"> {
    const { inputs, tape } = this;
    const start =
      (module: string, init: AnyFunction): AnyFunction =>
      (args) => {
        const entry: Sparse<EntryOf<"start">> = { type: "start", module, threw: true };
        if (tape.isOn) inputs.noteUrl();
        const flags = (): unknown => inputs.snapshots.take(isObject(args) ? args["flags"] : undefined);
        return this.input(
          () => ({ ...entry, flags: this.recorder.own(flags) }),
          () => {
            const { open } = inputs;
            this.programs++;
            const app = init(args);
            if (open?.input.type === "start") open.input.threw = false;
            return app;
          },
        );
      };
    const noteEdit = (event: Event): void => {
      if (tape.isOn) this.safely(() => inputs.noteEdit(event.composedPath()[0]));
    };
    return {
      exports(exports) {
        for (const { path, module } of programsOf(exports)) module["init"] = start(path, module["init"] as AnyFunction);
        return base.exports(exports);
      },
      firstNode: (node) => {
        const input = inputs.open?.input;
        if (input?.type !== "start") return node;
        this.safely(() => {
          input.node = shapeOf(node);
          inputs.addRoot(node, this.programs);
          for (const type of ["input", "change"])
            node.ownerDocument?.defaultView?.addEventListener(type, noteEdit, true);
        });
        return node;
      },
      patch: (patch) => base.patch((root, ...rest) => inputs.draw(root as Node, () => patch(root, ...rest) as Node)),
      sendToApp: (send) => {
        const program = base.program();
        const tapped: AnyFunction = (sent, ...rest) => {
          const isOwn = appMessageIn(program, sent) !== undefined;
          const { open } = inputs;
          const { event } = globalThis as { event?: Event };
          // The listener for this has no hook: elm-hot removes it by its identity.
          if (isOwn && tape.isOn && event?.type === "popstate" && event !== open?.event) {
            inputs.noteUrl();
            return this.input(
              () => ({ type: "event", on: "window", event: event.type }),
              () => send(sent, ...rest),
            );
          }
          if (open) open[isOwn ? "messages" : "ofDebugger"]++;
          if (isOwn ? !open : isTimeTravel(sent)) tape.stop(isOwn ? UNKNOWN_WAY : TIME_TRAVEL);
          inputs.noteMessage();
          return send(sent, ...rest);
        };
        return base.sendToApp(tapped);
      },
    };
  }

  ports(base: Profiling): Pick<Hooks, "incomingPort" | "outgoingPort"> {
    const { inputs } = this;
    const sent = new Map<string, number>();
    return {
      incomingPort: (send, name) => {
        const program = this.programs;
        const tapped = (given: unknown): void =>
          this.input(
            () => ({ type: "port", program, name, value: this.asOwnTime(() => inputs.snapshots.take(given)) }),
            () => send(given),
          );
        return base.incomingPort(tapped, name);
      },
      outgoingPort: (setUp) =>
        base.outgoingPort((name) => {
          const port = setUp(name);
          port.subscribe(() => {
            sent.set(name, (sent.get(name) ?? 0) + 1);
            if (inputs.open) inputs.point = `port ${name} ${sent.get(name)!}`;
          });
          return port;
        }),
    };
  }

  events(base: Profiling): Pick<Hooks, "listener" | "link"> {
    const { inputs } = this;
    const describe = (event: Event, isLink: boolean): Input => {
      const node = event.currentTarget as Node;
      const kinds: Partial<Record<number, Listening>> = { 1: isLink ? "link" : "element", 9: "document" };
      for (const key of isLink ? LINK_FIELDS : []) inputs.snapshots.noteRead(event, key, Reflect.get(event, key));
      return {
        type: "event",
        ...(event.isTrusted && { ms: inputs.run.msAt(timeOfEvent(event)) }),
        on: kinds[node.nodeType] ?? "window",
        event: event.type,
        host: inputs.snapshots.idOf(event),
        bubbles: event.bubbles,
        field: inputs.fields.numberOf(inputs.focused()),
      };
    };
    const hear = (handle: Handle, event: Event, isLink: boolean): void => {
      const { open } = inputs;
      const [input, { entries }] = [open?.input, inputs.run];
      if (!open || input?.type !== "event" || !this.tape.isOn) return handle(event);
      if (input.on === (isLink ? "link" : "element"))
        this.safely(() => inputs.place(input, event.currentTarget as Node));
      try {
        handle(event);
      } finally {
        input.stopped = Reflect.get(event, "cancelBubble");
        input.silent = open.messages === 0;
        if (input.silent && open.ofDebugger > 0) entries.length = Math.max(0, entries.lastIndexOf(input));
      }
    };
    const tapped =
      (handle: Handle, isLink: boolean): Handle =>
      (event) => {
        if (isLink && this.tape.isOn) inputs.noteUrl();
        this.input(
          () => describe(event, isLink),
          () => hear(handle, event, isLink),
        );
      };
    return { listener: (handle) => base.listener(tapped(handle, false)), link: (handle) => tapped(handle, true) };
  }

  timers(base: Profiling): Pick<Hooks, "setTimeout" | "setInterval" | "portSleep" | "requestAnimationFrame"> {
    const { inputs } = this;
    let sleeper = "";
    const wake = (port: string, callback: () => void): void => {
      const latest = inputs.latest?.type === "wake" ? inputs.latest : undefined;
      latest?.ports!.push(port);
      inputs.run.charge(Float64Array.BYTES_PER_ELEMENT);
      this.input(() => ({ type: "wake", ports: [port] }), callback, latest);
    };
    const tapped =
      (set: SetTimer, repeats: boolean): SetTimer =>
      (callback, delay) => {
        const port = sleeper;
        const make = (): Input => ({ type: "timer", delay: Number.isFinite(delay) ? delay : 0, repeats });
        return set(() => (port && this.tape.isOn ? wake(port, callback) : this.input(make, callback)), delay);
      };
    // A callback that was asked for since the latest frame began is the first of the next one.
    let frames = 0;
    const inFrame = (askedIn: number, callback: () => void): void => {
      const continues = askedIn < frames;
      const latest = continues && inputs.latest?.type === "frame" ? inputs.latest : undefined;
      if (latest) latest.callbacks!++;
      if (!continues) frames++;
      if (!continues) inputs.noteFrame();
      this.input(() => ({ type: "frame", callbacks: 1, continues }), callback, latest);
    };
    return {
      setTimeout: (given) => tapped(base.setTimeout(given), false),
      setInterval: (given) => tapped(base.setInterval(given), true),
      portSleep: (task, name) =>
        startedWithin(task, (start) => {
          sleeper = name;
          try {
            return start();
          } finally {
            sleeper = "";
          }
        }),
      requestAnimationFrame(given) {
        const request = base.requestAnimationFrame(given);
        return (callback) => {
          const askedIn = frames;
          inputs.noteFrameAsked();
          return request((tick) => inFrame(askedIn, () => callback(tick)));
        };
      },
    };
  }

  replies(): Pick<Hooks, "source" | "outcome"> {
    const { snapshots, run } = this.inputs;
    const replies = new Replies(snapshots, (bytes) => run.charge(bytes));
    return {
      source: (source, kind, url) => (this.tape.isOn && this.safely(() => replies.begin(source, kind, url)), source),
      outcome: (listener) => (event) => {
        const make = replies.replyTo(event);
        if (!make) return listener(event);
        this.input(
          () => this.asOwnTime(make),
          () => listener(event),
        );
      },
    };
  }

  reads(): Pick<Hooks, "read" | "absent" | "listing" | "kept" | "encoding"> {
    const { snapshots } = this.inputs;
    const isRead = (holder: object): boolean => snapshots.isHost(holder) && this.isInInput;
    return {
      read: (value, holder, key) => (isRead(holder) && snapshots.noteRead(holder, String(key), value), value),
      absent: (isThere, holder, key) => (isRead(holder) && snapshots.noteAbsent(holder, key), isThere),
      listing: (holder) => (isRead(holder) && snapshots.noteKeys(holder), holder),
      kept: (value) => snapshots.noteKept(value),
      encoding: (value) => (this.isInInput && this.safely(() => snapshots.noteEncoding(value)), value),
    };
  }

  answers(): Pick<Hooks, "asked" | "navigating" | "found" | "measuring" | "highlighter"> {
    const { inputs } = this;
    const highlighted = new Set<string>();
    return {
      asked: (value, question) => (this.answer(question, value), value),
      navigating: () => {
        const href = inputs.newUrl();
        if (href) this.answer("url", href);
        inputs.expectUrl();
      },
      found: (node, id) => (this.answer(`found ${id}`, node !== null), node),
      measuring: (use, id) => (node) => {
        const result = inputs.passing("dom", () => use(node));
        const measures: number[] = [];
        mapMeasures(result, (measure) => (measures.push(measure), measure));
        if (measures.length > 0) this.answer(`measure ${id} ${measures.length}`, measures);
        return result;
      },
      highlighter: (highlight) => (code, language) => {
        const [result, question] = [highlight(code, language), `highlight ${language ?? ""} ${code}`];
        if (result === code || !this.isInInput || highlighted.has(question)) return result;
        highlighted.add(question);
        inputs.run.charge(result.length);
        this.answer(question, result);
        return result;
      },
    };
  }
}

export function withTaping(base: Profiling, tape: Tape, file: ElmFile, recorder: Recorder): Hooks {
  const taping = new Taping(tape, file, recorder);
  return {
    ...base,
    ...taping.starts(base),
    ...taping.ports(base),
    ...taping.events(base),
    ...taping.timers(base),
    ...taping.replies(),
    ...taping.reads(),
    ...taping.answers(),
  };
}
