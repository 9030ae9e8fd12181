/** Opens a function's source in the user's editor, when the overlay asks a dev server to. */
import type { IncomingMessage, ServerResponse } from "node:http";
import { pathToFileURL } from "node:url";
import launchEditor from "launch-editor";
import type { Project } from "./project.ts";

const ROUTE = "/@elm-impact/open";

/** For a tool without a server of its own. */
export const editorLink = (project: Project, scheme = "vscode"): string =>
  `${scheme}://file${pathToFileURL(project.root).pathname}/{source}`;

export class EditorRoute {
  private readonly projects: Project[] = [];

  readonly template = (project: Project): string => {
    if (!this.projects.some(({ root }) => root === project.root)) this.projects.push(project);
    return `${ROUTE}?project=${this.projects.findIndex(({ root }) => root === project.root)}&source={source}`;
  };

  /** Only a page of the server's own origin may ask, and only for one of a project's Elm files. */
  readonly middleware = (request: IncomingMessage, response: ServerResponse, next: () => void): void => {
    if (!request.url?.startsWith(`${ROUTE}?`)) return next();
    const query = new URLSearchParams(request.url.slice(ROUTE.length));
    const [, name = "", line = ""] = /^(.*):(\d+)$/.exec(query.get("source") ?? "") ?? [];
    const file = this.projects[Number(query.get("project"))]?.sourceFile(name);
    const { origin = "", host = request.headers[":authority"] } = request.headers;
    if (request.method !== "POST" || !URL.canParse(origin) || new URL(origin).host !== host || !file) {
      response.writeHead(403).end("Only the project's own Elm files can be opened, from its own pages.");
      return;
    }
    let failure: string | undefined;
    launchEditor(`${file}:${line}`, undefined, (_file, message) => (failure = message ?? "No editor was found."));
    if (failure) response.writeHead(500).end(`${failure} Set LAUNCH_EDITOR to your editor's command.`);
    else response.writeHead(204).end();
  };
}
