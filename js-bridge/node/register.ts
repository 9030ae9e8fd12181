/** `node --import elm-impact/register`: profiles each compiled Elm file that is loaded, and saves a profile at exit. */
import Module from "node:module";
import { fileURLToPath } from "node:url";
import { createInertApi, recordingApi } from "../host/api.ts";
import { acceptInstrumented } from "../agent/hooks/ahead-of-time.ts";
import { readOptions } from "../host/options.ts";
import { describe } from "../base/problem.ts";
import { Session } from "../host/session.ts";
import { tapeApi } from "../host/tapes/api.ts";
import { saveTape } from "../host/tapes/saving.ts";
import { Instrumenter, needsProbes } from "./instrument.ts";
import { loadParser, Project } from "./project.ts";
import { saveAtEnd } from "./register/saving.ts";

const tell = (message: string): void => console.error(`elm-impact: ${message}`);
const variable = (name: string): string | undefined => process.env[`ELM_IMPACT_${name}`];

const data = {
  include: variable("INCLUDE"),
  exclude: variable("EXCLUDE"),
  memoryMb: variable("MEMORY_MB"),
  // Under `run`, nothing would ask for a tape.
  tapeMb: variable("TAPE_MB") ?? (variable("RUN") ? "0" : undefined),
  portPairs: variable("PORT_PAIRS"),
};
const options = readOptions(data, tell);
const session = new Session(options, { changed: () => undefined, failed: ({ message }) => tell(message) });
const instrumenter = new Instrumenter({ ...options, verifiable: variable("RUN") === "findings" });

function instrumented(source: string, file: string): string {
  try {
    if (!needsProbes(source)) return source;
    return instrumenter.instrument(source, file, Project.around(variable("PROJECT") ?? file)).code;
  } catch (error) {
    tell(`${file} is not profiled. ${describe(error)}`);
    return source;
  }
}

interface Loaded {
  source?: string | Uint8Array | null;
}
interface Loader {
  registerHooks?: (hooks: {
    load: (url: string, context: unknown, next: (url: string, context: unknown) => Loaded) => Loaded;
  }) => void;
  prototype: { _compile: (this: unknown, source: string, file: string, ...rest: unknown[]) => unknown };
}

function watchLoading(): void {
  const { registerHooks, prototype } = Module as unknown as Loader;
  const compile = prototype._compile;
  prototype._compile = function (source, file, ...rest) {
    return compile.call(this, instrumented(source, file), file, ...rest);
  };
  // Only ES modules need this, which Node has from 22.15.
  registerHooks?.({
    load(url, context, next) {
      const loaded = next(url, context) as Loaded & { format?: string };
      if (loaded.format !== "module" || !url.startsWith("file:") || !loaded.source) return loaded;
      return { ...loaded, source: instrumented(Buffer.from(loaded.source).toString(), fileURLToPath(url)) };
    },
  });
}

try {
  await Promise.all([session.ready, loadParser()]);
  const api = {
    ...createInertApi("Under Node, elm-impact only records. Read its profile with `elm-impact report`."),
    ...recordingApi(session),
    ...tapeApi(() => session.realms.tapes(), saveTape),
  };
  acceptInstrumented(api, session.runtime, ({ message }) => tell(message));
  Object.assign(globalThis, { ElmImpact: api });
  watchLoading();
  saveAtEnd(session, { output: variable("OUTPUT") ?? "elm-impact-{pid}.elmimpact", run: variable("RUN"), tell });
} catch {
  // The session has told why, and the program runs unprofiled.
}
