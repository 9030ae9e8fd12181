/** Rewrites compiled Elm ahead of time: the core of the plugins, the proxy, `instrument` and `register`. */
import { isUtf8 } from "node:buffer";
import { gzipSync } from "node:zlib";
import MagicString, { type SourceMap } from "magic-string";
import { version } from "../../package.json";
import { ATTACH, type InstrumentedFile } from "../protocol/hooks.ts";
import { inertHooks } from "../rewrite/inert-hooks.ts";
import { DefinitionCache } from "../rewrite/cache.ts";
import { Edits } from "../rewrite/edits.ts";
import type { ModuleFilter } from "../rewrite/elm-names.ts";
import { rewrite } from "../rewrite/index.ts";
import { type Manifest, packSites } from "../protocol/manifest.ts";
import { namesFromAround } from "../rewrite/free-names.ts";
import { type ElmScope, findElmScopes, holdsElm } from "../rewrite/scope.ts";
import { wordsIn } from "../rewrite/words.ts";
import type { Project } from "./project.ts";

const MAX_CACHED_FILES = 16;

export interface InstrumentOptions extends ModuleFilter {
  /** Whether the file carries its own source, which findings and Verify need. */
  verifiable?: boolean;
  /** A URL template for opening a source file, given the project. */
  editor?: (project: Project) => string;
  /** A URL that writes the patches of findings, if there is a server for that. */
  locator?: (project: Project) => string | undefined;
}

export interface Instrumented {
  code: string;
  map: () => SourceMap;
}

export const needsProbes = (source: string): boolean => holdsElm(source) && !source.includes(ATTACH);

/** Changes a script whose encoding is not known. Bytes that are not UTF-8 come back as they were. */
export function asText(bytes: Buffer, change: (text: string) => string): Buffer {
  const encoding = isUtf8(bytes) ? "utf8" : "latin1";
  return Buffer.from(change(bytes.toString(encoding)), encoding);
}

/** A JavaScript string that reads the same in any encoding, and is safe inside a `<script>`. */
const literal = (text: string): string =>
  `'${text.replace(/['\\<\x7f-\uffff]/g, (letter) => `\\u${letter.charCodeAt(0).toString(16).padStart(4, "0")}`)}'`;

/** Code for `ElmFile.letters`. */
function lettersOf(code: string): string {
  const [some = ""] = /[^\0-\x7f\u2028\u2029]+/.exec(code) ?? [];
  return `[${literal(some)},'${some}']`;
}

export class Instrumenter {
  private readonly options: InstrumentOptions;
  private readonly caches = new Map<string, DefinitionCache>();

  constructor(options: InstrumentOptions) {
    this.options = options;
  }

  /** A file that is instrumented again under the same `id`, on the same page, is a hot reload. `prefix` goes first. */
  instrument(source: string, id: string, project?: Project, prefix = ""): Instrumented {
    const cache = this.caches.get(id) ?? new DefinitionCache();
    this.caches.delete(id);
    const { skeleton, cuts, placed } = cache.skim(source);
    const scopes = findElmScopes(skeleton, cuts);
    if (scopes.length > 1 && placed.length > 0) return this.instrument(source, id, project, prefix);

    const edits = new Edits();
    if (prefix) edits.insert(0, prefix);
    for (const [i, scope] of scopes.entries()) {
      const hooks = (manifest: Manifest): string => this.hooksFor(source, scope, manifest, `${id}#${i}`, project);
      rewrite(source, scope, edits, {
        ...this.options,
        hooks,
        reuse: scopes.length === 1 ? { cache, placed } : undefined,
      });
    }
    if (scopes.length === 1) this.caches.set(id, cache);
    if (this.caches.size > MAX_CACHED_FILES) this.caches.delete(this.caches.keys().next().value!);
    return { code: edits.apply(source), map: () => mapOf(source, edits, id) };
  }

  private hooksFor(
    source: string,
    scope: ElmScope,
    manifest: Manifest,
    id: string,
    project: Project | undefined,
  ): string {
    const { verifiable, editor, locator } = this.options;
    project?.locate(manifest.sites);
    const code = source.slice(manifest.body.start, manifest.body.end);
    const file: InstrumentedFile = {
      version,
      id,
      manifest: { ...manifest, sites: [] },
      sites: packSites(manifest.sites),
      words: wordsIn(code),
    };
    if (project && editor) file.editor = editor(project);
    const located = project && locator?.(project);
    if (located) file.locator = located;
    // In base64, so that no tool takes it for the code itself, and gzipped, since a page keeps every hot reload's script.
    const packed = verifiable
      ? `,packedSource:"${gzipSync(source.slice(0, manifest.exports.end), { level: 1 }).toString("base64")}",surroundings:${surroundingsOf(source, scope)},letters:${lettersOf(code)}`
      : "";
    const inert = String(inertHooks).replace(/\s*\n\s*/g, " ");
    return `globalThis.ElmImpact?.${ATTACH}?.({...JSON.parse(${literal(JSON.stringify(file))})${packed}${located ? ",loadedAt:Error().stack" : ""}})??(${inert})(${manifest.sites.length})`;
  }
}

/** Code for `ElmFile.surroundings`. A name that is declared in a block beside the Elm code is not in its scope. */
function surroundingsOf(source: string, scope: ElmScope): string {
  const fields = namesFromAround(source, scope).map((name) => `${name}:typeof ${name}>"u"?void 0:${name}`);
  return `()=>({${fields.join()}})`;
}

function mapOf(source: string, edits: Edits, name: string): SourceMap {
  const text = new MagicString(source);
  edits.forEach((at, inserted) => text.appendLeft(at, inserted));
  return text.generateMap({ source: name, includeContent: true, hires: "boundary" });
}
