import { homedir } from "node:os";
import path from "node:path";

export const ROOT = path.join(import.meta.dirname, "..");
/** The per-user folder that `./dev` installs into. */
export const CACHE = process.env["ELM_IMPACT_CACHE"] ?? path.join(homedir(), ".cache/elm-impact");

export const inRoot = (...parts: string[]): string => path.join(ROOT, ...parts);
