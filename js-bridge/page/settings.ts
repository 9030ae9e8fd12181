/** What lasts across reloads. Where storage is forbidden, nothing does. */
import { Dock, Panel } from "../protocol/overlay.ts";

export interface Settings {
  off: boolean;
  dock: Dock;
  /** A docked window's width or height. 0 is the default. */
  dockWidth: number;
  dockHeight: number;
  /** A floating window's place. A width of 0 is the default. */
  x: number;
  y: number;
  width: number;
  height: number;
  dark: boolean;
  panel: Panel;
  /** Whether a baseline is stored. */
  pinned: boolean;
}

const KEY = "elm-impact";
const CHOICES: Record<string, readonly string[]> = {
  dock: Dock.words,
  panel: Panel.words.filter((panel) => panel !== "help"),
};
const DEFAULTS: Settings = {
  off: false,
  dock: "right",
  dockWidth: 0,
  dockHeight: 0,
  x: 40,
  y: 40,
  width: 0,
  height: 0,
  dark: true,
  panel: "findings",
  pinned: false,
};

export function loadSettings(): Settings {
  try {
    const stored = Object.entries(JSON.parse(localStorage.getItem(KEY) ?? "{}") as object);
    const valid = stored.filter(
      ([key, value]) =>
        typeof value === typeof DEFAULTS[key as keyof Settings] && (CHOICES[key]?.includes(value as string) ?? true),
    );
    return { ...DEFAULTS, ...Object.fromEntries(valid) };
  } catch {
    return { ...DEFAULTS };
  }
}

/** Changes `settings`, and stores the change. Returns whether it could be stored. */
export function changeSettings(settings: Settings, change: Partial<Settings>): boolean {
  Object.assign(settings, change);
  try {
    localStorage.setItem(KEY, JSON.stringify({ ...loadSettings(), ...change }));
    return true;
  } catch {
    return false;
  }
}
