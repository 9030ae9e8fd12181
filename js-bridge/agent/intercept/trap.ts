/**
 * Catches the exports of a compiled file that is running. The first file assigns `scope.Elm`, where `scope` is the
 * window or a CommonJS module's exports. A later one merges its modules into that object.
 */
import { type ElmExports, isObject, programsOf } from "../hooks/elm.ts";
import { assign } from "./onset.ts";

export interface ExportListener {
  /** Returns the exports of a profiled copy of the file, which has a program at `path`; or nothing, to keep the original. */
  replace: (path: string) => ElmExports | undefined;
  /** The file has ended without such an export. */
  missed: () => void;
}

const KEY = "Elm";

export class ExportTrap {
  private readonly listener: ExportListener;
  /** The objects that may have an `Elm` of their own already. */
  private readonly scopes = new Set<object>([globalThis]);
  /** Each takes away one accessor. */
  private undos: (() => void)[] = [];

  constructor(listener: ExportListener) {
    this.listener = listener;
  }

  /** It lasts until the export, or else until the script that is running has ended. */
  set(): void {
    this.remove();
    const undos = this.undos;
    const exported = (scope: object, value: unknown): void => {
      this.remove();
      this.scopes.add(scope);
      const [program] = programsOf(value);
      assign(scope, KEY, (program && this.listener.replace(program.path)) ?? value);
    };
    function set(this: object, value: unknown): void {
      exported(this, value);
    }
    for (const scope of this.scopes) {
      const own = Reflect.getOwnPropertyDescriptor(scope, KEY);
      if (!own?.configurable || !own.writable) continue;
      const value: unknown = own.value;
      const get = (): unknown => (isObject(value) ? this.mergeTarget(value as ElmExports) : value);
      Reflect.defineProperty(scope, KEY, { get, set });
      undos.push(() => Reflect.defineProperty(scope, KEY, own));
    }
    Reflect.defineProperty(Object.prototype, KEY, { configurable: true, set });
    undos.push(() => Reflect.deleteProperty(Object.prototype, KEY));
    void Promise.resolve().then(() => {
      if (this.undos !== undos) return;
      this.remove();
      this.listener.missed();
    });
  }

  private remove(): void {
    for (const undo of this.undos) undo();
    this.undos = [];
  }

  /** Lets Elm do its own merging, and report its own clashes, but swaps each module that it adds. */
  private mergeTarget(root: ElmExports): ElmExports {
    let copy: { exports: ElmExports | undefined } | undefined;
    const at = (target: ElmExports, path: string[]): ElmExports =>
      new Proxy(target, {
        get(_, name: string) {
          const value = target[name];
          return isObject(value) ? at(value, [...path, name]) : value;
        },
        set: (_, name: string, value: ElmExports) => {
          this.remove();
          copy ??= { exports: this.listener.replace(programsOf({ [name]: value }, path)[0]?.path ?? "") };
          const swapped = [...path, name].reduce<unknown>(
            (node, key) => (isObject(node) ? node[key] : undefined),
            copy.exports,
          );
          return Reflect.set(target, name, swapped ?? value);
        },
      });
    return at(root, []);
  }
}

/** The modules of the programs in the global `Elm`, read without running any getter of the page's. */
export function globalPrograms(): string[] {
  try {
    return programsOf(Reflect.getOwnPropertyDescriptor(globalThis, KEY)?.value).map(({ path }) => path);
  } catch {
    // Until it has compiled, elm-watch puts a proxy there that throws at any use.
    return [];
  }
}
