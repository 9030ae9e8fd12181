/** Profiles that travel in a link, or in a web page of their own. */
import type { View } from "../protocol/types.ts";
import { type Bytes, fromBase64, toBase64, transformed } from "../base/bytes.ts";

/** Chat and mail programs begin to cut links at about this length. */
const MAX_LINK_LENGTH = 64_000;
export const EMBEDDED_PROFILE_ID = "elm-impact-profile";

const packed = async (profile: Bytes): Promise<string> =>
  toBase64(await transformed(profile, new CompressionStream("gzip")));

/** A link to a viewer. Its fragment, which no server is sent, holds the view and the profile. */
export async function linkTo(viewer: URL, view: View, profile?: Bytes): Promise<string> {
  const { range, ...names } = view;
  const fields = new URLSearchParams(
    Object.entries<string | undefined>(names).filter((field): field is [string, string] => Boolean(field[1])),
  );
  if (range) fields.set("range", `${range.startMs}-${range.endMs}`);
  if (profile)
    fields.set("profile", (await packed(profile)).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", ""));
  const { href } = new URL(`#${fields.toString()}`, viewer);
  if (href.length > MAX_LINK_LENGTH) {
    throw new RangeError(
      `This profile needs a link of ${href.length} characters, and the limit is ${MAX_LINK_LENGTH}. Save it as a web page instead.`,
    );
  }
  return href;
}

export function readLink(fragment: string): { view: View; profile: Bytes | undefined; url: string | undefined } {
  const fields = new URLSearchParams(fragment.replace(/^[#?]/, ""));
  const [startMs = 0, endMs = 0] = fields.get("range")?.split("-").map(Number) ?? [];
  const view = {
    ...Object.fromEntries(["panel", "point", "function"].map((key) => [key, fields.get(key) ?? undefined])),
    ...(endMs > startMs && { range: { startMs, endMs } }),
  };
  const text = fields.get("profile")?.replaceAll("-", "+").replaceAll("_", "/");
  try {
    return { view, profile: text === undefined ? undefined : fromBase64(text), url: fields.get("url") ?? undefined };
  } catch {
    throw new Error("The profile in this link is damaged or cut short.");
  }
}

/** The profiler's script and the profile are both in base64, so nothing in them can be taken for markup. */
export async function standalonePage(script: string, profile: Bytes): Promise<Bytes> {
  const utf8 = new TextEncoder();
  return utf8.encode(`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<title>elm-impact profile</title>
<script type="application/octet-stream" id="${EMBEDDED_PROFILE_ID}">${await packed(profile)}</script>
<script data-standalone src="data:text/javascript;base64,${toBase64(utf8.encode(script))}"></script>
</html>
`);
}

/** The gzipped profile in a page from `standalonePage`. */
export function embeddedProfile(html: string): Bytes | undefined {
  const opening = `id="${EMBEDDED_PROFILE_ID}">`;
  const start = html.indexOf(opening) + opening.length;
  return start < opening.length ? undefined : fromBase64(html.slice(start, html.indexOf("<", start)));
}
