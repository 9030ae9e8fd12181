/** Starts the machine's own browsers. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import path from "node:path";
import puppeteer from "puppeteer-core";

function find(variable, names) {
  const folders = process.env.PATH.split(path.delimiter);
  const candidates = names.flatMap((name) => folders.map((folder) => path.join(folder, name)));
  const found = process.env[variable] ?? candidates.find(existsSync);
  if (!found) throw new Error(`Install ${names[0]}, or set ${variable} to its path.`);
  return found;
}

export function launchChromium(args = []) {
  return puppeteer.launch({
    executablePath: find("CHROMIUM", ["chromium", "chromium-browser", "google-chrome"]),
    protocolTimeout: 600_000,
    defaultViewport: { width: 1280, height: 800 },
    args: [
      "--enable-unsafe-swiftshader",
      "--disable-quic",
      "--disable-component-update",
      // Nothing but loopback is ever reached.
      "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
      ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
      ...args,
    ],
  });
}

/** Headless Firefox has no WebGL2, so on Linux it gets a virtual display. */
export async function launchFirefox() {
  const env = { ...process.env };
  let display;
  if (process.platform === "linux") {
    display = spawn("Xvfb", ["-displayfd", "1", "-screen", "0", "1400x1000x24", "-nolisten", "tcp"], {
      stdio: ["ignore", "pipe", "ignore"],
    });
    env.DISPLAY = `:${String(await once(display.stdout, "data")).trim()}`;
  }
  try {
    const browser = await puppeteer.launch({
      browser: "firefox",
      executablePath: find("FIREFOX", ["firefox-esr", "firefox"]),
      headless: false,
      defaultViewport: { width: 1280, height: 800 },
      extraPrefsFirefox: { "webgl.force-enabled": true },
      env,
    });
    browser.on("disconnected", () => display?.kill());
    return browser;
  } catch (error) {
    display?.kill();
    throw error;
  }
}
