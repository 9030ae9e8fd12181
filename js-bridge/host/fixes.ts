/** The fixes that can be tried in the running app, and those that are in it. */
import { quietly } from "../agent/evaluate.ts";
import type { Runtime } from "../agent/hooks/index.ts";
import type { Linker } from "../agent/rerun/linker.ts";
import { Unsound } from "../agent/rerun/pace.ts";
import type { Treatment } from "../agent/rerun/treatment.ts";
import { treatedParts } from "../agent/treat/live.ts";
import type { ElmFile } from "../protocol/hooks.ts";
import { NameKind } from "../protocol/ring.ts";

interface Fix {
  file: ElmFile;
  linker: Linker;
  treatment: Treatment;
}

export class Fixes {
  /** What follows the name of a point while the present fixes are in force. Each set of them has its own. */
  label = "";
  private readonly runtime: Runtime;
  private readonly changed: () => void;
  private readonly offered = new Map<string, Fix>();
  private inForce = new Map<string, Fix>();
  private readonly sets: string[] = [];

  constructor(runtime: Runtime, changed: () => void) {
    this.runtime = runtime;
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
    if (!this.inForce.has(id)) this.swap(fix.file, new Map([...this.inForce, [id, fix]]));
  }

  undo(id: string): void {
    const fix = this.inForce.get(id);
    if (fix) this.swap(fix.file, new Map([...this.inForce].filter(([other]) => other !== id)));
  }

  /** For a hot reload, after which the app's code is no longer the code that was treated. */
  forget(): void {
    for (const id of this.tried) this.undo(id);
    this.offered.clear();
  }

  private swap(file: ElmFile, next: Map<string, Fix>): void {
    const { recorder } = this.runtime;
    const running = this.runtime.running.get(file)!;
    const apply = (fixes: Map<string, Fix>): void => {
      const own = [...fixes.values()].filter((fix) => fix.file === file);
      running.swap(
        own[0] &&
          treatedParts(
            running,
            own[0].linker,
            own.map(({ treatment }) => treatment),
          ),
      );
    };
    recorder.own(() =>
      quietly(() => {
        try {
          apply(next);
        } catch (error) {
          apply(this.inForce);
          throw error;
        }
      }),
    );
    this.inForce = next;
    const set = this.tried.sort().join();
    if (set && !this.sets.includes(set)) this.sets.push(set);
    const number = this.sets.indexOf(set) + 1;
    this.label = set && `with fix${number > 1 ? ` ${number}` : ""}`;
    recorder.fixes = set ? recorder.names.id(NameKind.Label, this.label) : 0;
    this.changed();
  }
}
