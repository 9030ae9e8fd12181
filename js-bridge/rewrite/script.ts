/** Takes compiled Elm out of whatever surrounds it, as a script of the compiler's own shape on which a tape can be played. */
import type { Manifest } from "../protocol/manifest.ts";
import { manifestOf } from "./index.ts";
import { findElmScopes } from "./scope.ts";

const OPENING = "(function(scope){\n'use strict';\n";
const CLOSING = /\n_Platform_export\(\{.*\}\);\}\(this\)\);\s*$/;
const DEBUGGER = /^(\s*var _Browser_(element|document) =) _Debugger_\2 \|\|/gm;

const WEB_GL = /^\s*function _WebGL_render\(\w+\) \{/m;

/** Its programs start without Elm's debugger, and WebGL makes its canvas but draws nothing. */
const forPlaying = (script: string): string =>
  script.replace(DEBUGGER, "$1").replace(WEB_GL, '$&return document.createElement("canvas");');

export function scriptOf(source: string, { body, exports }: Pick<Manifest, "body" | "exports">): string {
  const definitions = source.slice(body.start, body.end).replaceAll("import.meta.hot", "undefined");
  return forPlaying(
    `${OPENING}${definitions}\n_Platform_export(${source.slice(exports.start, exports.end)});}(this));`,
  );
}

/** One for each compiled file in a text. The compiler's own output is told by its two ends, and needs no parsing. */
export function scriptsIn(source: string): string[] {
  const isAlone =
    source.indexOf("function _Platform_initialize(") === source.lastIndexOf("function _Platform_initialize(");
  if (isAlone && source.startsWith(OPENING) && CLOSING.test(source.slice(source.lastIndexOf("\n_Platform_export("))))
    return [forPlaying(source)];
  return findElmScopes(source).map((scope) => scriptOf(source, manifestOf(scope)));
}
