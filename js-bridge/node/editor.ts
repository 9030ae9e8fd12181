/** What the overlay asks of a dev server: to open a file in the user's editor, to list it, and to write a finding's patch. */
import type { IncomingMessage, ServerResponse } from "node:http";
import { json } from "node:stream/consumers";
import { pathToFileURL } from "node:url";
import launchEditor from "launch-editor";
import { describe } from "../base/problem.ts";
import type { SourceQuestion } from "../protocol/hooks.ts";
import { type Allowed, isAllowed, ONLY_LOOPBACK } from "./callers.ts";
import { withScratchCopy } from "./compile.ts";
import type { Project } from "./project.ts";

const OPEN = "/@elm-impact/open";
const LOCATE = "/@elm-impact/locate";
const MAX_QUESTION_BYTES = 1 << 20;
const STRANGER =
  "elm-impact answers only pages on localhost, and the hosts and origins that the dev server's configuration names.";

/** For a tool without a server of its own. */
export const editorLink = (project: Project, scheme = "vscode"): string =>
  `${scheme}://file${pathToFileURL(project.root).pathname}/{source}`;

export class EditorRoute {
  allowed: Allowed = ONLY_LOOPBACK;
  private readonly projects: Project[] = [];
  private readonly compiler: string | undefined;

  /** Without a compiler, patches are given as they were written, and say so. */
  constructor(compiler: string | undefined) {
    this.compiler = compiler;
  }

  readonly template = (project: Project): string => `${OPEN}?project=${this.numberOf(project)}&source={source}`;
  readonly locator = (project: Project): string => `${LOCATE}?project=${this.numberOf(project)}`;

  /** It may come before the dev server's own checks, so it makes its own. It answers only about a project's Elm files. */
  readonly middleware = (request: IncomingMessage, response: ServerResponse, next: () => void): void => {
    const route = [OPEN, LOCATE].find((one) => request.url?.startsWith(`${one}?`));
    if (!route) return next();
    if (request.method !== "POST" || !isAllowed(request, this.allowed)) {
      response.removeHeader("Access-Control-Allow-Origin");
      return void response.writeHead(403).end(STRANGER);
    }
    // The page may be a back end's. This answer goes only to a caller that has passed the check.
    response.setHeader("Access-Control-Allow-Origin", "*");
    const query = new URLSearchParams(request.url!.slice(route.length));
    const project = this.projects[Number(query.get("project"))];
    const [, name = "", line = ""] = /^(.*):(\d+)$/.exec(query.get("source") ?? "") ?? [];
    const file = project?.sourceFile(name);
    if (route === OPEN && file) open(`${file}:${line}`, response);
    else if (route === LOCATE && project && Number(request.headers["content-length"]) <= MAX_QUESTION_BYTES)
      void answer(project, this.compiler, request, response);
    else response.writeHead(403).end("Only the project's own Elm files can be opened.");
  };

  private numberOf(project: Project): number {
    if (!this.projects.some(({ root }) => root === project.root)) this.projects.push(project);
    return this.projects.findIndex(({ root }) => root === project.root);
  }
}

function open(place: string, response: ServerResponse): void {
  let failure: string | undefined;
  launchEditor(place, undefined, (_file, message) => (failure = message ?? "No editor was found."));
  if (failure) response.writeHead(500).end(`${failure} Set LAUNCH_EDITOR to your editor's command.`);
  else response.writeHead(204).end();
}

async function answer(
  project: Project,
  compiler: string | undefined,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  try {
    const [patcher, question] = [await project.patcher(), (await json(request)) as SourceQuestion];
    const answered = await withScratchCopy(project, compiler, (compile) => patcher.answer(question, compile));
    response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify(answered));
  } catch (error) {
    console.warn(`elm-impact: the Elm source could not be read (${describe(error)}).`);
    response.writeHead(400).end();
  }
}
