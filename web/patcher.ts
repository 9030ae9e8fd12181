/** Lists the demo's source and writes its patches in the page, since a hosted site has no dev server to ask. */
import { Patcher } from "../js-bridge/node/source/patcher.ts";
import { elmParser } from "../js-bridge/node/source/syntax.ts";
import type { PageSources } from "../js-bridge/protocol/hooks.ts";

/** The text of the demo's Elm files, by their paths. The build fills it in. */
declare const DEMO_FILES: Partial<Record<string, string>>;

const grammar = await fetch(new URL("tree-sitter-elm.wasm", import.meta.url));
const parse = await elmParser(new Uint8Array(await grammar.arrayBuffer()));

function read(module: string): { file: string; text: string } | undefined {
  const file = `src/${module.replaceAll(".", "/")}.elm`;
  const text = DEMO_FILES[file];
  return text === undefined ? undefined : { file, text };
}

/** The demo is a program of its own, with no tests beside it. */
const importersOf = (module: string): string[] =>
  Object.entries(DEMO_FILES).flatMap(([file, text = ""]) =>
    text.split("\n").some((line) => line.split(" ", 2).join(" ") === `import ${module}`)
      ? [file.slice("src/".length, -".elm".length).replaceAll("/", ".")]
      : [],
  );

export const answer: PageSources = (question) =>
  new Patcher({ read, importersOf }, parse).answer(question, () => Promise.resolve("no-compiler"));
