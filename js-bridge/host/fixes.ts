/** The fixes that can be tried in the running app, and those that are in it. */
import { type Slice, Unsound } from "../lab/run/pace.ts";
import type { ElmFile } from "../protocol/hooks.ts";
import type { Recipe } from "../protocol/results.ts";
import { NameKind } from "../protocol/ring.ts";
import type { Realms } from "./realms.ts";
import type { Lab } from "../lab/lab.ts";

interface Fix {
  title: string;
  lab: Lab;
  file: ElmFile;
  recipes: Recipe[];
}

export class Fixes {
  private readonly realms: Realms;
  private readonly changed: () => void;
  private readonly offered = new Map<string, Fix>();
  private readonly treaters = new Map<ElmFile, (fixes: Recipe[][]) => void>();
  private inForce = new Map<string, Fix>();

  constructor(realms: Realms, changed: () => void) {
    this.realms = realms;
    this.changed = changed;
  }

  get triable(): string[] {
    return [...this.offered.keys()];
  }

  get tried(): string[] {
    return [...this.inForce.keys()].sort();
  }

  get triedTitles(): string[] {
    return this.tried.map((id) => this.inForce.get(id)!.title);
  }

  /** Of the fixes that a point's visits were made with, as the engine gives them, those in one file. */
  recipesOf(ids: string, file: ElmFile): Recipe[][] {
    const fixes = (ids ? ids.split(" ") : []).map((id) => this.offered.get(id));
    if (fixes.includes(undefined)) throw new Unsound("It ran with a fix for code that has since been reloaded.");
    return fixes.flatMap((fix) => (fix?.file === file ? [fix.recipes] : []));
  }

  offer(id: string, fix: Fix): void {
    this.offered.set(id, fix);
  }

  /** It comes before `put`. */
  async prepare(id: string, slice: Slice): Promise<void> {
    const fix = this.offered.get(id);
    const treater = fix && !this.treaters.has(fix.file) && (await fix.lab.treater(fix.file, slice));
    if (treater && this.offered.has(id)) this.treaters.set(fix.file, treater);
  }

  /** Must not be called while Elm is running. If it throws, the app is as it was. */
  put(id: string): void {
    const fix = this.offered.get(id);
    if (!fix || !this.treaters.has(fix.file))
      throw new Unsound(
        `${id} cannot be tried: it is not a proven finding of the code that is running, or only the page could make its change.`,
      );
    if (!this.inForce.has(id)) this.swap(fix, new Map([...this.inForce, [id, fix]]));
  }

  undo(id: string): void {
    const fix = this.inForce.get(id);
    if (fix) this.swap(fix, new Map([...this.inForce].filter(([other]) => other !== id)));
  }

  /** For a hot reload, after which a realm's code is no longer the code that was treated, and for a frame that goes. */
  forget(lab: Lab): void {
    for (const [id, fix] of this.inForce) if (fix.lab === lab) this.undo(id);
    for (const [id, fix] of this.offered) {
      if (fix.lab !== lab) continue;
      this.offered.delete(id);
      this.treaters.delete(fix.file);
    }
  }

  private swap({ file }: Fix, next: Map<string, Fix>): void {
    const treat = (fixes: Map<string, Fix>): void =>
      this.treaters.get(file)!([...fixes.values()].flatMap((fix) => (fix.file === file ? [fix.recipes] : [])));
    try {
      treat(next);
    } catch (error) {
      treat(this.inForce);
      throw error;
    }
    this.inForce = next;
    const ids = this.tried.join(" ");
    for (const { recorder } of this.realms.agents)
      recorder.fixes = ids ? recorder.names.id(NameKind.Label, "with fix", "", ids) : 0;
    this.changed();
  }
}
