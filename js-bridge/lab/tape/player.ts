/** Plays one run of a tape on one build, an input at a time. It needs no browser, reaches nothing, and never waits. */
import { apply2, curry, type ElmObject, programsOf } from "../../agent/hooks/elm.ts";
import { type FirstNode, mapMeasures, startedWithin } from "../../agent/tape/data.ts";
import { now } from "../../base/clock.ts";
import { classOf, describe } from "../../base/problem.ts";
import type { AnyFunction, ElmExports, Hooks } from "../../protocol/hooks.ts";
import type { InputKind, Loss, PlayedInput } from "../../protocol/play.ts";
import type { EntryOf } from "../../protocol/tape.ts";
import { effectsIn } from "../compare/effects.ts";
import { type Cue, type Cues, type InputEntry, nearest, type Outermost } from "./cues.ts";
import { type Listened, type Listener, PlayedElement } from "./dom.ts";
import { Hosts } from "./hosts.ts";
import { describeValue, PlayedPage } from "./page.ts";
import { Targets } from "./targets.ts";
import { type Wait, Waits } from "./waits.ts";

/** Compiled Elm, rewritten to call the hooks. */
export interface Build {
  has: (module: string) => boolean;
  hooks: Hooks;
  /** Evaluates it anew. */
  load: (globals: Record<string, unknown>, hooks: Hooks) => void;
  nameOf: (msg: unknown, module: string) => string;
  count?: PlayedPage["screen"]["count"];
  /** Is given each outermost input to run, and each error that nothing caught. */
  around?: (entry: InputEntry, player: Player, run: () => void) => void;
  crashed?: (error: unknown) => void;
}

type Ports = Partial<Record<string, { send?: AnyFunction; subscribe?: (callback: AnyFunction) => void }>>;

export const NO_LOSS: Loss = { kind: "none", name: "", detail: "" };
const QUESTIONS: Partial<Record<string, string>> = { offset: "the time zone", zone: "the time zone's name" };

export class Player {
  readonly page: PlayedPage;
  readonly waits: Waits;
  /** What the build was given in place of the real ones. */
  globals: Record<string, unknown> = {};
  /** Why it cannot go on, once that is so. */
  loss = NO_LOSS;
  /** In the latest input: what reached the page, by port or module, and how many commands each port or manager got. */
  readonly commands = new Map<string, string[]>();
  readonly commandCounts = new Map<string, number>();
  /** The class of what that input threw, if anything. */
  crash = "";
  /** By program, the latest result of `subscriptions`. */
  readonly subscriptions: unknown[] = [];
  private readonly build: Build;
  private readonly cues: Cues;
  private readonly less: ReadonlyMap<InputEntry, unknown> | undefined;
  private readonly hosts: Hosts;
  private readonly targets: Targets;
  private exports: ElmExports | undefined;
  private readonly programs: { module: string; ports: Ports }[] = [];
  private readonly sent = new Map<string, number>();
  private at = -1;
  private played!: PlayedInput;
  /** How many times the input has come by each point, and how many answers to each question it has taken. */
  private readonly passes = new Map<string, number>();
  private readonly unplayed = new Set<Cue[]>();
  /** The latest input that sent a Msg, and the latest since the last frame. */
  private lastMessage = -1;
  private lastUndrawn = -1;

  /** `less` has other flags, port values or fields of a reply for some inputs. */
  constructor(build: Build, cues: Cues, less?: ReadonlyMap<InputEntry, unknown>) {
    this.less = less;
    this.build = build;
    this.cues = cues;
    this.waits = new Waits(cues);
    this.page = new PlayedPage(this.waits, cues.head.base);
    this.hosts = new Hosts(cues, (name) => this.lose("read", name));
    this.targets = new Targets(this.page, this.hosts, less !== undefined);
    this.page.screen.command = (channel, what) => this.command(channel, what);
  }

  get hasLoaded(): boolean {
    return this.exports !== undefined;
  }

  /** That of the program that was started last. */
  get module(): string {
    return this.programs.at(-1)?.module ?? "";
  }

  /** In the input that is being played. */
  get hasSentMessage(): boolean {
    return this.played.message !== "";
  }

  private get input(): Outermost {
    return this.cues.inputs[this.at]!;
  }

  /** Plays the next input, with all that came during it. Returns nothing at the end. */
  next(): PlayedInput | undefined {
    const input = this.cues.inputs[this.at + 1];
    if (!input) return undefined;
    this.at++;
    const { entry, before, nested } = input;
    this.page.screen.now = this.waits.now = this.hosts.now = this.at;
    this.commands.clear();
    this.commandCounts.clear();
    this.passes.clear();
    this.crash = "";
    const told = { source: "", atMs: entry.ms, delayMs: 0, causeAgo: 0, message: "", ms: 0, retimed: false };
    const played = (this.played = { ...told, kind: "start", changed: false, crashed: false, unheard: false });
    for (const cue of before) this.play(cue);
    for (const cues of nested.values()) this.unplayed.add(cues);
    const run = this.prepare(entry, true);
    const whole = (): void => {
      const start = now();
      this.guarded(run);
      for (const point of nested.keys()) this.guarded(() => this.playAll(nested.get(point)));
      for (let wait; (wait = this.waits.takeUnknownSleeper());) this.guarded(wait.callback);
      played.ms = now() - start;
    };
    if (this.build.around) this.build.around(entry, this, whole);
    else whole();
    if (played.message) this.lastMessage = this.lastUndrawn = this.at;
    if (entry.type === "frame" && !played.message) this.lastUndrawn = -1;
    return played;
  }

  private lose(kind: Loss["kind"], name: string, detail = ""): void {
    if (this.loss === NO_LOSS) this.loss = { kind, name, detail };
  }

  private command(channel: string, what: string): void {
    if (this.commands.has(channel)) this.commands.get(channel)!.push(what);
    else this.commands.set(channel, [what]);
  }

  /** As a browser does for a callback: an error ends it, and nothing else. */
  private guarded(run: () => void): void {
    try {
      run();
    } catch (error) {
      this.crash ||= classOf(error);
      this.played.crashed = true;
      this.build.crashed?.(error);
    }
  }

  private playAll(cues: Cue[] | undefined): void {
    if (cues && this.unplayed.delete(cues)) for (const cue of cues) this.play(cue);
  }

  /** Plays what came at this point of the recorded input. */
  private pass(point: "draw" | "dom"): void {
    this.playAll(this.input.nested.get(`${point} ${this.countPass(point)}`));
  }

  private countPass(key: string): number {
    const count = (this.passes.get(key) ?? 0) + 1;
    this.passes.set(key, count);
    return count;
  }

  private play({ entry, at }: Cue): void {
    const outer = this.hosts.now;
    this.hosts.now = at;
    try {
      if (entry.type === "url") this.page.href = entry.href;
      else if (entry.type === "edit") this.targets.edit(entry);
      else if (entry.type === "focus") this.page.screen.focused = this.targets.nodeOf(entry);
      // An error in a port's `send` goes on to its caller, and one in a listener does not.
      else if (entry.type === "port") this.prepare(entry, false)();
      else this.guarded(this.prepare(entry, false));
    } finally {
      this.hosts.now = outer;
    }
  }

  /** All that is the player's own work is done here. What it returns is timed. */
  private prepare(entry: InputEntry, isOutermost: boolean): () => void {
    const tell = (kind: InputKind, source = "", cause = -1): void => {
      if (isOutermost) Object.assign(this.played, { kind, source, causeAgo: cause < 0 ? 0 : this.at - cause });
    };
    const unheard = (): void => void (this.played.unheard = true);
    switch (entry.type) {
      case "start":
        return this.prepareStart(entry);
      case "port": {
        tell("port", entry.name);
        const send = this.programs[entry.program - 1]?.ports[entry.name]?.send;
        const value = this.dataOf(entry, entry.value);
        return () => (send ? send(value) : this.lose("port", entry.name));
      }
      case "event": {
        tell("event", entry.event, this.targets.continues(entry) ? this.at - 1 : -1);
        const target = this.targets.targetOf(entry);
        if (!target && !entry.silent && entry.on !== "detached") this.lose("target", entry.target || "its root");
        return () => ((target && this.targets.dispatch(entry, target)) ?? false) || entry.silent || unheard();
      }
      case "timer": {
        const wait = this.waits.takeTimer(entry);
        tell(entry.repeats ? "interval" : "sleep", "", entry.repeats ? -1 : wait?.cause);
        if (isOutermost) this.played.delayMs = entry.delay;
        if (wait && wait.delay !== entry.delay) this.played.retimed = true;
        return wait?.callback ?? unheard;
      }
      case "wake":
        tell("wake", "", Math.max(0, this.lastMessage));
        return () => entry.ports.forEach((port) => this.guarded(() => this.waits.takeSleeper(port)?.callback()));
      case "frame":
        tell("frame", "", this.lastUndrawn < 0 ? Math.max(0, this.lastMessage) : this.lastUndrawn);
        return () => this.runAll(this.waits.takeFrame(entry));
      case "reply": {
        const { source, cause } = this.waits.takeSource(entry) ?? {};
        tell("reply", entry.route, cause);
        const other = source ? undefined : this.waits.unanswered;
        if (other !== undefined) this.lose("request", "", other);
        return source ? this.prepareReply(entry, source as Listened) : unheard;
      }
    }
  }

  private runAll(waits: Iterable<Wait>): void {
    for (const { callback } of waits) this.guarded(callback);
  }

  private dataOf(entry: InputEntry, recorded: unknown): unknown {
    return this.hosts.revive(this.less?.get(entry) ?? recorded);
  }

  private prepareStart(entry: EntryOf<"start">): () => void {
    const { module, flags, node, threw } = entry;
    const { page, build } = this;
    page.screen.count = () => undefined;
    const args = {
      flags: this.dataOf(entry, flags),
      node: page.addProgram(page.screen.create((node ?? ["div", "", [], []]) as FirstNode)),
    };
    const program = { module, ports: {} as Ports };
    this.programs.push(program);
    return () => {
      page.screen.count = build.count ?? page.screen.count;
      try {
        if (!this.exports) build.load((this.globals = page.globals()), this.hooks());
        const init = programsOf(this.exports).find(({ path }) => path === module)?.module["init"] as AnyFunction;
        program.ports = (init(args) as { ports?: Ports }).ports ?? {};
      } catch (error) {
        if (!threw) this.lose("start", module, describe(error).split("\n").join(" ").slice(0, 300));
        throw error;
      }
    };
  }

  private prepareReply(entry: EntryOf<"reply">, source: Listened): () => void {
    const { event: type, upload, fields } = entry;
    const given = this.dataOf(entry, fields) as ElmObject;
    const target = upload ? (source as Listened & { upload: Listened }).upload : source;
    const { length, byteLength } = (given["response"] ?? "") as Partial<string & ArrayBuffer>;
    const event = { type, target, loaded: length ?? byteLength, ...given };
    const handler = Reflect.get(target, `on${type}`) as Listener | undefined;
    return () => {
      Object.assign(source, given);
      for (const listener of handler ? [handler] : target.$listenersOf(type)) listener(event);
    };
  }

  /** What the page answered in this input, or else at the nearest time. */
  private answerTo(question: string): { value: unknown } | undefined {
    const own = this.input.answers.get(question);
    const value = own?.[Math.min(own.length, this.countPass(question)) - 1];
    return own ? { value } : nearest(this.cues.answers.get(question), this.at);
  }

  private hooks(): Hooks {
    const { build, waits, page } = this;
    const base = build.hooks;
    const noteCommands = (result: unknown): unknown => {
      for (const { home } of effectsIn((result as ElmObject)["b"]))
        this.commandCounts.set(String(home), (this.commandCounts.get(String(home)) ?? 0) + 1);
      return result;
    };
    const own: Partial<Hooks> = {
      ...this.hosts.seams(),
      exports: (exports) => (this.exports = base.exports(exports)),
      init: (init) => base.init((flags) => noteCommands(init(flags))),
      update: (update, ...rest) => {
        const { module } = this;
        const noted = (msg: unknown, model: unknown): unknown => {
          const { played } = this;
          played.message ||= build.nameOf(msg, module);
          const result = apply2(update, msg, model);
          played.changed ||= (result as ElmObject)["a"] !== model;
          return noteCommands(result);
        };
        return base.update(curry(2, noted), ...rest);
      },
      subscriptions: (subscriptions) => {
        const program = this.programs.length - 1;
        return base.subscriptions((model) => (this.subscriptions[program] = subscriptions(model)));
      },
      patch: (patch) =>
        base.patch((...args) => {
          const root = patch(...args);
          this.pass("draw");
          return root;
        }),
      outgoingPort: (setUp) =>
        base.outgoingPort((name) => {
          const port = setUp(name);
          port.subscribe((value) => {
            this.command(name, describeValue(value));
            this.sent.set(name, (this.sent.get(name) ?? 0) + 1);
            for (const cue of this.cues.portAnswers.get(`port ${name} ${this.sent.get(name)!}`) ?? []) this.play(cue);
          });
          return port;
        }),
      link: (handle) => (this.targets.links.add(handle as Listener), handle),
      portSleep: (task, name) =>
        startedWithin(task, (start) => {
          waits.sleeper = name;
          try {
            return start();
          } finally {
            waits.sleeper = "";
          }
        }),
      source: (source, kind, url) => (waits.addSource(source, kind, url), source),
      asked: (_, question) => {
        const { entry, answers } = this.input;
        if (question === "tick" && entry.type === "frame")
          Object.assign(this.played, { kind: "animation", causeAgo: 0 });
        const name = QUESTIONS[question];
        // A build may look at the clock where the recorded one did not.
        if (!name && !answers.has(question)) return Math.round(this.cues.head.epochMs + entry.ms);
        const answer = this.answerTo(question);
        if (!answer) this.lose("question", name ?? question);
        return answer?.value ?? 0;
      },
      navigating: () => {
        if (this.input.answers.has("url") && !this.passes.has("url")) page.href = String(this.answerTo("url")!.value);
      },
      found: (node, id) => {
        if (!this.input.answers.has(`found ${id}`)) return node;
        // The page's own elements are not in the player's DOM.
        return this.answerTo(`found ${id}`)!.value
          ? (node ?? Object.assign(new PlayedElement(page.screen, "div"), { id }))
          : null;
      },
      measuring: (use, id) => (node) => {
        const result = use(node);
        let count = 0;
        mapMeasures(result, () => count++);
        const measures = count > 0 ? (this.answerTo(`measure ${id} ${count}`)?.value as number[] | undefined) : [];
        if (!measures) this.lose("question", "the size of an element or of the window", id && `#${id}`);
        mapMeasures(result, (index) => measures?.[index] ?? 0);
        this.pass("dom");
        return result;
      },
      highlighter: () => (code, language) =>
        (this.cues.answers.get(`highlight ${language ?? ""} ${code}`)?.[0]?.value as string | undefined) ?? code,
    };
    return Object.assign(Object.create(base) as Hooks, own);
  }
}
