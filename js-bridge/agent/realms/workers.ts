/**
 * How the agent of a worker finds its page. The page puts a channel's number in the fragment of each worker's URL,
 * which no server is sent. An agent that finds it there posts one greeting, which the page takes out before the app
 * can see it. All else goes through the port in that greeting.
 */
import type { Agent, Batch } from "../agent.ts";
import { setTimer, timeOrigin } from "../../base/clock.ts";
import type { RecordedTape } from "../../protocol/tape.ts";
import { isObject } from "../hooks/elm.ts";
import { MAX_CHANNELS, Posts, type Sender } from "./posts.ts";

const FRAGMENT = "#elm-impact=";
const GREETING = "$$elmImpact";
const BATCH_DELAY_MS = 50;
const MESSAGE_EVENTS = ["message", "messageerror"];

export type Order = "pause" | "resume" | "clear" | "flush" | "tape";

/** `flushed` marks the answer to that order. Without a `batch`, there is no Elm in the worker yet. */
export interface Dispatch {
  batch: Batch | undefined;
  flushed: boolean;
  /** Only in the answer to that order. */
  tape?: RecordedTape;
}

export interface Greeting {
  timeOrigin: number;
  port: MessagePort;
}

export interface WorkerHost {
  /** Counts the workers of a page and its frames, from 0. */
  nextWorker: () => number;
  /** Returns what to do when the app ends that worker. */
  addWorker: (greeting: Greeting) => () => void;
  /** A worker that has greeted has sent the app a message. */
  heardFromWorker: () => void;
}

export function watchWorkers(agent: Agent, host: WorkerHost): void {
  if (typeof Worker !== "function") return;
  const posts = new Posts(agent.recorder);

  function follow(worker: Worker, channel: number): void {
    const receive = posts.follow(worker as Sender, channel, false);
    const listen = (event: Event): void => {
      if (workerHasGreeted) host.heardFromWorker();
      // Only a greeting, which has a port, is read. Chromium can give a second reader an integer as a float, and that
      // makes the app's arithmetic several times slower for good.
      const message = event as Partial<MessageEvent<unknown>>;
      const data = !workerHasGreeted && message.ports?.length ? message.data : undefined;
      if (!isObject(data) || !(GREETING in data)) return receive(event);
      event.stopImmediatePropagation();
      workerHasGreeted = true;
      const ended = host.addWorker(data[GREETING] as Greeting);
      const terminate = worker.terminate.bind(worker);
      const value = (): void => (terminate(), ended());
      Object.defineProperty(worker, "terminate", { value, writable: true, configurable: true });
    };
    let workerHasGreeted = false;
    for (const type of MESSAGE_EVENTS) worker.addEventListener(type, listen, true);
  }

  globalThis.Worker = new Proxy(Worker, {
    construct(target, [url, ...rest]: unknown[], newTarget: typeof Worker) {
      const canMark = (typeof url === "string" || url instanceof URL) && !/^data:|#/i.test(String(url));
      const channel = canMark ? (host.nextWorker() % MAX_CHANNELS) + 1 : 0;
      const args = [canMark ? `${String(url)}${FRAGMENT}${channel}` : url, ...rest];
      const worker = Reflect.construct(target, args, newTarget) as Worker;
      if (canMark) follow(worker, channel);
      return worker;
    },
  });
}

/** In a worker: the number that its page gave it, or 0 if that page is not being profiled. */
export const ownChannel = (): number =>
  location.hash.startsWith(FRAGMENT) ? Number(location.hash.slice(FRAGMENT.length)) : 0;

/** In a worker, before it has sent or received anything. */
export function reportToPage(agent: Agent): void {
  const { port1: port, port2 } = new MessageChannel();
  const greeting: Greeting = { timeOrigin, port: port2 };
  postMessage({ [GREETING]: greeting }, { transfer: [port2] });

  let [hasPosted, isDue] = [false, false];
  const receive = new Posts(agent.recorder).follow(self as Sender, ownChannel(), true, () => (hasPosted = true));
  for (const type of MESSAGE_EVENTS) addEventListener(type, receive, true);

  const send = (flushed: boolean): void => {
    hasPosted = false;
    const batch = agent.runtime.files.length + agent.problems.size > 0 ? agent.takeBatch() : undefined;
    port.postMessage({ batch, flushed } satisfies Dispatch, batch?.lanes.map(({ buffer }) => buffer) ?? []);
  };
  const sendSoon = (): void => {
    if (isDue) return;
    isDue = true;
    setTimer(() => (agent.roundOff(), (isDue = false), send(false)), BATCH_DELAY_MS);
  };
  agent.runtime.attachListeners.push((reloaded) => {
    if (reloaded || agent.runtime.files.length > 1) return;
    // The page may end the worker as soon as it has a reply.
    agent.onActivity(() => (hasPosted || agent.isUrgent ? send(false) : sendSoon()));
    void agent.calibration.start();
  });
  port.onmessage = ({ data: order }: MessageEvent<Order>) => {
    if (order === "clear") agent.clear();
    else if (order === "flush") send(true);
    else if (order === "tape")
      port.postMessage({ batch: undefined, flushed: false, tape: agent.runtime.tape.recorded() } satisfies Dispatch);
    else agent.setPaused(order === "pause");
  };
}
