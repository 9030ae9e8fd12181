/** Finds a browser that the user has installed. */
import { existsSync } from "node:fs";
import path from "node:path";

/** Chrome is first: on Ubuntu, AppArmor denies any other build its sandbox. */
export const CHROMIUM_NAMES = [
  "google-chrome",
  "google-chrome-stable",
  "chromium",
  "chromium-browser",
  "microsoft-edge",
];

const USUAL_PLACES = [
  "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
  "/Applications/Chromium.app/Contents/MacOS/Chromium",
  "C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe",
  "C:\\Program Files (x86)\\Microsoft\\Edge\\Application\\msedge.exe",
];

export function onPath(names: string[]): string | undefined {
  const folders = process.env["PATH"]?.split(path.delimiter) ?? [];
  return names.flatMap((name) => folders.map((folder) => path.join(folder, name))).find((file) => existsSync(file));
}

export function findChromium(): string | undefined {
  return process.env["CHROMIUM"] ?? onPath(CHROMIUM_NAMES) ?? USUAL_PLACES.find((file) => existsSync(file));
}

/** Chromium refuses to run as root, as it often must in CI, with its sandbox on. */
export const sandboxArguments = (): string[] => (process.getuid?.() === 0 ? ["--no-sandbox"] : []);
