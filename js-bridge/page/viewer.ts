/** A page that is nothing but the overlay, showing the profile that the page holds or its address names. */
import { fromBase64 } from "../base/bytes.ts";
import { EMBEDDED_PROFILE_ID, readLink } from "../host/sharing.ts";
import { describe } from "../base/problem.ts";
import type { Profiler } from "./profiler.ts";

export function startViewer(profiler: Profiler): void {
  const show = async (): Promise<void> => {
    const { view, profile, url } = readLink(location.hash || location.search);
    const embedded = document.getElementById(EMBEDDED_PROFILE_ID)?.textContent;
    const bytes = profile ?? (embedded ? fromBase64(embedded) : undefined);
    if (bytes) await profiler.files.load(bytes, { name: "shared profile" });
    else if (url) await profiler.files.load(url, {});
    if (bytes ?? url) await profiler.select(view);
  };
  const showOrTell = (): void => void show().catch((error: unknown) => profiler.files.tell(describe(error)));
  profiler.setOpen(true);
  showOrTell();
  addEventListener("hashchange", showOrTell);
}
