/** What the overlay's buttons do. */
import type { Bytes } from "../../base/bytes.ts";
import { setTimer } from "../../base/clock.ts";
import { describe } from "../../base/problem.ts";
import type { Access } from "../../host/engine/questions.ts";
import type { Session } from "../../host/session.ts";
import { list, onServerOf } from "../../host/sources.ts";
import type { ElmFile } from "../../protocol/hooks.ts";
import type { Command } from "../../protocol/overlay.ts";
import type { ExportFormat, LinkOptions, View } from "../../protocol/types.ts";
import type { AutoGrower } from "../auto-grower.ts";
import type { AutoInspector } from "../auto-inspector.ts";
import type { Experiments } from "../experiments.ts";
import type { Files } from "../files.ts";
import type { OnPage } from "../on-page/on-page.ts";
import { copyText } from "./input.ts";
import type { Overlay } from "./overlay.ts";

/** What commands act on. */
export interface Controls {
  session: Session;
  files: Files;
  experiments: Experiments;
  onPage: OnPage;
  clear: (undoable: boolean) => void;
  view: () => View;
  setOpen: (open: boolean) => void;
  select: (view: View) => Promise<void>;
  link: (options: LinkOptions) => ReturnType<Files["link"]>;
  autoInspector: AutoInspector;
  autoGrower: AutoGrower;
}

type Handlers = { [T in Command["type"]]: (command: Extract<Command, { type: T }>) => unknown };

/** Long enough for the browser to have begun reading it. */
const DOWNLOAD_URL_MS = 60_000;

function offsetOf(typed: string): number | undefined {
  if (Number.isNaN(Number(typed))) throw new Error(`The offset ${typed} is not a number of milliseconds.`);
  return typed.trim() ? Number(typed) : undefined;
}

function linkNotice(link: string, cut: string): string {
  const local = new URL(link).pathname.startsWith("/@elm-impact/") ? "It opens only while this server runs." : "";
  return ["The link is on the clipboard. It holds the profile, and nothing was uploaded.", cut, local].join(" ").trim();
}

export function carryOut(controls: Controls, overlay: Overlay, command: Command): void {
  const { session, files, experiments, onPage } = controls;
  const { window, placement } = overlay;
  const elmFiles = (): ElmFile[] => session.realms.agents.flatMap(({ runtime }) => runtime.files);
  const save = async (format: ExportFormat): Promise<void> =>
    download(window, await files.save(format, controls.view()));
  const changeMerges = async (change: (access: Access) => string): Promise<void> => {
    const access = await session.access();
    files.tell(access.call(() => change(access)));
  };
  const handlers: Handlers = {
    pause: () => session.setPaused(true),
    resume: () => session.setPaused(false),
    clear: () => controls.clear(true),
    undoClear: () => session.undoClear(),
    popOut: () => overlay.togglePopOut(),
    outline: ({ on }) => onPage.setOutlining(on),
    pointAt: () => onPage.setPointing(!onPage.status().pointing),
    readSource: async ({ request }) => overlay.setListing(await list(elmFiles(), request)),
    hide: () => controls.setOpen(false),
    dock: ({ to }) => placement.dock(to),
    async copy({ text }) {
      await copyText(window, text);
      files.confirm("Copied.");
    },
    // A refusal has a place of its own in the overlay.
    verify: ({ startMs, endMs, ...rest }) =>
      experiments.verify({ ...rest, range: { startMs, endMs } }).catch(() => undefined),
    cancelVerify: () => experiments.cancel(),
    tryFix: ({ id }) => session.tryFix(id),
    undoFix: ({ id }) => session.fixes.undo(id),
    inspectAgain: () => controls.autoInspector.lookAgain(),
    inspectOnPage: () => controls.autoInspector.lookOnPage(),
    stopInspecting: () => controls.autoInspector.stop(),
    growAgain: () => controls.autoGrower.growAgain(),
    stopGrowing: () => controls.autoGrower.stop(),
    watch: ({ name, watched }) => session.change((engine) => engine.watch(name, watched)),
    pairPorts: ({ request, reply }) => session.change((engine) => engine.pairPorts(request, reply)),
    edit: ({ source }) => openInEditor(window, elmFiles(), source),
    async open({ as, offset }) {
      const offsetMs = offsetOf(offset);
      const chosen = await chooseFiles(window, as === "profile");
      if (as === "profile") return openFiles(controls, chosen);
      await files.load(chosen[0]!, { as, ...(offsetMs !== undefined && { offsetMs }) });
      if (as === "baseline") await controls.select({ panel: "compare" });
    },
    closeFile: () => session.change((engine) => engine.showRecording()),
    cancelOpen: () => files.fetching?.abort(),
    swap: () => files.swap(),
    async moveMerged({ name, offset }) {
      const offsetMs = offsetOf(offset) ?? NaN;
      await changeMerges(({ module, engine }) => module.moveMerged(engine, name, offsetMs));
    },
    unmerge: ({ name }) => changeMerges(({ module, engine }) => module.unmerge(engine, name)),
    save: ({ format }) => save(format),
    savePage: () => save("html"),
    saveTape: async () => download(window, await files.saveTape()),
    async copyLink() {
      const { link, cut } = await controls.link({});
      await copyText(window, link);
      files.confirm(linkNotice(link, cut));
    },
    dismissNotice: () => files.tell(""),
    async pin() {
      await files.pin();
      files.confirm("Pinned as the baseline. Compare shows what changes from here on.");
    },
    unpin: () => files.unpin(),
    acceptBaseline: () => files.pin(files.offer),
    declineBaseline: () => (files.offer = undefined),
  };
  const handle = handlers[command.type] as (command: Command) => unknown;
  new Promise((resolve) => resolve(handle(command))).catch((error: unknown) => files.tell(describe(error)));
}

/** Of two files, the older is the baseline. */
export async function openFiles(controls: Controls, chosen: File[]): Promise<void> {
  const [newer, older, extra] = chosen.toReversed().sort((a, b) => b.lastModified - a.lastModified);
  if (extra) return controls.files.tell("Open one file, or two to compare them.");
  if (older) await controls.files.loadPair([older], [newer!]);
  const view: View | undefined = older ? { panel: "compare" } : newer && (await controls.files.load(newer, {}));
  if (view) await controls.select(view);
}

/** Through the dev server if there is one, and otherwise by the editor's own URL scheme. */
async function openInEditor({ document }: Window, files: ElmFile[], source: string): Promise<void> {
  const path = source.slice(0, source.lastIndexOf(":") + 1);
  const file = files.find(({ manifest }) => manifest.sites.some((site) => site.source?.startsWith(path)));
  const template = file?.editor;
  if (!template) throw new Error(`Only a plugin or \`elm-impact serve\` can open ${source} in an editor.`);
  if (!template.startsWith("/")) {
    return Object.assign(document.createElement("a"), {
      href: template.replace("{source}", encodeURI(source)),
    }).click();
  }
  const answer = await fetch(onServerOf(file, template.replace("{source}", encodeURIComponent(source))), {
    method: "POST",
  }).catch(() => {
    throw new Error(
      `The dev server did not answer. If this page is not on localhost, name its origin in that server's configuration.`,
    );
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

function download({ document }: Window, { bytes, name }: { bytes: Bytes; name: string }): void {
  const href = URL.createObjectURL(new Blob([bytes]));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimer(() => URL.revokeObjectURL(href), DOWNLOAD_URL_MS);
}
