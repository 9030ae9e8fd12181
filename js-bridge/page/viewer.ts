/** A page that is nothing but the overlay, showing the profile that the page holds or its address names. */
import { type Bytes, fromBase64 } from "../base/bytes.ts";
import { EMBEDDED_BASELINE_ID, EMBEDDED_PROFILE_ID, readLink } from "../host/sharing.ts";
import { describe } from "../base/problem.ts";
import type { Profiler } from "./profiler.ts";

function embedded(id: string): Bytes | undefined {
  const text = document.getElementById(id)?.textContent;
  return text ? fromBase64(text) : undefined;
}

export function startViewer(profiler: Profiler): void {
  const show = async (): Promise<void> => {
    const link = readLink(location.hash || location.search || (document.documentElement.dataset["view"] ?? ""));
    const profile = link.profile ?? embedded(EMBEDDED_PROFILE_ID);
    const baseline = link.baseline ?? embedded(EMBEDDED_BASELINE_ID);
    if (profile && baseline)
      await profiler.files.loadPair([baseline, "the shared baseline"], [profile, "shared profile"]);
    else if (profile) await profiler.files.load(profile, { name: "shared profile" });
    else if (link.url) await profiler.files.load(link.url, {});
    if (profile ?? link.url) await profiler.select(link.view);
  };
  const showOrTell = (): void => void show().catch((error: unknown) => profiler.files.tell(describe(error)));
  profiler.setOpen(true);
  showOrTell();
  addEventListener("hashchange", showOrTell);
}
