/** Starts the machine's own browsers. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import puppeteer from "puppeteer-core";
import { findChromium, onPath, sandboxArguments } from "../../js-bridge/node/browser.ts";

/** Nothing but loopback is ever reached. */
export const LOOPBACK_ONLY = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost";

function required(path, name) {
  if (!path) throw new Error(`Install ${name}, or set ${name.toUpperCase()} to its path.`);
  return path;
}

export function launchChromium(args = []) {
  return puppeteer.launch({
    executablePath: required(findChromium(), "Chromium"),
    protocolTimeout: 600_000,
    defaultViewport: { width: 1280, height: 800 },
    args: [
      "--enable-unsafe-swiftshader",
      "--disable-quic",
      "--disable-component-update",
      LOOPBACK_ONLY,
      ...sandboxArguments(),
      ...args,
    ],
  });
}

/** On Linux, the process of a virtual display. `env` makes a browser use it. */
export async function startDisplay() {
  if (process.platform !== "linux") return { env: process.env };
  const display = spawn("Xvfb", ["-displayfd", "1", "-screen", "0", "1400x1000x24", "-nolisten", "tcp"], {
    stdio: ["ignore", "pipe", "ignore"],
  });
  return { display, env: { ...process.env, DISPLAY: `:${String(await once(display.stdout, "data")).trim()}` } };
}

/** Headless Firefox has no WebGL2, so it gets a display. */
export async function launchFirefox() {
  const { display, env } = await startDisplay();
  try {
    const browser = await puppeteer.launch({
      browser: "firefox",
      executablePath: required(process.env.FIREFOX ?? onPath(["firefox-esr", "firefox"]), "Firefox"),
      headless: false,
      defaultViewport: { width: 1280, height: 800 },
      extraPrefsFirefox: { "webgl.force-enabled": true, "dom.events.testing.asyncClipboard": true },
      env,
    });
    browser.on("disconnected", () => display?.kill());
    return browser;
  } catch (error) {
    display?.kill();
    throw error;
  }
}
