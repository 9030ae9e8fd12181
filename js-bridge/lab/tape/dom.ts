/**
 * As much of a DOM as Elm's kernel uses, and no layout. Elm may give an element a property of any name, so all that is
 * our own begins with `$`.
 */
import type { FirstNode } from "../../agent/tape/data.ts";
import type { TreeNode } from "../../agent/tape/paths.ts";
import type { WorkKind } from "../../protocol/play.ts";

/** Properties that stand for an attribute of another name. `value` and `checked` stand for none. */
const FACT_NAMES: Partial<Record<string, string>> = {
  className: "class",
  htmlFor: "for",
  httpEquiv: "http-equiv",
  acceptCharset: "accept-charset",
  value: ".value",
  checked: ".checked",
};
/** An event can still come to an element that has left the page. It is looked for among so many of the latest. */
const MAX_REMOVED = 256;

export type Listener = (event: unknown) => void;

/** What the nodes of one page share. */
export class Screen {
  /** The number of the input that is being played. */
  now = 0;
  focused: PlayedNode | undefined;
  readonly removed: PlayedNode[] = [];
  count: (kind: WorkKind, amount: number) => void = () => undefined;
  /** Is told of a call that has an effect outside the DOM. */
  command: (channel: string, what: string) => void = () => undefined;
  resolve: (url: string) => string = (url) => url;

  create(shape: FirstNode): PlayedNode {
    if (!Array.isArray(shape)) return new PlayedText(this, "", shape);
    const [tag, namespace, attributes, children] = shape;
    const element = new PlayedElement(this, tag, namespace || undefined);
    for (const name of attributes) element.$facts.set(name, "");
    for (const child of children) element.appendChild(this.create(child));
    return element;
  }

  noteRemoval(node: PlayedNode): void {
    if (this.removed.push(node) >= 2 * MAX_REMOVED) this.removed.splice(0, MAX_REMOVED);
    for (let at = this.focused ?? null; at; at = at.parentNode) if (at === node) this.focused = undefined;
  }
}

export class Listened {
  $listeners: Map<string, Listener[]> | undefined;

  addEventListener(type: string, listener: Listener | null): void {
    if (listener) (this.$listeners ??= new Map()).set(type, [...this.$listenersOf(type), listener]);
  }

  removeEventListener(type: string, listener: Listener): void {
    const left = this.$listenersOf(type).filter((one) => one !== listener);
    if (left.length > 0) this.$listeners!.set(type, left);
    else this.$listeners?.delete(type);
  }

  $listenersOf(type: string): Listener[] {
    return this.$listeners?.get(type) ?? [];
  }
}

const factName = (property: string): string => FACT_NAMES[property] ?? property.toLowerCase();

// A property that no class here declares gets as far as this, and becomes one of its element's facts.
Object.setPrototypeOf(
  Listened.prototype,
  new Proxy(
    {},
    {
      get: (plain, key, node: Partial<PlayedElement>): unknown =>
        (typeof key === "string" && Object.hasOwn(node, "$facts") ? node.$facts!.get(factName(key)) : undefined) ??
        Reflect.get(plain, key),
      set(_, key, value: unknown, node: object) {
        // The kernel's own notes on a node begin so.
        if (!(node instanceof PlayedElement) || typeof key !== "string" || key.startsWith("elm"))
          return Reflect.defineProperty(node, key, { value, writable: true, configurable: true, enumerable: true });
        node.$setProperty(factName(key), value);
        return true;
      },
    },
  ),
);

export class PlayedNode extends Listened implements TreeNode {
  readonly nodeType: number;
  readonly localName: string | undefined;
  parentNode: PlayedNode | null = null;
  readonly childNodes: PlayedNode[] = [];
  elm_event_node_ref: unknown;
  readonly $screen: Screen;
  /** The latest input in which it, or anything in it, changed. */
  $changedAt: number;
  /** The other build's node that it was last found to be like. */
  $twin: PlayedNode | undefined;
  /** Where it was last seen among its siblings. */
  private $at = 0;

  constructor(screen: Screen, nodeType: number, localName?: string) {
    super();
    this.$screen = screen;
    this.$changedAt = screen.now;
    this.nodeType = nodeType;
    this.localName = localName;
  }

  get firstChild(): PlayedNode | null {
    return this.childNodes[0] ?? null;
  }

  get nextSibling(): PlayedNode | null {
    return this.$sibling(1);
  }

  get previousSibling(): PlayedNode | null {
    return this.$sibling(-1);
  }

  appendChild(child: PlayedNode): PlayedNode {
    return this.insertBefore(child, null);
  }

  insertBefore(child: PlayedNode, before: PlayedNode | null | undefined): PlayedNode {
    const DOCUMENT_FRAGMENT = 11;
    if (child.nodeType === DOCUMENT_FRAGMENT) {
      for (const inner of child.childNodes.splice(0))
        this.insertBefore(Object.assign(inner, { parentNode: null }), before);
      return child;
    }
    const next = before === child ? child.nextSibling : before;
    child.parentNode?.removeChild(child);
    child.$at = next ? this.$indexOf(next) : this.childNodes.length;
    child.parentNode = this;
    if (next) this.childNodes.splice(child.$at, 0, child);
    else this.childNodes.push(child);
    this.$change("move");
    return child;
  }

  removeChild(child: PlayedNode): PlayedNode {
    const at = this.$indexOf(child);
    this.$screen.noteRemoval(child);
    this.childNodes.splice(at, 1);
    child.parentNode = null;
    if (at < this.childNodes.length) this.childNodes[at]!.$at = at;
    this.$change("move");
    return child;
  }

  replaceChild(fresh: PlayedNode, old: PlayedNode): PlayedNode {
    this.insertBefore(fresh, old);
    return this.removeChild(old);
  }

  override addEventListener(type: string, listener: Listener | null): void {
    super.addEventListener(type, listener);
    this.$change("listener");
  }

  override removeEventListener(type: string, listener: Listener): void {
    super.removeEventListener(type, listener);
    this.$change("listener");
  }

  $change(kind?: WorkKind, amount = 1): void {
    const { now } = this.$screen;
    if (kind) this.$screen.count(kind, amount);
    this.$changedAt = now;
    for (let at = this.parentNode; at && at.$changedAt !== now; at = at.parentNode) at.$changedAt = now;
  }

  private $indexOf(child: PlayedNode): number {
    if (child.parentNode !== this) throw new TypeError("The node is not a child of this one.");
    return this.childNodes[child.$at] === child ? child.$at : (child.$at = this.childNodes.indexOf(child));
  }

  private $sibling(offset: number): PlayedNode | null {
    const at = this.parentNode ? this.parentNode.$indexOf(this) + offset : -1;
    const sibling = at < 0 ? undefined : this.parentNode!.childNodes[at];
    if (sibling) sibling.$at = at;
    return sibling ?? null;
  }
}

export class PlayedText extends PlayedNode {
  data: string;

  constructor(screen: Screen, data: string, nodeType = 3) {
    super(screen, nodeType);
    this.data = data;
    screen.count("text", 1);
  }

  get length(): number {
    return this.data.length;
  }

  get textContent(): string {
    return this.data;
  }

  replaceData(start: number, count: number, data: string): void {
    this.data = this.data.slice(0, start) + data + this.data.slice(start + count);
    this.$change("text");
  }
}

export class PlayedElement extends PlayedNode {
  readonly namespaceURI: string | undefined;
  elmFs: unknown;
  /** Its attributes, its properties, and as `style.color` its styles. */
  readonly $facts = new Map<string, unknown>();

  constructor(screen: Screen, tag: string, namespace?: string) {
    super(screen, 1, namespace ? tag : tag.toLowerCase());
    this.namespaceURI = namespace;
    screen.count("element", 1);
  }

  get tagName(): string {
    return this.localName!;
  }

  get attributes(): { name: string; value: unknown }[] {
    return [...this.$facts].map(([name, value]) => ({ name, value }));
  }

  get style(): object {
    const set = (name: string, value: unknown): boolean => (this.$setProperty(`style.${name}`, value), true);
    return new Proxy({ setProperty: set, removeProperty: set }, { set: (_, name, value) => set(String(name), value) });
  }

  set style(text: unknown) {
    this.$setProperty("style", text);
  }

  get href(): string {
    const href = this.$facts.get("href");
    return typeof href === "string" ? this.$screen.resolve(href) : "";
  }

  set href(href: unknown) {
    this.$setProperty("href", href);
  }

  /** An empty one still marks a link as a download. */
  set download(name: unknown) {
    this.setAttribute("download", String(name));
  }

  set innerHTML(html: string) {
    this.$screen.count("markup", html.length);
    this.$setProperty(factName("innerHTML"), html);
  }

  get value(): unknown {
    return this.$facts.get(".value") ?? "";
  }

  set value(value: unknown) {
    this.$setProperty(".value", value);
  }

  get checked(): unknown {
    return this.$facts.get(".checked") ?? false;
  }

  set checked(checked: unknown) {
    this.$setProperty(".checked", checked);
  }

  hasAttribute(name: string): boolean {
    return this.$facts.has(name);
  }

  getAttribute(name: string): unknown {
    return this.$facts.get(name) ?? null;
  }

  setAttribute(name: string, value: string): void {
    this.$facts.set(this.namespaceURI ? name : name.toLowerCase(), value);
    this.$change("attribute");
  }

  removeAttribute(name: string): void {
    this.$facts.delete(this.namespaceURI ? name : name.toLowerCase());
    this.$change("attribute");
  }

  setAttributeNS(_namespace: string, name: string, value: string): void {
    this.setAttribute(name, value);
  }

  removeAttributeNS(_namespace: string, name: string): void {
    this.removeAttribute(name);
  }

  /** The tape tells where the focus then is. */
  focus(): void {
    this.$screen.command("Browser.Dom", `focus #${String(this.getAttribute("id"))}`);
  }

  blur(): void {
    this.$screen.command("Browser.Dom", `blur #${String(this.getAttribute("id"))}`);
  }

  /** The tape has what is measured. */
  getBoundingClientRect(): object {
    return {};
  }

  /** elm/file clicks a link or a field that is not in the page. */
  dispatchEvent(): void {
    this.$screen.command("File", JSON.stringify([...this.$facts]));
  }

  /** Elm takes a property away by emptying it, so one that is empty counts as not there. Two say "false" instead. */
  $setProperty(name: string, value: unknown): void {
    if (name === "spellcheck" || name === "draggable") this.$facts.set(name, String(Boolean(value)));
    else if (value === "" || value === null || value === undefined || value === false) this.$facts.delete(name);
    else this.$facts.set(name, value);
    this.$change("attribute");
  }
}

/** In the document's order. */
export function* nodesIn(root: PlayedNode): Generator<PlayedNode> {
  const pending = [root];
  for (let node = pending.pop(); node; node = pending.pop()) {
    yield node;
    for (let i = node.childNodes.length; i-- > 0;) pending.push(node.childNodes[i]!);
  }
}
