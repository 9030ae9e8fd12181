/**
 * Makes versions of a program in which some definitions have other code. Only those, and the definitions that use
 * them, are evaluated again. The rest keep the values that they have in the version that it is built on.
 */
import type { AnyFunction, ElmFile, Scope } from "../../protocol/hooks.ts";
import { CompiledFile, Unit } from "../../rewrite/code/compiled-file.ts";
import { evaluate } from "../../agent/evaluate.ts";
import { programsOf } from "../../agent/hooks/elm.ts";
import type { Parts } from "../../agent/hooks/swap.ts";
import { Unsound } from "./pace.ts";

/** New text for some units, and the values of the names in it that the file does not define. */
export interface Changes {
  texts: Map<Unit, string>;
  given: Scope;
  /** Has the last word on the text of each unit that is evaluated. */
  finish?: ((text: string) => string) | undefined;
}

export interface Version {
  scope: Scope;
  partsOf: (path: string) => Parts;
}

const EXPORTS = "$$programs";
/** Treatments and the comparator use these, whether or not the app does. */
const KERNEL =
  "_VirtualDom_text _VirtualDom_thunk _VirtualDom_node _VirtualDom_diff _VirtualDom_render _VirtualDom_applyPatches _List_fromArray _Utils_Tuple2 _Utils_cmp _Json_runHelp _Json_andThen _Json_succeed _List_Cons _Platform_batch _Platform_createManager _Scheduler_succeed";
/** A second port of one name would crash. */
const isPort = ({ text }: Unit): boolean => /_Platform_(incoming|outgoing)Port\(\s*['"]/.test(text);

export class Linker {
  readonly file: CompiledFile;
  /** Whether lazy nodes that a model holds may be written into, since no running app has them. */
  readonly ownsModels: boolean;
  /** What the programs can reach, in the file's order. The statements that only start things are not among them. */
  units: Unit[] = [];
  private readonly users = new Map<string, Unit[]>();
  private readonly programKinds = new Map<Unit, string>();
  private readonly surroundings: Record<string, unknown>;
  private readonly exports: Unit;

  constructor(given: ElmFile, source: string | undefined) {
    const { manifest, surroundings, letters } = given;
    if (letters && letters[0] !== letters[1])
      throw new Unsound(
        "The page reads the Elm script in another encoding than it is written in, so a copy would have other text. Serve it as UTF-8.",
      );
    if (source === undefined)
      throw new Unsound("A file from `elm-impact instrument` does not carry the source that running it again needs.");
    if (manifest.programKinds.length === 0)
      throw new Unsound(
        "elm-optimize-level-2 has made the calls direct, so no function can be replaced. Use a build without it.",
      );
    this.ownsModels = given.isPlayed ?? false;
    this.surroundings = surroundings?.() ?? {};
    this.file = new CompiledFile(source, manifest);
    this.exports = new Unit(`var ${EXPORTS}=${this.file.exports};`, Infinity);
  }

  /** Must be run to its end before anything else is used. */
  *prepare(): Generator<void> {
    const { file } = this;
    yield* file.read();
    for (const { at, ...expressions } of file.manifest.programKinds) {
      const unit = file.unitAt(at);
      const fields = Object.entries(expressions).flatMap(([name, text]) => (text ? [`${name}:${text}`] : []));
      const parts = `return{${fields.join()}};`;
      this.programKinds.set(unit, unit.text.slice(0, at - unit.start) + parts + unit.text.slice(at - unit.start));
    }
    const reached = new Set([this.exports, ...KERNEL.split(" ").flatMap((name) => file.declarers(name))]);
    for (const unit of reached) {
      for (const name of file.namesUsedBy(unit)) {
        for (const declarer of file.declarers(name)) reached.add(declarer);
        if (this.users.has(name)) this.users.get(name)!.push(unit);
        else this.users.set(name, [unit]);
      }
      yield;
    }
    this.units = [...reached].sort((a, b) => a.start - b.start);
  }

  usersOf(identifier: string): Unit[] {
    return this.users.get(identifier) ?? [];
  }

  /** Statements that define some top-level names, with all that those need. */
  codeOf(names: string[]): string {
    const { file } = this;
    const reached = new Set(names.flatMap((name) => file.declarers(name)));
    for (const unit of reached)
      for (const name of file.namesUsedBy(unit)) file.declarers(name).forEach((one) => reached.add(one));
    return this.units.flatMap((unit) => (reached.has(unit) ? unit.text : [])).join("\n");
  }

  /** A whole copy without probes. It shares nothing with the running app. */
  copy(changes: Changes): Version {
    return this.evaluate(this.units, {}, changes);
  }

  /** The units that a version with these changes evaluates again. */
  affectedBy(changed: Iterable<Unit>): Unit[] {
    const affected = new Set([...changed, ...this.programKinds.keys()].filter((unit) => !isPort(unit)));
    for (const { declares } of affected) {
      for (const name of declares) {
        for (const unit of [...this.file.declarers(name), ...this.usersOf(name)]) if (!isPort(unit)) affected.add(unit);
      }
    }
    return this.units.filter((unit) => affected.has(unit));
  }

  link(base: Scope, changes: Changes): Version {
    return this.evaluate(this.affectedBy(changes.texts.keys()), base, changes);
  }

  private evaluate(units: Unit[], base: Scope, { texts, given, finish = (text) => text }: Changes): Version {
    const { file } = this;
    const textOf = (unit: Unit): string | undefined => texts.get(unit) ?? this.programKinds.get(unit);
    const namesOf = (unit: Unit): string[] => (textOf(unit) ? file.namesUsedIn(textOf(unit)!) : file.namesUsedBy(unit));
    const body = units.map((unit) => finish(textOf(unit) ?? unit.text)).join("\n");
    const declared = new Set(units.flatMap(({ declares }) => declares));
    const taken =
      units === this.units ? [] : [...new Set(units.flatMap(namesOf))].filter((name) => !declared.has(name));
    const code = `"use strict";({${Object.keys(this.surroundings).join()}})=>(function({${taken.join()}},{${Object.keys(given).join()}}){${body}\nreturn{${[...declared].join()}}})`;
    const run = (evaluate(code) as AnyFunction)(this.surroundings) as AnyFunction;
    const scope = Object.assign(Object.create(base) as Scope, run(base, given));
    const programs = programsOf(scope[EXPORTS]);
    return {
      scope,
      partsOf(path) {
        const init = programs.find((one) => one.path === path)?.module["init"] as AnyFunction | undefined;
        if (!init) throw new Unsound("The program was started in a way that cannot be copied.");
        return init() as Parts;
      },
    };
  }
}
