/** Profiles that travel in a link, or in a web page of their own. */
import type { View } from "../protocol/types.ts";
import { type Bytes, fromBase64, toBase64, transformed } from "../base/bytes.ts";

/** Chat and mail programs begin to cut links at about this length. */
const MAX_LINK_LENGTH = 64_000;
/** Of a profile that is too long, in the next try. */
const MOST_KEPT = 0.8;
/** Any share below 1 cuts a profile to the view. This one then keeps every task. */
const ALL_OF_THE_VIEW = 1 - Number.EPSILON;
export const EMBEDDED_PROFILE_ID = "elm-impact-profile";
export const EMBEDDED_BASELINE_ID = "elm-impact-baseline";

/** What the sender sees. */
export interface Shared {
  view?: View;
  profile?: Bytes | undefined;
  baseline?: Bytes | undefined;
}

const packed = async (profile: Bytes): Promise<string> =>
  toBase64(await transformed(profile, new CompressionStream("gzip")));

function fieldsOf({ range, zoom, flameZoom, together = [], switches = [], ...rest }: View = {}): URLSearchParams {
  const fields = new URLSearchParams();
  for (const [key, value] of Object.entries<string | number | undefined>(rest))
    if (value !== undefined && value !== "") fields.set(key, String(value));
  if (range) fields.set("range", `${range.startMs}-${range.endMs}`);
  if (zoom) fields.set("zoom", `${zoom.startMs},${zoom.endMs}`);
  if (flameZoom) fields.set("flameZoom", `${flameZoom.from},${flameZoom.to}`);
  for (const name of together) fields.append("together", name);
  for (const name of switches) fields.append("switches", name);
  return fields;
}

/** A link to a viewer. Its fragment, which no server is sent, holds the view and the profiles. */
export async function linkTo(viewer: URL, { view, ...profiles }: Shared): Promise<string> {
  const fields = fieldsOf(view);
  for (const [key, bytes] of Object.entries<Bytes | undefined>(profiles))
    if (bytes) fields.set(key, (await packed(bytes)).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", ""));
  return new URL(`#${fields.toString()}`, viewer).href;
}

/** `sharedAt` gives the profiles cut down to a share, as in an `Extract`. They are cut no more than the link needs. */
export async function fittingLink(
  viewer: URL,
  sharedAt: (share: number) => Promise<Shared>,
): Promise<{ link: string; share: number }> {
  const steps = [0, 1, ALL_OF_THE_VIEW];
  for (let share = steps.shift()!, before = Infinity; ;) {
    const link = await linkTo(viewer, await sharedAt(share));
    if (link.length <= MAX_LINK_LENGTH) return { link, share };
    if (share > 0 && share < ALL_OF_THE_VIEW && link.length >= before) {
      throw new RangeError(
        `This profile needs a link of ${link.length} characters, and the limit is ${MAX_LINK_LENGTH}. Save it as a web page instead.`,
      );
    }
    share = steps.shift() ?? share * Math.min(MOST_KEPT, (MOST_KEPT * MAX_LINK_LENGTH) / link.length);
    before = link.length;
  }
}

export function readLink(fragment: string): Shared & { view: View; url: string | undefined } {
  const fields = new URLSearchParams(fragment.replace(/^[#?]/, ""));
  const [startMs = 0, endMs = 0] = fields.get("range")?.split("-").map(Number) ?? [];
  const pairOf = (key: string, first: string, second: string): object => {
    const [from = 0, to = 0] = fields.get(key)?.split(",").map(Number) ?? [];
    return to > from && Number.isFinite(to - from) ? { [key]: { [first]: from, [second]: to } } : {};
  };
  const view = {
    ...Object.fromEntries(
      ["panel", "point", "function", "action", "finding", "time", "ranked", "focus"].map((key) => [
        key,
        fields.get(key) ?? undefined,
      ]),
    ),
    ...(endMs > startMs && { range: { startMs, endMs } }),
    ...(fields.has("speedup") && { speedup: Number(fields.get("speedup")) }),
    ...(fields.has("scale") && { scale: Number(fields.get("scale")) }),
    ...pairOf("zoom", "startMs", "endMs"),
    ...pairOf("flameZoom", "from", "to"),
    together: fields.getAll("together"),
    switches: fields.getAll("switches") as View["switches"],
  };
  const bytesOf = (key: string): Bytes | undefined =>
    fields.has(key) ? fromBase64(fields.get(key)!.replaceAll("-", "+").replaceAll("_", "/")) : undefined;
  try {
    return { view, profile: bytesOf("profile"), baseline: bytesOf("baseline"), url: fields.get("url") ?? undefined };
  } catch {
    throw new Error("The profile in this link is damaged or cut short.");
  }
}

/** The script and the profiles are in base64, and the view as in a URL, so nothing in them can be taken for markup. */
export async function standalonePage(script: string, { view, profile, baseline }: Shared): Promise<Bytes> {
  const utf8 = new TextEncoder();
  const holding = async (id: string, bytes: Bytes | undefined): Promise<string> =>
    bytes ? `<script type="application/octet-stream" id="${id}">${await packed(bytes)}</script>\n` : "";
  const data = (await holding(EMBEDDED_PROFILE_ID, profile)) + (await holding(EMBEDDED_BASELINE_ID, baseline));
  const fields = fieldsOf(view).toString().replaceAll("&", "&amp;");
  return utf8.encode(`<!doctype html>
<html lang="en" data-view="${fields}">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>elm-impact profile</title>
${data}<script data-standalone src="data:text/javascript;base64,${toBase64(utf8.encode(script))}"></script>
</html>
`);
}

/** What a page from `standalonePage` holds. Its profiles are gzipped. */
export function sharedInPage(html: string): Shared {
  const after = (opening: string, end: string): string | undefined => {
    const start = html.indexOf(opening) + opening.length;
    return start < opening.length ? undefined : html.slice(start, html.indexOf(end, start));
  };
  const [profile, baseline] = [EMBEDDED_PROFILE_ID, EMBEDDED_BASELINE_ID].map((id) => after(`id="${id}">`, "<"));
  return {
    view: readLink(after('data-view="', '"')?.replaceAll("&amp;", "&") ?? "").view,
    profile: profile === undefined ? undefined : fromBase64(profile),
    baseline: baseline === undefined ? undefined : fromBase64(baseline),
  };
}
