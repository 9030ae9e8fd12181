/** The fixes that can be tried in the running app, and those that are in it. */
import type { Linker } from "../lab/run/linker.ts";
import { Unsound } from "../lab/run/pace.ts";
import type { Treatment } from "../lab/run/treatment.ts";
import type { ElmFile } from "../protocol/hooks.ts";
import { NameKind } from "../protocol/ring.ts";
import type { Realms } from "./realms.ts";
import type { Lab } from "../lab/lab.ts";

interface Fix {
  lab: Lab;
  file: ElmFile;
  linker: Linker;
  treatment: Treatment;
}

export class Fixes {
  /** What follows the name of a point while the present fixes are in force. Each set of them has its own. */
  label = "";
  private readonly realms: Realms;
  private readonly changed: () => void;
  private readonly offered = new Map<string, Fix>();
  private inForce = new Map<string, Fix>();
  private readonly sets: string[] = [];

  constructor(realms: Realms, changed: () => void) {
    this.realms = realms;
    this.changed = changed;
  }

  get triable(): string[] {
    return [...this.offered.keys()];
  }

  get tried(): string[] {
    return [...this.inForce.keys()];
  }

  offer(id: string, fix: Fix): void {
    this.offered.set(id, fix);
  }

  /** Must not be called while Elm is running. If it throws, the app is as it was. */
  put(id: string): void {
    const fix = this.offered.get(id);
    if (!fix) throw new Unsound(`${id} cannot be tried: it is not a proven finding of the code that is running.`);
    if (!this.inForce.has(id)) this.swap(fix, new Map([...this.inForce, [id, fix]]));
  }

  undo(id: string): void {
    const fix = this.inForce.get(id);
    if (fix) this.swap(fix, new Map([...this.inForce].filter(([other]) => other !== id)));
  }

  /** For a hot reload, after which a realm's code is no longer the code that was treated, and for a frame that goes. */
  forget(lab: Lab): void {
    for (const [id, fix] of this.inForce) if (fix.lab === lab) this.undo(id);
    for (const [id, fix] of this.offered) if (fix.lab === lab) this.offered.delete(id);
  }

  private swap({ lab, file }: Fix, next: Map<string, Fix>): void {
    const inFile = (fixes: Map<string, Fix>): Fix[] => [...fixes.values()].filter((fix) => fix.file === file);
    try {
      lab.treat(file, inFile(next));
    } catch (error) {
      lab.treat(file, inFile(this.inForce));
      throw error;
    }
    this.inForce = next;
    const set = this.tried.sort().join();
    if (set && !this.sets.includes(set)) this.sets.push(set);
    const number = this.sets.indexOf(set) + 1;
    this.label = set && `with fix${number > 1 ? ` ${number}` : ""}`;
    for (const { recorder } of this.realms.agents)
      recorder.fixes = set ? recorder.names.id(NameKind.Label, this.label) : 0;
    this.changed();
  }
}
