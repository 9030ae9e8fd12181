import { readFileSync } from "node:fs";

let script: string | undefined;

/** `dist/elm-impact.js`, which lies beside every bundle for Node. `data` stands in for the tag's `data-*` attributes. */
export function profilerScript(data?: Record<string, string>): string {
  script ??= readFileSync(new URL("elm-impact.js", import.meta.url), "utf8").trimEnd();
  return data ? `${script.slice(0, -"();".length)}(${JSON.stringify(data)});` : script;
}

let workerScript: string | undefined;

/** What a worker runs first. It is one line, and does nothing in a page. */
export function workerAgent(): string {
  return (workerScript ??= readFileSync(new URL("worker-agent.js", import.meta.url), "utf8").trimEnd());
}
