/** What the overlay's buttons do. */
import type { Command } from "#engine";
import type { Bytes } from "../files/contents.ts";
import { ENDINGS } from "../files/formats.ts";
import { describe } from "../problem.ts";
import type { Profiler } from "../profiler.ts";
import type { ExportFormat } from "../types.ts";
import type { ElmFile } from "../verify/kept-steps.ts";
import { copyText } from "./input.ts";

/** Long enough for the browser to have begun reading it. */
const DOWNLOAD_URL_MS = 60_000;

/** `window` is the overlay's own. */
export function obey(profiler: Profiler, window: Window, { action, amount, ...texts }: Command): void {
  const { session, desk } = profiler;
  const [first, second] = [texts.first as string, texts.second as string];
  const actions: Record<string, () => unknown> = {
    pause: () => session.setPaused(true),
    resume: () => session.setPaused(false),
    clear: () => profiler.clear(),
    hide: () => profiler.setOpen(false),
    // A refusal has a place of its own in the overlay.
    verify: () => profiler.verify({ point: first, function: second, speedup: amount }).catch(() => undefined),
    cancel: () => profiler.cancelExperiment(),
    watch: () => session.change((engine) => engine.watch(first, amount > 0)),
    pair: () => session.change((engine) => engine.pairPorts(first, second)),
    edit: () => openInEditor(window, session.runtime.files, first),
    close: () => session.change((engine) => engine.showRecording()),
    dismiss: () => desk.tell(""),
    pin: () => desk.pin(),
    unpin: () => desk.unpin(),
    accept: () => desk.pin(desk.offer),
    decline: () => (desk.offer = undefined),
    export: async () =>
      download(window, await desk.export(first as ExportFormat), `profile${ENDINGS[first as ExportFormat]}`),
    async link() {
      copyText(window, await profiler.link({}));
      desk.tell("The link is on the clipboard. It holds the profile, and nothing was uploaded.");
    },
    async open() {
      const offsetMs = Number(second);
      if (Number.isNaN(offsetMs)) throw new Error(`The offset ${second} is not a number of milliseconds.`);
      const files = await chooseFiles(window, first === "show");
      if (first === "show") return openFiles(profiler, files);
      await desk.load(files[0]!, { as: first as "baseline" | "merge", ...(second.trim() && { offsetMs }) });
      if (first === "baseline") await profiler.select({ panel: "compare" });
    },
  };
  Promise.resolve(actions[action as string]?.()).catch((error: unknown) => desk.tell(describe(error)));
}

/** Of two files, the older is the baseline. */
export async function openFiles(profiler: Profiler, files: File[]): Promise<void> {
  const [newer, older, extra] = files.toReversed().sort((a, b) => b.lastModified - a.lastModified);
  if (extra) return profiler.desk.tell("Open one file, or two to compare them.");
  if (older) await profiler.desk.load(older, { as: "baseline" });
  if (newer) await profiler.desk.load(newer, {});
  if (older) await profiler.select({ panel: "compare" });
}

/** Through the dev server if there is one, and otherwise by the editor's own URL scheme. */
async function openInEditor({ document }: Window, files: ElmFile[], source: string): Promise<void> {
  const template = files.find(({ manifest }) => manifest.sites.some((site) => site.source === source))?.editor;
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
