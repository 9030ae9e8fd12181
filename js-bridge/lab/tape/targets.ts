/** Finds the node that an event or an edit went to, and calls its listeners. */
import { nodeAt } from "../../agent/tape/paths.ts";
import type { EntryOf } from "../../protocol/tape.ts";
import { type Listened, type Listener, nodesIn, PlayedElement, type PlayedNode } from "./dom.ts";
import type { Hosts } from "./hosts.ts";
import type { PlayedPage } from "./page.ts";

/** An element that has left the page is looked for first among so many that had the latest events or the focus. */
const MAX_TOUCHED = 16;

type Placed = EntryOf<"event" | "edit" | "focus">;

/** One event, which may reach several listeners. */
interface Dispatch {
  host: number;
  isStopped: boolean;
  called: Set<Listener>;
}

const topOf = (node: PlayedNode): PlayedNode => (node.parentNode ? topOf(node.parentNode) : node);

export class Targets {
  /** The listeners that `Browser.application` has given to links. */
  readonly links = new WeakSet<Listener>();
  private readonly page: PlayedPage;
  private readonly hosts: Hosts;
  private readonly hasLessData: boolean;
  private readonly touched: PlayedNode[] = [];
  /** The latest, and those that it came during. */
  private dispatches: Dispatch[] = [];

  /** With `hasLessData`, an event for a row that is not there goes to the nearest one like it. */
  constructor(page: PlayedPage, hosts: Hosts, hasLessData: boolean) {
    this.hasLessData = hasLessData;
    this.page = page;
    this.hosts = hosts;
  }

  /** Whether it is a further listener's call for an event that has been played. */
  continues({ host }: EntryOf<"event">): boolean {
    return host > 0 && this.dispatches.some((one) => one.host === host);
  }

  /** Where a build has moved the element, its id still finds it. */
  nodeOf({ program, target, id }: Placed): PlayedNode | undefined {
    const root = this.page.rootOf(program);
    const node = root && nodeAt(root, target, this.hasLessData);
    const isIt = !id || (node instanceof PlayedElement && node.$facts.get("id") === id);
    const found = isIt || !root ? node : (this.page.elementWithId(id) ?? node);
    if (found && this.touched.unshift(found) > MAX_TOUCHED) this.touched.pop();
    return found;
  }

  targetOf(entry: EntryOf<"event">): Listened | undefined {
    if (entry.on === "document" || entry.on === "window") return this.page[entry.on];
    if (entry.on !== "detached") return this.nodeOf(entry);
    const [, tag, path = ""] = /^(.*?)\[0\]\/(.*)/s.exec(entry.target) ?? [];
    for (const top of [...this.touched, ...this.page.screen.removed.toReversed()].map(topOf)) {
      const node = top.localName === tag && !this.page.holders.includes(top) ? nodeAt(top, path) : undefined;
      if (node?.$listeners?.has(entry.event)) return node;
    }
    return undefined;
  }

  edit(entry: EntryOf<"edit">): void {
    const field = this.nodeOf(entry);
    if (!(field instanceof PlayedElement)) return;
    const type = field.$facts.get("type");
    const set = (element: PlayedElement, name: string, value: unknown): void => {
      if (value) element.$facts.set(name, value);
      else element.$facts.delete(name);
      element.$change();
    };
    if (type !== "checkbox" && type !== "radio") return set(field, ".value", entry.value);
    const group = type === "radio" && entry.checked ? field.$facts.get("name") : undefined;
    for (const other of group === undefined ? [] : nodesIn(topOf(field)))
      if (other instanceof PlayedElement && other.$facts.get("name") === group) set(other, ".checked", false);
    set(field, ".checked", entry.checked);
  }

  /**
   * The tape has an entry for each listener that the event reached, so this calls one. But where this build does not
   * listen there, or does not stop an event that was stopped, the event goes on up. Returns whether anything heard it.
   */
  dispatch(entry: EntryOf<"event">, target: Listened): boolean {
    if (!this.continues(entry)) {
      const outer = entry.during ? this.dispatches : [];
      this.dispatches = [...outer, { host: entry.host, isStopped: false, called: new Set() }];
    }
    const dispatch = this.dispatches.findLast(({ host }) => host === entry.host)!;
    const note = (what: string): void => this.page.screen.command(EVENTS, `${what} ${entry.event}`);
    const event = this.hosts.event(entry.host, {
      type: entry.event,
      stopPropagation: () => ((dispatch.isStopped = true), note("stops")),
      preventDefault: () => note("prevents the default of"),
    });
    const isWanted = (listener: Listener): boolean =>
      !dispatch.called.has(listener) && (entry.on === "detached" || this.links.has(listener) === (entry.on === "link"));
    let isHeard = dispatch.isStopped;
    for (let at: Listened | null | undefined = target; at && !dispatch.isStopped;) {
      const listener: Listener | undefined = at.$listenersOf(entry.event).find(isWanted);
      if (listener) {
        dispatch.called.add(listener);
        isHeard = true;
        listener(event);
      }
      at = entry.bubbles && (!listener || entry.stopped) ? (at as Partial<PlayedNode>).parentNode : null;
    }
    return isHeard;
  }
}

/** The channel on which it is noted what became of an event. */
export const EVENTS = "events";
