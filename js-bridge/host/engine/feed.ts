/** Moves what the agents have recorded into the engine, between the app's tasks. */
import type { Engine } from "#engine";
import type { Agent, Batch } from "../../agent/agent.ts";
import { clearTimer, setTimer, timeOrigin as ownOrigin } from "../../base/clock.ts";
import { RealmKind } from "../../protocol/ring.ts";

const DRAIN_DELAY_MS = 100;
const MAX_POSTPONED = 4;
const MAX_REALMS = 64;
const TOO_MANY = `More than ${MAX_REALMS} frames and workers ran Elm at once. The rest are not recorded.`;

export interface FeedListener {
  /** Takes those of the agents. */
  problems: (given: string[]) => string[];
  afterDrain: () => void;
  failed: (error: unknown) => void;
}

/** The way in for another realm than the page's own. */
export class Inlet {
  /** Its number in the engine, from its first batch on. */
  realm: number | undefined;
  /** The agent of a frame, which is asked for its batches. A worker's come by themselves. */
  agent: Agent | undefined;
  closed = false;
  problems: string[] = [];
  readonly batches: Batch[] = [];
  /** The page's id for each of its names. */
  readonly names = [0];
  /** `frame Main`, from its first batch on. */
  name = "";
  readonly about: { kind: RealmKind; timeOrigin: number };

  constructor(about: Inlet["about"]) {
    this.about = about;
  }
}

export class Feed {
  private readonly agent: Agent;
  private readonly listener: FeedListener;
  private readonly inlets = new Set<Inlet>();
  /** The latest to have had each realm after the first. */
  private readonly holders: Inlet[] = [];
  private engine: Engine | undefined;
  private timer: { id: number; urgent: boolean } | undefined;
  private postponed = 0;

  constructor(agent: Agent, listener: FeedListener) {
    this.agent = agent;
    this.listener = listener;
    agent.onActivity(() => this.schedule(agent.isUrgent));
  }

  get hasOtherRealms(): boolean {
    return this.holders.length > 0;
  }

  /** Without an engine, nothing is moved. */
  connect(engine: Engine | undefined): void {
    this.engine = engine;
    if (this.agent.recorder.memory.main.used > 0 || this.inlets.size > 0) this.schedule();
  }

  add(inlet: Inlet, batch?: Batch): void {
    // Its realm may be another's by now.
    if (inlet.closed && inlet.realm !== undefined && !this.holders.includes(inlet)) return;
    this.inlets.add(inlet);
    if (batch) inlet.batches.push(batch);
    this.schedule(inlet.agent?.isUrgent);
  }

  /** Drops the records that are waiting. Their names stay. */
  discard(): void {
    for (const { batches } of this.inlets) for (const batch of batches) batch.lanes = [];
  }

  /** Must not be called while the page's Elm is running. */
  drain(): void {
    const { agent, engine } = this;
    if (!engine) return;
    for (const { agent: other, batches } of this.inlets) {
      if (other?.recorder.busy !== false) continue;
      other.roundOff();
      batches.push(other.takeBatch());
    }
    agent.roundOff();
    if (this.timer) clearTimer(this.timer.id);
    this.timer = undefined;
    this.postponed = 0;
    agent.recorder.own(() => this.move(engine));
    this.listener.afterDrain();
  }

  schedule(urgent = false): void {
    if (!this.engine || (this.timer && (this.timer.urgent || !urgent))) return;
    if (this.timer) clearTimer(this.timer.id);
    const id = setTimer(
      () => {
        this.timer = undefined;
        try {
          if (!this.agent.recorder.busy) this.drain();
        } catch (error) {
          this.listener.failed(error);
        }
      },
      urgent ? 0 : DRAIN_DELAY_MS,
    );
    this.timer = { id, urgent };
  }

  /** Puts off the next drain. A worker's records arrive just after its message, and link the page's task to its cause. */
  awaitRecords(): void {
    if (!this.timer || this.timer.urgent || this.postponed++ >= MAX_POSTPONED) return;
    clearTimer(this.timer.id);
    this.timer = undefined;
    this.schedule();
  }

  private move(engine: Engine): void {
    const { recorder, runtime } = this.agent;
    const arrivals = [...this.inlets]
      .filter((inlet) => inlet.batches.length > 0 && this.seat(engine, inlet))
      .flatMap((inlet) => inlet.batches.map((batch) => ({ inlet, batch, ids: this.adoptNames(inlet, batch) })));
    const own = this.agent.takeBatch();
    for (const { text, kind, module, origin } of own.names) engine.addName(text, kind, module, origin);
    for (const [name, source] of own.sources) engine.setSource(name, source);
    load(engine, 0, own);
    for (const { inlet, batch, ids } of arrivals) {
      for (const id of ids) engine.addRealmName(inlet.realm!, id);
      load(engine, inlet.realm!, batch);
      inlet.problems = batch.problems;
    }
    engine.ingest(arrivals.reduce((sum, { batch }) => sum + batch.lost, own.lost));
    for (const inlet of this.inlets) {
      inlet.batches.length = 0;
      if (inlet.closed) this.inlets.delete(inlet);
    }
    const problems = new Set([own, ...this.holders].flatMap((one) => one.problems));
    engine.setConditions(
      recorder.useSampler,
      runtime.equalities.charShare,
      this.agent.calibration.turnNs,
      this.listener.problems([...problems]),
    );
  }

  /** A frame that is loaded again, or a worker that is started again, goes on in the track that it had. */
  private seat(engine: Engine, inlet: Inlet): boolean {
    if (inlet.realm !== undefined) return true;
    const { kind, timeOrigin } = inlet.about;
    const name = (inlet.name =
      `${kind === RealmKind.Worker ? "worker" : "frame"} ${inlet.batches.at(-1)!.realm}`.trim());
    const free = this.holders.findIndex((one) => one.closed && !this.inlets.has(one) && one.name === name);
    const at = free < 0 ? this.holders.length : free;
    if (at >= MAX_REALMS) {
      this.agent.problems.add(TOO_MANY);
      Object.assign(inlet, { realm: -1, closed: true });
      return false;
    }
    const twins = this.holders.filter((one) => one.name === name).length;
    this.holders[at] = inlet;
    inlet.realm = at + 1;
    engine.openRealm(at + 1, twins > 0 ? `${name} (${twins + 1})` : name, kind, timeOrigin - ownOrigin);
    return true;
  }

  /** Returns the page's ids for the names that are new. */
  private adoptNames({ names: ids }: Inlet, { names, sources }: Batch): number[] {
    const own = this.agent.recorder.names;
    const first = ids.length;
    for (const { text, kind, module, origin } of names)
      ids.push(own.id(kind, text, own.names[ids[module]!]!.text, origin));
    for (const [name, source] of sources) own.sources.set(ids[name]!, source);
    return ids.slice(first);
  }
}

function load(engine: Engine, realm: number, { probes, lanes }: Batch): void {
  for (const { base, list } of probes) {
    for (const [i, { name, owner, role, ordinal, line, brief }] of list.entries())
      engine.setProbe(realm, base + i, name, owner, role, ordinal, line, brief);
  }
  for (const [lane, words] of lanes.entries()) engine.laneBuffer(realm, lane, words.length).set(words);
}
