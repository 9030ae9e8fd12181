/** The programs that have a view. They are held weakly, so one that the page has let go of is collected as without us. */
import type { ElmFile } from "../../protocol/hooks.ts";

/** What a program has drawn last. */
export interface Screen {
  file: ElmFile;
  path: string;
  model: unknown;
  tree: unknown;
  element: Node;
  /** Draws the same model once more. */
  redraw: () => void;
}

export class Screens {
  private readonly refs = new Set<WeakRef<Screen>>();
  private readonly collected = new FinalizationRegistry<WeakRef<Screen>>((ref) => this.refs.delete(ref));
  /** Nothing refers to a program without listeners or ports, so its element keeps it while it can be seen. */
  private readonly owners = new WeakMap<Node, Screen>();

  /** Takes a program's latest draw, and what this returned for the draw before it. */
  show(drawn: Screen, before: Screen | undefined): Screen {
    const screen = before ? Object.assign(before, drawn) : drawn;
    this.owners.set(screen.element, screen);
    if (before) return screen;
    const ref = new WeakRef(screen);
    this.refs.add(ref);
    this.collected.register(screen, ref);
    return screen;
  }

  all(): Screen[] {
    return [...this.refs].flatMap((ref) => ref.deref() ?? []);
  }
}
