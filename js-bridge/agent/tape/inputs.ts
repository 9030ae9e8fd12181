/** Puts the inputs of one run in order, and notes where in another one each came. */
import type { EntryOf, Sparse } from "../../protocol/tape.ts";
import { Fields, isField } from "./fields.ts";
import { pathTo } from "./paths.ts";
import { Snapshots } from "./snapshots.ts";
import type { Run } from "./tape.ts";

export type Input = Sparse<EntryOf<"start" | "port" | "event" | "timer" | "wake" | "frame" | "reply">>;
type Placed = Sparse<EntryOf<"event" | "edit" | "focus">>;

/** The page's code can run at any other point too, as in a `history.pushState` of its own. */
const ELSEWHERE = "end";

/** A display of 60 Hz has had a frame in any pause this long. */
const FRAME_MS = 17;

const page = globalThis as { document?: Document; location?: Location; event?: Event };

export class Inputs {
  readonly run: Run;
  readonly fields: Fields;
  readonly snapshots: Snapshots;
  /** The innermost input that is running: the page's event when it began, and the Msgs of the app and of the debugger. */
  open: { input: Input; event: Event | undefined; messages: number; ofDebugger: number } | undefined;
  /** Where in it we are, for the `during` of what comes now. */
  point = "";
  private readonly roots = new WeakMap<Node, number>();
  private outermost: Input | undefined;
  /** How often the outermost input has come by each kind of point. */
  private readonly passes = { draw: 0, dom: 0 };
  /** While a draw runs, what waits for its end to be given a path. */
  private unplaced: [Placed, Node][] | undefined;
  /** What the player will take these for. Unknown where it may be wrong. */
  private focus: number | undefined = 0;
  private href: string | undefined = "";
  private hasView = false;
  /** Whether Elm has asked for a frame since the latest one, and whether it has had a Msg. */
  private isFrameAsked = false;
  private isUnshown = false;
  private endedMs = 0;

  constructor(run: Run) {
    this.run = run;
    run.beforeSaving = () => {
      this.noteQuietFrame();
      if (!this.open) this.outermost = undefined;
    };
    this.fields = new Fields(run.secretFields);
    this.snapshots = new Snapshots(run, (host) => this.fields.numberOf(host));
  }

  /** The latest input, if nothing has come since that must be played after it. */
  get latest(): Input | undefined {
    return this.open ? undefined : this.outermost;
  }

  /** `make` takes its snapshots. Given `latest`, that input goes on. */
  during<T>(make: () => Input, work: () => T, latest?: Input): T {
    const { open: outer, point } = this;
    let input = latest;
    if (!input) {
      if (!outer) this.beginOutermost();
      // The reads of its snapshots belong to it, so they must come after it.
      input = this.run.add<Input>({ type: "timer", ms: this.run.msAt(), during: point });
      Object.assign(input, make());
      if (!outer) this.outermost = input;
    }
    this.open = { input, event: page.event, messages: 0, ofDebugger: 0 };
    this.point = ELSEWHERE;
    const startMs = latest ? this.run.msAt() : input.ms!;
    try {
      return work();
    } finally {
      this.open = outer;
      this.point = point;
      if (!outer) this.endOutermost(startMs);
    }
  }

  noteFrameAsked(): void {
    this.isFrameAsked = true;
  }

  noteFrame(): void {
    this.isFrameAsked = this.isUnshown = false;
  }

  /** Runs something of Elm's in which the page can send events. */
  passing<T>(kind: "draw" | "dom", work: () => T): T {
    const { point } = this;
    if (this.open) this.point = `${kind} ${++this.passes[kind]}`;
    try {
      return work();
    } finally {
      this.point = point;
    }
  }

  addRoot(root: Node, program: number): void {
    this.roots.set(root, program);
    this.hasView = true;
  }

  /** `patch` returns the program's root, which may be a new one. The debugger draws into nodes that are no roots. */
  draw(root: Node, patch: () => Node): Node {
    const program = this.roots.get(root);
    if (!program) return patch();
    const outer = this.unplaced;
    const unplaced: [Placed, Node][] = (this.unplaced = []);
    try {
      const patched = this.passing("draw", patch);
      this.roots.delete(root);
      this.roots.set(patched, program);
      this.fields.afterDraw(patched);
      return patched;
    } finally {
      this.unplaced = outer;
      for (const [entry, node] of unplaced) {
        this.place(entry, node);
        if (entry.type === "edit" && isField(node)) Object.assign(entry, { value: node.value, checked: node.checked });
      }
    }
  }

  /** A path in a page that is half patched would lead nowhere, so what comes during a draw is played at its end. */
  place<E extends Placed>(entry: E, node: Node): E {
    if (this.unplaced) return (this.unplaced.push([entry, node]), entry);
    const { root, path } = pathTo(node as Element, (one) => this.roots.has(one));
    const program = this.roots.get(root) ?? 0;
    const target = program ? path : `${root.localName}[0]/${path}`;
    const id = (node as Element).getAttribute("id") ?? "";
    this.run.charge(target.length + id.length);
    return Object.assign(entry, { program, target, id }, !program && entry.type === "event" && { on: "detached" });
  }

  noteEdit(node: unknown): void {
    if (!isField(node) || node.type === "file" || !this.isInside(node)) return;
    const { value, checked } = node;
    this.addState(this.place({ type: "edit", value, checked, field: this.fields.noteEdit(node) }, node), value.length);
  }

  /** The URL, if anything but Elm has changed it since Elm last knew it. */
  newUrl(): string | undefined {
    const href = page.location?.href;
    return href === this.href ? undefined : (this.href = href);
  }

  noteUrl(): void {
    const href = this.newUrl();
    if (href) this.addState({ type: "url", href }, href.length);
  }

  /** Elm is about to change the URL, and will then send a Msg. */
  expectUrl(): void {
    this.href = undefined;
  }

  noteMessage(): void {
    this.isUnshown = this.hasView;
    this.href ??= page.location?.href;
  }

  /** In a shadow tree, the document knows only the tree's host. */
  focused(): Element | undefined {
    let found: Element | undefined;
    for (let at = page.document?.activeElement; at; at = at.shadowRoot?.activeElement)
      if (at !== page.document?.body && (!found || this.isInside(at))) found = at;
    return found;
  }

  private focusedId(): number {
    const focused = this.focused();
    return focused ? this.snapshots.idOf(focused) : 0;
  }

  /** Elm asks for no frame after a draw that it made at once. A build that does not draw at once there needs one. */
  private noteQuietFrame(): void {
    if (!this.isUnshown || this.isFrameAsked || this.open) return;
    this.isUnshown = false;
    this.outermost = this.run.add<Input>({ type: "frame", ms: this.endedMs });
  }

  private endOutermost(startMs: number): void {
    this.endedMs = this.run.msAt();
    this.run.busyMs += this.endedMs - startMs;
    if (this.hasView && this.focus !== this.focusedId()) this.focus = undefined;
  }

  private beginOutermost(): void {
    if (this.isUnshown && this.run.msAt() - this.endedMs >= FRAME_MS) this.noteQuietFrame();
    this.passes.draw = this.passes.dom = 0;
    this.snapshots.beginInput();
    if (!this.hasView || this.focus === (this.focus = this.focusedId())) return;
    const focused = this.focused();
    this.addState(focused && this.isInside(focused) ? this.place({ type: "focus" }, focused) : { type: "focus" });
  }

  private addState(entry: Sparse<EntryOf<"edit" | "focus" | "url">>, textBytes = 0): void {
    this.run.add(Object.assign(entry, { ms: this.run.msAt(), during: this.point }), textBytes);
    if (!this.open) this.outermost = undefined;
  }

  private isInside(node: Node): boolean {
    let at: Node | null = node;
    while (at && !this.roots.has(at)) at = at.parentNode;
    return at !== null;
  }
}
