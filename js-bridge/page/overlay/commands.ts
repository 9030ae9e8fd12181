/** What the overlay's buttons do. */
import type { Bytes } from "../../base/bytes.ts";
import { describe } from "../../base/problem.ts";
import type { Session } from "../../host/session.ts";
import { ENDINGS } from "../../protocol/formats.ts";
import type { ElmFile } from "../../protocol/hooks.ts";
import type { Command } from "../../protocol/overlay.ts";
import type { ExportFormat, LinkOptions, Verdict, VerifyOptions, View } from "../../protocol/types.ts";
import type { Files } from "../files.ts";
import { copyText } from "./input.ts";
import type { Overlay } from "./overlay.ts";

/** What commands act on. */
export interface Controls {
  session: Session;
  files: Files;
  clear: () => void;
  setOpen: (open: boolean) => void;
  select: (view: View) => Promise<void>;
  link: (options: LinkOptions) => Promise<string>;
  verify: (options: VerifyOptions) => Promise<Verdict>;
  cancelExperiment: () => void;
  inspectAgain: () => void;
}

type Handlers = { [T in Command["type"]]: (command: Extract<Command, { type: T }>) => unknown };

/** Long enough for the browser to have begun reading it. */
const DOWNLOAD_URL_MS = 60_000;

export function carryOut(controls: Controls, { window, placement }: Overlay, command: Command): void {
  const { session, files } = controls;
  const save = async (format: ExportFormat): Promise<void> =>
    download(window, await files.export(format), `profile${ENDINGS[format]}`);
  const handlers: Handlers = {
    pause: () => session.setPaused(true),
    resume: () => session.setPaused(false),
    clear: () => controls.clear(),
    hide: () => controls.setOpen(false),
    dock: ({ to }) => placement.dock(to),
    copy: ({ text }) => copyText(window, text),
    // A refusal has a place of its own in the overlay.
    verify: ({ startMs, endMs, ...rest }) =>
      controls.verify({ ...rest, range: { startMs, endMs } }).catch(() => undefined),
    cancelVerify: () => controls.cancelExperiment(),
    tryFix: ({ id }) => session.tryFix(id),
    undoFix: ({ id }) => session.fixes.undo(id),
    inspectAgain: () => controls.inspectAgain(),
    watch: ({ name, watched }) => session.change((engine) => engine.watch(name, watched)),
    pairPorts: ({ request, reply }) => session.change((engine) => engine.pairPorts(request, reply)),
    edit: ({ source }) => openInEditor(window, session.runtime.files, source),
    async open({ as, offset }) {
      const offsetMs = Number(offset);
      if (Number.isNaN(offsetMs)) throw new Error(`The offset ${offset} is not a number of milliseconds.`);
      const chosen = await chooseFiles(window, as === "profile");
      if (as === "profile") return openFiles(controls, chosen);
      await files.load(chosen[0]!, { as, ...(offset.trim() && { offsetMs }) });
      if (as === "baseline") await controls.select({ panel: "compare" });
    },
    closeFile: () => session.change((engine) => engine.showRecording()),
    save: ({ format }) => save(format),
    savePage: () => save("html"),
    async copyLink() {
      copyText(window, await controls.link({}));
      files.tell("The link is on the clipboard. It holds the profile, and nothing was uploaded.");
    },
    dismissNotice: () => files.tell(""),
    pin: () => files.pin(),
    unpin: () => files.unpin(),
    acceptBaseline: () => files.pin(files.offer),
    declineBaseline: () => (files.offer = undefined),
  };
  const handle = handlers[command.type] as (command: Command) => unknown;
  Promise.resolve(handle(command)).catch((error: unknown) => files.tell(describe(error)));
}

/** Of two files, the older is the baseline. */
export async function openFiles(controls: Controls, chosen: File[]): Promise<void> {
  const [newer, older, extra] = chosen.toReversed().sort((a, b) => b.lastModified - a.lastModified);
  if (extra) return controls.files.tell("Open one file, or two to compare them.");
  if (older) await controls.files.load(older, { as: "baseline" });
  if (newer) await controls.files.load(newer, {});
  if (older) await controls.select({ panel: "compare" });
}

/** Through the dev server if there is one, and otherwise by the editor's own URL scheme. */
async function openInEditor({ document }: Window, files: ElmFile[], source: string): Promise<void> {
  const path = source.slice(0, source.lastIndexOf(":") + 1);
  const template = files.find(({ manifest }) => manifest.sites.some((site) => site.source?.startsWith(path)))?.editor;
  if (!template) throw new Error(`Only a plugin or \`elm-impact serve\` can open ${source} in an editor.`);
  if (!template.startsWith("/")) {
    return Object.assign(document.createElement("a"), {
      href: template.replace("{source}", encodeURI(source)),
    }).click();
  }
  const answer = await fetch(location.origin + template.replace("{source}", encodeURIComponent(source)), {
    method: "POST",
  });
  if (!answer.ok) throw new Error(`${source} could not be opened. ${await answer.text()}`);
}

function chooseFiles({ document }: Window, multiple: boolean): Promise<File[]> {
  const input = Object.assign(document.createElement("input"), { type: "file", multiple });
  return new Promise((resolve) => {
    input.onchange = () => resolve([...input.files!]);
    input.click();
  });
}

function download({ document }: Window, bytes: Bytes, name: string): void {
  const href = URL.createObjectURL(new Blob([bytes]));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_URL_MS);
}
