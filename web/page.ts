/** Starts the demo on the scene, panel and selection that the address names, and makes such addresses. */
import { describe } from "../js-bridge/base/problem.ts";
import { linkTo, readLink } from "../js-bridge/host/sharing.ts";
import { type PageSources, SOURCES } from "../js-bridge/protocol/hooks.ts";
import type { ElmImpact } from "../js-bridge/protocol/types.ts";
import { onSceneChanged, onSwitch, say } from "./outcome.ts";

interface Port<T> {
  subscribe: (listen: (value: T) => void) => void;
}

interface Inlet<T> {
  send: (value: T) => void;
}

const REHEARSALS = 4;
const GUESTS = 120;

declare const ElmImpact: ElmImpact;
declare const Elm: {
  Main: {
    init: (options: { node: Element; flags: { scene: string; guests: Record<"invited" | "replied", string[]> } }) => {
      ports: {
        rehearse: Inlet<null>;
        timed: Inlet<number>;
        fetchReport: Port<number>;
        reportFetched: Inlet<string>;
        fixSwitched: Port<{ fix: string; on: boolean }>;
        sceneChanged: Port<{ scene: string; fixed: boolean }>;
      };
    };
  };
};

const sources: PageSources = async (question) => (await import("./patcher.ts")).answer(question);
Object.assign(globalThis, { [SOURCES]: sources });

// The demo keeps to the part of the page that the overlay leaves.
addEventListener("elm-impact-layout", (event) => {
  for (const [side, pixels] of Object.entries((event as CustomEvent<Record<string, number>>).detail))
    document.body.style.setProperty(side, `${pixels}px`);
});

const tell = (error: unknown): void => say(describe(error));
let scene = new URLSearchParams(location.hash.slice(1)).get("scene") ?? "typing";

const invited = Array.from({ length: GUESTS }, (_, i) => `guest-${(i * 7919) % 10_007}@example.org`);
const guests = { invited, replied: invited.filter((_, i) => i % 4 > 0) };
const { ports } = Elm.Main.init({ node: document.querySelector("#app")!, flags: { scene, guests } });

async function fetchTitle(serverMs: number): Promise<string> {
  const held = new Promise((resolve) => setTimeout(resolve, serverMs));
  const { title } = (await (await fetch("report.json", { cache: "no-store" })).json()) as { title: string };
  await held;
  return title;
}

ports.fetchReport.subscribe((serverMs) => void fetchTitle(serverMs).catch(describe).then(ports.reportFetched.send));
let isFitted = false;

/** The load scene teaches the same on any machine, because its data is sized by the best of a few rehearsals. */
function fitLoadScene(): void {
  if (scene !== "load" || isFitted) return;
  isFitted = true;
  const times = Array.from({ length: REHEARSALS }, () => {
    const start = performance.now();
    ports.rehearse.send(null);
    return performance.now() - start;
  });
  ports.timed.send(Math.min(...times));
}

setTimeout(fitLoadScene);
ports.sceneChanged.subscribe((changed) => {
  const isOther = scene !== changed.scene;
  scene = changed.scene;
  if (isOther) history.replaceState(null, "", `#scene=${scene}`);
  // An estimate plays all that was done since the page loaded, and the other scenes are slow on purpose.
  if (isOther && scene === "growth") return location.reload();
  onSceneChanged(changed.fixed);
  setTimeout(fitLoadScene);
});
ports.fixSwitched.subscribe(({ fix, on }) => void onSwitch(fix, on).catch(tell));

async function share(): Promise<void> {
  const view = ElmImpact.view();
  // A time is of this visitor's recording alone.
  delete view.range;
  delete view.zoom;
  const link = `${await linkTo(new URL(location.href), { view })}&scene=${scene}`;
  history.replaceState(null, "", link);
  await navigator.clipboard.writeText(link);
  say("The link is on the clipboard. To share the recording too, choose File in the overlay.");
}

document.querySelector<HTMLElement>("#share")!.onclick = () =>
  void share().catch(() => say("The link is in the address bar."));
if (location.hash)
  ElmImpact.select({
    ...readLink(location.hash).view,
    ...(location.hash === "#scene=growth" && { panel: "findings" }),
  }).catch(tell);

addEventListener("hashchange", () => location.reload());
