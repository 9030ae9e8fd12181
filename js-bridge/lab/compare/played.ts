/** Whether two builds that play one tape side by side have behaved the same in their latest input. */
import { pathTo } from "../../agent/tape/paths.ts";
import type { Difference } from "../../protocol/evidence.ts";
import type { Parting } from "../../protocol/play.ts";
import { nodesIn, PlayedElement, type PlayedNode, PlayedText } from "../tape/dom.ts";
import { describeValue } from "../tape/page.ts";
import type { Player } from "../tape/player.ts";
import { EVENTS } from "../tape/targets.ts";
import { effectsIn } from "./effects.ts";
import { firstMismatch, type Mismatch, type TreeReader } from "./shown.ts";
import { Styles } from "./styles.ts";

type Found = Omit<Parting, "input">;

const LISTENER = "listener for ";

const dataOf = (node: PlayedNode): string => (node instanceof PlayedText ? node.data : "");
const textOf = (fact: unknown): string => (typeof fact === "string" ? fact : fact === true ? "" : describeValue(fact));

function factsOf(node: PlayedNode): Record<string, string> {
  if (!(node instanceof PlayedElement)) return { text: dataOf(node) };
  const facts: Record<string, string> = { namespace: node.namespaceURI ?? "" };
  for (const [name, value] of node.$facts) facts[name] = textOf(value);
  for (const type of node.$listeners?.keys() ?? []) facts[LISTENER + type] = "one";
  return facts;
}

/** From its program's root, with nothing of the app's data. */
function placeOf(node: PlayedNode): string {
  const { root, path } = pathTo(node, (one) => one.parentNode?.parentNode === null);
  return `${root.localName ?? "text"}${path && "/"}${path}`.replace(/\/text\[\d+\]$/, "");
}

function describeNode(node: PlayedNode | undefined): string {
  const MAX_LENGTH = 200;
  let text = "";
  for (const one of node ? nodesIn(node) : []) if (text.length < MAX_LENGTH) text += dataOf(one);
  return node?.localName ? `<${node.localName}>${text}` : node ? JSON.stringify(text) : "";
}

function explain({ difference, left, right, fact, extra }: Mismatch<PlayedNode>): Found {
  if (fact === undefined) {
    const [a, b] = extra
      ? ["left" in extra ? extra.left : undefined, "right" in extra ? extra.right : undefined]
      : [left, right];
    return { difference, where: placeOf(a ?? b!), before: describeNode(a), after: describeNode(b) };
  }
  const kind: Difference = fact.startsWith(".") ? "fields" : fact.startsWith(LISTENER) ? "events" : difference;
  const [before, after] = [left, right].map((node) => {
    const value = factsOf(node)[fact];
    return value === undefined || kind === "events" ? (value ?? "") : JSON.stringify(value);
  }) as [string, string];
  return { difference: kind, where: `${placeOf(left)}: ${fact.replace(/^\./, "")}`, before, after };
}

function subscriptionsOf({ subscriptions, waits, page }: Player): string {
  const homes = subscriptions.flatMap((bag) => effectsIn(bag).map(({ home }) => String(home)));
  const events = [page.document, page.window].flatMap(({ $listeners }) => [...($listeners?.keys() ?? [])]);
  const all = [
    ...homes.filter((home) => home !== "Time" || waits.intervals.length === 0),
    ...events.map((type) => `${type} events`),
    ...waits.intervals.map((ms) => `Time.every ${ms}`),
  ];
  return [...new Set(all)].sort().join(", ");
}

export class PlayedPair {
  private readonly players: [Player, Player];
  private readonly styles = new Styles();
  /** The sheets in each node, as they were at the input given. */
  private readonly sheets = new WeakMap<PlayedNode, { at: number; sheets: string[] }>();

  constructor(before: Player, after: Player) {
    this.players = [before, after];
  }

  /** Must be asked after every input, until there is one: what neither build has touched since is not looked at. */
  difference(): Found | undefined {
    const [before, after] = this.players;
    if (!before.crash !== !after.crash)
      return {
        difference: "crash",
        where: before.crash ? "first" : "second",
        before: before.crash,
        after: after.crash,
      };
    const focusOf = ({ page }: Player): string => (page.screen.focused ? placeOf(page.screen.focused) : "");
    return (
      this.inCommands() ??
      this.inText("subscriptions", "", subscriptionsOf) ??
      this.inNodes() ??
      this.inText("dom", "title", ({ page }) => page.title) ??
      this.inText("focus", "", focusOf)
    );
  }

  private inText(difference: Difference, where: string, describe: (player: Player) => string): Found | undefined {
    const [before, after] = this.players.map(describe) as [string, string];
    return before === after ? undefined : { difference, where, before, after };
  }

  private inCommands(): Found | undefined {
    for (const channel of new Set(this.players.flatMap(({ commands }) => [...commands.keys()]))) {
      const [difference, where] =
        channel === EVENTS ? (["events", "a listener"] as const) : (["commands", channel] as const);
      const found = this.inText(difference, where, ({ commands }) => commands.get(channel)?.join(", ") ?? "");
      if (found) return found;
    }
    // What `Task` or `Random` is asked to do never reaches the page.
    for (const home of new Set(this.players.flatMap(({ commandCounts }) => [...commandCounts.keys()]))) {
      const found = this.inText("commands", home, ({ commandCounts }) => `${commandCounts.get(home) ?? 0} of them`);
      if (found) return found;
    }
    return undefined;
  }

  private inNodes(): Found | undefined {
    const [left, right] = this.players.map(({ page }) => page.holders) as [PlayedNode[], PlayedNode[]];
    const { now } = this.players[0].page.screen;
    const isUntouched = (node: PlayedNode): boolean => node.$changedAt < now;
    if ([...left, ...right].every(isUntouched)) return undefined;
    const reader: TreeReader<PlayedNode> = {
      tagOf: (node) => node.localName,
      factsOf,
      childrenOf: (node) => node.childNodes,
      isEmptyText: (node) => dataOf(node) === "",
      areSettled(a, b) {
        const wereAlike = a.$twin === b;
        a.$twin = b;
        return wereAlike && isUntouched(a) && isUntouched(b);
      },
    };
    for (const [i, holder] of left.entries()) {
      const mismatch = right[i] && firstMismatch(reader, holder, right[i]);
      if (mismatch) return explain(mismatch);
    }
    const [these, those] = [left, right].map((holders) => holders.flatMap((holder) => this.sheetsIn(holder)));
    const classes = function* (): Generator<string> {
      for (const holder of left)
        for (const node of nodesIn(holder))
          if (node instanceof PlayedElement) yield textOf(node.$facts.get("class") ?? "");
    };
    const style = this.styles.firstMismatch(these!, those!, classes);
    const rule = (value: string | undefined): string => (value === undefined ? "" : `${style!.selector} { ${value} }`);
    return style && { difference: "styles", where: style.property, before: rule(style.left), after: rule(style.right) };
  }

  private sheetsIn(node: PlayedNode): string[] {
    const { childNodes } = node;
    if (node.localName === "style") return [childNodes.map(dataOf).join("")];
    if (childNodes.length === 0 || (childNodes.length === 1 && !childNodes[0]!.localName)) return [];
    const known = this.sheets.get(node);
    if (known?.at === node.$changedAt) return known.sheets;
    const sheets = childNodes.flatMap((child) => this.sheetsIn(child));
    this.sheets.set(node, { at: node.$changedAt, sheets });
    return sheets;
  }
}
