/** Files from one folder, and from nowhere else. */
import { isAscii, isUtf8 } from "node:buffer";
import { createReadStream } from "node:fs";
import { readFile, realpath, stat } from "node:fs/promises";
import path from "node:path";
import { lookup } from "mrmime";
import { plainReply, type Reply } from "./reply.ts";

/** `root` is a real path. With `fallback`, a path without a file gets `index.html`, as an app with routes needs. */
export async function replyFromFolder(root: string, pathname: string, fallback: boolean): Promise<Reply> {
  const found = await find(root, pathname.endsWith("/") ? `${pathname}index.html` : pathname);
  if (found?.isFolder) return { status: 302, headers: { location: `./${pathname.split("/").at(-1)!}/` }, body: "" };
  const { file } =
    found ?? (fallback && !lookup(path.extname(pathname)) ? await find(root, "/index.html") : undefined) ?? {};
  if (!file) return plainReply(404, "Not found");
  const type = lookup(file) ?? "application/octet-stream";
  // A label would override what a page in another encoding says of itself and of its scripts.
  const bytes = type.startsWith("text/") ? await readFile(file) : undefined;
  const label = bytes && !isAscii(bytes) && isUtf8(bytes) ? "; charset=utf-8" : "";
  const headers = { "content-type": type + label, "cache-control": "no-cache" };
  return { status: 200, headers, body: createReadStream(file) };
}

async function find(root: string, pathname: string): Promise<{ file: string; isFolder: boolean } | undefined> {
  try {
    const parts = decodeURIComponent(pathname).split(/[/\\]/);
    // That leaves out `..`, and the likes of `.env` and `.git`.
    if (parts.some((part) => part.startsWith(".") && part !== ".well-known")) return undefined;
    const file = await realpath(path.join(root, ...parts));
    if (!file.startsWith(path.join(root, path.sep))) return undefined;
    const found = await stat(file);
    return found.isFile() || found.isDirectory() ? { file, isFolder: found.isDirectory() } : undefined;
  } catch {
    return undefined;
  }
}
